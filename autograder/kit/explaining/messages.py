"""Puts a verdict into words: what went wrong, the likely cause, and what to fix first."""

from collections.abc import Sequence

from ..i18n import _
from ..judging.verdict import Verdict
from ..location import Location
from ..spec import MistakeSpec, TestSpec
from ..statuses import StopKind
from ..text import printable
from .findings import describe
from .plain_tests import describe_plain, failing_tests
from .pointers import pointer, remarks, smallest_input
from .stops import describe_stop

LONGEST_LINE = 2000


def explain(verdict: Verdict, test: TestSpec | None = None) -> str:
    """The whole message, about `test` or else the failed test that explains most."""
    return joined(finding(verdict, test) + conclusion(verdict))


def joined(lines: list[str]) -> str:
    """Joins a message's lines and cuts long ones, which can quote anything of the student's."""
    cut = (line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]}..." for line in lines)
    return printable("\n".join(cut))


def finding(verdict: Verdict, test: TestSpec | None = None) -> list[str]:
    """What a test saw. It shows inputs and expected values, so it is for public seeds only."""
    if verdict.banned:
        return describe_stop(verdict.banned, verdict.exercise, "")
    if not verdict.differences:
        return []
    test = test if test and test.name in verdict.differences else verdict.lead
    record, difference = verdict.failure_of(test)
    if test.is_plain:
        lines = describe_plain(test, record)
    else:
        lines = describe(difference, record, verdict.expected[test.name], verdict.exercise)
    never_ran = record.stop is not None and record.stop.kind in (StopKind.SYNTAX, StopKind.IMPORT)
    return lines if verdict.status.is_unfinished or never_ran else lines + purpose_of(test)


def purpose_of(test: TestSpec) -> list[str]:
    text = (
        _("The test checks an edge case: {purpose}")
        if test.edge
        else _("The test checks: {purpose}")
    )
    return [text.format(purpose=_(test.purpose))] if test.purpose else []


def causes(mistakes: Sequence[MistakeSpec]) -> list[str]:
    explanations = [_(mistake.explanation) for mistake in mistakes]
    if len(explanations) < 2:
        return [_("Likely cause: {explanation}").format(explanation=e) for e in explanations]
    heading = _("These mistakes give the same results, so it is one of them:")
    return [heading, *(f"  - {explanation}" for explanation in explanations)]


def conclusion(verdict: Verdict) -> list[str]:
    """What all the tests together show. It holds no number from a secret input or result."""
    if verdict.banned or not verdict.differences:
        return []
    location = verdict.location or Location()
    lines = failing_tests(verdict) + pointer(location)
    lines += causes(verdict.mistakes) or _broken_properties(verdict)
    if verdict.matches and not verdict.matches[0].is_exact and not location.slips:
        lines.append(_("There may be another mistake, so run the tests again once this is fixed."))
    lines += [*remarks(location.oddities), *smallest_input(location.smallest)]
    if verdict.search_was_cut_short:
        lines.append(_("The search for the faulty line could not be finished."))
    if verdict.fails_only_edges:
        text = _("This is an edge case: on ordinary input, {exercise} gives the right values.")
        lines.append(text.format(exercise=verdict.exercise))
    if others := ", ".join(verdict.fix_first):
        text = (
            _("Its tests also run {others}, which does not pass yet.")
            if verdict.is_plain
            else _("It calls {others}, which does not pass yet. Fix that first.")
        )
        lines.append(text.format(others=others))
    return lines


def _broken_properties(verdict: Verdict) -> list[str]:
    lead = verdict.differences[verdict.lead.name].expected
    sentences = {
        _(target.notes.name): None
        for test in verdict.differences
        for yours, target in zip(
            verdict.records[test].entries, verdict.expected[test].entries, strict=False
        )
        if target.kind == yours.kind == "property" and yours.text and target.notes
        if not (lead and lead.notes and lead.notes.name == target.notes.name)
    }
    return list(sentences)[:3]
