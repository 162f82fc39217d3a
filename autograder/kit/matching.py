"""Decides which known mistake, if any, a student's records show."""

import re
from collections.abc import Callable, Container, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from .compare import NO_NOTES, Difference, first_difference, same_entry, same_form
from .records import Entry, Record
from .spec import MistakeSpec

Records = Mapping[str, Record]


@dataclass(frozen=True)
class Match:
    mistake: MistakeSpec
    variant: str
    # Tests whose wrong results are the mistake's own.
    evidence: int
    # The share of all tests on which the student behaves as the mistake does.
    agreement: float


def telltale_part(mistaken: Record, expected: Record) -> Record:
    """Once its values are wrong, a mistake's gradients vary with style and tell nothing more."""
    difference = first_difference(mistaken, expected)
    if difference and difference.yours and difference.yours.kind in ("value", "layers"):
        return replace(mistaken, entries=[e for e in mistaken.entries if e.kind != "gradient"])
    return mistaken


def behaves_like(record: Record, model: Record, expected: Record) -> bool:
    """Whether `record` has the results of `model`, which is wrong, and stops where it stops."""
    ours, notes = record.entries, expected.entries
    if not any(entry.kind == "gradient" for entry in model.entries):
        ours, notes = ([e for e in each if e.kind != "gradient"] for each in (ours, notes))
    if len(ours) != len(model.entries) or (record.stop is None) != (model.stop is None):
        return False
    return all(
        _alike(yours, theirs, notes[min(i, len(notes) - 1)])
        for i, (yours, theirs) in enumerate(zip(ours, model.entries, strict=True))
    )


def same_first_nan(record: Record, model: Record, expected: Record) -> bool:
    """Whether both first go wrong with the same NaN. What follows one depends on style."""
    yours, theirs = first_difference(record, expected), first_difference(model, expected)
    if not (yours and yours.yours and theirs) or record.stop or model.stop:
        return False
    return not is_finite(yours.yours) and _same_first_fault(yours, theirs)


def _alike(yours: Entry, theirs: Entry, expected: Entry) -> bool:
    if same_entry(yours, theirs, expected.notes or NO_NOTES):
        return True
    # How far a NaN spreads backwards depends on style.
    both_spoilt = not is_finite(yours) and not is_finite(theirs)
    return yours.kind == "gradient" and same_form(yours, theirs) and both_spoilt


def is_finite(entry: Entry) -> bool:
    return entry.values is None or bool(np.isfinite(entry.values).all())


def _is_distinctive(entry: Entry | None) -> bool:
    """Unlike zeros, NaN or a shape, these would not come from another mistake by chance."""
    if entry is None or entry.values is None:
        return entry is not None and entry.kind == "arguments"
    return entry.kind == "value" and is_finite(entry) and bool(entry.values.any())


def best_matches(
    mistakes: list[MistakeSpec],
    records: Records,
    expected: Records,
    differences: Mapping[str, Difference],
    records_of: Callable[[str], Records | None],
    telling: Container[str],
) -> list[Match]:
    """The mistakes that fit best; more than one when the results cannot tell them apart.

    Only the `telling` tests count as evidence: the others fail because of another exercise.
    """
    failed_first = sorted(records, key=lambda test: test not in differences)

    def fitting(exactly: bool) -> Iterator[Match]:
        for mistake in mistakes:
            for variant in mistake.variants:
                mistaken = records_of(variant)
                if mistaken is None or (exactly and not agrees_everywhere(mistaken)):
                    continue
                fit = _fit(mistake, mistaken, records, expected, differences, telling)
                if fit and (fit[1] == 1 or not exactly):
                    yield Match(mistake, variant, *fit)

    def agrees_everywhere(mistaken: Records) -> bool:
        return all(
            _agrees(records[test], test in differences, mistaken[test], expected[test])
            for test in failed_first
        )

    # Most mistakes are ruled out as exact matches by one test, so their others need never run.
    matches = list(fitting(exactly=True)) or list(fitting(exactly=False))
    best = max(((match.evidence, match.agreement) for match in matches), default=None)
    return [match for match in matches if (match.evidence, match.agreement) == best]


def _agrees(record: Record, fails: bool, model: Record, expected: Record) -> bool:
    theirs = None if model is expected else first_difference(model, expected)
    if theirs is None or not fails:
        return theirs is None and not fails
    # Where the mistake crashes, other code that makes it may fail in any way.
    return theirs.yours is None or behaves_like(record, model, expected)


def _fit(
    mistake: MistakeSpec,
    mistaken: Records,
    records: Records,
    expected: Records,
    differences: Mapping[str, Difference],
    telling: Container[str],
) -> tuple[int, float] | None:
    agreed = evidence = exposed = echoed = 0
    for test, record in records.items():
        model, yours = mistaken[test], differences.get(test)
        theirs = None if model is expected[test] else first_difference(model, expected[test])
        alike = _agrees(record, yours is not None, model, expected[test])
        agreed += alike
        if theirs is None:
            continue
        if theirs.yours is None:
            stop = record.stop
            said = bool(
                mistake.error and stop and re.search(mistake.error, f"{stop.error}: {stop.text}")
            )
            evidence += said and test in telling
        elif yours is None:
            if _is_distinctive(theirs.yours):
                return None
        else:
            evidence += alike and test in telling
            if _is_distinctive(theirs.yours):
                exposed += 1
                echoed += _same_first_fault(yours, theirs)
    if agreed == len(records) and evidence:
        # Where there is only an error's text to go by, every failure must be that error.
        only_crashes = all(d.yours is None for d in differences.values())
        return None if only_crashes and evidence < len(differences) / 2 else (evidence, 1.0)
    # The mistake is there and so is something else, or it is made in a way that we do not list.
    wrong = sum(_is_distinctive(difference.yours) for difference in differences.values())
    if 2 * echoed > max(exposed, wrong):
        return echoed, min(max(agreed, echoed), len(records) - 0.5) / len(records)
    return None


def _same_first_fault(yours: Difference, theirs: Difference) -> bool:
    if yours.yours is None or theirs.yours is None or yours.expected is None:
        return False
    same_place = yours.expected is theirs.expected
    return same_place and same_entry(yours.yours, theirs.yours, yours.expected.notes)
