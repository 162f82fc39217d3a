"""AdamW, the optimizer that trains most Transformers."""

import torch
from torch import Tensor


def adamw_step(
    param: Tensor,
    grad: Tensor,
    m: Tensor,
    v: Tensor,
    step: int,
    lr: float,
    betas: tuple[float, float] = (0.9, 0.999),
    eps: float = 1e-8,
    weight_decay: float = 0.01,
) -> None:
    """Take one AdamW step: change param, m and v in place, and return nothing.

    The four tensors share one shape, dtype and device. grad is the gradient of param, and is not
    modified. m and v are running averages, which the caller starts at zero and passes to every
    step. param may require gradients, as a model's parameters do. With beta1, beta2 = betas:

        m     <- beta1 * m + (1 - beta1) * grad
        v     <- beta2 * v + (1 - beta2) * grad ** 2
        m_hat =  m / (1 - beta1 ** step)
        v_hat =  v / (1 - beta2 ** step)
        param <- param * (1 - lr * weight_decay) - lr * m_hat / (sqrt(v_hat) + eps)

    Steps count from 1. If step is below 1, raise ValueError before changing anything.

    Not allowed: anything in torch.optim. About 10 lines.

    >>> param, m, v = torch.tensor([1.0, 1.0]), torch.zeros(2), torch.zeros(2)
    >>> adamw_step(param, torch.tensor([50.0, -0.5]), m, v, step=1, lr=0.1)
    >>> param, m
    (tensor([0.8990, 1.0990]), tensor([ 5.0000, -0.0500]))
    """
    ### BEGIN SOLUTION
    if step < 1:
        raise ValueError(step)
    beta1, beta2 = betas
    with torch.no_grad():
        m.copy_(beta1 * m + (1 - beta1) * grad)
        v.copy_(beta2 * v + (1 - beta2) * grad**2)
        m_hat = m / (1 - beta1**step)
        v_hat = v / (1 - beta2**step)
        param.copy_(param * (1 - lr * weight_decay) - lr * m_hat / (v_hat.sqrt() + eps))
    ### END SOLUTION
