"""Naive Bayes: counts of words for each label, without torch."""

import math
from pathlib import Path


def train_classifier(path):
    counts = {}
    with Path(path).open(encoding="utf-8") as file:
        for line in file:
            label, message = line.rstrip("\n").split("\t")
            seen = counts.setdefault(label, {})
            for word in message.split():
                seen[word] = seen.get(word, 0) + 1

    def classify(message):
        scores = {}
        for label, seen in counts.items():
            total = sum(seen.values())
            scores[label] = 0.0
            for word in message.split():
                scores[label] += math.log((seen.get(word, 0) + 0.5) / total)
        return max(scores, key=scores.get)

    return classify
