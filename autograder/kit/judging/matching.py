"""Decides which known mistake, if any, a student's records show.

A `model` is the record of the reference with a known mistake in it.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..records import Entry, Record, Records
from ..spec import MistakeSpec, TestSpec
from .compare import NO_NOTES, Difference, first_difference, same_entry, same_form

# A partial match counts as disagreeing on at least this much of one test, so that it always earns
# less than the mistake alone would.
LEAST_DISAGREEMENT = 0.5


@dataclass(frozen=True)
class Match:
    mistake: MistakeSpec
    variant: str
    # The number of tests that fail just as the mistake does.
    evidence: int
    # The share of all tests on which the student behaves as the mistake does. It scales the credit.
    agreement: float
    # The tests whose failure it explains.
    shown_by: set[str]

    @property
    def is_exact(self) -> bool:
        return self.agreement == 1


@dataclass
class _Likeness:
    """Counts of tests, in comparing a student's records with those of one variant."""

    # Both pass, or both fail in the same way.
    agreeing: int = 0
    # Both fail in the same way.
    evidence: int = 0
    # Both fail, and the mistake's wrong result is distinctive.
    distinctive: int = 0
    # Of those: the student's first wrong result is the mistake's.
    same_wrong_result: int = 0
    explained: set[str] = field(default_factory=set)


def telling_tests(tests: Sequence[TestSpec], fails: Callable[[str], bool]) -> list[str]:
    """The tests to name a mistake by. Families are slow and large, so they count only if needed."""
    single = [test for test in tests if not test.is_ranged]
    is_enough = any(fails(test.name) for test in single if not test.example)
    return [test.name for test in (single if is_enough else tests)]


def best_matches(
    mistakes: list[MistakeSpec],
    records: Records,
    expected: Records,
    differences: Mapping[str, Difference],
    records_of: Callable[[str], Records],
) -> list[Match]:
    """The mistakes that fit best; more than one when the results cannot tell them apart."""
    failed_first = sorted(records, key=lambda test: test not in differences)

    def fitting(exactly: bool) -> Iterator[Match]:
        for mistake in mistakes:
            for variant in mistake.variants:
                models = records_of(variant)
                if exactly and not agrees_everywhere(models):
                    continue
                likeness = _likeness(mistake, models, records, expected, differences)
                if likeness and (fit := _fit(likeness, len(records), differences)):
                    match = Match(mistake, variant, *fit, likeness.explained)
                    yield from [match] if match.is_exact or not exactly else []

    def agrees_everywhere(models: Records) -> bool:
        return all(
            _agrees(records[test], test in differences, models[test], expected[test])
            for test in failed_first
        )

    # Most mistakes are ruled out as exact matches by one test.
    matches = list(fitting(exactly=True)) or list(fitting(exactly=False))
    best = max(((match.evidence, match.agreement) for match in matches), default=None)
    return [match for match in matches if (match.evidence, match.agreement) == best]


def _likeness(
    mistake: MistakeSpec,
    models: Records,
    records: Records,
    expected: Records,
    differences: Mapping[str, Difference],
) -> _Likeness | None:
    """Counts how the two compare. None if the student passes where the mistake plainly shows."""
    counts = _Likeness()
    for test, record in records.items():
        model, yours = models[test], differences.get(test)
        if model.stop and model.stop.kind.is_fatal:
            return None  # An edit that never ends is like no answer that has ended.
        theirs = None if model is expected[test] else first_difference(model, expected[test])
        agrees = _agrees(record, yours is not None, model, expected[test])
        counts.agreeing += agrees
        if theirs is None:
            continue
        before = counts.evidence + counts.same_wrong_result
        if theirs.yours is None:
            counts.evidence += _raises_its_error(record, mistake)
        elif yours is None:
            if _is_distinctive(theirs.yours):
                return None
        else:
            counts.evidence += agrees
            if _is_distinctive(theirs.yours):
                counts.distinctive += 1
                counts.same_wrong_result += _same_first_fault(yours, theirs)
        if counts.evidence + counts.same_wrong_result > before:
            counts.explained.add(test)
    return counts


