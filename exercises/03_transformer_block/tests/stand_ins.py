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
def no_random_masks():
    """Replace torch's dropout on the CPU by a fixed function of the entry and the rate.

    Random masks differ between machines, so they cannot be compared with the reference's or with
    a known mistake's. In eval mode this only affects dropout that is wrongly left on.
    """
    # nn.Dropout, F.dropout and the attention's own dropout all end in these two operations.
    library = torch.library.Library("aten", "IMPL")
    library.impl("dropout", _bend, "AutogradCPU")
    library.impl("dropout_", _bend_in_place, "AutogradCPU")
    try:
        yield
    finally:
        del library  # This restores torch's own.


@contextmanager
def predictable_dropout():
    """For training mode: equal results mean dropout at the same places and rates."""
    # A fused kernel could draw a mask of its own.
    with no_random_masks(), sdpa_kernel(SDPBackend.MATH):
        yield


@contextmanager
def no_initialisation():
    """Leave new layers' weights unset: counting millions of parameters needs no values."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(torch.Tensor, "uniform_", lambda tensor, *args, **kwargs: tensor)
        yield
