"""The one reader of tables, as people save them: CSV in any common form, or xlsx."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from autograder.errors import UserError
from autograder.submissions.names import listed, printable
from autograder.submissions.sheets import Sheet, read_sheets

Columns = Mapping[str, Sequence[str]]
_HEADER_WITHIN_ROWS = 50
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060\ufeff]")


@dataclass(frozen=True)
class Row:
    line: int
    # As in the file, and at least as many as in the header.
    cells: list[str]
    columns: Mapping[str, int]

    def __getitem__(self, key: str) -> str:
        """The cell as one line of text; empty if the table has no such column."""
        return _tidy(self.cells[self.columns[key]]) if key in self.columns else ""


@dataclass(frozen=True)
class Table:
    path: Path
    header: list[str]
    columns: Mapping[str, int]
    rows: list[Row]
    sheet: Sheet

    def has(self, key: str) -> bool:
        return key in self.columns


def read_table(
    path: Path, columns: Columns, required: Collection[str] = (), verbatim: bool = False
) -> Table:
    """Read the rows below the header.

    `columns` gives each key the headers that it may have, the preferred one first; case, spaces
    and punctuation do not matter. `verbatim` keeps the spaces at the start of a cell.
    """
    sheets = read_sheets(path, verbatim)
    spellings = {key: [header_key(name) for name in names] for key, names in columns.items()}
    headers = [
        (sheet, line, found)
        for sheet in sheets
        for line, cells in islice(sheet.rows.items(), _HEADER_WITHIN_ROWS)
        if (found := _find_columns(cells, spellings))
    ]
    complete = [header for header in headers if header[2].keys() >= set(required)]
    if not complete:
        found = max((header[2] for header in headers), key=len, default={})
        missing = [key for key in required or list(columns)[:1] if key not in found]
        raise _no_header(path, sheets, columns[missing[0]])
    # A title can hold a header's word, but the header holds more of them and is as wide as a row.
    sheet, header_line, found = max(
        complete, key=lambda header: (len(header[2]), _width(header[0].rows[header[1]]) > 1)
    )
    rivals = [s for s, _, other in complete if s.title != sheet.title and len(other) == len(found)]
    if rivals:
        raise UserError(
            f"{path} has such a table on both sheets '{sheet.title}' and '{rivals[0].title}'. "
            "Put the rows to use on one sheet, and hide or delete the other."
        )
    if sheet.fault:
        raise UserError(f"{path}, {sheet.fault}")
    header = sheet.rows[header_line]
    keys = [header_key(cell) for cell in header]
    for index in found.values():
        if keys.count(keys[index]) > 1:
            raise UserError(f"{path} has two columns '{_tidy(header[index])}'. Rename one.")
    rows = []
    for line, cells in sheet.rows.items():
        if line <= header_line or cells == header:
            continue
        if sheet.title is None and _width(cells) > len(header):
            raise UserError(
                f"{path}, line {line}: there are {_width(cells)} cells under {len(header)} "
                f"headers. Put quotation marks around a cell that holds '{sheet.separator}'."
            )
        rows.append(Row(line, cells + [""] * (len(header) - len(cells)), found))
    return Table(path, header, found, rows, sheet)


def header_key(header: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", header).casefold()))


def parse_number(text: str) -> float:
    """A number with either decimal mark. Raises ValueError, with the cause."""
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").strip()
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", plain):
        raise ValueError(f"'{text}' could be a decimal or thousands. Write it without the comma.")
    if grouped := re.fullmatch(r"[+-]?\d{1,3}([., ])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+", plain):
        plain = plain.replace(grouped[1], "")
    if not re.fullmatch(r"[+-]?(\d{1,15}[.,]?|\d{0,15}[.,]\d+)([eE][+-]?\d\d?)?", plain):
        raise ValueError(f"'{text}' is not a number.")
    return float(plain.replace(",", "."))


def _find_columns(cells: list[str], spellings: Columns) -> dict[str, int]:
    unclaimed = {header_key(cell): index for index, cell in enumerate(cells)}
    found = {}
    for key, names in spellings.items():
        if name := next((name for name in names if name in unclaimed), None):
            found[key] = unclaimed.pop(name)
    return found


def _width(cells: list[str]) -> int:
    return max(index + 1 for index, cell in enumerate(cells) if cell.strip())


def _tidy(cell: str) -> str:
    return printable(" ".join(_INVISIBLE.sub("", cell).split()))


def _no_header(path: Path, sheets: list[Sheet], names: Sequence[str]) -> UserError:
    first = next((cells for sheet in sheets for cells in sheet.rows.values()), None)
    if first is None:
        return UserError(
            f"{path}, {sheets[0].fault}" if sheets and sheets[0].fault else f"{path} is empty."
        )
    wanted = " or ".join(f"'{name}'" for name in names[:3])
    seen = listed([_tidy(cell)[:40] for cell in first if cell.strip()], most=8)
    return UserError(f"{path} has no column headed {wanted}. Its first row holds: {seen}.")
