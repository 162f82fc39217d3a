"""Options that several commands share."""

from pathlib import Path

import click

course = click.option(
    "--course",
    "course_path",
    type=click.Path(path_type=Path),
    help="course.yaml or its folder.  [default: ./course.yaml, else the bundled course]",
)
language = click.option(
    "--language", metavar="CODE", help="What students read: en or ko.  [default: from course.yaml]"
)
unconfined = click.option(
    "--unconfined", is_flag=True, help="Let student code reach files and the network."
)
optional_assignment = click.argument("name", metavar="[ASSIGNMENT]", required=False)
