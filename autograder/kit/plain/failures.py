"""Turns what a plain test raised into a record: why it ended, and at which of its lines."""

import contextlib
import doctest
import linecache
import re
import reprlib
import textwrap
import traceback
from pathlib import Path
from types import FrameType

import pytest

from ..recording.places import ADDRESS, TEST_CODE, TEXT_LIMIT
from ..recording.program import Program
from ..recording.variables import NAME, statement_at
from ..records import Record, Stop
from ..statuses import StopKind

MOST_LINES_ABOVE = 8
MOST_VARIABLES = 6
# What pytest adds in CI, or offers elsewhere, and unittest's own offer.
MORE_DETAIL = re.compile(r"\n\s*(?:Full diff|Use -v to get|Diff is \d+ characters)")
_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 70
_BRIEF.maxlist = _BRIEF.maxtuple = 12


def cause_of(error: BaseException) -> BaseException:
    """The exception itself, where pytest or doctest has wrapped it."""
    if isinstance(error, doctest.UnexpectedException):
        return error.exc_info[1]
    is_wrapper = type(error).__name__ in ("CollectError", "ConftestImportFailure")
    return cause_of(error.__cause__) if is_wrapper and error.__cause__ else error


def failure_record(error: BaseException, program: Program, shelf: Path) -> Record:
    if isinstance(error, (doctest.DocTestFailure, doctest.UnexpectedException)):
        return _of_doctest(error, program)
    error = cause_of(error)
    stop = program.stop_for(error)
    stop.text = MORE_DETAIL.split(stop.text)[0]
    if isinstance(error, pytest.FixtureLookupError):
        stop.text = f"there is no fixture '{error.argname}'"
    frames = traceback.walk_tb(error.__traceback__)
    own = [at for at in frames if at[0].f_code.co_filename.startswith((str(shelf), *TEST_CODE))]
    in_cell = [at for at in own if at[0].f_code.co_filename.startswith(TEST_CODE)]
    return Record(stop=stop, remarks=[_excerpt(*at, shelf) for at in (in_cell or own)[:1]])


def _of_doctest(
    error: doctest.DocTestFailure | doctest.UnexpectedException, program: Program
) -> Record:
    examples = error.test.examples[: error.test.examples.index(error.example) + 1]
    lines = [
        f"{'... ' if number else '>>> '}{line}"
        for example in examples
        for number, line in enumerate(example.source.splitlines())
    ]
    shown = [*lines[-MOST_LINES_ABOVE:], *error.example.want.splitlines()[:MOST_LINES_ABOVE]]
    remarks = [Stop(StopKind.IN_TEST, source="\n".join(shown))]
    if isinstance(error, doctest.UnexpectedException):
        return Record(stop=program.stop_for(cause_of(error)), remarks=remarks)
    got = ADDRESS.sub("...", error.got.rstrip()[:TEXT_LIMIT])
    if got.startswith("Traceback"):  # It raised another exception than the example shows.
        got = error.got.rstrip().rpartition("\n")[2][:TEXT_LIMIT]
    stop = Stop(StopKind.ASSERTION, "DocTestFailure", got)
    if got.endswith("NotImplementedError"):
        stop = Stop(StopKind.NOT_STARTED)
    return Record(stop=stop, remarks=remarks)


def _excerpt(frame: FrameType, line: int, shelf: Path) -> Stop:
    """The test down to the statement that failed, and the variables in that."""
    path, first = frame.f_code.co_filename, frame.f_code.co_firstlineno
    statement = statement_at(path, line, keeps_comments=True)
    if statement.rstrip().endswith(":"):  # As in `with pytest.raises(...):`
        statement += statement_at(path, line + statement.count("\n"), keeps_comments=True)
    is_in_function = frame.f_code.co_name != "<module>"
    start = max(first, line - MOST_LINES_ABOVE) if is_in_function else line
    above = [linecache.getline(path, number) for number in range(start, line)]
    stop = Stop(StopKind.IN_TEST, source=textwrap.dedent("".join(above) + statement).strip("\n"))
    if not path.startswith(TEST_CODE):
        stop.file, stop.line = Path(path).relative_to(shelf).as_posix(), line
    for name in dict.fromkeys(NAME.findall(statement)):
        value = frame.f_locals.get(name, print)
        with contextlib.suppress(Exception):
            text = " ".join(_BRIEF.repr(value).split())
            is_telling = not (text.startswith("<") or callable(value) or isinstance(value, Path))
            if is_telling and name != "self":
                stop.variables[name] = ADDRESS.sub("...", text.replace(str(shelf.parent), "..."))
    stop.variables = dict([*stop.variables.items()][:MOST_VARIABLES])
    return stop
