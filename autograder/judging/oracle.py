"""The records of the reference and of its known mistakes, made when first asked for."""

import warnings
from collections.abc import Mapping, Sequence

from autograder.course.bundle import Bundle
from autograder.course.edits import edited
from autograder.errors import UserError
from autograder.kit.cases import Case, run_case
from autograder.kit.compare import first_difference
from autograder.kit.matching import Records, telltale_part
from autograder.kit.program import Program
from autograder.kit.records import Record
from autograder.kit.stops import describe_stop


def program_of(bundle: Bundle, sources: Mapping[str, str]) -> Program:
    encoded = {file: text.encode() for file, text in sources.items()}
    return Program(encoded, bundle.spec.files, bundle.spec.homes)


def cases_that_count(bundle: Bundle, cases: Sequence[Case]) -> list[Case]:
    """In the order of course.yaml. Whether the machine has a GPU never changes them."""
    order = list(bundle.spec.exercises)
    for case in cases:
        if case.spec.exercise not in order:
            raise UserError(
                f"{case.spec.name} tests '{case.spec.exercise}', which course.yaml does not list "
                f"under '{bundle.spec.name}'. Add it there, or remove the test."
            )
    if untested := set(order) - {case.spec.exercise for case in cases}:
        raise UserError(f'No test is marked @pytest.mark.exercise("{min(untested)}"). Add one.')
    counted = (case for case in cases if bundle.spec.gpu_points or not case.spec.gpu)
    return sorted(counted, key=lambda case: order.index(case.spec.exercise))


class LiveOracle:
    def __init__(self, bundle: Bundle, cases: Sequence[Case], seed: str) -> None:
        self._bundle, self._cases, self._seed = bundle, cases, seed
        self._known: dict[tuple[str, tuple[str, ...]], Records | None] = {}

    def records(self, exercise: str, variants: tuple[str, ...] = ()) -> Records | None:
        if (exercise, variants) not in self._known:
            with warnings.catch_warnings(action="ignore"):
                found = self._mistaken(exercise, variants) if variants else self._right(exercise)
            self._known[exercise, variants] = found
        return self._known[exercise, variants]

    def _right(self, exercise: str) -> Records:
        records = self._run(exercise, self._bundle.solutions, takes_notes=True)
        for test, record in records.items():
            if record.stop:
                cause = "\n".join(describe_stop(record.stop, exercise, ""))
                raise UserError(f"The reference solution fails {test}:\n{cause}")
            for entry in record.entries:
                if entry.kind in ("property", "arguments", "gradient") and entry.text:
                    what = entry.detail or (entry.notes.name if entry.notes else "")
                    raise UserError(f"The reference solution fails {test} ({entry.kind}): {what}")
        return records

    def _mistaken(self, exercise: str, variants: tuple[str, ...]) -> Records | None:
        edits = [self._bundle.mistakes[variant] for variant in variants]
        try:
            sources = edited(self._bundle.solutions, edits)
        except UserError:
            if len(edits) == 1:
                raise
            return None  # Two mistakes in one shared helper.
        expected, own = self.records(exercise) or {}, edits[-1].exercise == exercise
        records = self._run(exercise, sources, takes_notes=False)
        for test, record in records.items():
            if first_difference(record, expected[test]) is None:
                records[test] = expected[test]
            elif own:
                records[test] = telltale_part(record, expected[test])
        return records

    def _run(
        self, exercise: str, sources: Mapping[str, str], takes_notes: bool
    ) -> dict[str, Record]:
        program = program_of(self._bundle, sources)
        cases = [case for case in self._cases if case.spec.exercise == exercise]
        on_cpu = {
            case.spec.name: run_case(case, program, self._seed, takes_notes=takes_notes)
            for case in cases
            if not case.spec.gpu
        }
        return {case.spec.name: on_cpu[case.spec.record] for case in cases}
