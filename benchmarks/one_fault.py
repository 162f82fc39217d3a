"""Grades every variant of every known mistake with the catalogue emptied.

No exercise but the faulty one may lose a point. Run: python -m benchmarks.one_fault [ASSIGNMENT]
"""

import sys
from collections.abc import Iterable
from dataclasses import replace

from autograder.course.bundle import Bundle, build_bundle
from autograder.course.edits import edited
from autograder.course.model import load_course
from autograder.errors import GraderFault
from autograder.grading.pool import grade_all


def wrongly_charged(bundle: Bundle, variants: Iterable[str]) -> tuple[dict[str, list[str]], int]:
    """Who lost points, where that is not the faulty exercise alone; and how many callers failed."""
    exercises = {name: replace(e, mistakes=[]) for name, e in bundle.spec.exercises.items()}
    emptied = replace(bundle, spec=replace(bundle.spec, exercises=exercises), mistakes={})
    jobs = []
    for variant in variants:
        sources = edited(bundle.solutions, [bundle.mistakes[variant]])
        jobs.append((variant, {file: text.encode() for file, text in sources.items()}))
    wrong, callers = {}, 0
    for variant, answer in grade_all(emptied, jobs):
        if isinstance(answer, GraderFault):
            raise answer
        losers = [result.name for result in answer if result.score != result.max_score]
        callers += sum(bool(result.fix_first) for result in answer)
        if losers != [bundle.mistakes[variant].exercise]:
            wrong[variant] = losers
    return wrong, callers


def main(name: str | None = None) -> int:
    failures = 0
    for assignment in load_course().one_or_all(name):
        bundle = build_bundle(assignment)
        wrong, callers = wrongly_charged(bundle, bundle.mistakes)
        counts = f"{len(bundle.mistakes)} variants, {callers} callers failed through them"
        print(f"{assignment.name}: {counts}, wrongly charged: {wrong or 'none'}", flush=True)
        failures += len(wrong)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
