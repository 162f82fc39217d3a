from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.cli import _options
from autograder.errors import GraderFault

if TYPE_CHECKING:
    from autograder.gradebook.outcome import Outcome

roster_option = click.option(
    "--roster",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The class list (CSV or xlsx), to find who is missing. Later runs remember it.",
)
policy_option = click.option(
    "--policy",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Extensions, excusals and adjustments. Later runs remember it.  "
    "[default: policy.yaml beside course.yaml; for the bundled course, in this folder]",
)


def conclude(outcome: "Outcome") -> None:
    """Prints the summary, and fails if the grader did."""
    from autograder.reports.terminal import print_summary

    print_summary(outcome)
    if outcome.faults:
        raise GraderFault(
            f"The grader failed on the work of {len(outcome.faults)} students, such as "
            f"{outcome.faults[0]}. Run `autograder grade` again to retry them."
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
@click.option(
    "--jobs", type=click.IntRange(min=1), metavar="N", help="[default: one per core; 2 on a GPU]"
)
@click.option("--scheduler", metavar="ADDRESS", help="Grade on the workers of a Dask scheduler.")
@_options.unconfined
@click.option("--id-pattern", metavar="REGEX", help="Finds the student's id in a name.")
@roster_option
@policy_option
@click.option("--new-secret", is_flag=True, help="Make the secret that you have the course's.")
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
    new_secret: bool,
    course_path: Path | None,
    language: str | None,
) -> None:
    """Grade a class.

    SUBMISSIONS is a Canvas or Moodle download, or a folder with one folder or zip per student.
    """
    from autograder.batch.run import assignment_for, grade_class
    from autograder.reports.terminal import progress_bar

    with progress_bar() as progress:
        outcome = grade_class(
            assignment_for(out, assignment, course_path, language),
            submissions,
            out,
            processes=jobs,
            confined=not unconfined,
            scheduler=scheduler,
            roster=roster,
            id_pattern=id_pattern,
            policy=policy,
            new_secret=new_secret,
            progress=progress,
        )
    conclude(outcome)
