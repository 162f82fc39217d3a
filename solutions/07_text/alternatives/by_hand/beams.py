"""Whole texts in a dict, from which the best is taken n_beams times."""


def beam_search(next_log_probs, prompt, n_beams, max_new_tokens, end):
    if n_beams < 1:
        raise ValueError
    beams = {tuple(prompt): 0.0}
    results = {}
    for _ in range(max_new_tokens):
        pool = {}
        for text in beams:
            log_probs = next_log_probs(list(text))
            for token in range(len(log_probs)):
                pool[text + (token,)] = beams[text] + log_probs[token]
        beams = {}
        for _ in range(min(n_beams, len(pool))):
            best = max(sorted(pool), key=pool.get)
            home = results if best[-1] == end else beams
            home[best] = pool.pop(best)
    results.update(beams)
    best = max(sorted(results), key=results.get)
    return list(best[len(prompt) :]), results[best]
