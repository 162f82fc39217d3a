"""A second solution: a product for each gate, and each row of a batch on its own."""

import torch


def _part(index, count, v, W, b=None):
    width = W.shape[1] // count
    columns = slice(index * width, (index + 1) * width)
    product = torch.einsum("bi,io->bo", v, W[:, columns])
    return product if b is None else product + b[columns]


def _gate(v):
    return 0.5 + 0.5 * (0.5 * v).tanh()


def lstm_step(x, h, c, W_x, W_h, b):
    write, keep, content, show = (_part(k, 4, x, W_x, b) + _part(k, 4, h, W_h) for k in range(4))
    c = torch.addcmul(c * _gate(keep), _gate(write), content.tanh())
    return c.tanh() * _gate(show), c


def gru_step(x, h, W_x, W_h, b_x, b_h):
    reset, update = (_gate(_part(k, 3, x, W_x, b_x) + _part(k, 3, h, W_h, b_h)) for k in (0, 1))
    candidate = (_part(2, 3, h, W_h, b_h) * reset + _part(2, 3, x, W_x, b_x)).tanh()
    return candidate + update * (h - candidate)


def batched_lstm(x, W_x, W_h, b, lengths=None):
    counts = [x.size(1)] * x.size(0) if lengths is None else lengths.tolist()
    rows, hs, cs = [], [], []
    for sequence, count in zip(x, counts, strict=True):
        pair = (torch.zeros(1, W_h.size(0), dtype=x.dtype, device=x.device),) * 2
        seen = []
        for token in sequence[:count]:
            pair = lstm_step(token.unsqueeze(0), *pair, W_x, W_h, b)
            seen.append(pair[0])
        rows.append(torch.nn.functional.pad(torch.cat(seen), (0, 0, 0, x.size(1) - count)))
        hs.append(pair[0])
        cs.append(pair[1])
    return torch.stack(rows), (torch.cat(hs), torch.cat(cs))
