"""A decoder: read the words so far and guess the next one."""

import itertools

import labkit
import torch
import torch.nn.functional as F
from labkit import _
from labtrain import accuracy, compare, fit, start
from torch import nn
from words import BLOCK, PAD, Embedding, Vocabulary, head, split

DAYS = ["오늘", "내일", "모레", "월요일", "수요일", "금요일"]
# An event decides the last word, five words later.
EVENTS = {
    "회의는": "열립니다",
    "수업은": "시작합니다",
    "점검은": "진행됩니다",
    "발표는": "있습니다",
    "시험은": "끝납니다",
}
HOURS = {"오후": ["두", "세", "네"], "오전": ["아홉", "열", "열한"]}
PLACES = ["본관에서", "별관에서", "강당에서", "연구동에서", "온라인으로"]
SHOWN = "오늘 회의는 오후 세 시에 본관에서 열립니다"
PROMPTS = ["오늘 회의는", "오늘 회의는 오후", "오늘 회의는 오후 세 시에 본관에서"]


def generate():
    """Notices from a timetable in which the day and the event together settle 오전 or 오후."""
    for (i, day), (j, event) in itertools.product(enumerate(DAYS), enumerate(EVENTS)):
        half = list(HOURS)[(i + j) % 2]
        for hour, place in itertools.product(HOURS[half], PLACES):
            yield f"{day} {event} {half} {hour} 시에 {place} {EVENTS[event]}"


class LanguageModel(nn.Module):
    def __init__(self, TransformerBlock, vocabulary):
        super().__init__()
        self.embedding = Embedding(vocabulary)
        self.blocks = nn.ModuleList(TransformerBlock(**BLOCK) for _layer in range(2))
        self.head = head(len(vocabulary))

    def forward(self, ids):
        later = torch.ones(ids.shape[1], ids.shape[1], dtype=torch.bool).triu(1)
        x = self.embedding(ids)
        for block in self.blocks:
            x = block(x, attn_mask=later)
        return self.head(x)


def commonest_follower(ids, n_words):
    """For each word, the word that most often comes after it."""
    pairs = (ids[:, :-1] * n_words + ids[:, 1:]).flatten()
    return pairs.bincount(minlength=n_words**2).view(n_words, n_words).argmax(dim=1)


def main():
    transformer_block = labkit.load("transformer_block.py", "TransformerBlock")
    plt = labkit.pyplot()
    start()
    sentences = list(generate())
    vocabulary = Vocabulary(sentences)
    train, held_out = map(vocabulary.encode, split(sentences, SHOWN))
    model = LanguageModel(transformer_block.TransformerBlock, vocabulary)

    def loss_of(ids):
        return F.cross_entropy(model(ids[:, :-1]).mT, ids[:, 1:], ignore_index=PAD)

    fit(model, loss_of, train, steps=400, rate=0.01)

    figure, (*panels, right) = plt.subplots(1, 4, figsize=(13, 4))
    # The first word has nothing before it, and <end> is not a word, so neither is scored.
    seen, answers = held_out[:, :-2], held_out[:, 2:-1]
    compare(
        right,
        _("Share of next words guessed"),
        accuracy(model(seen)[:, 1:].argmax(dim=-1), answers),
        _("the word that most often follows the last one"),
        accuracy(commonest_follower(train, len(vocabulary))[seen[:, 1:]], answers),
    )
    for axes, prompt in zip(panels, PROMPTS, strict=True):
        logits = model(vocabulary.encode([prompt]))[0, len(prompt.split())]
        chances, ids = logits.softmax(dim=-1).topk(4)
        print(f"{prompt} -> {vocabulary.words[ids[0]]}")
        axes.bar_label(axes.barh([vocabulary.words[i] for i in ids], chances), fmt=" %.2f")
        axes.set(title=f"{prompt} ...", xlabel=_("Probability"), xlim=(0, 1))
        axes.invert_yaxis()
    labkit.save(figure, "next_word")


if __name__ == "__main__":
    labkit.run(main)
