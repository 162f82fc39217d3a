"""One row at a time, in Python lists."""

import math
import random

import torch


@torch.inference_mode()
def greedy_decode(model, prompt, n_new, max_context=None, end_token=None):
    was_training = model.training
    model.train(False)
    rows = prompt.tolist()
    for row in rows:
        length = len(row) + n_new
        while len(row) < length:
            context = row[max(0, len(row) - max_context) :] if max_context else row
            scores = model(prompt.new_tensor([context]))[0, -1].tolist()
            row.append(scores.index(max(scores)))
            if row[-1] == end_token:
                row += [end_token] * (length - len(row))
    model.train(was_training)
    return prompt.new_tensor(rows)


def _normalised(rows, like):
    return like.new_tensor([[value / sum(row) for value in row] for row in rows])


def softmax_with_temperature(logits, temperature=1.0):
    rows = []
    for row in logits.tolist():
        if temperature > 0:
            rows.append([math.exp((value - max(row)) / temperature) for value in row])
        else:
            rows.append([float(value == max(row)) for value in row])
    return _normalised(rows, logits)


def top_k(probs, k):
    rows = [
        [v if sum(other > v for other in row) < k else 0 for v in row] for row in probs.tolist()
    ]
    return _normalised(rows, probs)


def top_p(probs, p):
    rows = []
    for row in probs.tolist():
        kept = [0.0] * len(row)
        for token in sorted(range(len(row)), key=row.__getitem__, reverse=True):
            kept[token] = row[token]
            if sum(kept) >= p:
                break
        rows.append(kept)
    return _normalised(rows, probs)


def next_token_probs(logits, temperature=1.0, k=None, p=None):
    probs = top_k(softmax_with_temperature(logits, temperature), k or logits.size(1))
    return top_p(probs, p or 1.0)


def sample(probs, n_samples=1):
    rows = [random.choices(range(len(row)), row, k=n_samples) for row in probs.tolist()]
    return torch.tensor(rows, device=probs.device)
