"""The records of the reference and of its known mistakes, made when first asked for."""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from dataclasses import replace

from autograder.course.bundle import Bundle, hashed
from autograder.course.edits import Edit, edited
from autograder.course.libraries import package_of
from autograder.errors import Problems, UserError
from autograder.grading.cache import Cache
from autograder.grading.trusted import TrustedRun, program_of
from autograder.kit.explaining.plain_tests import describe_plain
from autograder.kit.explaining.stops import describe_stop
from autograder.kit.judging.compare import first_difference, is_within_bounds
from autograder.kit.judging.matching import telling_tests, without_needless_gradients
from autograder.kit.recording.cases import Case, run_case
from autograder.kit.recording.output import quietly
from autograder.kit.records import Entry, Notes, Record, Records, Stop, without_oversized
from autograder.kit.statuses import StopKind


def cases_that_count(bundle: Bundle, cases: Sequence[Case]) -> list[Case]:
    """The graded tests, in the order of course.yaml. Having a GPU never changes which they are."""
    order = list(bundle.spec.exercises)
    if problems := list(listing_problems(bundle.spec.name, order, cases)):
        raise UserError(*problems)
    counted = (case for case in cases if bundle.spec.gpu_points or not case.spec.gpu)
    return sorted(counted, key=lambda case: order.index(case.spec.exercise))


def listing_problems(
    assignment: str, exercises: Sequence[str], cases: Sequence[Case], plain: Sequence[str] = ()
) -> Iterator[str]:
    """Tests with no exercise in course.yaml, and exercises with no test, the `plain` ones aside."""
    first_tests = {case.spec.exercise: case.spec.name for case in reversed(cases)}
    for name in sorted(first_tests.keys() - set(exercises)):
        yield (
            f"{first_tests[name]} tests '{name}', which course.yaml does not list under "
            f"'{assignment}'. Add it there, or remove the test."
        )
    for name in (name for name in exercises if name not in (*first_tests, *plain)):
        yield (
            f'No test of {assignment} is marked @pytest.mark.exercise("{name}") or listed under '
            "its `tests`, or all are skipped. Add one."
        )


class LiveOracle:
    def __init__(
        self, bundle: Bundle, cases: Sequence[Case], seed: str, cache: Cache | None = None
    ) -> None:
        self._bundle, self._cases, self.seed, self._cache = bundle, cases, seed, cache or Cache()
        self._code_behind = functools.cache(
            lambda exercise: bundle.code_behind(c.spec for c in self._cases_of(exercise))
        )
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
            record, test = run_case(case, program, self.seed, takes_notes=True), case.spec.name
            # Without one of its statements, the reference may give wrong values and no error.
            failed = (stop for stop in program.skipped.values() if stop.kind == StopKind.ERROR)
            if stop := next(failed, record.stop):
                lines = describe_stop(stop, exercise, "")
                if case.plain and stop is record.stop:
                    lines = describe_plain(replace(case.spec, hidden=False), record)
                cause = "\n".join([*lines, *_remedy(stop, case)])
                raise UserError(f"The reference solution fails {test}:\n{cause}")
            for fault in filter(None, map(_own_fault, record.entries)):
                raise UserError(f"The reference solution fails {test} {fault}")
            return record

        problems, records = Problems(), {}
        with quietly():
            for case in self._cases_of(exercise):
                # Plain tests are mended or left out one by one, so each that fails is told.
                with problems.noted() if case.plain else contextlib.nullcontext():
                    records[case.spec.name] = run(case)
        problems.stop_if_any()
        return self._with_twins(exercise, records)

    def _mistaken(self, exercise: str, variant: str) -> Records:
        edit = self._bundle.mistakes[variant]
        key = hashed(self.seed, exercise, edit, self._code_behind(exercise))
        wrong = self._cache.remembered(key, lambda: self._wrong_records(exercise, edit))
        return self._with_twins(exercise, {**self.records(exercise), **wrong})

    def _wrong_records(self, exercise: str, edit: Edit) -> dict[str, Record]:
        """All at once and in one order, since a mistake may keep a value from test to test."""
        program = program_of(self._bundle, edited(self._bundle.solutions, [edit]))
        trusted = TrustedRun(program, self.seed, self._bundle.limits.seconds)
        cases, wrong = self._cases_of(exercise), dict[str, Record]()
        tests = [case.spec for case in cases]
        for case in sorted(cases, key=lambda case: case.spec.is_ranged):
            if (name := case.spec.name) in telling_tests(tests, wrong.__contains__):
                record, right = trusted.record(case), self.records(exercise)[name]
                if first_difference(record, right):
                    record = without_oversized(record, right)
                    wrong[name] = without_needless_gradients(record, right)
        return wrong

    def _cases_of(self, exercise: str) -> list[Case]:
        return [c for c in self._cases if c.spec.exercise == exercise and not c.spec.gpu]

    def _with_twins(self, exercise: str, records: Records) -> Records:
        """A test on CUDA shares the record of its simulated twin."""
        tests = (case.spec for case in self._cases if case.spec.exercise == exercise)
        return {test.name: records[test.record] for test in tests}


def _remedy(stop: Stop, case: Case) -> Iterator[str]:
    if stop.kind == StopKind.NOT_ALLOWED and stop.error == "import":
        library = package_of(stop.text.partition(".")[0])
        yield f"To allow it, list {library} under `libraries` in course.yaml, and torch if used."
    if stop.error in ("FileNotFoundError", "PermissionError"):
        yield "For a data file, name it under `data` in course.yaml."
    if case.plain:
        yield "Mend the test or the solution, or list the test under `left_out` in course.yaml."


def _own_fault(entry: Entry) -> str:
    """What is wrong with an entry of the reference, with nothing to compare it to."""
    notes = entry.notes or Notes()
    if entry.kind == "arguments" and entry.text:
        names = [n for i, n in enumerate(notes.name.split()) if str(i) in entry.text.split()]
        return (
            f"(arguments): it changes {', '.join(names)}. If it is meant to, have the test pass "
            f"reference.may_change({names[0]})."
        )
    if entry.kind == "figure" and not is_within_bounds(entry, notes):
        return f"(figure): its {notes.name} is {entry.values:.6g}. Set a bound that it keeps."
    is_fault = entry.kind in ("property", "gradient") and entry.text
    return f"({entry.kind}): {entry.detail or notes.name}" if is_fault else ""
