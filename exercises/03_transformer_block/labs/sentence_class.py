"""An encoder: read a whole review and sort it into complaint, praise or question."""

import itertools

import labkit
import torch
import torch.nn.functional as F
from labkit import _
from labtrain import accuracy, compare, fit, start
from torch import nn
from words import BLOCK, Embedding, Vocabulary, head, split

CLASSES = ["불만", "칭찬", "문의"]
COMPLAINT, PRAISE, QUESTION = range(3)
# Each adjective as "because", "but", a statement and a question; the bad one, then the good one.
SPEED = ["늦어서 늦지만 늦어요 늦나요?", "빨라서 빠르지만 빨라요 빠른가요?"]
QUALITY = ["나빠서 나쁘지만 나빠요 나쁜가요?", "좋아서 좋지만 좋아요 좋은가요?"]
EASE = ["어려워서 어렵지만 어려워요 어렵나요?", "쉬워서 쉽지만 쉬워요 쉽나요?"]
TOPICS = {
    **dict.fromkeys(["배송이", "답변이", "환불이"], SPEED),
    **dict.fromkeys(["품질이", "포장이", "음질이"], QUALITY),
    **dict.fromkeys(["설치가", "조립이", "결제가"], EASE),
}
FEELINGS = [["불편해요", "실망했어요", "아쉬워요"], ["만족해요", "기뻐요", "추천해요"]]
SHOWN = ("배송이 늦어서 불편해요", COMPLAINT)
# The first two have the same topics and opinions. What follows "-지만" (but) is what counts.
EXAMPLES = ["배송이 늦지만 품질이 좋아요", "품질이 좋지만 배송이 늦어요", "설치가 쉽나요?"]


def generate():
    """Reviews with their classes. "안" (not) turns an opinion round."""
    opinions = [
        (topic, mood, *TOPICS[topic][mood].split())
        for topic, mood in itertools.product(TOPICS, [COMPLAINT, PRAISE])
    ]
    for topic, mood, because, _but, statement, question in opinions:
        for very in ["", "정말 ", "조금 ", "많이 "]:
            yield f"{topic} {very}{question}", QUESTION
            for feeling in FEELINGS[mood]:
                yield f"{topic} {very}{because} {feeling}", mood
        for ending, verdict in [(statement, mood), (f"안 {statement}", 1 - mood)]:
            yield f"{topic} {ending}", verdict
            for other_topic, other_mood, _because, but, *_rest in opinions:
                if other_topic != topic and other_mood != verdict:
                    yield f"{other_topic} {but} {topic} {ending}", verdict


class Classifier(nn.Module):
    def __init__(self, TransformerBlock, vocabulary):
        super().__init__()
        self.embedding = Embedding(vocabulary)
        self.blocks = nn.Sequential(*(TransformerBlock(**BLOCK) for _layer in range(2)))
        self.head = head(len(CLASSES))

    def forward(self, ids):
        # No mask: <start> looks at the whole sentence, and the class is read from it.
        return self.head(self.blocks(self.embedding(ids))[:, 0])


def main():
    transformer_block = labkit.load("transformer_block.py", "TransformerBlock")
    plt = labkit.pyplot()
    start()
    reviews = list(generate())
    vocabulary = Vocabulary([sentence for sentence, _class in reviews])

    def tensors(part):
        sentences, classes = zip(*part, strict=True)
        return vocabulary.encode(sentences), torch.tensor(classes)

    train, (ids, classes) = map(tensors, split(reviews, SHOWN))
    model = Classifier(transformer_block.TransformerBlock, vocabulary)
    fit(model, lambda x, y: F.cross_entropy(model(x), y), *train, steps=300, rate=0.01)

    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4), width_ratios=[2, 1])
    compare(
        right,
        _("Accuracy"),
        accuracy(model(ids).argmax(dim=-1), classes),
        _("always the commonest class"),
        accuracy(train[1].mode().values, classes),
    )
    sentences = [SHOWN[0], *EXAMPLES]
    chances = model(vocabulary.encode(sentences)).softmax(dim=-1)
    left.imshow(chances, cmap="Blues", vmin=0, vmax=2, aspect="auto")
    for row, sentence in enumerate(sentences):
        print(f"{sentence} -> {CLASSES[chances[row].argmax()]}")
        for column, chance in enumerate(chances[row]):
            left.text(column, row, f"{chance:.2f}", ha="center", va="center")
    left.set_xticks(range(len(CLASSES)), CLASSES)
    left.set_yticks(range(len(sentences)), sentences)
    left.set(title=_("Probability of complaint, praise and question"))
    labkit.save(figure, "sentence_class")


if __name__ == "__main__":
    labkit.run(main)
