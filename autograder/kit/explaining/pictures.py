"""Picks a small matrix that shows a difference, and draws it beside the expected one."""

from dataclasses import dataclass

import numpy as np

from ..i18n import _
from ..judging.compare import NO_NOTES, Difference, wrong_places
from ..records import LETTERS, Values
from ..text import table

LARGEST_SIDE = 12
WIDEST_TEXT_MATRIX = 6


@dataclass(frozen=True)
class MatrixPair:
    name: str
    is_mask: bool
    yours: Values
    expected: Values

    def lines(self) -> list[str]:
        if not self.is_mask and self.yours.shape[1] > WIDEST_TEXT_MATRIX:
            return []
        if not self.is_mask and self._draw(self.yours) == self._draw(self.expected):
            return []
        rows = zip(self._draw(self.yours), self._draw(self.expected), strict=True)
        legend = _("(# = True, blocked)") if self.is_mask else ""
        heading = [_("yours"), _("expected"), f"{self.name} {legend}"]
        return ["    " + line for line in table([heading, *([*row, ""] for row in rows)], gap=4)]

    def _draw(self, matrix: Values) -> list[str]:
        if self.is_mask:
            return [" ".join("#" if cell else "." for cell in row) for row in matrix]
        is_whole = all((each == each.round()).all() for each in (self.yours, self.expected))
        digits, largest = (0, 1e9) if is_whole else (3, 1e4)
        cells = [
            [f"{cell:.{digits}f}" if abs(cell) < largest else f"{cell:.0e}" for cell in row]
            for row in matrix
        ]
        return table(cells, gap=1, right=range(matrix.shape[1]))


def picture_of(difference: Difference) -> MatrixPair | None:
    yours, expected = difference.yours, difference.expected
    if not yours or not expected or yours.values is None or expected.values is None:
        return None
    if expected.kind != "value" or expected.dtype == LETTERS:
        return None
    if yours.shape != expected.shape or not yours.shape:
        return None
    notes = expected.notes or NO_NOTES
    places = np.argwhere(wrong_places(yours.values, expected.values, notes))
    if notes.is_folded or not len(places):
        return None
    a, b, name = yours.values, expected.values, notes.label
    if a.ndim > 2 and sum(size > 1 for size in a.shape) <= 2 and a.shape[-2] == 1:
        a, b = (each.reshape(-1, each.shape[-1]) for each in (a, b))
    elif a.ndim > 2:
        index = tuple(int(i) for i in places[0][:-2])
        a, b, name = a[index], b[index], f"{name}{list(index)}"
    a, b = np.atleast_2d(a, b)
    if max(a.shape) > LARGEST_SIDE:
        return None
    return MatrixPair(name, expected.dtype == "bool", a, b)
