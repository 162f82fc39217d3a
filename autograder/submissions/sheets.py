"""Turns a CSV or xlsx file into rows of text, before anything is known about its columns."""

import csv
import io
import re
import warnings
from codecs import BOM_UTF8
from dataclasses import dataclass
from datetime import datetime, time
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from bs4 import UnicodeDammit

from autograder.errors import UserError
from autograder.submissions.limits import MB

LARGEST_FILE = 20 * MB
LARGEST_UNPACKED = 100 * MB
MOST_ROWS = 200_000
# For a file without a byte order mark: the first that fits.
_ENCODINGS = ["utf-8", "cp949", "windows-1252"]
_SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class Sheet:
    """One sheet of a workbook, or a CSV file as it reads with one separator."""

    # The rows that are not empty, by line number.
    rows: dict[int, list[str]]
    title: str | None = None
    separator: str = ","
    newline: str = "\r\n"
    # Whether to mark UTF-8 when writing it back. Only a plain UTF-8 file goes without.
    bom: bool = True
    # Why the rows stop early, if they do.
    fault: str | None = None


def text_of(data: bytes) -> str:
    return UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup or ""


def read_sheets(path: Path, verbatim: bool) -> list[Sheet]:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise UserError(f"{path} cannot be opened: {error.strerror}.") from None
    if len(data) > LARGEST_FILE:
        raise UserError(f"{path} is larger than {LARGEST_FILE // MB} MB.")
    if data.startswith(b"PK\x03\x04"):
        return _workbook(path, data)
    text = text_of(data)
    if "\0" in text or re.match(r"\s*<(!|\?|html|table|meta)", text, re.I):
        raise UserError(
            f"{path} is neither CSV nor xlsx. An old .xls, or a workbook with a password, must "
            "be saved again as one of those."
        )
    newline = "\r\n" if "\r" in text.partition("\n")[0] else "\n"
    bom = data.startswith(BOM_UTF8) or data != text.encode()
    sheets = []
    for separator in _SEPARATORS:
        if separator == "," or separator in text:
            rows, fault = _split(text, separator, verbatim)
            sheets.append(Sheet(rows, None, separator, newline, bom, fault))
    return sheets


def _split(text: str, separator: str, verbatim: bool) -> tuple[dict[int, list[str]], str | None]:
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=not verbatim)
    rows, start = {}, 1
    try:
        for cells in reader:
            if reader.line_num > start:
                # A quote that is never closed takes in the rows below it. Only strict mode says
                # so, but it also rejects harmless things, so it sees only rows of several lines.
                list(csv.reader(lines[start - 1 : reader.line_num], reader.dialect, strict=True))
            if any(cell.strip() for cell in cells):
                rows[start] = cells
            if len(rows) > MOST_ROWS:
                return rows, f"line {start}: there are more than {MOST_ROWS:,} rows."
            start = reader.line_num + 1
    except csv.Error:
        return rows, f'line {start}: a quotation mark (") is opened and not closed.'
    return rows, None


def _workbook(path: Path, data: bytes) -> list[Sheet]:
    import openpyxl  # Slow to import, and it brings in NumPy.

    try:
        if sum(entry.file_size for entry in ZipFile(io.BytesIO(data)).filelist) > LARGEST_UNPACKED:
            raise UserError(f"{path} is larger than {LARGEST_UNPACKED // MB} MB when unpacked.")
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return [
                _worksheet(path, sheet)
                for sheet in workbook.worksheets
                if sheet.sheet_state == "visible"
            ]
    except UserError:
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML parsers raise.
        raise UserError(f"{path} is damaged, or is not xlsx. Save it as xlsx or CSV.") from None


def _worksheet(path: Path, sheet: Any) -> Sheet:
    sheet.reset_dimensions()  # Some programs state a wrong size, which would cut rows off.
    rows = {}
    for line, cells in enumerate(sheet.iter_rows(), start=1):
        texts = [_text(cell.value, cell.number_format or "") for cell in cells]
        if any(text.strip() for text in texts):
            rows[line] = texts
        if len(rows) > MOST_ROWS:
            raise UserError(f"{path} has more than {MOST_ROWS:,} rows.")
    return Sheet(rows, title=sheet.title)


def _text(value: object, number_format: str) -> str:
    """A cell as it reads in Excel, except that dates are in ISO form."""
    if value is None:
        return ""
    if isinstance(value, datetime):
        is_date = value.time() == time() and "h" not in number_format.lower()
        return value.date().isoformat() if is_date else value.isoformat(" ")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if "%" in number_format:
        return f"{value * 100:.12g}%"
    if value != int(value):
        return f"{value:.15g}"
    # A format such as 00000 or 0000-00000 is how Excel shows an id's zeros and hyphen.
    shape = re.sub(r'[\\"]', "", number_format)
    if value >= 0 and re.fullmatch("0[0-]*0", shape):
        digits = list(str(int(value)).zfill(shape.count("0")))
        tail = [digits.pop() if mark == "0" else mark for mark in reversed(shape)]
        return "".join(digits + tail[::-1])
    return str(int(value))
