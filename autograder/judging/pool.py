"""Grades many submissions, with one Engine for each core."""

import queue
import threading
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import loky

from autograder.course.bundle import Bundle
from autograder.errors import GraderFault
from autograder.judging.engine import Engine
from autograder.judging.results import ExerciseResult
from autograder.running.setup import Mode

Job = tuple[str, Mapping[str, bytes]]
Outcome = tuple[str, list[ExerciseResult] | GraderFault]


def grade_all(
    bundle: Bundle,
    jobs: Sequence[Job],
    *,
    processes: int | None = None,
    confined: bool = True,
    private: Sequence[Path] = (),
    scheduler: str | None = None,
) -> Iterator[Outcome]:
    """Yields each student's results as they come. Raises UserError if none can be graded."""
    mode: Mode = "landlock" if confined else "none"
    if not jobs:
        return
    if scheduler:
        from autograder.judging.cluster import grade_on_cluster

        yield from grade_on_cluster(scheduler, bundle, jobs, mode, private)
        return
    waiting, abandoned = iter(list(jobs)), threading.Event()
    finished: queue.SimpleQueue[Outcome | BaseException] = queue.SimpleQueue()

    def work() -> None:
        try:
            with Engine(bundle, mode, private) as engine:
                for student, files in waiting:
                    if abandoned.is_set():
                        return
                    finished.put((student, grade_or_fault(engine, files)))
        except BaseException as error:
            finished.put(error)

    # Daemons, so that Ctrl-C need not wait for a hanging submission; engines end with us.
    count = min(processes or cores(), len(jobs))
    threads = [threading.Thread(target=work, daemon=True) for _ in range(count)]
    try:
        for thread in threads:
            thread.start()
        for _ in jobs:
            outcome = finished.get()
            if isinstance(outcome, BaseException):
                raise outcome
            yield outcome
        for thread in threads:
            thread.join()
    finally:
        abandoned.set()


def grade_or_fault(
    engine: Engine, files: Mapping[str, bytes]
) -> list[ExerciseResult] | GraderFault:
    try:
        return engine.grade(files)
    except GraderFault as fault:
        return fault


def cores() -> int:
    """Those that this process may use: a container sees all of its host's, whatever its quota."""
    return int(loky.cpu_count())
