"""Trivial courses without torch, beside `attention`: `python -m benchmarks.small_courses`."""

import itertools
import os
import tempfile
from pathlib import Path

import click

from autograder.authoring.sample_class import GeneratedStudent, generate_class
from autograder.course.model import BUNDLED, load_course
from autograder.course.stubs import without_markers
from autograder.importing.scaffolds import SOLUTION
from benchmarks.grading import KINDS, grade_command, graded, new_course
from benchmarks.measuring import run

RIGHT = without_markers(SOLUTION)
TESTS = """\
import pytest
from hw import mean

@pytest.mark.parametrize("numbers, wanted", [([1, 2], 1.5), ([3, 4, 8], 5), ([0.5] * 40, 0.5)])
def test_values(numbers, wanted):
    assert mean(numbers) == pytest.approx(wanted)

def test_no_numbers():
    with pytest.raises(ValueError):
        mean([])
"""
# No small change mends the last, so its search runs to the end.
WRONG = [
    "sum(numbers) // len(numbers)",
    "sum(numbers) / (len(numbers) - 1)",
    "sum(numbers[1:]) / len(numbers)",
    "sorted(numbers)[len(numbers) // 2]",
]


@click.command()
@click.option("--students", default=300, show_default=True, type=click.IntRange(3))
def main(students: int) -> None:
    os.environ["AUTOGRADER_SECRET"] = "benchmark"
    with tempfile.TemporaryDirectory(prefix="autograder-benchmark-") as name:
        work = Path(name)
        for kind in ("recorded", "plain"):
            run("autograder", "new", "course", work / kind)
        run("autograder", "new", "assignment", "hw", cwd=work / "recorded")
        (work / "source").mkdir()
        (work / "source/hw.py").write_text(RIGHT)
        (work / "source/test_hw.py").write_text(TESTS)
        run("autograder", "import", work / "source", "--as", "hw", cwd=work / "plain")
        attention = load_course(BUNDLED).assignment("attention")
        for title, kinds in {"all right": ["right"] * 3, "a third wrong": KINDS}.items():
            everyone = list(generate_class(attention, [*kinds] * (students // 3)))
            with new_course() as course:
                base = graded(grade_command(everyone, work / title, "attention", course), everyone)
            print(f"attention, {title}: {len(everyone) / base.wall:.1f} a second")
            small = _with_small_files(everyone)
            for kind in ("recorded", "plain"):
                command = grade_command(small, work / f"{kind} {title}", "hw", work / kind)
                cost = graded(command, small)
                rate, ratio = len(small) / cost.wall, base.wall / cost.wall
                print(f"  {kind} tests: {rate:.1f} a second, {ratio:.1f} times as many", flush=True)


def _with_small_files(students: list[GeneratedStudent]) -> list[GeneratedStudent]:
    wrong = (RIGHT.replace("sum(numbers) / len(numbers)", each) for each in itertools.cycle(WRONG))
    texts = (RIGHT if student.kind == "right" else next(wrong) for student in students)
    return [
        GeneratedStudent(student.id, student.kind, {"hw.py": f"# {student.id}\n{text}"})
        for student, text in zip(students, texts, strict=True)
    ]


if __name__ == "__main__":
    main()
