"""A simulated CUDA device, to find device mistakes without a GPU.

Tensors stay on the CPU. Those "on the device" have a mark on their storage, so that views share it,
and report `cuda:0`. An operation that mixes the two kinds fails where CUDA would fail.
"""

import functools
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest import mock

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode, handle_torch_function, has_torch_function
from torch.utils import _device as default_device

from .bans import operation_name, works_in_place

DEVICE = torch.device("cuda", 0)
MARK = "_on_simulated_device"
PROPERTIES = {"device": DEVICE, "is_cuda": True, "is_cpu": False}
MOVES = {"to", "cuda", "cpu", "type_as", "type"}
# These read tensors as plain numbers, and build on the CPU unless told otherwise.
FACTORIES = frozenset(
    """arange zeros ones empty full eye rand randn randint randperm linspace logspace tril_indices
    triu_indices scalar_tensor""".split()
)
# These follow their first argument, and accept the others from any device.
FOLLOW_FIRST = frozenset(
    """copy_ view_as reshape_as expand_as is_same_size tensor_split index_put index_put_ new_tensor
    tensor as_tensor asarray backward grad _has_compatible_shallow_copy_type module_load
    _pad_packed_sequence""".split()
)
# These may be given a size or a fill value as a 0-dimensional tensor from the device.
TAKE_NUMBERS = frozenset(
    """view reshape expand repeat narrow select roll triu tril split chunk topk pad one_hot fill_
    full_like masked_fill masked_fill_ new_zeros new_ones new_full new_empty""".split()
)


class DeviceMismatch(RuntimeError):
    pass


def _storage(tensor: Tensor) -> Any:
    try:
        return tensor.untyped_storage()
    except (NotImplementedError, RuntimeError):
        if torch._C._functorch.is_functorch_wrapped_tensor(tensor):
            return _storage(torch._C._functorch.get_unwrapped(tensor))
        return tensor


def is_simulated(tensor: Tensor) -> bool:
    return hasattr(_storage(tensor), MARK)


def _tensors(items: Any) -> list[Tensor]:
    found = []
    for item in items:
        if isinstance(item, Tensor):
            found.append(item)
        elif isinstance(item, (list, tuple)):
            found += _tensors(item)
    return found


def _marked(result: Any) -> Any:
    for tensor in _tensors([result]):
        setattr(_storage(tensor), MARK, True)
    return result


def _placed(result: Any, on_device: bool, source: Any) -> Any:
    """The result of a move or a factory, which must not share memory across devices."""
    if isinstance(source, Tensor) and isinstance(result, Tensor):
        shared = _storage(source) is _storage(result)
        if shared and is_simulated(source) != on_device:
            result = result.clone()
    return _marked(result) if on_device else result


def _is_cuda(device: Any) -> bool:
    return isinstance(device, int) or str(device).startswith("cuda")


def _mismatch(name: str) -> DeviceMismatch:
    return DeviceMismatch(f"{name.strip('_')}() was given tensors on both cuda:0 and cpu")


class _Simulation(TorchFunctionMode):
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        __tracebackhide__ = True
        name, kwargs = operation_name(func), kwargs or {}
        if name == "__get__":
            if not is_simulated(args[0]):
                return func(*args)
            attribute = getattr(func.__self__, "__name__", "")
            return PROPERTIES[attribute] if attribute in PROPERTIES else _marked(func(*args))
        if name in ("__set__", "device"):
            return func(*args, **kwargs)
        if name == "_parse_to":
            return _parse_to(*args, **kwargs)
        if name in MOVES:
            return _move(name, *args, **kwargs)
        device, first = kwargs.get("device"), args[0] if args else None
        from_numbers = name in ("tensor", "as_tensor") and not isinstance(first, Tensor)
        if device is None and (name in FACTORIES or from_numbers):
            device = default_device.CURRENT_DEVICE or "cpu"
        if device is not None and str(device) != "meta":
            return _placed(func(*args, **{**kwargs, "device": "cpu"}), _is_cuda(device), first)
        tensors = _tensors((*args, *kwargs.values()))
        on_cpu = [tensor for tensor in tensors if not is_simulated(tensor)]
        if len(on_cpu) == len(tensors):
            return func(*args, **kwargs)
        if name in ("numpy", "__array__") and not kwargs.get("force"):
            raise DeviceMismatch("a tensor on cuda:0 cannot be turned into a NumPy array")
        if name == "get_device":
            return 0
        if name == "_pack_padded_sequence":
            if is_simulated(args[1]):
                raise DeviceMismatch("pack_padded_sequence() needs its lengths on the cpu")
            data, batch_sizes = func(*args, **kwargs)
            return _marked(data), batch_sizes
        on_device = not on_cpu or _result_is_on_device(name, args, tensors, on_cpu)
        result = func(*args, **kwargs)
        if on_device and name == "_pad_packed_sequence":
            _marked(result[0])
        elif on_device:
            # A result may be one of the CPU scalars itself, as from broadcast_tensors.
            cpu_memory = [_storage(tensor) for tensor in on_cpu]
            _marked(
                [t for t in _tensors([result]) if all(_storage(t) is not m for m in cpu_memory)]
            )
        return result


