"""From a download to one Submission per student."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from autograder.course.model import Assignment
from autograder.errors import UserError
from autograder.submissions.choose import Choice
from autograder.submissions.collect import Collection, Found
from autograder.submissions.documents import with_documents
from autograder.submissions.layout import HandedIn, find_layout, own_name
from autograder.submissions.limits import Refused
from autograder.submissions.model import Intake, Submission
from autograder.submissions.names import listed, printable, student_id
from autograder.submissions.timestamps import parse_timestamp
from autograder.submissions.tree import Node, Unreadable, node_at
from autograder.submissions.wanted import Wanted

_LONGEST_TIMESTAMP = 100
_LONGEST_RELEASE_NOTE = 1000


def read_submissions(source: Path, assignment: Assignment, id_pattern: str | None = None) -> Intake:
    """Read a class."""
    wanted = Wanted(assignment)
    with ExitStack() as stack:
        try:
            layout = find_layout(_existing(source), wanted, _compile(id_pattern), stack)
        except Unreadable as error:
            raise UserError(f"{source} {error}.") from None
        students: dict[str, list[HandedIn]] = defaultdict(list)
        for entry in layout.entries:
            students[student_id(entry.owner).casefold()].append(entry)
        if not students:
            raise UserError(
                " ".join([f"{source} holds no submission.", *layout.notices])
                + " Expected a folder, zip or notebook for each student, a Canvas or Moodle"
                " download, or nbgrader's submitted folder. For other names, give --id-pattern."
            )
        submissions = [_read(students[key], wanted, documents=True) for key in sorted(students)]
    return Intake(layout.kind, tuple(submissions), tuple(layout.notices))


def read_submission(path: Path, assignment: Assignment) -> Submission:
    """Read the code in one student's folder, zip or notebook."""
    node = _existing(path)
    shown = "" if node.kind == "folder" else node.name
    entry = HandedIn(own_name(node), shown, node)
    return _read([entry], Wanted(assignment), documents=False)


def _existing(path: Path) -> Node:
    try:
        return node_at(path)
    except OSError as error:
        raise UserError(f"{path} cannot be opened: {error.strerror}.") from None


def _compile(id_pattern: str | None) -> re.Pattern[str] | None:
    try:
        return re.compile(printable(id_pattern)) if id_pattern else None
    except re.error as error:
        raise UserError(
            f"The id pattern '{id_pattern}' is not a regular expression: {error}. "
            r"For an id of ten digits, write '(\d{10})'."
        ) from None


def _read(entries: list[HandedIn], wanted: Wanted, documents: bool) -> Submission:
    student = _identify(entries)
    if stamp := entries[0].timestamp:
        student = _with_time(student, stamp, wanted.assignment)
    try:
        with ExitStack() as stack:
            collection = Collection([(entry.path, entry.node) for entry in entries], stack)
            if collection.unopened and not collection.files:
                raise Refused(" ".join(collection.unopened[:5]))
            sent = _with_code(student, Choice(collection, wanted))
            sent = replace(sent, release=_release_in(collection.files))
            return with_documents(sent, collection.files, wanted) if documents else sent
    except Refused as refusal:
        return replace(student, refusal=str(refusal))


def _release_in(files: Sequence[Found]) -> str:
    """The version that `check.py submit` noted. It sets no grade, so a damaged note is none."""
    for node in (file.node for file in files if file.node.name == "release.json"):
        if node.size <= _LONGEST_RELEASE_NOTE:
            with suppress(Unreadable, ValueError, LookupError, TypeError, RecursionError):
                return printable(str(json.loads(node.read())["version"]))[:40]
    return ""


def _with_code(student: Submission, choice: Choice) -> Submission:
    return replace(
        student,
        files=choice.files,
        taken=choice.taken,
        problems=(*student.problems, *choice.problems),
        notes=(*student.notes, *choice.notes),
        candidates=tuple(choice.candidates),
        remarks_by_file=choice.remarks_by_file,
    )


def _identify(entries: list[HandedIn]) -> Submission:
    """Whose the entries are, before any is opened."""
    names = [entry.lms for entry in entries if entry.lms]
    ids = sorted((name.ids for name in names if name.ids), key=lambda ids: not ids.attachment)
    paths = listed([entry.path for entry in entries])
    problems, notes = [], [name.note for name in names if name.note]
    if len({entry.owner for entry in entries}) > 1 or len({each.user for each in ids}) > 1:
        problems.append(f"These give the same id, and may be from different students: {paths}.")
    elif len(entries) > 1 and sum(e.node.kind == "folder" or e.node.is_zip for e in entries) > 1:
        notes += [] if names else [f"Read as one submission: {paths}."]
    return Submission(
        id=student_id(entries[0].owner),
        name=names[0].person if names else "",
        late=any(name.late for name in names),
        lms=ids[0] if ids else None,
        problems=tuple(problems),
        notes=tuple(notes),
    )


def _with_time(student: Submission, stamp: Node, assignment: Assignment) -> Submission:
    try:
        if stamp.kind != "file" or stamp.size > _LONGEST_TIMESTAMP:
            raise ValueError
        text = stamp.read().decode("utf-8-sig").strip()
        time = parse_timestamp(text, assignment.timezone) if text else None
    except (ValueError, Unreadable):
        doubt = (
            "timestamp.txt cannot be read, so lateness is unknown. Expected a time such as "
            "2026-03-05 14:41:07 UTC. A zone such as KST needs 'timezone' in course.yaml."
        )
        if assignment.due:
            return replace(student, problems=(*student.problems, doubt))
        return replace(student, notes=(*student.notes, doubt))
    return replace(student, submitted_at=time)
