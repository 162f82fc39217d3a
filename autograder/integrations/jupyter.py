"""Builds notebooks."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Any

import nbformat
from nbformat import NotebookNode

STAMP_FORMAT = 1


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


def released_notebook(cells: Sequence[NotebookNode]) -> str:
    """A notebook that carries a hash of its cells, by which a later release knows it."""
    stamp = {"format": STAMP_FORMAT, "sha256": _digest(cell.source for cell in cells)}
    return notebook_text(cells, autograder=stamp)


def is_untouched(notebook: bytes) -> bool:
    """Whether it is a released notebook that has been opened and run, at most."""
    try:
        data = json.loads(notebook)
        sources = ("".join(cell["source"]) for cell in data["cells"])
        return bool(data["metadata"]["autograder"]["sha256"] == _digest(sources))
    except (ValueError, KeyError, TypeError):
        return False


def _digest(sources: Iterable[str]) -> str:
    # Running the last cell adds an empty one.
    return hashlib.sha256(json.dumps([*filter(None, sources)]).encode()).hexdigest()
