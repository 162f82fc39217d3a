"""A number out at every step: how much power will the building use in the next hour?"""

import labkit
import torch
import torch.nn.functional as F
from labkit import _
from labtrain import compare, fit, start, weights
from torch import nn

WINDOW, H = 25, 24
# A typical day in kWh, from midnight.
DAY = [2.6, 2.5, 2.5, 2.5, 2.6, 2.8, 3.1, 3.4, 3.8, 4.4, 4.9, 5.1]
DAY += [4.5, 5.0, 5.3, 5.2, 4.9, 4.5, 5.2, 5.6, 5.0, 4.1, 3.3, 2.8]
AVERAGE = sum(DAY) / len(DAY)
EXAMPLE = [3.1, 3.4, 3.8]


def generate(days):
    """Hourly readings: the typical day, a slow swing for the weather, and noise."""
    hours = torch.arange(24 * days)
    weather = 1 + 0.08 * torch.sin(hours / 37) + 0.04 * torch.sin(hours / 11)
    return torch.tensor(DAY).repeat(days) * weather + 0.08 * torch.randn(len(hours))


class Forecaster(nn.Module):
    def __init__(self, gru_step):
        super().__init__()
        self.gru_step = gru_step
        self.W_x, self.W_h = weights(1, 3 * H), weights(H, 3 * H)
        self.b_x, self.b_h = nn.Parameter(torch.zeros(3 * H)), nn.Parameter(torch.zeros(3 * H))
        self.head = nn.Linear(H, 1)

    def forward(self, kwh):
        """For each hour of kwh (B, T), the forecast for the hour after it."""
        h, states = torch.zeros(len(kwh), H), []
        for x in (kwh - AVERAGE)[..., None].unbind(1):
            h = self.gru_step(x, h, self.W_x, self.W_h, self.b_x, self.b_h)
            states.append(h)
        return self.head(torch.stack(states, dim=1))[..., 0] + AVERAGE


def main():
    gated_cells = labkit.load("gated_cells.py", "gru_step")
    plt = labkit.pyplot()
    start()
    # The held-out days come last: a forecast must not be trained on its own future.
    past, future = generate(80).split([24 * 60, 24 * 20])
    train, held_out = past.unfold(0, WINDOW, 1), future.unfold(0, WINDOW, 1)
    model = Forecaster(gated_cells.gru_step)
    fit(model, lambda kwh: F.mse_loss(model(kwh[:, :-1]), kwh[:, 1:]), train, steps=300, rate=0.03)

    figure, (left, right) = plt.subplots(1, 2, figsize=(10, 4), width_ratios=[3, 1])
    actual, hour_before = held_out[:, -1], held_out[:, -2]
    forecast = model(held_out[:, :-1])[:, -1]
    compare(
        right,
        _("Mean error in kWh (lower is better)"),
        F.l1_loss(forecast, actual).item(),
        _("the same as the hour before"),
        F.l1_loss(hour_before, actual).item(),
    )
    print(f"{EXAMPLE} -> {model(torch.tensor([EXAMPLE]))[0, -1]:.1f} kWh")

    left.plot(actual[:48], "k.", label=_("Actual use"))
    left.plot(forecast[:48], "C0", label=_("Your GRU's forecast"))
    left.plot(hour_before[:48], color="0.7", zorder=0, label=_("The hour before"))
    left.set(title=_("Two held-out days"), xlabel=_("Hour"), ylabel="kWh")
    figure.legend(loc="outside lower center", ncols=3)
    labkit.save(figure, "power_use")


if __name__ == "__main__":
    labkit.run(main)
