"""The command line of a release's check.py."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .home.asking import Usage, run, shared_usage
from .home.progress import Progress
from .home.submit import submit
from .i18n import _
from .spec import AssignmentSpec


def main(folder: Path, plain_spec: dict[str, Any], arguments: Sequence[str]) -> int:
    def hand_in(progress: Progress, arguments: Sequence[str]) -> bool:
        match arguments:
            case ["submit"]:
                submit(folder, AssignmentSpec.from_dict(plain_spec), None)
            case ["submit", student] if not student.startswith("-"):
                submit(folder, AssignmentSpec.from_dict(plain_spec), student)
            case _:
                return False
        return True

    return run(folder, arguments, usage(), hand_in)


def usage() -> Usage:
    return [
        *shared_usage(),
        ["python check.py submit [ID]", _("Write the zip to hand in, as ID.zip")],
        ["python check.py update NEW.zip", _("Take in a new version, and keep your code")],
    ]
