"""Whatever bytes student code sends, they are refused or judged, and the judge does not fail."""

import copy
import json
import socket

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from autograder.authoring.bench import Bench
from autograder.course.bundle import build_bundle
from autograder.grading.grader import Grader
from autograder.grading.trusted import program_of
from autograder.kit.records import Entry, Record, Stop, decode, encode
from autograder.kit.statuses import StopKind
from autograder.sandbox import frames
from autograder.sandbox.supervisor import Run
from tests.sandbox.grading_site import ASSIGNMENT

QUICK = settings(derandomize=True, deadline=None, database=None, max_examples=150)
KINDS = ["call", "layers", "arguments", "value", "form", "gradient", "property", "error", "syntax"]
WORDS = [
    "",
    "None",
    "in-place",
    "import",
    "letters",
    "{}",
    "{x",
    '{"q_proj.weight": [1]}',
    "\x1b[2J\ud800",
]
NAMES = [*ASSIGNMENT.files, *(exercise.name for exercise in ASSIGNMENT.exercises)]

texts = st.sampled_from([*KINDS, *map(str, StopKind), *WORDS, *NAMES, "x" * 10**5]) | st.text(
    max_size=5
)
stops = st.builds(
    Stop, st.sampled_from(StopKind), texts, texts, texts, texts, st.integers(0, 2**31 - 1), texts
)
shapes = st.lists(st.integers(0, 3), max_size=4).map(tuple)
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | texts,
    lambda inner: st.lists(inner, max_size=8) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=6,
)
SAMPLE = Record(
    [Entry("call", "tensor"), Entry("value", shape=(2, 3), values=np.ones((2, 3)))],
    Stop(StopKind.ERROR, line=3),
    Stop(StopKind.NOT_ALLOWED),
    ["softmax"],
    forgiven=[Entry("value", shape=(2,), values=np.ones(2))],
    remarks=[Stop(StopKind.UNWRITTEN)],
)


def assert_refused_or_well_formed(data):
    try:
        record = decode(data)
    except ValueError:
        return
    assert encode(decode(encode(record))) == encode(record)
    for entry in record.entries + record.forgiven:
        assert entry.notes is None  # They would set the tolerance.
        assert {type(text) for text in (entry.kind, entry.text, entry.detail)} == {str}
        assert all(type(size) is int and 0 <= size < 2**63 for size in entry.shape)
        assert entry.values is None or entry.values.shape == entry.shape


@QUICK
@given(st.integers(0, len(encode(SAMPLE))), st.integers(0, 9), st.binary(max_size=9))
@example(0, 0, b"[" * 10**5)
@example(0, 999, b'[[["","","","","",[%d],false,null]],null,null,[]]' % 10**99)
@example(0, 999, b'[[["","","","","",[0,%d,9],true,null]],null,null,[]]' % 2**62)
@example(0, 999, b'[[["","","","","",[-1],true,null]],null,null,[]]')
@example(0, 999, b'[[["","","","","",[],false,["","",1e9]]],null,null,[]]')
@example(0, 999, b'[[],["no such kind","","","","",0,""],null,[]]')
def test_damaged_bytes(start, length, patch):
    data = encode(SAMPLE)
    assert_refused_or_well_formed(data[:start] + patch + data[start + length :])


@QUICK
@given(st.lists(st.integers(0, 7), min_size=1, max_size=4), anything)
def test_any_json_in_any_place(path, value):
    header, _, numbers = encode(SAMPLE).partition(b"\n")
    place = plain = json.loads(header)
    for index in path[:-1]:
        inner = place[index % len(place)]
        place = inner if isinstance(inner, list) and inner else place
    place[path[-1] % len(place)] = value
    assert_refused_or_well_formed(json.dumps(plain).encode() + b"\n" + numbers)


def read_all(stream, piece):
    """The payloads that come whole and in turn, when the bytes arrive `piece` at a time."""
    ours, theirs = socket.socketpair()
    reader, payloads = frames.Reader(ours), []
    with ours, theirs:
        for start in range(0, len(stream), piece):
            theirs.sendall(stream[start : start + piece])
            reader.receive()
            try:
                while (payload := reader.take(len(payloads))) is not None:
                    payloads.append(payload)
            except ValueError:
                return payloads, "refused"
    return payloads, "waiting"


