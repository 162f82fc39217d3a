"""What reading a download gives."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

DownloadKind = Literal["folder", "canvas", "moodle", "nbgrader", "pattern"]
System = Literal["canvas", "moodle"]


@dataclass(frozen=True)
class LmsIds:
    """What the LMS needs to give a grade and feedback to the right student."""

    system: System
    # Canvas's user id (anon_... under anonymous grading), or Moodle's participant id. Empty for a
    # member of a team whose own id is unknown.
    user: str
    # Canvas only: the id and the name of one file that the student uploaded.
    attachment: str | None = None
    attachment_name: str | None = None


@dataclass(frozen=True)
class Candidate:
    """A file or notebook cell that could be the wanted `file`."""

    file: str
    path: str
    data: bytes


@dataclass(frozen=True)
class Submission:
    # NFC, usable as a folder name, and distinct from every other id in any letter case.
    id: str
    name: str = ""
    # By expected file name: the content, undecoded, and the path that it came from.
    files: dict[str, bytes] = field(default_factory=dict)
    taken: dict[str, str] = field(default_factory=dict)
    submitted_at: datetime | None = None
    # Canvas's LATE flag. False says "on time" only where `lms.system` is "canvas".
    late: bool = False
    lms: LmsIds | None = None
    # Each needs a person's decision. Until then the score may be too low and is not a grade.
    problems: tuple[str, ...] = ()
    # Worth showing to the instructor, but the score stands.
    notes: tuple[str, ...] = ()
    # Why nothing was read: a limit was passed, or the archive is unreadable.
    refusal: str | None = None
    # What the instructor can choose from, and by wanted file the problems and notes that a choice
    # would settle.
    candidates: tuple[Candidate, ...] = ()
    remarks_by_file: dict[str, list[str]] = field(default_factory=dict)
    # The version of the release that it was made with, if it says.
    release: str = ""

    @property
    def held(self) -> bool:
        return bool(self.problems or self.refusal)


@dataclass(frozen=True)
class Intake:
    kind: DownloadKind
    submissions: tuple[Submission, ...]
    # For the instructor, about the download as a whole: entries that belong to no student.
    notices: tuple[str, ...] = ()
