"""Due dates and the late policy, as written in course.yaml."""

import math
import re
from datetime import datetime, timedelta
from functools import cache
from typing import Annotated, Any
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser, tz
from pydantic import AfterValidator, BeforeValidator, Field

from autograder.course.yaml_files import Strict, suggest

DAY = timedelta(days=1).total_seconds()
EXAMPLE = "Write it like 2026-03-05 23:59."

# Spellings that dateutil refuses or misreads, and what they mean.
_RESPELLINGS = (
    (r"(\d{4})\s*[년.]\s*(\d\d?)\s*[월.]\s*(\d\d?)\s*[일.]?", r"\1-\2-\3 "),
    (r"\([월화수목금토일]\)|[월화수목금토일]요일", " "),
    (r"(\d\d?)시\s*(\d\d?)분", r"\1:\2"),
    (r"(\d\d?)시", r"\1:00"),
    (r"오전\s*([\d:]+)", r"\1 AM"),
    (r"오후\s*([\d:]+)", r"\1 PM"),
    (r"(?i)(UTC|GMT)\s*(?=[+-]\d)", ""),  # dateutil reads UTC+9 as nine hours behind.
    (r"(?i)\bAoE\b", "-12:00"),
)


def _without_percent_sign(value: Any) -> Any:
    return value.removesuffix("%").strip() if isinstance(value, str) else value


Percent = Annotated[float, Field(ge=0, le=100), BeforeValidator(_without_percent_sign)]


class LatePolicy(Strict):
    grace_minutes: float = Field(default=0, ge=0)
    percent_per_day: Percent = 0
    max_percent: Percent = 100
    zero_after_days: float | None = Field(default=None, ge=0)

    def is_late(self, seconds_late: float) -> bool:
        return seconds_late > self.grace_minutes * 60


def late_penalty(policy: LatePolicy, score: float, seconds_late: float) -> float:
    """The points to take off `score`. Each day that has begun since the due time counts."""
    if not policy.is_late(seconds_late):
        return 0.0
    days = seconds_late / DAY
    if policy.zero_after_days is not None and days > policy.zero_after_days:
        return score
    percent = min(math.ceil(days) * policy.percent_per_day, policy.max_percent)
    return score if percent == 100 else min(score, round(score * percent / 100, 2))


def slip_days_to_use(policy: LatePolicy, seconds_late: float, most: int) -> int:
    """As many as make the work on time. If there are too few, none that would not help."""
    needed = math.ceil(max(0, seconds_late - policy.grace_minutes * 60) / DAY)
    if needed <= most:
        return needed
    return min(range(most + 1), key=lambda n: late_penalty(policy, 100, seconds_late - n * DAY))


def seconds_late(submitted: datetime, due: datetime) -> float:
    # Subtracting two times of one zone would ignore a change of the clocks between them.
    return max(0.0, submitted.timestamp() - due.timestamp())


def late_policy_over(course: LatePolicy, own: LatePolicy | None) -> LatePolicy:
    """The course's late policy, with each key that the assignment gives in its place."""
    return course.model_copy(update=own.model_dump(exclude_unset=True) if own else {})


@cache
def _zone_names() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones()}


def _known_zone(name: str) -> str:
    names = _zone_names()
    key = name.strip().lower().replace(" ", "_")
    if key in names and ("/" in key or key == "utc"):
        return names[key]
    # A bare EST is a zone too, but one with no summer time, which is rarely what is meant.
    near = suggest(name, [zone for zone in names.values() if "/" in zone])
    advice = near if near.startswith("Did") else "Write one like Asia/Seoul, America/Denver or UTC."
    raise ValueError(f"'{name}' is not a time zone of the form Region/City. {advice}")


ZoneName = Annotated[str, AfterValidator(_known_zone)]


def parse_time(text: str, timezone: str | None) -> datetime:
    """Read a time as people type it; a day alone means its last second. Raises ValueError."""
    plain = text.strip()
    if named := re.search(r"\s([A-Za-z]{2,}/[A-Za-z][\w/+-]*)$", plain):
        plain, timezone = plain[: named.start()], _known_zone(named[1])
    for old, new in _RESPELLINGS:
        plain = re.sub(old, new, plain)

    abbreviations: set[str] = set()

    def zone_of(name: str | None, offset: int | None) -> Any:
        if offset is not None:
            return tz.tzoffset(None, offset)
        abbreviations.update([name] if name else [])
        return None

    def read(default: datetime, dayfirst: bool = False) -> datetime:
        try:
            return parser.parse(plain, default=default, dayfirst=dayfirst, tzinfos=zone_of)
        except (ValueError, OverflowError):
            raise ValueError(f"'{text}' is not a date and time. {EXAMPLE}") from None

    # What the text leaves out comes from the default, so two defaults show what is missing.
    moment, other = read(datetime(2000, 1, 1)), read(datetime(2004, 3, 3, 1))
    if moment.date() != other.date() or str(moment.year) not in plain or moment.year > 2999:
        raise ValueError(f"'{text}' needs a four-digit year, a month and a day. {EXAMPLE}")
    if moment.tzinfo is None and re.search(r"\s[+-][\d:]+$", plain):
        raise ValueError(f"'{text}' has a zone but no time of day. {EXAMPLE}")
    if moment.hour != other.hour:
        moment = moment.replace(hour=23, minute=59, second=59)
    if not re.search(r"(?<![\d+-])\d{4}[-/ ]\d\d?[-/ ]\d|^\d{8}", plain):
        swapped = read(datetime(2000, 1, 1), dayfirst=True)
        if swapped.date() != moment.date():
            raise ValueError(f"'{text}' can be {moment:%d %B} or {swapped:%d %B}. {EXAMPLE}")

    if moment.tzinfo is not None:
        return moment.astimezone(ZoneInfo(timezone)) if timezone else moment
    if timezone is None:
        raise ValueError(
            f"'{text}' has no known time zone. Add a line like 'timezone: Asia/Seoul' to "
            "course.yaml, or an offset like +09:00 to the time."
        )
    moment = moment.replace(tzinfo=ZoneInfo(timezone))
    if abbreviations - {moment.tzname()}:
        raise ValueError(
            f"'{text}' names {min(abbreviations)}, but {timezone} is on {moment.tzname()} then. "
            "Leave it out, or write an offset like +09:00."
        )
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise ValueError(
            f"The clocks change in {timezone}, so '{text}' occurs twice or never. "
            "Add an offset like -05:00."
        )
    return moment
