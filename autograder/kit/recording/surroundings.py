"""Gives each test, and each file while it loads, the same state of torch, NumPy and Python."""

import random
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from .inputs import seed_words
from .poison import poisoned
from .tensors import loaded_torch


@contextmanager
def same_every_time(name: str) -> Iterator[None]:
    """The same random streams and memory on every run, and no setting left over from before.

    The streams depend on the name alone, so no grade hangs on a lucky seed for a sampled rate.
    """
    word = seed_words(name)[0]
    np.random.seed(word)
    random.seed(word)
    if torch := loaded_torch():
        _reset_torch(torch, word)
    # Where default_rng() gets a seed when it is given none.
    seeding = vars(np.random.bit_generator)
    entropy, seeding["randbits"] = seeding["randbits"], random.getrandbits
    try:
        with poisoned():
            yield
    finally:
        seeding["randbits"] = entropy


def _reset_torch(torch: Any, seed: int) -> None:
    torch.default_generator.manual_seed(seed)
    if torch.cuda.is_initialized():
        torch.cuda.manual_seed(seed)
    torch.set_default_dtype(torch.float32)
    torch.set_grad_enabled(True)
    torch.set_anomaly_enabled(False)
    # These kernels, and the fused ones' treatment of masks, differ from one processor to the next.
    torch.set_float32_matmul_precision("highest")
    torch.backends.mha.set_fastpath_enabled(False)
    torch.backends.cuda.enable_flash_sdp(False)  # On the CPU too.


@contextmanager
def as_a_script(file: str) -> Iterator[None]:
    """Runs a file's top level with no arguments, and undoes its settings that could fail a test."""
    torch = loaded_torch()
    arguments, threads, sys.argv = sys.argv, torch and torch.get_num_threads(), [file]
    try:
        with warnings.catch_warnings(), np.errstate():
            yield
    finally:
        sys.argv = arguments
        if torch:
            torch.set_default_device(None)
            if torch.get_num_threads() != threads:
                torch.set_num_threads(threads)
