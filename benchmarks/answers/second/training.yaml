right:
  training.py: |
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
        inputs = tokens[:, :-1]
        targets = tokens[:, 1:].clone()
        if lengths is not None:
            for row in range(len(tokens)):
                real = int(lengths[row])
                # the first token is never a target
                targets[row, real - 1 :] = IGNORE
        return inputs, targets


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
        V = logits.shape[-1]
        scores = logits.reshape(-1, V)
        y = targets.reshape(-1)
        keep = y != ignore_index
        scores, y = scores[keep], y[keep]
        N = y.shape[0]

        shifted_logits = scores - scores.max(dim=1, keepdim=True).values
        Z = shifted_logits.exp().sum(dim=1, keepdim=True)
        log_probs = shifted_logits - Z.log()
        correct_logprobs = log_probs[torch.arange(N), y]
        loss = -correct_logprobs.mean()
        return loss


    def _global_norm(tensors):
        sq_sum = 0.0
        for g in tensors:
            sq_sum += g.double().pow(2).sum().item()
        return math.sqrt(sq_sum)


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
        model.train()
        optimizer.zero_grad()
        input_ids, labels = shift_labels(tokens, lengths)
        outputs = model(input_ids)
        batch_loss = cross_entropy(outputs, labels)
        batch_loss.backward()

        grads = [p.grad for p in model.parameters() if p.grad is not None]
        total_norm = _global_norm(grads)
        if total_norm > max_norm:
            clip_coef = max_norm / total_norm
            for grad in grads:
                grad *= clip_coef
        optimizer.step()
        return batch_loss.item(), total_norm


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
        t, w, n = step, warmup_steps, total_steps
        if t < w:
            return peak * t / w
        if t >= n:
            return floor
        u = (t - w) / (n - w)
        u = (1 + math.cos(math.pi * u)) / 2
        return floor + (peak - floor) * u
  decoding.py: |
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
        model.eval()
        input_ids = prompt.clone()
        finished = torch.zeros(prompt.shape[0], dtype=torch.bool, device=prompt.device)
        for _ in range(n_new):
            window = input_ids
            if max_context is not None:
                window = input_ids[:, -max_context:]
            with torch.no_grad():
                next_logits = model(window)[:, -1, :]
            next_tokens = next_logits.argmax(dim=-1)
            if end_token is not None:
                next_tokens[finished] = end_token
                finished |= next_tokens == end_token
            input_ids = torch.cat([input_ids, next_tokens[:, None]], dim=1)
        return input_ids


    def softmax_with_temperature(logits: Tensor, temperature: float = 1.0) -> Tensor:
        """Turn logits (B, V) into probabilities (B, V) proportional to exp(logit / temperature).

        temperature >= 0. At 0 the likeliest token of each row gets 1, and the others 0. The result
        stays right when logits / temperature is near +1000 or -1000, and a logit of -inf gets 0 (no
        row is all -inf). Torch's softmax is allowed. About 4 lines.

        >>> logits = torch.tensor([[0.75, 0.25]]).log()
        >>> softmax_with_temperature(logits, 0.5)
        tensor([[0.9000, 0.1000]])
        """
        m = logits.max(dim=1, keepdim=True).values
        if temperature == 0:
            return (logits == m).to(logits.dtype)
        z = (logits - m) / temperature
        z = torch.exp(z)
        return z / z.sum(dim=1, keepdim=True)


    def top_k(probs: Tensor, k: int) -> Tensor:
        """Keep the k likeliest tokens of each row of probs (B, V).

        The result is (B, V), with every token in its own place. The others get 0, and the kept ones
        are scaled so that the row sums to 1. k >= 1, and a k above V keeps every token. Torch's topk
        and sort are allowed. About 3 lines.

        >>> top_k(torch.tensor([[0.2, 0.05, 0.6, 0.15]]), 2)
        tensor([[0.2500, 0.0000, 0.7500, 0.0000]])
        """
        how_many = min(k, probs.shape[1])
        result = torch.zeros_like(probs)
        for row in range(probs.shape[0]):
            biggest, places = torch.topk(probs[row], how_many)
            total = biggest.sum()
            result[row, places] = biggest / total
        return result


    def top_p(probs: Tensor, p: float) -> Tensor:
        """Keep, in each row of probs (B, V), the fewest likeliest tokens whose total is at least p.

        0 < p <= 1. A total of exactly p is enough, and if rounding leaves the whole row short of p,
        every token is kept. The result is (B, V), with every token in its own place. The others get 0,
        and the kept ones are scaled so that the row sums to 1. About 5 lines.

        >>> top_p(torch.tensor([[0.2, 0.05, 0.6, 0.15]]), 0.7)
        tensor([[0.2500, 0.0000, 0.7500, 0.0000]])
        """
        sorted_probs, sorted_indices = torch.sort(probs, dim=-1, descending=True)
        cumulative_probs = sorted_probs.cumsum(dim=-1)
        sorted_to_remove = cumulative_probs >= p
        # shift right, so that the token that reaches p stays
        sorted_to_remove = sorted_to_remove.roll(1, dims=-1)
        sorted_to_remove[:, 0] = False
        to_remove = sorted_to_remove.scatter(1, sorted_indices, sorted_to_remove)
        filtered = probs.masked_fill(to_remove, 0.0)
        filtered /= filtered.sum(dim=-1, keepdim=True)
        return filtered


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
        q = softmax_with_temperature(logits, temperature)
        if k is not None:
            q = top_k(q, k)
        if p is not None:
            q = top_p(q, p)
        return q


    def sample(probs: Tensor, n_samples: int = 1) -> Tensor:
        """Draw n_samples token ids from each row of probs (B, V), as int64 (B, n_samples).

        Each draw for row b is token v with chance probs[b, v], independently of every other draw: in
        that row, in other rows and in earlier calls. n_samples >= 1, and it may exceed V. Any source
        of randomness will do, torch.multinomial included: the tests count how often each token comes
        up in a few thousand draws. 1 to 3 lines.

        >>> sample(torch.tensor([[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]), 4).tolist()
        [[1, 1, 1, 1], [2, 2, 2, 2]]
        """
        all_draws = []
        for one_row in probs:
            draws = torch.multinomial(one_row.float(), n_samples, replacement=True)
            all_draws.append(draws)
        return torch.stack(all_draws)
