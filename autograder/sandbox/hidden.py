"""Keeps the hidden plain tests off the shelf, except while a process runs them."""

from collections.abc import Collection
from pathlib import Path


class HiddenFiles:
    def __init__(self, shelf: Path, paths: Collection[str], store: Path) -> None:
        """The files are on the shelf now. `store` is a folder that student code cannot read."""
        files = [shelf / path for path in paths]
        files += [pyc for f in files for pyc in f.parent.glob(f"__pycache__/{f.stem}.*.pyc")]
        self._places = [
            (file, store / f"hidden-{n}") for n, file in enumerate(dict.fromkeys(files))
        ]
        self._are_shown = True

    def show(self, are_shown: bool) -> None:
        for on_shelf, stored in self._places if are_shown != self._are_shown else ():
            stored.rename(on_shelf) if are_shown else on_shelf.rename(stored)
        self._are_shown = are_shown
