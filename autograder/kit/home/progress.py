"""How each exercise stands, and which one the student is at. It is kept between commands."""

import contextlib
import json
import os
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..plan import Lesson, Plan
from ..recording.definitions import Definitions
from ..statuses import Status
from .folder import CONTENTS, digest, read_sources, released_digests
from .protocol import RunReport, Standing

PROGRESS_PATH, PROGRESS_FORMAT = ".progress.json", 1
UNTOUCHED = Standing(Status.NOT_STARTED)


@dataclass
class _Stored:
    """Losing it costs one run of the tests."""

    format: int = PROGRESS_FORMAT
    # By a file's path: a hash of all that its exercises were last tested with.
    tested: dict[str, str] = field(default_factory=dict)
    # The rest is by Lesson.key.
    standings: dict[str, Standing] = field(default_factory=dict)
    code: dict[str, str] = field(default_factory=dict)
    hints_shown: dict[str, int] = field(default_factory=dict)
    last_worked_on: str = ""


class Progress:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._released = released_digests(plan.top)
        self._version = read_sources(plan.top, [CONTENTS]).get(CONTENTS, b"")
        self._stored = _Stored()
        self._reload()

    def sources(self, folder: str) -> dict[str, bytes]:
        return read_sources(self.plan.top / folder, self.plan.spec(folder).files)

    def standing(self, lesson: Lesson) -> Standing:
        return self._stored.standings.get(lesson.key, UNTOUCHED)

    def status(self, lesson: Lesson) -> Status:
        return self.standing(lesson).status

    def current(self) -> Lesson | None:
        """The first exercise that does not pass, from the one last worked on. None at the end."""
        lessons, keys = self.plan.lessons, [lesson.key for lesson in self.plan.lessons]
        at = keys.index(key) if (key := self._stored.last_worked_on) in keys else 0
        left = (each for each in lessons[at:] + lessons[:at] if self.status(each) != Status.PASSED)
        if not (lesson := min(left, key=self._is_optional, default=None)):
            return None
        # A fault in what it calls comes first.
        faulty = self.standing(lesson).fix_first
        callees = (each for each in self.plan.lessons_in(lesson.folder) if each.name in faulty)
        return next(callees, lesson)

    def _is_optional(self, lesson: Lesson) -> bool:
        """Extra credit that is not begun must not hold up the rest."""
        is_extra = self.plan.spec(lesson.folder).exercises[lesson.name].extra_credit
        return is_extra and not self.is_started(lesson)

    def is_started(self, lesson: Lesson) -> bool:
        return self.status(lesson) != Status.NOT_STARTED

    def untested(self, folder: str, sources: Mapping[str, bytes]) -> set[str]:
        """The files whose stored standings may no longer hold."""
        return {
            lesson.file
            for lesson in self.plan.lessons_in(folder)
            if self._stored.tested.get(lesson.path, "") != self._tested_with(lesson, sources)
        }

    def note(self, folder: str, sources: Mapping[str, bytes], report: RunReport) -> list[Lesson]:
        """Stores how its exercises stand, and returns those that pass and did not before."""
        standings = report.standings
        self._reload()  # Another terminal may have asked for a hint.
        stored = self._stored
        files = {file: Definitions(sources.get(file, b"")) for file in self.plan.spec(folder).files}
        changed, mended = [], []
        for lesson in (each for each in self.plan.lessons_in(folder) if each.name in standings):
            before, now = self.status(lesson), standings[lesson.name].status
            code = digest(files[lesson.file].code(lesson.name).encode())
            if now != before or code != stored.code.get(lesson.key, code):
                changed.append(lesson)
            if now == Status.PASSED != before:
                mended.append(lesson)
            stored.standings[lesson.key], stored.code[lesson.key] = standings[lesson.name], code
            is_final = not report.is_searching
            stored.tested[lesson.path] = self._tested_with(lesson, sources) if is_final else "?"
        failing = [e for e in changed if self.is_started(e) and self.status(e) != Status.PASSED]
        if changed:
            stored.last_worked_on = (failing[0] if failing else changed[-1]).key
        self._write()
        return mended

    def start_over(self, lesson: Lesson) -> None:
        self._stored.hints_shown.pop(lesson.key, None)
        self._stored.last_worked_on = lesson.key
        self._write()

    def hints_shown(self, lesson: Lesson) -> int:
        return self._stored.hints_shown.get(lesson.key, 0)

    def note_hints(self, lesson: Lesson, count: int) -> None:
        self._stored.hints_shown[lesson.key] = max(count, self.hints_shown(lesson))
        self._write()

    def _tested_with(self, lesson: Lesson, sources: Mapping[str, bytes]) -> str:
        """A hash of its file and of those that it may import. Empty while the file is a stub."""
        if digest(sources.get(lesson.file, b"")) == self._released.get(lesson.path):
            return ""
        files = [lesson.file]
        for file in files:
            words = re.findall(rb"\w+", sources.get(file, b""))
            files += [f for f in sources if f not in files and Path(f).stem.encode() in words]
        return digest(b"\0".join([self._version, *(sources.get(file, b"") for file in files)]))

    def _reload(self) -> None:
        with contextlib.suppress(OSError, ValueError, TypeError, KeyError, AttributeError):
            stored = _Stored(**(plain := json.loads((self.plan.top / PROGRESS_PATH).read_bytes())))
            stored.standings = {
                key: Standing(Status(each["status"]), list(each["fix_first"]), str(each["fault"]))
                for key, each in plain["standings"].items()
            }
            if stored.format == PROGRESS_FORMAT:
                self._stored = stored

    def _write(self) -> None:
        draft = self.plan.top / f"{PROGRESS_PATH}.{os.getpid()}"
        with contextlib.suppress(OSError):  # In a read-only folder every command tests afresh.
            draft.write_text(json.dumps(asdict(self._stored)), encoding="utf-8")
            draft.replace(self.plan.top / PROGRESS_PATH)
