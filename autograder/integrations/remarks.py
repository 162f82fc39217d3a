"""What a student is told beside the exercises, where another system draws the page."""

import math
from collections.abc import Iterator

from autograder.course.deadlines import DAY
from autograder.gradebook.model import Received, StudentResult
from autograder.kit.i18n import _
from autograder.kit.text import printable
from autograder.reports.wording import moment, signed
from autograder.submissions import Submission


def doubts(sent: Submission | Received | None) -> list[str]:
    """Why the files could not be told, or not be read."""
    return [printable(text) for text in [*sent.problems, sent.refusal] if text] if sent else []


def changes_to_score(result: StudentResult) -> Iterator[str]:
    if result.late_penalty and result.due:
        days = math.ceil((result.seconds_late or 0) / DAY)
        cause = _("Due {due}. Days late: {days}.").format(due=moment(result.due), days=days)
        yield f"{_('Late penalty')}: {signed(-result.late_penalty)}. {cause}"
    if result.adjustment:
        yield f"{_('From your instructor')}: {signed(result.adjustment)}. {result.reason}"
