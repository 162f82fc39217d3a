"""Tells what kind of source an instructor has brought, and drafts the assignment."""

from collections.abc import Sequence
from pathlib import Path

from autograder.errors import UserError
from autograder.importing.attribution import attribute_tests
from autograder.importing.draft import Draft
from autograder.importing.folder import FolderImport
from autograder.importing.layout import is_test_file
from autograder.importing.notebook import NotebookImport
from autograder.importing.source import SourceFolder, some


def read_draft(path: Path, name: str, given: Sequence[str], hidden: Sequence[str]) -> Draft:
    if path.is_file() and path.suffix != ".ipynb":
        raise UserError(f"{path} is no notebook. Name the folder with the solutions and the tests.")
    source = SourceFolder(path if path.is_dir() else path.parent)
    notebooks = [path.name] if path.is_file() else _notebooks_in(source)
    if notebooks:
        if given or hidden:
            raise UserError("--given and --hidden are for a folder. A notebook's cells say both.")
        draft = NotebookImport(source, notebooks, name).draft
    else:
        draft = FolderImport(source, name, given, hidden).draft
        attribute_tests(draft)
    for text, names in {
        "These are hidden": draft.hidden,
        "These data files are released": draft.data,
        "No code uses these, so they were not copied": source.unused() * path.is_dir(),
    }.items():
        draft.assumptions += [f"{text}: {some(names)}."] * bool(names)
    draft.assumptions.append(
        f"Students may use {', '.join(['the standard library', 'NumPy', *draft.libraries])}."
    )
    return draft


def _notebooks_in(source: SourceFolder) -> list[str]:
    """nbgrader's notebooks at its top, unless it has pytest tests."""
    if any(map(is_test_file, source.paths)):
        return []
    notebooks = (path for path in source.paths if path.endswith(".ipynb") and "/" not in path)
    return [path for path in notebooks if b'"nbgrader"' in (source.folder / path).read_bytes()]
