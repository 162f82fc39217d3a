"""Proves an assignment: every right answer that we know passes, and no wrong one does."""

import math
from dataclasses import dataclass, field

from autograder.authoring import no_effort
from autograder.authoring.bench import Bench
from autograder.authoring.catalogues import assignment_texts, translation_faults
from autograder.authoring.generated import current_records, stale_files
from autograder.authoring.leaks import find_leaks
from autograder.course.bundle import build_bundle, files_under, read_text
from autograder.course.edits import Edit, edited, read_by_exercise
from autograder.course.model import BUNDLED, Assignment
from autograder.course.translations import LOCALE, translations_in
from autograder.judging.oracle import program_of
from autograder.kit.compare import share_of_tolerance
from autograder.kit.judge import Judge, Verdict
from autograder.kit.messages import explain
from autograder.kit.release import Release, ShippedOracle
from autograder.kit.spec import PUBLIC_SEEDS


@dataclass
class Report:
    assignment: str
    counts: dict[str, int] = field(default_factory=dict)
    # By what is at fault, so that one that shows on every seed is listed once.
    faults: dict[str, str] = field(default_factory=dict)
    # Sets of mistakes that give the same results. A student is told all of a set.
    ties: set[tuple[str, ...]] = field(default_factory=set)
    # The largest error as a share of the tolerance, and whose it is.
    closest_correct: tuple[float, str] = (0.0, "")
    closest_wrong: tuple[float, str] = (math.inf, "")


def verify(assignment: Assignment, seed_count: int) -> Report:
    """On the public seeds, the grading seed, and `seed_count - 1` more secret ones."""
    bundle = build_bundle(assignment)
    check = _Verification(assignment, Bench(bundle))
    secret = [bundle.seed, *(f"{bundle.seed}-{n}" for n in range(1, seed_count))]
    for fault in check.bench.basic_faults(bundle.seed):
        check.fault(fault, fault)
    if not check.report.faults:
        for seed in secret:
            check.correct_answers(seed)
            check.mistakes(seed, with_callers=seed == bundle.seed)
            check.no_effort(seed)
        for seed in PUBLIC_SEEDS:
            check.correct_answers(seed)
        check.generated_files()
        check.translations()
    return check.report


