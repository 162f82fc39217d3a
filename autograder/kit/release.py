"""The data that a release carries: the assignment's description and its recorded outputs."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from . import i18n
from .matching import Records
from .records import from_plain, to_plain
from .spec import RECORDS_FILE, AssignmentSpec, TestSpec

FORMAT = 1
# By seed and exercise, then by mistake variant ("" is the reference) and test.
Recordings = Mapping[tuple[str, str], Mapping[str, Records]]


def pack(
    spec: AssignmentSpec, tests: Sequence[TestSpec], recordings: Recordings, stamp: str
) -> bytes:
    """A mistake's records need hold only the tests that it fails. `stamp` names their source."""
    seeds = list(dict.fromkeys(seed for seed, _ in recordings))
    manifest = {"format": FORMAT, "spec": asdict(spec), "tests": [*map(asdict, tests)]}
    arrays: dict[str, Any] = {"manifest": _as_array({**manifest, "seeds": seeds, "stamp": stamp})}
    for (seed, exercise), by_variant in recordings.items():
        index, numbers = [], []
        for variant, records in by_variant.items():
            for test, record in records.items():
                plain, values = to_plain(record)
                index.append([variant, test, plain, len(values)])
                numbers.append(values)
        key = f"{seeds.index(seed)}.{exercise}"
        arrays[f"{key}.index"] = _as_array(index)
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


def _as_array(data: object) -> Any:
    return np.frombuffer(json.dumps(data, separators=(",", ":")).encode(), np.uint8)


class Release:
    def __init__(self, data: bytes) -> None:
        self._arrays = np.load(io.BytesIO(data), allow_pickle=False)
        manifest = json.loads(self._arrays["manifest"].tobytes())
        if manifest["format"] != FORMAT:
            raise ValueError(f"{RECORDS_FILE} has format {manifest['format']}, not {FORMAT}")
        self.spec = AssignmentSpec.from_dict(manifest["spec"])
        self.tests = [TestSpec(**test) for test in manifest["tests"]]
        self.seeds: list[str] = manifest["seeds"]
        self.stamp: str = manifest["stamp"]
        self._recorded: dict[tuple[str, str], dict[str, dict[str, Any]]] = {}

    def recorded(self, seed: str, exercise: str) -> Mapping[str, Records]:
        if (seed, exercise) not in self._recorded:
            key = f"{self.seeds.index(seed)}.{exercise}"
            numbers, start = self._arrays[f"{key}.numbers"].astype(np.float64), 0
            places, exact = self._arrays[f"{key}.exact"]
            numbers[places.astype(np.int64)] = exact
            by_variant = self._recorded[seed, exercise] = {}
            for variant, test, plain, size in json.loads(self._arrays[f"{key}.index"].tobytes()):
                record = from_plain(plain, numbers[start : start + size], trusted=True)
                by_variant.setdefault(variant, {})[test] = record
                start += size
        return self._recorded[seed, exercise]


class ShippedOracle:
    """Knows each mistake alone. Grading can also combine them."""

    def __init__(self, release: Release, seed: str) -> None:
        self._release, self._seed = release, seed

    def records(self, exercise: str, variants: tuple[str, ...] = ()) -> Records | None:
        recorded = self._release.recorded(self._seed, exercise)
        telling = [variant for variant in variants if variant in recorded]
        if len(telling) > 1:
            return None
        records = {**recorded[""], **(recorded[telling[0]] if telling else {})}
        return {t.name: records[t.record] for t in self._release.tests if t.exercise == exercise}


def open_release(folder: Path) -> Release:
    """Also switches messages to the release's language."""
    release = Release((folder / "tests" / RECORDS_FILE).read_bytes())
    i18n.use(release.spec.catalogue)
    return release
