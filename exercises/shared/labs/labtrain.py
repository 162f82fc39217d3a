"""For labs that train a small model: the loop, and its held-out score beside a baseline."""

from collections.abc import Callable
from typing import Any

import torch
from labkit import _
from torch import Tensor, nn


def start() -> None:
    """Make the run repeatable. The models are too small to gain from a second thread."""
    torch.manual_seed(0)
    torch.set_num_threads(1)


def weights(n_in: int, n_out: int) -> nn.Parameter:
    return nn.Parameter(torch.randn(n_in, n_out) / n_in**0.5)


def fit(
    model: nn.Module, loss_of: Callable[..., Tensor], *data: Tensor, steps: int, rate: float
) -> None:
    """Lower `loss_of(*batch)` on random batches of `data`, and leave the model in eval mode."""
    optimizer = torch.optim.Adam(model.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, total_steps=steps)
    model.train()
    for step in range(1, steps + 1):
        rows = torch.randint(len(data[0]), (48,))
        loss = loss_of(*(column[rows] for column in data))
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        if step == 1 or step % max(steps // 4, 1) == 0:
            progress = _("Step {step} of {steps}: training loss {loss:.3f}")
            print(progress.format(step=step, steps=steps, loss=loss.item()), flush=True)
    model.eval().requires_grad_(False)


def accuracy(guesses: Tensor, answers: Tensor) -> float:
    return (guesses == answers).float().mean().item()


def compare(axes: Any, measure: str, score: float, baseline: str, baseline_score: float) -> None:
    """Print the two held-out scores, and draw them as bars."""
    print(_("On generated data that training never saw: {measure}").format(measure=measure))
    names = [_("Your model"), _("Baseline")]
    print(f"  {score:.3f}  {names[0]}")
    print(f"  {baseline_score:.3f}  {names[1]}: {baseline}")
    bars = axes.bar(names, [score, baseline_score], color=["C0", "0.7"])
    axes.bar_label(bars, fmt="%.3f")
    axes.set(title=_("Held-out generated data"), ylabel=measure)
