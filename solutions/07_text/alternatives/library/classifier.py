"""A small network on embeddings of byte pairs, with random weights and torch's optimizer."""

import csv
from itertools import accumulate, pairwise
from pathlib import Path

import torch
from torch import nn


def train_classifier(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        names, messages = zip(*csv.reader(file, delimiter="\t"), strict=True)
    labels = list(dict.fromkeys(names))
    embedding, head = nn.EmbeddingBag(2003, 16), nn.Linear(16, len(labels))

    def tokens(texts):
        rows = [[(256 * a + b) % 2003 for a, b in pairwise(f" {t} ".encode())] for t in texts]
        starts = [0, *accumulate(map(len, rows[:-1]))]
        return torch.tensor([token for row in rows for token in row]), torch.tensor(starts)

    inputs, targets = tokens(messages), torch.tensor([labels.index(name) for name in names])
    optimizer = torch.optim.AdamW([*embedding.parameters(), *head.parameters()], lr=0.1)
    for _ in range(30):
        optimizer.zero_grad()
        nn.functional.cross_entropy(head(embedding(*inputs).tanh()), targets).backward()
        optimizer.step()
    return lambda message: labels[int(head(embedding(*tokens([message])).tanh()).argmax())]
