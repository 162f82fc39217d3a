"""Feeds GPT-2's published merges and vocabulary through your encode and decode."""

import json
import sys
from functools import cache
from typing import Any

import labkit
from labkit import _

# GPT-2 never merges across these pieces: endings such as 's, then letters, digits or other signs
# with the space before them, then white space. \p{L} is a letter and \p{N} a digit of any script.
PIECE = r"'(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"


def byte_names() -> list[str]:
    """GPT-2's files write a byte as its own character, or as one from 256 on if that is unseen."""
    unseen = [*range(33), *range(127, 161), 173]
    return [chr(256 + unseen.index(byte) if byte in unseen else byte) for byte in range(256)]


class Tokenizer:
    """Your functions, with GPT-2's ids. It has your tokens, but numbers the bytes otherwise."""

    def __init__(self, bpe: Any, published: Any) -> None:
        tables = json.loads(published.backend_tokenizer.to_str())["model"]
        self.bpe, self.end = bpe, published.eos_token_id
        try:
            names = byte_names() + [left + right for left, right in tables["merges"]]
            yours = {name: token for token, name in enumerate(names)}
            self.merges = [(yours[left], yours[right]) for left, right in tables["merges"]]
            self.to_gpt2 = [tables["vocab"][name] for name in names]
        except KeyError:
            sys.exit(_("These weights do not come with a tokenizer of GPT-2's kind."))
        self.from_gpt2 = {theirs: token for token, theirs in enumerate(self.to_gpt2)}

    def encode(self, text: str) -> list[int]:
        encode_piece = cache(lambda piece: self.bpe.encode(piece, self.merges))
        pieces = labkit.require("regex").findall(PIECE, text)
        return [self.to_gpt2[token] for piece in pieces for token in encode_piece(piece)]

    def decode(self, ids: list[int]) -> str:
        """The end token stands for no bytes, and is left out."""
        yours = [self.from_gpt2[token] for token in ids if token in self.from_gpt2]
        return self.bpe.decode(yours, self.merges)
