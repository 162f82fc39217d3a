"""What `verify` checks of one exercise: its right answers, its mistakes and its records."""

from collections.abc import Iterable, Iterator

from autograder.authoring import no_effort
from autograder.authoring.bench import latest_bench
from autograder.authoring.file_checks import out_of_date
from autograder.authoring.generated import records_hold, stored_release
from autograder.authoring.report import Report
from autograder.authoring.subject import Subject
from autograder.course.edits import edited
from autograder.grading.stand_ins import reference_for
from autograder.grading.trusted import program_of
from autograder.kit.explaining.messages import explain
from autograder.kit.judging.compare import share_of_tolerance
from autograder.kit.judging.judge import Judge
from autograder.kit.judging.verdict import Verdict
from autograder.kit.records import Records
from autograder.kit.release import Release, ShippedOracle
from autograder.kit.spec import PUBLIC_SEEDS
from autograder.kit.startup import RECORDS_PATH
from autograder.kit.statuses import Status

# Within this many times the tolerance, a mistake on a further seed is measured on all its tests.
NEAR_MISS = 100


def check_exercise(subject: Subject, name: str) -> Report:
    check = _ExerciseCheck(subject, name)
    for fault in check.bench.basic_faults(subject.bundle.seed, [name]):
        check.report.fault(fault, fault)
    if check.report.faults:
        return check.report
    check.stand_ins(subject.bundle.seed)
    # Plain tests bring their own inputs, and are the same on every seed.
    is_plain = all(test.is_plain for test in check.bench.tests if test.exercise == name)
    for seed in subject.secret_seeds[: 1 if is_plain else None]:
        check.correct_answers(seed)
        if seed == subject.bundle.seed:
            check.mistakes(seed)
        else:
            check.mistakes_again(seed)
        if not is_plain:
            check.no_effort(seed)
        if check.has_timed_out:
            return check.report  # It would wait as long again on each seed.
    for seed in PUBLIC_SEEDS:
        check.correct_answers(seed)
    check.shipped_records()
    return check.report


