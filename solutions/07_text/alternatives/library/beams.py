"""Costs in a heap, and a stop as soon as the best beam is finished."""

import heapq


def beam_search(next_log_probs, prompt, n_beams, max_new_tokens, end):
    def grow(cost, tokens):
        if tokens[-1:] == (end,):
            return [(cost, tokens)]
        row = next_log_probs([*prompt, *tokens])
        return [(cost - row[token], (*tokens, token)) for token in range(len(row))]

    if n_beams <= 0:
        raise ValueError("at least one beam is needed")
    beams = [(0.0, ())]
    while len(beams[0][1]) < max_new_tokens and end not in beams[0][1]:
        beams = heapq.nsmallest(n_beams, (new for beam in beams for new in grow(*beam)))
    return list(beams[0][1]), -beams[0][0]