wrong:
- exercise: shift_labels
  file: training.py
  kind: slip
  what: Starts ignoring one step late.
  bugs:
  - old: 'real - 1 :'
    new: 'real:'
- exercise: shift_labels
  file: training.py
  kind: idea
  what: Does not copy the slice, so IGNORE is written into tokens.
  bugs:
  - old: tokens[:, 1:].clone()
    new: tokens[:, 1:]
- exercise: shift_labels
  file: training.py
  kind: slip
  what: Uses the first row's length for all, and marks only one target.
  bugs:
  - old: lengths[row]
    new: lengths[0]
  - old: real - 1 :]
    new: 'real - 1 : real]'
- exercise: shift_labels
  file: training.py
  kind: subtle
  what: Copies with contiguous(), which makes no copy when B is 1.
  bugs:
  - old: .clone()
    new: .contiguous()
- exercise: cross_entropy
  file: training.py
  kind: idea
  what: Divides by all steps, ignored ones included.
  bugs:
  - old: -correct_logprobs.mean()
    new: -correct_logprobs.sum() / targets.numel()
- exercise: cross_entropy
  file: training.py
  kind: slip
  what: Forgets the log of Z, and the minus sign.
  bugs:
  - old: Z.log()
    new: Z
  - old: -correct_logprobs.mean()
    new: correct_logprobs.mean()
- exercise: cross_entropy
  file: training.py
  kind: slip
  what: Subtracts the shifted normaliser from the unshifted scores.
  bugs:
  - old: log_probs = shifted_logits -
    new: log_probs = scores -
- exercise: cross_entropy
  file: training.py
  kind: crash
  what: Forgets that max returns a pair.
  bugs:
  - old: keepdim=True).values
    new: keepdim=True)
- exercise: cross_entropy
  file: training.py
  kind: subtle
  what: Treats only negative targets as ignored.
  bugs:
  - old: y != ignore_index
    new: y >= 0
- exercise: cross_entropy
  file: training.py
  kind: subtle
  what: Takes the log of the probability, which underflows for a far-off target.
  bugs:
  - old: shifted_logits - Z.log()
    new: torch.log(shifted_logits.exp() / Z)
