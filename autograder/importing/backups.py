"""Changes many files of a course so that each is backed up, and a broken-off run is undone."""

import contextlib
import itertools
import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from autograder.errors import UserError
from autograder.gradebook.store import write
from autograder.importing.base import is_text
from autograder.kit.home.folder import digest

FORMAT = 1
BACKUPS = ".autograder-backups"
# Exists only while files are being replaced.
JOURNAL = f"{BACKUPS}/unfinished.json"


def replace_files(top: Path, changes: Mapping[str, bytes | None]) -> Path:
    """None deletes a file. Returns the folder that has the files as they were."""
    places = (top / BACKUPS / str(number) for number in itertools.count(1))
    (backup := next(place for place in places if not place.exists())).mkdir()
    for name in changes:
        if (top / name).is_file():
            (backup / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(top / name, backup / name)
    after = {name: None if data is None else digest(data) for name, data in changes.items()}
    journal = {"format": FORMAT, "backup": backup.name, "after": after}
    write(top / JOURNAL, json.dumps(journal).encode())
    for name, data in changes.items():
        before = _read(backup / name) or b""
        if data and is_text(data) and is_text(before) and b"\r\n" in before:
            data = data.replace(b"\n", b"\r\n")
        _put(top / name, data)
    (top / JOURNAL).unlink()
    return backup


def undo_unfinished(top: Path) -> None:
    """Restores what a broken-off run has changed, but for files that were edited since."""
    if not (text := _read(top / JOURNAL)):
        return
    if (journal := json.loads(text))["format"] != FORMAT:
        raise UserError(f"A later autograder has written {top / JOURNAL}. Upgrade this one.")
    for name, written in reversed(journal["after"].items()):
        now = _read(top / name)
        if written == (None if now is None else digest(now)):
            _put(top / name, _read(top / BACKUPS / journal["backup"] / name))
    (top / JOURNAL).unlink()


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _put(path: Path, data: bytes | None) -> None:
    if data is None:
        path.unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            os.removedirs(path.parent)
        return
    mode = path.stat().st_mode if path.exists() else None
    write(path.resolve(), data)
    if mode:
        path.chmod(mode)
