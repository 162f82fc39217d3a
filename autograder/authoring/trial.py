"""Grades the reference solutions as a student's work, confined, before a class depends on it."""

from dataclasses import replace

from autograder.course.bundle import build_bundle
from autograder.course.model import Assignment
from autograder.errors import CannotConfine
from autograder.grading.engine import Engine
from autograder.grading.results import doubts_in
from autograder.kit.spec import PUBLIC_SEEDS


def confined_trial(assignment: Assignment) -> list[str]:
    """Raises UserError unless they earn full marks. Returns notes for the instructor."""
    bundle = build_bundle(replace(assignment, gpu_points=False), PUBLIC_SEEDS[0])
    try:
        with Engine(bundle) as engine:
            return doubts_in(engine.grade({}))
    except CannotConfine:
        return [
            "This machine cannot confine code, so the solutions were tried unconfined only. "
            "Run `autograder verify` where you will grade."
        ]
