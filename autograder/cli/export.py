from pathlib import Path

import click


@click.command("export")
@click.argument("results", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("download", metavar="FILE", type=click.Path(path_type=Path))
@click.option("--to", "system", required=True, type=click.Choice(["canvas", "moodle"], False))
@click.option(
    "--column",
    metavar="TITLE",
    help="Canvas: the assignment's title or number.  [default: the one named like ours]",
)
@click.option("--scale", is_flag=True, help="Convert the scores if the LMS has another maximum.")
@click.option("--zero-missing", is_flag=True, help="Give 0 to students who sent nothing.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the files to upload.  [default: DIR]",
)
def command(
    results: Path,
    download: Path,
    system: str,
    column: str | None,
    scale: bool,
    zero_missing: bool,
    out: Path | None,
) -> None:
    """Write the grades and feedback to upload to Canvas or Moodle.

    DIR is the --out folder of `autograder grade`. FILE is the gradebook exported from Canvas, or
    the grading worksheet downloaded from Moodle. It is not changed.
    """
    from autograder.integrations.lms.export import export

    for line in export(results, download, system, out or results, column, scale, zero_missing):
        click.echo(line)
