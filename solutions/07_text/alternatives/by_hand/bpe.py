"""Indices and while loops, and decoding by undoing the merges."""


def pair_counts(ids):
    counts = {}
    for i in range(1, len(ids)):
        if (ids[i - 1], ids[i]) in counts:
            counts[ids[i - 1], ids[i]] += 1
        else:
            counts[ids[i - 1], ids[i]] = 1
    return counts


def merge_pair(ids, pair, new_id):
    result = []
    i = 0
    while i < len(ids):
        if i + 1 < len(ids) and ids[i] == pair[0] and ids[i + 1] == pair[1]:
            result.append(new_id)
            i += 2
        else:
            result.append(ids[i])
            i += 1
    return result


def train_bpe(text, n_merges):
    if n_merges < 0:
        raise ValueError
    ids = list(text.encode("utf-8"))
    merges = []
    while len(merges) < n_merges:
        best, most = None, 0
        for pair, count in pair_counts(ids).items():
            if count > most or (count == most and pair < best):
                best, most = pair, count
        if best is None:
            return merges
        ids = merge_pair(ids, best, 256 + len(merges))
        merges.append(best)
    return merges


def encode(text, merges):
    ids = list(text.encode("utf-8"))
    new_id = 256
    for pair in merges:
        ids = merge_pair(ids, pair, new_id)
        new_id += 1
    return ids


def decode(ids, merges):
    waiting = ids[::-1]
    data = []
    while waiting:
        token = waiting.pop()
        if token < 0 or token >= 256 + len(merges):
            raise ValueError
        if token < 256:
            data.append(token)
        else:
            waiting.append(merges[token - 256][1])
            waiting.append(merges[token - 256][0])
    return bytes(data).decode("utf-8", "replace")
