"""Makes cases of plain tests. The record of one that passes has a single entry, which says so."""

import contextlib
from collections.abc import Callable
from typing import Any, NoReturn

import pytest

from ..i18n import _
from ..recording.cases import Case, watch_for
from ..recording.program import Program
from ..recording.room import Room
from ..recording.surroundings import same_every_time
from ..records import Entry, Record, Stop
from ..spec import STARTED, TestSpec
from ..statuses import StopKind
from .effort import Effort, effort_in
from .failures import cause_of, failure_record
from .guards import undo_replacements
from .sitting import Sitting


class PlainTests:
    """The tests on one room's shelf. They are collected anew for each program."""

    def __init__(self, room: Room, libraries: list[str]) -> None:
        self._room, self._libraries = room, libraries
        self._sitting = Sitting(room, libraries)

    def case(self, test: TestSpec) -> Case:
        return Case(test, lambda: None, {}, (), (), plain=self)

    def sitting(self, program: Program) -> Sitting:
        if self._sitting.program is not program:
            if self._sitting.program:
                with program.at_work():
                    self._sitting.close()
                self._sitting = Sitting(self._room, self._libraries)
            for file in program.files:
                program.load(file)
            undo_replacements()
            with program.at_work(), same_every_time("collection"):
                self._sitting.collect(program)
        return self._sitting

    def namespaces(self, program: Program) -> list[dict[str, Any]]:
        return self.sitting(program).namespaces()

    def run(
        self,
        test: TestSpec,
        program: Program,
        banned: tuple[str, ...],
        on_error: Callable[[BaseException], NoReturn] | None,
    ) -> Record:
        __tracebackhide__ = True
        if stop := program.absence_of(test.exercise):
            return Record(stop=stop)
        file, is_sign_of_life = program.homes[test.exercise], test.name.endswith(STARTED)
        effort = effort_in(program.sources.get(file, b""), test.exercise)
        if effort == Effort.NONE or effort == Effort.UNFINISHED and is_sign_of_life:
            return Record(stop=Stop(StopKind.NOT_STARTED, inside=test.exercise, file=file))
        if is_sign_of_life:
            return Record([Entry("outcome")])
        sitting, watch = self.sitting(program), watch_for(banned, test.exercise)
        program.used.clear()
        program.forbidden_use = None
        failures: list[tuple[BaseException, Record]] = []

        def note(error: BaseException) -> None:
            """Described now: after a subtest, the test's variables go on changing."""
            if not failures:
                found = Record() if on_error else failure_record(error, program, self._room.shelf)
                failures.append((error, found))

        with program.at_work(), same_every_time(test.name), watch or contextlib.nullcontext():
            _run(sitting, test.name, note)
        replaced, record = undo_replacements(), Record([Entry("outcome")])
        if wildcard := sitting.comparisons.wildcard:
            text = _(
                "The result holds an object that equals everything ({type}). That is no answer."
            )
            record = Record(stop=Stop(StopKind.ASSERTION, text=text.format(type=wildcard)))
        elif replaced:
            text = _("Your code replaces {name}, which the tests rely on.")
            record = Record(stop=Stop(StopKind.ASSERTION, text=text.format(name=replaced)))
        elif failures:
            error, record = failures[0]
            if on_error:
                on_error(cause_of(error))
        record.remarks += [Stop(StopKind.NO_WORK)] * (effort == Effort.TOKEN)
        record.banned = program.forbidden_use or (watch.broken if watch else None)
        record.used = sorted(program.used)
        program.allocations.take_unwritten()
        return record


def _run(sitting: Sitting, name: str, on_failure: Callable[[BaseException], None]) -> None:
    if name not in sitting.items:
        causes = (e for node, e in sitting.uncollected.items() if name.startswith(node.strip(".")))
        on_failure(next(causes, LookupError(f"pytest does not find the test {name}")))
        return
    try:
        sitting.run(name, on_failure)
    except (KeyboardInterrupt, Exception, pytest.exit.Exception) as error:
        on_failure(error)
