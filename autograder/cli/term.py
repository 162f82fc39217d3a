from pathlib import Path

import click

from autograder.cli.rescore import course_option


@click.command("term")
@click.argument("root", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("download", metavar="[FILE]", required=False, type=click.Path(path_type=Path))
@click.option("--to", "system", type=click.Choice(["canvas", "moodle"], False))
@click.option("--column", metavar="TITLE", help="Canvas: the column to fill in.  [default: term]")
@click.option("--scale", is_flag=True, help="Convert the totals if the LMS's maximum is not 100.")
@click.option("--zero-missing", is_flag=True, help="Export totals with a 0 for missing work too.")
@course_option
def command(
    root: Path,
    download: Path | None,
    system: str | None,
    column: str | None,
    scale: bool,
    zero_missing: bool,
    course: Path | None,
) -> None:
    """Give each student a total over all assignments.

    DIR holds the --out folders of `autograder grade`. With --to, the totals also go into a copy of
    FILE: the gradebook exported from Canvas, or a grading worksheet from Moodle.
    """
    from autograder.term.table import read_term
    from autograder.term.writing import export_term, print_term, write_term

    if any((download, system, column, scale, zero_missing)) and not (download and system):
        raise click.UsageError("To export the totals, give both FILE and --to.")
    term = read_term(root, course)
    write_term(term)
    print_term(term)
    if download and system:
        click.echo(
            "\n".join(["", *export_term(term, download, system, column, scale, zero_missing)])
        )
