"""How long after a save `python check.py watch` shows its result, for every file of the course.

    python benchmarks/watch.py [ASSIGNMENT ...]

Each file holds the reference solution, so that all its tests run to their end.
"""

import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from autograder.course.model import BUNDLED, Assignment, load_course
from autograder.releases.contents import build_release
from autograder.releases.folder import write_folder

SAVES = 10
LAST_LINE = re.compile(r"\d\d:\d\d:\d\d ")


def measure(assignment: Assignment, folder: Path) -> Iterator[str]:
    solutions = {file: (assignment.solutions_dir / file).read_bytes() for file in assignment.files}
    write_folder(build_release(assignment) | solutions, folder)
    command = [sys.executable, "check.py", "watch"]
    with psutil.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as watch:

        def wait_for_result() -> None:
            next(line for line in watch.stdout if LAST_LINE.match(line))

        def cpu_seconds() -> float:
            return sum(sum(each.cpu_times()[:2]) for each in [watch, *watch.children(True)])

        try:
            wait_for_result()
            for file in assignment.student_files:
                times, cpu = [], cpu_seconds()
                for number in range(SAVES):
                    time.sleep(0.1 + number * 0.013)  # At varied moments between two polls.
                    start = time.perf_counter()
                    (folder / file).write_bytes(solutions[file] + b"EDIT = %d\n" % number)
                    wait_for_result()
                    times.append(time.perf_counter() - start)
                cpu = (cpu_seconds() - cpu) / SAVES
                yield f"{file:24}{statistics.median(times):8.2f}{max(times):8.2f}{cpu:8.2f}"
        finally:
            watch.kill()


def main() -> None:
    course = load_course(BUNDLED, "en")
    chosen = [course.assignment(name) for name in sys.argv[1:]] or course.one_or_all(None)
    print(f"{platform.platform()}, {os.cpu_count()} cores; seconds, over {SAVES} saves")
    print(f"{'file':24}{'median':>8}{'worst':>8}{'CPU':>8}")
    for assignment in chosen:
        with tempfile.TemporaryDirectory() as folder:
            for row in measure(assignment, Path(folder)):
                print(row, flush=True)


if __name__ == "__main__":
    main()
