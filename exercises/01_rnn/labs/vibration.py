"""Many readings in, one answer out: does this machine's vibration show a fault?"""

import labkit
import torch
import torch.nn.functional as F
from labkit import _
from labtrain import accuracy, compare, fit, start, weights
from torch import nn

T, H = 12, 24
EXAMPLES = [[0.2, 0.3, 1.8], [1.7, 1.8, 1.8]]


def generate(n):
    """Quiet and loud machines, 3 to T readings each. A fault is one sudden jump."""
    lengths = torch.randint(3, T + 1, (n,))
    faulty = torch.randint(2, (n,))
    level = 0.1 + 1.9 * torch.rand(n, 1)
    readings = (level + 0.06 * torch.randn(n, T).cumsum(dim=1)).abs()
    when = 1 + (torch.rand(n) * (lengths - 1)).long()
    readings[torch.arange(n), when] += faulty * (0.4 + 1.3 * torch.rand(n))
    return readings * (torch.arange(T) < lengths[:, None]), lengths, faulty


class Detector(nn.Module):
    def __init__(self, batched_rnn):
        super().__init__()
        self.batched_rnn = batched_rnn
        self.W_x, self.W_h = weights(2, H), weights(H, H)
        self.head = nn.Linear(H, 2)

    def forward(self, readings, lengths):
        # The cell has no bias, so a constant second input stands in for one.
        x = torch.stack([readings - 1, torch.ones_like(readings)], dim=-1)
        _states, last = self.batched_rnn(x, self.W_x, self.W_h, lengths=lengths)
        return self.head(last)


def best_threshold(readings, faulty):
    peaks = readings.amax(dim=1)
    return max(torch.linspace(0, 4, 81), key=lambda limit: accuracy(peaks > limit, faulty))


def main():
    rnn_cell = labkit.load("rnn_cell.py", "batched_rnn")
    plt = labkit.pyplot()
    start()
    train, (readings, lengths, faulty) = generate(4000), generate(1000)
    model = Detector(rnn_cell.batched_rnn)
    fit(model, lambda x, n, y: F.cross_entropy(model(x, n), y), *train, steps=600, rate=0.02)

    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4), width_ratios=[3, 1])
    guesses = model(readings, lengths).argmax(dim=-1)
    too_high = readings.amax(dim=1) > best_threshold(train[0], train[2])
    baseline = _("a fault is any reading above a fixed limit")
    compare(right, _("Accuracy"), accuracy(guesses, faulty), baseline, accuracy(too_high, faulty))

    verdicts = [_("no fault"), _("fault")]
    for example in EXAMPLES:
        guess = model(torch.tensor([example]), torch.tensor([len(example)])).argmax()
        print(f"{example} -> {verdicts[guess]}")
    for guess, style in enumerate(["C0.-", "C3.-"]):
        for row in ((guesses == guess) & (lengths > T // 2)).nonzero()[:4, 0]:
            left.plot(range(1, lengths[row] + 1), readings[row, : lengths[row]], style)
        left.plot([], style, label=verdicts[guess])
    left.set(title=_("What your RNN says of each machine"), xlabel=_("Step"), ylabel=_("Vibration"))
    left.legend()
    labkit.save(figure, "vibration")


if __name__ == "__main__":
    labkit.run(main)
