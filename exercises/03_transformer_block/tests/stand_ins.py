"""Stand-ins for two sources of random numbers in torch, each for the length of a `with`."""

from contextlib import contextmanager

import pytest
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel


def _bend(x, p, train):
    # Non-linear, so that moving it across any other operation changes the result. Like dropout,
    # it treats each entry alone, leaves 0 at 0 and does nothing when p is 0.
    return x * (1 + p * torch.cos(x + 1)) if train else x


def _bend_in_place(x, p, train):
    return x.copy_(_bend(x.clone(), p, train)) if train else x


@contextmanager
def predictable_dropout():
    """Replace torch's dropout on the CPU by a fixed function of the entry and the rate.

    Random masks differ between machines, so they cannot be compared with the reference's. With
    this stand-in, equal results mean dropout at the same places and rates, in the same mode.
    """
    # nn.Dropout, F.dropout and the attention's own dropout all end in these two operations.
    library = torch.library.Library("aten", "IMPL")
    library.impl("dropout", _bend, "AutogradCPU")
    library.impl("dropout_", _bend_in_place, "AutogradCPU")
    try:
        with sdpa_kernel(SDPBackend.MATH):  # A fused kernel could draw a mask of its own.
            yield
    finally:
        del library  # This restores torch's own.


@contextmanager
def no_initialisation():
    """Leave new layers' weights unset: counting millions of parameters needs no values."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(torch.Tensor, "uniform_", lambda tensor, *args, **kwargs: tensor)
        yield
