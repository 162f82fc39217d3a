"""Grades one submission: scores from the secret seed, examples in messages from a public one."""

import builtins
import hashlib
from collections.abc import Mapping, Sequence

import numpy as np

from autograder.course.bundle import Bundle
from autograder.grading.oracle import LiveOracle, cases_that_count
from autograder.grading.results import ExerciseResult, NamedMistake, Picture
from autograder.kit.explaining import messages
from autograder.kit.explaining.pictures import picture_of
from autograder.kit.explaining.stops import describe_stop
from autograder.kit.i18n import _
from autograder.kit.judging.judge import Judge
from autograder.kit.judging.verdict import Verdict
from autograder.kit.recording.cases import Case
from autograder.kit.records import Record, Stop, Values
from autograder.kit.spec import PUBLIC_SEEDS, TestSpec
from autograder.kit.statuses import Status, StopKind
from autograder.sandbox.supervisor import Supervisor

NEEDS_NO_EXAMPLE = (
    StopKind.NOT_ALLOWED,
    StopKind.NOT_STARTED,
    StopKind.MISSING,
    StopKind.MISSING_FILE,
)


class Grader:
    def __init__(self, bundle: Bundle, cases: Sequence[Case], supervisor: Supervisor) -> None:
        self._bundle, self._spec, self._supervisor = bundle, bundle.spec, supervisor
        cases = cases_that_count(bundle, cases)
        self._tests = [case.spec for case in cases]
        self._secret = LiveOracle(bundle, cases, bundle.seed)
        self._public = LiveOracle(bundle, cases, PUBLIC_SEEDS[0])

    def grade(self, files: Mapping[str, bytes]) -> list[ExerciseResult]:
        sources = {**files, **self._bundle.given_files}
        verdicts = self._verdicts(sources)
        # Text from a process that has seen the secret seed could carry it, so what a student reads
        # comes from another, which runs the failed test on the inputs that they have at home.
        examples = [test for verdict in verdicts if (test := _test_to_show(verdict))]
        shown = self._supervisor.run(sources, PUBLIC_SEEDS[0], examples).records
        public = Judge(self._spec, self._tests, self._public, shown)
        # A fault may need other numbers, or what an earlier test left behind, to show.
        unseen = {
            t.exercise for t in examples if public.verdict(t.exercise).status == Status.PASSED
        }
        if others := [test for test in self._tests if test.exercise in unseen and not test.hidden]:
            shown |= self._supervisor.run(sources, PUBLIC_SEEDS[0], others).records
            public = Judge(self._spec, self._tests, self._public, shown)
        return [
            self._result(
                verdict, public.verdict(verdict.exercise) if _test_to_show(verdict) else None
            )
            for verdict in verdicts
        ]

    def _verdicts(self, sources: Mapping[str, bytes]) -> list[Verdict]:
        run = self._supervisor.run(sources, self._bundle.seed, self._tests)
        judge = Judge(self._spec, self._tests, self._secret, run.records)
        earlier_fault = False
        for name in self._spec.exercises:
            verdict = judge.verdict(name)
            if name in run.shared_a_process and _deserves_a_fresh_process(verdict, earlier_fault):
                own = [test for test in self._tests if test.exercise == name]
                run.records.update(self._supervisor.run(sources, self._bundle.seed, own).records)
                judge = Judge(self._spec, self._tests, self._secret, run.records)
            earlier_fault |= bool(verdict.differences)
        return [judge.verdict(name) for name in self._spec.exercises]

    def _result(self, verdict: Verdict, public: Verdict | None) -> ExerciseResult:
        exercise, mistakes = self._spec.exercises[verdict.exercise], verdict.mistakes
        result = ExerciseResult(
            name=exercise.name,
            file=exercise.file,
            score=round(verdict.score, 2) if verdict.status != Status.PASSED else exercise.points,
            max_score=exercise.points,
            status=verdict.status,
            mistake=mistakes[0].id if len(mistakes) == 1 else None,
            mistakes=[NamedMistake(id=m.id, explanation=_(m.explanation)) for m in mistakes],
            fix_first=verdict.fix_first,
            answer_group=_answer_group(verdict),
        )
        stop, lines = None, []
        if public and (public.banned or public.differences):
            lines = messages.finding(public)
            stop = public.banned or public.records[public.lead.name].stop
            result.picture = None if public.banned else _picture(public)
        elif verdict.status != Status.PASSED:
            stop = _without_student_text(verdict.banned or verdict.records[verdict.lead.name].stop)
            lines = self._secret_finding(verdict, stop)
        if stop and stop.line and stop.file in self._spec.files:
            result.line, result.line_file = stop.line, stop.file
        result.message = messages.joined(lines + messages.conclusion(verdict))
        return result

    def _secret_finding(self, verdict: Verdict, stop: Stop | None) -> list[str]:
        if stop and (stop.kind.is_fatal or stop.kind in NEEDS_NO_EXAMPLE):
            if stop.inside not in self._spec.exercises:
                stop.inside = ""
            if stop.file not in self._spec.files:
                stop.file, stop.line = "", 0
            return describe_stop(stop, verdict.exercise, "")
        lead = verdict.lead
        text = (
            _("{exercise} fails a hidden test.")
            if lead.hidden
            else _(
                "{exercise} passes this test on the inputs in your release, but not on fresh ones. "
                "It must work for any input that the docstring allows."
            )
        )
        lines = [text.format(exercise=verdict.exercise)]
        if stop and stop.error:
            lines.append(_("It raises {error}.").format(error=stop.error))
        if lead.purpose:
            lines.append(_("The test checks: {purpose}").format(purpose=_(lead.purpose)))
        return lines


