"""Proves a course: every right answer that we know passes, and no wrong one does.

Each exercise is checked by itself, on any core. One that has passed is not checked again until
the code of its assignment, its rubric, the seeds or the grader change.
"""

import contextlib
import multiprocessing
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from autograder.authoring.report import Report
from autograder.authoring.subject import Subject, read_subject
from autograder.course.model import Assignment
from autograder.errors import UserError
from autograder.grading.cache import CACHE_FOLDER
from autograder.sandbox.lifetime import end_with_parent


class _Passed(BaseModel):
    """The reports of the exercises that had no fault. Any other content is as good as none."""

    model_config = ConfigDict(ser_json_inf_nan="constants")

    digest: str
    reports: dict[str, Report] = {}


def verify(
    assignments: Sequence[Assignment], seed_count: int, processes: int = 1
) -> Iterator[tuple[str, Report]]:
    """Yields each assignment's name and report. Those that cannot even be read come first."""
    subjects = []
    for assignment in assignments:
        try:
            subjects.append(read_subject(assignment, seed_count))
        except UserError as error:
            yield assignment.name, _report_of(error)
    remembered = list(map(_read_cache, subjects))
    # None stands for the assignment's files, which are always checked.
    parts = [
        [*(name for name in subject.bundle.spec.exercises if name not in passed.reports), None]
        for subject, passed in zip(subjects, remembered, strict=True)
    ]
    tasks = [(subject, part) for subject, own in zip(subjects, parts, strict=True) for part in own]
    with contextlib.closing(_reports(tasks, processes)) as reports:
        for subject, passed, own in zip(subjects, remembered, parts, strict=True):
            total = Report({"unchanged": len(passed.reports)})
            for report in passed.reports.values():
                total.add(report)
            for part, report in zip(own, reports, strict=False):
                total.add(report)
                if part and not report.faults:
                    passed.reports[part] = report
                    _write_cache(subject, passed)
            yield subject.assignment.name, total


def _reports(
    tasks: list[tuple[Subject, str | None]], processes: int
) -> Generator[Report, None, None]:
    if min(processes, len(tasks)) <= 1:
        yield from map(_check, tasks)
        return
    pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), end_with_parent)
    try:
        yield from pool.map(_check, tasks)
    finally:
        pool.shutdown(cancel_futures=True)


def _check(task: tuple[Subject, str | None]) -> Report:
    # Only the processes that check need torch.
    from autograder.authoring.exercise_checks import check_exercise
    from autograder.authoring.file_checks import check_files

    subject, exercise = task
    try:
        return check_exercise(subject, exercise) if exercise else check_files(subject)
    except UserError as error:
        return _report_of(error)


def _report_of(error: UserError) -> Report:
    return Report(faults={problem: problem for problem in error.args})


def _cache_path(subject: Subject) -> Path:
    return subject.bundle.course_folder / CACHE_FOLDER / f"verified-{subject.assignment.name}.json"


def _read_cache(subject: Subject) -> _Passed:
    with contextlib.suppress(OSError, ValidationError):
        passed = _Passed.model_validate_json(_cache_path(subject).read_bytes())
        if passed.digest == subject.digest:
            return passed
    return _Passed(digest=subject.digest)


def _write_cache(subject: Subject, passed: _Passed) -> None:
    path = _cache_path(subject)
    with contextlib.suppress(OSError):  # A course that cannot be written to is checked every time.
        path.parent.mkdir(exist_ok=True)
        path.with_name(".gitignore").write_text("*\n", encoding="utf-8")
        path.write_text(passed.model_dump_json(), encoding="utf-8")
