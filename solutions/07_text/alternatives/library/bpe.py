"""Counter, strings as lists of ids, the lowest merge first, and recursion."""

from collections import Counter
from itertools import pairwise


def pair_counts(ids):
    return Counter(pairwise(ids))


def merge_pair(ids, pair, new_id):
    letters = "".join(map(chr, ids)).replace("".join(map(chr, pair)), chr(new_id))
    return list(map(ord, letters))


def train_bpe(text, n_merges):
    if n_merges < 0:
        raise ValueError("n_merges must not be negative")
    ids, merges = list(bytes(text, "utf-8")), []
    while len(merges) < n_merges and len(ids) > 1:
        merges.append(min((-n, pair) for pair, n in pair_counts(ids).items())[1])
        ids = merge_pair(ids, merges[-1], 255 + len(merges))
    return merges


def encode(text, merges):
    ids, new_ids = list(text.encode()), {pair: i for i, pair in enumerate(merges, 256)}
    while found := [pair for pair in pairwise(ids) if pair in new_ids]:
        first = min(found, key=new_ids.get)
        ids = merge_pair(ids, first, new_ids[first])
    return ids


def decode(ids, merges):
    def expand(token):
        return bytes([token]) if token < 256 else b"".join(map(expand, merges[token - 256]))

    if any(token not in range(256 + len(merges)) for token in ids):
        raise ValueError("unknown id")
    return b"".join(map(expand, ids)).decode(errors="replace")
