"""Puts one failed test into words: what was called, and what came out."""

import json
import math
import re

import numpy as np

from ..i18n import _
from ..judging.compare import NO_NOTES, Difference, same_entry, same_form, wrong_places
from ..records import Entry, Notes, Record
from ..statuses import StopKind
from .crashes import DTYPE_ADVICE
from .diagnosis import diagnose
from .pictures import picture_of
from .stops import describe_stop
from .texts import describe_texts

MOST_CALLS_SHOWN = 4
MOST_NAMES_SHOWN = 8


def describe(difference: Difference, record: Record, expected: Record, exercise: str) -> list[str]:
    if lines := _missing_exception(difference, record, expected, exercise):
        return lines
    lines = _describe(difference, record, expected, exercise)
    lines += _missing_updates(record, expected.entries[: difference.index + 1])
    if record.remarks and _may_be_poison(difference.yours):
        lines += describe_stop(record.remarks[0], exercise, "")
    return lines


def _missing_exception(
    difference: Difference, record: Record, expected: Record, exercise: str
) -> list[str]:
    """Nothing unless the reference raises here, and the student's code raises another or none."""
    raised = (each for each in expected.remarks if each.kind == StopKind.RAISED)
    here = [each for each in raised if each.line == difference.index]
    stop, has_returned = record.stop, len(record.entries) > difference.index
    if not here or not stop or not (has_returned or stop.kind == StopKind.ERROR):
        return []
    # A call that raises leaves no entry, so the record does not say which of several it was.
    fields = {
        "call": f" {_('or')} ".join(dict.fromkeys(each.text for each in here[:MOST_CALLS_SHOWN])),
        "error": f" {_('or')} ".join(dict.fromkeys(each.error for each in here)),
    }
    if has_returned:
        return [_("{call} should raise {error}, but it returns.").format(**fields)]
    text = _("{call} should raise {error}.").format(**fields)
    return [text, *describe_stop(stop, exercise, "")]


def _missing_updates(record: Record, targets: list[Entry]) -> list[str]:
    for yours, target in zip(record.entries, targets, strict=False):
        if target.kind == yours.kind == "arguments" and target.notes:
            left = set(target.detail.split()) - set(yours.detail.split())
            if names := [n for i, n in enumerate(target.notes.name.split()) if str(i) in left]:
                text = _(
                    "It leaves {names} unchanged, and must update that in place. `x = x - ...` "
                    "only makes a new value, which the caller never sees."
                )
                return [text.format(names=", ".join(names))]
    return []


def _may_be_poison(wrong: Entry | None) -> bool:
    """Whether memory that was never written can be the cause. In floats it shows as NaN."""
    if wrong is None or wrong.values is None:
        return wrong is None
    return wrong.dtype.startswith(("int", "bool")) or bool(np.isnan(wrong.values).any())


def _describe(difference: Difference, record: Record, expected: Record, exercise: str) -> list[str]:
    yours, target = difference.yours, difference.expected
    last = target or (expected.entries[-1] if expected.entries else None)
    notes = (last.notes if last else None) or NO_NOTES
    if yours is None or target is None:
        if record.stop is None:
            return [_("The test did not take its usual steps. Does your code change the tests?")]
        if record.stop.kind == StopKind.UNUSABLE:
            for ours, theirs in zip(record.entries, expected.entries, strict=False):
                if ours.kind == "call" and ours.detail != theirs.detail and theirs.notes:
                    return [
                        _wrong_shape(theirs.notes.call, _("the result"), ours.detail, theirs.detail)
                    ]
        return describe_stop(record.stop, exercise, notes.call)
    if target.kind == "gradient":
        return _gradient(difference, record, expected, notes)
    if yours.kind == target.kind == "figure" and same_form(yours, target):
        return [_out_of_bounds(yours, notes)]
    if lines := describe_texts(yours, target, notes):
        return lines
    if not same_form(yours, target) or yours.values is None or target.values is None:
        return [_form(yours, target, notes)]
    lines = [_("{call} gives wrong values in {name}.").format(call=notes.call, name=notes.label)]
    if right := _right_siblings(record, expected, notes):
        lines.append(_("These results of the same call are right: {names}.").format(names=right))
    if notes.is_folded:
        return lines
    picture = picture_of(difference)
    drawn = picture.lines() if picture else []
    lines += drawn or [_first_wrong(yours, target, notes)]
    return lines + diagnose(yours.values, target.values, notes)


def _out_of_bounds(figure: Entry, notes: Notes) -> str:
    least, most = notes.bounds
    text = (
        _("{name} is {yours}, and must be at least {least}.")
        if most == math.inf
        else _("{name} is {yours}, and must be at most {most}.")
    )
    yours = f"{figure.values:.5g}"
    return text.format(name=notes.label, yours=yours, least=f"{least:g}", most=f"{most:g}")


def _right_siblings(record: Record, expected: Record, notes: Notes) -> str:
    right = dict.fromkeys(
        target.notes.label
        for yours, target in zip(record.entries, expected.entries, strict=False)
        if target.kind == "value" and target.notes and target.notes.call == notes.call
        if target.notes.name != notes.name and same_entry(yours, target, target.notes)
        if target.text != "dict"  # Its keys alone.
    )
    return ", ".join([*right][:MOST_NAMES_SHOWN] + ["..."] * (len(right) > MOST_NAMES_SHOWN))


def _first_wrong(yours: Entry, target: Entry, notes: Notes) -> str:
    assert yours.values is not None and target.values is not None
    place = tuple(int(i) for i in np.argwhere(wrong_places(yours.values, target.values, notes))[0])
    digits = 6 if notes.tolerance and not notes.integers else 15
    name = notes.name if target.kind == "gradient" else notes.label
    return _("{place} is {yours}; expected {expected}.").format(
        place=name + (str(list(place)) if place else ""),
        yours=f"{yours.values[place]:.{digits}g}",
        expected=f"{target.values[place]:.{digits}g}",
    )


