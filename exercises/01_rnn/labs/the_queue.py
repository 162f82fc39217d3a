"""Time against length: an RNN takes its steps one by one, attention takes them all at once."""

import time

import labkit
import torch
import torch.nn.functional as F
from labkit import _

H = 64
LENGTHS = [16, 32, 64, 128, 256, 512, 1024, 2048, 4096]


def milliseconds(layer, x):
    """The best of five runs, so that warming up and other programs do not count."""
    times = []
    for _run in range(5):
        began = time.perf_counter()
        layer(x).sum().item()  # A GPU works in the background until a value is read.
        times.append(time.perf_counter() - began)
    return 1000 * min(times)


def measure(batched_rnn, device):
    """The times of the RNN and of attention at each length."""
    W_x, W_h, W_q, W_k, W_v = torch.randn(5, H, H, device=device) / H**0.5

    def rnn(x):
        return batched_rnn(x, W_x, W_h)[0]

    def attention(x):
        x = x[:, None]  # One head.
        return F.scaled_dot_product_attention(x @ W_q, x @ W_k, x @ W_v)

    inputs = [torch.randn(1, T, H, device=device) for T in LENGTHS]
    return [[milliseconds(layer, x) for x in inputs] for layer in (rnn, attention)]


def main():
    rnn_cell = labkit.load("rnn_cell.py", "batched_rnn")
    plt = labkit.pyplot()
    devices = ["cpu", "cuda"] if torch.cuda.is_available() else ["cpu"]

    name = _("Attention (torch's)")
    figure, axes = plt.subplots(figsize=(8, 4.5))
    for device, line in zip(devices, ["-", "--"], strict=False):
        rnn, attention = measure(rnn_cell.batched_rnn, device)
        print(_("Milliseconds for one sequence on {device}:").format(device=device))
        for T, rnn_time, attention_time in zip(LENGTHS, rnn, attention, strict=True):
            print(f"  T = {T:4}   RNN {rnn_time:8.2f}   {name} {attention_time:8.2f}")
        axes.loglog(LENGTHS, rnn, f"C3o{line}", label=f"RNN, {device}")
        axes.loglog(LENGTHS, attention, f"ko{line}", label=f"{name}, {device}")
    if "cuda" not in devices:
        print(_("There is no CUDA GPU here, so only the CPU was timed."))
    axes.set(title=_("The queue"), xlabel=_("Sequence length T"), ylabel=_("Milliseconds"))
    axes.set_xticks(LENGTHS, LENGTHS)
    axes.minorticks_off()
    axes.legend()
    labkit.save(figure, "the_queue")


if __name__ == "__main__":
    labkit.run(main)
