from pathlib import Path

import click

from autograder.cli import _options
from autograder.errors import Problems


@click.command()
@_options.optional_assignment
@_options.course
def command(name: str | None, course_path: Path | None) -> None:
    """Rewrite the stubs and recorded outputs in exercises/."""
    from autograder.authoring.bench import Bench
    from autograder.authoring.catalogues import follow_rewording
    from autograder.authoring.generated import generate
    from autograder.authoring.subject import read_subject
    from autograder.grading.doubts import ignored_by_grading

    assignments = _options.open_course(course_path, "en").one_or_all(name)
    problems, subjects = Problems(), []
    for assignment in assignments:
        with problems.noted():
            subjects.append(read_subject(assignment, 1, seed=""))
    problems.stop_if_any()
    for subject in subjects:
        assignment, bench = subject.assignment, Bench(subject.bundle)
        written = [
            *generate(bench, assignment.exercises_dir),
            *follow_rewording(assignment, bench.bundle, bench.tests),
        ]
        for doubt in ignored_by_grading(bench.cases):
            click.secho(doubt, fg="yellow")
        for path in written:
            click.echo(f"Wrote {path}")
        if not written:
            click.echo(f"{assignment.name} is up to date.")
