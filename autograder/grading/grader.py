"""Grades one submission: scores from the secret seed, examples in messages from a public one."""

import sys
from collections.abc import Mapping, Sequence

from autograder.course.bundle import Bundle
from autograder.errors import UserError
from autograder.grading.cache import Cache
from autograder.grading.doubts import ignored_by_grading, unchecked_values
from autograder.grading.locator import Locator
from autograder.grading.oracle import LiveOracle, cases_that_count
from autograder.grading.record_source import RecordSource
from autograder.grading.results import ExerciseResult
from autograder.grading.stand_ins import Retried, StandIns
from autograder.grading.wording import plain_result, result_with_stand_ins, skipped_statements
from autograder.kit.judging.judge import Judge
from autograder.kit.judging.verdict import Verdict
from autograder.kit.recording.cases import Case
from autograder.kit.recording.given import with_given_code
from autograder.kit.spec import PUBLIC_SEEDS, TestSpec
from autograder.kit.statuses import Status
from autograder.sandbox.steps import Work
from autograder.sandbox.supervisor import Run, Supervisor


class Grader:
    def __init__(
        self,
        bundle: Bundle,
        cases: Sequence[Case],
        supervisor: Supervisor,
        cache: Cache | None = None,
    ) -> None:
        """`cache` is for what the course's own code gives."""
        self._bundle, self._spec, cache = bundle, bundle.spec, cache or Cache()
        self.record_source = record_source = RecordSource(bundle, supervisor)
        cases = cases_that_count(bundle, cases)
        self._tests = [case.spec for case in cases]
        self._secret = LiveOracle(bundle, cases, bundle.seed, cache)
        self._public = LiveOracle(bundle, cases, PUBLIC_SEEDS[0])
        self._locator = Locator(bundle, cases, record_source, self._secret, self._public, cache)
        self._stand_ins = StandIns(bundle, self._tests, self._secret, record_source, self._locator)
        loaded = set(sys.modules)
        expected = [self._secret.records(test.exercise)[test.name] for test in self._tests]
        # Running the reference has imported whatever a right answer is likely to need.
        supervisor.preload([module for module in sys.modules if module not in loaded])
        supervisor.make_room_for(expected)
        self._doubts = ignored_by_grading(cases) | unchecked_values(cases, self._secret)

    def prove(self) -> None:
        """Raises UserError unless the references earn full marks, graded as a student's files."""
        files = {file: text.encode() for file, text in self._bundle.solutions.items()}
        results = self._grade(with_given_code(files, self._spec))
        if lost := [result for result in results if result.status != Status.PASSED]:
            first = min(lost, key=lambda result: len(result.fix_first))
            raise UserError(
                f"Graded as a student's work on this machine, the reference solutions fail "
                f"{', '.join(result.name for result in lost)}:\n{first.message}\n"
                "Right answers would lose points too, so nothing was done. Tests and solutions "
                "must stay within the course's limits, and confined code can read only Python's "
                "own folders and the data, write only to its scratch folder, and start no program."
            )

    def fill_cache(self) -> None:
        """Computes now what the first wrong answers would ask for."""
        for name, exercise in self._spec.exercises.items():
            self._locator.clues(name)
            for variant in (each for mistake in exercise.mistakes for each in mistake.variants):
                self._secret.records(name, variant)
            self._secret.forget_mistakes()

    def grade(self, files: Mapping[str, bytes]) -> list[ExerciseResult]:
        # A file whose exercises are all dropped need not be handed in.
        optional = set(self._spec.student_files) - set(self._spec.homes.values())
        stubs = {file: self._bundle.stubs[file].encode() for file in sorted(optional)}
        files = {**stubs, **files, **self._bundle.given_files}
        results = self._grade(helped := with_given_code(files, self._spec))
        if helped == files or all(r.status == Status.PASSED for r in results):
            return results
        # Dropping must cost nothing, even if the student's code relies on their own version.
        pairs = zip(results, self._grade(files), strict=True)
        return [max(pair, key=lambda result: result.score) for pair in pairs]

    def _grade(self, files: Mapping[str, bytes]) -> list[ExerciseResult]:
        self.record_source.recent.clear()
        run = self.record_source.run(Work(files), self._secret, self._tests, spares_callers=True)
        work = Work(files, run.fatal_statements)
        results = self._results(work, run)
        # A caller that was spared must pass with stand-ins, or else get its own run after all.
        while unproven := run.spared & {r.name for r in results if r.status != Status.PASSED}:
            run.spared -= unproven
            tests = [test for test in self._tests if test.exercise in unproven]
            run.add(self.record_source.run(work, self._secret, tests))
            results = self._results(work, run)
        return results

    def _results(self, work: Work, run: Run) -> list[ExerciseResult]:
        verdicts = self._verdicts(work, run)
        passed = {verdict.exercise for verdict in verdicts if verdict.status == Status.PASSED}
        verdicts = [self._locator.located(work, verdict, passed) for verdict in verdicts]
        better = self._better_with_stand_ins(work, verdicts)
        public = self._examples(work, [v for v in verdicts if v.exercise not in better])
        results = [
            result_with_stand_ins(self._spec, v, better[v.exercise])
            if v.exercise in better
            else plain_result(self._spec, v, public.get(v.exercise))
            for v in verdicts
        ]
        skipped = skipped_statements(work.sources, run.failed_statements | run.fatal_statements)
        for result in results:
            result.skipped = skipped.get(result.file, [])
            result.doubts = [text for text, about in self._doubts.items() if result.name in about]
        return results

    def _verdicts(self, work: Work, run: Run) -> list[Verdict]:
        names = list(self._spec.exercises)
        judge = Judge(self._spec, self._tests, self._secret, run.records)
        for name in sorted(names, key=lambda name: len(judge.verdict(name).callees)):
            earlier = [judge.verdict(other) for other in names[: names.index(name)]]
            verdict = judge.verdict(name)
            if name in run.shared_a_process and _deserves_a_fresh_process(verdict, earlier):
                again = self.record_source.run(work, self._secret, verdict.tests)
                run.records.update(again.records)
                judge = Judge(self._spec, self._tests, self._secret, run.records)
        return [judge.verdict(name) for name in names]

    def _better_with_stand_ins(self, work: Work, verdicts: list[Verdict]) -> dict[str, Retried]:
        def merit(result: Verdict | Retried) -> tuple[float, bool, bool]:
            """At an equal score, the one that names a mistake or a line says more."""
            return (
                result.score,
                bool(result.mistakes),
                bool(result.location and result.location.suspect),
            )

        own = {verdict.exercise: merit(verdict) for verdict in verdicts}
        retried = self._stand_ins.retry(work, verdicts)
        return {name: result for name, result in retried.items() if merit(result) > own[name]}

    def _examples(self, work: Work, verdicts: list[Verdict]) -> dict[str, Verdict]:
        """By exercise, the verdict on a failed test when it is run on a public seed.

        Text from a process that has seen the secret seed could carry it, so what a student reads
        comes from another, which has the inputs that they have at home.
        """
        examples = [test for verdict in verdicts if (test := _test_to_show(verdict))]
        if self._bundle.seed == PUBLIC_SEEDS[0] and not any(test.hidden for test in self._tests):
            return {v.exercise: v for v in verdicts if _test_to_show(v)}  # Nothing was secret.
        shown = self.record_source.run(work, self._public, examples).records

        def judged() -> dict[str, Verdict]:
            judge = Judge(self._spec, self._tests, self._public, shown, names_mistakes=False)
            return {test.exercise: judge.verdict(test.exercise) for test in examples}

        # A fault may need other numbers, or what an earlier test left behind, to show.
        unseen = {name for name, verdict in judged().items() if verdict.status == Status.PASSED}
        others = [test for test in self._tests if test.exercise in unseen and not test.hidden]
        shown |= self.record_source.run(work, self._public, others).records
        return judged()


def _deserves_a_fresh_process(verdict: Verdict, earlier: list[Verdict]) -> bool:
    """Whether it may fail only for what an earlier exercise left behind, such as a thread."""
    if not verdict.differences or verdict.matches or verdict.status.is_unfinished:
        return False
    if verdict.waits_for:
        return False  # It gets one anyway, with stand-ins.
    if verdict.status != Status.TIMEOUT:
        return True
    # Another time-out would cost a whole limit. Risk it only if an earlier exercise is faulty too,
    # and no faulty callee already explains this one.
    return any(other.differences for other in earlier) and not verdict.fix_first


def _test_to_show(verdict: Verdict) -> TestSpec | None:
    if verdict.banned:
        return next(
            (t for t in verdict.tests if verdict.records[t.name].banned and not t.hidden), None
        )
    if not verdict.differences or verdict.lead.hidden or verdict.status.is_unfinished:
        return None
    stop = verdict.records[verdict.lead.name].stop
    return None if stop and stop.kind.is_fatal else verdict.lead
