"""`check.py watch`: tests each file that is saved, and leads on to the next exercise."""

import time
from collections.abc import Iterator

from ..i18n import _
from ..plan import Lesson
from ..spec import PUBLIC_SEEDS
from ..statuses import Status
from .console import BLANK, RULE, Line, show
from .overview import Remark, bar, next_step, praise
from .progress import Progress
from .protocol import RunReport, StepBegun
from .runner import Runner

# The files are read and compared. Notifications do not cross from Windows to WSL, and some drives
# keep times to the nearest two seconds.
POLL_SECONDS = 0.04


def watch(progress: Progress, after_a_pass: Remark) -> None:
    show([(_("Loading the libraries. This can take a few seconds, once."), "light")])
    watcher = _Watcher(progress, after_a_pass)
    try:
        while True:
            watcher.take_a_turn()
    finally:
        watcher.keep_runners()


class _Watcher:
    """Tests one assignment at a time. All that it holds is by the assignment's folder."""

    def __init__(self, progress: Progress, after_a_pass: Remark) -> None:
        self._progress, self._plan, self._after_a_pass = progress, progress.plan, after_a_pass
        self._sources = {folder: progress.sources(folder) for folder in self._plan.folders}
        self._runners: dict[str, Runner] = {}
        self._mended: list[Lesson] = []
        self._told: StepBegun | None = None
        here = (progress.current() or self._plan.lessons[-1]).folder
        # The files that wait for a report. The last assignment here is the one under way.
        self._waiting = {here: self._own_files(here)} | {
            folder: files
            for folder, sources in self._sources.items()
            if folder != here and (files := progress.untested(folder, sources))
        }
        self._begin()

    def take_a_turn(self) -> None:
        if not self._waiting:
            time.sleep(POLL_SECONDS)
            self._note_saves()
            return
        runner = self._runners[folder := next(reversed(self._waiting))]
        report = runner.poll(POLL_SECONDS)
        if self._note_saves():
            return
        if report:
            self._take(folder, report)
        elif (step := runner.slow_step()) and step != self._told:
            self._told = step
            text = _("{name} is still running. If it is an endless loop, fix it and save.")
            show([(text.format(name=step.name), "yellow")])

    def keep_runners(self, *folders: str) -> None:
        """Has torch loaded for these assignments, and for no other: each copy is large."""
        for folder in self._runners.keys() - set(folders):
            self._runners.pop(folder).close()
        for folder in set(folders) - self._runners.keys():
            self._runners[folder] = Runner(self._plan.top / folder)

    def _own_files(self, folder: str) -> set[str]:
        return {lesson.file for lesson in self._plan.lessons_in(folder)}

    def _note_saves(self) -> bool:
        has_any = False
        for folder, before in self._sources.items():
            now, own = self._progress.sources(folder), self._own_files(folder)
            if saved := {file for file in now.keys() | before if now.get(file) != before.get(file)}:
                files = self._waiting.pop(folder, set()) | self._progress.untested(folder, now)
                self._waiting[folder] = files | (saved if saved <= own else own)
                self._sources[folder], self._mended, has_any = now, [], True
        if has_any:
            self._begin()
        return has_any

    def _begin(self) -> None:
        folder, files = next(reversed(self._waiting.items()))
        if folder not in self._runners:
            self.keep_runners(folder)
        self._runners[folder].begin(self._sources[folder], sorted(files), PUBLIC_SEEDS[0])

    def _take(self, folder: str, report: RunReport) -> None:
        self._mended += self._progress.note(folder, self._sources[folder], report)
        if len(self._waiting) == 1:
            show(self._screen(report), clear=True)
        if report.is_searching:
            return
        del self._waiting[folder]
        if self._waiting:
            self._begin()
        elif lesson := self._progress.current():
            self.keep_runners(folder, lesson.folder)

    def _screen(self, report: RunReport) -> Iterator[Line]:
        """The explanation comes last, where a short terminal still has it."""
        yield from report.points
        yield from ((text, "yellow") for text in report.warnings)
        yield from praise(self._mended, self._after_a_pass)
        if all(each.status == Status.PASSED for each in report.standings.values()):
            yield _("These all pass."), "green"
        yield RULE
        yield from next_step(self._progress)
        yield BLANK
        yield "  ".join(bar(self._progress, self._plan.lessons)), ""
        waiting = _("{time}  Save a file to test it again. Ctrl-C stops.")
        last = _("Looking for the faulty line...") if report.is_searching else waiting
        yield last.format(time=time.strftime("%H:%M:%S")), "light"
