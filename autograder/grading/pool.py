"""Grades many submissions, with one Engine for each core."""

import queue
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from autograder.course.bundle import Bundle
from autograder.grading.cache import NO_CACHES, CacheFolders
from autograder.grading.cores import cores
from autograder.grading.engine import Engine
from autograder.grading.results import StudentAnswer, StudentFiles
from autograder.sandbox.setup import Mode

# Each child opens a CUDA context, which takes hundreds of MB of the GPU's memory.
MOST_ON_A_GPU = 2


def default_processes(bundle: Bundle) -> int:
    return min(cores(), MOST_ON_A_GPU) if bundle.spec.gpu_points else cores()


def grade_all(
    bundle: Bundle,
    jobs: Sequence[StudentFiles],
    *,
    processes: int | None = None,
    confined: bool = True,
    private: Sequence[Path] = (),
    scheduler: str | None = None,
    caches: CacheFolders = NO_CACHES,
) -> Iterator[StudentAnswer]:
    """Yields each student's results as they come. Raises UserError if none can be graded."""
    mode: Mode = "landlock" if confined else "none"
    if not jobs:
        return
    if scheduler:
        # Dask is optional, and slow to import.
        from autograder.grading.cluster import grade_on_cluster

        yield from grade_on_cluster(scheduler, bundle, jobs, mode, private)
        return
    waiting, abandoned = iter(list(jobs)), threading.Event()
    finished: queue.SimpleQueue[StudentAnswer | BaseException] = queue.SimpleQueue()

    def work() -> None:
        try:
            with Engine(bundle, mode, private, caches) as engine:
                for student, files in waiting:
                    if abandoned.is_set():
                        return
                    finished.put((student, engine.answer(files)))
        except BaseException as error:
            finished.put(error)

    # Daemons, so that Ctrl-C need not wait for a hanging submission; engines end with us.
    count = min(processes or default_processes(bundle), len(jobs))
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
