"""The bundled course as it was copied: the base from which both sides' changes are told."""

import glob
import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

from autograder.errors import UserError

Files = dict[str, bytes]
FORMAT = 1
# A zip, so that git leaves its line ends alone. Many a .gitignore would drop the name *.zip.
BASE = ".autograder-base"
ABOUT = "base.json"
PARTS = ("course.yaml", "exercises", "solutions")
# The version of each release's course. A package that knows fewer of them is older.
RELEASED = {"265852e": "54a4fe795785"}


def read_course(top: Path) -> Files:
    """Its files, with Unix line ends."""
    # Unlike Path.glob, this follows links to folders.
    inner = (glob.glob(f"{part}/**", root_dir=top, recursive=True) for part in PARTS[1:])  # noqa: PTH207
    names = (Path(name).as_posix() for found in (PARTS[:1], *inner) for name in found)
    files = {n: (top / n).read_bytes() for n in names if _belongs(n) and (top / n).is_file()}
    return {n: data.replace(b"\r\n", b"\n") if is_text(data) else data for n, data in files.items()}


def is_text(data: bytes) -> bool:
    # A PDF may have no zero byte, and still counts the bytes of its lines.
    return b"\0" not in data and not data.startswith(b"%PDF")


def version_of(files: Files) -> str:
    digests = sorted((name, hashlib.sha256(data).hexdigest()) for name, data in files.items())
    return hashlib.sha256(json.dumps(digests).encode()).hexdigest()[:12]


def pack_base(files: Files, earlier: Sequence[str] = ()) -> bytes:
    about = {"format": FORMAT, "releases": len(RELEASED), "versions": [*earlier, version_of(files)]}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in sorted({**files, ABOUT: json.dumps(about).encode()}.items()):
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def read_base(path: Path, bundled_version: str) -> tuple[Files, list[str]]:
    """The files, and every version that the course has had. Refuses to go back to one."""
    try:
        with zipfile.ZipFile(path) as archive:
            about = json.loads(archive.read(ABOUT))
            if (
                about["format"] != FORMAT
                or about["releases"] > len(RELEASED)
                or bundled_version in about["versions"][:-1]
            ):
                raise UserError(f"A later autograder has written {path}. Upgrade this one.")
            return {n: archive.read(n) for n in archive.namelist() if _belongs(n)}, about[
                "versions"
            ]
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError):
        raise UserError(
            f"{path} is damaged. Restore it, or delete it and name the old course with --from."
        ) from None


def _belongs(name: str) -> bool:
    parts = name.split("/")
    return parts[0] in PARTS and not any(p.startswith(".") or p == "__pycache__" for p in parts)