- exercise: cross_entropy
  file: training.py
  kind: subtle
  what: Picks the target with a one-hot product; -inf times 0 is NaN.
  bugs:
  - old: log_probs[torch.arange(N), y]
    new: (log_probs * nn.functional.one_hot(y, V)).sum(dim=1)
- exercise: train_step
  file: training.py
  kind: slip
  what: Names zero_grad without calling it.
  bugs:
  - old: optimizer.zero_grad()
    new: optimizer.zero_grad
- exercise: train_step
  file: training.py
  kind: idea
  what: Always rescales to max_norm, and never switches to training mode.
  bugs:
  - old: 'if total_norm > max_norm:'
    new: 'if total_norm > 0:'
  - old: model.train()
    new: pass
- exercise: train_step
  file: training.py
  kind: slip
  what: Rebinds the loop variable, so nothing is clipped.
  bugs:
  - old: grad *= clip_coef
    new: grad = grad * clip_coef
- exercise: train_step
  file: training.py
  kind: slip
  what: Drops lengths, and forgets the root of the norm.
  bugs:
  - old: shift_labels(tokens, lengths)
    new: shift_labels(tokens)
  - old: math.sqrt(sq_sum)
    new: sq_sum
- exercise: train_step
  file: training.py
  kind: idea
  what: Clips each entry and not the norm.
  bugs:
  - old: grad *= clip_coef
    new: grad.clamp_(-max_norm, max_norm)
- exercise: train_step
  file: training.py
  kind: crash
  what: Calls item() on a Python float.
  bugs:
  - old: batch_loss.item(), total_norm
    new: batch_loss.item(), total_norm.item()
- exercise: train_step
  file: training.py
  kind: subtle
  what: Filters by requires_grad; an unused parameter has no gradient.
  bugs:
  - old: if p.grad is not None
    new: if p.requires_grad
- exercise: train_step
  file: training.py
  kind: subtle
  what: Switches mode only if the top module is in eval mode.
  bugs:
  - old: model.train()
    new: "if not model.training:\n        model.train()"
- exercise: learning_rate
  file: training.py
  kind: slip
  what: Warms up one step early, and divides the decay by all the steps.
  bugs:
  - old: peak * t / w
    new: peak * (t + 1) / w
  - old: / (n - w)
    new: / n
- exercise: learning_rate
  file: training.py
  kind: idea
  what: Adds the floor on top of the whole peak.
  bugs:
  - old: floor + (peak - floor) * u
    new: floor + peak * u
- exercise: learning_rate
  file: training.py
  kind: slip
  what: Takes a whole period of the cosine.
  bugs:
  - old: math.pi * u
    new: 2 * math.pi * u
- exercise: learning_rate
  file: training.py
  kind: subtle
  what: Includes step w in the warm-up; divides by zero with no warm-up.
  bugs:
  - old: 'if t < w:'
    new: 'if t <= w:'
- exercise: greedy_decode
  file: decoding.py
  kind: slip
  what: Keeps the first max_context tokens.
  bugs:
  - old: '[:, -max_context:]'
    new: '[:, :max_context]'
- exercise: greedy_decode
  file: decoding.py
  kind: idea
  what: Thinks no_grad is eval mode, and does not fill finished rows.
  bugs:
  - old: model.eval()
    new: pass
  - old: next_tokens[finished] = end_token
    new: pass
- exercise: greedy_decode
  file: decoding.py
  kind: slip
  what: Reads the logits of the first step, and writes one token too few.
  bugs:
  - old: '[:, -1, :]'
    new: '[:, 0, :]'
  - old: range(n_new)
    new: range(n_new - 1)
- exercise: greedy_decode
  file: decoding.py
  kind: idea
  what: Appends to the window, so the start of the text is lost.
  bugs:
  - old: '[input_ids, next_tokens'
    new: '[window, next_tokens'
- exercise: greedy_decode
  file: decoding.py
  kind: crash
  what: Concatenates a vector to a matrix.
  bugs:
  - old: next_tokens[:, None]
    new: next_tokens
- exercise: greedy_decode
  file: decoding.py
  kind: subtle
  what: Treats end_token 0 as absent.
  bugs:
  - old: 'if end_token is not None:'
    new: 'if end_token:'
- exercise: greedy_decode
  file: decoding.py
  kind: subtle
  what: Looks for end_token in the prompt too.
  bugs:
  - old: finished |= next_tokens == end_token
    new: finished = (input_ids == end_token).any(dim=1) | (next_tokens == end_token)
