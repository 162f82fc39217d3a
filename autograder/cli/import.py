from pathlib import Path

import click

from autograder.cli import _options
from autograder.errors import UserError


@click.command("import")
@click.argument("source", type=click.Path(path_type=Path, exists=True))
@click.option("--as", "name", required=True, metavar="NAME", help="The new assignment's name.")
@click.option(
    "--given",
    multiple=True,
    metavar="NAME",
    help="A file, function, class, Class.method or constant that students get whole. Repeatable.",
)
@click.option(
    "--hidden",
    multiple=True,
    metavar="PATTERN",
    help="A test file, folder, class or test that students do not get. Repeatable.",
)
@click.option(
    "--replace", is_flag=True, help="Import anew. The assignment of this name moves to replaced/."
)
@_options.course
@click.pass_context
def command(
    context: click.Context,
    source: Path,
    name: str,
    given: tuple[str, ...],
    hidden: tuple[str, ...],
    replace: bool,
    course_path: Path | None,
) -> None:
    """Add an assignment from your own solutions and pytest tests, or from an nbgrader notebook.

    SOURCE is a folder, or nbgrader's source version of a notebook. It is left as it is.
    """
    from autograder.cli import generate, verify
    from autograder.importing.entries import add_to_course, check_is_free, set_aside
    from autograder.importing.reading import read_draft
    from autograder.kit.text import table

    course = _options.own_course(course_path)
    if not replace:
        check_is_free(course, name)
    draft = read_draft(source, name, given, hidden)
    if replace:
        click.echo(f"The earlier {name} is kept in {set_aside(course, name)}.")
        check_is_free(course, name)
    assignment = add_to_course(draft, course)
    click.secho(f"Added {name} to {course}:", bold=True)
    rows = [["File", "Exercise", "Points"]]
    rows += [[e.file, title, f"{e.points:g}"] for title, e in draft.exercises.items()]
    click.echo("\n".join(f"  {row}" for row in table(rows, gap=2, right=[2])))
    click.secho("Assumed:", bold=True)
    click.echo("\n".join(f"  - {text}" for text in draft.assumptions))
    try:
        generate.generate_all([assignment], is_quiet=True)
    except UserError as error:
        again = f"Then run `autograder generate {name}` and `autograder verify {name}`."
        raise UserError(*error.args, f"{name} is in the course: mend it there. {again}") from None
    context.invoke(verify.command, name=name, course_path=course)
    click.echo(f"Read the stubs in exercises/{name}, then: autograder release {name} --out DIR")
