import torch
from torch import nn


def count_steps(x):
    return x.size(0) * x.size(1)


def at_step(x, t):
    return torch.stack([sample[t] for sample in x])


def scale_rows(x, scales):
    return (x.T * scales).T


def offset_table(n_rows, n_columns):
    return torch.tensor([[j - i for j in range(n_columns)] for i in range(n_rows)])


def project(x, W, b):
    return (x.unsqueeze(-1) * W).sum(dim=2) + b


def center_rows(x):
    means = x.sum(-1) / x.shape[-1]
    return x - means.unsqueeze(-1)


def stack_powers(x, n_steps):
    result = x.new_zeros(x.shape[0], n_steps, x.shape[1])
    power = x
    for t in range(n_steps):
        result[:, t] = power
        power = power * x
    return result


def swap_halves(x):
    half = x.shape[1] // 2
    return torch.cat((x[:, half:], x[:, :half]), 1)


def update_rows(old, new, lengths, t):
    rows = [new[b] if t < lengths[b] else old[b] for b in range(len(old))]
    return torch.stack(rows)


def flatten_by_feature(x):
    return torch.cat([x[:, :, d] for d in range(x.shape[2])], dim=1)


def prepend_zeros(x):
    B, T, D = x.shape
    result = torch.zeros(B, T + 1, D, dtype=x.dtype, device=x.device)
    result[:, 1:] = x
    return result


def slope_at(f, point):
    x = torch.tensor(point, dtype=torch.float64).requires_grad_()
    (slope,) = torch.autograd.grad(f(x), x)
    return float(slope)


class TwoLayers(nn.Module):
    def __init__(self, d_in, d_hidden, d_out):
        super().__init__()
        self.output = nn.Linear(in_features=d_hidden, out_features=d_out)
        self.squash = nn.Tanh()
        self.hidden = nn.Linear(in_features=d_in, out_features=d_hidden)

    def forward(self, x):
        x = self.hidden(x)
        x = self.squash(x)
        return self.output(x)
