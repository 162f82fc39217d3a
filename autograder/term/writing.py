"""The term's spreadsheet, page, terminal summary and file for the LMS."""

from functools import partial
from pathlib import Path

from rich.text import Text

from autograder.errors import UserError
from autograder.gradebook.model import State, StudentResult
from autograder.gradebook.store import locked, write
from autograder.integrations.lms.export import FILL, summary_of
from autograder.integrations.lms.upload import Request
from autograder.reports import terminal
from autograder.reports.pages import link_from, render
from autograder.reports.spreadsheet import Cell, csv_of
from autograder.reports.wording import called, number
from autograder.submissions.names import printable
from autograder.term.table import TermTable
from autograder.term.totals import TermGrades


def write_term(term: TermTable) -> None:
    rows: list[list[Cell]] = [
        ["student", "name", "total", *term.outcomes, "dropped", "slip_days_left", "falling_behind"]
    ]
    for each in term.standings:
        scores = (
            p.result.score if p.result and p.state == State.GRADED else p.state for p in each.parts
        )
        dropped = " ".join(part.assignment.name for part in each.parts if part.is_dropped)
        last = [dropped, each.slip_days_left, " ".join(each.worries)]
        rows.append([each.label, each.person.name, each.total, *scores, *last])
    page = render("term.html", term=term, link=partial(link_from, term.root))
    with locked(term.root):
        write(term.root / "term.csv", csv_of(rows))
        write(term.root / "term.html", page.encode(errors="replace"))


def print_term(term: TermTable) -> None:
    console = terminal.plain_console()
    median = f", with a median of {number(term.median)}%" if term.totals else ""
    count = f"{len(term.totals)} of {len(term.standings)}"
    console.print(f"{', '.join(term.outcomes)}: {count} students have a total{median}.")
    rows = [
        [
            terminal.plain(
                called(each.label, {each.label: each.person.name or each.label}), "cyan"
            ),
            Text(" ".join(each.worries)),
        ]
        for each in term.standings
        if each.worries
    ]
    terminal.section(console, f"Falling behind: {len(rows)}", rows)
    terminal.section(
        console, "Needs your eye", [terminal.notice_row(n, term.names) for n in term.notices]
    )
    console.print()
    terminal.print_paths(console, term.root, {"Table": "term.csv", "Page": "term.html"})


def export_term(
    term: TermTable,
    download: Path,
    system: str,
    column: str | None,
    scale: bool,
    zero_missing: bool,
) -> list[str]:
    """Writes the totals into the LMS's file. Returns the lines to show."""
    grades = term.root / f"{system}-term.csv"
    if grades.resolve() == download.resolve():
        raise UserError(f"{download} would be overwritten. Name the file that you downloaded.")
    # Two rows may have one label, and each must then claim the LMS's row, so that neither gets it.
    results = [_as_result(each, zero_missing) for each in term.standings]
    ids = {each.label: each.person.ids for each in term.standings}
    waiting = {
        State.UNMARKED: "Left as it was; one of their assignments has no grade yet",
        State.HELD: "Left as it was; missing work counts as 0 (--zero-missing exports that)",
    }
    upload = FILL[system](download, Request(results, ids, {}, column, scale, waiting=waiting))
    with locked(term.root):
        write(grades, upload.csv())
    return [*map(printable, summary_of(upload, system, grades))]


def _as_result(standing: TermGrades, zero_missing: bool) -> StudentResult:
    result = StudentResult(
        student=standing.label, name=standing.person.name, assignment="term", max_score=100
    )
    if standing.total is None:
        is_excused = all(part.state == State.EXCUSED for part in standing.parts)
        result.state = State.EXCUSED if is_excused else State.UNMARKED
    elif zero_missing or not standing.has_zero_for_nothing:
        result.state, result.score = State.GRADED, standing.total
    return result
