"""nbgrader's kinds of cell, and the notebook that takes the driver's place after grading."""

from collections.abc import Mapping
from html import escape
from typing import Any

import nbformat
from nbformat import NotebookNode

from autograder.course.model import Assignment, Exercise
from autograder.gradebook.model import StudentResult
from autograder.grading.results import skipped_in
from autograder.integrations.jupyter import check_call, code_cell, notebook_text, text_cell
from autograder.integrations.remarks import changes_to_score, doubts
from autograder.kit.i18n import _
from autograder.kit.statuses import Status
from autograder.reports.feedback import feedback_fragment

# A task cell worth no points. nbgrader has no comment box on a grade cell, so it provides one.
OVERALL = "overall-comments"


def graded_notebook(
    assignment: Assignment, title: str, result: StudentResult, files: Mapping[str, bytes]
) -> str:
    """Builds the graded notebook afresh, so that nothing in the student's reaches a browser."""
    content = [text_cell(f"# {title}"), *_notices(result)]
    if skipped := skipped_in(result.exercises):
        content.append(_box("alert-info", skipped))
    by_name = {exercise.name: exercise for exercise in result.exercises}
    for exercise in assignment.exercises:
        content.append(cell := grade_cell(exercise))
        outcome = by_name.get(exercise.name)
        if outcome and (outcome.status != Status.PASSED or outcome.message):
            _showing(cell, feedback_fragment([outcome], files, cards_only=True))
    if files:
        content.append(_panel(feedback_fragment([], files)))
    heading = f"## {_('Comments and adjustments')}"
    content.append(text_cell(heading, **locked(OVERALL, task=True, points=0)))
    return notebook_text(content)


def renew_notices(notebook: NotebookNode, result: StudentResult) -> None:
    """Makes a graded notebook say what holds after manual scores and changes of policy."""

    def is_notice(cell: NotebookNode) -> bool:
        shown = (output.get("data", {}).get("text/html", "") for output in cell.get("outputs", []))
        return any(html.startswith('<div class="alert alert-warning">') for html in shown)

    title, *rest = notebook.cells
    notebook.cells = [title, *_notices(result), *(cell for cell in rest if not is_notice(cell))]


def _notices(result: StudentResult) -> list[NotebookNode]:
    notices = [*changes_to_score(result)]
    if result.score is None:
        held = _("Your instructor needs to look at your submission before it gets a grade.")
        notices += [held, *doubts(result.submission)]
    return [_box("alert-warning", notices)] if notices else []


def _box(kind: str, texts: list[str]) -> NotebookNode:
    paragraphs = "".join(f"<p>{escape(text)}</p>" for text in texts)
    return _panel(f'<div class="alert {kind}">{paragraphs}</div>')


def grade_cell(exercise: Exercise) -> NotebookNode:
    remark = _("{file}, {points} points").format(file=exercise.file, points=f"{exercise.points:g}")
    source = f"{check_call(exercise.name)}  # {remark}"
    return code_cell(source, **locked(exercise.name, grade=True, points=exercise.points))


def locked(name: str, **more: Any) -> dict[str, Any]:
    fixed = {"schema_version": 3, "grade": False, "solution": False, "locked": True}
    return {"nbgrader": {**fixed, "grade_id": name, **more}}


def _panel(html: str) -> NotebookNode:
    """Shows HTML as a cell's output, since Markdown would reinterpret the student's text."""
    return _showing(code_cell("", transient={"remove_source": True}), html)


def _showing(cell: NotebookNode, html: str) -> NotebookNode:
    cell.outputs.append(nbformat.v4.new_output("display_data", {"text/html": html}))
    return cell
