"""The commands of check.py that a release and a workspace share.

argparse would not do: its messages cannot follow the language.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

from ..i18n import _
from ..plan import Lesson, Plan
from ..startup import speak
from ..text import table
from .console import BLANK, Line, show
from .hints import hints, lesson_named
from .interfaces import InTerminal
from .overview import Remark, catch_up, next_step, overview
from .progress import Progress
from .protocol import Unable
from .trying import try_things
from .watch import watch

# Rows of a command and what it does.
Usage = list[list[str]]


def shared_usage() -> Usage:
    return [
        ["python check.py", _("Show your progress, and what to do next")],
        ["python check.py watch", _("Test each file when you save it")],
        ["python check.py hint", _("Show the next hint for the exercise that you are at")],
        ["python check.py hint NAME [2]", _("Show a hint; add 2 or 3 for more")],
        ["python check.py try", _("Open Python with the course's libraries, to try things out")],
        ["pytest", _("Test everything, and explain one fault")],
        ["pytest --exercise NAME", _("Test one exercise")],
        ["pytest --seed 2", _("Test on a second set of inputs")],
    ]


def run(
    top: Path,
    arguments: Sequence[str],
    usage: Usage,
    own_command: Callable[[Progress, Sequence[str]], bool],
    after_a_pass: Remark = lambda lesson: [],
) -> int:
    """Returns the exit status. `own_command` runs any other command, and says if it knew it."""
    try:
        progress = Progress(Plan(top))
        if _shared_command(progress, arguments, after_a_pass) or own_command(progress, arguments):
            return 0
    except Unable as problem:
        show([(str(problem), "red")])
        return 1
    except KeyboardInterrupt:
        show([BLANK])
        return 0 if list(arguments) == ["watch"] else 130
    show([(line, "") for line in table(usage, gap=2)])
    return 0 if {"-h", "--help", "help"} & set(arguments) else 2


def _shared_command(progress: Progress, arguments: Sequence[str], after_a_pass: Remark) -> bool:
    plan, terminal = progress.plan, InTerminal.of(progress.plan)
    match arguments:
        case []:
            more = _("All the commands: {command}").format(command=terminal.check("help"))
            show([*overview(progress, after_a_pass), BLANK, (more, "light")])
        case ["watch"]:
            watch(progress, after_a_pass)
        case ["try"]:
            try_things(progress)
        case ["hint"]:
            catch_up(progress)
            if lesson := progress.current():
                number = progress.hints_shown(lesson) + 1
                heading: Line = (_("Hints for {exercise}").format(exercise=lesson.name), "bold")
                show([heading, BLANK, *_hints(progress, lesson, number, terminal.check("hint"))])
            else:
                show(next_step(progress))
        case ["hint", name, *rest] if len(rest) < 2 and (count := "".join(rest) or "1").isdecimal():
            if (number := int(count[:9])) == 0:
                return False
            more = terminal.hint(name, number + 1)
            show(_hints(progress, lesson_named(plan, name), number, more))
        case _:
            return False
    return True


def _hints(progress: Progress, lesson: Lesson, number: int, command_for_more: str) -> list[Line]:
    progress.note_hints(lesson, number)
    speak(progress.plan.spec(lesson.folder).catalogue)  # Each assignment has its own.
    return list(hints(progress.plan, lesson, number, command_for_more))
