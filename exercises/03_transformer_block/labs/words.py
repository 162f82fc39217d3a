"""What the three text labs share: sentences to token ids, and token ids to vectors."""

import torch
from torch import nn

PAD, START, END = 0, 1, 2
D = 32
BLOCK = {"d_model": D, "n_heads": 4, "d_ff": 2 * D, "dropout": 0.0}


def split(examples, shown):
    """Hold out a fifth of the distinct examples, the one that the lab shows among them."""
    others = sorted(set(examples) - {shown})
    others = [others[i] for i in torch.randperm(len(others))]
    n_held_out = len(others) // 5
    return others[n_held_out:], [shown, *others[:n_held_out]]


class Vocabulary:
    """A token is a whole word."""

    def __init__(self, sentences):
        self.words = ["<pad>", "<start>", "<end>", *sorted(set(" ".join(sentences).split()))]
        self.length = max(len(sentence.split()) for sentence in sentences) + 2

    def __len__(self):
        return len(self.words)

    def encode(self, sentences):
        """Token ids (B, length): START, the words, END, then padding."""
        rows = [[START, *map(self.words.index, sentence.split()), END] for sentence in sentences]
        return torch.tensor([row + [PAD] * (self.length - len(row)) for row in rows])

    def decode(self, ids):
        ids = [*ids.tolist(), END]
        return " ".join(self.words[i] for i in ids[: ids.index(END)] if i != START)


class Embedding(nn.Module):
    """A learned vector for the word plus a learned vector for its position."""

    def __init__(self, vocabulary):
        super().__init__()
        self.word = nn.Embedding(len(vocabulary), D)
        self.position = nn.Embedding(vocabulary.length, D)

    def forward(self, ids):
        return self.word(ids) + self.position(torch.arange(ids.shape[1]))


def head(n_outputs):
    """Pre-norm blocks leave their output unnormalised, so a last norm comes first."""
    return nn.Sequential(nn.LayerNorm(D), nn.Linear(D, n_outputs))
