"""The files that are made from the solutions: stubs and recorded outputs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.authoring.bench import Bench
from autograder.kit.compare import first_difference
from autograder.kit.matching import Records, behaves_like
from autograder.kit.records import Record, Stop
from autograder.kit.release import Recordings, Release, pack
from autograder.kit.spec import PUBLIC_SEEDS, RECORDS_FILE, AssignmentSpec

RECORDS_PATH = f"tests/{RECORDS_FILE}"


def record_outputs(
    bench: Bench, spec: AssignmentSpec, seeds: Sequence[str] = PUBLIC_SEEDS
) -> bytes:
    return pack(spec, [case.spec for case in bench.all_cases], _recordings(bench, seeds))


def _recordings(bench: Bench, seeds: Sequence[str]) -> Recordings:
    recordings: dict[tuple[str, str], dict[str, Records]] = {}
    for seed in seeds:
        oracle = bench.oracle(seed)
        for name in bench.spec.exercises:
            recordings[seed, name] = {"": oracle.records(name) or {}}
        for variant, edit in bench.bundle.mistakes.items():
            for name in [edit.exercise, *bench.callers(edit.exercise, seed)]:
                expected = recordings[seed, name][""]
                records = (oracle.records(name, (variant,)) or {}).items()
                if failed := {t: _without_source(r) for t, r in records if r is not expected[t]}:
                    recordings[seed, name][variant] = failed
    return recordings


def _without_source(record: Record) -> Record:
    """A traceback would quote a line of the solution."""
    stop = Stop(record.stop.kind, inside=record.stop.inside) if record.stop else None
    return Record([replace(entry, detail="") for entry in record.entries], stop)


def stale_files(bench: Bench, folder: Path) -> Iterator[tuple[Path, bytes]]:
    """Each generated file in `folder` that is missing or has drifted, with what it should hold."""
    for file, stub in bench.stubs.items():
        path = folder / file
        if not path.exists() or path.read_text(encoding="utf-8") != stub:
            yield path, stub.encode()
    # Due dates change from term to term, and only a release needs them.
    fresh, path = record_outputs(bench, replace(bench.spec, due="")), folder / RECORDS_PATH
    if not path.exists() or not _same_records(path.read_bytes(), Release(fresh)):
        yield path, fresh


def _same_records(data: bytes, fresh: Release) -> bool:
    """Within tolerance, since the last digits depend on the processor and on torch."""
    try:
        stored = Release(data)
    except Exception:
        return False
    if (stored.spec, stored.tests, stored.seeds) != (fresh.spec, fresh.tests, fresh.seeds):
        return False
    for seed in fresh.seeds:
        for name in fresh.spec.exercises:
            old, new = stored.recorded(seed, name), fresh.recorded(seed, name)
            expected = new[""]
            if any(first_difference(old[""][test], expected[test]) for test in expected):
                return False
            if any(_notes(old[""][test]) != _notes(expected[test]) for test in expected):
                return False
            # In a caller, a mistake can fall so near the tolerance that it varies by machine.
            own = [v for m in fresh.spec.exercises[name].mistakes for v in m.variants]
            for variant in own:
                for test, target in expected.items():
                    a, b = (each.get(variant, {}).get(test, target) for each in (old, new))
                    if not behaves_like(a, b, target):
                        return False
    return True


def _notes(record: Record) -> list[object]:
    return [entry.notes for entry in record.entries]
