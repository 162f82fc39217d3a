"""`check.py hint`: an exercise's hints, one more each time that the student asks."""

import contextlib
import difflib
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..i18n import _
from ..plan import Lesson, Plan
from ..spec import PUBLIC_SEEDS, AssignmentSpec
from ..text import printable
from .console import BLANK, Line
from .folder import read_sources
from .protocol import Unable
from .runner import Runner


def hints(plan: Plan, lesson: Lesson, wanted: int, command_for_more: str) -> Iterator[Line]:
    spec = plan.spec(lesson.folder)
    texts = [_(hint) for hint in spec.exercises[lesson.name].hints]
    if lesson.examples:
        code = "\n\n".join(lesson.examples).split("\n")
        opening = _("The calls that you need, on other examples from the handouts:")
        texts.append("\n".join([opening, "", *(f"    {line}".rstrip() for line in code)]))
    count = len(texts) + spec.reveals_repairs
    for index in range(min(wanted, count)):
        yield _("Hint {number} of {count}").format(number=index + 1, count=count), "bold"
        is_written = index < len(texts)
        yield (
            texts[index] if is_written else _repair(plan.top / lesson.folder, spec, lesson.name),
            "",
        )
        yield BLANK
    if wanted < count:
        yield _("Still stuck? {command}").format(command=command_for_more), "light"
    else:
        text = _("There are no more hints. Work the docstring's example on paper, step by step.")
        yield text, "light"


def _repair(folder: Path, spec: AssignmentSpec, name: str) -> str:
    sources = read_sources(folder, spec.files)
    with contextlib.closing(Runner(folder)) as runner:
        report = runner.last_report(sources, [spec.homes[name]], PUBLIC_SEEDS[0])
    text = _("This hint shows a small change that mends your code, but none was found.")
    return report.repairs.get(name) or text


def lesson_named(plan: Plan, name: str) -> Lesson:
    found = [lesson for lesson in plan.lessons if name in (lesson.name, lesson.key)]
    if len(found) > 1:
        text = _("Several exercises have this name. Write one of: {names}")
        raise Unable(text.format(names=", ".join(lesson.key for lesson in found)))
    if not found:
        raise Unable(no_such_exercise(name, [lesson.name for lesson in plan.lessons]))
    return found[0]


def no_such_exercise(name: str, names: Sequence[str]) -> str:
    by_lower_case = {each.lower(): each for each in names}
    near = [by_lower_case[n] for n in difflib.get_close_matches(name.lower(), by_lower_case, n=1)]
    text = _("There is no exercise '{name}'. Did you mean: {names}?")
    return text.format(name=printable(name), names=", ".join(near or names))
