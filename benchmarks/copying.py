"""Counts the false alarms of `autograder similar`, and the disguised copies that it finds.

    python -m benchmarks.copying tuning      # the assignments on which its numbers were chosen
    python -m benchmarks.copying held-out    # the others
    python -m benchmarks.copying speed

No code runs, so nobody has a wrong behaviour here.
"""

import ast
import itertools
import random
import sys
import time
from collections import Counter
from collections.abc import Callable

from autograder.copying.identical import identical_work
from autograder.copying.pairs import SHOWN_FROM, similar_pairs
from autograder.copying.work import read_work, stubs_of
from autograder.course.bundle import read_solutions
from autograder.course.model import Assignment, load_course
from autograder.course.stubs import without_markers
from autograder.course.syntax import Code, Splice, spliced
from autograder.gradebook.model import StudentResult
from autograder.grading.results import ExerciseResult
from benchmarks.answers import BATCHES, right_answer

Files = dict[str, str]
HALVES = {
    "tuning": ("rnn", "transformer_block", "training"),
    "held-out": ("attention", "modern_parts", "architectures"),
}


def writers(assignment: Assignment) -> list[Files]:
    """Five answers whose writers saw none of the others: four batches and the reference."""
    solutions = read_solutions(assignment)
    reference = {file: without_markers(solutions[file]) for file in assignment.student_files}
    return [*(right_answer(batch, assignment.name) for batch in BATCHES), reference]


def as_graded(assignment: Assignment, students: list[Files]) -> tuple[list, dict, dict]:
    exercises = [
        ExerciseResult(name=e.name, file=e.file, score=1, max_score=1, status="passed")
        for e in assignment.exercises
    ]
    files = {str(n): {f: text.encode() for f, text in s.items()} for n, s in enumerate(students)}
    results = [
        StudentResult(student=n, assignment=assignment.name, max_score=1, exercises=exercises)
        for n in files
    ]
    return results, files, stubs_of(assignment)


def scores(assignment: Assignment, students: list[Files]) -> dict[tuple[int, ...], float]:
    results, files, stubs = as_graded(assignment, students)
    pairs = similar_pairs(read_work(results, files, stubs), stubs, shown_from=0)
    found = {(int(a.result.student), int(b.result.student)): shared.score for a, b, shared in pairs}
    return dict.fromkeys(itertools.combinations(range(len(students)), 2), 0.0) | found


def renamed(text: str) -> str:
    """With other names for the locals, no comments, and another layout."""
    return ast.unparse(ast.parse(Code(text).with_numbered_locals()))


def padded(text: str) -> str:
    """Also with a needless statement after every third, on average."""
    tree, dice = ast.parse(renamed(text)), random.Random(0)
    for node in [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]:
        for at in range(len(node.body) - 1, 1, -1):
            if dice.random() < 1 / 3:
                node.body.insert(at, ast.parse(f"unused = {dice.randrange(99)}").body[0])
    return ast.unparse(tree)


def with_exercises(own: Files, donor: Files, assignment: Assignment, names: list[str]) -> Files:
    mixed = dict(own)
    for file in {e.file for e in assignment.exercises if e.name in names}:
        to, source = Code(own[file]), Code(donor[file])
        splices = [
            Splice(*to.span(to.definitions[n]), donor[file][slice(*source.span(definition))])
            for n, definition in source.definitions.items()
            if n in names and hasattr(definition, "name")  # Not an import of it.
        ]
        mixed[file] = spliced(own[file], splices)
    return mixed


def each(change: Callable[[str], str], files: Files) -> Files:
    return {file: change(text) for file, text in files.items()}


def crowd(assignment: Assignment, size: int) -> list[Files]:
    """Each takes each exercise from one of the five writers by chance, without its comments."""
    five, dice, students = [each(renamed, w) for w in writers(assignment)], random.Random(0), []
    for _ in range(size):
        own, picks = five[-1], {e.name: dice.choice(five) for e in assignment.exercises}
        for writer in five[:-1]:
            names = [name for name in picks if picks[name] is writer]
            own = with_exercises(own, writer, assignment, names)
        students.append(own)
    return students


def measure(assignment: Assignment, hits: Counter, totals: Counter) -> None:
    def count(what: str, found: list[float]) -> None:
        hits[what] += sum(score >= SHOWN_FROM for score in found)
        totals[what] += len(found)
        print(f"  {assignment.name}, {what}: scores from {min(found):.0f} to {max(found):.0f}")

    five, dice = writers(assignment), random.Random(0)
    names = [exercise.name for exercise in assignment.exercises]
    count("independent", [*scores(assignment, five).values()])
    alone = [scores(assignment, [five[a], five[b]])[0, 1] for a in range(5) for b in range(a)]
    count("independent, as a class of two", alone)
    for what, change in ("copy", str), ("renamed", renamed), ("padded", padded):
        count(what, [scores(assignment, [*five, each(change, five[n])])[n, 5] for n in range(5)])
    for size in (1, 3, len(names) // 2 + 1):
        found = []
        for source, copier in ((a, b) for a in range(5) for b in range(5) if a != b):
            donor, students = each(renamed, five[source]), list(five)
            taken = dice.sample(names, size)
            students[copier] = with_exercises(five[copier], donor, assignment, taken)
            found.append(scores(assignment, students)[tuple(sorted((source, copier)))])
        count(f"{size if size <= 3 else 'over half of the'} exercises, renamed", found)
    for size in (30, 300):
        students = crowd(assignment, size)
        found = scores(assignment, [*students, students[0]])
        count(f"a copy in a crowd of {size}", [found.pop((0, size))])
        count(f"crowd of {size}", [score for two, score in found.items() if size not in two])
        groups = identical_work(*as_graded(assignment, students))
        print(f"  {assignment.name}, crowd of {size}: {len(groups)} groups called identical")


def speed(assignment: Assignment) -> None:
    results, files, stubs = as_graded(assignment, (writers(assignment) * 60))
    started = time.process_time()
    identical_work(results, files, stubs)
    print(f"{assignment.name}: identical files, {time.process_time() - started:.2f} s")
    results, files, stubs = as_graded(assignment, crowd(assignment, 300))
    started = time.process_time()
    similar_pairs(read_work(results, files, stubs), stubs)
    print(f"{assignment.name}: all pairs, {time.process_time() - started:.1f} s")


def main(what: str) -> None:
    course, hits, totals = load_course(), Counter(), Counter()
    if what == "speed":
        for name in ("attention", "architectures"):
            speed(course.assignment(name))
        return
    for name in HALVES[what]:
        measure(course.assignment(name), hits, totals)
    for row, total in totals.items():
        print(f"{row:40}{hits[row]:5} of {total} pairs shown")


if __name__ == "__main__":
    main(*sys.argv[1:])
