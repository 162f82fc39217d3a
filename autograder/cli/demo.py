from pathlib import Path

import click

from autograder.cli import _options
from autograder.cli.grade import conclude


@click.command()
@click.argument("name", metavar="[ASSIGNMENT]", required=False)
@click.option("--term", is_flag=True, help="Generate a term of three assignments instead.")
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
    name: str | None,
    term: bool,
    out: Path,
    unconfined: bool,
    language: str | None,
    course_path: Path | None,
) -> None:
    """Generate a class of 30 and grade it. ASSIGNMENT is attention unless you name another."""
    if term and (name or course_path):
        raise click.UsageError("--term has a course of its own. Give no assignment or --course.")
    if term:
        _term(out / "term", not unconfined, language)
    else:
        _class(name or "attention", out, unconfined, language, course_path)


def _term(top: Path, confined: bool, language: str | None) -> None:
    from autograder.batch.run import grade_class
    from autograder.course.model import load_course
    from autograder.reports.terminal import progress_bar
    from autograder.term.sample import generate_term, mark_most
    from autograder.term.table import read_term
    from autograder.term.writing import print_term, write_term

    students, roster, results = generate_term(top), top / "roster.csv", top / "results"
    click.echo(f"Generated a term of {len(students)} students in {top}. There:\n")
    for name, assignment in load_course(top / "course", language).assignments.items():
        click.echo(
            f"$ autograder grade {name} downloads/{name}/submitted --out results/{name} "
            "--roster roster.csv --course course"
        )
        with progress_bar() as progress:
            download = top / "downloads" / name / "submitted"
            grade_class(
                assignment,
                download,
                results / name,
                confined=confined,
                roster=roster,
                progress=progress,
            )
        if assignment.questions:
            mark_most(assignment, results / name, students)
    click.echo("$ autograder term results\n")
    term = read_term(results, None)
    write_term(term)
    print_term(term)


def _class(
    name: str, out: Path, unconfined: bool, language: str | None, course_path: Path | None
) -> None:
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