def _gradient(difference: Difference, record: Record, expected: Record, notes: Notes) -> list[str]:
    yours, target = difference.yours, difference.expected
    assert yours and target and target.values is not None
    if yours.text == "in-place":
        return [
            _(
                "{call} gives the right values, but backward() fails: a tensor that it needs was "
                "changed in place. Look for +=, /= and the like, x[...] = ... and methods that end "
                "in _."
            ).format(call=notes.call)
        ]
    if yours.values is None or not same_form(yours, target):
        text = _("{call} gives the right values, but backward() fails: {error}")
        return [text.format(call=notes.call, error=yours.detail or "?")]
    text = _("{call} gives the right values, but the gradient for {name} is wrong.")
    lines = [text.format(call=notes.call, name=notes.name)]
    if not yours.values.any():
        advice = _(
            "No gradient reaches it. detach(), .data, .item(), no_grad(), NumPy and "
            "torch.tensor(...) all cut the path that gradients follow."
        )
        return [*lines, advice]
    if notes.is_folded:
        return lines
    return [
        *lines,
        _first_wrong(yours, target, notes),
        *diagnose(yours.values, target.values, notes),
    ]


def _form(yours: Entry, target: Entry, notes: Notes) -> str:
    fields = {"call": notes.call, "name": notes.label}
    if target.kind == "property":
        return _(notes.name)
    if target.kind == "arguments":
        changed = [
            name for i, name in enumerate(notes.name.split()) if str(i) in yours.text.split()
        ]
        return _(
            "{call} changes its argument {name}. Build a new value: +=, x[...] = ... and methods "
            "such as sort() or add_() write into the caller's."
        ).format(call=notes.call, name=", ".join(changed))
    if target.kind == "layers" and yours.kind == "layers":
        return _layers(yours.text, target.text, notes.call)
    if yours.text == "None":
        return _("{call} returns None. Is a return statement missing?").format(**fields)
    if target.kind == "value" and target.text.startswith(("'", '"')):
        text = _("After {call}, {name} is {yours}; expected {expected}.")
        return text.format(**fields, yours=_kind(yours.text), expected=_kind(target.text))
    if yours.text != target.text:
        text = _("{call} returns {yours}; expected {expected}.")
        return text.format(**fields, yours=_kind(yours.text), expected=_kind(target.text))
    if target.text == "list" and len(yours.shape) == len(target.shape) == 1:
        text = _("After {call}, {name} has the length {yours}; expected {expected}.")
        return text.format(**fields, yours=yours.shape[0], expected=target.shape[0])
    # A complex number is recorded as two, so there a wrong dtype would read as a wrong shape.
    if yours.shape != target.shape and ("complex" in yours.dtype) == ("complex" in target.dtype):
        return _wrong_shape(notes.call, notes.label, str(yours.shape), str(target.shape))
    if yours.dtype != target.dtype:
        text = _("{call} gives {name} the dtype {yours}; expected {expected}.")
        advice = (
            f" {_(DTYPE_ADVICE)}" if yours.dtype == "float32" and "float" in target.dtype else ""
        )
        return text.format(**fields, yours=yours.dtype, expected=target.dtype) + advice
    return _(
        "{call} puts {name} on {yours}; expected {expected}. A new tensor is made on the CPU "
        "unless it is told its device."
    ).format(**fields, yours=yours.device, expected=target.device)


def _wrong_shape(call: str, name: str, yours: str, expected: str) -> str:
    text = _("{call} gives {name} the shape {yours}; expected {expected}.")
    return text.format(call=call, name=name, yours=yours, expected=expected)


def _kind(text: str) -> str:
    names = {
        "tensor": _("a torch tensor"),
        "array": _("a NumPy array"),
        "number": _("a plain number"),
        "list": _("a list of plain numbers"),
        "module": _("an nn.Module"),
    }
    if re.fullmatch(r"\(list(, list)*\)", text):
        return _("a list of lists or tuples, of length {count}").format(count=text.count("list"))
    if re.fullmatch(r"\(tensor(, tensor)*\)", text):
        return _("a tuple or list of {count} tensors").format(count=text.count("tensor"))
    return names.get(text, text[:200])


def _layers(yours_text: str, expected_text: str, call: str) -> str:
    expected = json.loads(expected_text)
    try:
        yours = {str(name): tuple(shape) for name, shape in json.loads(yours_text).items()}
    except (ValueError, TypeError, AttributeError, RecursionError):
        yours = {}

    def missing_from(present: dict[str, object], wanted: dict[str, object]) -> str:
        """Whole layers by the layer's name, single parameters by their own."""
        layers = {name.rpartition(".")[0] for name in present}
        absent = (name for name in wanted if name not in present)
        named = (
            n if n.rpartition(".")[0] in layers | {""} else n.rpartition(".")[0] for n in absent
        )
        return ", ".join(list(dict.fromkeys(named))[:8])

    fields = {
        "lacks": missing_from({**yours}, expected),
        "extra": missing_from(expected, {**yours}),
    }
    if fields["lacks"] and fields["extra"]:
        text = _("{call} has {extra} where {lacks} is expected; use the docstring's names.")
    elif fields["lacks"]:
        text = _("{call} has no {lacks}; store it on self in __init__, as the docstring says.")
    elif fields["extra"]:
        text = _("{call} has {extra}, which the docstring does not list.")
    else:
        name = next((n for n in expected if yours[n] != tuple(expected[n])), "")
        return _wrong_shape(call, name, str(yours.get(name)), str(tuple(expected.get(name, ()))))
    return text.format(call=call, **fields)
