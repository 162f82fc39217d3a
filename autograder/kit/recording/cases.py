"""A collected pytest item as a test case, and running one to get its record."""

import inspect
import random
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np
import pytest
import torch

from ..records import Entry, Record
from ..spec import TestSpec
from .bans import BanWatch
from .device import simulated_device
from .inputs import Rng, seed_words
from .program import Program
from .recorder import Recorder
from .student import Student

FIXTURES = ("student", "rng", "reference", "device")


@dataclass(frozen=True)
class Case:
    spec: TestSpec
    function: Callable[..., None]
    parameters: Mapping[str, Any]
    fixtures: tuple[str, ...]


def case_of(item: pytest.Item) -> Case | None:
    """The case for a collected item, or None if it is not a test of an exercise."""
    mark = item.get_closest_marker("exercise")
    if mark is None or not isinstance(item, pytest.Function):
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
    spec = TestSpec(
        name=name,
        record=twin,
        exercise=mark.args[0],
        purpose=" ".join((inspect.getdoc(item.obj) or "").split("\n\n")[0].split()),
        example=item.get_closest_marker("example") is not None,
        no_points=item.get_closest_marker("no_points") is not None,
        gpu=gpu,
        hidden=item.path.parent.name != "tests",
    )
    return Case(spec, item.obj, parameters, tuple(name for name in wanted if name in FIXTURES))


def run_case(
    case: Case,
    program: Program,
    seed: str,
    banned: tuple[str, ...] = (),
    *,
    takes_notes: bool = False,
    after_check: Callable[[list[Entry]], None] | None = None,
    on_error: Callable[[BaseException], None] | None = None,
) -> Record:
    """Runs one test. Whatever the program does, short of ending the process, is in the record."""
    __tracebackhide__ = True
    program.load(program.homes[case.spec.exercise])
    _reset_global_state(case.spec.record)
    program.used.clear()
    program.forbidden_use = None
    rng = Rng(f"{seed} {case.spec.record}")
    recorder = Recorder(rng, takes_notes)
    if after_check:
        recorder.after_check = after_check
    watch = BanWatch(banned, case.spec.exercise) if banned else None
    available = {"student": Student(program, recorder, watch), "rng": rng, "reference": recorder}
    record = Record(recorder.entries)
    try:
        with ExitStack() as stack:
            if case.spec.gpu:
                available["device"] = torch.device("cuda", 0)
            elif "device" in case.fixtures:
                available["device"] = stack.enter_context(simulated_device())
            case.function(**case.parameters, **{name: available[name] for name in case.fixtures})
    except BaseException as error:
        if on_error:
            on_error(error)
        record.stop = program.stop_for(error)
    record.banned = program.forbidden_use or (watch.broken if watch else None)
    record.used = sorted(program.used)
    return record


def _reset_global_state(test: str) -> None:
    """The same random streams on every run, and nothing left over from the previous test.

    The streams depend on the test alone, so no grade hangs on a lucky seed for a sampled rate.
    """
    word = seed_words(test)[0]
    torch.default_generator.manual_seed(word)
    if torch.cuda.is_initialized():
        torch.cuda.manual_seed(word)
    np.random.seed(word)
    random.seed(word)
    torch.set_default_dtype(torch.float32)
    torch.set_grad_enabled(True)
    # torch's fused attention kernels treat masks differently from one processor to the next.
    torch.backends.mha.set_fastpath_enabled(False)
    torch.backends.cuda.enable_flash_sdp(False)  # On the CPU too.
