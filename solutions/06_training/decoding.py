"""Writing with a language model: take the likeliest token, or draw one from a shaped distribution.

B is the batch, T the steps and V the vocabulary; any of them may be 1. Results are on the input's
device, and probabilities keep its dtype. Arguments are never modified. A row of probs sums to 1
up to rounding. Within a row there are no ties, except between tokens of probability 0. Nothing is
trained through these functions, so their gradients are not checked.
"""

import torch
from torch import Tensor, nn


def greedy_decode(
    model: nn.Module,
    prompt: Tensor,
    n_new: int,
    max_context: int | None = None,
    end_token: int | None = None,
) -> Tensor:
    """Extend each row of prompt by n_new tokens, always taking the likeliest.

    model maps ids (B, T) to logits (B, T, V), where step t scores the token after t. Any of its
    layers may arrive in training mode, and all must run in eval mode. prompt (B, T) holds int64
    ids, and n_new >= 0. The result is always int64 (B, T + n_new): the whole prompt, then the new
    tokens.

    For each new token the model reads all tokens so far or, with max_context, only the last
    max_context (1 or more) of them. Once a row has written end_token, the rest of that row is
    end_token too. An end_token inside the prompt ends nothing. About 11 lines.

    >>> counter = nn.Embedding.from_pretrained(torch.eye(5).roll(1, dims=1))  # 0, 1, 2, 3, 4, 0
    >>> greedy_decode(counter, torch.tensor([[0], [3]]), 3, end_token=2).tolist()
    [[0, 1, 2, 2], [3, 4, 0, 1]]
    """
    ### BEGIN SOLUTION
    model.eval()
    tokens = prompt
    ended = torch.zeros(len(prompt), dtype=torch.bool, device=prompt.device)
    for _ in range(n_new):
        context = tokens if max_context is None else tokens[:, -max_context:]
        with torch.no_grad():
            new = model(context)[:, -1].argmax(dim=-1)
        if end_token is not None:
            new = new.masked_fill(ended, end_token)
            ended = new == end_token
        tokens = torch.cat([tokens, new[:, None]], dim=1)
    return tokens
    ### END SOLUTION


def softmax_with_temperature(logits: Tensor, temperature: float = 1.0) -> Tensor:
    """Turn logits (B, V) into probabilities (B, V) proportional to exp(logit / temperature).

    temperature >= 0. At 0 the likeliest token of each row gets 1, and the others 0. The result
    stays right when logits / temperature is near +1000 or -1000, and a logit of -inf gets 0 (no
    row is all -inf). Torch's softmax is allowed. About 4 lines.

    >>> logits = torch.tensor([[0.75, 0.25]]).log()
    >>> softmax_with_temperature(logits, 0.5)
    tensor([[0.9000, 0.1000]])
    """
    ### BEGIN SOLUTION
    if temperature == 0:
        best = logits.argmax(dim=-1, keepdim=True)
        return torch.zeros_like(logits).scatter(-1, best, 1.0)
    return (logits / temperature).softmax(dim=-1)
    ### END SOLUTION


def top_k(probs: Tensor, k: int) -> Tensor:
    """Keep the k likeliest tokens of each row of probs (B, V).

    The result is (B, V), with every token in its own place. The others get 0, and the kept ones
    are scaled so that the row sums to 1. k >= 1, and a k above V keeps every token. Torch's topk
    and sort are allowed. About 3 lines.

    >>> top_k(torch.tensor([[0.2, 0.05, 0.6, 0.15]]), 2)
    tensor([[0.2500, 0.0000, 0.7500, 0.0000]])
    """
    ### BEGIN SOLUTION
    best, ids = probs.topk(min(k, probs.shape[-1]), dim=-1)
    kept = torch.zeros_like(probs).scatter(-1, ids, best)
    return kept / kept.sum(dim=-1, keepdim=True)
    ### END SOLUTION


def top_p(probs: Tensor, p: float) -> Tensor:
    """Keep, in each row of probs (B, V), the fewest likeliest tokens whose total is at least p.

    0 < p <= 1. A total of exactly p is enough, and if rounding leaves the whole row short of p,
    every token is kept. The result is (B, V), with every token in its own place. The others get 0,
    and the kept ones are scaled so that the row sums to 1. About 5 lines.

    >>> top_p(torch.tensor([[0.2, 0.05, 0.6, 0.15]]), 0.7)
    tensor([[0.2500, 0.0000, 0.7500, 0.0000]])
    """
    ### BEGIN SOLUTION
    ranked, ids = probs.sort(dim=-1, descending=True)
    total_before = ranked.cumsum(dim=-1) - ranked
    ranked = ranked.masked_fill(total_before >= p, 0.0)
    kept = torch.zeros_like(probs).scatter(-1, ids, ranked)
    return kept / kept.sum(dim=-1, keepdim=True)
    ### END SOLUTION


def next_token_probs(
    logits: Tensor, temperature: float = 1.0, k: int | None = None, p: float | None = None
) -> Tensor:
    """The probabilities (B, V) to draw the next token from, given logits (B, V).

    The temperature comes first, then top_k, then top_p, each working on the result of the one
    before. A filter whose argument is None is skipped. About 6 lines.

    >>> logits = torch.tensor([[0.2, 0.05, 0.6, 0.15]]).log()
    >>> next_token_probs(logits, k=2, p=0.7)
    tensor([[0., 0., 1., 0.]])
    """
    ### BEGIN SOLUTION
    probs = softmax_with_temperature(logits, temperature)
    if k is not None:
        probs = top_k(probs, k)
    if p is not None:
        probs = top_p(probs, p)
    return probs
    ### END SOLUTION


def sample(probs: Tensor, n_samples: int = 1) -> Tensor:
    """Draw n_samples token ids from each row of probs (B, V), as int64 (B, n_samples).

    Each draw for row b is token v with chance probs[b, v], independently of every other draw: in
    that row, in other rows and in earlier calls. n_samples >= 1, and it may exceed V. Any source
    of randomness will do, torch.multinomial included: the tests count how often each token comes
    up in a few thousand draws. 1 to 3 lines.

    >>> sample(torch.tensor([[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]), 4).tolist()
    [[1, 1, 1, 1], [2, 2, 2, 2]]
    """
    ### BEGIN SOLUTION
    return torch.multinomial(probs, n_samples, replacement=True)
    ### END SOLUTION
