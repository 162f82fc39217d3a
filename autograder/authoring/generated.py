"""The files that are made from the solutions: stubs and recorded outputs."""

import hashlib
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.authoring.bench import Bench
from autograder.kit.compare import first_difference
from autograder.kit.matching import Records
from autograder.kit.records import Record, Stop
from autograder.kit.release import Recordings, Release, pack
from autograder.kit.spec import PUBLIC_SEEDS, RECORDS_FILE, AssignmentSpec

RECORDS_PATH = f"tests/{RECORDS_FILE}"


def record_outputs(
    bench: Bench, spec: AssignmentSpec, folder: Path, seeds: Sequence[str] = PUBLIC_SEEDS
) -> bytes:
    """Running every mistake is slow, so the records in `folder` are used while they hold."""
    stored = current_records(bench, folder) if seeds == PUBLIC_SEEDS else None
    if stored:
        recordings = {(s, name): stored.recorded(s, name) for s in seeds for name in spec.exercises}
    else:
        recordings = dict(_recordings(bench, seeds))
    return pack(spec, [case.spec for case in bench.public_cases], recordings, _stamp(bench))


def _recordings(bench: Bench, seeds: Sequence[str]) -> Recordings:
    recordings: dict[tuple[str, str], dict[str, Records]] = {}
    public = {case.spec.name for case in bench.public_cases}
    for seed in seeds:
        oracle = bench.oracle(seed)
        for name in bench.spec.exercises:
            records = (oracle.records(name) or {}).items()
            recordings[seed, name] = {"": {test: r for test, r in records if test in public}}
        for variant, edit in bench.bundle.mistakes.items():
            for name in [edit.exercise, *bench.callers(edit.exercise, seed)]:
                expected, got = recordings[seed, name][""], oracle.records(name, (variant,)) or {}
                failed = [test for test in expected if got[test] is not expected[test]]
                if failed:
                    recordings[seed, name][variant] = {t: _without_source(got[t]) for t in failed}
    return recordings


def _without_source(record: Record) -> Record:
    """A traceback would quote a line of the solution."""
    stop = Stop(record.stop.kind, inside=record.stop.inside) if record.stop else None
    return Record([replace(entry, detail="") for entry in record.entries], stop)


def _stamp(bench: Bench) -> str:
    """Changes with anything in the course that the records are made from."""
    bundle = bench.bundle
    tests = {
        p: d.replace(b"\r\n", b"\n") for p, d in bundle.tests.items() if p.startswith("tests/")
    }
    made_from = (sorted(tests.items()), bundle.solutions, bundle.mistakes, bundle.spec.homes)
    return hashlib.sha256(repr(made_from).encode()).hexdigest()


def current_records(bench: Bench, folder: Path) -> Release | None:
    """The records in `folder`, unless the course, or what the reference gives, has changed."""
    try:
        stored = Release((folder / RECORDS_PATH).read_bytes())
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None
    tests = [case.spec for case in bench.public_cases]
    if (stored.stamp, stored.tests, stored.seeds) != (_stamp(bench), tests, list(PUBLIC_SEEDS)):
        return None
    for seed in PUBLIC_SEEDS:
        for name in bench.spec.exercises:
            fresh = bench.oracle(seed).records(name) or {}
            for test, record in stored.recorded(seed, name)[""].items():
                # Within tolerance, since the last digits depend on the processor and on torch.
                if first_difference(record, fresh[test]) or _notes(record) != _notes(fresh[test]):
                    return None
    return stored


def _notes(record: Record) -> list[object]:
    return [entry.notes for entry in record.entries]


def stale_files(bench: Bench, folder: Path) -> Iterator[str]:
    """The generated files in `folder` that are missing or have drifted."""
    for file, stub in bench.stubs.items():
        if not (folder / file).exists() or (folder / file).read_text(encoding="utf-8") != stub:
            yield file
    stored = current_records(bench, folder)
    if stored is None or stored.spec != _lasting(bench.spec):
        yield RECORDS_PATH


def generate(bench: Bench, folder: Path) -> Iterator[Path]:
    for file in list(stale_files(bench, folder)):
        if file == RECORDS_PATH:
            (folder / file).write_bytes(record_outputs(bench, _lasting(bench.spec), folder))
        else:
            (folder / file).write_bytes(bench.stubs[file].encode())
        yield folder / file


def _lasting(spec: AssignmentSpec) -> AssignmentSpec:
    """Due dates change from term to term, and only a release needs them."""
    return replace(spec, due="")
