"""A second solution: one vector, or one entry, at a time."""

import random

import torch


def _for_each_vector(function, x):
    if x.dim() == 1:
        return function(x)
    return torch.stack([_for_each_vector(function, part) for part in x])


def layer_norm(x, weight, bias, eps=1e-5):
    def normalise(vector):
        centred = vector.float() - vector.float().sum() / len(vector)
        spread = (centred.dot(centred) / len(vector) + eps) ** -0.5
        return (bias + weight * centred * spread).to(x.dtype)

    return _for_each_vector(normalise, x)


def gelu(x):
    entries = [entry * (1 - torch.erfc(entry * 0.5**0.5) / 2) for entry in x.flatten()]
    return torch.stack(entries).reshape(x.shape)


def feed_forward(x, W1, b1, W2, b2):
    def transform(vector):
        inner = b1 + (vector[:, None] * W1).sum(0)
        return b2 + torch.einsum("h,hd->d", gelu(inner), W2)

    return _for_each_vector(transform, x)


def dropout(x, p, training):
    entries = x.flatten().clone()
    if training:
        for i in range(len(entries)):
            entries[i] = 0.0 if random.random() < p else entries[i] / (1 - p)
    return entries.reshape(x.shape)
