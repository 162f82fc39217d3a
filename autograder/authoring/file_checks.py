"""What `verify` checks of an assignment's files: stubs, records, translations and leaks."""

import sys
from collections.abc import Iterator, Sequence

from autograder.authoring.bench import Bench, latest_bench
from autograder.authoring.catalogues import review_notes, translation_faults
from autograder.authoring.generated import is_stamped, stale_words, stored_release
from autograder.authoring.leaks import find_leaks
from autograder.authoring.report import Report
from autograder.authoring.subject import Subject
from autograder.authoring.texts import assignment_texts
from autograder.course.files import files_under
from autograder.course.model import BUNDLED
from autograder.course.translations import LOCALE, translations_in
from autograder.grading.doubts import ignored_by_grading, unchecked_values
from autograder.kit.spec import STARTED, TestSpec
from autograder.kit.startup import RECORDS_PATH


def check_files(subject: Subject) -> Report:
    bench, folder = latest_bench(subject.bundle), subject.assignment.exercises_dir
    report = Report(
        {
            "exercises": len(bench.spec.exercises),
            "tests": len(bench.tests),
            "mistakes": sum(len(exercise.mistakes) for exercise in bench.spec.exercises.values()),
            "variants": len(subject.bundle.mistakes),
            "correct": 1 + len(subject.bundle.alternatives) + len(subject.correct_edits),
        }
    )
    stored = stored_release(folder)
    for file in stale_words(bench, folder) if stored else [RECORDS_PATH]:
        report.fault(file, out_of_date(subject, file))
    if stored and not is_stamped(bench, stored):
        name = subject.assignment.name
        report.notes.append(
            f"Until `autograder generate {name}`, each release reruns the mistakes."
        )
    for doubt in unchecked_values(bench.cases, bench.oracle(subject.bundle.seed)):
        report.fault(doubt, doubt)
    report.notes += ignored_by_grading(bench.cases)
    report.notes += _about_plain_tests(bench.tests)
    report.notes += [
        f"{file} has the name of a standard module. Grading, `pytest` and check.py mind that, but "
        "`python -m pytest` and students' own scripts may fail beside it."
        for file in bench.spec.files
        if file.removesuffix(".py") in sys.stdlib_module_names
    ]
    for leak in find_leaks(subject.bundle, files_under(folder)):
        report.fault(leak, f"{folder}: {leak}.")
    _check_translations(subject, bench, report)
    return report


def _about_plain_tests(tests: Sequence[TestSpec]) -> Iterator[str]:
    if not (plain := [test for test in tests if test.is_plain and not test.name.endswith(STARTED)]):
        return
    yield (
        f"{len(plain)} of the tests are plain, which is weaker: each decides its verdict inside "
        "the student's process, so code written to tamper with pytest could pass it, and its "
        "inputs are the same on every run. See docs/importing.md."
    )
    guarded = {test.exercise for test in tests if test.hidden or not test.is_plain}
    if open_ones := dict.fromkeys(test.exercise for test in plain if test.exercise not in guarded):
        yield f"With no hidden test, copying the expected values passes: {', '.join(open_ones)}."
    if free := dict.fromkeys(test.title for test in plain if test.no_points):
        yield f"The stubs pass these, so they earn nothing alone: {', '.join(free)}."


def out_of_date(subject: Subject, file: str) -> str:
    path, name = subject.assignment.exercises_dir / file, subject.assignment.name
    return f"{path} is out of date. Run `autograder generate {name}`."


def _check_translations(subject: Subject, bench: Bench, report: Report) -> None:
    assignment, exercises = subject.assignment, set(bench.spec.exercises)
    folder, texts = (
        assignment.solutions_dir,
        assignment_texts(assignment, bench.bundle, bench.tests),
    )
    is_bundled = assignment.course_path.parent == BUNDLED
    required = {folder / path.name for path in LOCALE.glob("*.po")} if is_bundled else set()
    for path in sorted({*folder.glob("*.po"), *required}):
        done = translations_in(path)
        # An exercise with no translated text at all is an instructor's own, in one language.
        may_be_absent = exercises - {owner for text, owner in texts.items() if text in done}
        may_be_absent |= bench.spec.dropped.keys()
        if not is_bundled:
            may_be_absent |= set(texts.values()) - exercises
        for fault in translation_faults(path, texts, may_be_absent):
            report.fault(fault, fault)
        report.notes += review_notes(path)