class _Verification:
    def __init__(self, assignment: Assignment, bench: Bench) -> None:
        self.assignment, self.bench, self.bundle = assignment, bench, bench.bundle
        self.correct = self._correct_answers()
        exercises = bench.spec.exercises.values()
        self.report = Report(assignment.name)
        self.report.counts = {
            "exercises": len(exercises),
            "tests": len(bench.tests),
            "mistakes": sum(len(exercise.mistakes) for exercise in exercises),
            "variants": len(self.bundle.mistakes),
            "correct": len(self.correct),
            "callers": 0,
            "callers excused": 0,
        }

    def fault(self, subject: str, text: str) -> None:
        self.report.faults.setdefault(subject, text)

    def _correct_answers(self) -> dict[str, tuple[dict[str, str], list[str]]]:
        """By title: the sources, and the exercises in which they differ from the reference."""
        solutions, homes = self.bundle.solutions, self.bench.spec.homes
        answers = {"the reference": (solutions, list(homes))}
        for folder in sorted(self.assignment.solutions_dir.glob("alternatives/*/")):
            own = {file: read_text(folder / file) for file in solutions if (folder / file).exists()}
            answers[f"alternatives/{folder.name}"] = solutions | own, list(homes)
        for name, edits in read_by_exercise(
            self.assignment, "correct.yaml", dict[str, str]
        ).items():
            for number, replacements in enumerate(edits, 1):
                edit = Edit(f"correct.yaml: {name} #{number}", name, homes[name], replacements)
                answers[edit.title] = edited(solutions, [edit]), [name]
        return answers

    def correct_answers(self, seed: str) -> None:
        for title, (sources, exercises) in self.correct.items():
            for verdict in self.bench.verdicts(sources, seed, exercises):
                subject = f"{title} ({verdict.exercise})"
                if verdict.status != "passed" or verdict.fix_first:
                    test = verdict.lead.name if verdict.differences else "a ban"
                    self.fault(
                        subject, f"{subject} is correct but fails {test}:\n{explain(verdict)}"
                    )
                else:
                    margin = _share_of_tolerance(verdict), subject
                    self.report.closest_correct = max(self.report.closest_correct, margin)

    def mistakes(self, seed: str, with_callers: bool) -> None:
        bench, counts = self.bench, self.report.counts
        for variant, edit in self.bundle.mistakes.items():
            name = edit.exercise
            callers = bench.callers(name, seed) if with_callers else []
            if with_callers:
                # A run of its own, as a student's would be, shows a mistake that is not repeatable.
                program = program_of(self.bundle, edited(self.bundle.solutions, [edit]))
                records = bench.run(program, seed, [name])
                for other in callers:
                    records |= bench.oracle(seed).records(other, (variant,)) or {}
            else:
                records = dict(bench.oracle(seed).records(name, (variant,)) or {})
            judge = bench.judge(records, seed)
            self._check_naming(variant, judge.verdict(name), seed)
            for caller in (verdict for verdict in map(judge.verdict, callers) if verdict.fix_first):
                counts["callers"] += 1
                counts["callers excused"] += caller.status == "passed"
                if caller.matches:
                    blamed = f"{caller.exercise} is blamed for {caller.mistakes[0].id}"
                    self.fault(variant, f"With the mistake {variant} in {name}, {blamed}.")

    def _check_naming(self, variant: str, verdict: Verdict, seed: str) -> None:
        named = tuple(sorted(mistake.id for mistake in verdict.mistakes))
        where = f"public seed {seed}" if seed in PUBLIC_SEEDS else "a secret seed"
        if verdict.status == "passed":
            self.fault(variant, f"The mistake {variant} passes every test on {where}. Add one.")
        elif variant.partition("#")[0] not in named or verdict.matches[0].agreement < 1:
            self.fault(
                variant,
                f"The mistake {variant} is not named as itself on {where}, but as "
                f"{' or '.join(named) or 'nothing'}. If it only crashes, give it an `error` "
                f"pattern.\n{explain(verdict)}",
            )
        else:
            margin = _share_of_tolerance(verdict), variant
            self.report.closest_wrong = min(self.report.closest_wrong, margin)
            self.report.ties |= {named} if len(named) > 1 else set()

    def no_effort(self, seed: str) -> None:
        bench = self.bench
        examples = [case for case in bench.cases if case.spec.example]
        for kind in no_effort.KINDS:
            for name in bench.spec.exercises:
                program = no_effort.NoEffort(self.bundle, kind)
                shown = [case for case in examples if case.spec.exercise == name]
                if kind == no_effort.KINDS[2] and not bench.run_cases(program, seed, shown):
                    continue
                verdict = bench.judge(bench.run(program, seed, [name]), seed).verdict(name)
                if verdict.score:
                    passed = [t.name for t in verdict.tests if t.name not in verdict.differences]
                    cause = (
                        f"Give the mistake {verdict.mistakes[0].id} a credit of 0."
                        if verdict.matches
                        else f"Mark the tests that it passes no_points: {', '.join(passed)}"
                    )
                    text = f"Returning {kind} earns {verdict.score:.3g} points on {name}. {cause}"
                    self.fault(f"{kind} {name}", text)

    def generated_files(self) -> None:
        folder, name = self.assignment.exercises_dir, self.assignment.name
        for file in stale_files(self.bench, folder):
            self.fault(file, f"{folder / file} is out of date. Run `autograder generate {name}`.")
        if release := current_records(self.bench, folder):
            self._mistakes_at_home(release)
        for leak in find_leaks(self.bundle, files_under(folder)):
            self.fault(leak, f"{folder}: {leak}.")

    def _mistakes_at_home(self, release: Release) -> None:
        tests = [test for test in release.tests if not test.gpu]
        for seed in PUBLIC_SEEDS:
            oracle = ShippedOracle(release, seed)
            for variant, edit in self.bundle.mistakes.items():
                records = oracle.records(edit.exercise, (variant,)) or {}
                verdict = Judge(self.bench.spec, tests, oracle, records).verdict(edit.exercise)
                # Shipped records keep no error text, and a hidden test may be what catches it.
                hidden = any(t.hidden and t.exercise == edit.exercise for t in self.bench.tests)
                if not hidden and not any(record.stop for record in records.values()):
                    self._check_naming(variant, verdict, seed)

    def translations(self) -> None:
        folder = self.assignment.solutions_dir
        texts = assignment_texts(self.assignment, self.bundle, self.bench.tests)
        is_bundled = self.assignment.course_path.parent == BUNDLED
        required = {folder / path.name for path in LOCALE.glob("*.po")} if is_bundled else set()
        for path in sorted({*folder.glob("*.po"), *required}):
            done = translations_in(path)
            # An exercise with no translated text at all is an instructor's own, in one language.
            free = set(self.bench.spec.exercises) - {o for text, o in texts.items() if text in done}
            if not is_bundled:
                free |= set(texts.values()) - set(self.bench.spec.exercises)
            for fault in translation_faults(path, texts, free):
                self.fault(fault, fault)


def _share_of_tolerance(verdict: Verdict) -> float:
    return max(share_of_tolerance(verdict.records[t], verdict.expected[t]) for t in verdict.records)
