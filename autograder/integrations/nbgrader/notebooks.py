"""The driver notebook that students get, and the one that takes its place after grading."""

from collections.abc import Mapping
from html import escape
from typing import Any

import nbformat
from nbformat import NotebookNode

from autograder.course.model import Assignment, Exercise
from autograder.gradebook.model import StudentResult
from autograder.integrations.notebook import cells
from autograder.integrations.notebook.cells import check_call, code_cell, text_cell
from autograder.integrations.notices import changes_to_score, doubts
from autograder.kit.i18n import _
from autograder.reports.feedback import feedback_fragment

# A task cell worth no points. nbgrader has no comment box on a grade cell, so it provides one.
OVERALL = "overall-comments"


def driver_notebook(assignment: Assignment, released: Mapping[str, bytes]) -> str:
    files = ", ".join(f"`{file}`" for file in assignment.student_files)
    content = [
        *map(text_cell, cells.handout_sections(assignment)),
        text_cell(
            f"## {_('How to work in this notebook')}",
            _(
                "Write your code in {files}, beside this notebook, and save. Then run the next "
                "cell once, and an exercise's cell to test it. Code in this notebook is not graded."
            ).format(files=files),
            cells.how_to_get_a_hint(assignment),
            cells.where_the_labs_are(released, "."),
        ),
        code_cell(cells.IMPORT_CHECK, **_locked("set-up")),
        *map(_grade_cell, assignment.exercises),
        text_cell(
            f"## {_('Handing in')}",
            _("Press Submit in the Assignment List, or run `nbgrader submit {name}`.").format(
                name=assignment.name
            ),
            cells.due_sentence(assignment),
            **_locked(OVERALL, task=True, points=0),
        ),
    ]
    return cells.notebook_text(content)


def graded_notebook(
    assignment: Assignment, title: str, result: StudentResult, files: Mapping[str, bytes]
) -> str:
    """Made afresh, so that nothing in the student's notebook reaches a grade or a browser."""
    content = [text_cell(f"# {title}")]
    notices = list(changes_to_score(result))
    if result.score is None:
        held = _("Your instructor needs to look at your submission before it gets a grade.")
        notices += [held, *doubts(result)]
    if notices:
        paragraphs = "".join(f"<p>{escape(notice)}</p>" for notice in notices)
        content.append(_panel(f'<div class="alert alert-warning">{paragraphs}</div>'))
    by_name = {exercise.name: exercise for exercise in result.exercises}
    for exercise in assignment.exercises:
        content.append(cell := _grade_cell(exercise))
        outcome = by_name.get(exercise.name)
        if outcome and (outcome.status != "passed" or outcome.message):
            _showing(cell, feedback_fragment([outcome], files, cards_only=True))
    if files:
        listings = feedback_fragment([], files).replace("<details>", "<details open>")
        content.append(_panel(listings))
    heading = f"## {_('Comments and adjustments')}"
    content.append(text_cell(heading, **_locked(OVERALL, task=True, points=0)))
    return cells.notebook_text(content)


def _grade_cell(exercise: Exercise) -> NotebookNode:
    remark = _("{file}, {points} points").format(file=exercise.file, points=f"{exercise.points:g}")
    source = f"{check_call(exercise.name)}  # {remark}"
    return code_cell(source, **_locked(exercise.name, grade=True, points=exercise.points))


def _locked(name: str, **more: Any) -> dict[str, Any]:
    fixed = {"schema_version": 3, "grade": False, "solution": False, "locked": True}
    return {"nbgrader": {**fixed, "grade_id": name, **more}}


def _panel(html: str) -> NotebookNode:
    """An output, since Markdown would reinterpret the student's text."""
    return _showing(code_cell("", transient={"remove_source": True}), html)


def _showing(cell: NotebookNode, html: str) -> NotebookNode:
    cell.outputs.append(nbformat.v4.new_output("display_data", {"text/html": html}))
    return cell
