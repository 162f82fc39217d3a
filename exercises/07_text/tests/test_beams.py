"""Tests of beams.py."""

import math

import pytest


def log(p):
    return math.log(p) if p else -math.inf


def by_last_token(table):
    """A model whose row of probabilities is chosen by the last token."""

    def next_log_probs(ids):
        return [log(p) for p in table[ids[-1]]]

    return next_log_probs


def by_whole_text(rng, V, end):
    """A random model that depends on every token so far, and seldom ends early."""
    table = [[rng.uniform(0.1, 1.0) ** 3 for _ in range(V)] for _ in range(101)]

    def next_log_probs(ids):
        row = 1
        for token in ids:
            row = (7 * row + token + 1) % 101
        weights = [w * (0.001 if token == end else 1) for token, w in enumerate(table[row])]
        return [log(w / sum(weights)) for w in weights]

    return next_log_probs


def check(student, reference, *arguments):
    tokens, score = student.beam_search(*arguments)
    reference.assert_match(tokens=tokens, score=score)


@pytest.mark.exercise("beam_search")
class TestBeamSearch:
    @pytest.mark.parametrize("n_beams", [1, 2, 3])
    def test_more_beams(self, student, rng, reference, n_beams):
        """Exactly n_beams beams are kept, so each further beam finds a better text here."""
        p = rng.uniform(0.36, 0.38)
        table = [
            [0, p, 0.33, 0.67 - p, 0],
            [0.1, 0.2, 0.2, 0.3, 0.2],
            [0.1, 0.1, 0.5, 0.2, 0.1],
            [0, 0.9, 0.1, 0, 0],
        ]
        check(student, reference, by_last_token(table), [0], n_beams, 2, 4)

    @pytest.mark.ranges(V=(3, 6), n_beams=(1, 4), steps=(1, 6), extremes=[{"steps": 40}])
    def test_any_model(self, student, rng, reference, V, n_beams, steps):
        """The model is given the prompt and the beam's tokens, and the scores add up."""
        end, prompt = rng.integer(0, V - 1), [rng.integer(0, V - 1) for _ in range(3)]
        prompt[-1] = (end + 1) % V
        check(student, reference, by_whole_text(rng, V, end), prompt, n_beams, steps, end)

    @pytest.mark.parametrize("n_beams", [1, 2])
    def test_finished_beam_wins(self, student, rng, reference, n_beams):
        """A finished beam that was among the best n_beams is set aside, and can win much later."""
        p = rng.uniform(0.15, 0.2)
        table = [[0.6, 0.4, 0, 0], [0.55, 0.45, 0, 0], [0.5, 0.3, 0.2, 0], [1 - p, 0, p, 0]]
        check(student, reference, by_last_token(table), [3], n_beams, 7, 2)

    def test_finished_beam_loses(self, student, rng, reference):
        """The search goes on after a beam has finished, and an unfinished beam can win."""
        p = rng.uniform(0.1, 0.2)
        table = [[0.2, 0.3, 0.5], [p, 0, 1 - p], [0.02, 0.03, 0.95]]
        check(student, reference, by_last_token(table), [1], 2, 4, 0)

    def test_late_end(self, student, rng, reference):
        """The best beam stops growing when it writes the end token."""
        p = rng.uniform(0.8, 0.9)
        table = [[1 - p, p, 0, 0], [0, 1 - p, p, 0], [0, 0, 1 - p, p], [p, 1 - p, 0, 0]]
        check(student, reference, by_last_token(table), [0], 2, 6, 3)

    @pytest.mark.edge
    @pytest.mark.parametrize("n_beams", [1, 2])
    def test_ties(self, student, rng, reference, n_beams):
        """Of equal scores, the smaller list of tokens wins, even if its beam was behind before."""
        p = rng.uniform(0.55, 0.6)
        table = [[0, 1 - p, p, 0, 0], [p, 0, 0, 1 - p, 0], [1 - p, 0, 0, 1 - p, 2 * p - 1]]
        check(student, reference, by_last_token(table), [0], n_beams, 2, 4)

    @pytest.mark.edge
    @pytest.mark.parametrize("prompt", [[], [1, 2]], ids=["empty", "ends"])
    def test_odd_prompt(self, student, rng, reference, prompt):
        """An empty prompt, or one that ends in the end token, is continued like any other."""
        check(student, reference, by_whole_text(rng, 4, 2), list(prompt), 2, 3, 2)

    @pytest.mark.edge
    @pytest.mark.parametrize("n_beams, steps", [(50, 3), (2, 0)])
    def test_few_candidates(self, student, rng, reference, n_beams, steps):
        """There may be fewer candidates than n_beams, or no step at all."""
        check(student, reference, by_whole_text(rng, 3, 0), [1], n_beams, steps, 0)

    @pytest.mark.edge
    @pytest.mark.parametrize("n_beams", [0, -1])
    def test_no_beams(self, student, rng, n_beams):
        """Fewer than one beam raises ValueError."""
        with pytest.raises(ValueError):
            student.beam_search(by_whole_text(rng, 3, 0), [1], n_beams, 2, 0)
