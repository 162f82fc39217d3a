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

import matplotlib
import numpy as np
import resvg_py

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
    """A compressed zip, on one line: a cell that is unfolded shows all the lines that it has."""
    files = {**files, RECORDS_PATH: _first_seed_only(files[RECORDS_PATH])}
    return base64.b64encode(lzma.compress(_zipped(files, zipfile.ZIP_STORED))).decode()


def _first_seed_only(records: bytes) -> bytes:
    """Halves the records. A server with nginx's defaults refuses to save a notebook over 1 MB."""
    with zipfile.ZipFile(io.BytesIO(records)) as archive:
        kept = {name: archive.read(name) for name in archive.namelist() if name.startswith("0.")}
        manifest = json.loads(np.load(io.BytesIO(archive.read("manifest.npy"))).tobytes())
    np.save(file := io.BytesIO(), as_array(manifest | {"seeds": manifest["seeds"][:1]}))
    return _zipped({"manifest.npy": file.getvalue(), **kept}, zipfile.ZIP_LZMA)


def _zipped(files: Mapping[str, bytes], method: int) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for path, data in files.items():
            archive.writestr(zipfile.ZipInfo(path), data, method)
    return file.getvalue()
