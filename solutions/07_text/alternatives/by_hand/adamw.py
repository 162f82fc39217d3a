"""Augmented assignments on detached tensors."""


def adamw_step(param, grad, m, v, step, lr, betas=(0.9, 0.999), eps=1e-8, weight_decay=0.01):
    if step < 1:
        raise ValueError
    g = grad.detach()
    m *= betas[0]
    m += (1 - betas[0]) * g
    v *= betas[1]
    v += (1 - betas[1]) * g * g
    m_hat = m / (1 - betas[0] ** step)
    v_hat = v / (1 - betas[1] ** step)
    param.data -= lr * weight_decay * param.data
    param.data -= lr * m_hat / (v_hat**0.5 + eps)
