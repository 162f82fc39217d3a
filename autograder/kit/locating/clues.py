"""What the search is given for one exercise. It is all about public inputs, and holds no code."""

import io
import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..judging.verdict import Verdict
from ..records import Record, Records, from_plain, to_plain
from ..release import as_array
from ..spec import AssignmentSpec

CLUES_PATH = "tests/clues.npz"
CLUES_FORMAT = 1
# A test with more results than this is left to the judge's confirmation.
MOST_VALUES = 100_000


@dataclass(frozen=True)
class Clues:
    # By test.
    landmarks: Mapping[str, frozenset[int]] = field(default_factory=dict)
    # The reference's records of the rungs that can be pasted, the smallest first.
    ladder: Records = field(default_factory=dict)


@dataclass(frozen=True)
class Quest:
    """All that the search needs besides the code. Nothing in it is secret."""

    exercise: str
    seed: str
    expected: Records
    clues: Clues
    banned: tuple[str, ...]
    # The exercises that pass, or have a stand-in. The fault is not looked for in them.
    trusted: Collection[str]
    # The most slips that would still raise the score, or leave a fault without a name.
    slips_worth_finding: int = 2

    @classmethod
    def of(
        cls,
        verdict: Verdict,
        spec: AssignmentSpec,
        seed: str,
        expected: Records,
        clues: Clues,
        trusted: Collection[str],
    ) -> "Quest":
        exercise = spec.exercises[verdict.exercise]
        is_named = any(match.is_exact for match in verdict.matches)
        kept = round(verdict.score / exercise.points, 9) * is_named
        worth = sum(kept < round(spec.slip_share**slips, 9) or not is_named for slips in (1, 2))
        worth = min(worth, 1) if verdict.is_plain else worth
        small = {test: record for test, record in expected.items() if _size(record) <= MOST_VALUES}
        return cls(exercise.name, seed, small, clues, exercise.banned, trusted, worth)


def _size(record: Record) -> int:
    return sum(entry.values.size for entry in record.entries if entry.values is not None)


def pack_clues(by_exercise: Mapping[str, Clues]) -> bytes:
    arrays: dict[str, Any] = {"manifest": as_array({"format": CLUES_FORMAT})}
    for exercise, clues in by_exercise.items():
        # Each landmark is stored once, with the tests that have it, as the gap from the one before.
        codes = sorted(set().union(*clues.landmarks.values()))
        holders = [[code in each for code in codes] for each in clues.landmarks.values()]
        gaps = np.diff(np.array(codes, np.int64), prepend=0).astype("<i4")
        rungs = {name: to_plain(record) for name, record in clues.ladder.items()}
        ladder = {name: [plain, _short(values)] for name, (plain, values) in rungs.items()}
        arrays[f"{exercise}.index"] = as_array([list(clues.landmarks), ladder])
        arrays[f"{exercise}.gaps"] = gaps.view(np.uint8).reshape(-1, 4).T.copy()
        arrays[f"{exercise}.holders"] = np.packbits(np.array(holders, bool, ndmin=2), axis=1)
    np.savez_compressed(file := io.BytesIO(), **arrays)
    return file.getvalue()


def read_clues(folder: Path, exercise: str) -> Clues:
    """A course's own exercises folder has none, and the search does without."""
    if not (folder / CLUES_PATH).is_file():
        return Clues()
    with np.load(folder / CLUES_PATH, allow_pickle=False) as arrays:
        tests, ladder = json.loads(arrays[f"{exercise}.index"].tobytes())
        codes = arrays[f"{exercise}.gaps"].T.copy().view("<i4").cumsum()
        holders = np.unpackbits(arrays[f"{exercise}.holders"], axis=1, count=len(codes))
    return Clues(
        {
            test: frozenset(codes[row == 1].tolist())
            for test, row in zip(tests, holders, strict=False)
        },
        {
            name: from_plain(plain, np.array(values, np.float64), trusted=True)
            for name, (plain, values) in ladder.items()
        },
    )


def _short(values: Iterable[float]) -> list[float]:
    return [value if value == np.round(value) else float(f"{value:.7g}") for value in values]
