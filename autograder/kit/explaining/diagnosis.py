"""Says what is odd about wrong numbers, from the numbers alone."""

from collections.abc import Iterator

import numpy as np

from ..i18n import _
from ..judging.compare import wrong_places
from ..records import Notes, Values


def diagnose(yours: Values, expected: Values, notes: Notes) -> list[str]:
    """At most one sentence on how the values are wrong, and those on where."""
    wrong = wrong_places(yours, expected, notes)
    not_finite = wrong & ~np.isfinite(yours)
    if not_finite.any():
        place = tuple(int(i) for i in np.argwhere(not_finite)[0])
        return [
            _(
                "The first {value} is at index {place}. Look for 0 / 0, inf - inf, 0 * inf "
                "or an exp that overflows."
            ).format(value="NaN" if np.isnan(yours[place]) else "inf", place=list(place))
        ]
    with np.errstate(all="ignore"):
        how = next(_how(yours, expected, notes), None)
        return [*([how] if how else []), *_where(yours, expected, wrong, notes)]


def _how(yours: Values, expected: Values, notes: Notes) -> Iterator[str]:
    def gap(a: Values, b: Values) -> float:
        return float(np.nan_to_num(abs(a - b), posinf=0).max(initial=0))

    def equals(a: Values, b: Values) -> bool:
        if a.shape != b.shape or wrong_places(a, b, notes).any():
            return False
        # Within a wide tolerance anything nearly fits, so a pattern must explain most of the error.
        return gap(a, b) <= gap(yours, expected) / 10

    if yours.size < 2:
        if equals(yours, -expected):
            yield _("The sign is the wrong way round.")
        return
    if not yours.any():
        yield _("Every entry is zero (or False).")
    if notes.tolerance == 0 and equals(yours, 1 - expected):
        yield _("Every entry is the opposite: True and False are exchanged.")
    if yours.ndim >= 2 and equals(yours.swapaxes(-1, -2), expected):
        yield _("It is the transpose: the last two axes are exchanged.")
    if notes.tolerance == 0 or np.ptp(expected) == 0:
        return  # Masks and constants have too few distinct values to tell a pattern from chance.
    if equals(yours, -expected):
        yield _("The sign is the wrong way round.")
    factor = float((yours * expected).sum() / (expected * expected).sum())
    worth_saying = factor and abs(factor - 1) > 1e-3 and np.count_nonzero(expected) > 1
    if worth_saying and equals(yours / factor, expected):
        yield _("Every entry is {factor:.4g} times what it should be.").format(factor=factor)
    offset = float((yours - expected).mean())
    if equals(yours - offset, expected):
        yield _("Every entry is off by the same amount, {offset:+.4g}.").format(offset=offset)
    for axis, size in enumerate(yours.shape):
        a, b = np.moveaxis(yours, axis, 0), np.moveaxis(expected, axis, 0)
        if size > 1 and equals(a[::-1], b):
            yield _("The order along axis {axis} is reversed.").format(axis=axis)
        if size > 2 and any(
            np.ptp(y) and equals(x, y) for x, y in ((a[1:], b[:-1]), (a[:-1], b[1:]))
        ):
            yield _("The values are shifted by one place along axis {axis}.").format(axis=axis)
    if equals(np.sort(yours, axis=None), np.sort(expected, axis=None)):
        yield _(
            "The values are right but in the wrong places. Check any sort or reshape: "
            "a reshape does not swap axes."
        )
    sums = yours.sum(-1)
    target = expected.sum(-1)
    are_weights = expected.min() >= 0 and np.all((abs(target - 1) < 1e-3) | (target == 0))
    off = (abs(sums - 1) > 1e-2) & (target != 0)
    if are_weights and off.any():
        first = float(np.asarray(sums)[off].flat[0])
        yield _("Each row should sum to 1; one of yours sums to {sum:.4g}.").format(sum=first)


def _where(yours: Values, expected: Values, wrong: np.ndarray, notes: Notes) -> Iterator[str]:
    if notes.axes.endswith("TS") and notes.tolerance:
        queries, keys = expected.shape[-2:]
        future = ~np.tri(queries, keys, keys - queries, dtype=bool)
        if not expected[..., future].any() and wrong[..., future].any():
            yield _("A position gives weight to later positions: the future leaks.")
    if notes.padded and yours.shape[:1] == (len(notes.padded),):
        padded = np.array(notes.padded)
        if not padded.all() and not wrong[~padded].any():
            yield _("Only the padded rows are wrong; rows of full length are right.")
            return
    if "T" in notes.axes:
        step = int(np.argwhere(wrong)[:, notes.axes.index("T")].min())
        if step:
            yield _(
                "It is right until step {step} (counting from 0), where it first goes wrong."
            ).format(step=step)
