"""`check.py solution`: the reference beside the learner's code. The workspace holds none of it."""

import ast
import importlib
import itertools
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from ..home.console import BLANK, RULE, Line, show
from ..home.interfaces import InTerminal, from_here
from ..home.overview import catch_up
from ..home.progress import Progress
from ..home.protocol import Unable
from ..i18n import _
from ..plan import Lesson
from ..recording.definitions import Definitions
from ..startup import read_workspace
from ..statuses import Status
from ..text import printable, table, width

# ㅛ is the y key while the keyboard is set to Korean.
YES = ("y", "yes", "ㅛ", "네", "예")


def has_solutions(top: Path) -> bool:
    """Only the bundled course's are open to its learners."""
    return read_workspace(top).get("course") == ""


def invitation(top: Path, lesson: Lesson) -> list[Line]:
    command = InTerminal(top=from_here(top)).check(f"solution {lesson.name}")
    text = _("Compare with the reference: {command}").format(command=command)
    return [(text, "light")] if has_solutions(top) else []


def show_solution(progress: Progress, lesson: Lesson) -> None:
    if not has_solutions(progress.plan.top):
        raise Unable(_("This course's solutions are not open."))
    try:
        answers = importlib.import_module("autograder.learning.answers")
    except ImportError:
        text = _("The solutions are in the course's package, which {python} does not have.")
        raise Unable(text.format(python=sys.executable)) from None
    spec = progress.plan.spec(lesson.folder)
    language = spec.language if _("Reference") != "Reference" else "en"
    if not (answer := answers.answer(spec.name, lesson.name, language)):
        raise Unable(_("This workspace is out of date. Make it again; your work will be kept."))
    catch_up(progress)
    if progress.status(lesson) != Status.PASSED and not _gives_up(lesson):
        raise Unable(_("The solution was not shown."))
    source = progress.sources(lesson.folder).get(lesson.file, b"")
    yours = printable(Definitions(source).code(lesson.name).expandtabs(4))
    columns = {_("Yours"): _bare(yours), _("Reference"): _bare(answer.code)}
    show([BLANK, *_laid_out(columns), RULE, (answer.walkthrough, "")])


def _gives_up(lesson: Lesson) -> bool:
    question = _("{exercise} does not pass yet. Give up, and see the solution? [y/N]")
    show([(question.format(exercise=lesson.name), "yellow")])
    try:
        return input("> ").strip().lower() in YES
    except (EOFError, UnicodeError):
        return False


def _bare(code: str) -> list[str]:
    """The lines without the docstrings, which are long and the same on both sides."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError):
        return code.split("\n")
    owners = (node for node in nodes if isinstance(node, (ast.FunctionDef, ast.ClassDef)))
    texts = [owner.body[0] for owner in owners if ast.get_docstring(owner)]
    left_out = {n for text in texts for n in range(text.lineno, (text.end_lineno or 0) + 1)}
    return [line for number, line in enumerate(code.split("\n"), 1) if number not in left_out]


def _is_opening(pair: tuple[str, ...]) -> bool:
    """Whether both lines are the same part of the first signature."""
    return pair[0] == pair[1] and (not pair[0].startswith(" ") or ": " in pair[0])


def _laid_out(columns: dict[str, list[str]]) -> Iterator[Line]:
    """Side by side where the terminal is wide enough, and else one above the other."""
    pairs = list(itertools.zip_longest(*columns.values(), fillvalue=""))
    # The signature is the longest line, and is shown once.
    same = [left for left, right in itertools.takewhile(_is_opening, pairs)]
    heading, *rows = table(
        [[left, "|", right] for left, right in [tuple(columns), *pairs[len(same) :]]], gap=2
    )
    if max(map(width, rows)) <= shutil.get_terminal_size().columns:
        yield from [
            *((line, "") for line in same),
            BLANK,
            (heading, "bold"),
            *((row, "") for row in rows),
        ]
        return
    for title, lines in columns.items():
        yield from [(title, "bold"), *((f"  {line}".rstrip(), "") for line in lines), BLANK]
