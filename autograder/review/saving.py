"""Turns each form of the review page into files of the marks folder, or refuses it whole."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError
from werkzeug.datastructures import MultiDict

from autograder.course.questions import RubricItem
from autograder.errors import UserError
from autograder.gradebook.marks import (
    Mark,
    SavedDecision,
    SavedItem,
    Signed,
    marks_locked,
    revision,
    save,
    what_it_says,
)
from autograder.gradebook.model import StudentResult
from autograder.gradebook.policy import terms_for
from autograder.review.desk import Desk
from autograder.submissions.tables import parse_number

Form = MultiDict[str, str]
Writes = Iterator[tuple[Path, Signed | None]]


class Overtaken(UserError):
    """Somebody else has saved the same thing since the form was shown."""


class Saving:
    def __init__(self, desk: Desk, form: Form) -> None:
        self._desk, self._marks, self._form = desk, desk.marks(), form
        now = datetime.now(UTC).replace(microsecond=0)
        self._signature: dict[str, Any] = {"by": desk.by, "at": now}

    def question(self, name: str) -> Writes:
        result, most = self._work(), self._desk.assignment.questions[name].points
        rubric, chosen = dict(self._marks.rubrics[name]), self._form.getlist("item")
        for key in [*self._form.getlist("shown"), ""]:
            if item := self._item(name, key):
                chosen += [] if key else [key := secrets.token_hex(3)]
                rubric[key] = item
                yield self._marks.item_path(name, key), item
        points, chosen = self._points(most), [key for key in rubric if key in chosen]
        if points is None and chosen and max(rubric[key].points for key in chosen) <= 0:
            # The start is stored, so that no later change to an item can turn the sum around.
            points = "full" if any(rubric[key].points for key in chosen) else None
        yield from self._mark(result, name, points=points, items=chosen)

    def exercise(self, name: str) -> Writes:
        result = self._work()
        if not (exercise := result.settled.get(name)):
            raise UserError(f"{name} has not been tested for this student.")
        points = self._points(exercise.max_score)
        tested = None if points is None else exercise.score
        yield from self._mark(
            result, name, points=points, tested=tested, items=self._form.getlist("item")
        )

    def group(self, name: str) -> Writes:
        """One credit for those who are ticked. The others get an empty mark, as looked at."""
        form, key = self._form, self._form.get("credit", "")
        members = zip(form.getlist("student"), form.getlist("work"), strict=True)
        results = [self._work(student, work) for student, work in members]
        own = {r.student: self._marks.on(r.student, r.digest).get(name, Mark()) for r in results}
        if not key and any(mark.items for mark in own.values()):
            raise Overtaken(f"This group has got credit meanwhile. Not saved: {form.get('text ')}")
        item = self._item(name, key)
        if item and not 0 <= item.points <= (most := results[0].settled[name].max_score):
            raise UserError(f"Credit for {name} is from 0 to {most:g} points.")
        if item:
            key = key or secrets.token_hex(3)
            yield self._marks.item_path(name, key), item
        elif not key:
            raise UserError("Write a comment. The students see it.")
        for result in results:
            items, has_it = own[result.student].items, result.student in form.getlist("ticked")
            if has_it == (result.student in form.getlist("had")):
                has_it = key in items  # Not changed on this form.
            items = [other for other in items if other != key] + [key] * has_it
            mark = own[result.student].model_copy(update={"items": items})
            if items != own[result.student].items or not mark.by:
                yield from self._for_the_team(result, name, mark.model_copy(update=self._signature))

    def decision(self) -> Writes:
        form, student = self._form, self._form["student"]
        current = self._marks.decision(self._desk.result(student).student)
        typed: dict[str, Any] = {
            key: form.get(key, "").strip() for key in ("due", "submitted", "reason")
        }
        typed |= {key: self._number(key) for key in ("extra_days", "score")}
        picked = [path for key in form if key.startswith("use ") for path in form.getlist(key)]
        typed["use"] = [*dict.fromkeys([*form.getlist("use"), *picked])]
        decision = SavedDecision(
            **{k: v for k, v in typed.items() if v not in ("", None)}, **self._signature
        )
        terms_for(self._desk.assignment, decision)
        if self._is_a_change(decision, current, form["seen"]):
            yield self._marks.decision_path(student), decision if decision.decided else None

    def _work(self, student: str = "", work: str = "") -> StudentResult:
        result = self._desk.result(student or self._form["student"])
        if result.digest != (work or self._form["work"]):
            raise Overtaken(
                f"Other work of {result.student} counts now. Look at it, and save again."
            )
        return result

    def _mark(self, result: StudentResult, name: str, **parts: Any) -> Writes:
        comment = self._form.get("comment", "").replace("\r\n", "\n").strip()
        mark = Mark(**parts, comment=comment, **self._signature)
        current = self._marks.on(result.student, result.digest).get(name)
        if self._is_a_change(mark, current, self._form["seen"]):
            yield from self._for_the_team(result, name, None if mark.is_empty else mark)

    def _for_the_team(self, result: StudentResult, name: str, mark: Mark | None) -> Writes:
        for member in self._desk.sharing(result):
            yield self._marks.mark_path(member.student, member.digest, name), mark

    def _item(self, name: str, key: str) -> SavedItem | None:
        """The item as it is typed, if that is new or changed."""
        text, points = (
            " ".join(self._form.get(f"text {key}", "").split()),
            self._number(f"points {key}"),
        )
        if not key and not text and points is None:
            return None
        if not text:
            raise UserError("Write what the points are for. The students see it.")
        current = self._marks.rubrics[name].get(key)
        if key and not current:
            raise UserError("That item is no longer in the rubric.")
        question = self._desk.assignment.questions.get(name)
        listed = question.rubric.get(key) if question else None
        item = SavedItem(points=points or 0, text=text, replaces=listed, **self._signature)
        return (
            item if not key or self._is_a_change(item, current, self._form[f"seen {key}"]) else None
        )

    @staticmethod
    def _is_a_change(typed: Signed, current: Signed | RubricItem | None, seen: str) -> bool:
        if revision(typed) in (seen, revision(current)):
            return False
        if revision(current) != seen:
            by = getattr(current, "by", "") or "Somebody"
            what = what_it_says(current) or "cleared"
            raise Overtaken(
                f"{by} has saved this meanwhile ({what}). Yours is below and is not saved. Save "
                "again to replace theirs."
            )
        return True

    def _points(self, most: float) -> float | Literal["full"] | None:
        if self._form.get("points", "").strip().lower() == "full":
            return "full"
        points = self._number("points")
        if points is not None and not 0 <= points <= most:
            raise UserError(f"Give from 0 to {most:g} points, not {points:g}.")
        return points

    def _number(self, key: str) -> float | None:
        text = self._form.get(key, "").strip()
        return parse_number(text) if text else None


def as_edited(form: Form) -> Form:
    """Without the items that were left alone, so that showing it again undoes nobody's change."""
    edited = MultiDict(form)
    for key in (*form.getlist("shown"), *form.getlist("credit")):
        with suppress(ValueError, KeyError):
            item = RubricItem(points=parse_number(form[f"points {key}"]), text=form[f"text {key}"])
            if revision(item) == form[f"seen {key}"]:
                del edited[f"points {key}"], edited[f"text {key}"]
    return edited


def submit(desk: Desk, form: Form, writes_of: Callable[[Saving], Writes]) -> None:
    with marks_locked(desk.assignment, desk.root):
        try:
            writes = [*writes_of(Saving(desk, form))]
        except ValidationError as error:
            problem = error.errors()[0]
            cause = problem["msg"].replace("Value error,", "It")
            raise UserError(f"Not saved. {' '.join(map(str, problem['loc']))} {cause}") from None
        except ValueError as error:
            raise UserError(f"Not saved: {error}") from None
        for path, content in writes:
            save(path, content)