- exercise: softmax_with_temperature
  file: decoding.py
  kind: slip
  what: Multiplies by the temperature.
  bugs:
  - old: (logits - m) / temperature
    new: (logits - m) * temperature
- exercise: softmax_with_temperature
  file: decoding.py
  kind: idea
  what: Never applies a positive temperature, and returns the indices at temperature 0.
  bugs:
  - old: z = (logits - m) / temperature
    new: z = logits - m
  - old: (logits == m).to(logits.dtype)
    new: logits.argmax(dim=1)
- exercise: softmax_with_temperature
  file: decoding.py
  kind: subtle
  what: Subtracts the unscaled maximum after dividing; overflows at a low temperature.
  bugs:
  - old: (logits - m) / temperature
    new: logits / temperature - m
- exercise: softmax_with_temperature
  file: decoding.py
  kind: subtle
  what: Returns float32 at temperature 0 whatever the dtype.
  bugs:
  - old: .to(logits.dtype)
    new: .float()
- exercise: top_k
  file: decoding.py
  kind: idea
  what: Renormalises with a softmax.
  bugs:
  - old: biggest / total
    new: torch.softmax(biggest, dim=0)
- exercise: top_k
  file: decoding.py
  kind: slip
  what: Writes the kept tokens at the front, and sums the whole row.
  bugs:
  - old: result[row, places]
    new: result[row, :how_many]
  - old: biggest.sum()
    new: probs[row].sum()
- exercise: top_k
  file: decoding.py
  kind: crash
  what: Swaps the values and indices of topk.
  bugs:
  - old: biggest, places =
    new: places, biggest =
- exercise: top_k
  file: decoding.py
  kind: subtle
  what: Does not cap k at V.
  bugs:
  - old: min(k, probs.shape[1])
    new: k
- exercise: top_p
  file: decoding.py
  kind: idea
  what: Does not shift, so it drops the token that reaches p.
  bugs:
  - old: sorted_to_remove = sorted_to_remove.roll(1, dims=-1)
    new: pass
- exercise: top_p
  file: decoding.py
  kind: idea
  what: Unsorts with gather, and does not renormalise.
  bugs:
  - old: .scatter(1, sorted_indices, sorted_to_remove)
    new: .gather(1, sorted_indices)
  - old: filtered /= filtered.sum(dim=-1, keepdim=True)
    new: pass
- exercise: top_p
  file: decoding.py
  kind: slip
  what: Clears the first row in place of the first column.
  bugs:
  - old: sorted_to_remove[:, 0]
    new: sorted_to_remove[0]
- exercise: top_p
  file: decoding.py
  kind: subtle
  what: Keeps one token too many when the total is exactly p.
  bugs:
  - old: cumulative_probs >= p
    new: cumulative_probs > p
- exercise: next_token_probs
  file: decoding.py
  kind: slip
  what: Uses elif, so top-p is skipped after top-k.
  bugs:
  - old: 'if p is not None:'
    new: 'elif p is not None:'
- exercise: next_token_probs
  file: decoding.py
  kind: slip
  what: Does not pass the temperature, and drops the result of top_k.
  bugs:
  - old: softmax_with_temperature(logits, temperature)
    new: softmax_with_temperature(logits)
  - old: q = top_k(q, k)
    new: top_k(q, k)
- exercise: next_token_probs
  file: decoding.py
  kind: crash
  what: Passes p to top_k.
  bugs:
  - old: top_k(q, k)
    new: top_k(q, p)
- exercise: next_token_probs
  file: decoding.py
  kind: subtle
  what: Divides by the temperature itself; NaN at 0.
  bugs:
  - old: softmax_with_temperature(logits, temperature)
    new: softmax_with_temperature(logits / temperature)
- exercise: sample
  file: decoding.py
  kind: idea
  what: Treats the probabilities as logits.
  bugs:
  - old: one_row.float()
    new: one_row.float().softmax(dim=0)
- exercise: sample
  file: decoding.py
  kind: slip
  what: Stacks on the wrong axis.
  bugs:
  - old: torch.stack(all_draws)
    new: torch.stack(all_draws, dim=1)
- exercise: sample
  file: decoding.py
  kind: subtle
  what: Draws without replacement; right for one sample only.
  bugs:
  - old: ', replacement=True'
    new: ''
