"""`check.py reset`: puts a stub back, after a backup."""

from pathlib import Path

from ..home.console import show
from ..home.folder import STUBS
from ..home.hints import lesson_named
from ..home.interfaces import InTerminal, from_here
from ..home.progress import Progress
from ..home.protocol import Unable
from ..home.renewing import back_up
from ..i18n import _
from ..plan import Lesson
from ..recording.definitions import Definitions
from ..recording.statements import UNREADABLE_LETTER, source_text


def reset(progress: Progress, name: str) -> None:
    plan = progress.plan
    file = Path(name).as_posix()
    whole = [lesson for lesson in plan.lessons if file in (lesson.file, lesson.path)]
    if len({lesson.path for lesson in whole}) != 1:
        whole = []
    lessons = whole or [lesson_named(plan, name)]
    path = lessons[0].path
    try:
        stub = (plan.top / STUBS / path).read_bytes()
        # A file that cannot be read cannot be backed up, and so must not be replaced.
        work = (plan.top / path).read_bytes() if (plan.top / path).exists() else None
        fresh = stub if whole or work is None else _with_stub(work, stub, lessons[0], progress)
        if work is not None and source_text(fresh) != source_text(work):
            text = _("Your earlier code is in {path}.")
            show([(text.format(path=from_here(back_up(plan.top, path))), "")])
        (plan.top / path).write_bytes(fresh)
    except OSError as error:
        text = _("Nothing was reset: {path} cannot be used ({error}).")
        raise Unable(text.format(path=error.filename, error=error.strerror)) from None
    for lesson in reversed(lessons):
        progress.start_over(lesson)
    text = _("{name} is a stub again. If your editor has {file} open, let it load the file anew.")
    show([(text.format(name=name, file=lessons[0].file), "green")])


def _with_stub(work: bytes, stub: bytes, lesson: Lesson, progress: Progress) -> bytes:
    """The file with this one exercise as it was at first."""
    mine = Definitions(work)
    lines = mine.lines
    if UNREADABLE_LETTER in (text := "\n".join(lines)) or text.encode() not in _unix(work):
        command = InTerminal.of(progress.plan).check(f"reset {lesson.file}")
        advice = _("{file} is not saved as UTF-8. Save it so, or reset all of it: {command}")
        raise Unable(advice.format(file=lesson.file, command=command))
    fresh = Definitions(stub).code(lesson.name).split("\n")
    spans = mine.spans.get(lesson.name, [])
    for span in reversed(spans):
        lines[span.start : span.stop] = fresh if span is spans[0] else []
    if not spans:
        lines += ["", *fresh, ""]
    return ("\r\n" if b"\r\n" in work else "\n").join(lines).encode()


def _unix(source: bytes) -> bytes:
    return b"\n".join([*source.splitlines(), b""])
