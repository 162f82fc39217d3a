"""What a student imports to try the smallest failing input of a module."""

from .recording.inputs import Module, Rng


def filled(module: Module) -> Module:
    """The module in float64, with the weights that the expected result was computed with."""
    return Rng("", is_round=True).fill(module)
