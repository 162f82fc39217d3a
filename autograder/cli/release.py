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

    from autograder.authoring.catalogues import review_notes
    from autograder.authoring.trial import confined_trial
    from autograder.course.bundle import build_bundle
    from autograder.course.translations import assignment_catalogue_path
    from autograder.course.version import release_version
    from autograder.importing.base import read_course
    from autograder.importing.merging import refuse_conflicts

    assignment = _options.open_course(course_path, language).assignment(name)
    if zipped and kind != "folder":
        raise click.UsageError("--zip goes with --format folder.")
    refuse_conflicts(read_course(assignment.course_path.parent), "Then release again.")
    notes = confined_trial(assignment)
    release = importlib.import_module(f"autograder.releases.{kind}").release
    click.echo(release(assignment, out, zipped) if zipped else release(assignment, out))
    click.echo(f"Version: {release_version(assignment)}")
    if assignment.dropped:
        given = build_bundle(assignment, seed="").spec.given_code
        for each in assignment.dropped:
            fate = "Other code uses it, so students get its solution." if each.name in given else ""
            notes.append(f"{each.name} is dropped. {fate or 'Its solution is not released.'}")
    for note in [*notes, *review_notes(assignment_catalogue_path(assignment, assignment.language))]:
        click.secho(note, fg="yellow")
