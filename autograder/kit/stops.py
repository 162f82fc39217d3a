"""Puts into words why a test ended early."""

from .i18n import _
from .records import Stop


def describe_stop(stop: Stop, exercise: str, call: str) -> list[str]:
    fields = {
        "call": call or exercise,
        "exercise": exercise,
        "inside": stop.inside or exercise,
        "file": stop.file,
        # Below its first line, a failed assert lists pytest's view of every object in it.
        "text": stop.text.partition("\n")[0] if stop.kind == "assertion" else stop.text,
        "error": f"{stop.error}: {stop.text}" if stop.text else stop.error,
    }
    lines = [_headline(stop, exercise).format(**fields)]
    if stop.line and stop.kind != "not_started":
        place = _("{file}, line {line}").format(file=stop.file, line=stop.line)
        lines.append(f"    {place}:  {stop.source}" if stop.source else f"    {place}")
    if advice := _advice(stop):
        lines.append(advice)
    return lines


def _headline(stop: Stop, exercise: str) -> str:
    if stop.kind == "not_started" and stop.inside not in ("", exercise):
        return _("{exercise} needs {inside}, which is not started.")
    if stop.kind == "not_allowed" and stop.error == "import":
        return _(
            "{exercise} uses {text}, which is not allowed. A file may use only NumPy, torch, the "
            "standard library and the other files of this assignment."
        )
    if stop.error == "DeviceMismatch":
        return _("{call} would fail on a GPU (this test simulates one): {text}.")
    return {
        "not_started": _(
            "{exercise} is not started. In {file}, replace `raise NotImplementedError` with "
            "your code."
        ),
        "missing": _("{file} does not define {inside}. Keep the name that the stub has."),
        "missing_file": _("{file} is missing. Keep the file's name as it was released."),
        "syntax": _("Python cannot read this part of {file}. {error}"),
        "import": _("{file} stops while it is being imported. {error}"),
        "not_allowed": _(
            "{exercise} runs {text}, which is not allowed here: it does the exercise for you."
        ),
        "assertion": _("{exercise} does not give what the test states: {text}"),
        "unusable": _(
            "{call} could not be called, or its result used, as the docstring says. {error}"
        ),
        "timeout": _(
            "{exercise} timed out: it was still running after {text} seconds. Look for a loop "
            "that never ends, or a wait for input."
        ),
        "output": _("{exercise} printed more than {text} MB of output. Remove the print calls."),
        "crash": _(
            "Python crashed or exited while {exercise} was running ({text}). An exercise must "
            "return its result."
        ),
    }.get(stop.kind, _("{call} raises {error}"))


def _advice(stop: Stop) -> str:
    if stop.kind in ("timeout", "crash", "output") and stop.error == "import":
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
    if stop.error == "UnicodeDecodeError" or "encoding" in stop.text and stop.kind == "import":
        return _("Save the file as UTF-8.")
    if stop.kind == "import":
        return _('Put code that only tries things out under `if __name__ == "__main__":`.')
    return ""
