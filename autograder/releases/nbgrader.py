"""Makes an nbgrader course, or adds an assignment to one."""

import contextlib
import os
import re
import sys
import sysconfig
from collections.abc import Mapping
from datetime import UTC
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook, MissingEntry
from nbgrader.apps.baseapp import NbGrader
from sqlalchemy.exc import SQLAlchemyError
from traitlets.config.loader import PyFileConfigLoader

from autograder.course.files import HANDOUT
from autograder.course.model import Assignment
from autograder.errors import UserError
from autograder.integrations.jupyter import check_call, code_cell, released_notebook, text_cell
from autograder.integrations.nbgrader.hooks import missing_hooks, taken_hooks
from autograder.integrations.nbgrader.links import FILE_NAME, add_link, read_links
from autograder.integrations.nbgrader.notebooks import OVERALL, grade_cell, locked
from autograder.kit.home.overview import version_line
from autograder.kit.i18n import _
from autograder.releases import notebook_texts as texts
from autograder.releases.contents import build_release, spec_in
from autograder.releases.folder import foreign_file, write_folder

CONFIG = "nbgrader_config.py"
NEW_CONFIG = """\
c = get_config()  # noqa: F821

{course_id}
# Students and you must name the same folder, and everyone must be able to write to it.
# c.Exchange.root = "/srv/nbgrader/exchange"
"""
HOOKS_COMMENT = f"\n# nbgrader hands the assignments in {FILE_NAME} to the autograder package.\n"


def release(assignment: Assignment, out: Path) -> str:
    if out.is_file():
        raise UserError(f"{out} is a file. Give --out the folder of the nbgrader course.")
    name, folder = assignment.name, out.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    # nbgrader finds its settings, and reads the paths in them, from the current folder.
    with contextlib.chdir(folder):
        course, settings = _settings(folder)
        root = Path(course.root).resolve()
        source = Path(course.format_path(course.source_directory, ".", name)).resolve()
        read_links(root)
        if foreign := foreign_file(source):
            raise UserError(
                f"{source} holds {foreign}, which `autograder release` did not write, or which "
                "was edited since. Move it away first."
            )
        files = build_release(assignment)
        files[f"{name}.ipynb"] = _driver_notebook(assignment, files).encode()
        files[HANDOUT] = "\n\n".join(texts.handout_sections(assignment)).encode() + b"\n"
        del files["README.html"]  # nbgrader would publish any page here as a notebook's feedback.

        config = b""
        if not (folder / CONFIG).exists():
            line = "" if course.course_id else f"c.CourseDirectory.course_id = {_id(folder)!r}\n"
            config = NEW_CONFIG.format(course_id=line).encode()
            course.course_id = course.course_id or _id(folder)
        _enter_in_gradebook(course, assignment)
        write_folder(files, source)
        add_link(root, assignment)
        if hooks := missing_hooks(settings):
            config += "".join([HOOKS_COMMENT, *hooks]).encode()
        with (folder / CONFIG).open("ab") as file:
            file.write(config)
    notes = (
        f"\nThis course sets {setting}. After you type scores or edit policy.yaml, run "
        "`nbgrader autograde --force` to bring the late penalties up to date."
        for setting in taken_hooks(settings).values()
    )
    return (
        f"Released {name} in {source}: the reference earns full marks and the stubs 0.\n"
        f"Next, in {out}:\n"
        f"    nbgrader generate_assignment {name} --force\n"
        f"    nbgrader release_assignment {name}{''.join(notes)}"
    )


def _driver_notebook(assignment: Assignment, released: Mapping[str, bytes]) -> str:
    files = ", ".join(f"`{file}`" for file in assignment.student_files)
    sections = list(map(text_cell, texts.handout_sections(assignment)))
    content = [
        *sections[:1],
        text_cell(
            f"## {_('How to work in this notebook')}",
            _(
                "Write your code in {files}, beside this notebook, and save. Below the handout, "
                "run the first code cell once, and an exercise's cell to test it. Code in this "
                "notebook is not graded."
            ).format(files=files),
            texts.how_to_get_a_hint(assignment),
            texts.how_to_try_examples(assignment),
            texts.where_the_labs_are(released, "."),
        ),
        *sections[1:],
        code_cell(texts.IMPORT_CHECK, **locked("set-up")),
        *map(grade_cell, assignment.exercises),
        # nbgrader cannot remove a cell once it has graded it, so this one stays, worth nothing.
        *(
            code_cell(f"# {each.name}: {_('dropped')}", **locked(each.name, grade=True, points=0))
            for each in assignment.dropped
        ),
        code_cell(f"{check_call()}  # {_('Total')}"),
        text_cell(
            f"## {_('Handing in')}",
            _("Press Submit in the Assignment List, or run `nbgrader submit {name}`.").format(
                name=assignment.name
            ),
            texts.due_sentence(assignment),
            version_line(spec_in(released).version),
            **locked(OVERALL, task=True, points=0),
        ),
    ]
    return released_notebook(content)


def _settings(folder: Path) -> tuple[Any, Any]:
    """nbgrader's CourseDirectory, and all its settings."""
    path, own_root = folder / CONFIG, False
    if path.exists():
        try:
            own_root = "root" in PyFileConfigLoader(str(path)).load_config().CourseDirectory
        except Exception as error:  # nbgrader would go on without the file.
            raise UserError(f"{path} fails with {error!r}. Mend it first.") from None
    app, search_path = NbGrader(log_level="ERROR"), list(sys.path)
    app.initialize([])
    sys.path[:] = search_path
    if Path(app.coursedir.root).resolve() != folder and not own_root:
        raise UserError(
            f"nbgrader's own settings put the course in {app.coursedir.root}. Give --out that "
            f"folder, or set c.CourseDirectory.root in {path}."
        )
    if setting := taken_hooks(app.config).get("Autograde"):
        raise UserError(
            f"This course sets {setting}, and grading needs that setting. Remove it, or use a "
            "course of its own for these assignments."
        )
    return app.coursedir, app.config


def _id(folder: Path) -> str:
    return re.sub(r"[^\w-]+", "_", folder.name)


def _enter_in_gradebook(course: Any, assignment: Assignment) -> None:
    due = {"duedate": assignment.due.astimezone(UTC).replace(tzinfo=None)} if assignment.due else {}
    # nbgrader makes a gradebook by running `alembic`, and this environment may not be activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    try:
        with Gradebook(course.db_url, course.course_id) as book:
            with contextlib.suppress(MissingEntry):
                _check_cells_stay(book.find_assignment(assignment.name), assignment)
            book.update_or_create_assignment(assignment.name, **due)
    except SQLAlchemyError as error:
        raise UserError(
            f"nbgrader's gradebook cannot be used: {str(error).splitlines()[0]}. If it is from an "
            "older nbgrader, back it up and run `nbgrader db upgrade`."
        ) from None


def _check_cells_stay(entry: Any, assignment: Assignment) -> None:
    graded = {c.name for n in entry.notebooks if n.name == entry.name for c in n.grade_cells}
    listed = {exercise.name for exercise in (*assignment.exercises, *assignment.dropped)}
    if entry.submissions and graded != listed:
        raise UserError(
            f"nbgrader has already graded '{entry.name}' with other exercises, and cannot add or "
            f"remove one now. `nbgrader db assignment remove {entry.name} --force` discards those "
            "grades, manual ones too; then release again. An exercise with `dropped: true` needs "
            "none of that."
        )
