"""The files that are made from the solutions: stubs, recorded outputs and the assignment's spec."""

import hashlib
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.authoring.bench import Bench
from autograder.course.syntax import Code
from autograder.errors import Problems
from autograder.kit.judging.compare import first_difference, same_entry
from autograder.kit.judging.matching import behaves_like
from autograder.kit.records import Notes, Record, Records, Stop
from autograder.kit.release import Release, pack_records, pack_spec
from autograder.kit.spec import PUBLIC_SEEDS, AssignmentSpec
from autograder.kit.startup import RECORDS_PATH, SPEC_PATH

# Records are stored as float32.
AS_STORED = Notes(tolerance=1e-6, relative=True)


def generate(bench: Bench, folder: Path) -> Iterator[Path]:
    """Writes the generated files in `folder` that have changed, and yields them."""
    records = recorded_outputs(bench, folder)
    files = {file: stub.encode() for file, stub in bench.stubs.items()}
    files[RECORDS_PATH] = records
    files[SPEC_PATH] = pack_spec(_undated(bench.spec), bench.public_tests, _stamp(bench, records))
    for name, data in files.items():
        path = folder / name
        if not path.exists() or path.read_bytes() not in (data, data.replace(b"\n", b"\r\n")):
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(data)
            yield path


def recorded_outputs(bench: Bench, folder: Path, seeds: Sequence[str] = PUBLIC_SEEDS) -> bytes:
    """The contents of expected.npz: the one in `folder` for as long as its values hold."""
    stored, names = stored_release(folder) if seeds == PUBLIC_SEEDS else None, bench.spec.exercises
    if stored and all(records_hold(bench, stored, name) for name in names):
        return stored.records_file
    problems, recordings = Problems(), {}
    for seed in seeds:
        for name in names:
            with problems.noted():
                recordings[seed, name] = _recording(bench, seed, name)
        problems.stop_if_any()
    return pack_records(recordings)


def stored_release(folder: Path) -> Release | None:
    try:
        return Release(folder)
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None


def records_hold(bench: Bench, stored: Release, exercise: str) -> bool:
    """Whether an exercise's stored records are what the course gives now, within tolerance.

    The reference is always run again, since torch may have changed. Running every mistake is slow,
    so that is done only if the code has changed since the last `generate`.
    """
    if stored.seeds != list(PUBLIC_SEEDS) or not stored.has_records(exercise):
        return False
    if stored.spec.dropped != bench.spec.dropped:
        return False  # A record names the exercises that it called.
    same_code = is_stamped(bench, stored)
    others = {key for key, edit in bench.bundle.mistakes.items() if edit.exercise != exercise}
    for seed in PUBLIC_SEEDS:
        old = stored.recorded(seed, exercise)
        if not _same_reference(old[""], _reference(bench, seed, exercise), stored.records_format):
            return False
        # Format 1 also holds the results of callees' mistakes, which nothing reads.
        own = {variant: records for variant, records in old.items() if variant not in others}
        if not same_code and not _same_mistakes(own, _recording(bench, seed, exercise)):
            return False
    return True


def is_stamped(bench: Bench, stored: Release) -> bool:
    """Whether `generate` has checked these records against the code as it is now."""
    return stored.stamp == _stamp(bench, stored.records_file)


def stale_words(bench: Bench, folder: Path) -> Iterator[str]:
    """The generated files in `folder`, the records aside, that are missing or have drifted."""
    for file, stub in bench.stubs.items():
        if not _is_stub(folder / file, stub):
            yield file
    stored = stored_release(folder)
    if stored and (_compared(stored.spec), stored.tests) != (
        _compared(bench.spec),
        bench.public_tests,
    ):
        yield SPEC_PATH


def _is_stub(path: Path, stub: str) -> bool:
    try:
        found = path.read_text(encoding="utf-8")
        return (
            found == stub or Code(found).with_numbered_locals() == Code(stub).with_numbered_locals()
        )
    except (OSError, ValueError, SyntaxError):
        return False


def _reference(bench: Bench, seed: str, exercise: str) -> Records:
    public = {test.name for test in bench.public_tests}
    records = bench.oracle(seed).records(exercise)
    return {test: record for test, record in records.items() if test in public}


def _recording(bench: Bench, seed: str, exercise: str) -> dict[str, Records]:
    """The records of the tests that fail with each mistake in this exercise."""
    expected = _reference(bench, seed, exercise)
    recording = {"": expected}
    for variant, edit in bench.bundle.mistakes.items():
        if edit.exercise == exercise:
            got = bench.oracle(seed).records(exercise, variant)
            if failed := [test for test in expected if got[test] is not expected[test]]:
                recording[variant] = {test: _without_source(got[test]) for test in failed}
    return recording


def _without_source(record: Record) -> Record:
    """The record without error texts, which could quote a line of the solution."""
    stop = Stop(record.stop.kind, inside=record.stop.inside) if record.stop else None
    return Record([replace(entry, detail="") for entry in record.entries], stop)


def _same_reference(old: Records, new: Records, records_format: int) -> bool:
    def notes(record: Record) -> list[Notes]:
        found = [entry.notes for entry in record.entries if entry.notes]
        # Format 1 quotes a call in other words, which is no reason to make it again.
        return found if records_format > 1 else [replace(each, call="") for each in found]

    return old.keys() == new.keys() and all(
        first_difference(old[test], new[test]) is None and notes(old[test]) == notes(new[test])
        for test in new
    )


def _same_mistakes(old: Mapping[str, Records], new: Mapping[str, Records]) -> bool:
    def failed(recording: Mapping[str, Records]) -> set[tuple[str, str]]:
        return {(variant, test) for variant in recording if variant for test in recording[variant]}

    return failed(old) == failed(new) and all(
        _same_mistaken(old[variant][test], new[variant][test], new[""][test])
        for variant, test in failed(new)
    )


def _same_mistaken(old: Record, new: Record, expected: Record) -> bool:
    if old.stop != new.stop or len(old.entries) != len(new.entries):
        return False
    # Where whole numbers are expected there is no tolerance, but a mistake's fractions are rounded.
    pairs = zip(old.entries, new.entries, strict=True)
    return behaves_like(old, new, expected) or all(same_entry(*pair, AS_STORED) for pair in pairs)


def _stamp(bench: Bench, records_file: bytes) -> str:
    """A hash of the records and of the code that they were checked against."""
    return hashlib.sha256(bench.public_code_digest.encode() + records_file).hexdigest()


def _compared(spec: AssignmentSpec) -> AssignmentSpec:
    """Without what follows from the stubs, which are checked themselves. An older file lacks it."""
    return replace(_undated(spec), given_below_raise=[])


def _undated(spec: AssignmentSpec) -> AssignmentSpec:
    """The spec without its due date, which changes each term and only a release needs."""
    return replace(spec, due="")
