"""Puts the failure of a plain test into words."""

from ..i18n import _
from ..judging.verdict import Verdict
from ..records import Record, Stop
from ..spec import PLAIN, TestSpec
from ..statuses import StopKind
from ..text import table
from .stops import describe_stop

MOST_NAMES = 8


def describe_plain(test: TestSpec, record: Record) -> list[str]:
    stop, fields = record.stop, {"exercise": test.exercise, "test": test.title}
    if stop is None or test.hidden:
        return [_("{exercise} fails the test {test}.").format(**fields)]
    places = [each for each in record.remarks if each.kind == StopKind.IN_TEST]
    if stop.kind in (StopKind.ASSERTION, StopKind.UNUSABLE):
        heading = _("{exercise} fails the test {test}.").format(**fields)
        return [heading, *(line for place in places for line in _quoted(place)), *_objection(stop)]
    lines = describe_stop(stop, test.exercise, "")
    if stop.kind == StopKind.ERROR or stop.kind.is_fatal:
        lines.append(_("That is in the test {test}.").format(**fields))
        lines += (line for place in places for line in _quoted(place))
    return lines


def failing_tests(verdict: Verdict) -> list[str]:
    """Names the plain tests that fail, if there is more to say than the one that is explained."""
    if verdict.does_no_work and len(verdict.differences) < len(verdict.tests):
        return [_("It does no work yet, so the tests that it passes earn nothing.")]
    failed = [test for test in verdict.tests if test.is_plain and test.name in verdict.differences]
    if len(failed) < 2 or verdict.status.is_unfinished:
        return []
    names = list(dict.fromkeys(test.title for test in failed))
    shown = ", ".join(names[:MOST_NAMES] + ["..."] * (len(names) > MOST_NAMES))
    text = _("{count} of its {total} tests fail: {names}")
    return [text.format(count=len(failed), total=len(verdict.tests), names=shown)]


def _quoted(place: Stop) -> list[str]:
    where = _("{file}, line {line}").format(file=f"tests/{PLAIN}/{place.file}", line=place.line)
    rows = table([[name, "=", value] for name, value in place.variables.items()], gap=1)
    code = [f"        {line}" for line in place.source.split("\n")]
    given = [f"    {_('with')}", *(f"        {row}" for row in rows)] if rows else []
    return [f"    {where}:"] * bool(place.file) + code + given


def _objection(stop: Stop) -> list[str]:
    lines = [f"    {line}" for line in stop.text.split("\n") if line.strip()]
    if stop.error == "DocTestFailure":
        return [_("Yours shows:"), *lines] if lines else [_("Yours shows nothing, as for None.")]
    if stop.error == "Failed" and stop.text.startswith("DID NOT RAISE"):
        return [_("That should raise an exception, but your code returns."), *lines]
    if stop.error == "Skipped":
        return [_("The test was skipped, which earns nothing."), *lines]
    if stop.kind == StopKind.UNUSABLE and stop.error != "Failed":
        return [_("The test stops with {error}:").format(error=stop.error), *lines]
    return [_("The test says:"), *lines] if lines and stop.error else [*map(str.strip, lines)]
