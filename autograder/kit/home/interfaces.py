"""What a student types to give a command: in a terminal, or in a notebook's cell."""

import re
from dataclasses import dataclass
from pathlib import Path

from ..i18n import _
from ..text import printable


@dataclass(frozen=True)
class InTerminal:
    # Leads to the assignment from where the student stands.
    folder: Path = Path()
    has_hints: bool = True

    def test(self, exercise: str) -> str:
        place = "" if self.folder == Path() else _quoted(self.folder) + " "
        return f"pytest {place}--exercise {exercise}"

    def hint(self, exercise: str, number: int = 1) -> str:
        command = f"python {_quoted(self.folder / 'check.py')} hint {exercise}"
        return command if number == 1 else f"{command} {number}"

    def above_output(self) -> str:
        return _("Your code printed (pytest -s shows all of it):")

    def all_done(self, is_last_seed: bool) -> str:
        if is_last_seed:
            return _("All done, on fresh inputs too. Hand it in with `python check.py submit`.")
        return _(
            "All done. Try fresh inputs with `pytest --seed 2`, then `python check.py submit`."
        )


@dataclass(frozen=True)
class InNotebook:
    has_hints: bool = True

    def test(self, exercise: str) -> str:
        return f'check("{exercise}")'

    def hint(self, exercise: str, number: int = 1) -> str:
        return f'hint("{exercise}")' if number == 1 else f'hint("{exercise}", {number})'

    def above_output(self) -> str:
        return _("Your code printed:")

    def all_done(self, is_last_seed: bool) -> str:
        return _("All done. Save your work, and hand it in.")


Interface = InTerminal | InNotebook


def _quoted(path: Path) -> str:
    """A path, quoted in the one form that bash, cmd and PowerShell all take."""
    text = printable(path.as_posix())
    return text if re.fullmatch(r"[\w./-]+", text) else f'"{text}"'
