"""How long after a save `python check.py watch` shows its result.

    python -m benchmarks.watch [ASSIGNMENT ...]

First with the reference, so that all tests run to their end: a save changes one exercise, or else
the top level, after which all of the file's tests run again. Then with a sample of wrong answers.
"""

import os
import platform
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from autograder.course.model import BUNDLED, Assignment, load_course
from autograder.releases.contents import build_release
from autograder.releases.folder import write_folder
from benchmarks.answers import answered, right_answer, wrong_answers

SAVES = 10
BATCH, EVERY = "fourth", 5
MARKER = "### BEGIN SOLUTION"
LAST_LINE = re.compile(r"\d\d:\d\d:\d\d ")
SEARCHING = "Looking for the faulty line"


class Watching:
    def __init__(self, folder: Path, screen: Iterator[str]) -> None:
        self._folder, self._screen = folder, screen
        next(line for line in screen if LAST_LINE.match(line))

    def save(self, file: str, text: str) -> tuple[float, float]:
        """The seconds until pass or fail is shown, and until the last word."""
        time.sleep(random.uniform(0.1, 0.2))  # At varied moments between two polls.
        (self._folder / "draft").write_text(text, encoding="utf-8")
        start, times = time.perf_counter(), []
        (self._folder / "draft").replace(self._folder / file)
        for line in self._screen:
            if line.startswith(SEARCHING) or LAST_LINE.match(line):
                times.append(time.perf_counter() - start)
            if LAST_LINE.match(line):
                break
        return times[0], times[-1]


def measure(assignment: Assignment, watching: Watching) -> Iterator[tuple[str, float]]:
    for file in assignment.student_files:
        solution = (assignment.solutions_dir / file).read_text(encoding="utf-8")
        head, *bodies = solution.split(MARKER)
        for number in range(SAVES):
            bodies[number % len(bodies)] = "!" + bodies[number % len(bodies)]
            yield "right, one exercise", watching.save(file, MARKER.join([head, *bodies]))[0]
        for number in range(SAVES):
            yield "right, the top level", watching.save(file, f"{solution}EDIT = {number}\n")[0]
    right = right_answer(BATCH, assignment.name)
    for file, text in right.items():
        watching.save(file, text)
    ordinary = [each for each in wrong_answers(BATCH, assignment.name) if each.kind != "subtle"]
    for answer in ordinary[::EVERY]:
        first, last = watching.save(answer.file, answer.files[answer.file])
        yield from [("wrong, pass or fail", first), ("wrong, the line", last)]
        watching.save(answer.file, right[answer.file])


def main() -> None:
    course, times = load_course(BUNDLED, "en"), defaultdict(list)
    for assignment in map(course.assignment, sys.argv[1:] or answered(BATCH)):
        solutions = {f: (assignment.solutions_dir / f).read_bytes() for f in assignment.files}
        with tempfile.TemporaryDirectory() as folder:
            write_folder(build_release(assignment) | solutions, Path(folder))
            command = [sys.executable, "check.py", "watch"]
            with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as watch:
                try:
                    for what, seconds in measure(assignment, Watching(Path(folder), watch.stdout)):
                        times[what].append(seconds)
                finally:
                    watch.kill()
    print(f"{platform.platform()}, {os.cpu_count()} cores")
    print(f"{'seconds':24}{'saves':>8}{'median':>8}{'worst':>8}")
    for what, each in times.items():
        print(f"{what:24}{len(each):8}{median(each):8.2f}{max(each):8.2f}")


if __name__ == "__main__":
    main()
