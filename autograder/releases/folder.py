"""A release as a folder, and as a zip of it."""

import shutil
import zipfile
from collections.abc import Mapping
from pathlib import Path

from autograder.course.files import files_under
from autograder.course.model import Assignment
from autograder.errors import UserError
from autograder.integrations.jupyter import is_untouched
from autograder.kit.home.folder import CONTENTS, digest, list_contents, released_digests
from autograder.kit.home.progress import PROGRESS_PATH
from autograder.kit.recording.room import write_files
from autograder.releases.contents import build_release

CACHES = {
    "__pycache__",
    ".pytest_cache",
    ".ipynb_checkpoints",
    ".DS_Store",
    ".virtual_documents",
    PROGRESS_PATH,
}


def release(assignment: Assignment, out: Path, zipped: bool = False) -> str:
    check_replaceable(out)
    files = build_release(assignment)
    write_folder(files, out)
    said = f"Released {assignment.name} in {out}: the reference earns full marks and the stubs 0."
    if zipped:
        archive = Path(f"{out.resolve()}.zip")
        _write_zip(files, archive, top=assignment.name)
        said += f"\nWrote {archive}"
    return said


def write_folder(files: Mapping[str, bytes], out: Path) -> None:
    """Write into an empty folder, or over an earlier release that nobody has touched."""
    check_replaceable(out)
    for path in files_under(out):
        (out / path).unlink()
    for cache in list(out.rglob("__pycache__")):
        shutil.rmtree(cache)
    write_files({CONTENTS: list_contents(files), **files}, out)


def check_replaceable(out: Path) -> None:
    if out.is_file():
        raise UserError(f"{out} is a file. Give --out a folder.")
    if name := foreign_file(out):
        raise UserError(
            f"{out} holds {name}, which is not an untouched file of an earlier release. "
            "Give --out a new or empty folder."
        )


def foreign_file(out: Path) -> str | None:
    """The first file in `out` that no release wrote, or that was edited since."""
    released = released_digests(out)
    for path in (path for path in out.rglob("*") if path.is_file()):
        name = path.relative_to(out).as_posix()
        if name != CONTENTS and CACHES.isdisjoint(name.split("/")):
            data = path.read_bytes()
            if name not in released or not (released[name] == digest(data) or is_untouched(data)):
                return name
    return None


def _write_zip(files: Mapping[str, bytes], path: Path, top: str) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in {CONTENTS: list_contents(files), **files}.items():
            archive.writestr(f"{top}/{name}", data)