def _result_is_on_device(name: str, args: Any, tensors: list[Tensor], on_cpu: list[Tensor]) -> bool:
    """CUDA's rules for arguments from both devices. Raises where it would."""
    first_on_device = is_simulated(tensors[0])
    if name in ("__getitem__", "__setitem__"):
        index = args[1] if isinstance(args[1], tuple) else (args[1],)
        if not first_on_device and any(t.dim() and is_simulated(t) for t in _tensors(index)):
            raise _mismatch("indexing")
        # Assigning to a slice is a copy; assigning through an index tensor is not.
        scattered = any(isinstance(i, list) or isinstance(i, Tensor) and i.dim() for i in index)
        if scattered and any(
            value.dim() and is_simulated(value) != first_on_device for value in _tensors(args[2:])
        ):
            raise _mismatch("indexing")
        return first_on_device
    if name in FOLLOW_FIRST:
        return first_on_device
    if name in TAKE_NUMBERS and not any(t.dim() for t in tensors if is_simulated(t)):
        return first_on_device
    joins = name in ("cat", "concat", "concatenate", "stack")
    if joins or any(t.dim() for t in on_cpu) or works_in_place(name) and not first_on_device:
        raise _mismatch(name)
    return True


def _parse_to(*args: Any, **kwargs: Any) -> Any:
    if args and isinstance(args[0], Tensor):
        args = (DEVICE if is_simulated(args[0]) else "cpu", args[0].dtype)
    elif args and type(args[0]) is int:
        args = (DEVICE, *args[1:])
    return torch._C._nn._parse_to(*args, **kwargs)


def _move(name: str, tensor: Tensor, *args: Any, **kwargs: Any) -> Any:
    on_device, copy = is_simulated(tensor), kwargs.pop("copy", False)
    if name in ("cuda", "cpu"):
        return _placed(tensor, name == "cuda", tensor)
    if name == "type":
        if not args and not kwargs:
            return tensor.type().replace("torch.", "torch.cuda." if on_device else "torch.")
        target = args[0] if args else kwargs["dtype"]
        if not isinstance(target, torch.dtype):
            # A legacy type such as torch.FloatTensor names a device too.
            target = target if isinstance(target, str) else f"{target.__module__}.{target.__name__}"
            on_device, target = ".cuda" in target, target.replace(".cuda", "")
        return _placed(tensor.type(target), on_device, tensor)
    other = [kwargs.pop(key) for key in ("other", "tensor") if key in kwargs]
    device, dtype, _, layout = _parse_to(*other, *args[:3], **kwargs)
    result = tensor.to(dtype or tensor.dtype, copy=copy, memory_format=layout)
    return _placed(result, on_device if device is None else _is_cuda(device), tensor)


class _Generator(torch.Generator):
    def __new__(cls, device: Any = "cpu") -> "_Generator":
        return super().__new__(cls)

    def __init__(self, device: Any = "cpu") -> None:
        pass


def _shown_to_modes(method: Any) -> Any:
    @functools.wraps(method)
    def shown(tensor: Tensor, *args: Any) -> Any:
        __tracebackhide__ = True
        if has_torch_function((tensor,)):
            return handle_torch_function(shown, (tensor,), tensor, *args)
        return method(tensor, *args)

    return shown


@contextmanager
def simulated_device() -> Iterator[torch.device]:
    with ExitStack() as stack:
        stack.enter_context(mock.patch.object(torch, "Generator", _Generator))
        stack.enter_context(_Simulation())
        # Older torch hides indexing from a mode.
        if not torch.zeros(1, device=DEVICE)[torch.tensor([0])].is_cuda:
            for name in ("__getitem__", "__setitem__"):
                shown = _shown_to_modes(getattr(Tensor, name))
                stack.enter_context(mock.patch.object(Tensor, name, shown))
        yield DEVICE
