"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.errors import Problems, UserError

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


def own_course(path: Path | None) -> Path:
    """The course.yaml to add to. The bundled course is never taken for want of another."""
    from autograder.course.model import load_course, nearest_course

    if not (path := path or nearest_course()):
        raise UserError(
            "There is no course here. Start one with `autograder new course DIR`, and run this "
            "in that folder or with --course DIR."
        )
    return load_course(path).path


def open_course(
    path: Path | None, language: str | None, problems: Problems | None = None
) -> "Course":
    """Loads the course and says which, since it may be found in another folder."""
    from autograder.course.model import load_course

    found = load_course(path, language, problems)
    click.secho(f"Course: {found.path}", dim=True, err=True)
    return found
