"""Keeps the files of a single notebook equal to its `%%writefile` cells, which are handed in."""

import itertools
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from ..i18n import _
from .folder import digest, read_sources

# What each cell wrote last. It outlasts the kernel, to tell an edit of the file from an old run.
LAST_WRITTEN = ".cells"


class AnswerCells:
    """Takes over `%%writefile` for the files that hold exercises."""

    def __init__(self, shell: Any, folder: Path, files: Collection[str]) -> None:
        self._folder, self._files = folder, files
        self._written: dict[str, str] = {}
        self._stock = shell.find_cell_magic("writefile")
        shell.register_magic_function(self._write, "cell", "writefile")
        self._catch_up(shell.history_manager.input_hist_raw)

    def _write(self, line: str, cell: str) -> None:
        file = next((word for word in line.split() if word in self._files), None)
        if file is None:
            self._stock(line, cell)
            return
        if self._was_edited(file):
            names = (self._folder / f"{file}.edited-{number}.txt" for number in itertools.count(1))
            copy = (self._folder / file).rename(next(path for path in names if not path.exists()))
            text = _("{file} had changes that are not in this cell. They are kept in {copy}.")
            print(text.format(file=file, copy=self._shown(copy.name)))
        # In the place of the magic, so that lines have the numbers that they have in the cell.
        start = f"# {_('Edit the cell in the notebook, not this file.')}\n"
        appends = not {"-a", "--append"}.isdisjoint(line.split())
        self._written[file] = (self._written.get(file, start) if appends else start) + cell
        (self._folder / LAST_WRITTEN).mkdir(exist_ok=True)
        for folder in (self._folder, self._folder / LAST_WRITTEN):
            (folder / file).write_bytes(self._written[file].encode())
        print(_("Saved {file}.").format(file=file))

    def _catch_up(self, history: list[str]) -> None:
        """Cells that ran before the set-up have written their files beside the notebook."""
        for source in history:
            magic, _newline, cell = source.lstrip().partition("\n")
            name, _space, line = magic.partition(" ")
            if name == "%%writefile" and (files := set(line.split()) & set(self._files)):
                self._write(line, f"{cell}\n")
                for file, stray in read_sources(self._folder.parent, files).items():
                    if digest(stray.strip()) == digest(cell.strip().encode()):
                        (self._folder.parent / file).unlink()

    def problems(self, needed: Collection[str]) -> Iterator[str]:
        """Why a test of the `needed` files would not be a test of what is handed in."""
        for file in self._files:
            if self._was_edited(file):
                text = _(
                    "{path} was changed outside its cell, and only the cell is handed in. Copy "
                    "your changes into the cell that starts with `%%writefile {file}`, and run it."
                )
                yield text.format(path=self._shown(file), file=file)
            elif file in needed and file not in self._written:
                text = _("First run the cell that starts with `%%writefile {file}`.")
                yield text.format(file=file)

    def _was_edited(self, file: str) -> bool:
        now, last = (
            read_sources(self._folder / at, [file]).get(file) for at in (".", LAST_WRITTEN)
        )
        return now is not None and digest(now) != digest(last or b"")

    def _shown(self, name: str) -> str:
        return f"{self._folder.name}/{name}"
