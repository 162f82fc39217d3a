"""The class list: a table of one's own, a Canvas gradebook or a Moodle grading worksheet."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError
from autograder.submissions.model import Submission, System
from autograder.submissions.names import listed, name_keys
from autograder.submissions.tables import Row, Table, header_key, read_table

_NUMBER_HEADERS = ("student id", "학번", "student number", "student no", "ID number", "SID")
# The columns that identify a student come first, in the order in which one is taken as the id.
_ID_COLUMNS = {
    "participant": ("Identifier", "식별자"),
    "number": (*_NUMBER_HEADERS, "ID 번호", "학생 번호", "학번/사번", "학번(ID)"),
    "id": ("id", "user id", "아이디"),
    "sis": ("SIS User ID",),
    "canvas": ("canvas user id",),
    "login": ("SIS Login ID", "username", "login", "login id", "netid", "사용자 아이디"),
    "student": ("student", "학생"),
    "email": ("email address", "email", "이메일 주소", "이메일"),
}
COLUMNS = {
    "number": _ID_COLUMNS["number"],  # First, as the column to ask for when there is no header.
    **_ID_COLUMNS,
    "name": ("name", "full name", "student name", "전체 이름", "성명", "이름", "학생명"),
    "first": ("first name", "given name"),
    "last": ("last name", "surname", "family name", "성"),
    "section": ("section",),
    "team": (*("team", "team name", "group", "group name", "pair"), *("조", "팀", "모둠", "그룹")),
}
_PARTICIPANT = re.compile(r"(?:participant|참가자) ?([0-9]+)", re.IGNORECASE)
# What Moodle, or a person, writes for a student who works alone.
_NO_TEAM = re.compile(
    "|na|none|solo|alone|없음|개인|defaultgroup|기본모둠|기본그룹|nogroups?|notamemberofanygroup"
)
# Rows that Canvas, or a person, puts among the students.
_NOT_A_STUDENT = re.compile(r"pointspossible|studenttest|totals?|sum|합계|총계|총\d+명|계")


@dataclass(frozen=True)
class RosterStudent:
    id: str
    name: str = ""
    # The student's other ids, one for each such column and empty where the cell is.
    aliases: tuple[str, ...] = ()
    line: int = 0
    # The LMS whose own number `id` is.
    system: System | None = None
    team: str = ""


@dataclass(frozen=True)
class Roster:
    students: tuple[RosterStudent, ...]

    @property
    def system(self) -> System | None:
        return self.students[0].system if self.students else None


def read_roster(path: Path) -> Roster:
    roster = roster_in(read_table(path, COLUMNS))
    if not roster.students:
        raise UserError(f"{path} lists no student below its header.")
    return roster


def roster_in(table: Table) -> Roster:
    """The students of a table that was read with COLUMNS among its columns."""
    keys = [key for key in _ID_COLUMNS if table.has(key)]
    if not keys:
        raise UserError(f"{table.path} has no column of ids. Head it 'student id' or '학번'.")
    # "Student" holds the name where another column holds the id, as in Canvas.
    student_is_name = keys[0] != "student" and not table.has("name")
    keys = [key for key in keys if key != "student" or not student_is_name]
    # Canvas puts the name, in one column or two, ahead of its id, and the section after it.
    at = table.columns
    is_canvas = keys[0] == "id" and 0 < at["id"] < at.get("section", 0) and not table.has("name")
    is_moodle = any(_PARTICIPANT.fullmatch(row["participant"]) for row in table.rows)
    system: System | None = "moodle" if is_moodle else "canvas" if is_canvas else None
    students: dict[str, RosterStudent] = {}
    for row in table.rows:
        name = _name(row, student_is_name)
        id_, *aliases = (_id(table, row, key) for key in keys)
        if any(_NOT_A_STUDENT.fullmatch(header_key(text)) for text in (id_, name)):
            continue
        if not id_ and name:
            raise UserError(f"{table.path}, line {row.line}: {name} has no id. Fill it in.")
        first = students.get(id_.casefold())
        if first and first.name != name:
            raise UserError(
                f"{table.path}: lines {first.line} and {row.line} give the id {id_} to both "
                f"{first.name} and {name}."
            )
        if header_key(id_) and not first:  # A rule of dashes is nobody.
            team = "" if _NO_TEAM.fullmatch(header_key(row["team"])) else _id(table, row, "team")
            students[id_.casefold()] = RosterStudent(
                id_, name, tuple(aliases), row.line, system, team
            )
    return Roster(tuple(students.values()))


def _name(row: Row, student_is_name: bool) -> str:
    if row["name"] and row["last"] and row["last"] not in row["name"].split():
        return f"{row['last']} {row['name']}"  # Beside 성, 이름 is the given name.
    in_parts = f"{row['first']} {row['last']}".strip()
    return row["name"] or (row["student"] if student_is_name else "") or in_parts


def _id(table: Table, row: Row, key: str) -> str:
    text = row[key]
    if key == "participant" and (participant := _PARTICIPANT.fullmatch(text)):
        return participant[1]
    if re.fullmatch(r"\d[.,]\d+E\+\d+", text, re.IGNORECASE):
        raise UserError(
            f"{table.path}, line {row.line}: a spreadsheet has rounded an id to {text}. Download "
            "the file again, or format that column as text before saving."
        )
    # What spreadsheets make of a number, and what people write to stop them.
    if wrapped := re.fullmatch(r'="(.*)"|\'(\d.*)|(\d+)[.,]0+', text):
        return wrapped[wrapped.lastindex or 0]
    return text


@dataclass(frozen=True)
class RosterMatch:
    # By submission id.
    students: dict[str, RosterStudent]
    absent: list[RosterStudent]
    strangers: list[str]
    notices: list[str]


def match_roster(
    roster: Roster,
    submissions: Iterable[Submission],
    other_ids: Mapping[str, Sequence[str]] | None = None,
    by_name: bool = True,
) -> RosterMatch:
    """Who sent what. `other_ids` gives, by submission id, more ids to try for it."""
    senders = list(submissions)
    index = _Index(roster, [sender.id for sender in senders])
    matched: dict[str, RosterStudent] = {}
    for sender in senders:
        if student := index.find(sender, (other_ids or {}).get(sender.id, ())):
            matched[sender.id] = student
    notices = []
    if by_name and (named := _match_names(roster, senders, matched)):
        pairs = [f"{id_} is {student.id}" for id_, student in named.items()]
        notices.append(f"Matched to the roster by name alone: {listed(pairs, most=10)}.")
        matched |= named
    ids_of: dict[RosterStudent, list[str]] = defaultdict(list)
    for id_, student in matched.items():
        ids_of[student].append(id_)
    notices += [
        f"{listed(ids)} are all the roster's student {student.id}."
        for student, ids in ids_of.items()
        if len(ids) > 1
    ]
    absent = [student for student in roster.students if student not in ids_of]
    strangers = [sender.id for sender in senders if sender.id not in matched]
    return RosterMatch(matched, absent, strangers, notices)


class _Index:
    """Finds a student by any of their ids."""

    def __init__(self, roster: Roster, sent: list[str]) -> None:
        self._system = roster.system
        self._columns: dict[int, dict[str, list[RosterStudent]]] = defaultdict(dict)
        for student in roster.students:
            for column, id_ in enumerate((student.id, *student.aliases)):
                for key in {id_.casefold(), loose(id_)} - {""}:
                    self._columns[column].setdefault(key, []).append(student)
        self._hits = {
            column: sum(id_.casefold() in ids for id_ in sent)
            for column, ids in self._columns.items()
        }

    def find(self, sender: Submission, other_ids: Sequence[str]) -> RosterStudent | None:
        lms = sender.lms
        if lms and lms.user and lms.system == self._system:
            return self._only(self._columns[0].get(lms.user, []))
        in_name = numbers_in(sender.name) if lms else []
        for id_ in filter(None, (*in_name, sender.id, *other_ids)):
            for key in (id_.casefold(), loose(id_)):
                if columns := [column for column, ids in self._columns.items() if key in ids]:
                    # One student's Canvas id can be another's student number. Trust the column
                    # that fits most of the class.
                    most = max(self._hits[column] for column in columns)
                    best = [column for column in columns if self._hits[column] == most]
                    return self._only([s for column in best for s in self._columns[column][key]])
        return None

    @staticmethod
    def _only(students: list[RosterStudent]) -> RosterStudent | None:
        return students[0] if len(set(students)) == 1 else None


def numbers_in(name: str) -> list[str]:
    """Korean sites put the student number into the name that an LMS shows."""
    return re.findall(r"[0-9][0-9-]{4,}[0-9]", name)


def loose(id_: str) -> str:
    """A number without the leading zeros and hyphens that spreadsheets and Canvas drop."""
    return "#" + id_.replace("-", "").lstrip("0") if re.fullmatch("[0-9-]+", id_) else ""


def _match_names(
    roster: Roster, senders: list[Submission], matched: Mapping[str, RosterStudent]
) -> dict[str, RosterStudent]:
    """Pairs by name, where it is one student's and one submission's and both are still free."""
    bearers: dict[str, set[RosterStudent]] = defaultdict(set)
    for student in roster.students:
        for key in name_keys(student.name):
            bearers[key].add(student)
    candidates = {
        sender.id: set().union(*(bearers[key] for key in name_keys(sender.name or sender.id)))
        for sender in senders
        # The LMS's own number is final: a namesake with another number is another person.
        if sender.id not in matched and not (sender.lms and sender.lms.system == roster.system)
    }
    claims = Counter([*matched.values(), *(s for found in candidates.values() for s in found)])
    return {
        id_: student
        for id_, found in candidates.items()
        for student in found
        if len(found) == 1 and claims[student] == 1
    }
