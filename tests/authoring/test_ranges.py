"""Families of inputs: what they run, how they are recorded, and what their ladders show."""

import itertools

import numpy as np
import pytest
import torch

from autograder.authoring.bench import Bench
from autograder.course.bundle import build_bundle
from autograder.errors import UserError
from autograder.grading.clues import clues_for
from autograder.grading.trusted import program_of
from autograder.kit.examples import filled
from autograder.kit.judging.compare import same_entry
from autograder.kit.locating.clues import CLUES_PATH, pack_clues, read_clues
from autograder.kit.recording.folding import folded
from autograder.kit.recording.inputs import Rng
from autograder.kit.recording.ranges import Ranges
from autograder.kit.recording.values import parts_of
from autograder.kit.records import Entry, Notes

FAMILY = '''
import pytest


@pytest.mark.exercise("reverse_steps")
@pytest.mark.ranges(B=(1, 3), T=(1, 5), extremes=[{"T": 300}])
def test_any_size(student, rng, reference, B, T):
    """Any sizes work."""
    reference.assert_match(output=student.reverse_steps(rng.tensor(B, T, 2)))
'''


@pytest.mark.parametrize("count", range(1, 9))
def test_corners_hold_every_pair_of_ends_and_the_extremes(count):
    spans = {f"n{i}": (1, 4) for i in range(count)}
    rows = Ranges.of_mark(**spans, extremes=[{"n0": 99}]).corners()
    for a, b in itertools.combinations(spans, 2):
        assert {(row[a], row[b]) for row in rows} >= set(itertools.product((1, 4), repeat=2))
    assert dict.fromkeys(spans, 4) in rows and rows[-1]["n0"] == 99 and len(rows) <= 8


def test_no_seed_draws_a_corner_or_misses_an_option():
    ranges = Ranges.of_mark(T=(1, 9), mode=list("abcd"))
    draws = [ranges.drawn(Rng(str(seed))) for seed in range(20)]
    assert all({row["mode"] for row in rows} == set("abcd") for rows in draws)
    assert {row["T"] for rows in draws for row in rows} == set(range(2, 10))


def test_folding_shows_one_wrong_entry_or_two_exchanged_but_not_rounding():
    values = Rng("fold").array(200, 50)

    def agrees(other):
        a, b = (folded(Entry("value", "array", values=each)) for each in (other, values))
        return same_entry(a, b, Notes(tolerance=2e-5))

    assert agrees(values + Rng("noise").array(200, 50, scale=2e-6))
    assert not agrees(np.where(values == values[77, 7], 0, values))
    assert not agrees(values[[1, 0, *range(2, 200)]])


def test_a_family_counts_as_two_tests_and_still_names_mistakes(own_course):
    own_course.write("exercises/steps/tests/test_steps.py", FAMILY)
    own_course.generate()
    assert own_course.verify().faults == {}
    bench = Bench(build_bundle(own_course.assignment))
    assert [test.edge for test in bench.tests] == [False, True]
    capped = {"steps.py": "def reverse_steps(x): return x[:, :128].flip(1)"}
    (verdict,) = bench.verdicts(capped, "any seed")
    assert verdict.fails_only_edges and verdict.score == 1.5


@pytest.mark.parametrize("wrong", ["(5, 1)", "(1, 2, 3)", "4", "[]"])
def test_a_mistyped_range_is_refused_by_name(own_course, wrong):
    own_course.write("exercises/steps/tests/test_steps.py", FAMILY.replace("(1, 5)", wrong))
    with pytest.raises(UserError, match=r"T must be \(low, high\) or a list"):
        own_course.generate()


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", "rnn attention transformer_block modern_parts architectures training text".split()
)
def test_each_call_on_a_shipped_ladder_gives_what_it_says_when_pasted(course, tmp_path, name):
    bench = Bench(bundle := build_bundle(course.assignment(name)))
    program, pasted = program_of(bundle, bundle.solutions), 0
    (tmp_path / CLUES_PATH).parent.mkdir()
    for exercise, file in bundle.spec.homes.items():
        clues = clues_for(bundle, exercise, bench.cases, "1")
        (tmp_path / CLUES_PATH).write_bytes(pack_clues({exercise: clues}))
        shipped = read_clues(tmp_path, exercise)
        assert shipped.landmarks == clues.landmarks
        for entry in (e for rung in shipped.ladder.values() for e in rung.entries):
            if entry.kind == "value":
                with torch.no_grad():
                    result = eval(entry.notes.call, vars(program.load(file)) | {"filled": filled})
                parts = parts_of("value", "", result, 1000)
                assert any(same_entry(p.entry, entry, entry.notes) for p in parts), entry.notes
                pasted += 1
    assert pasted > 20
