"""The way in: `nbgrader autograde` passes every notebook to its exporter, which is configurable."""

import atexit
import glob
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.api import Gradebook
from nbgrader.converters.base import NbGraderException
from nbgrader.utils import rmtree
from traitlets import Bool

from autograder.course.bundle import Bundle, build_bundle
from autograder.course.model import Assignment
from autograder.course.secret import confirm_secret
from autograder.course.translations import use_language
from autograder.errors import GraderFault, UserError
from autograder.gradebook.policy import (
    Policy,
    not_applied,
    overlooked_policies,
    read_policy,
    usual_policy_path,
)
from autograder.grading.cache import CACHE_FOLDER, cache_folders
from autograder.grading.engine import Engine
from autograder.integrations.nbgrader import scores
from autograder.integrations.nbgrader.hooks import missing_hooks
from autograder.integrations.nbgrader.links import linked_assignment, read_links
from autograder.integrations.nbgrader.notebooks import graded_notebook
from autograder.kit.text import printable
from autograder.sandbox.setup import Mode

# Formgrader makes an exporter for each click, so the engines of the last run stay warm here.
_engines: dict[tuple[str, Path, bool], Engine] = {}


@atexit.register
def _close_engines(but: tuple[Engine, ...] = ()) -> None:
    for key in [key for key, engine in _engines.items() if engine not in but]:
        _engines.pop(key).close()


@dataclass(frozen=True)
class _Prepared:
    assignment: Assignment
    bundle: Bundle
    engine: Engine
    policy: Policy


class GradingExporter(NotebookExporter):
    """Grades our assignments from the student's files. Any other notebook is left to nbgrader."""

    unconfined = Bool(False, help="Let student code reach files and the network.").tag(config=True)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._converter = options["parent"]
        self._course = self._converter.coursedir
        self._prepared: dict[str, _Prepared] = {}
        # Whatever can fail for the whole class fails now, before --force has removed anything.
        try:
            root = Path(self._course.root).resolve()
            for name, link in read_links(root).assignments.items():
                if folders := self._submitted(name):
                    self._prepared[name] = self._prepare(root, linked_assignment(root, name, link))
                    self._enlist(self._prepared[name].assignment, folders)
        except (UserError, GraderFault, OSError) as error:
            setting = f"Set c.GradingExporter.unconfined = True in {root / 'nbgrader_config.py'}"
            message = str(error).replace("Pass --unconfined", setting)
            self.log.error("%s", message)
            raise NbGraderException(message) from None
        _close_engines(but=tuple(prepared.engine for prepared in self._prepared.values()))

    def _submitted(self, name: str) -> dict[str, str]:
        """By student, this assignment's folders among those that the command names."""
        course, step = self._course, self._course.submitted_directory
        named = course.format_path(step, course.student_id, course.assignment_id)
        pattern = course.format_path(step, "(?P<student>.*)", re.escape(name), escape=True)
        found = (re.fullmatch(pattern, folder) for folder in glob.glob(named))  # noqa: PTH207
        return {match["student"]: match[0] for match in found if match}

    def _prepare(self, root: Path, assignment: Assignment) -> _Prepared:
        with Gradebook(self._course.db_url, self._course.course_id) as book:
            scores.check_gradebook(book, assignment)
            if scores.due_date_differs(book, assignment):
                self.log.warning(
                    "The due date of %s in nbgrader is not the one in course.yaml, and is the one "
                    "that counts. `autograder release` copies that of course.yaml.",
                    assignment.name,
                )
        confirm_secret(assignment)
        bundle, policy = build_bundle(assignment), read_policy(assignment, None)
        for text in overlooked_policies(usual_policy_path(assignment), root):
            self.log.warning("%s", text)
        if text := not_applied(assignment, "nbgrader"):
            self.log.warning("%s", text)
        if missing_hooks(self.config):
            self.log.warning(
                "Scores that you type will get no late penalty. Run `autograder release %s "
                "--format nbgrader` into this course once more, to update its settings.",
                assignment.name,
            )
        key = (bundle.fingerprint, root, self.unconfined)
        if key not in _engines:
            mode: Mode = "none" if self.unconfined else "landlock"
            caches = cache_folders(assignment, root / CACHE_FOLDER / assignment.name)
            _engines[key] = Engine(bundle, mode, [root], caches)
        _engines[key].grade({})
        if self.unconfined:
            self.log.warning("%s is graded without confinement.", assignment.name)
        return _Prepared(assignment, bundle, _engines[key], policy)

    def _enlist(self, assignment: Assignment, folders: dict[str, str]) -> None:
        """Close the gaps through which nbgrader would give a student a wrong zero."""
        converter, course, name = self._converter, self._course, assignment.name
        kept = [*converter.exclude_overwriting.get(name, []), *assignment.student_files]
        converter.exclude_overwriting = {**converter.exclude_overwriting, name: kept}
        if course.notebook_id not in ("*", name):
            return
        for student, folder in folders.items():
            # The driver is never opened, so the files are graded even if it was deleted.
            driver = str(Path(folder, f"{name}.ipynb"))
            others = [path for path in converter.assignments.get(folder, []) if path != driver]
            converter.assignments[folder] = [driver, *others]
            # The graded notebook is written after the scores. Without it, a run was killed here.
            graded = Path(course.format_path(course.autograded_directory, student, name))
            unfinished = graded.is_dir() and not (graded / f"{name}.ipynb").exists()
            if unfinished and course.notebook_id == "*":
                rmtree(str(graded))

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        ids = resources["nbgrader"]
        name, student, path = ids["assignment"], ids["student"], Path(filename)
        if name not in self._prepared or ids["notebook"] != name:
            return super().from_filename(filename, resources, **options)
        resources["output_extension"] = ".ipynb"
        course = self._course
        if path.parent == Path(course.format_path(course.autograded_directory, student, name)):
            # nbgrader's second pass, over what the first returned.
            return path.read_text(encoding="utf-8"), resources
        return self._grade(self._prepared[name], path.parent, student), resources

    def _grade(self, prepared: _Prepared, folder: Path, student: str) -> str:
        assignment = prepared.assignment
        terms = scores.terms_of(student, prepared.assignment, prepared.policy)
        tested, files = scores.grade_folder(folder, student, assignment, prepared.engine, terms)
        with Gradebook(self._course.db_url, self._course.course_id) as book:
            scores.save(book, tested)
        result = scores.settle(self._converter, assignment, student, prepared.policy)
        result.exercises, result.submission = tested.exercises, tested.submission
        for remark in scores.remarks(result, terms):
            self.log.warning("%s: %s", student, printable(remark))
        use_language(assignment)
        return graded_notebook(assignment, prepared.bundle.title, result, files)
