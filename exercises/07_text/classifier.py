"""A model of your own design, which sorts messages by their topic."""

from collections.abc import Callable
from pathlib import Path

import torch
import torch.nn.functional as F
from adamw import adamw_step


def train_classifier(path: str) -> Callable[[str], str]:
    """Learn from the file at path, and return a function that gives a message's label.

    The file is in UTF-8. Each line holds a label, a tab and a message in English or Korean, as in
    data/messages.txt. The labels may have any names, there are two or more, and the lines may be
    in any order. Learn from this file alone.

    The function takes one message and returns one of the file's labels, as a str. It must do so
    even for an empty message, or one with words that the file lacks. After learning from about 400
    lines, it must be right on at least 80% of new messages of the same kind, in each language.

    The model is your choice, and torch.optim is allowed. Keep the training under about a second.
    About 20 lines.

    >>> classify = train_classifier("data/messages.txt")
    >>> classify("hello my parcel has not arrived")
    'delivery'
    """
    raise NotImplementedError
