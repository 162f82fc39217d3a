"""Tests of classifier.py. Each trains on some of the messages, and asks about the others."""

from pathlib import Path

import pytest
import torch

TOPICS = ["account", "delivery", "payment", "repair"]
NAMES = ["red", "green", "dark blue", "yellow", "빨강", "초록", "파랑", "노랑"]

# Torch takes seconds to build its first optimizer. That must not count as your time.
torch.optim.SGD([torch.zeros(1)], lr=0.1)


def split(rng, topics):
    """Rows (label, message) to learn from, and rows held out. The labels get random names."""
    names = {topic: NAMES[i] for topic, i in zip(topics, rng.permutation(len(NAMES)), strict=False)}
    lines = Path("data/messages.txt").read_text(encoding="utf-8").splitlines()
    rows = [lines[i].split("\t") for i in rng.permutation(len(lines))]
    rows = [(names[topic], message) for topic, message in rows if topic in names]
    return rows[: len(rows) * 3 // 4], rows[len(rows) * 3 // 4 :]


def train(student, tmp_path, rows):
    path = tmp_path / "train.txt"
    path.write_text("".join(f"{label}\t{message}\n" for label, message in rows), encoding="utf-8")
    return student.train_classifier(str(path))


def accuracy(student, classify, rows):
    return sum(student.call(classify, message) == label for label, message in rows) / len(rows)


@pytest.mark.exercise("train_classifier")
class TestTrainClassifier:
    @pytest.mark.parametrize("language", ["English", "Korean"])
    def test_new_messages(self, student, rng, reference, tmp_path, language):
        """The model gives the right label to at least 80% of messages that it has not seen."""
        rows, held_out = split(rng, TOPICS)
        held_out = [row for row in held_out if row[1].isascii() == (language == "English")]
        classify = train(student, tmp_path, rows)
        reference.assert_at_least(0.8, accuracy=accuracy(student, classify, held_out))

    @pytest.mark.edge
    def test_three_labels_in_order(self, student, rng, reference, tmp_path):
        """The model also learns from a file that has three labels and is sorted by label."""
        rows, held_out = split(rng, TOPICS[:3])
        classify = train(student, tmp_path, sorted(rows))
        reference.assert_at_least(0.8, accuracy=accuracy(student, classify, held_out))

    @pytest.mark.edge
    def test_unknown_words(self, student, rng, reference, tmp_path):
        """An empty message, or one of unknown words, still gets one of the file's labels."""
        rows = split(rng, TOPICS[:2])[0]
        classify = train(student, tmp_path, rows)
        answers = [student.call(classify, message) for message in ("", "zq", "뷁 🙂")]
        labels = [label for label, message in rows]
        reference.assert_true(
            all(isinstance(answer, str) and answer in labels for answer in answers),
            "The function returned something that is not one of the file's labels.",
        )
