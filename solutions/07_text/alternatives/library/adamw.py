"""Torch's fused in-place operations, with the corrections folded into two numbers."""

import math

import torch


@torch.no_grad()
def adamw_step(param, grad, m, v, step, lr, betas=(0.9, 0.999), eps=1e-8, weight_decay=0.01):
    if step <= 0:
        raise ValueError("steps count from 1")
    m.lerp_(grad, 1 - betas[0])
    v.mul_(betas[1]).addcmul_(grad, grad, value=1 - betas[1])
    spread = v.sqrt().div_(math.sqrt(1 - betas[1] ** step)).add_(eps)
    param.mul_(1 - lr * weight_decay).addcdiv_(m, spread, value=-lr / (1 - betas[0] ** step))
