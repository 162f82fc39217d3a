"""Whole texts in a dict, from which the best is taken n_beams times."""


def beam_search(next_log_probs, prompt, n_beams, max_new_tokens, end):
    if n_beams < 1:
        raise ValueError
    beams = {tuple(prompt): 0.0}
    for _ in range(max_new_tokens):
        pool = {}
        for text in beams:
            if len(text) > len(prompt) and text[-1] == end:
                pool[text] = beams[text]
                continue
            log_probs = next_log_probs(list(text))
            for token in range(len(log_probs)):
                pool[text + (token,)] = beams[text] + log_probs[token]
        beams = {}
        while pool and len(beams) < n_beams:
            best = max(sorted(pool), key=pool.get)
            beams[best] = pool.pop(best)
    best = next(iter(beams))
    return list(best[len(prompt) :]), beams[best]
