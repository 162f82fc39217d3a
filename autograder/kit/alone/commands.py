"""The command line of a workspace's check.py."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ..home.asking import Usage, run, shared_usage
from ..home.hints import lesson_named
from ..home.progress import Progress
from ..i18n import _
from .resetting import reset
from .solution import has_solutions, invitation, show_solution


def main(top: Path, arguments: Sequence[str]) -> int:
    return run(top, arguments, usage(has_solutions(top)), _own_command, partial(invitation, top))


def usage(with_solutions: bool) -> Usage:
    solution = [
        "python check.py solution NAME",
        _("Show the reference beside your code, explained"),
    ]
    own = [
        *[solution] * with_solutions,
        ["python check.py reset NAME", _("Start an exercise or a file again, with a backup")],
    ]
    return sorted([*shared_usage(), *own], key=lambda row: row[0].startswith("pytest"))


def _own_command(progress: Progress, arguments: Sequence[str]) -> bool:
    match arguments:
        case ["solution", name] if not name.startswith("-"):
            show_solution(progress, lesson_named(progress.plan, name))
        case ["reset", name] if not name.startswith("-"):
            reset(progress, name)
        case _:
            return False
    return True
