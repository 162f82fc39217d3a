"""Does once, before forking, the work that the libraries put off until first use."""

import contextlib
import gc
import importlib
import tempfile
from collections.abc import Iterable
from typing import Any

import numpy as np

from autograder.kit.recording.cases import Case, run_case
from autograder.kit.recording.program import Program
from autograder.sandbox.setup import Setup

COMMON_IMPORTS = ("dataclasses", "decimal", "fractions", "statistics", "encodings.cp949")
FOR_PLAIN_TESTS = ("unittest.mock", "csv", "sqlite3", "pdb", "difflib", "pygments.lexers.diff")
ELEMENTWISE = ("exp", "log", "sqrt", "rsqrt", "tanh", "sigmoid", "sin", "cos", "erf", "abs", "neg")


def warm_up(setup: Setup, cases: Iterable[Case]) -> None:
    preload([*COMMON_IMPORTS, *setup.outline.modules])
    tempfile.gettempdir()  # Finding it means writing to it.
    nothing = Program({}, setup.outline, setup.room)
    for case in cases:
        if not case.spec.gpu:
            # With no code to call, a test still builds its inputs, optimisers included.
            run_case(case, nothing, "warm-up", setup.bans[case.spec.exercise])
    if setup.outline.has_plain_tests:
        preload(FOR_PLAIN_TESTS)
        assert setup.plain
    if "torch" in setup.outline.modules:
        _warm_torch()
    np.tanh(np.ones((2, 2)) @ np.ones(2))
    # A collection in a fork would write to, and so copy, every page that holds an object.
    gc.collect()
    gc.freeze()


def preload(modules: Iterable[str]) -> None:
    for name in modules:
        with contextlib.suppress(Exception):  # torch makes some modules by other means.
            importlib.import_module(name)
    gc.freeze()


def _warm_torch() -> None:
    import torch

    from autograder.kit.recording.device import simulated_device

    for dtype in (torch.float64, torch.float32):
        _common_operations(torch, dtype)
    with simulated_device() as device:
        torch.nn.Linear(2, 2).to(device)


def _common_operations(torch: Any, dtype: Any) -> None:
    x = torch.rand(2, 4, 4, dtype=dtype, requires_grad=True)
    steps = torch.arange(4)
    mask = (steps[None, :] > steps[:, None]) | ~torch.ones(4, 4, dtype=torch.bool).tril()
    y = torch.nn.Linear(4, 4).to(dtype)(x) @ x.transpose(-2, -1) / 2 - x * x**2 + 1
    y = torch.where(mask.all(-1, keepdim=True), 0, y.masked_fill(mask, 0)).clone()
    y = torch.cat([*y.chunk(2, -1)], -1).permute(0, 2, 1).reshape(2, 4, 4).contiguous()
    y = torch.stack([y[..., 0::2], y[..., 1::2]], -1).flatten(-2).view(2, 4, 4).softmax(-1)
    y = y - y.amax(-1, keepdim=True) + y.max(-1, keepdim=True).values + y.mean(-1, keepdim=True)
    loss = torch.stack([getattr(y, name)().sum() for name in ELEMENTWISE]).sum()
    # With a GPU, the first backward pass starts threads, which a fork would lack.
    if torch.cuda.device_count() == 0:
        torch.autograd.grad(loss, x)
