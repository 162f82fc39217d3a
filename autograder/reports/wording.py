"""Numbers and changes, spelled the same way in every report."""

from datetime import datetime

from autograder.gradebook.model import Change, Points


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 2) + 0.0:.2f}".rstrip("0").rstrip(".")


def signed(value: float) -> str:
    return f"+{number(value)}" if value > 0 else number(value)


def moment(time: datetime) -> str:
    return time.isoformat(sep=" ", timespec="minutes")


def grade(points: Points) -> str:
    return points.state if points.score is None else number(points.score)


def causes(change: Change) -> str:
    return ", ".join(f"{name} {signed(gain)}" for name, gain in change.parts.items())
