"""Builds notebooks."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

import nbformat
from nbformat import NotebookNode

from autograder.authoring.guide import LABS_GUIDE
from autograder.authoring.prose import translate_markdown
from autograder.authoring.release import build_release
from autograder.course.bundle import HANDOUT, read_text
from autograder.course.model import Assignment
from autograder.course.translations import use_language
from autograder.kit.i18n import _
from autograder.kit.submit import due_text

IMPORT_CHECK = "from _kit.notebook import check"


def release_with_check(assignment: Assignment) -> dict[str, bytes]:
    """A folder release in which IMPORT_CHECK works. Also switches to its language."""
    files = build_release(assignment)
    use_language(assignment)
    return files | {"_kit/notebook.py": Path(__file__).with_name("check.py").read_bytes()}


def handout_sections(assignment: Assignment) -> list[str]:
    """Without the guide that a folder's handout ends with, which is about the terminal."""
    path = assignment.exercises_dir / HANDOUT
    text = translate_markdown(read_text(path), _) if path.exists() else f"# {assignment.name}"
    sections = [""]
    for part in re.split(r"(?m)^(?=## )", text):
        if sections[-1].count("```") % 2:  # A comment in a code block is no heading.
            sections[-1] += part
        else:
            sections.append(part)
    return [section.strip() for section in sections if section.strip()]


def due_sentence(assignment: Assignment) -> str:
    if assignment.due is None:
        return ""
    return _("Due: **{due}**").format(due=due_text(assignment.due.isoformat()))


def how_to_get_a_hint(assignment: Assignment) -> str:
    command = f"!python check.py hint {assignment.exercises[0].name}"
    return _("For a hint, run a cell like `{command}`.").format(command=command)


def where_the_labs_are(released: Mapping[str, bytes], folder: str) -> str:
    text = _("When your tests pass, see your code at work in the ungraded labs: {link}")
    path = PurePosixPath(folder, LABS_GUIDE)
    return text.format(link=f"[{path}]({path})") if LABS_GUIDE in released else ""


def check_call(*exercises: str) -> str:
    arguments = [f'"{name}"' for name in exercises]
    if len(line := f"check({', '.join(arguments)})") <= 80:
        return line
    return "\n".join(["check(", *(f"    {argument}," for argument in arguments), ")"])


def text_cell(*paragraphs: str, **metadata: Any) -> NotebookNode:
    source = "\n\n".join(filter(None, paragraphs))
    cell: NotebookNode = nbformat.v4.new_markdown_cell(source, metadata=metadata)
    return cell


def code_cell(source: str, **metadata: Any) -> NotebookNode:
    cell: NotebookNode = nbformat.v4.new_code_cell(source, metadata=metadata)
    return cell


def notebook_text(cells: Sequence[NotebookNode], **metadata: Any) -> str:
    for number, cell in enumerate(cells, start=1):
        cell.id = f"cell-{number}"  # Not random, so that a release can be made again.
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata |= {"kernelspec": kernel, "language_info": {"name": "python"}}
    notebook = nbformat.v4.new_notebook(cells=list(cells), metadata=metadata)
    return f"{nbformat.writes(notebook)}\n"