class _ExerciseCheck:
    def __init__(self, subject: Subject, name: str) -> None:
        self.bench, self.report, self.has_timed_out = latest_bench(subject.bundle), Report(), False
        self._subject, self._bundle, self._name = subject, subject.bundle, name
        self._variants = {v: e for v, e in subject.bundle.mistakes.items() if e.exercise == name}
        # By variant: the test in which its result was furthest from right, on the grading seed.
        self._clearest_test: dict[str, str] = {}
        self.bench.forget_mistakes()

    def _correct_sources(self) -> Iterator[tuple[str, dict[str, str]]]:
        solutions = self._bundle.solutions
        yield "the reference", solutions
        for style, files in self._bundle.alternatives.items():
            yield f"alternatives/{style}", solutions | files
        for edit in self._subject.correct_edits:
            if edit.exercise == self._name:
                yield edit.title, edited(solutions, [edit])

    def correct_answers(self, seed: str) -> None:
        for title, sources in self._correct_sources():
            (verdict,) = self.bench.verdicts(sources, seed, [self._name])
            answer = f"{title} ({self._name})"
            self.has_timed_out |= verdict.status == Status.TIMEOUT
            if verdict.status != Status.PASSED or verdict.fix_first:
                test = verdict.lead.name if verdict.differences else "a ban"
                text = f"{answer} is correct but fails {test}:\n{explain(verdict)}"
                self.report.fault(answer, text)
            elif not verdict.is_plain:
                margin = _share_of_tolerance(verdict), answer
                self.report.closest_correct = max(self.report.closest_correct, margin)

    def stand_ins(self, seed: str) -> None:
        """Each callee must work as a stand-in, when it is cut off from the rest of its file."""
        bundle, name = self._bundle, self._name
        (verdict,) = self.bench.verdicts(bundle.solutions, seed, [name])
        # A plain test may run a caller of its exercise, which cannot stand in.
        for callee in sorted(verdict.callees) if not verdict.is_plain else ():
            program = program_of(bundle, bundle.solutions)
            program.stand_in([callee], reference_for(bundle, verdict, [callee]))
            helped = self.bench.judge(self.bench.run(program, seed, [name]), seed).verdict(name)
            if helped.status != Status.PASSED:
                self.report.notes.append(
                    f"{callee} cannot stand in, so a fault in it will cost {name} too:\n"
                    + explain(helped)
                )

    def mistakes(self, seed: str) -> None:
        for variant, edit in self._variants.items():
            # A run of its own, as a student's would be, shows a mistake that is not repeatable.
            sources = edited(self._bundle.solutions, [edit])
            (verdict,) = self.bench.verdicts(sources, seed, [self._name])
            self._check_naming(variant, verdict, seed)
            if margins := _margins(verdict.records, verdict.expected, verdict.differences):
                self._clearest_test[variant] = max(margins, key=margins.__getitem__)

    def mistakes_again(self, seed: str) -> None:
        """Checks the mistakes on a further seed, most of them with one test.

        A mistake that gives a wrong result matches itself, so it needs no judge.
        """
        oracle, name, report = self.bench.oracle(seed), self._name, self.report
        expected = oracle.records(name)
        for variant in self._variants:
            records = oracle.records(name, variant)  # Each is made when it is asked for.
            clearest = self._clearest_test.get(variant)
            margins = _margins(records, expected, [clearest] if clearest else [])
            if margins and max(margins.values()) < min(report.closest_wrong[0], NEAR_MISS):
                margins = _margins(records, expected, expected)
                if len(margins) == len(expected) and (margin := max(margins.values())) > 1:
                    report.closest_wrong = min(report.closest_wrong, (margin, variant))
            if max(margins.values(), default=0) <= 1:
                self._check_naming(variant, self.bench.judge(records, seed).verdict(name), seed)

    def _check_naming(self, variant: str, verdict: Verdict, seed: str) -> None:
        report, named = self.report, tuple(sorted(mistake.id for mistake in verdict.mistakes))
        where = f"public seed {seed}" if seed in PUBLIC_SEEDS else "a secret seed"
        if verdict.status == Status.PASSED:
            report.fault(variant, f"The mistake {variant} passes every test on {where}. Add one.")
        elif verdict.status == Status.TIMEOUT:
            self.has_timed_out = True
            report.fault(
                variant,
                f"The mistake {variant} timed out after {self._bundle.limits.seconds:g} seconds "
                f"in {verdict.lead.name}, so it can never be named. Mend or remove it.",
            )
        elif variant.partition("#")[0] not in named or not verdict.matches[0].is_exact:
            report.fault(
                variant,
                f"The mistake {variant} is not named as itself on {where}, but as "
                f"{' or '.join(named) or 'nothing'}. If it only crashes, give it an `error` "
                f"pattern.\n{explain(verdict)}",
            )
        else:
            margin = _share_of_tolerance(verdict), variant
            report.closest_wrong = min(report.closest_wrong, margin)
            report.ties |= {named} if len(named) > 1 else set()

    def no_effort(self, seed: str) -> None:
        bench, name = self.bench, self._name
        examples = [c for c in bench.cases if c.spec.example and c.spec.exercise == name]
        for kind in no_effort.KINDS:
            program = no_effort.NoEffort(self._bundle, kind)
            if kind == no_effort.KINDS[2] and not bench.run_cases(program, seed, examples):
                continue
            records = bench.run(program, seed, [name])
            by_tests = bench.judge(records, seed, names_mistakes=False)
            # A further seed can let a test pass, but does not make this answer a known mistake.
            if seed != self._bundle.seed and not by_tests.verdict(name).score:
                continue
            verdict = bench.judge(records, seed).verdict(name)
            if verdict.score:
                passed = [t.name for t in verdict.tests if t.name not in verdict.differences]
                cause = (
                    f"Give the mistake {verdict.mistakes[0].id} a credit of 0."
                    if not by_tests.verdict(name).score
                    else f"Mark the tests that it passes no_points: {', '.join(passed)}"
                )
                text = f"Returning {kind} earns {verdict.score:.3g} points on {name}. {cause}"
                self.report.fault(f"{kind} {name}", text)

    def shipped_records(self) -> None:
        stored = stored_release(self._subject.assignment.exercises_dir)
        if not stored or not records_hold(self.bench, stored, self._name):
            self.report.fault(RECORDS_PATH, out_of_date(self._subject, RECORDS_PATH))
        # A hidden test may be all that catches a mistake.
        elif not any(test.hidden and test.exercise == self._name for test in self.bench.tests):
            self._mistakes_at_home(stored)

    def _mistakes_at_home(self, release: Release) -> None:
        tests = [test for test in self.bench.public_tests if not test.gpu]
        for seed in PUBLIC_SEEDS:
            oracle = ShippedOracle(release, tests, seed)
            for variant in self._variants:
                records = oracle.records(self._name, variant)
                # Shipped records keep no error text, so they cannot show that a crash is named.
                if not any(record.stop for record in records.values()):
                    verdict = Judge(self.bench.spec, tests, oracle, records).verdict(self._name)
                    self._check_naming(variant, verdict, seed)


def _margins(records: Records, expected: Records, tests: Iterable[str]) -> dict[str, float]:
    """For those of these tests that ran to their end: the error as a share of the tolerance."""
    ended = (test for test in tests if not records[test].stop)
    return {test: share_of_tolerance(records[test], expected[test]) for test in ended}


def _share_of_tolerance(verdict: Verdict) -> float:
    return max(share_of_tolerance(verdict.records[t], verdict.expected[t]) for t in verdict.records)
