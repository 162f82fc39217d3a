"""The data that a release carries: the assignment's description and its recorded outputs."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from . import i18n
from .records import Records, from_plain, to_plain, without_oversized
from .spec import AssignmentSpec, TestSpec
from .startup import RECORDS_FORMAT, RECORDS_PATH, SPEC_FORMAT, read_description

# By seed and exercise, then by mistake variant ("" is the reference) and test.
Recordings = Mapping[tuple[str, str], Mapping[str, Records]]


def pack_spec(spec: AssignmentSpec, tests: Sequence[TestSpec], stamp: str = "") -> bytes:
    """The contents of expected.spec.json. `stamp` says what the records were checked against."""
    words = {
        "format": SPEC_FORMAT,
        "stamp": stamp,
        "spec": asdict(spec),
        "tests": [*map(asdict, tests)],
    }
    return json.dumps(words, indent=1, ensure_ascii=False).encode() + b"\n"


def pack_records(recordings: Recordings) -> bytes:
    """The contents of expected.npz. A mistake's records need hold only the tests that it fails."""
    seeds = list(dict.fromkeys(seed for seed, _ in recordings))
    arrays: dict[str, Any] = {"manifest": as_array({"format": RECORDS_FORMAT, "seeds": seeds})}
    for (seed, exercise), by_variant in recordings.items():
        index, numbers = [], []
        for variant, records in by_variant.items():
            for test, record in records.items():
                plain, values = to_plain(record)
                index.append([variant, test, plain, len(values)])
                numbers.append(values)
        key = f"{seeds.index(seed)}.{exercise}"
        arrays[f"{key}.index"] = as_array(index)
        flat = np.concatenate(numbers)
        with np.errstate(all="ignore"):
            small = flat.astype(np.float32)
            # Half the size, where that loses neither a tiny value nor a large whole number.
            error = np.where(np.isfinite(flat), np.abs(small - flat), 0)
            loses = (error > 1e-7 * np.abs(flat)) & (np.abs(flat) > 1e-300)
            loses |= (error > 0) & (flat == flat.round())
        arrays[f"{key}.numbers"] = small
        arrays[f"{key}.exact"] = np.stack([np.flatnonzero(loses), flat[loses]])
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    return file.getvalue()


def as_array(data: object) -> Any:
    return np.frombuffer(json.dumps(data, separators=(",", ":")).encode(), np.uint8)


class Release:
    def __init__(self, folder: Path) -> None:
        description = read_description(folder)
        self.records_file = (folder / RECORDS_PATH).read_bytes()
        self._arrays = np.load(io.BytesIO(self.records_file), allow_pickle=False)
        self.spec = AssignmentSpec.from_dict(description["spec"])
        self.tests = [TestSpec(**test) for test in description["tests"]]
        self.seeds: list[str] = description["seeds"]
        self.stamp: str = description["stamp"]
        self.records_format: int = description["records_format"]
        self._recorded: dict[tuple[str, str], dict[str, dict[str, Any]]] = {}

    def has_records(self, exercise: str) -> bool:
        return f"0.{exercise}.index" in self._arrays

    def recorded(self, seed: str, exercise: str) -> Mapping[str, Records]:
        if (seed, exercise) not in self._recorded:
            key = f"{self.seeds.index(seed)}.{exercise}"
            numbers, start = self._arrays[f"{key}.numbers"].astype(np.float64), 0
            places, exact = self._arrays[f"{key}.exact"]
            numbers[places.astype(np.int64)] = exact
            by_variant = self._recorded[seed, exercise] = {}
            for variant, test, plain, size in json.loads(self._arrays[f"{key}.index"].tobytes()):
                record = from_plain(plain, numbers[start : start + size], trusted=True)
                if variant:  # An older file holds all of a mistake's values.
                    record = without_oversized(record, by_variant[""][test])
                by_variant.setdefault(variant, {})[test] = record
                start += size
        return self._recorded[seed, exercise]


class ShippedOracle:
    """The records that a release carries."""

    def __init__(self, release: Release, tests: Sequence[TestSpec], seed: str) -> None:
        self._release, self._tests, self._seed = release, tests, seed

    def records(self, exercise: str, variant: str = "") -> Records:
        recorded = self._release.recorded(self._seed, exercise)
        records = {**recorded[""], **recorded.get(variant, {})}
        return {t.name: records[t.record] for t in self._tests if t.exercise == exercise}


def open_release(folder: Path) -> Release:
    """Reads a release, and switches messages to its language."""
    release = Release(folder)
    i18n.use(release.spec.catalogue)
    return release
