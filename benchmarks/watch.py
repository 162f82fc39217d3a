"""How long after a save `python check.py watch` shows its result, for every file of the course.

    python benchmarks/watch.py [ASSIGNMENT ...]

Each file holds the reference solution, so that all its tests run to their end. A save changes
either one exercise, in turn, or the top level, after which all of the file's tests run again.
"""

import os
import platform
import random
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
MARKER = b"### BEGIN SOLUTION"
LAST_LINE = re.compile(r"\d\d:\d\d:\d\d ")


def measure(assignment: Assignment, folder: Path) -> Iterator[str]:
    solutions = {file: (assignment.solutions_dir / file).read_bytes() for file in assignment.files}
    write_folder(build_release(assignment) | solutions, folder)
    command = [sys.executable, "check.py", "watch"]
    with psutil.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as watch:

        def wait_for_result() -> None:
            next(line for line in watch.stdout if LAST_LINE.match(line))

        try:
            wait_for_result()
            for file in assignment.student_files:
                head, *bodies = solutions[file].split(MARKER)

                def seconds(text: bytes, file: str = file) -> float:
                    time.sleep(random.uniform(0.1, 0.2))  # At varied moments between two polls.
                    start = time.perf_counter()
                    (folder / file).write_bytes(text)
                    wait_for_result()
                    return time.perf_counter() - start

                one = []
                for number in range(SAVES):
                    bodies[number % len(bodies)] = b"!" + bodies[number % len(bodies)]
                    one.append(seconds(MARKER.join([head, *bodies])))
                whole = [seconds(solutions[file] + b"EDIT = %d\n" % n) for n in range(SAVES)]
                medians = "".join(f"{statistics.median(times):14.2f}" for times in (one, whole))
                yield f"{file:24}{medians}{max(one + whole):8.2f}"
        finally:
            watch.kill()


def main() -> None:
    course = load_course(BUNDLED, "en")
    chosen = [course.assignment(name) for name in sys.argv[1:]] or course.one_or_all(None)
    print(f"{platform.platform()}, {os.cpu_count()} cores; median seconds, over {SAVES} saves")
    print(f"{'file':24}{'one exercise':>14}{'top level':>14}{'worst':>8}")
    for assignment in chosen:
        with tempfile.TemporaryDirectory() as folder:
            for row in measure(assignment, Path(folder)):
                print(row, flush=True)


if __name__ == "__main__":
    main()
