"""Byte-pair encoding: from text to token ids and back, in plain Python.

The ids 0 to 255 are the bytes of UTF-8. merges is a list of pairs of ids: merges[i] joins its two
ids into the new id 256 + i, and holds only ids below that. Arguments are never modified.
"""

Pair = tuple[int, int]


def pair_counts(ids: list[int]) -> dict[Pair, int]:
    """Count how often each pair of neighbours comes up in ids.

    The keys are tuples (left, right), in any order, and only pairs that come up are keys. Pairs
    may overlap, so [7, 7, 7] holds (7, 7) twice. Fewer than two ids give an empty dict. About 4
    lines.

    >>> pair_counts([1, 2, 1, 2, 3]) == {(1, 2): 2, (2, 1): 1, (2, 3): 1}
    True
    """
    ### BEGIN SOLUTION
    counts = {}
    for i in range(len(ids) - 1):
        pair = (ids[i], ids[i + 1])
        counts[pair] = counts.get(pair, 0) + 1
    return counts
    ### END SOLUTION


def merge_pair(ids: list[int], pair: Pair, new_id: int) -> list[int]:
    """Return a new list in which new_id stands wherever ids has the two neighbours in pair.

    Go from left to right, and use each id at most once: merging (7, 7) in [7, 7, 7] gives
    [new_id, 7]. new_id is in neither ids nor pair. ids may be empty, or lack the pair. About 9
    lines.

    >>> merge_pair([1, 2, 1, 2, 3], (1, 2), 256)
    [256, 256, 3]
    """
    ### BEGIN SOLUTION
    merged = []
    for token in ids:
        if merged and (merged[-1], token) == pair:
            merged[-1] = new_id
        else:
            merged.append(token)
    return merged
    ### END SOLUTION


def train_bpe(text: str, n_merges: int) -> list[Pair]:
    """Learn n_merges merges from text, and return them in order as a list of tuples.

    Start from the UTF-8 bytes of the whole text; a space is a byte like any other. In each round,
    choose the pair that pair_counts finds most often, even if that is only once, and merge it into
    the next new id. In a tie choose the smallest pair: the lowest left id, then the lowest right
    id. When no pair is left, stop and return the merges so far.

    n_merges may be 0. Raise ValueError if it is negative. About 12 lines.

    >>> train_bpe("banana", 2)
    [(97, 110), (98, 256)]
    """
    ### BEGIN SOLUTION
    if n_merges < 0:
        raise ValueError(n_merges)
    ids = list(text.encode("utf-8"))
    merges = []
    for i in range(n_merges):
        counts = pair_counts(ids)
        if not counts:
            break
        best = max(sorted(counts), key=counts.get)
        ids = merge_pair(ids, best, 256 + i)
        merges.append(best)
    return merges
    ### END SOLUTION


def encode(text: str, merges: list[Pair]) -> list[int]:
    """Turn text into a list of token ids.

    Start from the UTF-8 bytes of the whole text, and apply each merge as merge_pair does, in the
    order of the list. A merge may find nothing to join. text and merges may be empty. About 4
    lines.

    >>> encode("bandana", [(97, 110), (98, 256)])
    [257, 100, 256, 97]
    """
    ### BEGIN SOLUTION
    ids = list(text.encode("utf-8"))
    for i, pair in enumerate(merges):
        ids = merge_pair(ids, pair, 256 + i)
    return ids
    ### END SOLUTION


def decode(ids: list[int], merges: list[Pair]) -> str:
    """Turn token ids back into text.

    Each id stands for one or more bytes, and the bytes of all ids together are read as UTF-8. One
    letter may be spread over several ids. Bytes that make no whole letter become the replacement
    character U+FFFD, as errors="replace" does it. ids and merges may be empty.

    Raise ValueError if an id is negative, or is 256 + len(merges) or more. About 9 lines.

    >>> decode([257, 100, 256, 97], [(97, 110), (98, 256)])
    'bandana'
    """
    ### BEGIN SOLUTION
    pieces = [bytes([byte]) for byte in range(256)]
    for left, right in merges:
        pieces.append(pieces[left] + pieces[right])
    data = b""
    for token in ids:
        if not 0 <= token < len(pieces):
            raise ValueError(token)
        data += pieces[token]
    return data.decode("utf-8", errors="replace")
    ### END SOLUTION
