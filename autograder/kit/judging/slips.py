"""Confirms the repair that a search has found, and gives the share of a slip for it."""

import math
from collections.abc import Callable
from dataclasses import replace

from ..location import Location, Repaired
from ..spec import AssignmentSpec
from ..statuses import Status
from .compare import same_entry
from .verdict import Verdict


def with_location(
    verdict: Verdict,
    location: Location,
    spec: AssignmentSpec,
    retest: Callable[[Repaired], Verdict],
) -> Verdict:
    """`retest` judges the code with these files in place of the student's, on the same inputs."""
    if not location.slips or retest(location.repaired).status != Status.PASSED:
        return replace(verdict, location=replace(location, slips=[], repaired={}))
    parts = [(slip, retest(slip.alone) if slip.alone else verdict) for slip in location.slips]
    # Of two slips, the one that the failure is about comes first.
    parts.sort(key=lambda part: not _fails_alike(part[1], verdict))
    slips = [slip for slip, _alone in parts]
    share = math.prod(min([spec.slip_share, *_fixed_shares(alone)]) for _slip, alone in parts)
    if location.shows_no_effort or verdict.is_plain or _fixed_shares(verdict):
        share = 0.0
    is_named = any(match.is_exact for match in verdict.matches)
    return replace(
        verdict,
        location=replace(location, suspect=slips[0].line, slips=slips),
        score=max(verdict.score, share * spec.exercises[verdict.exercise].points),
        matches=verdict.matches if is_named else parts[0][1].matches,
    )


def _fixed_shares(verdict: Verdict) -> list[float]:
    """Where the course has set a mistake's exact credit, or gives it nothing, that holds."""
    return [m.credit for m in verdict.mistakes if not m.credit_is_least or not m.credit]


def _fails_alike(alone: Verdict, both: Verdict) -> bool:
    """Whether one slip alone gives the failure that the student is shown."""
    if both.lead.name not in alone.differences:
        return False
    (record, ours), (_, theirs) = alone.failure_of(both.lead), both.failure_of(both.lead)
    if ours.yours and theirs.yours and theirs.expected:
        return ours.index == theirs.index and same_entry(
            ours.yours, theirs.yours, theirs.expected.notes
        )
    return not ours.yours and not theirs.yours and record.stop is not None
