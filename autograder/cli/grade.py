from pathlib import Path

import click

from autograder.cli import _options
from autograder.errors import GraderFault

roster_option = click.option(
    "--roster",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The class list (CSV or xlsx), to find who is missing. Later runs remember it.",
)
policy_option = click.option(
    "--policy",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Extensions, excusals and adjustments. Later runs remember it.  "
    "[default: policy.yaml beside course.yaml]",
)


@click.command("grade")
@click.argument("assignment")
@click.argument("submissions", type=click.Path(path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The results folder. Results in it that still hold are reused.",
)
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="[default: one per core]")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on the workers of a Dask scheduler.")
@_options.unconfined
@click.option("--id-pattern", metavar="REGEX", help="Finds the student's id in a name.")
@roster_option
@policy_option
@_options.course
@_options.language
def command(
    assignment: str,
    submissions: Path,
    out: Path,
    jobs: int | None,
    scheduler: str | None,
    unconfined: bool,
    id_pattern: str | None,
    roster: Path | None,
    policy: Path | None,
    course_path: Path | None,
    language: str | None,
) -> None:
    """Grade a class.

    SUBMISSIONS is a Canvas or Moodle download, or a folder with one folder or zip per student.
    """
    from autograder.batch.run import grade_class
    from autograder.course.model import load_course
    from autograder.reports.terminal import print_summary, progress_bar

    with progress_bar() as progress:
        outcome = grade_class(
            load_course(course_path, language).assignment(assignment),
            submissions,
            out,
            processes=jobs,
            confined=not unconfined,
            scheduler=scheduler,
            roster=roster,
            id_pattern=id_pattern,
            policy=policy,
            progress=progress,
        )
    print_summary(outcome)
    if outcome.faults:
        raise GraderFault(
            f"The grader failed on {len(outcome.faults)} of the submissions, which have no grade. "
            "Run the same command again to retry them."
        )
