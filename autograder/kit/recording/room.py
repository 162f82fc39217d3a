"""The folders of an assignment that works with files. They are alike at home and in grading."""

import os
import shutil
import tempfile
import uuid
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path


class Room:
    """A shelf of the course's files, and the scratch folder that the code under test works in."""

    def __init__(self, top: Path | None = None) -> None:
        """With no `top`, it is a temporary folder that lasts as long as this object."""
        if top is None:
            top = Path(tempfile.mkdtemp(prefix="autograder-")).resolve()
            weakref.finalize(self, shutil.rmtree, top, ignore_errors=True)
        self.top, self.shelf, self.scratch = top, top / "shelf", top / "scratch"
        self.shelf.mkdir(exist_ok=True)
        self.scratch.mkdir(exist_ok=True)
        self._owner: object = None

    @contextmanager
    def entered(self, owner: object, sources: Mapping[str, bytes]) -> Iterator[None]:
        """Works in the scratch folder. A new owner finds only the data and `sources` in it."""
        if owner is not self._owner:
            self._owner = owner
            empty(self.scratch)
            for path in self.shelf.rglob("*"):
                if path.is_file() and path.suffix not in (".py", ".pyc", ".doctest"):
                    copy = self.scratch / path.relative_to(self.shelf)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, copy)
            write_files(sources, self.scratch)
        before = Path.cwd(), tempfile.tempdir
        os.chdir(self.scratch)
        tempfile.tempdir = str(self.scratch)
        try:
            yield
        finally:
            os.chdir(before[0])
            tempfile.tempdir = before[1]

    def new_folder(self) -> Path:
        """An empty folder for one test. Its path is the same on every machine."""
        (path := self.scratch / "tmp").mkdir(exist_ok=True)
        empty(path)
        return Path(path.name)


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)


def empty(folder: Path) -> None:
    """Moves what is nested up, level by level: rmtree fails on a tree that is deep enough."""

    def unlocked(path: Path) -> bool:
        if is_folder := path.is_dir() and not path.is_symlink():
            path.chmod(0o700)
        return is_folder

    while paths := list(folder.iterdir()):
        for path in paths:
            if not unlocked(path):
                path.unlink()
                continue
            for inner in list(path.iterdir()):
                if unlocked(inner):
                    inner.rename(folder / uuid.uuid4().hex)
                else:
                    inner.unlink()
            path.rmdir()
