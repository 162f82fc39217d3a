"""Beam search: looking for a likely text, in plain Python."""

from collections.abc import Callable


def beam_search(
    next_log_probs: Callable[[list[int]], list[float]],
    prompt: list[int],
    n_beams: int,
    max_new_tokens: int,
    end: int,
) -> tuple[list[int], float]:
    """Continue prompt, and return (tokens, score) of the best beam.

    next_log_probs(ids) takes the whole text so far as a list, prompt included. It returns a list
    with the log-probability of each token to come next, which may be -inf. A beam is a list of new
    tokens, without the prompt. Its score is the sum of their log-probabilities, and is not divided
    by its length. A beam is finished when its last token is end, which it keeps.

    Start with one empty beam of score 0.0, and take max_new_tokens steps, which may be 0. In a
    step, each beam gives one candidate for each next token. Keep the n_beams candidates with the
    highest scores, or all if there are fewer. Set the finished ones among them aside; the others,
    if any, are the beams of the next step. In the end return the best of the last beams and of all
    that were set aside. In any tie, the list of tokens that is smaller by Python's < wins.

    prompt is not modified. It may be empty, and an end in it finishes nothing. Raise ValueError if
    n_beams is below 1. About 18 lines.

    >>> import math
    >>> table = [[0.1, 0.5, 0.4], [0.3, 0.3, 0.4], [0.9, 0.05, 0.05]]
    >>> def after(ids):
    ...     return [math.log(p) for p in table[ids[-1]]]
    >>> tokens, score = beam_search(after, [0], n_beams=2, max_new_tokens=2, end=0)
    >>> tokens, round(math.exp(score), 2)
    ([2, 0], 0.36)
    """
    ### BEGIN SOLUTION
    if n_beams < 1:
        raise ValueError(n_beams)

    def rank(beam):
        tokens, score = beam
        return -score, tokens

    beams, finished = [([], 0.0)], []
    for _ in range(max_new_tokens):
        candidates = []
        for tokens, score in beams:
            for token, log_prob in enumerate(next_log_probs(prompt + tokens)):
                candidates.append((tokens + [token], score + log_prob))
        beams = []
        for tokens, score in sorted(candidates, key=rank)[:n_beams]:
            if tokens[-1] == end:
                finished.append((tokens, score))
            else:
                beams.append((tokens, score))
    return min(finished + beams, key=rank)
    ### END SOLUTION
