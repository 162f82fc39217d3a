"""autograder.json in an nbgrader course: which assignments are ours, and where they come from."""

import os
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from autograder.course.model import BUNDLED, Assignment, load_course
from autograder.errors import UserError

FILE_NAME = "autograder.json"


class Link(BaseModel):
    # The path of course.yaml, absolute or from the nbgrader course. None is the bundled course.
    course: str | None
    language: str


class Links(BaseModel):
    format: Literal[1] = 1
    assignments: dict[str, Link] = {}


def read_links(root: Path) -> Links:
    path = root / FILE_NAME
    try:
        return Links.model_validate_json(path.read_bytes()) if path.exists() else Links()
    except ValidationError as error:
        raise UserError(
            f"{path} cannot be read: {error.errors()[0]['msg']}. Delete it, and run "
            "`autograder release --format nbgrader` again for each assignment."
        ) from None


def add_link(root: Path, assignment: Assignment) -> None:
    links, path = read_links(root), assignment.course_path
    course: str | None = str(path)
    if path.parent == BUNDLED:
        course = None
    elif path.is_relative_to(root) or root.is_relative_to(path.parent):
        course = os.path.relpath(path, root)  # One folder holds the other, so they move together.
    links.assignments[assignment.name] = Link(course=course, language=assignment.language)
    draft = root / f"{FILE_NAME}.new"
    draft.write_text(links.model_dump_json(indent=2) + "\n", encoding="utf-8")
    draft.replace(root / FILE_NAME)


def linked_assignment(root: Path, name: str, link: Link) -> Assignment:
    path = root / link.course if link.course else BUNDLED
    if not path.exists():
        raise UserError(f"'{name}' came from {path}, which is gone. Mend it in {root / FILE_NAME}.")
    return load_course(path, link.language).assignment(name)