def framed(payloads):
    return b"".join(frames.HEADER.pack(frames.MAGIC, i, len(p)) + p for i, p in enumerate(payloads))


@QUICK
@given(
    st.lists(st.binary(max_size=20), max_size=4),
    st.sampled_from([b"", frames.MAGIC, frames.MAGIC + bytes(4)]),
    st.binary(max_size=20),
    st.integers(1, 30),
)
def test_frames_survive_any_splitting_and_any_ending(payloads, start, noise, piece):
    stream = framed(payloads) + start + noise
    found, ending = read_all(stream, piece)
    assert found[: len(payloads)] == payloads
    assert stream.startswith(framed(found))
    assert (found, ending) == read_all(stream, 1000)


def test_many_frames_cannot_add_up_past_the_limit(monkeypatch):
    monkeypatch.setattr(frames, "MOST_BYTES", 25)
    assert read_all(framed([bytes(10)] * 3), 7) == ([bytes(10)] * 2, "refused")


class Forger:
    """Stands where the supervisor does, and hands over right records with some rewritten."""

    def __init__(self, bench):
        self.bench, self.forged, self._right = bench, {}, {}

    def right(self, seed):
        if seed not in self._right:
            program = program_of(self.bench.bundle, self.bench.bundle.solutions)
            self._right[seed] = self.bench.run(program, seed, self.bench.spec.exercises)
        return self._right[seed]

    def make_room_for(self, expected):
        pass

    def preload(self, modules):
        pass

    def locate(self, work, quest):
        return '{"suspect": {"file": "../elsewhere", "number": -1, "text": ""}}'

    def run(self, work, seed, tests, until_a_hang):
        records = {test.name: self.right(seed)[test.name] for test in tests}
        for name in self.forged.keys() & records.keys():
            record = copy.deepcopy(records[name])
            for change in self.forged[name]:
                rewrite(record, *change)
            records[name] = decode(encode(record))
        return Run(records)


def rewrite(record, index, field, value):
    index %= len(record.entries) or 1
    if field in ("stop", "banned", "used", "remarks"):
        setattr(record, field, value)
    elif field == "forgiven":
        record.forgiven = record.entries[:index]
    elif field == "cut":
        del record.entries[index:]
    elif record.entries and field == "repeat":
        record.entries.insert(index, copy.deepcopy(record.entries[index]))
    elif record.entries and field == "values":
        entry = record.entries[index]
        entry.values = None if value is None else np.full(entry.shape, value)
    elif record.entries:
        setattr(record.entries[index], field, value)
        if field == "shape":
            record.entries[index].values = np.ones(value)


FIELDS = {
    **dict.fromkeys(("kind", "text", "dtype", "device", "detail"), texts),
    **dict.fromkeys(("cut", "repeat", "forgiven"), st.none()),
    "shape": shapes,
    "values": st.none() | st.floats(),
    "stop": stops,
    "remarks": st.lists(stops, max_size=2),
    "banned": stops.map(
        lambda stop: Stop(StopKind.NOT_ALLOWED, stop.error, stop.text, stop.inside)
    ),
    "used": st.lists(texts, max_size=3),
}
changes = st.one_of(st.tuples(st.integers(0, 20), st.just(f), v) for f, v in FIELDS.items())


@pytest.fixture(scope="module")
def forgery():
    bench = Bench(build_bundle(ASSIGNMENT))
    forger = Forger(bench)
    return forger, Grader(bench.bundle, bench.cases, forger)


@settings(QUICK, max_examples=60)
@given(st.dictionaries(st.integers(0, 999), st.lists(changes, min_size=1, max_size=3), min_size=3))
def test_well_formed_nonsense_gets_a_grade(forgery, plan):
    forger, grader = forgery
    tests = forger.bench.tests
    forger.forged = {tests[index % len(tests)].name: each for index, each in plan.items()}
    touched = {test.exercise for test in tests if test.name in forger.forged}
    for result in grader.grade({}):
        assert 0 <= result.score <= result.max_score
        assert result.name in touched or result.score == result.max_score
        assert result.message.replace("\n", "").isprintable()
        assert len(result.message) < 10_000
