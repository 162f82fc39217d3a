"""`nbgrader generate_feedback` and `export`, after the policy is applied to today's scores."""

from pathlib import Path
from typing import Any

import nbformat
from nbconvert.exporters import HTMLExporter
from nbgrader.converters.base import NbGraderException
from nbgrader.plugins import CsvExportPlugin

from autograder.course.model import Assignment
from autograder.course.translations import use_language
from autograder.errors import UserError
from autograder.gradebook.policy import Policy, read_policy
from autograder.integrations.nbgrader import scores
from autograder.integrations.nbgrader.links import linked_assignment, read_links
from autograder.integrations.nbgrader.notebooks import renew_notices
from autograder.kit.text import printable
from autograder.reports.feedback import feedback_page


def _ours(root: str, names: set[str]) -> dict[str, tuple[Assignment, Policy]]:
    """Those of these assignments that are ours, each with its policy."""
    folder = Path(root).resolve()
    links = read_links(folder).assignments
    found = (linked_assignment(folder, name, links[name]) for name in links if name in names)
    return {assignment.name: (assignment, read_policy(assignment, None)) for assignment in found}


class FeedbackExporter(HTMLExporter):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._converter = options["parent"]
        names = {Path(folder).name for folder in self._converter.assignments}
        try:
            self._ours = _ours(self._converter.coursedir.root, names)
        except UserError as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    def from_notebook_node(
        self, nb: nbformat.NotebookNode, resources: Any = None, **options: Any
    ) -> Any:
        ids = resources["nbgrader"]
        if ids["assignment"] in self._ours and ids["notebook"] == ids["assignment"]:
            assignment, policy = self._ours[ids["assignment"]]
            result = scores.settle(self._converter, assignment, ids["student"], policy)
            use_language(assignment)
            if result.score is None:  # nbgrader's page would say "Score: 0.0".
                resources["output_extension"] = ".html"
                return feedback_page(result, {}, assignment.name, assignment.language), resources
            renew_notices(nb, result)
        return super().from_notebook_node(nb, resources, **options)


class GradesExporter(CsvExportPlugin):  # type: ignore[misc]
    def export(self, gradebook: Any) -> None:
        try:
            self._settle(gradebook)
        except UserError as error:
            self.parent.fail("%s", error)
        gradebook.db.expire_all()
        super().export(gradebook)

    def _settle(self, gradebook: Any) -> None:
        names = {*map(str, self.assignment)} or {each.name for each in gradebook.assignments}
        for name, (assignment, policy) in _ours(self.parent.coursedir.root, names).items():
            notebooks = gradebook.notebook_submissions(name, name)
            for student in [notebook.student.id for notebook in notebooks]:
                if scores.settle(self.parent, assignment, student, policy).score is None:
                    self.log.warning("%s, %s: %s", name, printable(student), scores.HELD)
