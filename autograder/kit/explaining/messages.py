"""Puts a verdict into words: what went wrong, the likely cause, and what to fix first."""

from ..i18n import _
from ..judging.verdict import Verdict
from ..spec import TestSpec
from ..statuses import StopKind
from ..text import printable
from .findings import describe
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
    record, expected = verdict.records[test.name], verdict.expected[test.name]
    lines = describe(verdict.differences[test.name], record, expected, verdict.exercise)
    never_ran = record.stop is not None and record.stop.kind in (StopKind.SYNTAX, StopKind.IMPORT)
    if test.purpose and not verdict.status.is_unfinished and not never_ran:
        lines.append(_("The test checks: {purpose}").format(purpose=_(test.purpose)))
    return lines


def conclusion(verdict: Verdict) -> list[str]:
    """What all the tests together show. It holds no number from any input or result."""
    if verdict.banned:
        return []
    others = ", ".join(verdict.fix_first)
    if not verdict.differences:
        kept = _(
            "{exercise} keeps its points: its results are wrong only because of the mistake in "
            "{others}. Fix that, and these tests will pass."
        )
        return [kept.format(exercise=verdict.exercise, others=others)] if others else []
    mistakes = [_(mistake.explanation) for mistake in verdict.mistakes]
    lines = []
    if len(mistakes) == 1:
        lines.append(_("Likely cause: {explanation}").format(explanation=mistakes[0]))
    elif mistakes:
        lines.append(_("These mistakes give the same results, so it is one of them:"))
        lines += [f"  - {explanation}" for explanation in mistakes]
    else:
        lines += _broken_properties(verdict)
    if verdict.matches and not verdict.matches[0].is_exact:
        lines.append(
            _("That does not explain every failed test, so run them again once it is fixed.")
        )
    if others:
        text = _("It calls {others}, which does not pass yet. Fix that first.")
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
