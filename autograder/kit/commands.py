"""The command line of a release's check.py."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .home.console import BLANK, show
from .home.hints import hints, no_such_exercise
from .home.interfaces import InTerminal
from .home.protocol import Unable
from .home.submit import submit
from .home.watch import watch
from .i18n import _
from .spec import AssignmentSpec
from .text import table


def main(folder: Path, plain_spec: dict[str, Any], arguments: Sequence[str]) -> int:
    """Runs one command. argparse would not do: its messages cannot follow the language."""
    spec = AssignmentSpec.from_dict(plain_spec)
    try:
        match arguments:
            case ["hint"]:
                text = _("Name an exercise, as in `python check.py hint {first}`: {names}")
                names = list(spec.exercises)
                raise Unable(text.format(first=names[0], names=", ".join(names)))
            case ["hint", name]:
                _hint(folder, spec, name, 1)
            case ["hint", name, number] if number.isdecimal() and int(number) > 0:
                _hint(folder, spec, name, int(number))
            case ["watch"]:
                watch(folder, spec)
            case ["submit"]:
                submit(folder, spec, None)
            case ["submit", student] if not student.startswith("-"):
                submit(folder, spec, student)
            case _:
                show([(line, "") for line in table(usage(), gap=2)])
                return 0 if {"-h", "--help", "help"} & set(arguments) or not arguments else 2
    except Unable as problem:
        show([(str(problem), "red")])
        return 1
    except KeyboardInterrupt:
        show([BLANK])
        return 0 if arguments[0] == "watch" else 130
    return 0


def usage() -> list[list[str]]:
    return [
        ["pytest", _("Test everything, and explain one fault")],
        ["pytest --exercise NAME", _("Test one exercise")],
        ["pytest --seed 2", _("Test on a second set of inputs")],
        ["python check.py watch", _("Test each file when you save it")],
        ["python check.py hint NAME [2]", _("Show a hint; add 2 or 3 for more")],
        ["python check.py submit [ID]", _("Write the zip to hand in, as ID.zip")],
    ]


def _hint(folder: Path, spec: AssignmentSpec, name: str, number: int) -> None:
    if name not in spec.exercises:
        raise Unable(no_such_exercise(name, list(spec.exercises)))
    show(hints(folder, spec, name, number, InTerminal()))
