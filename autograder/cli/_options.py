"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.errors import Problems

if TYPE_CHECKING:
    from autograder.course.model import Course

course = click.option(
    "--course",
    "course_path",
    type=click.Path(path_type=Path),
    help="course.yaml or its folder.  [default: the nearest above, else the bundled course]",
)
language = click.option(
    "--language", metavar="CODE", help="What students read: en or ko.  [default: from course.yaml]"
)
unconfined = click.option(
    "--unconfined", is_flag=True, help="Let student code reach files and the network."
)
optional_assignment = click.argument("name", metavar="[ASSIGNMENT]", required=False)


def open_course(
    path: Path | None, language: str | None, problems: Problems | None = None
) -> "Course":
    """Loads the course and says which, since it may be found in another folder."""
    from autograder.course.model import load_course

    found = load_course(path, language, problems)
    click.secho(f"Course: {found.path}", dim=True, err=True)
    return found
