"""What a student is told beside the exercises, where another system draws the page."""

from collections.abc import Iterator

from autograder.gradebook.model import Received, StudentResult
from autograder.kit.i18n import _
from autograder.kit.text import printable
from autograder.reports.feedback import days_late, times
from autograder.reports.wording import signed
from autograder.submissions import Submission


def doubts(sent: Submission | Received | None) -> list[str]:
    """Why the files could not be told, or not be read."""
    return [printable(text) for text in [*sent.problems, sent.refusal] if text] if sent else []


def changes_to_score(result: StudentResult) -> Iterator[str]:
    if result.late_penalty or result.is_extended:
        yield " ".join(times(result))
    if result.late_penalty:
        yield f"{_('Late penalty')}: {signed(-result.late_penalty)}. {days_late(result)}"
    if result.adjustment:
        yield f"{_('From your instructor')}: {signed(result.adjustment)}. {result.reason}"
