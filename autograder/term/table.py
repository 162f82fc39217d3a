"""Brings a term's results folders up to date, and joins them into one table."""

import statistics
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from autograder.batch.run import rescore
from autograder.batch.term_folder import in_order_of_due_dates, people_of, results_folders
from autograder.course.model import Course, load_course
from autograder.errors import UserError
from autograder.gradebook.outcome import Notice, Outcome
from autograder.gradebook.register import follow
from autograder.gradebook.store import as_path, read_gradebook
from autograder.integrations.lms.export import refuse_old_points
from autograder.term.totals import TermGrades, standing_of


@dataclass(frozen=True)
class TermTable:
    course: Course
    root: Path
    # By assignment, in the order of the due dates.
    outcomes: dict[str, Outcome]
    standings: list[TermGrades]
    notices: list[Notice]

    @property
    def totals(self) -> list[float]:
        return [each.total for each in self.standings if each.total is not None]

    @property
    def median(self) -> float | None:
        return statistics.median(self.totals) if self.totals else None

    @property
    def names(self) -> dict[str, str]:
        return {id_: name for each in self.outcomes.values() for id_, name in each.names.items()}


def read_term(root: Path, course_path: Path | None) -> TermTable:
    books = {path.parent: read_gradebook(path.parent) for path in root.glob("*/gradebook.json")}
    courses = sorted({book.course for book in books.values() if book})
    if not courses:
        raise UserError(
            f"{root} has no results folder in it. Grade each assignment with --out "
            "results/NAME, and name results here."
        )
    if len(courses) > 1 and not course_path:
        raise UserError(f"{root} holds results of {' and '.join(courses)}. Give --course.")
    course = load_course(course_path or as_path(courses[0]))
    folders = results_folders(root, course, [each.name for each in in_order_of_due_dates(course)])
    if not folders:
        raise UserError(f"{root} holds no results of {course.path}.")
    outcomes = {
        name: rescore(folder, course.path, may_test=False, alone=True)
        for name, folder in folders.items()
    }
    for outcome in outcomes.values():
        refuse_old_points(outcome)
    everyone, notices = follow({name: people_of(o.root, o.results) for name, o in outcomes.items()})
    results = {(name, r.student): r for name, outcome in outcomes.items() for r in outcome.results}
    assignments, now = [outcome.assignment for outcome in outcomes.values()], datetime.now(UTC)
    standings = [standing_of(p, assignments, results, course.drop_lowest, now) for p in everyone]
    for folder in sorted(books.keys() - folders.values()):
        notices.append(Notice(f"Left out: {folder} is not of an assignment of {course.path}."))
    for each in course.assignments.values():
        if each.name not in folders and each.due and each.due < now and each.weight:
            notices.append(
                Notice(f"Left out: {each.name} was due, and {root} has no results of it.")
            )
    for name, outcome in outcomes.items():
        urgent = (notice for notice in outcome.notices if notice.urgent and not notice.lines)
        notices += (replace(notice, text=f"{name}: {notice.text}") for notice in urgent)
    standings.sort(key=lambda standing: (standing.person.id, standing.person.name))
    return TermTable(course, root, outcomes, standings, notices)
