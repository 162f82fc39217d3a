"""Brings a folder's files up to date. It loses no edit, and can be run again if broken off."""

import itertools
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ..startup import read_workspace
from .folder import CONTENTS, digest, list_contents, released_digests

# These must match each other, so an edit does not keep them from being replaced.
CHECKER = {"_kit", "_kit.py", "tests", "check.py", "conftest.py", "pytest.ini"}


@dataclass
class Renewal:
    # The files that were written or removed.
    changed: list[str] = field(default_factory=list)
    # Edited files that were kept, although the course's version of them has changed.
    kept: list[str] = field(default_factory=list)
    # The copies of edited files that were replaced.
    backups: list[Path] = field(default_factory=list)


def is_of_the_checker(path: str) -> bool:
    return not CHECKER.isdisjoint(PurePosixPath(path).parts[:2])


def renew(
    top: Path,
    files: Mapping[str, bytes],
    may_be_work: Callable[[str], bool],
    untouchable: Collection[str] = (),
) -> Renewal:
    """An edited file is kept if it may be work. An `untouchable` one is kept even if not edited."""
    before, renewal = released_digests(top), Renewal()
    for path, data in files.items():
        new, now = digest(data), _digest_of(top / path)
        if now == new:
            continue
        is_edited = now not in (None, before.get(path))
        if now and path in untouchable or is_edited and may_be_work(path):
            renewal.kept += [path] * (new != before.get(path))
            continue
        if is_edited:
            renewal.backups.append(back_up(top, path))
        write_whole(top / path, data)
        renewal.changed.append(path)
    for path in sorted(before.keys() - files.keys() - set(untouchable)):
        now = _digest_of(top / path) if (top / path).resolve().is_relative_to(top) else None
        if now and (now == before[path] or not may_be_work(path)):
            if now != before[path]:
                renewal.backups.append(back_up(top, path))
            (top / path).unlink()
            renewal.changed.append(path)
    write_whole(top / CONTENTS, list_contents(files))  # Last: until then, the work is not done.
    return renewal


def back_up(top: Path, path: str) -> Path:
    """Copies a file under a name that no earlier backup has."""
    # A release's folder may be handed in whole, and grading looks for work everywhere but in _kit.
    folder = top / ("backups" if read_workspace(top) else "_kit/backups")
    target, moment = folder / path, time.strftime("%Y%m%d-%H%M%S")
    names = (f"{target.name}.{moment}{f'-{n}' * (n > 1)}.txt" for n in itertools.count(1))
    copy = next(each for each in map(target.with_name, names) if not each.exists())
    write_whole(copy, (top / path).read_bytes())
    return copy


def write_whole(path: Path, data: bytes) -> None:
    """In one step: half a stub would later be taken for the student's work."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.write_bytes(data)
    draft.replace(path)


def _digest_of(path: Path) -> str | None:
    return digest(path.read_bytes()) if path.exists() else None
