"""Times generated classes beside the peers: `python -m benchmarks.grading`, on an idle machine."""

import json
import multiprocessing
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import click

from autograder.authoring.bench import Bench
from autograder.authoring.sample_class import GeneratedStudent, Kind, generate_class, write_student
from autograder.course.bundle import build_bundle
from autograder.course.model import BUNDLED, Assignment, load_course
from autograder.grading.cores import cores
from autograder.grading.engine import FIXED_VARIABLES
from autograder.grading.trusted import program_of
from autograder.kit.recording.cases import run_case
from autograder.releases.contents import build_release
from benchmarks import peers
from benchmarks.measuring import BIN, Cost, measured, peak_memory_mb, run
from benchmarks.varied_class import varied_class

KINDS: Sequence[Kind] = ("right", "right", "wrong")
PEERS = {
    "stock nbgrader": peers.stock_nbgrader,
    "otter run, on all cores": peers.otter_run,
    "pytest per student, on all cores": peers.pytest_per_student,
}
# A change of the points, and one of a hint.
RUBRIC_EDITS = {
    "course.yaml": ("causal_mask: {points: 5}", "causal_mask: {points: 6}"),
    "solutions/02_attention/hints.yaml": ("softmax:\n", "softmax:\n  - Read the handout.\n"),
}


@click.command()
@click.option("--students", default=300, show_default=True, type=click.IntRange(3))
@click.option("--sample", default=6, show_default=True, help="Students for each peer; 0 for none.")
@click.option("--only", type=click.Choice(["plain", "varied"]), help="One of the two classes.")
@click.option("--scale", is_flag=True, help="Also grade a plain class ten times as large.")
def main(students: int, sample: int, only: str | None, scale: bool) -> None:
    os.environ["AUTOGRADER_SECRET"] = "benchmark"
    os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"  # For the peers' kernels.
    if only != "varied":
        _plain(students, sample, scale)
    if only != "plain":
        _varied(sample // 2)


def _plain(students: int, sample: int, scale: bool) -> None:
    assignment = load_course(BUNDLED).assignment("attention")
    everyone = list(generate_class(assignment, [*KINDS] * (students // 3)))
    print(f"The plain class: {len(everyone)} submissions to attention, on {cores()} cores")
    with new_course() as course:
        command = grade_command(everyone, course / "class", "attention", course)
        ours = graded(command, everyone)
        _row("autograder grade", ours, len(everyone), f"{ours.wall:.1f} s in all")
        floor = _floor(assignment, everyone)
        _row("the floor", floor, len(everyone), f"we take {ours.cpu / floor.cpu:.2f}x its CPU")
        print(f"Again, with nothing changed: {graded(command, everyone).wall:.2f} s")
        for path, (old, new) in RUBRIC_EDITS.items():
            assert old in (text := (course / path).read_text("utf-8"))
            (course / path).write_text(text.replace(old, new, 1), "utf-8")
            wall = graded(command, everyone).wall
            print(f"After a change of {path}: {wall:.2f} s ({ours.wall / wall:.1f}x as fast)")
    with new_course() as course:
        one = [next(student for student in everyone if student.kind == "wrong")]
        wall = graded(grade_command(one, course / "one", "attention", course), one).wall
        print(f"A class of one, wrong: {wall:.2f} s")
    _compare(_peers(assignment, everyone, sample), sample, ours, len(everyone))
    if scale:
        many = list(generate_class(assignment, [*KINDS] * (students // 3 * 10)))
        with new_course() as course:
            command = grade_command(many, course / "many", "attention", course)
            with measured() as cost:
                memory = peak_memory_mb("autograder", *command)
            _check("autograder grade", _full_marks(command[-1]), many)
            kept = sum(path.stat().st_size for path in course.rglob("*.sqlite")) / 2**20
        print(
            f"{len(many)} submissions: {cost.wall:.0f} s ({cost.wall / ours.wall:.1f}x),", end=" "
        )
        print(f"{memory:.0f} MB of memory, {kept:.0f} MB of records")


def _varied(sample: int) -> None:
    print("The varied class, one command for each assignment")
    ours, again, theirs, count = Cost(), Cost(), {}, 0
    assignments = load_course(BUNDLED).assignments.values()
    for assignment in assignments:
        kinds, everyone = zip(*varied_class(assignment), strict=True)
        with new_course() as course:
            command = grade_command(everyone, course / "class", assignment.name, course)
            cost = graded(command, everyone)
            again += graded([*command[:-1], course / "elsewhere"], everyone)
        _row(assignment.name, cost, len(everyone), f"{cost.wall:.1f} s in all")
        ours, count = ours + cost, count + len(everyone)
        # A hang in so small a sample would count against a peer ten times too much.
        ending = [each for kind, each in zip(kinds, everyone, strict=True) if kind != "hang"]
        for title, cost in _peers(assignment, ending, sample).items():
            theirs[title] = theirs.get(title, Cost()) + cost
    _row("autograder grade", ours, count, f"{ours.wall:.1f} s for {count}")
    _row("with the mistakes' records kept", again, count, f"{again.wall:.1f} s for {count}")
    _compare(theirs, sample * len(assignments), ours, count)


def _peers(
    assignment: Assignment, students: Sequence[GeneratedStudent], sample: int
) -> dict[str, Cost]:
    right, wrong = ([s for s in students if s.kind == kind] for kind in ("right", "wrong"))
    chosen, costs = right[: sample - sample // 3] + wrong[: sample // 3], {}
    release = build_release(assignment) if chosen else {}
    for title, peer in PEERS.items() if chosen else ():
        with tempfile.TemporaryDirectory(prefix="autograder-benchmark-") as work:
            costs[title], passed = peer(release, chosen, Path(work))
        _check(title, passed, chosen)
    return costs


def _compare(theirs: dict[str, Cost], sample: int, ours: Cost, count: int) -> None:
    for title, cost in theirs.items():
        ratio = cost.wall / sample / (ours.wall / count)
        _row(title, cost, sample, f"we have {ratio:.1f}x its throughput")


@contextmanager
def new_course() -> Iterator[Path]:
    """A copy of the bundled course, with nothing in its cache."""
    with tempfile.TemporaryDirectory(prefix="autograder-benchmark-") as work:
        run("autograder", "init", course := Path(work) / "course")
        yield course


def grade_command(
    students: Sequence[GeneratedStudent], work: Path, name: str, course: Path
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
    """On one thread, as an engine is: the idle threads of BLAS spin, and would raise the floor."""
    spawn = multiprocessing.get_context("spawn")
    with mock.patch.dict(os.environ, FIXED_VARIABLES), spawn.Pool(1) as pool:
        return pool.apply(_test_bodies, (assignment, students))


def _test_bodies(assignment: Assignment, students: Sequence[GeneratedStudent]) -> Cost:
    """In one warm process: no fork, import, bans, comparison or report."""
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
