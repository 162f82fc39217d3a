"""The records of the reference and of its known mistakes, made when first asked for."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence

from autograder.course.bundle import Bundle
from autograder.course.edits import edited
from autograder.errors import UserError
from autograder.grading.trusted import TrustedRun, program_of
from autograder.kit.explaining.stops import describe_stop
from autograder.kit.judging.compare import first_difference
from autograder.kit.judging.matching import telling_tests, without_needless_gradients
from autograder.kit.recording.cases import Case, run_case
from autograder.kit.records import Record, Records
from autograder.kit.statuses import StopKind


def cases_that_count(bundle: Bundle, cases: Sequence[Case]) -> list[Case]:
    """The graded tests, in the order of course.yaml. Having a GPU never changes which they are."""
    order = list(bundle.spec.exercises)
    for case in cases:
        if case.spec.exercise not in order:
            raise UserError(
                f"{case.spec.name} tests '{case.spec.exercise}', which course.yaml does not list "
                f"under '{bundle.spec.name}'. Add it there, or remove the test."
            )
    if untested := set(order) - {case.spec.exercise for case in cases}:
        raise UserError(
            f'No test is marked @pytest.mark.exercise("{min(untested)}"), or all are skipped. '
            "Add one."
        )
    counted = (case for case in cases if bundle.spec.gpu_points or not case.spec.gpu)
    return sorted(counted, key=lambda case: order.index(case.spec.exercise))


class LiveOracle:
    def __init__(self, bundle: Bundle, cases: Sequence[Case], seed: str) -> None:
        self._bundle, self._cases, self._seed = bundle, cases, seed
        self._known: dict[tuple[str, str], Records] = {}

    def records(self, exercise: str, variant: str = "") -> Records:
        if (exercise, variant) not in self._known:
            found = self._mistaken(exercise, variant) if variant else self._right(exercise)
            self._known[exercise, variant] = found
        return self._known[exercise, variant]

    def forget_mistakes(self) -> None:
        self._known = {key: records for key, records in self._known.items() if not key[1]}

    def _right(self, exercise: str) -> Records:
        program = program_of(self._bundle, self._bundle.solutions)

        def run(case: Case) -> Record:
            record, test = run_case(case, program, self._seed, takes_notes=True), case.spec.name
            # Without one of its statements, the reference may give wrong values and no error.
            failed = (stop for stop in program.skipped.values() if stop.kind == StopKind.ERROR)
            if stop := next(failed, record.stop):
                cause = "\n".join(describe_stop(stop, exercise, ""))
                raise UserError(f"The reference solution fails {test}:\n{cause}")
            for entry in record.entries:
                if entry.kind in ("property", "arguments", "gradient") and entry.text:
                    what = entry.detail or (entry.notes.name if entry.notes else "")
                    raise UserError(f"The reference solution fails {test} ({entry.kind}): {what}")
            return record

        with warnings.catch_warnings(action="ignore"):
            return dict(_LazyRecords(self._cases_of(exercise), run))

    def _mistaken(self, exercise: str, variant: str) -> Records:
        sources = edited(self._bundle.solutions, [self._bundle.mistakes[variant]])
        program = program_of(self._bundle, sources)
        trusted = TrustedRun(program, self._seed, self._bundle.limits.seconds)
        expected, cases = self.records(exercise), self._cases_of(exercise)

        def is_telling(test: str) -> bool:
            tests = [case.spec for case in cases.values()]
            return test in telling_tests(tests, lambda name: records[name] is not expected[name])

        def run(case: Case) -> Record:
            right = expected[case.spec.name]
            if case.spec.is_ranged and not is_telling(case.spec.name):
                return right
            record = trusted.record(case)
            if first_difference(record, right) is None:
                return right
            return without_needless_gradients(record, right)

        records = _LazyRecords(cases, run)
        return records

    def _cases_of(self, exercise: str) -> dict[str, Case]:
        return {case.spec.name: case for case in self._cases if case.spec.exercise == exercise}


class _LazyRecords(Records):
    def __init__(self, cases: Mapping[str, Case], run: Callable[[Case], Record]) -> None:
        self._cases, self._run = cases, run
        self._made: dict[str, Record] = {}

    def __getitem__(self, test: str) -> Record:
        name = self._cases[test].spec.record  # A test on CUDA shares its simulated twin's.
        if name not in self._made:
            self._made[name] = self._run(self._cases[name])
        return self._made[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._cases)

    def __len__(self) -> int:
        return len(self._cases)
