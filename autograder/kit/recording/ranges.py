"""The `ranges` mark: one test function as a family of inputs. A row gives each argument a value."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .inputs import Rng

Row = dict[str, Any]
# The two tests that a family becomes.
DRAWN, CORNERS = "drawn", "corners"
DRAWS = 3


@dataclass(frozen=True)
class Ranges:
    # By argument: a tuple (low, high), or a list of options with the plainest first.
    spans: Mapping[str, Sequence[Any]]
    # Values outside the spans, such as a large size.
    extremes: Sequence[Row]

    @classmethod
    def of_mark(cls, /, *unnamed: Any, extremes: Sequence[Row] = (), **spans: Any) -> "Ranges":
        """Raises ValueError if the mark is not as the manual says."""
        if unnamed or not spans:
            raise ValueError("name each argument, as in ranges(T=(1, 6))")
        for name, span in spans.items():
            if not (_is_interval(span) or isinstance(span, list) and span):
                raise ValueError(f"{name} must be (low, high) or a list of options")
        if not all(isinstance(row, dict) and row.keys() <= spans.keys() for row in extremes):
            raise ValueError("extremes must be a list of dicts of the same arguments")
        return cls(spans, extremes)

    def drawn(self, rng: Rng) -> list[Row]:
        """Ordinary inputs. No grade may hang on luck, so they hold every option and no corner."""
        count = max([DRAWS, *(len(span) for span in self.spans.values() if type(span) is list)])

        def column(span: Sequence[Any]) -> list[Any]:
            if isinstance(span, list):
                return [span[index % len(span)] for index in rng.permutation(count)]
            low, high = span
            if isinstance(low, int) and isinstance(high, int):
                return [rng.integer(min(low + 1, high), high) for _ in range(count)]
            return [rng.uniform(low, high) for _ in range(count)]

        return self._rows([column(span) for span in self.spans.values()])

    def corners(self) -> list[Row]:
        """Any two arguments at their ends in all four ways, in a few rows. Then the extremes."""
        # Each argument is high in its own majority of the rows, so any two overlap and differ.
        count = next(n for n in itertools.count(1) if math.comb(n, n // 2 + 1) >= len(self.spans))
        high_in = itertools.combinations(range(count), count // 2 + 1)
        columns = []
        for (low, *others), rows in zip(self.spans.values(), high_in, strict=False):
            highs = itertools.cycle(others or [low])
            between = [next(highs) if row in rows else low for row in range(count)]
            columns.append([low, *between, (others or [low])[-1]])
        return _distinct(self._rows(columns) + [self._small() | row for row in self.extremes])

    def ladder(self) -> list[Row]:
        """Small inputs, the smallest first, to show a student one that fails."""
        least, small = {name: span[0] for name, span in self.spans.items()}, self._small()
        steps = [
            {name: value}
            for name, span in self.spans.items()
            for value in (span[1:] if isinstance(span, list) else [small[name], _raised(span, 2)])
        ]
        steps = [{}, *steps, *self.extremes]
        return _distinct([start | step for start in (least, small) for step in steps])

    def _small(self) -> Row:
        return {n: s[0] if isinstance(s, list) else _raised(s, 1) for n, s in self.spans.items()}

    def _rows(self, columns: Sequence[Sequence[Any]]) -> list[Row]:
        return [dict(zip(self.spans, row, strict=True)) for row in zip(*columns, strict=True)]


def _is_interval(span: Any) -> bool:
    is_pair = isinstance(span, tuple) and len(span) == 2
    return is_pair and all(type(end) in (int, float) for end in span) and span[0] <= span[1]


def _raised(span: Sequence[Any], steps: int) -> Any:
    """A size this far above its low end. Any other number goes to the middle."""
    low, high = span
    if isinstance(low, int) and isinstance(high, int):
        return min(low + steps, high)
    return float(f"{(low + high) / 2:.3g}")


def _distinct(rows: list[Row]) -> list[Row]:
    return list({repr(row): row for row in rows}.values())
