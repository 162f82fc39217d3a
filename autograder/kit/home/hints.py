"""`check.py hint`: an exercise's hints, one more each time that the student asks."""

import contextlib
import difflib
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..i18n import _
from ..spec import PUBLIC_SEEDS, AssignmentSpec
from ..text import printable
from .console import BLANK, Line
from .folder import read_sources
from .interfaces import Interface
from .runner import Runner


def hints(
    folder: Path, spec: AssignmentSpec, name: str, wanted: int, interface: Interface
) -> Iterator[Line]:
    exercise = spec.exercises[name]
    count = len(exercise.hints) + spec.reveals_repairs
    for index in range(min(wanted, count)):
        yield _("Hint {number} of {count}").format(number=index + 1, count=count), "bold"
        is_written = index < len(exercise.hints)
        yield _(exercise.hints[index]) if is_written else _repair(folder, spec, name), ""
        yield BLANK
    if wanted < count:
        command = interface.hint(exercise.name, wanted + 1)
        yield _("Still stuck? {command}").format(command=command), "light"
    else:
        text = _("There are no more hints. Work the docstring's example on paper, step by step.")
        yield text, "light"


def _repair(folder: Path, spec: AssignmentSpec, name: str) -> str:
    sources = read_sources(folder, spec.files)
    with contextlib.closing(Runner(folder)) as runner:
        report = runner.last_report(sources, [spec.homes[name]], PUBLIC_SEEDS[0])
    text = _("This hint shows a small change that mends your code, but none was found.")
    return report.repairs.get(name) or text


def no_such_exercise(name: str, names: Sequence[str]) -> str:
    by_lower_case = {each.lower(): each for each in names}
    near = [by_lower_case[n] for n in difflib.get_close_matches(name.lower(), by_lower_case, n=1)]
    text = _("There is no exercise '{name}'. Did you mean: {names}?")
    return text.format(name=printable(name), names=", ".join(near or names))
