"""How much does the last state still depend on an input that lies t steps back?"""

import labkit
import torch
import torch.nn.functional as F
from labkit import _
from labtrain import start

B, T, H = 16, 61, 32
KEEP = 3.0  # A bias that holds a gate at sigmoid(3) = 0.95.


def weights(n_gates=1):
    """Random weights of the size that torch gives a new recurrent layer."""
    return (2 * torch.rand(H, n_gates * H, dtype=torch.float64) - 1) / H**0.5


def second_gate_bias(n_gates, value):
    """The second gate keeps the old memory: f in the LSTM, z in the GRU."""
    bias = torch.zeros(n_gates, H, dtype=torch.float64)
    bias[1] = value
    return bias.flatten()


def gradient_by_distance(last_state):
    """The size of the last state's gradient on each input, the newest input first."""
    x = torch.randn(B, T, H, dtype=torch.float64, requires_grad=True)
    last = last_state(x)
    last.backward(torch.randn_like(last))
    return x.grad.norm(dim=-1).mean(dim=0).flip(0)


def main():
    rnn_cell = labkit.load("rnn_cell.py", "batched_rnn")
    gated_cells = labkit.load("gated_cells.py", "batched_lstm", "gru_step")
    plt = labkit.pyplot()
    start()

    def rnn(x):
        return rnn_cell.batched_rnn(x, weights(), weights())[1]

    def lstm(x, keep=0.0):
        b = second_gate_bias(4, keep)
        return gated_cells.batched_lstm(x, weights(4), weights(4), b)[1][0]

    def gru(x, keep=0.0):
        W_x, W_h, b = weights(3), weights(3), second_gate_bias(3, keep)
        h = x.new_zeros(B, H)
        for x_t in x.unbind(1):
            h = gated_cells.gru_step(x_t, h, W_x, W_h, b, torch.zeros_like(b))
        return h

    def attention(x):
        q, k, v = x[:, -1:] @ weights(), x @ weights(), x @ weights()
        return F.scaled_dot_product_attention(q, k, v)

    curves = [
        ("RNN", rnn, "C3-"),
        (_("LSTM, gate half open"), lstm, "C0--"),
        (_("GRU, gate half open"), gru, "C2--"),
        (_("LSTM, gate set to keep"), lambda x: lstm(x, KEEP), "C0-"),
        (_("GRU, gate set to keep"), lambda x: gru(x, KEEP), "C2-"),
        (_("Attention (torch's)"), attention, "k-"),
    ]
    sizes = [gradient_by_distance(last_state) for _name, last_state, _style in curves]

    figure, axes = plt.subplots(figsize=(8, 4.5))
    print(_("The gradient {steps} steps back, as a share of that 1 step back:").format(steps=T - 1))
    for (name, _last_state, style), size in zip(curves, sizes, strict=True):
        print(f"  {size[-1] / size[1]:.1e}  {name}")
        axes.semilogy(size, style, label=name)
    axes.set(
        title=_("Fading memory, with untrained weights"),
        xlabel=_("Steps between the input and the last state"),
        ylabel=_("Size of the gradient"),
    )
    axes.legend()
    labkit.save(figure, "fading_memory")


if __name__ == "__main__":
    labkit.run(main)
