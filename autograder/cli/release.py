from pathlib import Path

import click

from autograder.cli import _options


@click.command()
@click.argument("name", metavar="ASSIGNMENT")
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path),
    help="The folder to write into; for nbgrader, the course, new or existing.",
)
@click.option(
    "--format",
    "kind",
    type=click.Choice(["folder", "notebook", "nbgrader", "gradescope"]),
    default="folder",
    show_default=True,
    help="gradescope is for you alone: that zip holds the solutions.",
)
@click.option("--zip", "zipped", is_flag=True, help="Also write the folder as OUT.zip.")
@_options.language
@_options.course
def command(
    name: str, out: Path, kind: str, zipped: bool, language: str | None, course_path: Path | None
) -> None:
    """Write what students get: handout, stubs and tests, and no solution."""
    import importlib

    from autograder.course.model import load_course

    assignment = load_course(course_path, language).assignment(name)
    if kind != "folder":
        if zipped:
            raise click.UsageError("--zip goes with --format folder.")
        system = importlib.import_module(f"autograder.integrations.{kind}.release")
        click.echo(system.release(assignment, out))
        return
    from autograder.authoring import release

    release.check_replaceable(out)
    files = release.build_release(assignment)
    release.write_folder(files, out)
    click.echo(f"Released {name} in {out}: the reference earns full marks and the stubs 0.")
    if zipped:
        archive = Path(f"{out.resolve()}.zip")
        release.write_zip(files, archive, top=name)
        click.echo(f"Wrote {archive}")
