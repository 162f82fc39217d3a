"""Makes the clues that the search for a faulty line is given, from the course's right answers."""

from collections.abc import Iterator, Sequence

from autograder.course.bundle import Bundle
from autograder.grading.trusted import program_of
from autograder.kit.locating.clues import Clues
from autograder.kit.locating.smallest import can_be_shown
from autograder.kit.locating.snippets import snippets_of
from autograder.kit.locating.summaries import pooled
from autograder.kit.locating.tracing import Tracer
from autograder.kit.locating.trials import Trials
from autograder.kit.recording.cases import Case, run_case
from autograder.kit.recording.output import quietly
from autograder.kit.records import Record

# A fault shows in the first turns of a loop.
MOST_TURNS = 8


def clues_for(bundle: Bundle, exercise: str, cases: Sequence[Case], seed: str) -> Clues:
    own = [c for c in cases if c.spec.exercise == exercise and not (c.spec.gpu or c.spec.hidden)]
    with quietly():
        return Clues(_landmarks(bundle, exercise, own, seed), _ladder(bundle, own, seed))


def _landmarks(
    bundle: Bundle, exercise: str, cases: Sequence[Case], seed: str
) -> dict[str, frozenset[int]]:
    traced = [case for case in cases if not (case.spec.is_ranged and case.spec.edge)]
    found: dict[str, set[int]] = {case.spec.name: set() for case in traced}
    for files in [{}, *bundle.alternatives.values()]:
        program = program_of(bundle, bundle.solutions | files)
        snippets = tuple(snippets_of(exercise, program.sources, bundle.spec.homes, ()))
        trials = Trials(program, snippets, seed)
        for case in traced:
            found[case.spec.name].update(_codes(trials.trace(snippets, case)))
    return {test: frozenset(codes) for test, codes in found.items()}


def _codes(trace: Tracer) -> Iterator[int]:
    for values in trace.history.values():
        for summary in values[:MOST_TURNS]:
            if summary.is_telling:
                yield from (
                    [summary.layout] if summary.is_whole else (summary.contents, summary.layout)
                )
        if len(values) > 1 and (whole := pooled(values)):
            yield whole


def _ladder(bundle: Bundle, cases: Sequence[Case], seed: str) -> dict[str, Record]:
    program = program_of(bundle, bundle.solutions)
    records = {
        rung.spec.name: run_case(rung, program, seed, takes_notes=True)
        for case in cases
        for rung in case.rungs()
    }
    shown = {name: r for name, r in records.items() if not r.stop and can_be_shown(r)}
    return dict(sorted(shown.items(), key=lambda item: _length(item[1])))


def _length(record: Record) -> int:
    return max(entry.notes.call.count(",") for entry in record.entries if entry.notes)
