"""Turns verdicts into results. No text of a process that has seen a secret gets into one."""

import builtins
import hashlib
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from autograder.grading.results import ExerciseResult, NamedMistake, Picture
from autograder.grading.stand_ins import Retried
from autograder.kit.explaining import messages, pointers
from autograder.kit.explaining.pictures import picture_of
from autograder.kit.explaining.plain_tests import describe_plain
from autograder.kit.explaining.stops import describe_skipped, describe_stop
from autograder.kit.i18n import _
from autograder.kit.judging.verdict import Verdict
from autograder.kit.location import Location
from autograder.kit.recording.places import TEXT_LIMIT
from autograder.kit.recording.program import Place
from autograder.kit.recording.statements import source_text
from autograder.kit.records import Record, Stop, Values
from autograder.kit.spec import AssignmentSpec, ExerciseSpec, MistakeSpec
from autograder.kit.statuses import Status, StopKind

NEEDS_NO_EXAMPLE = (
    StopKind.NOT_ALLOWED,
    StopKind.NOT_STARTED,
    StopKind.MISSING,
    StopKind.MISSING_FILE,
)


def plain_result(spec: AssignmentSpec, verdict: Verdict, public: Verdict | None) -> ExerciseResult:
    """`public` is the verdict on a failed test that was run again on a public seed."""
    exercise = spec.exercises[verdict.exercise]
    result = _scored(exercise, verdict.status, verdict.score, verdict.mistakes)
    result.fix_first, result.answer_group = verdict.fix_first, _answer_group(verdict)
    result.fails_only_edges = verdict.fails_only_edges
    stop, lines = None, []
    if public and (public.banned or public.differences):
        lines = messages.finding(public)
        stop = public.banned or public.failure_of(public.lead)[0].stop
        result.picture = None if public.banned else _picture(public)
    elif verdict.differences and verdict.lead.is_plain and verdict.lead.hidden:
        lines = describe_plain(verdict.lead, Record())
    elif verdict.status != Status.PASSED:
        stop = _without_student_text(verdict.banned or verdict.records[verdict.lead.name].stop)
        lines = _secret_finding(spec, verdict, stop)
    if place := stop and _place_of(stop, spec, verdict):
        result.line, result.line_file = place.line, place.file
    was_cut_short = verdict.search_was_cut_short and not verdict.is_plain
    _point(result, verdict.location or Location(), was_cut_short)
    result.message = messages.joined(lines + messages.conclusion(verdict))
    return result


def result_with_stand_ins(spec: AssignmentSpec, own: Verdict, retried: Retried) -> ExerciseResult:
    status = Status.PASSED if retried.passed else Status.FAILED
    result = _scored(spec.exercises[own.exercise], status, retried.score, retried.mistakes)
    result.fix_first, result.fails_only_edges = retried.stand_ins, retried.fails_only_edges
    fields = {"exercise": own.exercise, "others": ", ".join(retried.stand_ins)}
    if retried.lead is None:
        text = _("{exercise} keeps its points: it passes with a correct {others} standing in.")
        lines = [text.format(**fields)]
    else:
        text = _("{exercise} has a fault of its own: it fails with a correct {others} standing in.")
        advice = _("Fix {others} first. Then pytest will show you more.")
        lines = [text.format(**fields), *messages.purpose_of(retried.lead)]
        lines += describe_plain(retried.lead, Record()) if retried.lead.is_plain else []
        lines += [*pointers.pointer(retried.location), *messages.causes(retried.mistakes)]
        lines.append(advice.format(**fields))
    _point(result, retried.location, retried.search_was_cut_short and not own.is_plain)
    result.message = messages.joined(lines)
    return result


def skipped_statements(
    files: Mapping[str, bytes], skipped: Mapping[Place, Stop]
) -> dict[str, list[str]]:
    """By file, what to tell of the top-level statements that were skipped."""
    by_file: dict[str, list[Stop]] = defaultdict(list)
    for (file, line), stop in sorted(skipped.items()):
        if file in files and line:
            by_file[file].append(Stop(stop.kind, _builtin(stop.error), file=file, line=line))
    described = {}
    for file, stops in by_file.items():
        lines = dict(enumerate(source_text(files[file]).split("\n"), 1))
        described[file] = describe_skipped(
            [
                replace(s, source=lines[s.line].strip()[:TEXT_LIMIT])
                for s in stops
                if s.line in lines
            ]
        )
    return described


