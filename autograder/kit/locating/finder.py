"""Finds where an exercise goes wrong. It runs the student's code, so in grading it is confined."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from unittest import mock

from ..location import Location, OddityKind, Slip
from ..recording.cases import Case
from ..recording.output import quietly
from ..recording.program import Program
from .candidates import Fault
from .changes import SmallChange
from .clues import Quest
from .descriptors import no_opening_by_number
from .effort import Call, shows_no_effort
from .oddities import oddities_in
from .repairing import Search
from .smallest import smallest_failure
from .snippets import files_with, snippets_of
from .trials import Trials, with_snippet

MOST_ODDITIES = 12
STEPS_FOR_ONE_SLIP = 28_000
# Where the mistake has a name, and a repair would earn no more.
STEPS_FOR_A_LINE = 6_000
STEPS_FOR_A_SECOND = 8_000
MOST_FIRST_SLIPS = 3


def locate(
    program: Program,
    cases: Iterable[Case],
    quest: Quest,
    check_in: Callable[[], None] = lambda: None,
) -> Location:
    """`check_in` is called between tests, and may raise to end the search."""
    original = tuple(snippets_of(quest.exercise, program.sources, program.homes, quest.trusted))
    if not original:
        return Location()
    cases = [case for case in cases if case.spec.name in quest.expected]
    oddities = [n for each in original for n in oddities_in(each, program.sources[each.file])]
    trials = Trials(program, original, quest.seed, check_in)
    calls: list[Call] = []
    with quietly(), no_opening_by_number():
        with mock.patch.object(program, "after_call", lambda *call: calls.append(call)):
            search = Search(trials, original, cases, quest)
        found = Location(
            shows_no_effort=shows_no_effort(calls),
            oddities=oddities[:MOST_ODDITIES],
            smallest=smallest_failure(trials, cases, quest.clues.ladder),
        )
        if not search.failing:
            return found
        changes = _repair(search, quest.slips_worth_finding)
    if not changes:
        return _with_a_guess(found, search)
    return _with_slips(found, search, changes, program)


def _repair(search: Search, slips_worth_finding: int) -> list[SmallChange]:
    """No pair is tried until the single changes have been, since a pair earns less."""
    if change := search.find(STEPS_FOR_ONE_SLIP if slips_worth_finding else STEPS_FOR_A_LINE):
        return [change]
    if slips_worth_finding < 2:
        return []
    for first in (lead.change for lead in search.best_leads()[:MOST_FIRST_SLIPS]):
        further = search.after(first)
        if further.failing and (second := further.find(STEPS_FOR_A_SECOND)):
            alone = first.undone_in(second)
            return [alone] if alone and not search.after(alone).failing else [first, second]
    return []


def _with_slips(
    found: Location, search: Search, changes: list[SmallChange], program: Program
) -> Location:
    def files(*made: SmallChange) -> dict[str, str]:
        version = search.version
        for change in made:
            version = with_snippet(version, change.applied())
        return files_with(version, search.version, program.sources)

    first, *others = changes
    if not others:
        slips = [Slip(first.line, first.mended, search.suspicion.is_right_before(first.position))]
    elif second := first.undone_in(others[0]):
        slips = [
            Slip(a.line, a.mended, alone=files(b)) for a, b in ((first, second), (second, first))
        ]
    else:  # The second change is inside the first.
        slips = [Slip(first.line, others[0].mended)] * 2
    slips.sort(key=lambda slip: (slip.line.file, slip.line.number))
    return replace(found, suspect=slips[0].line, slips=slips, repaired=files(*changes))


def _with_a_guess(found: Location, search: Search) -> Location:
    """A wrong line is worse than none, so weak evidence gives only a place to start from."""
    kinds = (
        OddityKind.ARROW,
        OddityKind.NO_EFFECT,
        OddityKind.NOT_CALLED,
        OddityKind.NOT_INDENTED,
        OddityKind.LOCAL_LAYER,
    )
    lines = [oddity.line for oddity in found.oddities if oddity.kind in kinds]
    lines += [lead.change.line for lead in search.best_leads() if lead.is_convincing]
    if lines:
        return replace(found, suspect=lines[0])
    first = search.suspicion.first
    if not first or not first.operations or search.fault != Fault.VALUES:
        return found
    line = search.version[first.statement[0]].source_line(first.statement[1])
    if search.suspicion.is_first_at_fault():
        return replace(found, suspect=line)
    return replace(found, first_unknown=line)
