"""Reads the names that Canvas and Moodle give to the entries of a bulk download."""

import re
from dataclasses import dataclass
from statistics import median_low

from autograder.submissions.model import LmsIds

_MOODLE = re.compile(
    r"(?P<name>.*?)_(?:(?P<user>[0-9]+)?_)?assignsubmission_[a-z]+(?:_(?P<file>.*))?"
)
_CANVAS_LEAD = r"(?:(?P<late>LATE|late)_)?(?P<user>[1-9][0-9]{0,19})"
_CANVAS_UPLOAD = r"_(?P<attachment>[1-9][0-9]{0,19})_(?P<file>.+)"
_CANVAS = re.compile(rf"{_CANVAS_LEAD}(?:{_CANVAS_UPLOAD}|_(?P<entry>(?:text|link)\.html))")
_CANVAS_ANONYMOUS = re.compile(
    rf"(?:(?P<late>LATE)_)?(?P<user>anon_[0-9A-Za-z]{{5}})"
    rf"(?:{_CANVAS_UPLOAD}|_(?P<entry>(?:text|link)\.html))"
)


@dataclass(frozen=True)
class LmsName:
    person: str
    # None for Moodle's default team, which has no number.
    ids: LmsIds | None
    # The name that the student gave the file; empty for a folder that the LMS made.
    file: str
    late: bool = False
    note: str | None = None


def moodle_name(name: str) -> LmsName | None:
    match = _MOODLE.fullmatch(name)
    if not match:
        return None
    ids = LmsIds("moodle", match["user"]) if match["user"] else None
    return LmsName(match["name"], ids, match["file"] or "")


def canvas_names(names: list[str]) -> dict[str, LmsName]:
    """The names that Canvas made. They are read together, as one alone can be ambiguous."""
    readings = {name: found for name in names if (found := _canvas_readings(name))}
    certain = [_attachment(found[0]) for found in readings.values() if len(found) == 1]
    typical = median_low([number for number in certain if number] or [0])
    result = {name: _likeliest(name, found, typical) for name, found in readings.items()}
    # In kim_2026_12_25.zip and lee_2026_12_25.zip, 2026 is nobody's id.
    users = {reading.ids.user for reading in result.values() if reading.ids}
    people = {reading.person for reading in result.values()}
    return result if 2 * len(users) > len(people) else {}


def _canvas_readings(name: str) -> list[LmsName]:
    """Each way to read a name. Both the person's part and the file's can hold `_` and digits."""
    if match := _CANVAS_ANONYMOUS.fullmatch(name):
        return [_canvas_name("", match)]
    readings = []
    for gap in re.finditer("_", name):
        if match := _CANVAS.fullmatch(name, gap.end()):
            readings.append(_canvas_name(name[: gap.start()], match))
            if match["late"]:
                return readings if len(readings) == 1 else readings[-1:]
    return readings


def _canvas_name(person: str, match: re.Match[str]) -> LmsName:
    ids = LmsIds("canvas", match["user"], match["attachment"], match["file"])
    return LmsName(person, ids, match["file"] or match["entry"], bool(match["late"]))


def _attachment(reading: LmsName) -> int:
    return int(reading.ids.attachment or 0) if reading.ids else 0


def _likeliest(name: str, readings: list[LmsName], typical: int) -> LmsName:
    if len(readings) == 1:
        return readings[0]
    # Canvas numbers uploads in order, so those to one assignment lie close together.
    best = min(readings, key=lambda r: abs(_attachment(r) - typical)) if typical else readings[0]
    note = f"More than one number in {name} could be the Canvas id. Check the one that was taken."
    return LmsName(best.person, best.ids, best.file, best.late, note)