def _fit(
    counts: _Likeness, tests: int, differences: Mapping[str, Difference]
) -> tuple[int, float] | None:
    """The evidence and the agreement of a Match, or None if the likeness is too weak to name."""
    if counts.agreeing == tests and counts.evidence:
        # With only an error's text to go by, at least half of the failures must be that error.
        only_crashes = all(difference.yours is None for difference in differences.values())
        is_weak = only_crashes and counts.evidence < len(differences) / 2
        return None if is_weak else (counts.evidence, 1.0)
    # A partial match: the mistake is there beside another, or is made in a way that we do not list.
    # Its wrong results must be most of its own distinctive ones, and most of the student's.
    students_distinctive = sum(_is_distinctive(found.yours) for found in differences.values())
    if counts.same_wrong_result <= max(counts.distinctive, students_distinctive) / 2:
        return None
    alike = max(counts.agreeing, counts.same_wrong_result)
    return counts.same_wrong_result, min(alike, tests - LEAST_DISAGREEMENT) / tests


def _agrees(record: Record, fails: bool, model: Record, expected: Record) -> bool:
    theirs = None if model is expected else first_difference(model, expected)
    if theirs is None or not fails:
        return theirs is None and not fails
    # Where the mistake crashes, other code that makes it may fail in any way.
    return theirs.yours is None or behaves_like(record, model, expected)


def _raises_its_error(record: Record, mistake: MistakeSpec) -> bool:
    stop = record.stop
    return bool(mistake.error and stop and re.search(mistake.error, f"{stop.error}: {stop.text}"))


def without_needless_gradients(model: Record, expected: Record) -> Record:
    """Drops a model's gradients if its values are wrong: they then vary with style."""
    difference = first_difference(model, expected)
    if difference and difference.yours and difference.yours.kind in ("value", "layers"):
        return replace(model, entries=[e for e in model.entries if e.kind != "gradient"])
    return model


def behaves_like(record: Record, model: Record, expected: Record) -> bool:
    """Whether `record` has the results of `model`, and stops where it stops."""
    ours, notes = record.entries, expected.entries
    if not any(entry.kind == "gradient" for entry in model.entries):
        ours, notes = ([e for e in each if e.kind != "gradient"] for each in (ours, notes))
    if len(ours) != len(model.entries) or (record.stop is None) != (model.stop is None):
        return False
    return all(
        _alike(yours, theirs, notes[min(i, len(notes) - 1)])
        for i, (yours, theirs) in enumerate(zip(ours, model.entries, strict=True))
    )


def _same_first_fault(yours: Difference, theirs: Difference) -> bool:
    if yours.yours is None or theirs.yours is None or yours.expected is None:
        return False
    same_place = yours.expected is theirs.expected
    return same_place and same_entry(yours.yours, theirs.yours, yours.expected.notes)


def _alike(yours: Entry, theirs: Entry, expected: Entry) -> bool:
    if same_entry(yours, theirs, expected.notes or NO_NOTES):
        return True
    # How far a NaN spreads backwards depends on style.
    neither_is_finite = not _is_finite(yours) and not _is_finite(theirs)
    return yours.kind == "gradient" and same_form(yours, theirs) and neither_is_finite


def _is_finite(entry: Entry) -> bool:
    return entry.values is None or bool(np.isfinite(entry.values).all())


def _is_distinctive(entry: Entry | None) -> bool:
    """Whether a wrong result points to one mistake. Zeros, NaN and wrong shapes come from many."""
    if entry is None or entry.values is None:
        return entry is not None and entry.kind == "arguments"
    return entry.kind == "value" and _is_finite(entry) and bool(entry.values.any())
