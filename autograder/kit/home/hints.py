"""`check.py hint`: an exercise's hints, one more each time that the student asks."""

import difflib
from collections.abc import Iterator, Sequence

from ..i18n import _
from ..spec import ExerciseSpec
from ..text import printable
from .console import BLANK, Line
from .interfaces import Interface


def hints(exercise: ExerciseSpec, wanted: int, interface: Interface) -> Iterator[Line]:
    count = len(exercise.hints)
    for number, hint in enumerate(exercise.hints[:wanted], 1):
        yield _("Hint {number} of {count}").format(number=number, count=count), "bold"
        yield _(hint), ""
        yield BLANK
    if wanted < count:
        command = interface.hint(exercise.name, wanted + 1)
        yield _("Still stuck? {command}").format(command=command), "light"
    else:
        text = _("There are no more hints. Work the docstring's example on paper, step by step.")
        yield text, "light"


def no_such_exercise(name: str, names: Sequence[str]) -> str:
    by_lower_case = {each.lower(): each for each in names}
    near = [by_lower_case[n] for n in difflib.get_close_matches(name.lower(), by_lower_case, n=1)]
    text = _("There is no exercise '{name}'. Did you mean: {names}?")
    return text.format(name=printable(name), names=", ".join(near or names))