def _deserves_a_fresh_process(verdict: Verdict, earlier_fault: bool) -> bool:
    """Whether it may fail only for what an earlier exercise left behind, such as a thread."""
    if not verdict.differences or verdict.matches or verdict.status.is_unfinished:
        return False
    if verdict.status != Status.TIMEOUT:
        return True
    # Another time-out would cost a whole limit. Risk it only if an earlier exercise is faulty too,
    # and no faulty callee already explains this one.
    return earlier_fault and not verdict.fix_first


def _test_to_show(verdict: Verdict) -> TestSpec | None:
    if verdict.banned:
        return next(
            (t for t in verdict.tests if verdict.records[t.name].banned and not t.hidden), None
        )
    if not verdict.differences or verdict.lead.hidden or verdict.status.is_unfinished:
        return None
    stop = verdict.records[verdict.lead.name].stop
    return None if stop and stop.kind.is_fatal else verdict.lead


def _without_student_text(stop: Stop | None) -> Stop | None:
    if stop is None or stop.kind.is_fatal:
        return stop
    error = stop.error if hasattr(builtins, stop.error) else ""
    text = _("a built-in") if stop.kind == StopKind.NOT_ALLOWED else ""
    return Stop(stop.kind, error, text, stop.inside, stop.file, min(stop.line, 99_999))


def _picture(verdict: Verdict) -> Picture | None:
    def rows(matrix: Values) -> list[list[float | None]]:
        return [[round(float(x), 4) if np.isfinite(x) else None for x in row] for row in matrix]

    found = picture_of(verdict.differences[verdict.lead.name])
    if found is None:
        return None
    return Picture(
        name=found.name,
        kind="mask" if found.is_mask else "matrix",
        yours=rows(found.yours),
        expected=rows(found.expected),
    )


def _answer_group(verdict: Verdict) -> str | None:
    if verdict.status != Status.FAILED or verdict.matches:
        return None
    record: Record = verdict.records[verdict.lead.name]
    wrong = verdict.differences[verdict.lead.name].yours
    if wrong is None or record.stop:
        return None
    digest = hashlib.sha256(repr((list(verdict.differences), wrong.text, wrong.shape)).encode())
    if wrong.values is not None:
        with np.errstate(all="ignore"):
            digest.update((np.nan_to_num(wrong.values.round(3)) + 0.0).tobytes())
    return digest.hexdigest()[:12]
