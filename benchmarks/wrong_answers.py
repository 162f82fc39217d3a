"""Grades wrong answers with the catalogue of mistakes emptied, and counts what is said of them.

    python -m benchmarks.wrong_answers variants [ASSIGNMENT]    # those of every known mistake
    python -m benchmarks.wrong_answers fourth [ASSIGNMENT]      # a batch in benchmarks/answers/

It fails if an exercise without a fault loses a point or is shown a line.
"""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from autograder.course.bundle import Bundle, build_bundle
from autograder.course.model import load_course
from autograder.errors import GraderFault
from autograder.grading.pool import grade_all
from autograder.grading.results import ExerciseResult
from benchmarks.answers import WrongAnswer, answered, with_bugs, wrong_answers


def variant(bundle: Bundle, key: str) -> WrongAnswer:
    edit = bundle.mistakes[key]
    splices = [(splice.start, splice.end, splice.text) for splice in edit.splices]
    text, bugs = with_bugs(bundle.solutions[edit.file], splices)
    files = bundle.solutions | {edit.file: text}
    return WrongAnswer(key, edit.exercise, "variant", files, edit.file, bugs)


def graded(
    bundle: Bundle, answers: Iterable[WrongAnswer]
) -> Iterator[tuple[WrongAnswer, list[ExerciseResult]]]:
    exercises = {name: replace(e, mistakes=[]) for name, e in bundle.spec.exercises.items()}
    emptied = replace(bundle, spec=replace(bundle.spec, exercises=exercises), mistakes={})
    by_title = {answer.title: answer for answer in answers}
    jobs = [(a.title, {f: text.encode() for f, text in a.files.items()}) for a in by_title.values()]
    for title, results in grade_all(emptied, jobs):
        if isinstance(results, GraderFault):
            raise results
        yield by_title[title], results


def wrongly_charged(answer: WrongAnswer, results: list[ExerciseResult]) -> list[str]:
    others = (result for result in results if result.name != answer.exercise)
    return [result.name for result in others if result.score != result.max_score or result.line]


def findings(answer: WrongAnswer, results: list[ExerciseResult]) -> Iterator[str]:
    (own,) = (result for result in results if result.name == answer.exercise)
    yield "answers"
    if own.score == own.max_score:
        yield "full marks"
        return
    is_right = own.line_file == answer.file and any(own.line in bug for bug in answer.bugs)
    line = "no line" if not own.line else "right line" if is_right else "other line"
    basis = "repair" if own.slips else "guess" if own.line_note else "crash"
    yield from (line, f"{line}, by {basis}") if own.line else [line]
    yield from [f"{own.slips} slip(s)"] * bool(own.slips)
    yield from ["smallest input"] * bool(own.smallest_input)
    yield from ["search cut short"] * own.search_was_cut_short
    yield from ["callers failed"] * sum(bool(result.fix_first) for result in results)


def main(source: str, name: str | None = None) -> int:
    counts, failures = {"ordinary": Counter(), "subtle": Counter()}, 0
    course = load_course()
    names = [name] if name else course.assignments if source == "variants" else answered(source)
    for assignment in map(course.assignment, names):
        bundle = build_bundle(assignment)
        if source == "variants":
            answers = (variant(bundle, key) for key in bundle.mistakes)
        else:
            answers = wrong_answers(source, assignment.name)
        for answer, results in graded(bundle, answers):
            found = list(findings(answer, results))
            counts["subtle" if answer.kind == "subtle" else "ordinary"].update(found)
            if notable := {"full marks", "other line", "search cut short"} & set(found):
                print(f"{', '.join(notable)}: {answer.title}", flush=True)
            if others := wrongly_charged(answer, results):
                print(f"wrongly charged {others}: {answer.title}", flush=True)
                failures += 1
    for kind, counted in counts.items():
        for what, count in sorted(counted.items()):
            print(f"{kind:10}{what:24}{count:6}{count / counted['answers']:8.1%}")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
