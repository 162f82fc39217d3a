"""One token and one head at a time. The tiles are finished apart and merged at the end."""

import torch


def rms_norm(x, weight, eps=1e-6):
    features = x.double().unbind(-1)
    size = (sum(feature * feature for feature in features) / len(features) + eps) ** 0.5
    return torch.stack([f / size * w for f, w in zip(features, weight, strict=True)], -1).to(x)


def swiglu(x, W_gate, W_up, W_down):
    gate, up = torch.einsum("...d,dh->...h", x, torch.cat([W_gate, W_up], 1)).chunk(2, -1)
    return ((gate * gate.sigmoid() * up)[..., None] * W_down).sum(-2)


def route_top_k(logits, k):
    experts = logits.argsort(dim=-1, descending=True)[..., :k]
    shares = logits.softmax(-1).take_along_dim(experts, -1)
    return shares / shares.sum(-1, keepdim=True), experts


def mixture_of_experts(x, W_router, experts, k):
    outputs = []
    for token in x.flatten(0, 1):
        weights, chosen = route_top_k(token @ W_router, k)
        outputs.append(sum(weights[i] * experts[chosen[i].item()](token) for i in range(k)))
    return torch.stack(outputs).view(x.shape)


def _one_query(query, keys, values):
    """query is (..., d), and keys and values are (..., S, d)."""
    scores = (query[..., None, :] * keys).sum(-1) * query.shape[-1] ** -0.5
    return (scores.softmax(-1)[..., None] * values).sum(-2)


def grouped_query_attention(q, k, v, mask=None):
    output = torch.empty_like(q)
    for n in range(q.shape[1]):
        group = n * k.shape[1] // q.shape[1]
        for t in range(q.shape[2]):
            seen = slice(None) if mask is None else ~mask[t]
            output[:, n, t] = _one_query(q[:, n, t], k[:, group, seen], v[:, group, seen])
    return output


def cached_attention(q, k, v, cache=None):
    keys, values = ([], []) if cache is None else (list(each.unbind(2)) for each in cache)
    outputs = []
    for t in range(q.shape[2]):
        keys.append(k[:, :, t])
        values.append(v[:, :, t])
        outputs.append(_one_query(q[:, :, t], torch.stack(keys, 2), torch.stack(values, 2)))
    return torch.stack(outputs, 2), (torch.stack(keys, 2), torch.stack(values, 2))


def tiled_attention(q, k, v, tile_size, causal=False):
    T, S = q.shape[2], k.shape[2]
    outputs = []
    for t in range(T):
        query, seen = q[:, :, t], S - T + t + 1 if causal else S
        parts, masses = [], []
        tiles = (each[:, :, :seen].split(tile_size, dim=2) for each in (k, v))
        for keys, values in zip(*tiles, strict=True):
            parts.append(_one_query(query, keys, values))
            scores = torch.einsum("bnd,bnsd->bns", query, keys) / q.shape[-1] ** 0.5
            masses.append(scores.logsumexp(-1, keepdim=True))
        outputs.append((torch.stack(masses).softmax(0) * torch.stack(parts)).sum(0))
    return torch.stack(outputs, 2)
