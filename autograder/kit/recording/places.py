"""Finds the student's own line in a stack or a traceback."""

import linecache
import re
import traceback
from pathlib import Path
from types import FrameType

from ..records import Stop
from ..statuses import StopKind
from .statements import line_below
from .variables import variables_at

TEXT_LIMIT = 600
# An object's address differs from run to run, and a message must not.
ADDRESS = re.compile(r"(?<= at 0x)[0-9a-fA-F]+")

# How the file names begin of tests that run among the student's own variables.
TEST_CODE = ("<doctest", "<cell")


class Unavailable(BaseException):
    """Raised on using what could not be loaded. `except Exception` must not hide it."""

    def __init__(self, stop: Stop) -> None:
        super().__init__(stop.kind, stop.text)
        self.stop = stop


def stop_for(error: BaseException) -> Stop:
    """Describes an exception by the last line of the student's code that it passed through."""
    if isinstance(error, Unavailable):
        return error.stop
    stop = Stop(StopKind.ASSERTION if isinstance(error, AssertionError) else StopKind.UNUSABLE)
    stop.error = type(error).__name__
    try:
        stop.text = ADDRESS.sub("...", str(error).strip()[:TEXT_LIMIT])
    except Exception:
        stop.text = "?"
    frames = [each for each in traceback.walk_tb(error.__traceback__) if is_student(each[0])]
    if not frames:
        return stop
    exercises = [_exercise_of(frame) for frame, _line in frames]
    stop.kind, stop.inside = StopKind.ERROR, next(filter(None, exercises[::-1]), "")
    _describe_line(stop, *frames[-1])
    own = [at for at, name in zip(frames, exercises, strict=True) if name == exercises[0] != ""]
    if own and own[-1] != frames[-1]:
        stop.caller = Stop(StopKind.ERROR, inside=exercises[0])
        _describe_line(stop.caller, *own[-1])
    if isinstance(error, NotImplementedError) and "NotImplementedError" in stop.source:
        stop.kind, stop.text = (
            StopKind.NOT_STARTED,
            line_below(linecache.getlines(frames[-1][0].f_code.co_filename), stop.line),
        )
    return stop


def _describe_line(stop: Stop, frame: FrameType, line: int) -> None:
    point_at(stop, frame.f_code.co_filename, line)
    stop.variables = variables_at(frame, stop.line)


def is_student(frame: FrameType) -> bool:
    return "__used__" in frame.f_globals and not frame.f_code.co_filename.startswith(TEST_CODE)


def can_break_off(frame: FrameType | None) -> bool:
    """Whether `frame` runs inside the code under test, and not halfway through an import."""
    stack = [each for each, _line in traceback.walk_stack(frame)] if frame else []
    is_importing = any("importlib._bootstrap" in each.f_code.co_filename for each in stack)
    return any(map(is_student, stack)) and not is_importing


def locate(stop: Stop, start: FrameType) -> Stop:
    """Points `stop` at the nearest line of the student's code that is running."""
    for frame, line in traceback.walk_stack(start):
        if is_student(frame):
            if not stop.file:
                point_at(stop, frame.f_code.co_filename, line)
            stop.inside = stop.inside or _exercise_of(frame)
    return stop


def point_at(stop: Stop, path: str, line: int | None) -> None:
    stop.file, stop.line = Path(path).name, line or 0
    stop.source = linecache.getline(path, stop.line).strip()[:TEXT_LIMIT]


def _exercise_of(frame: FrameType) -> str:
    names = (frame.f_code.co_name, type(frame.f_locals.get("self")).__name__)
    return next((name for name in names if name in frame.f_globals["__exercises__"]), "")
