"""Reads nbgrader's timestamp.txt."""

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

_ZONE_NAME = re.compile(r"(?P<time>.+) (?P<zone>[A-Za-z][\w/+-]*)")


def parse_timestamp(text: str, course_zone: str | None) -> datetime:
    """Reads a time; one with no zone is in UTC, as in nbgrader. Raises ValueError."""
    match = _ZONE_NAME.fullmatch(text)
    time = datetime.fromisoformat(match["time"] if match else re.sub(r" (?=[+-])", "", text))
    if not 1970 <= time.year < 9999:
        raise ValueError(text)
    if time.tzinfo or not match:
        return time if time.tzinfo else time.replace(tzinfo=UTC)
    try:
        # nbgrader writes an abbreviation such as KST, which only the course's zone can explain.
        for fold in (0, 1):
            local = time.replace(tzinfo=ZoneInfo(course_zone or "UTC"), fold=fold)
            if local.tzname() == match["zone"]:
                return local.astimezone(UTC)
        return time.replace(tzinfo=ZoneInfo(match["zone"])).astimezone(UTC)
    except (ZoneInfoNotFoundError, OSError):
        raise ValueError(text) from None
