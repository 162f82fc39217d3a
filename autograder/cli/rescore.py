from pathlib import Path

import click

from autograder.cli import _options
from autograder.cli.grade import conclude, policy_option, roster_option

course_option = click.option(
    "--course",
    type=click.Path(path_type=Path),
    help="course.yaml or its folder.  [default: the one that DIR was graded with]",
)


@click.command("rescore")
@click.argument("results", metavar="DIR", type=click.Path(path_type=Path))
@roster_option
@policy_option
@course_option
@_options.unconfined
def command(
    results: Path, roster: Path | None, policy: Path | None, course: Path | None, unconfined: bool
) -> None:
    """Apply changed due dates, extensions, adjustments and marks.

    No code runs, but for files that `use` in the policy newly names.
    """
    from autograder.batch.run import rescore

    conclude(rescore(results, course, roster, policy, confined=not unconfined))
