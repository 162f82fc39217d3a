"""An encoder and a decoder: read an English sentence, then write the Korean word by word."""

import itertools

import labkit
import torch
import torch.nn.functional as F
from labkit import _
from labtrain import accuracy, compare, fit, start
from torch import nn
from words import BLOCK, END, PAD, START, Embedding, Vocabulary, head, split

VERBS = {"check": "확인", "cancel": "취소", "change": "변경", "save": "저장", "approve": "승인"}
THINGS = {
    "order": "주문을",
    "schedule": "일정을",
    "booking": "예약을",
    "payment": "결제를",
    "contract": "계약을",
    "request": "요청을",
}
KINDS = {"": "", "new": "새", "last": "마지막", "next": "다음"}
FORMS = {
    "Please {verb} the {thing}.": "{thing} {verb}해 주세요.",
    "Please do not {verb} the {thing}.": "{thing} {verb}하지 마세요.",
    "We will {verb} the {thing} tomorrow.": "내일 {thing} {verb}하겠습니다.",
    "Did you {verb} the {thing} yesterday?": "어제 {thing} {verb}하셨나요?",
}
SHOWN = ("Please check the order.", "주문을 확인해 주세요.")


def generate():
    """Pairs of sentences. The verb comes before its object in English, and after it in Korean."""
    for form, verb, kind, thing in itertools.product(FORMS, VERBS, KINDS, THINGS):
        yield (
            form.format(verb=verb, thing=f"{kind} {thing}".strip()),
            FORMS[form].format(verb=VERBS[verb], thing=f"{KINDS[kind]} {THINGS[thing]}".strip()),
        )


class Translator(nn.Module):
    def __init__(self, blocks, english, korean):
        super().__init__()
        self.encoder = nn.Sequential(
            Embedding(english), blocks.TransformerBlock(**BLOCK), nn.LayerNorm(BLOCK["d_model"])
        )
        self.embedding = Embedding(korean)
        self.decoder = blocks.DecoderBlock(**BLOCK)
        self.head = head(len(korean))

    def forward(self, source, so_far):
        memory = self.encoder(source)
        return self.head(self.decoder(self.embedding(so_far), memory, source == PAD))

    def translate(self, source, length):
        """Write the likeliest word, read it back, and go on."""
        so_far = torch.full((len(source), 1), START)
        while so_far.shape[1] < length:
            so_far = torch.cat([so_far, self(source, so_far)[:, -1:].argmax(dim=-1)], dim=1)
        return so_far


def most_similar(source, known_source):
    """For each sentence, the known one with the most words in the same place."""
    return (source[:, None] == known_source).sum(dim=-1).argmax(dim=1)


def main():
    blocks = labkit.load("transformer_block.py", "TransformerBlock", "DecoderBlock")
    plt = labkit.pyplot()
    start()
    pairs = list(generate())
    english, korean = map(Vocabulary, zip(*pairs, strict=True))

    def tensors(part):
        sources, targets = zip(*part, strict=True)
        return english.encode(sources), korean.encode(targets)

    train, (source, target) = map(tensors, split(pairs, SHOWN))
    model = Translator(blocks, english, korean)

    def loss_of(source, target):
        return F.cross_entropy(model(source, target[:, :-1]).mT, target[:, 1:], ignore_index=PAD)

    fit(model, loss_of, *train, steps=400, rate=0.01)

    figure, (left, right) = plt.subplots(1, 2, figsize=(11, 4), width_ratios=[3, 1])
    written = model.translate(source, korean.length)
    copied = train[1][most_similar(source, train[0])]
    scored = target > END  # Words only.
    compare(
        right,
        _("Share of words right and in place"),
        accuracy(written[scored], target[scored]),
        _("the translation of the most similar training sentence"),
        accuracy(copied[scored], target[scored]),
    )
    for row in range(6):
        sentence, translation = english.decode(source[row]), korean.decode(written[row])
        print(f"{sentence} -> {translation}")
        right_answer = translation == korean.decode(target[row])
        left.text(0, row, sentence)
        left.text(0.56, row, f"→  {translation}", color="C0" if right_answer else "C3")
    left.set(title=_("Held-out sentences (blue is right, red is wrong)"), ylim=(5.5, -1))
    left.axis("off")
    labkit.save(figure, "translation")


if __name__ == "__main__":
    labkit.run(main)
