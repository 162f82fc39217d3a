"""Puts a release's figures and files inside a notebook, in little room."""

import base64
import io
import json
import lzma
import mimetypes
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import resvg_py

from autograder.kit.locating.clues import CLUES_PATH
from autograder.kit.release import as_array
from autograder.kit.startup import RECORDS_PATH


def with_figures(markdown: str, files: Mapping[str, bytes]) -> str:
    def embedded(image: re.Match[str]) -> str:
        if image["path"] not in files:
            return image[0]
        kind, data = mimetypes.guess_type(image["path"])[0], files[image["path"]]
        if kind == "image/svg+xml":  # Colab shows none.
            kind, data = "image/png", _as_png(data)
        return f"{image['label']}(data:{kind};base64,{base64.b64encode(data).decode()})"

    return re.sub(r"(?P<label>!\[[^\]]*\])\((?P<path>[^)\s]+)\)", embedded, markdown)


def _as_png(svg: bytes) -> bytes:
    """Draws with Matplotlib's fonts. A server may have none, and the text would be left out."""
    return resvg_py.svg_to_bytes(
        svg.decode(),
        background="white",
        dpi=96,
        font_dirs=[str(Path(matplotlib.get_data_path(), "fonts/ttf"))],
        font_family="DejaVu Sans",
        serif_family="DejaVu Serif",
        sans_serif_family="DejaVu Sans",
        monospace_family="DejaVu Sans Mono",
    )


def packed(files: Mapping[str, bytes]) -> str:
    """A compressed zip, on one line: a cell that is unfolded shows all the lines that it has.

    A server with nginx's defaults refuses to save a notebook over 1 MB.
    """
    arrays = {
        RECORDS_PATH: _fewer_records(files[RECORDS_PATH]),
        CLUES_PATH: _arrays(files[CLUES_PATH]),
    }
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        for path, data in files.items():
            archive.writestr(zipfile.ZipInfo(path), _npz(arrays[path]) if path in arrays else data)
    for_float32 = {"id": lzma.FILTER_LZMA2, "lc": 0, "lp": 2, "pb": 2}
    return base64.b85encode(lzma.compress(zipped.getvalue(), filters=[for_float32])).decode()


def _fewer_records(records: bytes) -> dict[str, np.ndarray]:
    """The first seed's alone, with the mistakes' fractions to six digits."""
    stored = _arrays(records)
    manifest = json.loads(stored["manifest"].tobytes())
    kept = {name: array for name, array in stored.items() if name.startswith("0.")}
    for name in (name.removesuffix(".index") for name in kept if name.endswith(".index")):
        index = json.loads(kept[f"{name}.index"].tobytes())
        mistaken = kept[f"{name}.numbers"][
            sum(size for variant, *_, size in index if not variant) :
        ]
        is_fraction, bits = (
            np.isfinite(mistaken) & (mistaken != mistaken.round()),
            mistaken.view(np.uint32),
        )
        bits[is_fraction] = (bits[is_fraction] + 8) // 16 * 16
    return {"manifest": as_array(manifest | {"seeds": manifest["seeds"][:1]}), **kept}


def _arrays(npz: bytes) -> dict[str, np.ndarray]:
    return dict(np.load(io.BytesIO(npz)))


def _npz(arrays: Mapping[str, Any]) -> bytes:
    """Uncompressed, since the whole is compressed better at once."""
    np.savez(file := io.BytesIO(), **arrays)
    return file.getvalue()
