"""A collected pytest item as a test case, and running one to get its record."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import Any, NoReturn, Protocol

import pytest

from ..records import Entry, Record, Stop
from ..spec import TestSpec
from .inputs import Rng
from .program import Program
from .ranges import CORNERS, DRAWN, Ranges, Row
from .recorder import Recorder
from .spelling import Speller
from .student import Student
from .surroundings import same_every_time
from .tensors import loaded_torch
from .values import MOST_VALUES

FIXTURES = ("student", "rng", "reference", "device", "tmp_path")
PYTEST_ONLY_MARKS = ("skipif", "xfail", "filterwarnings")
# torch has a dozen wordings, and each names a dtype or calls it a type.
ABOUT_DTYPES = re.compile(r"\b(d?types?|float|double|half)\b", re.IGNORECASE)


class PlainRunner(Protocol):
    def run(
        self,
        test: TestSpec,
        program: Program,
        banned: tuple[str, ...],
        on_error: Callable[[BaseException], NoReturn] | None,
    ) -> Record: ...

    def namespaces(self, program: Program) -> list[dict[str, Any]]:
        """Those of the tests' modules, once they have imported this program."""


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
    # A plain test has no function here. This runs it.
    plain: PlainRunner | None = None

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
        purpose=purpose_in(item.obj),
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


def purpose_in(test: object) -> str:
    """The first paragraph of its docstring, as one line."""
    return " ".join((inspect.getdoc(test) or "").split("\n\n")[0].split())


def _ignored(item: pytest.Function, wanted: list[str]) -> Iterator[str]:
    yield from (f"{mark} mark" for mark in PYTEST_ONLY_MARKS if item.get_closest_marker(mark))
    for name in item.fixturenames:
        if name not in (*wanted, "request", "tmp_path_factory"):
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
    on_error: Callable[[BaseException], NoReturn] | None = None,
) -> Record:
    """Runs one test. Whatever the program does, short of ending the process, is in the record."""
    __tracebackhide__ = True
    if case.plain:
        return case.plain.run(case.spec, program, banned, on_error)

    def attempt(forgives: bool) -> Record:
        __tracebackhide__ = True
        program.used.clear()
        program.forbidden_use = None
        rng = Rng(f"{seed} {case.spec.record}", is_round=case.is_rung)
        recorder = Recorder(rng, takes_notes, case.spec.is_ranged, most_values, after_check)
        watch = watch_for(banned, case.spec.exercise)
        student = Student(program, recorder, watch, Speller() if case.is_rung else None)
        given: dict[str, Any] = {"student": student, "rng": rng, "reference": recorder}
        record = Record(recorder.entries)
        try:
            with (
                program.at_work(),
                same_every_time(case.spec.record),
                _device_for(case, forgives) as given["device"],
            ):
                for row in case.rows(rng):
                    if program.room and "tmp_path" in case.fixtures:
                        given["tmp_path"] = program.room.new_folder()
                    case.function(**row, **{name: given[name] for name in case.fixtures})
        except BaseException as error:
            if on_error:
                on_error(error)
            record.stop = program.stop_for(error)
        record.banned = program.forbidden_use or (watch.broken if watch else None)
        record.used = sorted(program.used)
        record.remarks = program.allocations.take_unwritten() + recorder.raised
        return record

    program.load(program.homes[case.spec.exercise])
    program.allocations.take_unwritten()
    record = attempt(forgives=False)
    if record.stop and not case.spec.edge and _can_be_forgiven(record.stop):
        second = attempt(forgives=True)
        if not second.stop and second.banned == record.banned:
            record.forgiven = second.entries
    return record


def watch_for(banned: tuple[str, ...], exercise: str) -> Any:
    """A BanWatch, or None with no ban. Bans are about torch, and so import it."""
    if not banned:
        return None
    from .bans import BanWatch

    return BanWatch(banned, exercise)


def _can_be_forgiven(stop: Stop) -> bool:
    is_about_dtypes = stop.error == "RuntimeError" and bool(ABOUT_DTYPES.search(stop.text))
    return bool(loaded_torch()) and (is_about_dtypes or stop.error == "DeviceMismatch")


def _device_for(case: Case, forgives: bool) -> AbstractContextManager[Any]:
    return _torch_device(case, forgives) if forgives or "device" in case.fixtures else nullcontext()


@contextmanager
def _torch_device(case: Case, forgives: bool) -> Iterator[Any]:
    from .device import simulated_device
    from .forgiving import MixedDtypes

    if forgives:
        with MixedDtypes():
            yield loaded_torch().device("cpu")
    elif case.spec.gpu:
        yield loaded_torch().device("cuda", 0)
    else:
        with simulated_device() as device:
            yield device
