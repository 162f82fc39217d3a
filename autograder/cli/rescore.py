from pathlib import Path

import click

from autograder.cli.grade import policy_option, roster_option


@click.command("rescore")
@click.argument("results", metavar="DIR", type=click.Path(path_type=Path))
@roster_option
@policy_option
@click.option(
    "--course",
    type=click.Path(path_type=Path),
    help="course.yaml or its folder.  [default: the one that DIR was graded with]",
)
def command(results: Path, roster: Path | None, policy: Path | None, course: Path | None) -> None:
    """Apply changed due dates, extensions and adjustments, running no code."""
    from autograder.batch.run import rescore
    from autograder.reports.terminal import print_summary

    print_summary(rescore(results, course, roster, policy))
