from pathlib import Path

import click

from autograder.cli import _options


@click.group("new")
def command() -> None:
    """Start an empty course, or an assignment in one."""


@command.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, file_okay=False))
def course(folder: Path) -> None:
    """Start a course with no assignment, and without torch."""
    from autograder.importing.scaffolds import start_course

    click.echo(
        f"Wrote {start_course(folder)}. In that folder, run `autograder new assignment NAME` or "
        "`autograder import SOURCE --as NAME`."
    )


@command.command()
@click.argument("name")
@_options.course
def assignment(name: str, course_path: Path | None) -> None:
    """Add an assignment with one small exercise, to write over."""
    from autograder.cli.generate import generate_all
    from autograder.importing.entries import add_to_course, check_is_free
    from autograder.importing.scaffolds import first_assignment

    path = _options.own_course(course_path)
    check_is_free(path, name)
    draft = first_assignment(name)
    generate_all([add_to_course(draft, path)], is_quiet=True)
    click.echo(f"Added {name} to {path}. Write in that, and in:")
    click.echo("\n".join(f"  {path.parent / file}" for file in draft.files()))
    click.echo(f"Then run `autograder generate {name}` and `autograder verify {name}`.")
