"""A term's results folders, which lie side by side, and the slip days that pass between them."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from autograder.course.model import Assignment, Course, load_course
from autograder.errors import UserError
from autograder.gradebook.building import sender
from autograder.gradebook.model import StudentResult
from autograder.gradebook.outcome import Notice
from autograder.gradebook.register import Person, follow, people_in
from autograder.gradebook.store import as_path, load_results, read_gradebook


def in_order_of_due_dates(course: Course) -> list[Assignment]:
    return sorted(
        course.assignments.values(), key=lambda a: a.due.timestamp() if a.due else math.inf
    )


def results_folders(parent: Path, course: Course, names: Sequence[str]) -> dict[str, Path]:
    """Those of these assignments, in the order of `names`. Another course's are passed over."""
    found: dict[str, Path] = {}
    for folder in sorted(path.parent for path in parent.glob("*/gradebook.json")):
        book = read_gradebook(folder)
        if not book or book.assignment not in names:
            continue
        if as_path(book.course) == course.path or not as_path(book.course).exists():
            if first := found.get(book.assignment):
                raise UserError(
                    f"{first} and {folder} both hold the results of '{book.assignment}'. Move one "
                    f"out of {parent}."
                )
            found[book.assignment] = folder
    return {name: found[name] for name in names if name in found}


def people_of(folder: Path, results: Sequence[StudentResult]) -> list[Person]:
    senders, book = [*map(sender, results)], read_gradebook(folder)
    return people_in(book.assignment, senders, book.roster) if book else []


class Neighbours:
    """The assignments that are due before and after one, with their results folders."""

    def __init__(self, assignment: Assignment, out: Path) -> None:
        course, self._parent = load_course(assignment.course_path), out.resolve().parent
        self._name, order = assignment.name, in_order_of_due_dates(course)
        at = [each.name for each in order].index(assignment.name)
        before, after = (
            [a.name for a in part if _takes_slip_days(a)] for part in (order[:at], order[at + 1 :])
        )
        self.earlier = results_folders(self._parent, course, before)
        self.later = results_folders(self._parent, course, after)
        self._missing = [name for name in before if name not in self.earlier]

    def slip_days_used(self, people: list[Person]) -> tuple[Mapping[str, int], list[Notice]]:
        """In the earlier assignments, by the id that `people` have in this one."""
        classes, used = {self._name: people}, Counter[tuple[str, str]]()
        for name, folder in self.earlier.items():
            results = load_results(folder)
            classes[name] = people_of(folder, results)
            used.update({(name, r.student): r.slip_days_used for r in results})
        everyone, notices = follow(classes)
        if self._missing:
            notices.append(
                Notice(
                    f"Slip days used on {', '.join(self._missing)} are not counted: {self._parent} "
                    "has no results of that. Grade it into a folder there, or give it "
                    "`most_slip_days: 0`."
                )
            )
        here = (person for person in everyone if self._name in person.known_as)
        return {
            p.known_as[self._name]: sum(used[k] for k in p.known_as.items()) for p in here
        }, notices


def _takes_slip_days(assignment: Assignment) -> bool:
    return assignment.due is not None and assignment.most_slip_days != 0
