"""The marks folder: what people have decided on the review page, one small file each.

rubric/NAME/ITEM.yaml              an item of a question, or credit for a group on an exercise
students/ID/WORK/NAME.yaml         a mark. WORK starts the hash of the files that it is for
students/ID/decision.yaml          an extension, or how a held submission is settled
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import yaml
from filelock import FileLock
from pydantic import BeforeValidator, Field

from autograder.course.model import BUNDLED, Assignment
from autograder.course.questions import RubricItem
from autograder.course.schema import as_list
from autograder.course.yaml_files import FormatOne, Name, Strict, read_yaml
from autograder.errors import UserError
from autograder.gradebook.policy import Decision
from autograder.gradebook.store import as_path, as_text, folder_names, write

LONGEST_COMMENT = 10_000
WORK_DIGITS = 12


class Signed(Strict):
    format: FormatOne = 1
    by: str = ""
    at: datetime | None = None


class Mark(Signed):
    # A question: what its items are added to. An exercise: its score, whatever the tests gave.
    points: Literal["full"] | Annotated[float, Field(ge=0)] | None = None
    items: Annotated[list[Name], BeforeValidator(as_list)] = []
    comment: str = Field(default="", max_length=LONGEST_COMMENT)
    # An exercise: what the tests gave at the time.
    tested: float | None = None

    @property
    def is_empty(self) -> bool:
        return self.points is None and not self.items and not self.comment


class SavedItem(Signed, RubricItem):
    # The item of course.yaml that this changes. A later change there takes over again.
    replaces: RubricItem | None = None


class SavedDecision(Signed, Decision):
    pass


Saved = TypeVar("Saved", bound=Signed)


class Marks:
    """One assignment's marks, as they are on disk when this is made."""

    def __init__(self, assignment: Assignment, results: Path) -> None:
        self.root = _root(assignment, results)
        # By student, their ids on the roster. Until their work comes in, the first is their id.
        self.other_ids: Mapping[str, Sequence[str]] = {}
        self.rubrics = self._read_rubrics(assignment)
        # By the student's folder; the marks also by work and name.
        self._decisions = {
            as_text(path.parent.name): _read(path, SavedDecision)
            for path in self.root.glob("students/*/decision.yaml")
        }
        self._marks: dict[str, dict[str, dict[str, Mark]]] = defaultdict(lambda: defaultdict(dict))
        for path in self.root.glob("students/*/*/[!.]*.yaml"):
            student, work = as_text(path.parents[1].name), path.parent.name
            self._marks[student][work][path.stem] = _read(path, Mark)

    def _read_rubrics(self, assignment: Assignment) -> dict[str, dict[str, RubricItem]]:
        rubrics: dict[str, dict[str, RubricItem]] = defaultdict(dict)
        rubrics |= {name: dict(each.rubric) for name, each in assignment.questions.items()}
        saved = {path: _read(path, SavedItem) for path in self.root.glob("rubric/*/[!.]*.yaml")}
        for path, item in sorted(saved.items()):
            rubric = rubrics[path.parent.name]
            if rubric.get(path.stem) in (None, item.replaces):
                rubric[path.stem] = item
        return rubrics

    def on(self, student: str, digest: str) -> dict[str, Mark]:
        """The marks for the work with this digest, by question or exercise."""
        return self._marks.get(_folder(student), {}).get(digest[:WORK_DIGITS], {})

    def on_other_work(self, student: str, digest: str) -> Iterator[tuple[str, Mark]]:
        for work, marks in self._marks.get(_folder(student), {}).items():
            yield from marks.items() if work != digest[:WORK_DIGITS] else ()

    def decision(self, student: str) -> SavedDecision | None:
        return self._decisions.get(self._decided_under(student))

    def of_nobody_among(self, students: list[str]) -> list[str]:
        strays = self._marks.keys() - map(_folder, students)
        return sorted(strays | self._decisions.keys() - map(self._decided_under, students))

    def mark_path(self, student: str, digest: str, name: str) -> Path:
        folder = self.root / "students" / as_path(_folder(student))
        return folder / digest[:WORK_DIGITS] / f"{name}.yaml"

    def decision_path(self, student: str) -> Path:
        return self.root / "students" / as_path(self._decided_under(student)) / "decision.yaml"

    def _decided_under(self, student: str) -> str:
        folders = map(_folder, (student, *self.other_ids.get(student, ())[:1]))
        return next((folder for folder in folders if folder in self._decisions), _folder(student))

    def item_path(self, name: str, item: str) -> Path:
        return self.root / "rubric" / name / f"{item}.yaml"


@contextmanager
def marks_locked(assignment: Assignment, results: Path) -> Iterator[None]:
    """Keeps other markers waiting, from reading a mark to saving it."""
    root = _root(assignment, results)
    root.mkdir(parents=True, exist_ok=True)
    with FileLock(root / ".lock"):
        write(root / ".gitignore", b".*\n")
        yield


def save(path: Path, content: Signed | None) -> None:
    """None takes it back. Call it under `marks_locked`."""
    if content is None:
        path.unlink(missing_ok=True)
        return
    data = {"format": content.format, **content.model_dump(mode="json", exclude_defaults=True)}
    write(path, yaml.safe_dump(data, allow_unicode=True, sort_keys=False).encode())


def what_it_says(saved: Strict | None) -> str:
    """Its content on one line, whoever saved it and when."""
    said = (
        saved.model_dump(exclude_defaults=True, exclude={"by", "at", "replaces"}) if saved else {}
    )
    said |= {"items": ", ".join(sorted(said["items"]))} if "items" in said else {}
    return " ".join("; ".join(f"{key}: {value}" for key, value in said.items()).split())


def revision(saved: Strict | None) -> str:
    """What a form carries, to tell whether somebody else has saved since it was shown."""
    return hashlib.sha256(what_it_says(saved).encode(errors="replace")).hexdigest()[:16]


def _root(assignment: Assignment, results: Path) -> Path:
    course = assignment.course_path.parent
    return results / "marks" if course == BUNDLED else course / "marks" / assignment.name


def _folder(student: str) -> str:
    return folder_names(student)[0]


def _read(path: Path, shape: type[Saved]) -> Saved:
    if any(line.startswith(b"<<<<<<< ") for line in path.read_bytes().splitlines()):
        raise UserError(f"Two people changed {path}, and git shows both. Keep one of them.")
    return read_yaml(path, shape)
