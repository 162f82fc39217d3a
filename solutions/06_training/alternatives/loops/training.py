"""Python loops and plain numbers, with clipping written out."""

import math

import torch

IGNORE = -100


def shift_labels(tokens, lengths=None):
    inputs, targets = [], []
    for b, row in enumerate(tokens.tolist()):
        length = len(row) if lengths is None else int(lengths[b])
        inputs.append(row[:-1])
        targets.append(row[1:length] + [IGNORE] * (len(row) - length))
    return tokens.new_tensor(inputs), tokens.new_tensor(targets)


def cross_entropy(logits, targets, ignore_index=IGNORE):
    total, count = 0, 0
    for b in range(logits.size(0)):
        for t in range(logits.size(1)):
            target = targets[b, t].item()
            if target == ignore_index:
                continue
            row = logits[b, t].float()
            row = row - row.max().item()
            total = total + torch.log(torch.exp(row).sum()) - row[target]
            count += 1
    return (total / count).to(logits.dtype)


def train_step(model, optimizer, tokens, max_norm, lengths=None):
    was_training = model.training
    model.train(True)
    loss = cross_entropy(model(tokens)[:, :-1], shift_labels(tokens, lengths)[1])
    learning = [p for p in model.parameters() if p.requires_grad]
    grads = torch.autograd.grad(loss, learning, materialize_grads=True)
    model.zero_grad()
    norm = math.sqrt(sum((grad**2).sum().item() for grad in grads))
    for parameter, grad in zip(learning, grads, strict=True):
        parameter.grad = grad * (max_norm / max(norm, max_norm))
    optimizer.step()
    model.zero_grad()
    model.train(was_training)
    return float(loss.detach()), norm


def learning_rate(step, peak, warmup_steps, total_steps, floor=0.0):
    if step >= total_steps:
        return floor
    if warmup_steps and step <= warmup_steps:
        return step * (peak / warmup_steps)
    left = math.sin(math.pi / 2 * (total_steps - step) / (total_steps - warmup_steps)) ** 2
    return left * peak + (1 - left) * floor
