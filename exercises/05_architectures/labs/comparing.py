"""Compares two models layer by layer, on the same input."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from torch import Tensor, nn

# Float32 rounding stays under this; see Difference.relative.
LIMIT = 1e-3


@dataclass(frozen=True)
class Difference:
    layer: str
    absolute: float  # the largest, over all entries
    relative: float  # the same, with each token's divided by 1 + that token's largest entry

    @property
    def too_large(self) -> bool:
        return not self.relative <= LIMIT  # True for NaN as well


def difference(layer: str, ours: Tensor | None, theirs: Tensor) -> Difference:
    if ours is None or ours.shape != theirs.shape:
        return Difference(layer, float("inf"), float("inf"))
    # A few tokens of a real model have huge states, which would hide a fault in the others.
    gap, size = (ours - theirs).abs().amax(dim=-1), theirs.abs().amax(dim=-1)
    return Difference(layer, gap.max().item(), (gap / (1 + size)).max().item())


def stacks(module: nn.Module, path: str = "") -> Iterator[tuple[str, nn.ModuleList]]:
    """The model's lists of blocks: the encoder's first, if there are two."""
    for name, child in module.named_children():
        if isinstance(child, nn.ModuleList):
            yield path + name, child
        else:
            yield from stacks(child, f"{path}{name}.")


def trace(model: nn.Module, run: Callable[[], Tensor]) -> list[tuple[str, Tensor | None]]:
    """Return the input of each stack, the output of each block, and what run() returned."""
    states: dict[str, Tensor | None] = {}

    def keep_input(layer, block, args, kwargs):
        states[layer] = (args[0] if args else kwargs.get("x", kwargs.get("hidden_states"))).clone()

    def keep_output(layer, block, args, output):
        states[layer] = (output[0] if isinstance(output, tuple) else output).clone()

    hooks = []
    for name, blocks in stacks(model):
        layer = f"{name.removesuffix('blocks')}embeddings"
        states[layer] = None
        hook = partial(keep_input, layer)
        hooks.append(blocks[0].register_forward_pre_hook(hook, with_kwargs=True))
        for i, block in enumerate(blocks):
            states[f"{name}[{i}]"] = None
            hooks.append(block.register_forward_hook(partial(keep_output, f"{name}[{i}]")))
    logits = run()
    for handle in hooks:
        handle.remove()
    return [*states.items(), ("logits", logits)]


def compare(
    ours: nn.Module,
    run_ours: Callable[[], Tensor],
    theirs: nn.Module,
    run_theirs: Callable[[], Tensor],
) -> list[Difference]:
    """Return the difference at each layer, in order and under our names, ending in the logits."""
    pairs = zip(trace(ours, run_ours), trace(theirs, run_theirs), strict=True)
    return [difference(layer, state, expected) for (layer, state), (_name, expected) in pairs]
