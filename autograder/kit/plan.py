"""The order in which a student meets the exercises, and where each one is taught."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

from .spec import AssignmentSpec
from .startup import missing_or_damaged, read_spec, read_workspace

PLAN_PATH, PLAN_FORMAT = "_kit/plan.json", 1


@dataclass(frozen=True)
class Lesson:
    """An exercise's place in the course."""

    name: str
    file: str
    # Its assignment's folder in a workspace. Empty in a release, which holds one assignment.
    folder: str = ""
    section: str = ""
    minutes: int = 0
    # From the handouts: examples of the calls that the exercise needs.
    examples: list[str] = field(default_factory=list, compare=False)

    @property
    def key(self) -> str:
        return f"{self.folder}/{self.name}".lstrip("/")

    @property
    def path(self) -> str:
        return f"{self.folder}/{self.file}".lstrip("/")


def pack_plan(lessons: Sequence[Lesson]) -> bytes:
    plan = {"format": PLAN_FORMAT, "lessons": [*map(asdict, lessons)]}
    return json.dumps(plan, indent=1, ensure_ascii=False).encode()


class Plan:
    def __init__(self, top: Path) -> None:
        """`top` is the folder of check.py."""
        self.top, self.is_workspace = top, bool(read_workspace(top))
        try:
            listed = json.loads((top / PLAN_PATH).read_bytes())["lessons"]
            self.lessons = [Lesson(**each) for each in listed]
        except (OSError, ValueError, KeyError, TypeError):
            sys.exit(missing_or_damaged(top / PLAN_PATH))
        self.folders = list(dict.fromkeys(lesson.folder for lesson in self.lessons))

    def spec(self, folder: str) -> AssignmentSpec:
        return _spec(self.top / folder)

    def lessons_in(self, folder: str) -> list[Lesson]:
        return [lesson for lesson in self.lessons if lesson.folder == folder]


def plan_around(folder: Path) -> Plan | None:
    """The plan that holds this folder. A course's own exercises folder has none."""
    tops = (top for top in (folder, folder.parent) if (top / PLAN_PATH).is_file())
    return next(map(Plan, tops), None)


@cache
def _spec(folder: Path) -> AssignmentSpec:
    return AssignmentSpec.from_dict(read_spec(folder))
