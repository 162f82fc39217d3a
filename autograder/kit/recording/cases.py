"""A collected pytest item as a test case, and running one to get its record."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import pytest
import torch

from ..records import Entry, Record
from ..spec import TestSpec
from .bans import BanWatch
from .device import simulated_device
from .forgiving import MixedDtypes, can_be_forgiven
from .inputs import Rng
from .program import Program
from .ranges import CORNERS, DRAWN, Ranges, Row
from .recorder import Recorder
from .spelling import Speller
from .student import Student
from .surroundings import same_every_time
from .values import MOST_VALUES

FIXTURES = ("student", "rng", "reference", "device")
PYTEST_ONLY_MARKS = ("skipif", "xfail", "filterwarnings")


@dataclass(frozen=True)
class Case:
    spec: TestSpec
    function: Callable[..., None]
    parameters: Mapping[str, Any]
    fixtures: tuple[str, ...]
    # Its marks and set-up that take effect under pytest, but not in grading.
    ignored: tuple[str, ...]
    ranges: Ranges | None = None
    # A rung is one row of a ladder. Its inputs are round numbers, and its calls are spelled out.
    is_rung: bool = False

    def rows(self, rng: Rng) -> list[Row]:
        """The arguments of each run of the function."""
        if self.ranges is None:
            return [{**self.parameters}]
        rows = self.ranges.corners() if self._is(CORNERS) else self.ranges.drawn(rng)
        return [{**self.parameters, **row} for row in rows]

    def rungs(self) -> list["Case"]:
        """The family's ladder, if this is the drawn test of one that a student can run."""
        if not self.ranges or not self._is(DRAWN) or self.spec.hidden or "device" in self.fixtures:
            return []
        return [
            replace(
                self,
                spec=replace(self.spec, name=f"{self.spec.name} rung {number}"),
                parameters={**self.parameters, **row},
                ranges=None,
                is_rung=True,
            )
            for number, row in enumerate(self.ranges.ladder())
        ]

    def _is(self, part: str) -> bool:
        return self.ranges is not None and self.parameters[next(iter(self.ranges.spans))] == part


def case_of(item: pytest.Item) -> Case | None:
    """The case for a collected item, or None if it is skipped or is not a test of an exercise."""
    mark = item.get_closest_marker("exercise")
    if mark is None or item.get_closest_marker("skip") or not isinstance(item, pytest.Function):
        return None
    parameters = dict(item.callspec.params) if hasattr(item, "callspec") else {}
    wanted = list(inspect.signature(item.obj).parameters)
    if unknown := set(wanted) - {*FIXTURES, *parameters}:
        raise pytest.UsageError(
            f"{item.nodeid} asks for the fixture '{min(unknown)}'. A test of an exercise can use "
            f"only parametrize and {', '.join(FIXTURES)}."
        )
    name = f"{item.path.name}::{item.nodeid.partition('::')[2]}"
    gpu = parameters.pop("device", None) == "cuda"
    # The run on CUDA has the inputs, and so the expected record, of its simulated twin.
    twin = name.replace("on_cuda", "simulated") if gpu else name
    family = item.get_closest_marker("ranges")
    spec = TestSpec(
        name=name,
        record=twin,
        exercise=mark.args[0],
        purpose=" ".join((inspect.getdoc(item.obj) or "").split("\n\n")[0].split()),
        example=item.get_closest_marker("example") is not None,
        no_points=item.get_closest_marker("no_points") is not None,
        gpu=gpu,
        hidden=item.path.parent.name != "tests",
        edge=item.get_closest_marker("edge") is not None,
        is_ranged=family is not None,
    )
    fixtures = tuple(name for name in wanted if name in FIXTURES)
    ranges = Ranges.of_mark(**family.kwargs) if family else None
    return Case(spec, item.obj, parameters, fixtures, tuple(_ignored(item, wanted)), ranges)


def _ignored(item: pytest.Function, wanted: list[str]) -> Iterator[str]:
    yield from (f"{mark} mark" for mark in PYTEST_ONLY_MARKS if item.get_closest_marker(mark))
    for name in item.fixturenames:
        if name not in (*wanted, "request"):
            yield "setup function" if name.startswith("_xunit") else f"fixture '{name}'"


def run_case(
    case: Case,
    program: Program,
    seed: str,
    banned: tuple[str, ...] = (),
    *,
    takes_notes: bool = False,
    most_values: int = MOST_VALUES,
    after_check: Callable[[list[Entry]], None] | None = None,
    on_error: Callable[[BaseException], None] | None = None,
) -> Record:
    """Runs one test. Whatever the program does, short of ending the process, is in the record."""
    __tracebackhide__ = True

    def attempt(forgives: bool) -> Record:
        __tracebackhide__ = True
        program.used.clear()
        program.forbidden_use = None
        rng = Rng(f"{seed} {case.spec.record}", is_round=case.is_rung)
        recorder = Recorder(rng, takes_notes, case.spec.is_ranged, most_values, after_check)
        watch = BanWatch(banned, case.spec.exercise) if banned else None
        student = Student(program, recorder, watch, Speller() if case.is_rung else None)
        given = {"student": student, "rng": rng, "reference": recorder}
        record = Record(recorder.entries)
        try:
            with same_every_time(case.spec.record), _device_for(case, forgives) as given["device"]:
                for row in case.rows(rng):
                    case.function(**row, **{name: given[name] for name in case.fixtures})
        except BaseException as error:
            if on_error:
                on_error(error)
            record.stop = program.stop_for(error)
        record.banned = program.forbidden_use or (watch.broken if watch else None)
        record.used = sorted(program.used)
        record.remarks = program.allocations.take_unwritten()
        return record

    program.load(program.homes[case.spec.exercise])
    program.allocations.take_unwritten()
    record = attempt(forgives=False)
    if record.stop and not case.spec.edge and can_be_forgiven(record.stop):
        second = attempt(forgives=True)
        if not second.stop and second.banned == record.banned:
            record.forgiven = second.entries
    return record


@contextmanager
def _device_for(case: Case, forgives: bool) -> Iterator[torch.device]:
    if forgives:
        with MixedDtypes():
            yield torch.device("cpu")
    elif "device" in case.fixtures and not case.spec.gpu:
        with simulated_device() as device:
            yield device
    else:
        yield torch.device("cuda", 0)
