"""Notes the sizes of the tensors that code makes, for the tests of tiled_attention."""

import math

import torch
from torch.overrides import TorchFunctionMode

# __rpow__ is what `math.e ** scores` runs.
EXPONENTIALS = {"exp", "exp2", "softmax", "log_softmax", "logsumexp", "rpow"}


class TensorWatch(TorchFunctionMode):
    """Inside `with TensorWatch() as watch:`, every torch operation passes through here."""

    def __init__(self):
        super().__init__()
        self.most_entries = 0
        self.most_exponentiated = 0
        self.exponentiated_sizes = set()

    def __torch_function__(self, func, types, args=(), kwargs=None):
        result = func(*args, **(kwargs or {}))
        for tensor in _tensors(result if isinstance(result, (tuple, list)) else [result]):
            self.most_entries = max(self.most_entries, _stored_entries(tensor))
        if getattr(func, "__name__", "").strip("_").removeprefix("special_") in EXPONENTIALS:
            for tensor in _tensors([*args, *(kwargs or {}).values()]):
                self.exponentiated_sizes.update(tensor.shape)
                self.most_exponentiated = max(self.most_exponentiated, tensor.numel())
        return result


def _tensors(items):
    return [item for item in items if isinstance(item, torch.Tensor)]


def _stored_entries(tensor):
    """An axis made by expand has stride 0 and takes no memory."""
    axes = zip(tensor.shape, tensor.stride(), strict=True)
    return math.prod(size for size, stride in axes if stride)
