"""Training a language model: the targets, the loss, one step and its learning rate.

B is the batch, T the steps and V the vocabulary; any of them may be 1 unless a docstring says
otherwise. Tensor results follow the input's device and dtype. Tensor arguments are never
modified, and may be slices of larger tensors.
"""

import math

import torch
from torch import Tensor, nn

IGNORE = -100  # The target of a step that does not count. No token has this id.


def shift_labels(tokens: Tensor, lengths: Tensor | None = None) -> tuple[Tensor, Tensor]:
    """Turn sentences into (inputs, targets) for guessing the next token.

    tokens (B, T) holds int64 ids, with T >= 2. Both results are int64 (B, T - 1): inputs is every
    token but the last, and targets[b, t] is the token that follows inputs[b, t].

    lengths (B,) holds integers in 1..T, on the device of tokens. Only the first lengths[b] tokens
    of row b are real; the rest is padding, which may hold any id. A target that is padding becomes
    IGNORE, while inputs keeps its padding as it is. Without lengths every token is real. About 5
    lines.

    >>> inputs, targets = shift_labels(torch.tensor([[5, 6, 7, 0]]), torch.tensor([3]))
    >>> inputs.tolist(), targets.tolist()
    ([[5, 6, 7]], [[6, 7, -100]])
    """
    ### BEGIN SOLUTION
    inputs, targets = tokens[:, :-1], tokens[:, 1:]
    if lengths is not None:
        positions = torch.arange(1, tokens.shape[1], device=tokens.device)
        targets = targets.masked_fill(positions >= lengths[:, None], IGNORE)
    return inputs, targets
    ### END SOLUTION


def cross_entropy(logits: Tensor, targets: Tensor, ignore_index: int = IGNORE) -> Tensor:
    """The mean of -log(probability of the target) over the steps that count.

    logits is (B, T, V), and its softmax over V gives the probabilities. targets (B, T) holds int64
    ids in 0..V-1, or ignore_index at a step that does not count. ignore_index is negative, or is
    itself one of 0..V-1. At least one step of the batch counts, and all that do weigh the same. The
    result is a 0-dimensional tensor, differentiable in logits.

    Loss and gradient stay right when logits are near +1000 or -1000, when the target's logit is
    1000 below the best, and when, at a step that counts, a token other than the target has the
    logit -inf.

    Not allowed: torch's cross_entropy and nll_loss, and their modules. Its log_softmax and
    logsumexp are allowed. About 4 lines.

    >>> logits = torch.tensor([[[0.5, 0.5], [0.75, 0.25], [0.9, 0.1]]]).log()
    >>> round(cross_entropy(logits, torch.tensor([[0, 1, IGNORE]])).item(), 3)
    1.04
    """
    ### BEGIN SOLUTION
    counts = targets != ignore_index
    log_probs = logits[counts].log_softmax(dim=-1)  # (steps that count, V)
    losses = -log_probs.gather(-1, targets[counts][:, None])
    return losses.mean()
    ### END SOLUTION


def train_step(
    model: nn.Module,
    optimizer: torch.optim.Optimizer,
    tokens: Tensor,
    max_norm: float,
    lengths: Tensor | None = None,
) -> tuple[float, float]:
    """Update the model once on one batch, and return (loss, norm) as Python floats.

    model maps ids (B, T) to logits (B, T, V), and optimizer holds its parameters. tokens and
    lengths are as in shift_labels, on the model's device, with at least one real target. loss is
    the cross_entropy of the next-token guesses, before the update.

    norm is one L2 norm over the gradients of all parameters, before clipping. When it exceeds
    max_norm, every gradient is scaled by max_norm / norm before the optimizer takes its step.
    torch.nn.utils.clip_grad_norm_ is allowed.

    Any of the model's layers may arrive in eval mode, and all must run in training mode. Some
    parameters may be frozen or unused, and get no gradient. Any parameter, even one of those, may
    arrive with an old gradient, which must not count. norm may be 0. About 8 lines.

    >>> model = nn.Embedding.from_pretrained(torch.zeros(2, 2), freeze=False)
    >>> optimizer = torch.optim.SGD(model.parameters(), lr=1.0)
    >>> loss, norm = train_step(model, optimizer, torch.tensor([[0, 1]]), max_norm=1.0)
    >>> round(loss, 3), round(norm, 3), model.weight[0].tolist()
    (0.693, 0.707, [-0.5, 0.5])
    """
    ### BEGIN SOLUTION
    model.train()
    optimizer.zero_grad()
    inputs, targets = shift_labels(tokens, lengths)
    loss = cross_entropy(model(inputs), targets)
    loss.backward()
    norm = nn.utils.clip_grad_norm_(model.parameters(), max_norm)
    optimizer.step()
    return loss.item(), norm.item()
    ### END SOLUTION


def learning_rate(
    step: int, peak: float, warmup_steps: int, total_steps: int, floor: float = 0.0
) -> float:
    """The learning rate at a step: a straight rise, then half a cosine wave down.

    Steps count from 0, and 0 <= warmup_steps < total_steps. The rate rises in a straight line from
    0 at step 0 to peak at step warmup_steps; with no warm-up it starts at peak. It then follows
    half a period of a cosine from peak down to floor, which it reaches at step total_steps, and
    stays at floor from there on. About 4 lines.

    >>> [round(learning_rate(step, 1.0, 2, 5), 2) for step in range(7)]
    [0.0, 0.5, 1.0, 0.75, 0.25, 0.0, 0.0]
    """
    ### BEGIN SOLUTION
    if step < warmup_steps:
        return peak * step / warmup_steps
    progress = min((step - warmup_steps) / (total_steps - warmup_steps), 1.0)
    return floor + (peak - floor) * (1 + math.cos(math.pi * progress)) / 2
    ### END SOLUTION
