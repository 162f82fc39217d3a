"""The end of a student's run: the first thing to fix, then points per exercise."""

from collections.abc import Iterable, Iterator, Mapping

from ..explaining.messages import explain
from ..explaining.stops import describe_skipped
from ..i18n import _
from ..judging.verdict import Verdict
from ..statuses import Status
from ..text import printable, table
from .console import BLANK, Line
from .interfaces import Interface, InTerminal
from .protocol import Standing
from .workbench import Workbench

MOST_PRINTED_LINES = 20


def status_word(status: Status) -> str:
    return {
        Status.PASSED: _("passed"),
        Status.FAILED: _("failed"),
        Status.ERROR: _("error"),
        Status.TIMEOUT: _("timed out"),
        Status.NOT_ALLOWED: _("not allowed"),
        Status.NOT_STARTED: _("not started"),
        Status.MISSING: _("missing"),
    }[status]


def first_thing_to_fix(
    verdict: Verdict, printed: Mapping[str, str], interface: Interface
) -> Iterator[Line]:
    heading = (
        _("Next: {exercise}")
        if verdict.status == Status.NOT_STARTED
        else _("Fix first: {exercise}")
    )
    yield heading.format(exercise=verdict.exercise), "bold"
    yield BLANK
    yield from [(_fault(verdict, printed, interface), ""), BLANK]
    commands = [[_("Only this exercise:"), interface.test(verdict.exercise)]]
    if interface.has_hints:
        commands.append([_("A hint:"), interface.hint(verdict.exercise)])
    yield from ((line, "") for line in table(commands, gap=2))


def standing(verdict: Verdict, printed: Mapping[str, str]) -> Standing:
    fault = "" if verdict.status == Status.PASSED else _fault(verdict, printed, InTerminal())
    return Standing(verdict.status, list(verdict.fix_first), fault)


def _fault(verdict: Verdict, printed: Mapping[str, str], interface: Interface) -> str:
    """The explanation, and what the code printed in that test."""
    test = verdict.lead if verdict.differences else verdict.tests[0]
    output = printed.get(test.name, "").splitlines()[-MOST_PRINTED_LINES:]
    quoted = ["    " + printable(line.expandtabs()[:200]) for line in output]
    return "\n".join(
        [explain(verdict), *(["", interface.above_output()] if output else []), *quoted]
    )


def points(bench: Workbench, names: Iterable[str] = ()) -> Iterator[Line]:
    """A row for each of these exercises, or else for all, and their total."""
    exercises = [bench.spec.exercises[name] for name in names or bench.spec.exercises]
    rows, colours = [], []
    for exercise in exercises:
        verdict = bench.verdict(exercise.name)
        word, score = status_word(verdict.status), f"{round(verdict.score, 2):g}"
        colour = {Status.PASSED: "green", Status.NOT_STARTED: "yellow"}.get(verdict.status, "red")
        if verdict.waits_for:
            roots = [name for name in verdict.waits_for if not bench.verdict(name).waits_for]
            others = ", ".join(roots or verdict.waits_for)
            word, colour = _("waits for {others}").format(others=others), "yellow"
        elif verdict.fix_first and verdict.status != Status.NOT_STARTED:
            word = _("fix {others} first").format(others=", ".join(verdict.fix_first))
        elif verdict.fails_only_edges:
            word = _("edge case")
        elif _is_only_started(verdict):
            word, colour = _("started; its tests are hidden"), "yellow"
        if not bench.is_fully_run(exercise.name):
            score = "-"
            if verdict.status == Status.PASSED:
                word, colour = _("partly run") if verdict.tests else _("not run"), "light"
        word += f" ({_('extra credit')})" * exercise.extra_credit
        rows.append([exercise.file, exercise.name, score, "/", f"{exercise.points:g}", word])
        colours.append(colour)
    names = [exercise.name for exercise in exercises]
    earned, most = total(bench, names), sum(exercise.out_of for exercise in exercises)
    at_least = _("at least") if may_be_more(bench, names) else ""
    label = _("Total") if len(names) == len(bench.spec.exercises) else _("Subtotal")
    rows.append([label, "", f"{earned:g}", "/", f"{most:g}", at_least])
    cells = table([row[2:5] for row in rows], gap=1, right=(0, 2))
    lines = table([[*row[:2], cell, row[5]] for row, cell in zip(rows, cells, strict=True)], gap=2)
    yield from zip(lines, [*colours, "bold"], strict=True)
    if assumed := [
        n for n in names if bench.is_fully_run(n) and _is_only_started(bench.verdict(n))
    ]:
        text = _("The tests of {exercises} are hidden, so these points are only assumed.")
        yield text.format(exercises=", ".join(assumed)), "yellow"
    skipped = [stop for _place, stop in sorted(bench.program.skipped.items()) if stop.line]
    if told := describe_skipped(skipped):
        yield BLANK
        yield "\n".join(told), "yellow"


def _is_only_started(verdict: Verdict) -> bool:
    return verdict.status == Status.PASSED and all(test.no_points for test in verdict.tests)


def may_be_more(bench: Workbench, names: Iterable[str]) -> bool:
    return any(bench.verdict(name).waits_for for name in names)


def total(bench: Workbench, names: Iterable[str]) -> float:
    scores = (bench.verdict(name).score for name in names if bench.is_fully_run(name))
    return round(sum(round(score, 2) for score in scores), 2)


def when_all_pass(bench: Workbench, interface: Interface) -> Iterator[Line]:
    if not bench.first_to_fix() and all(test.name in bench.records for test in bench.tests):
        yield BLANK
        yield interface.all_done(bench.is_last_seed), "green"
