"""Costs in a heap, and a stop as soon as no beam can beat the best finished one."""

import heapq


def beam_search(next_log_probs, prompt, n_beams, max_new_tokens, end):
    def grow(cost, tokens):
        row = next_log_probs([*prompt, *tokens])
        return [(cost - row[token], (*tokens, token)) for token in range(len(row))]

    if n_beams <= 0:
        raise ValueError("at least one beam is needed")
    beams, done = [(0.0, ())], []
    while beams and len(beams[0][1]) < max_new_tokens and not (done and min(done) < beams[0]):
        best = heapq.nsmallest(n_beams, (new for beam in beams for new in grow(*beam)))
        done += [beam for beam in best if end in beam[1]]
        beams = [beam for beam in best if end not in beam[1]]
    cost, tokens = min(done + beams)
    return list(tokens), -cost
