"""A second solution: each state's direct gradient makes its own way back to the start."""

import numpy as np


def rnn_backward(xs, W_x, W_h, h0, d_states):
    hs = [h0]
    for x in xs:
        hs.append(np.tanh(W_x.T.dot(x) + W_h.T.dot(hs[-1])))
    d_xs, d_W_x, d_W_h, d_h0 = (np.zeros(array.shape) for array in (xs, W_x, W_h, h0))
    for source, signal in enumerate(d_states):
        for t in range(source, -1, -1):
            inner = np.diag(1 - hs[t + 1] * hs[t + 1]).dot(signal)
            d_xs[t] += W_x.dot(inner)
            d_W_x += np.einsum("d,h->dh", xs[t], inner)
            d_W_h += hs[t][:, None] * inner
            signal = W_h.dot(inner)
        d_h0 += signal
    return d_xs, d_W_x, d_W_h, d_h0


def gradient_decay(xs, w_x, w_h, h0=0.0):
    factors, h = [], h0
    for x in xs:
        inner = w_x * x + w_h * h
        factors.append(w_h / np.cosh(inner) ** 2)
        h = np.tanh(inner)
    return list(np.cumprod(factors))


def clip_by_global_norm(grads, max_norm):
    total = 0.0
    for grad in grads:
        for entry in grad.flat:
            total += entry * entry
    norm = total**0.5
    if norm <= max_norm:
        return list(grads), norm
    return [grad / (norm + 1e-6) * max_norm for grad in grads], norm
