"""Scores each pair by the rare things that they share. copydetect fingerprints the code."""

import io
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from copydetect import CodeFingerprint

from autograder.copying.identical import identical_files
from autograder.copying.work import FilePart, OwnWork, Trait, lines_of, rare
from autograder.kit.statuses import Status

# A fragment is this many characters of code in which every name is one letter.
FRAGMENT = 20
# Two answers are alike if this share of the shorter one's fragments is in the other.
ALIKE = 0.6
# What a pair needs to be shown, and what things give towards it if only these two have them.
SHOWN_FROM = 100
PER_FRAGMENT = 0.5
PER_BEHAVIOUR = 25
MOST_FOR_COMMENTS, PER_LETTER_OF_A_COMMENT = 125, 4
# The parts outside the exercises may hold what an older release gave.
MOST_OUTSIDE_EXERCISES = 40

Two = tuple[int, int]


@dataclass
class Evidence:
    score: float = 0
    identical: list[str] = field(default_factory=list)
    alike: list[FilePart] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    # The exercises in which both are wrong in the same rare way.
    wrong: list[FilePart] = field(default_factory=list)


Pair = tuple[OwnWork, OwnWork, Evidence]


def fingerprint(lines: Iterable[str]) -> CodeFingerprint:
    # A window of 1 keeps every fragment, for answers are short.
    return CodeFingerprint("", FRAGMENT, 1, language="python", fp=io.StringIO("\n".join(lines)))


def given_fragments(stubs: Mapping[str, str]) -> set[int]:
    codes = (fingerprint(line for *_, line in lines_of(stub)) for stub in stubs.values())
    return {fragment for code in codes for fragment in code.hashes}


def similar_pairs(
    works: Sequence[OwnWork], stubs: Mapping[str, str], shown_from: float = SHOWN_FROM
) -> list[Pair]:
    """The pairs that are worth a look, the most alike first."""
    given = given_fragments(stubs)
    code = [
        {part: fingerprint(lines.values()).hashes - given for part, lines in work.parts.items()}
        for work in works
    ]
    pairs: dict[Two, Evidence] = defaultdict(Evidence)
    parts = dict.fromkeys(part for work in works for part in work.parts)
    most_outside = MOST_OUTSIDE_EXERCISES / max(1, len({part.file for part in parts}))
    for part in sorted(parts, key=lambda part: not part.exercise):
        fragments = [own.get(part, set()) for own in code]
        for (a, b), weight in _shared_weights(fragments).items():
            if _likeness(fragments[a], fragments[b]) >= ALIKE:
                points = PER_FRAGMENT * weight
                pairs[a, b].score += points if part.exercise else min(points, most_outside)
                pairs[a, b].alike.append(part)

    for_comments: dict[Two, float] = defaultdict(float)
    for comment, two, weight in _shared([work.comments for work in works]):
        for_comments[two] += PER_LETTER_OF_A_COMMENT * len(comment.encode()) * weight
        pairs[two].comments.append(comment)
    answers = [set().union(*(own[part] for part in own if part.exercise)) for own in code]
    for (a, b), points in for_comments.items():
        # Above different code, it is more likely a stock phrase, or from an older release.
        pairs[a, b].score += min(points, MOST_FOR_COMMENTS) * _likeness(answers[a], answers[b])

    for (part, _how), two, weight in _shared([_wrong_behaviours(work) for work in works]):
        pairs[two].score += PER_BEHAVIOUR * weight
        pairs[two].wrong.append(part)

    for file, group in identical_files(works, stubs):
        for two in _twos(group):
            pairs[two].score += SHOWN_FROM
            pairs[two].identical.append(file)
    shown = [
        (works[a], works[b], e) for (a, b), e in sorted(pairs.items()) if e.score >= shown_from
    ]
    return sorted(shown, key=lambda pair: -pair[2].score)


def _wrong_behaviours(work: OwnWork) -> Iterator[tuple[FilePart, str]]:
    for exercise in work.result.exercises:
        how = " ".join(mistake.id for mistake in exercise.mistakes) or exercise.answer_group
        is_wrong = exercise.status != Status.PASSED and not exercise.status.is_unfinished
        # A fault that shows again in its callers counts once.
        if how and is_wrong and not exercise.fix_first:
            yield FilePart(exercise.file, exercise.name), how


def _shared(traits: Sequence[Iterable[Trait]]) -> Iterator[tuple[Trait, Two, float]]:
    for trait, holders in rare(traits).items():
        yield from ((trait, two, _weight(holders)) for two in _twos(holders))


def _shared_weights(fragments: Sequence[set[int]]) -> dict[Two, float]:
    """The sums over `_shared`. It is quicker, since a line's fragments have the same holders."""
    weights: dict[Two, float] = defaultdict(float)
    for holders, count in Counter(rare(fragments).values()).items():
        weight = count * _weight(holders)
        for two in _twos(holders):
            weights[two] += weight
    return weights


def _weight(holders: Sequence[int]) -> float:
    """1 for what only two have, a half for what five have."""
    return float((len(holders) - 1) ** -0.5)


def _likeness(one: set[int], other: set[int]) -> float:
    return len(one & other) / max(1, min(len(one), len(other)))


def _twos(students: Iterable[int]) -> Iterator[Two]:
    return itertools.combinations(students, 2)