def _place_of(stop: Stop, spec: AssignmentSpec, verdict: Verdict) -> Stop | None:
    """Where the student's code stopped: not in a given file, nor in an exercise that is right."""
    own_files = spec.homes.values()
    in_a_right_exercise = stop.inside != verdict.exercise and not verdict.fix_first
    if stop.caller and (in_a_right_exercise or stop.file not in own_files):
        stop = stop.caller
    return stop if stop.line and stop.file in own_files else None


def _point(result: ExerciseResult, location: Location, was_cut_short: bool) -> None:
    if location.suspect:
        result.line, result.line_file = location.suspect.number, location.suspect.file
        result.line_note = pointers.certainty(location)
    result.smallest_input = messages.joined(pointers.smallest_input(location.smallest))
    result.slips, result.search_was_cut_short = len(location.slips), was_cut_short


def _scored(
    exercise: ExerciseSpec, status: Status, score: float, mistakes: list[MistakeSpec]
) -> ExerciseResult:
    return ExerciseResult(
        name=exercise.name,
        file=exercise.file,
        score=exercise.points if status == Status.PASSED else round(score, 2),
        max_score=exercise.points,
        status=status,
        mistake=mistakes[0].id if len(mistakes) == 1 else None,
        mistakes=[NamedMistake(id=m.id, explanation=_(m.explanation)) for m in mistakes],
    )


def _secret_finding(spec: AssignmentSpec, verdict: Verdict, stop: Stop | None) -> list[str]:
    if stop and (stop.kind.is_fatal or stop.kind in NEEDS_NO_EXAMPLE):
        if stop.inside not in spec.exercises:
            stop.inside = ""
        if stop.file not in spec.files:
            stop.file, stop.line = "", 0
        if verdict.differences and verdict.lead.is_plain:
            return describe_plain(verdict.lead, Record(stop=stop))
        lines = describe_stop(stop, verdict.exercise, "")
        return lines + (messages.purpose_of(verdict.lead) if verdict.fails_only_edges else [])
    if verdict.lead.is_plain:
        return describe_plain(verdict.lead, Record())
    text = (
        _("{exercise} fails a hidden test.")
        if verdict.lead.hidden
        else _(
            "{exercise} passes this test on the inputs in your release, but not on fresh ones. "
            "It must work for any input that the docstring allows."
        )
    )
    lines = [text.format(exercise=verdict.exercise)]
    if stop and stop.error:
        lines.append(_("It raises {error}.").format(error=stop.error))
    return lines + messages.purpose_of(verdict.lead)


def _builtin(error: str) -> str:
    return error if hasattr(builtins, error) else ""


def _without_student_text(stop: Stop | None) -> Stop | None:
    if stop is None or stop.kind.is_fatal:
        return stop
    text = _("a built-in") if stop.kind == StopKind.NOT_ALLOWED else ""
    place = stop.inside, stop.file, min(stop.line, 99_999)
    source = "= ..." if stop.kind == StopKind.NOT_STARTED and stop.source.endswith("= ...") else ""
    return Stop(stop.kind, _builtin(stop.error), text, *place, source)


def _picture(verdict: Verdict) -> Picture | None:
    def rows(matrix: Values) -> list[list[float | None]]:
        return [[round(float(x), 4) if np.isfinite(x) else None for x in row] for row in matrix]

    found = picture_of(verdict.failure_of(verdict.lead)[1])
    if found is None:
        return None
    return Picture(
        name=found.name,
        kind="mask" if found.is_mask else "matrix",
        yours=rows(found.yours),
        expected=rows(found.expected),
    )


def _answer_group(verdict: Verdict) -> str | None:
    """A hash of which tests fail, and of the wrong result or exception in the one that leads."""
    is_named = any(match.is_exact for match in verdict.matches)
    if not (verdict.differences or verdict.banned) or verdict.status.is_unfinished or is_named:
        return None
    stop, wrong = verdict.banned, None
    if not stop:
        record, difference = verdict.failure_of(verdict.lead)
        stop, wrong = record.stop, difference.yours
    digest = hashlib.sha256(repr(list(verdict.differences)).encode())
    if stop:
        without_addresses = re.sub(r"0x[0-9a-f]+", "", stop.text)
        digest.update(ascii((stop.kind, stop.error, without_addresses)).encode())
    elif wrong:
        digest.update(ascii((wrong.text, wrong.shape)).encode())
        if wrong.values is not None:
            with np.errstate(all="ignore"):
                digest.update((np.nan_to_num(wrong.values.round(3)) + 0.0).tobytes())
    return digest.hexdigest()[:12]
