"""Runs the tests from a notebook."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from .home.cells import AnswerCells
from .home.hints import hints, lesson_named
from .home.interfaces import InNotebook
from .home.protocol import Unable
from .i18n import _, use
from .plan import Plan
from .spec import AssignmentSpec
from .startup import read_description

FOLDER = Path(__file__).resolve().parent.parent
# None in nbgrader's driver notebook, whose students write in the files.
_cells: AnswerCells | None = None


def use_cells(shell: Any) -> None:
    """Makes the notebook's `%%writefile` cells the one place for the student's code."""
    global _cells
    _cells = _cells or AnswerCells(shell, FOLDER, _spec().student_files)


def hint(exercise: str, number: int = 1) -> None:
    """Show an exercise's hints, up to this one."""
    _spec()
    plan = Plan(FOLDER)
    try:
        lesson = lesson_named(plan, exercise)
        lines = hints(plan, lesson, number, InNotebook().hint(exercise, number + 1))
        print("\n".join(text for text, _style in lines))
    except Unable as problem:
        print(problem, file=sys.stderr)


def check(*exercises: str) -> float | None:
    """Show what pytest says about these exercises, or about all of them."""
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        # nbgrader runs this cell only if the course has lost its link to the grader, and would
        # then score the stubs. It refuses a submission in which a cell earns too many points.
        return float("inf")
    homes = _spec().homes
    needed = {homes[name] for name in exercises or homes if name in homes}
    if _cells and (problems := list(_cells.problems(needed))):
        print("\n".join(problems), file=sys.stderr)
        return None
    # A process of its own: a crash spares the kernel, and the kernel's state spares the tests.
    run = subprocess.run(
        [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "--notebook",
            "--color=yes",
            "-p",
            "no:cacheprovider",
        ]
        + [f"--exercise={name}" for name in exercises],
        cwd=FOLDER,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", "COLUMNS": "80", "PYTHONSAFEPATH": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    text = run.stdout
    if _cells and run.returncode:
        text += _("Each file is a `%%writefile` cell of this notebook. Edit and run that cell.")
    # `nbgrader validate` takes stderr for a failure, and unlike an error it lets "Run all" go on.
    print(text, end="", file=sys.stderr if run.returncode else sys.stdout, flush=True)
    return None


def _spec() -> AssignmentSpec:
    spec = AssignmentSpec.from_dict(read_description(FOLDER)["spec"])
    use(spec.catalogue)
    return spec
