"""Bare `check.py`: progress over all the exercises, and the one to do next."""

import contextlib
from collections.abc import Callable, Iterator, Sequence

from ..i18n import _
from ..plan import Lesson
from ..recording.definitions import Definitions
from ..spec import PUBLIC_SEEDS
from ..startup import legible_title
from ..statuses import Status
from ..text import table
from .console import BLANK, RULE, Line, show
from .interfaces import InTerminal, from_here
from .progress import Progress
from .runner import Runner

BAR_WIDTH = 20
Remark = Callable[[Lesson], Sequence[Line]]


def overview(progress: Progress, after_a_pass: Remark) -> list[Line]:
    mended = catch_up(progress)
    plan, top = progress.plan, _bars(progress)
    top += [] if plan.is_workspace else [(version_line(plan.spec("").version), "light")]
    return [*top, *praise(mended, after_a_pass), RULE, *next_step(progress)]


def version_line(version: str) -> str:
    return _("This is version {version} of the assignment.").format(version=version)


def catch_up(progress: Progress) -> list[Lesson]:
    """Tests the files that have changed. Returns the exercises that pass only now."""
    mended = []
    for folder in progress.plan.folders:
        sources = progress.sources(folder)
        if files := sorted(progress.untested(folder, sources)):
            show([(_("Testing {files}...").format(files=", ".join(files)), "light")])
            with contextlib.closing(Runner(progress.plan.top / folder)) as runner:
                report = runner.last_report(sources, files, PUBLIC_SEEDS[0])
            mended += progress.note(folder, sources, report)
    return mended


def _bars(progress: Progress) -> list[Line]:
    """A row for each assignment, and their total if there are several."""
    plan, rows, styles = progress.plan, [], []
    for folder in plan.folders:
        spec, lessons = plan.spec(folder), plan.lessons_in(folder)
        title = legible_title(spec.title, spec.name)
        rows.append([folder or spec.name, *bar(progress, lessons), title])
        styles.append("green" if any(progress.status(e) == Status.PASSED for e in lessons) else "")
    if len(rows) > 1:
        rows.append([_("Total"), *bar(progress, plan.lessons), ""])
        styles.append("bold")
    return list(zip(table(rows, gap=2, right=[2]), styles, strict=True))


def bar(progress: Progress, lessons: Sequence[Lesson]) -> tuple[str, str]:
    passed = sum(progress.status(lesson) == Status.PASSED for lesson in lessons)
    filled = max(BAR_WIDTH * passed // len(lessons), passed > 0)
    return f"[{'#' * filled:-<{BAR_WIDTH}}]", f"{passed}/{len(lessons)}"


def praise(mended: Sequence[Lesson], after_a_pass: Remark) -> Iterator[Line]:
    if mended:
        names = ", ".join(lesson.name for lesson in mended)
        yield from [BLANK, (_("Passed: {exercises}").format(exercises=names), "green")]
        yield from after_a_pass(mended[-1])


def next_step(progress: Progress) -> Iterator[Line]:
    """Where the current exercise is, and what is wrong with it if it is started."""
    terminal = InTerminal.of(progress.plan)
    if not (lesson := progress.current()):
        text = _("Every exercise of the course passes. Well done!")
        yield terminal.all_done(is_last_seed=False) if terminal.is_handed_in else text, "green"
        return
    is_started, fault = progress.is_started(lesson), progress.standing(lesson).fault
    heading = _("Fix first: {exercise}") if is_started else _("Next: {exercise}")
    is_extra = progress.plan.spec(lesson.folder).exercises[lesson.name].extra_credit
    yield heading.format(exercise=lesson.name) + f" ({_('extra credit')})" * is_extra, "bold"
    yield BLANK
    yield from [(fault or _how_to_start(progress, lesson), ""), BLANK]
    yield from ((line, "") for line in table([*_places(progress, lesson, terminal)], gap=2))


def _how_to_start(progress: Progress, lesson: Lesson) -> str:
    lines = progress.sources(lesson.folder).get(lesson.file, b"").splitlines()
    text = _(
        "{exercise} is not started. In {file}, replace `raise NotImplementedError` with your code."
    )
    if f"{lesson.name} = ...".encode() in lines:
        text = _("{exercise} is not started. In {file}, replace its `...` with your code.")
    return text.format(exercise=lesson.name, file=lesson.file)


def _places(progress: Progress, lesson: Lesson, terminal: InTerminal) -> Iterator[list[str]]:
    folder = from_here(progress.plan.top / lesson.folder)
    line = Definitions(progress.sources(lesson.folder).get(lesson.file, b"")).line(lesson.name)
    page = "README.html" if (folder / "README.html").exists() else "README.md"
    file, handout = (folder / lesson.file).as_posix(), (folder / page).as_posix()
    yield [_("File:"), _("{file}, line {line}").format(file=file, line=line) if line else file]
    if lesson.section:
        handout += f', "{legible_title(lesson.section, lesson.name)}"'
    yield [_("Handout:"), handout]
    if lesson.minutes and not progress.is_started(lesson):
        yield [_("Time:"), _("about {minutes} minutes").format(minutes=lesson.minutes)]
    if progress.status(lesson) == Status.MISSING and progress.plan.is_workspace:
        yield [_("Its stub:"), terminal.check(f"reset {lesson.name}")]
    yield [_("A hint:"), terminal.check("hint")]
