"""Puts into words why a test ended early."""

from collections.abc import Sequence

from ..i18n import _
from ..records import Stop
from ..statuses import StopKind
from ..text import printable, table
from .crashes import crash_advice
from .pointers import not_indented

MOST_SKIPPED_SHOWN = 8


def describe_stop(stop: Stop, exercise: str, call: str) -> list[str]:
    fields = {
        "call": call or exercise,
        "exercise": exercise,
        "inside": stop.inside or exercise,
        "file": stop.file,
        # Below its first line, a failed assert lists pytest's view of every object in it.
        "text": stop.text.partition("\n")[0] if stop.kind == StopKind.ASSERTION else stop.text,
        "error": f"{stop.error}: {stop.text}" if stop.text else stop.error,
    }
    lines = [_headline(stop, exercise).format(**fields)]
    if stop.line and stop.kind != StopKind.NOT_STARTED:
        lines += _with_variables(stop)
        # A comprehension is a frame of its own, on the same line.
        if stop.caller and _place(stop.caller) != _place(stop):
            lines += [
                _("{exercise} got there from this line:").format(exercise=exercise),
                *_with_variables(stop.caller),
            ]
    if stop.kind == StopKind.IMPORT and not stop.error:
        lines.append(_("It hung, crashed Python or printed too much."))
    elif not stop.kind.status.is_unfinished and (advice := crash_advice(stop)):
        lines.append(advice)
    return lines


def _with_variables(stop: Stop) -> list[str]:
    return [
        _place(stop),
        *(f"        {row}" for row in table([*map(list, stop.variables.items())], gap=2)),
    ]


def describe_skipped(stops: Sequence[Stop]) -> list[str]:
    """Tells of top-level statements that were skipped."""
    strays = [stop for stop in stops if "outside function" in stop.text]
    told = [not_indented(), *map(_place, strays[:MOST_SKIPPED_SHOWN])] if strays else []
    told += _failed_statements([stop for stop in stops if stop not in strays])
    return [printable(line) for line in told]


def _failed_statements(stops: Sequence[Stop]) -> list[str]:
    if not stops:
        return []
    heading = _(
        "These statements failed and were skipped. That costs nothing, unless an exercise needs "
        "what they make. Put code that only tries things out under "
        '`if __name__ == "__main__":`.'
    )
    shown = [f"{_place(stop)}  ({_why_skipped(stop)})" for stop in stops[:MOST_SKIPPED_SHOWN]]
    more = ["    ..."] * (len(stops) > MOST_SKIPPED_SHOWN)
    return [heading, *shown, *more]


def _why_skipped(stop: Stop) -> str:
    if stop.kind.status.is_unfinished:
        return _("it is not started, or calls what is not")
    if stop.error == "PermissionError":
        return _("grading allows no files, network or programs")
    return {
        StopKind.SYNTAX: _("Python cannot read it"),
        StopKind.NOT_ALLOWED: _("that library is not used in the tests"),
        StopKind.TIMEOUT: _("it did not end in time"),
        StopKind.CRASH: _("it ended Python"),
        StopKind.OUTPUT: _("it printed too much"),
    }.get(stop.kind, stop.error or _("error"))


def _place(stop: Stop) -> str:
    place = _("{file}, line {line}").format(file=stop.file, line=stop.line)
    return f"    {place}:  {stop.source}" if stop.source else f"    {place}"


def _headline(stop: Stop, exercise: str) -> str:
    if stop.kind == StopKind.NOT_STARTED and stop.inside not in ("", exercise):
        return _("{exercise} needs {inside}, which is not started.")
    if stop.kind == StopKind.NOT_STARTED and stop.source.endswith("= ..."):
        return _("{exercise} is not started. In {file}, replace its `...` with your code.")
    if stop.kind == StopKind.NOT_ALLOWED and stop.error == "import":
        return _(
            "{exercise} uses {text}, which is not allowed. A file may use only the libraries in "
            "requirements.txt, the standard library and the other files of this assignment."
        )
    if stop.kind == StopKind.IMPORT and stop.line:
        needs = _("{exercise} needs a statement of {file} that failed, and was skipped.")
        return needs + " {error}" * bool(stop.error)
    if stop.error == "DeviceMismatch":
        return _("{call} would fail on a GPU (this test simulates one): {text}.")
    return {
        StopKind.NOT_STARTED: _(
            "{exercise} is not started. In {file}, replace `raise NotImplementedError` with "
            "your code."
        ),
        StopKind.MISSING: _("{file} does not define {inside}. Keep the name that the stub has."),
        StopKind.MISSING_FILE: _("{file} is missing. Keep the file's name as it was released."),
        StopKind.SYNTAX: _("Python cannot read this part of {file}. {error}"),
        StopKind.IMPORT: _("{file} cannot be imported. {error}"),
        StopKind.UNWRITTEN: _(
            "{text} does not set the values of what it makes, and some are never written. They "
            "could be anything, so the tests fill them with NaN or a huge number. Use zeros."
        ),
        StopKind.NOT_ALLOWED: _(
            "{exercise} runs {text}, which is not allowed here: it does the exercise for you."
        ),
        StopKind.ASSERTION: _("{exercise} does not give what the test states: {text}"),
        StopKind.UNUSABLE: _(
            "{call} could not be called, or its result used, as the docstring says. {error}"
        ),
        StopKind.TIMEOUT: _(
            "{exercise} timed out: it was still running after {text} seconds. Look for a loop "
            "that never ends, or a wait for input."
        ),
        StopKind.OUTPUT: _(
            "{exercise} printed more than {text} MB of output. Remove the print calls."
        ),
        StopKind.CRASH: _(
            "Python crashed or exited while {exercise} was running ({text}). An exercise must "
            "return its result."
        ),
    }.get(stop.kind, _("{call} raises {error}"))
