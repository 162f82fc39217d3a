from pathlib import Path

import click

from autograder.cli import _options
from autograder.cli.grade import conclude


@click.command()
@click.argument("name", metavar="[ASSIGNMENT]", default="attention")
@click.option(
    "--out",
    default="autograder-demo",
    show_default=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the submissions and results go.",
)
@_options.unconfined
@_options.language
@_options.course
def command(
    name: str, out: Path, unconfined: bool, language: str | None, course_path: Path | None
) -> None:
    """Generate a class of 30 and grade it."""
    from autograder.authoring.sample_class import DEMO_CLASS, generate_class, write_student
    from autograder.batch.run import grade_class
    from autograder.course.model import load_course
    from autograder.reports.terminal import progress_bar

    assignment = load_course(course_path, language).assignment(name)
    submissions, results = out / name / "submissions", out / name / "results"
    for student in generate_class(assignment, list(DEMO_CLASS.elements())):
        write_student(student, submissions / student.id)
    kinds = ", ".join(f"{count} {kind}" for kind, count in DEMO_CLASS.items())
    click.echo(f"Generated a class in {submissions}: {kinds}.")
    click.echo(f"$ autograder grade {name} {submissions} --out {results}\n")
    with progress_bar() as progress:
        outcome = grade_class(
            assignment, submissions, results, confined=not unconfined, progress=progress
        )
    conclude(outcome)
