"""Grades one generated class in five ways: `python -m benchmarks.grading`, on an idle machine."""

import json
import os
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from autograder.authoring.bench import Bench
from autograder.authoring.sample_class import GeneratedStudent, Kind, generate_class, write_student
from autograder.course.bundle import build_bundle
from autograder.course.model import BUNDLED, Assignment, load_course
from autograder.grading.cores import cores
from autograder.grading.trusted import program_of
from autograder.kit.recording.cases import run_case
from autograder.releases.contents import build_release
from benchmarks import peers
from benchmarks.measuring import BIN, Cost, measured, peak_memory_mb, run

KINDS: Sequence[Kind] = ("right", "right", "wrong")
PEERS = {
    "stock nbgrader": peers.stock_nbgrader,
    "otter run, on all cores": peers.otter_run,
    "pytest per student, on all cores": peers.pytest_per_student,
}


@click.command()
@click.option("--students", default=300, show_default=True, type=click.IntRange(3))
@click.option("--sample", default=6, show_default=True, help="Students for each peer; 0 for none.")
@click.option("--scale", is_flag=True, help="Also grade a class ten times as large.")
def main(students: int, sample: int, scale: bool) -> None:
    os.environ["AUTOGRADER_SECRET"] = "benchmark"
    os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"  # For the peers' kernels.
    assignment = load_course(BUNDLED).assignment("attention")
    everyone = list(generate_class(assignment, [*KINDS] * (students // 3)))
    print(f"{len(everyone)} generated submissions, a third of them wrong, on {cores()} cores")
    with tempfile.TemporaryDirectory(prefix="autograder-benchmark-") as name:
        work = Path(name)
        command = grade_command(everyone, work / "class")
        ours = graded(command, everyone)
        _row("autograder grade", ours, len(everyone), f"{ours.wall:.1f} s in all")
        floor = _floor(assignment, everyone)
        _row("the floor", floor, len(everyone), f"we take {ours.cpu / floor.cpu:.2f}x its CPU")
        with measured() as rerun:
            run("autograder", *command)
        print(f"A rerun with nothing changed: {rerun.wall:.2f} s")
        one = [next(student for student in everyone if student.kind == "wrong")]
        print(f"A class of one, wrong: {graded(grade_command(one, work / 'one'), one).wall:.2f} s")

        right, wrong = ([s for s in everyone if s.kind == kind] for kind in ("right", "wrong"))
        chosen = right[: sample - sample // 3] + wrong[: sample // 3]
        release = build_release(assignment) if chosen else {}
        for number, (title, peer) in enumerate(PEERS.items() if chosen else ()):
            cost, passed = peer(release, chosen, work / f"peer{number}")
            _check(title, passed, chosen)
            ratio = cost.wall / len(chosen) / (ours.wall / len(everyone))
            _row(title, cost, len(chosen), f"we have {ratio:.1f}x its throughput")

        if scale:
            many = list(generate_class(assignment, [*KINDS] * (students // 3 * 10)))
            command = grade_command(many, work / "many")
            with measured() as cost:
                memory = peak_memory_mb("autograder", *command)
            _check("autograder grade", _full_marks(command[-1]), many)
            ratio = cost.wall / ours.wall
            print(f"{len(many)} submissions: {cost.wall:.0f} s ({ratio:.1f}x), {memory:.0f} MB")


def grade_command(
    students: Sequence[GeneratedStudent],
    work: Path,
    name: str = "attention",
    course: Path = BUNDLED,
) -> list[str | Path]:
    for student in students:
        write_student(student, work / "in" / student.id)
    return ["grade", name, work / "in", "--course", course, "--out", work / "out"]


def graded(command: Sequence[str | Path], students: Sequence[GeneratedStudent]) -> Cost:
    with measured() as cost:
        run("autograder", *command)
    _check("autograder grade", _full_marks(command[-1]), students)
    return cost


def _full_marks(out: str | Path) -> set[str]:
    results = (json.loads(path.read_bytes()) for path in Path(out).glob("students/*/result.json"))
    return {result["student"] for result in results if result["score"] == result["max_score"]}


def _floor(assignment: Assignment, students: Sequence[GeneratedStudent]) -> Cost:
    """The test bodies in this warm process: no fork, import, bans, comparison or report."""
    bench = Bench(build_bundle(assignment))
    bench.verdicts(bench.bundle.solutions, bench.bundle.seed)
    programs = [program_of(bench.bundle, student.files) for student in students]
    for program in programs:
        for file in assignment.files:
            program.load(file)
    with measured() as cost:
        for program in programs:
            for case in bench.cases:
                run_case(case, program, bench.bundle.seed)
    return cost


def _check(title: str, passed: set[str], students: Sequence[GeneratedStudent]) -> None:
    """A time means nothing unless the tests really ran."""
    if odd := passed ^ {student.id for student in students if student.kind == "right"}:
        sys.exit(f"{title} gave the wrong verdict for {', '.join(sorted(odd))}.")


def _row(title: str, cost: Cost, count: int, remark: str) -> None:
    each = f"{cost.wall / count:7.3f} s, {cost.cpu / count:7.3f} s of CPU each"
    print(f"{title:<34}{each}; {remark}", flush=True)


if __name__ == "__main__":
    main()
