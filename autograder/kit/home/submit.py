"""`check.py submit`: checks the files, writes the zip, and shows the score to expect."""

import contextlib
import io
import json
import re
import zipfile
from collections.abc import Iterator, Mapping
from datetime import datetime, timezone
from pathlib import Path

from ..i18n import _
from ..recording.statements import is_readable
from ..spec import PUBLIC_SEEDS, AssignmentSpec
from ..startup import read_description
from ..text import due_text, printable
from .console import BLANK, RULE, Line, show
from .folder import GIVEN_FILES, digest, read_sources, released_digests
from .overview import version_line
from .protocol import Unable
from .runner import Runner

# Grading refuses a larger file.
LARGEST_MB = 2
# In the zip: which version of the assignment the student had.
RELEASE_PATH, RELEASE_FORMAT = "release.json", 1


def submit(folder: Path, spec: AssignmentSpec, student: str | None) -> None:
    if student is not None and not re.fullmatch(r"\w[\w.@-]{0,63}", student):
        raise Unable(_("A student id is one word of letters, digits, '.', '@', '-' and '_'."))
    own = spec.student_files
    work = read_sources(folder, own)
    sources = work | read_sources(folder / GIVEN_FILES, spec.files)
    _refuse_unreadable(work, own, folder)
    # Before the tests, so that no fault in them or in the installation keeps work from going in.
    name = f"{student.removesuffix('.zip')}.zip" if student else f"{spec.name}-submission.zip"
    answers = read_sources(folder, (question["file"] for question in spec.questions.values()))
    _write_zip(folder / name, (packed := answers | work) | {RELEASE_PATH: _label(spec)})
    show([(_("Testing your files on each set of inputs..."), "light")])
    try:
        lines = list(_score_to_expect(folder, spec, sources, own))
    except Unable as problem:
        lines = [(_("Your score could not be worked out."), "yellow"), (str(problem), "yellow")]
    lines += [(warning, "yellow") for warning in _warnings(folder, spec, work, own)]
    if by_hand := sum(question["points"] for question in spec.questions.values()):
        lines.append(
            (_("{points} more points are marked by hand.").format(points=f"{by_hand:g}"), "")
        )
    lines.append((version_line(spec.version), ""))
    if spec.due:
        lines.append(due_line(spec.due, datetime.now(timezone.utc)))
    wrote = _("Wrote {path} with {files}.").format(path=folder / name, files=", ".join(packed))
    upload = _("It is not handed in yet: upload this zip where your instructor asks.")
    show([*lines, BLANK, (printable(wrote), ""), (upload, "bold")])


def _refuse_unreadable(work: Mapping[str, bytes], own: list[str], folder: Path) -> None:
    if not work:
        text = _("There is nothing to hand in. Put {files} in {folder}.")
        raise Unable(text.format(files=", ".join(own), folder=folder))
    for file, source in work.items():
        if len(source) > LARGEST_MB * 2**20:
            text = _("No zip was written: {file} is over {size} MB. Take out what is not code.")
            raise Unable(text.format(file=file, size=LARGEST_MB))
        if not is_readable(source):
            text = _("No zip was written: Python cannot read {file}. Save it as UTF-8.")
            raise Unable(text.format(file=file))


def _label(spec: AssignmentSpec) -> bytes:
    label = {"format": RELEASE_FORMAT, "assignment": spec.name, "version": spec.version}
    return json.dumps(label).encode()


def _write_zip(path: Path, work: Mapping[str, bytes]) -> None:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for file, source in work.items():
            archive.writestr(file, source)
    try:
        path.write_bytes(data.getvalue())
    except OSError as error:
        text = _("{path} cannot be written ({error}). Close any program that has it open.")
        raise Unable(text.format(path=path, error=error.strerror)) from None


def _score_to_expect(
    folder: Path, spec: AssignmentSpec, sources: Mapping[str, bytes], own: list[str]
) -> Iterator[Line]:
    with contextlib.closing(Runner(folder)) as runner:
        seeds = read_description(folder)["seeds"]
        reports = {seed: runner.last_report(sources, own, seed) for seed in seeds}
    seed = min(reports, key=lambda seed: reports[seed].score)
    worst = reports[seed]
    if worst.first_to_fix:
        yield from [RULE, *worst.first_to_fix]
    yield from [RULE, *worst.points, BLANK]
    if worst.score < reports[PUBLIC_SEEDS[0]].score:
        text = _("Your code does worse on fresh inputs. See for yourself: pytest --seed {seed}")
        yield text.format(seed=seed), "yellow"
    yield from ((warning, "yellow") for warning in worst.warnings)
    score = f"{worst.score:g}"
    score = _("at least {score}").format(score=score) if worst.may_be_more else score
    text = (
        _("Score to expect: {score}. Grading may add hidden tests.")
        if spec.has_plain_tests
        else _("Score to expect: {score}. Grading uses other inputs, and may add hidden tests.")
    )
    yield text.format(score=score), "bold"


def _warnings(
    folder: Path, spec: AssignmentSpec, work: Mapping[str, bytes], own: list[str]
) -> Iterator[str]:
    released = released_digests(folder)
    for file in dict.fromkeys(spec.homes.values()):
        if file not in work:
            text = _("{file} is missing, so its exercises score 0. Did you rename or move it?")
            yield text.format(file=file)
        elif digest(work[file]) == released.get(file):
            text = _("{file} is as it was released. Did you save it, and in this folder?")
            yield text.format(file=file)
    given = [path for path in released if path.startswith("tests/") or path in spec.files]
    present = read_sources(folder, given)
    for path in given:
        if path not in own and digest(present.get(path, b"")) != released[path]:
            text = _("{file} was changed. Grading uses the original, so your score may differ.")
            yield text.format(file=path)


def due_line(due: str, now: datetime) -> Line:
    seconds = (datetime.fromisoformat(due) - now).total_seconds()
    hours, minutes = divmod(int(abs(seconds)) // 60, 60)
    span = _("{days} d {hours} h {minutes} min").format(
        days=hours // 24, hours=hours % 24, minutes=minutes
    )
    if seconds >= 0:
        return _("Due {due}: {span} left.").format(due=due_text(due), span=span), ""
    text = _("It was due {due}, {span} ago. A late penalty may come off this score.")
    return text.format(due=due_text(due), span=span), "red"
