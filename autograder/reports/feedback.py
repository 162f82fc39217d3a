"""The page for one student: points, named mistakes, pictures and their own code."""

import html
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from autograder.course.deadlines import DAY
from autograder.gradebook.model import StudentResult
from autograder.grading.results import ExerciseResult, skipped_in
from autograder.kit.i18n import _
from autograder.kit.recording.statements import source_text
from autograder.kit.statuses import Status
from autograder.reports.grids import grids
from autograder.reports.pages import render
from autograder.reports.wording import moment

MAX_LINES = 3000
MAX_LINE_LENGTH = 500
LINES_AROUND = 3


@dataclass(frozen=True)
class Listing:
    """A run of lines from one file."""

    file: str
    first: int
    lines: list[str]
    marked: set[int]
    cut: bool = False

    @property
    def escaped(self) -> str:
        """The lines as HTML, one element each. A template loop would double the cost of a page."""
        lines = [f"<span>{line}</span>" for line in html.escape("\n".join(self.lines)).split("\n")]
        for number in self.marked:
            if 0 <= (index := number - self.first) < len(lines):
                lines[index] = f"<mark>{html.escape(self.lines[index])}</mark>"
        return "".join(lines)


def feedback_page(
    result: StudentResult, files: Mapping[str, bytes], title: str, language: str
) -> str:
    # Files that are in doubt may even be another student's.
    in_doubt = result.submission is not None and bool(result.submission.problems)
    return render(
        "feedback.html",
        result=result,
        title=title,
        language=language,
        times=[*times(result)],
        days_late=days_late(result),
        marks=[] if in_doubt else result.marks,
        **(_content([], {}) if in_doubt else _content(as_marked(result), files)),
    )


def as_marked(result: StudentResult) -> list[ExerciseResult]:
    """The exercises, with the points that people gave in place of the tests'."""
    points = result.points
    return [e.model_copy(update={"score": points.get(e.name, e.score)}) for e in result.exercises]


def excerpt(exercise: ExerciseResult, files: Mapping[str, bytes]) -> Listing | None:
    """The lines around the one that is at fault, or where the code stopped."""
    file, line = exercise.line_file or exercise.file, exercise.line
    lines = _lines(files[file]) if line and file in files else []
    if not line or not 1 <= line <= len(lines) or exercise.status == Status.NOT_STARTED:
        return None
    first = max(1, line - LINES_AROUND)
    return Listing(file, first, lines[first - 1 : line + 1], {line})


def listing(file: str, source: bytes, marked: Iterable[int] = ()) -> Listing:
    lines = _lines(source)
    return Listing(file, 1, lines[:MAX_LINES], set(marked), cut=len(lines) > MAX_LINES)


def times(result: StudentResult) -> Iterator[str]:
    if result.due:
        text = _("Due {due}, with your extension.") if result.is_extended else _("Due {due}.")
        yield text.format(due=moment(result.due))
    if result.submitted_at:
        yield _("Handed in {time}.").format(time=moment(result.submitted_at))
    if result.slip_days_left is not None:
        text = _("Slip days: {used} used here, {left} left.")
        yield text.format(used=result.slip_days_used, left=result.slip_days_left)
    if result.attempts > 1:
        text = _("Attempt {number} of {count} is the one that counts.")
        yield text.format(number=result.attempt, count=result.attempts)


def days_late(result: StudentResult) -> str:
    days = math.ceil((result.seconds_late or 0) / DAY) - result.slip_days_used
    return _("Days late: {days}.").format(days=days)


def feedback_fragment(
    exercises: Sequence[ExerciseResult], files: Mapping[str, bytes], cards_only: bool = False
) -> str:
    """The same content as one element, whose styles do not reach the page around it."""
    without = {"listings": [], "skipped": [], "has_table": False} if cards_only else {}
    return render("fragment.html", **_content(exercises, files) | without)


def _content(exercises: Sequence[ExerciseResult], files: Mapping[str, bytes]) -> dict[str, Any]:
    excerpts = {e.name: shown for e in exercises if (shown := excerpt(e, files))}
    listings = [
        listing(
            name, files[name], (n for e in excerpts.values() if e.file == name for n in e.marked)
        )
        for name in sorted(files)
        if name.endswith(".py")
    ]
    return {
        "exercises": exercises,
        # Faults in the idea come first, then edge cases, then remarks on what passed.
        "cards": sorted(
            (e for e in exercises if e.status != Status.PASSED or e.message),
            key=lambda e: (e.status == Status.PASSED, e.fails_only_edges),
        ),
        "has_table": bool(exercises),
        "skipped": skipped_in(exercises),
        "excerpts": excerpts,
        "listings": listings,
        "grids": {e.name: grids(e.picture) for e in exercises if e.picture},
        "labels": {
            Status.PASSED: _("Passed"),
            Status.FAILED: _("Wrong result"),
            Status.ERROR: _("Error"),
            Status.TIMEOUT: _("Out of time"),
            Status.NOT_ALLOWED: _("Not allowed"),
            Status.NOT_STARTED: _("Not started"),
            Status.MISSING: _("Missing"),
        },
    }


def _lines(source: bytes) -> list[str]:
    # Not splitlines: it also breaks at form feeds, which would shift Python's line numbers.
    lines = source_text(source).rstrip().split("\n")
    return [
        line if len(line) <= MAX_LINE_LENGTH else line[:MAX_LINE_LENGTH] + "…" for line in lines
    ]
