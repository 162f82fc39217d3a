"""The `reference` fixture: writes down results and their gradients, to be compared later."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from ..i18n import marked
from ..records import Entry, EntryKind, Notes, Stop
from ..statuses import StopKind
from .folding import can_fold, folded
from .inputs import Rng
from .tensors import is_tensor, loaded_torch, unwatched, without_gradients
from .values import Part, as_numbers, integers_in, is_exact, leaves, parts_of

if TYPE_CHECKING:
    from torch import Tensor

T = TypeVar("T")
TOLERANCE = 2e-5
HALF_TOLERANCE = 1e-2
SAMPLES_MIX = marked("Changing one sample of the batch changes the result for another.")
FUTURE_LEAKS = marked("Changing a later step changes an earlier result: the future leaks.")


class Recorder:
    def __init__(
        self,
        rng: Rng,
        takes_notes: bool,
        folds: bool,
        most_values: int,
        after_check: Callable[[list[Entry]], None] | None,
    ) -> None:
        self.entries: list[Entry] = []
        self.takes_notes = takes_notes
        self.call = ""
        self.inside_call = False
        # By id: the arguments that are handed over as they are.
        self.changeable: dict[int, Any] = {}
        # The reference's exceptions, which the test must have expected.
        self.raised: list[Stop] = []
        # Lets a debugger or a search stop the test at its first wrong result.
        self.after_check = after_check or (lambda entries: None)
        self._folds, self._most_values = folds, most_values
        self._rng = rng
        self._variables: list[tuple[str, Tensor]] = []
        # By id: the call that took or gave a value, and the value, so that its id is not reused.
        self._calls: dict[int, tuple[str, Any]] = {}

    def add(self, entry: Entry, name: str = "", about: Any = None, **notes: Any) -> None:
        if self._folds and can_fold(entry) and not notes.get("relative"):
            if entry.kind == "value":
                self.add(replace(entry, kind="form", values=None), name, about)
            entry, notes = folded(entry), {"tolerance": notes["tolerance"], "is_folded": True}
        if self.takes_notes:
            call, _ = self._calls.get(id(about), (self.call, None))
            entry.notes = Notes(name, call, **notes)
        self.entries.append(entry)

    def note_call(self, values: Mapping[str, Any]) -> None:
        """Notes which call these values belong to, so that a message can quote the right one."""
        if self.takes_notes:
            found = (leaf for each in values.items() for _, leaf in leaves(*each))
            self._calls.update({id(v): (self.call, v) for v in found if v is not None})

    def note_raised(self, error: Exception) -> None:
        if self.takes_notes:
            name = type(error).__name__
            self.raised.append(Stop(StopKind.RAISED, name, self.call, line=len(self.entries)))

    def may_change(self, argument: T) -> T:
        """From now on, a call is given this very object, and may update it in place."""
        self.changeable[id(argument)] = argument
        return argument

    def differentiate_by(self, tensors: Mapping[str, Tensor]) -> None:
        known = {id(tensor) for _, tensor in self._variables}
        self._variables += [(name, t) for name, t in tensors.items() if id(t) not in known]

    def assert_match(
        self,
        *,
        tolerance: float | None = None,
        relative: bool = False,
        gradients: bool = True,
        wrt: Mapping[str, Tensor] | None = None,
        axes: str | Mapping[str, str] = "",
        padded: Any = (),
        **results: Any,
    ) -> None:
        """Each result, and its gradients, must equal the reference's."""
        __tracebackhide__ = True
        torch = loaded_torch()
        if any(is_tensor(o) and o.dtype != torch.bool for o in (relative, axes, padded)):
            raise TypeError("relative, axes and padded are options. Give the result another name.")
        parts = self._parts("value", results)
        floats = [p.value for p in parts if is_tensor(p.value) and p.value.is_floating_point()]
        half = any(tensor.dtype in (torch.float16, torch.bfloat16) for tensor in floats)
        if tolerance is None:
            tolerance = HALF_TOLERANCE if half else TOLERANCE
        self.differentiate_by(wrt or {})
        variables, self._variables = self._variables, []
        with unwatched():
            for part in parts:
                letters = axes if isinstance(axes, str) else axes.get(part.name, "")
                self.add(
                    part.entry,
                    part.name,
                    part.value,
                    tolerance=0.0 if is_exact(part) else tolerance,
                    relative=relative,
                    axes=letters if len(letters) == len(part.entry.shape) else "",
                    padded=[bool(row) for row in padded],
                    integers=integers_in(part),
                    unchecked=part.unchecked,
                )
            self.after_check(self.entries)
            if gradients and floats and variables and not half and torch.is_grad_enabled():
                self._add_gradients(floats, variables, tolerance)
        self.after_check(self.entries)

    def assert_form(self, **results: Any) -> None:
        """Each result must have the reference's type, shape, dtype and device."""
        __tracebackhide__ = True
        for part in self._parts("form", results):
            self.add(part.entry, part.name, part.value)
        self._variables = []
        self.after_check(self.entries)

    def assert_at_least(self, least: float, /, **figures: Any) -> None:
        __tracebackhide__ = True
        self._assert_within([least, math.inf], figures)

    def assert_at_most(self, most: float, /, **figures: Any) -> None:
        __tracebackhide__ = True
        self._assert_within([-math.inf, most], figures)

    def _assert_within(self, bounds: list[float], figures: Mapping[str, Any]) -> None:
        __tracebackhide__ = True
        for name, figure in figures.items():
            number = float(figure.detach() if is_tensor(figure) else figure)
            self.add(Entry("figure", values=np.array(number)), name, figure, bounds=bounds)
        self._variables = []
        self.after_check(self.entries)

    def assert_true(self, condition: Any, otherwise: str) -> None:
        __tracebackhide__ = True
        self.add(Entry("property", "" if condition else "false"), otherwise)
        self.after_check(self.entries)

    def assert_samples_independent(self, function: Callable[[Tensor], Tensor], x: Tensor) -> None:
        self.assert_true(self._last_leaves_others_alone(function, x, 0), SAMPLES_MIX)

    def assert_causal(self, function: Callable[[Tensor], Tensor], x: Tensor, axis: int = 1) -> None:
        self.assert_true(self._last_leaves_others_alone(function, x, axis), FUTURE_LEAKS)

    def _parts(self, kind: EntryKind, results: Mapping[str, Any]) -> list[Part]:
        with unwatched():
            return [p for each in results.items() for p in parts_of(kind, *each, self._most_values)]

    def _last_leaves_others_alone(
        self, function: Callable[[Tensor], Tensor], x: Tensor, axis: int
    ) -> bool:
        changed, others = x.clone(), x.shape[axis] - 1
        last = changed.select(axis, others)
        if x.is_floating_point():
            last += self._rng.tensor(*last.shape, scale=2, dtype=x.dtype, device=x.device)
        else:
            last.copy_(loaded_torch().where(last == 1, 2, 1))
        with without_gradients():
            before, after = (function(given).narrow(axis, 0, others) for given in (x, changed))
        self._variables = []
        # A NaN is another fault, with a message of its own.
        return not ((before - after).abs() > 5 * TOLERANCE * (1 + before.abs())).any()

    def _add_gradients(
        self, results: list[Tensor], variables: list[tuple[str, Tensor]], tolerance: float
    ) -> None:
        torch = loaded_torch()
        # A plain sum would not do: the gradient of a summed softmax is zero whatever the code.
        terms = [
            (result * torch.from_numpy(self._rng.named(str(i), result.shape)).to(result)).sum()
            for i, result in enumerate(results)
            if result.requires_grad
        ]
        live = [tensor for _, tensor in variables if tensor.requires_grad]
        found: dict[int, Tensor | None] = {}
        try:
            if terms and live:
                loss = sum(terms[1:], terms[0])
                each = torch.autograd.grad(loss, live, allow_unused=True, retain_graph=True)
                found = dict(zip(map(id, live), each, strict=True))
        except RuntimeError as error:
            cause = "in-place" if "inplace operation" in str(error) else "failed"
            self.add(Entry("gradient", cause, detail=str(error)[:300]))
            return
        for name, tensor in variables:
            gradient = found.get(id(tensor))
            values = np.zeros(tensor.shape) if gradient is None else as_numbers(gradient)
            entry = Entry("gradient", shape=values.shape, values=values)
            self.add(entry, name, tensor, tolerance=tolerance)
