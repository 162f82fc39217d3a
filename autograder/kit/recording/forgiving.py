"""Lets a test go on where dtypes or devices do not mix, to see whether the idea is right."""

import functools
from typing import Any

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map

from .bans import operation_name, works_in_place


class MixedDtypes(TorchFunctionMode):
    """An operation that refuses a mix of floating dtypes is given them all in one."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        try:
            return func(*args, **(kwargs or {}))
        except RuntimeError:
            dtypes = [value.dtype for value in tree_leaves((args, kwargs)) if _is_floating(value)]
            if len(set(dtypes)) < 2:
                raise
        widest = functools.reduce(torch.promote_types, dtypes)
        dtype = dtypes[0] if works_in_place(operation_name(func)) else widest
        args, kwargs = tree_map(lambda v: v.to(dtype) if _is_floating(v) else v, (args, kwargs))
        return func(*args, **(kwargs or {}))


def _is_floating(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and value.is_floating_point()
