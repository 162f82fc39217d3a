"""Puts into words why a test ended early."""

from ..i18n import _
from ..records import Stop
from ..statuses import StopKind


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
        place = _("{file}, line {line}").format(file=stop.file, line=stop.line)
        lines.append(f"    {place}:  {stop.source}" if stop.source else f"    {place}")
    if advice := _advice(stop):
        lines.append(advice)
    return lines


def _headline(stop: Stop, exercise: str) -> str:
    if stop.kind == StopKind.NOT_STARTED and stop.inside not in ("", exercise):
        return _("{exercise} needs {inside}, which is not started.")
    if stop.kind == StopKind.NOT_ALLOWED and stop.error == "import":
        return _(
            "{exercise} uses {text}, which is not allowed. A file may use only NumPy, torch, the "
            "standard library and the other files of this assignment."
        )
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
        StopKind.IMPORT: _("{file} stops while it is being imported. {error}"),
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


def _advice(stop: Stop) -> str:
    if stop.kind.is_fatal and stop.error == "import":
        return _("This happened while {file} was being imported.").format(file=stop.file)
    if stop.error == "DeviceMismatch":
        return _("Which tensor on that line was made without being told the input's device?")
    if stop.error == "SystemExit":
        return _("Do not call exit(): an exercise must return its result.")
    if stop.error == "BdbQuit":
        return _("Take out pdb.set_trace(): nobody is there to type.")
    if stop.error == "EOFError" or "reading from stdin" in stop.text:
        return _("Do not call input(): nobody is there to type. Use the arguments.")
    if "MemoryError" in stop.error or "allocate memory" in stop.text:
        return _("It ran out of memory. Check the sizes of what it builds.")
    if stop.error == "PermissionError":
        return _("In grading, code may not open files, use the network or start programs.")
    if (
        stop.error == "UnicodeDecodeError"
        or "encoding" in stop.text
        and stop.kind == StopKind.IMPORT
    ):
        return _("Save the file as UTF-8.")
    if stop.kind == StopKind.IMPORT:
        return _('Put code that only tries things out under `if __name__ == "__main__":`.')
    return ""
