"""What a student types to give a command: in a terminal, or in a notebook's cell."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ..i18n import _
from ..plan import Plan
from ..text import printable


@dataclass(frozen=True)
class InTerminal:
    # These lead from where the student stands to the assignment, and to check.py if there is one.
    folder: Path = Path()
    top: Path | None = Path()
    is_handed_in: bool = True
    # Plain tests have the same inputs on every seed.
    has_seeds: bool = True

    @classmethod
    def of(cls, plan: Plan | None, folder: Path = Path()) -> "InTerminal":
        top = from_here(plan.top) if plan else None
        has_seeds = not (plan and plan.spec(plan.folders[0]).has_plain_tests)
        return cls(from_here(folder), top, not (plan and plan.is_workspace), has_seeds)

    @property
    def has_hints(self) -> bool:
        return self.top is not None

    def check(self, arguments: str = "") -> str:
        return f"python {_quoted((self.top or Path()) / 'check.py')} {arguments}".rstrip()

    def test(self, exercise: str) -> str:
        place = "" if self.folder == Path() else _quoted(self.folder) + " "
        return f"pytest {place}--exercise {exercise}"

    def hint(self, exercise: str, number: int = 1) -> str:
        command = self.check(f"hint {exercise}")
        return command if number == 1 else f"{command} {number}"

    def above_output(self) -> str:
        return _("Your code printed (pytest -s shows all of it):")

    def all_done(self, is_last_seed: bool) -> str:
        if not self.is_handed_in:
            return _("All done. To see what comes next: {command}").format(command=self.check())
        if not self.has_seeds:
            return _(
                "These tests pass; grading may have more. Hand it in with `python check.py submit`."
            )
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


def from_here(folder: Path) -> Path:
    try:
        return Path(os.path.relpath(folder))
    except ValueError:  # On another drive.
        return folder


def _quoted(path: Path) -> str:
    """A path, quoted in the one form that bash, cmd and PowerShell all take."""
    text = printable(path.as_posix())
    return text if re.fullmatch(r"[\w./-]+", text) else f'"{text}"'
