from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.cli import _options
from autograder.errors import Problems

if TYPE_CHECKING:
    from autograder.course.model import Assignment


@click.command()
@_options.optional_assignment
@_options.course
def command(name: str | None, course_path: Path | None) -> None:
    """Rewrite the stubs and recorded outputs in exercises/."""
    generate_all(_options.open_course(course_path, "en").one_or_all(name))


def generate_all(assignments: Sequence["Assignment"], is_quiet: bool = False) -> None:
    from autograder.authoring.bench import Bench
    from autograder.authoring.catalogues import follow_rewording
    from autograder.authoring.generated import generate
    from autograder.authoring.subject import read_subject
    from autograder.grading.doubts import ignored_by_grading

    problems, subjects = Problems(), []
    for assignment in assignments:
        with problems.noted():
            subjects.append(read_subject(replace(assignment, language="en"), 1, seed=""))
    problems.stop_if_any()
    for subject in subjects:
        with problems.noted():
            assignment, bench = subject.assignment, Bench(subject.bundle)
            written = [
                *generate(bench, assignment.exercises_dir),
                *follow_rewording(assignment, bench.bundle, bench.tests),
            ]
            for doubt in ignored_by_grading(bench.cases):
                click.secho(doubt, fg="yellow")
            lines = [f"Wrote {path}" for path in written] or [f"{assignment.name} is up to date."]
            for line in () if is_quiet else lines:
                click.echo(line)
    problems.stop_if_any()
