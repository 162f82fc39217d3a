"""A student's matrix and the expected one as shaded cells, for the feedback page."""

from dataclasses import dataclass

from autograder.grading.results import Picture

Rows = list[list[float | None]]


@dataclass(frozen=True)
class Square:
    text: str
    kind: str
    strength: float
    differs: bool


def grids(picture: Picture) -> list[list[list[Square]]]:
    """Both, with the fewest digits that show a difference. Nothing, if the stored ones do not."""
    for digits in (2, 3, 4):
        yours = _grid(picture, picture.yours, digits)
        if any(cell.differs for row in yours for cell in row):
            return [yours, _grid(picture, picture.expected, digits)]
    return []


def _grid(picture: Picture, rows: Rows, digits: int) -> list[list[Square]]:
    sizes = [abs(value) for row in picture.yours + picture.expected for value in row if value]
    scale, is_whole = max(sizes, default=1), all(size % 1 == 0 and size < 1e9 for size in sizes)

    def spelled(value: float) -> str:
        if is_whole:
            return f"{value:.0f}"
        return f"{value:.{digits}f}" if abs(value) < 100 else f"{value:.{digits - 1}e}"

    def cell(value: float | None, expected: float | None) -> Square:
        if value is None:
            return Square("!", "nan", 1, expected is not None)
        # Two values can be rounded apart and be all but equal.
        differs = expected is None or (
            spelled(value) != spelled(expected) and abs(value - expected) > 0.6 * 10**-digits
        )
        if picture.kind == "mask":
            return Square("T" if value else "F", "on" if value else "off", 1, differs)
        kind = "minus" if value < 0 else "plus"
        return Square(spelled(value), kind, round(abs(value) / scale, 2), differs)

    return [[*map(cell, row, other)] for row, other in zip(rows, picture.expected, strict=True)]
