"""The end of a student's run: the first thing to fix, then points per exercise."""

from collections.abc import Iterator, Mapping

from .i18n import _
from .judge import Verdict
from .layout import printable, table
from .messages import explain
from .workbench import Workbench

# Text, and its colour or weight in pytest's terminal writer.
Line = tuple[str, str]
MOST_PRINTED_LINES = 20


def status_word(status: str) -> str:
    return {
        "passed": _("passed"),
        "failed": _("failed"),
        "error": _("error"),
        "timeout": _("timed out"),
        "not_allowed": _("not allowed"),
        "not_started": _("not started"),
        "missing": _("missing"),
    }[status]


def first_thing_to_fix(verdict: Verdict, printed: Mapping[str, str]) -> Iterator[Line]:
    heading = (
        _("Next: {exercise}") if verdict.status == "not_started" else _("Fix first: {exercise}")
    )
    yield heading.format(exercise=verdict.exercise), "bold"
    yield "", ""
    yield explain(verdict), ""
    test = verdict.lead if verdict.differences else verdict.tests[0]
    if output := printed.get(test.name, "").splitlines():
        yield "", ""
        yield _("Your code printed (pytest -s shows all of it):"), ""
        for line in output[-MOST_PRINTED_LINES:]:
            yield "    " + printable(line.expandtabs()[:200]), ""
    yield "", ""
    commands = [
        [_("Only this exercise:"), f"pytest --exercise {verdict.exercise}"],
        [_("A hint:"), f"python check.py hint {verdict.exercise}"],
    ]
    yield from ((line, "") for line in table(commands, gap=2))


def points(bench: Workbench) -> Iterator[Line]:
    rows, colours, total = [], [], 0.0
    for name, exercise in bench.spec.exercises.items():
        verdict = bench.verdict(name)
        counted = sum(test.exercise == name for test in bench.tests)
        word, score = status_word(verdict.status), f"{round(verdict.score, 2):g}"
        colour = {"passed": "green", "not_started": "yellow"}.get(verdict.status, "red")
        if verdict.fix_first and verdict.status != "not_started":
            word += " " + _("(fix {others} first)").format(others=", ".join(verdict.fix_first))
        if len(verdict.tests) < counted:
            score = "-"
            if verdict.status == "passed":
                word, colour = _("partly run") if verdict.tests else _("not run"), "light"
        else:
            total += round(verdict.score, 2)
        rows.append([exercise.file, name, score, "/", f"{exercise.points:g}", word])
        colours.append(colour)
    maximum = sum(exercise.points for exercise in bench.spec.exercises.values())
    rows.append([_("Total"), "", f"{total:g}", "/", f"{maximum:g}", ""])
    cells = table([row[2:5] for row in rows], gap=1, right=(0, 2))
    lines = table([[*row[:2], cell, row[5]] for row, cell in zip(rows, cells, strict=True)], gap=2)
    yield from zip(lines, [*colours, "bold"], strict=True)
    if round(total, 2) == round(maximum, 2) and not any(
        bench.verdict(n).fix_first for n in bench.spec.exercises
    ):
        yield "", ""
        yield (
            _("All done. Try fresh inputs with `pytest --seed 2`, then `python check.py submit`."),
            "green",
        )
