"""One query and one head at a time, with masks read as Python lists."""

import itertools

import torch


def softmax(x, dim=-1):
    slices = x.unbind(dim)
    top = slices[0].detach()
    for other in slices[1:]:
        top = torch.where(other > top, other.detach(), top)
    powers = [torch.exp(each - top) for each in slices]
    total = sum(powers)
    return torch.stack([each / total for each in powers], dim)


def causal_mask(n_queries, n_keys=None, device=None):
    n_keys = n_keys or n_queries
    first = n_keys - n_queries
    rows = [[key > query for key in range(n_keys)] for query in range(first, n_keys)]
    return torch.tensor(rows, device=device)


def padding_mask(lengths, n_keys):
    mask = lengths.new_zeros(len(lengths), 1, 1, n_keys, dtype=torch.bool)
    for b, length in enumerate(lengths):
        mask[b, 0, 0, length.item() :] = True
    return mask


def scaled_dot_product_attention(q, k, v, mask=None):
    *leading, T, d = q.shape
    S = k.shape[-2]
    weights = q.new_zeros(*leading, T, S)
    for place in itertools.product(*map(range, [*leading, T])):
        blocked = [False] * S if mask is None else mask.expand_as(weights)[place].tolist()
        seen = [j for j in range(S) if not blocked[j]]
        if seen:
            scores = torch.stack([(q[place] * k[place[:-1]][j]).sum() for j in seen])
            weights[place][seen] = softmax(scores * d**-0.5)
    return (weights[..., None] * v[..., None, :, :]).sum(-2), weights


def split_heads(x, n_heads):
    return torch.stack(x.chunk(n_heads, dim=2), dim=1)


def merge_heads(x):
    return torch.cat(x.unbind(1), dim=2)


class MultiHeadAttention(torch.nn.Module):
    def __init__(self, d_model, n_heads):
        super().__init__()
        self.width = d_model // n_heads
        for name in ("out", "v", "k", "q"):
            self.add_module(f"{name}_proj", torch.nn.Linear(d_model, d_model))

    def forward(self, x, context=None, mask=None):
        if context is None:
            context = x
        projected = self.q_proj(x), self.k_proj(context), self.v_proj(context)
        heads = list(zip(*(each.split(self.width, dim=2) for each in projected), strict=True))
        outputs = []
        for n, (q, k, v) in enumerate(heads):
            own = None
            if mask is not None:
                own = mask.expand(len(x), len(heads), q.shape[1], k.shape[1])[:, n]
            outputs.append(scaled_dot_product_attention(q, k, v, own)[0])
        return self.out_proj(torch.cat(outputs, dim=2))
