"""Reads a notebook with nbgrader's cells, and makes one Python file of it."""

import ast
import json
import re
import warnings
from dataclasses import dataclass, field
from typing import Any

from autograder.course.schema import TAKEN_FILE_NAMES
from autograder.kit.recording.moments import MARK
from autograder.submissions.tree import Unreadable

# Where the written answers of an imported notebook go.
ANSWERS = "answers.md"
# These run the Python that follows them.
TIMING = re.compile(r"(?m)^(\s*)%%?(?:time|timeit|capture)\b[ \t]*")


@dataclass(frozen=True, eq=False)
class CourseCell:
    number: int
    id: str
    source: str
    is_code: bool
    is_answer: bool
    is_test: bool
    is_task: bool
    is_locked: bool
    points: float
    # By name, in base 64.
    attachments: dict[str, str] = field(default_factory=dict)


def course_cells(notebook: bytes) -> list[CourseCell]:
    try:
        return [_cell(*each) for each in enumerate(json.loads(notebook)["cells"], 1)]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Unreadable("is damaged, or is not a notebook") from None


def _cell(number: int, cell: dict[str, Any]) -> CourseCell:
    marks, is_code = cell.get("metadata", {}).get("nbgrader", {}), cell["cell_type"] == "code"
    source = "".join(cell["source"]).replace("\r\n", "\n")
    is_answer, is_task = bool(marks.get("solution")), bool(marks.get("task"))
    attached = cell.get("attachments", {}).items()
    return CourseCell(
        number,
        id=re.sub(r"[^\w-]", "_", str(marks.get("grade_id") or f"cell-{number}"), flags=re.ASCII),
        source=_as_python(source) if is_code else source,
        is_code=is_code,
        is_answer=is_answer,
        is_test=is_code and bool(marks.get("grade")) and not is_answer and not is_task,
        is_task=is_task,
        is_locked=bool(marks.get("locked")),
        points=float(marks.get("points") or 0) * bool(marks.get("grade") or is_task),
        attachments={name: "".join(next(iter(kinds.values()))) for name, kinds in attached},
    )


def _as_python(source: str) -> str:
    """Turns IPython's own lines into comments."""
    if tree_of(source):
        return source
    if (source := TIMING.sub(r"\1", source)).lstrip().startswith("%%"):
        return re.sub(r"(?m)^", "# ", source)
    return re.sub(
        r"(?m)^([ \t]*)([%!][\w./]|\?+\w|[\w.]+\?+$)", lambda at: _comment(*at.groups()), source
    )


def _comment(indent: str, start: str) -> str:
    return f"{indent}pass  # {start}" if indent else f"# {start}"


def tree_of(source: str) -> ast.Module | None:
    """None if it is not Python."""
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(source)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


def file_for(notebook_name: str) -> str:
    stem = re.sub(r"\W", "_", notebook_name.removesuffix(".ipynb"), flags=re.ASCII)
    is_usable = re.match("[A-Za-z]", stem) and f"{stem}.py" not in TAKEN_FILE_NAMES
    return f"{stem}.py" if is_usable and not stem.startswith("test") else f"notebook_{stem}.py"


def in_place_of_a_test(cell_id: str, source: str) -> str:
    """Its mark, and its imports, on which later cells may rely."""
    body = tree.body if (tree := tree_of(source)) else []
    imports = (node for node in body if isinstance(node, ast.Import | ast.ImportFrom))
    needed = (line for line in map(ast.unparse, imports) if not re.search(r"\bnose\b", line))
    return "\n".join([f"{MARK}{cell_id}", *needed])


def written_answers(notebook: bytes) -> bytes:
    cells = (cell for cell in course_cells(notebook) if cell.is_answer and not cell.is_code)
    return "\n\n".join(f"## {cell.id}\n\n{cell.source}" for cell in cells).encode(errors="replace")


def script_of(notebook: bytes) -> bytes:
    cells = (cell for cell in course_cells(notebook) if cell.is_code)
    parts = (in_place_of_a_test(c.id, c.source) if c.is_test else c.source for c in cells)
    return ("\n\n".join(parts) + "\n").encode(errors="replace")
