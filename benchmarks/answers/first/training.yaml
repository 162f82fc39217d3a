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
        batch_size = tokens.size(0)
        inputs = tokens[:, :-1]
        targets = tokens[:, 1:].clone()

        if lengths is not None:
            for row in range(batch_size):
                n_real = int(lengths[row])
                first_padded = n_real - 1
                targets[row, first_padded:] = IGNORE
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
        B, T, V = logits.size()
        flat_logits = logits.reshape(B * T, V)
        flat_targets = targets.reshape(B * T)

        # throw away the steps that do not count
        keep = flat_targets != ignore_index
        kept_logits = flat_logits[keep]
        kept_targets = flat_targets[keep]

        logprobs = torch.log_softmax(kept_logits, dim=1)
        rows = torch.arange(kept_targets.size(0), device=logits.device)
        target_logprobs = logprobs[rows, kept_targets]
        return -target_logprobs.mean()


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
        xb, yb = shift_labels(tokens, lengths)

        # forward
        logits = model(xb)
        loss = cross_entropy(logits, yb)

        # backward
        optimizer.zero_grad(set_to_none=True)
        loss.backward()
        grad_norm = torch.nn.utils.clip_grad_norm_(model.parameters(), max_norm)
        optimizer.step()
        return loss.item(), grad_norm.item()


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
        # 1) linear warmup
        if step < warmup_steps:
            return peak * step / warmup_steps
        # 2) after the decay, stay at the floor
        if step > total_steps:
            return floor
        # 3) in between, cosine decay
        decay_ratio = (step - warmup_steps) / (total_steps - warmup_steps)
        coeff = 0.5 * (1.0 + math.cos(math.pi * decay_ratio))
        return floor + coeff * (peak - floor)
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
        idx = prompt.clone()
        finished = torch.zeros(prompt.size(0), dtype=torch.bool, device=prompt.device)

        with torch.no_grad():
            for _ in range(n_new):
                # crop the context if it is too long
                idx_cond = idx
                if max_context is not None:
                    idx_cond = idx[:, -max_context:]
                all_logits = model(idx_cond)
                last_logits = all_logits[:, -1, :]
                idx_next = torch.argmax(last_logits, dim=-1)
                if end_token is not None:
                    idx_next[finished] = end_token
                    finished = finished | (idx_next == end_token)
                idx = torch.cat((idx, idx_next.unsqueeze(1)), dim=1)
        return idx


    def softmax_with_temperature(logits: Tensor, temperature: float = 1.0) -> Tensor:
        """Turn logits (B, V) into probabilities (B, V) proportional to exp(logit / temperature).

        temperature >= 0. At 0 the likeliest token of each row gets 1, and the others 0. The result
        stays right when logits / temperature is near +1000 or -1000, and a logit of -inf gets 0 (no
        row is all -inf). Torch's softmax is allowed. About 4 lines.

        >>> logits = torch.tensor([[0.75, 0.25]]).log()
        >>> softmax_with_temperature(logits, 0.5)
        tensor([[0.9000, 0.1000]])
        """
        if temperature == 0:
            best_tokens = torch.argmax(logits, dim=1)
            one_hot = torch.zeros_like(logits)
            for row in range(logits.size(0)):
                one_hot[row, best_tokens[row]] = 1.0
            return one_hot

        scaled_logits = logits / temperature
        return torch.softmax(scaled_logits, dim=1)


    def top_k(probs: Tensor, k: int) -> Tensor:
        """Keep the k likeliest tokens of each row of probs (B, V).

        The result is (B, V), with every token in its own place. The others get 0, and the kept ones
        are scaled so that the row sums to 1. k >= 1, and a k above V keeps every token. Torch's topk
        and sort are allowed. About 3 lines.

        >>> top_k(torch.tensor([[0.2, 0.05, 0.6, 0.15]]), 2)
        tensor([[0.2500, 0.0000, 0.7500, 0.0000]])
        """
        vocab_size = probs.size(-1)
        n_keep = min(k, vocab_size)
        top_values, _ = torch.topk(probs, n_keep)
        threshold = top_values[:, [-1]]
        filtered = probs.clone()
        filtered[probs < threshold] = 0.0
        row_sums = filtered.sum(dim=-1, keepdim=True)
        return filtered / row_sums


    def top_p(probs: Tensor, p: float) -> Tensor:
        """Keep, in each row of probs (B, V), the fewest likeliest tokens whose total is at least p.

        0 < p <= 1. A total of exactly p is enough, and if rounding leaves the whole row short of p,
        every token is kept. The result is (B, V), with every token in its own place. The others get 0,
        and the kept ones are scaled so that the row sums to 1. About 5 lines.

        >>> top_p(torch.tensor([[0.2, 0.05, 0.6, 0.15]]), 0.7)
        tensor([[0.2500, 0.0000, 0.7500, 0.0000]])
        """
        sorted_probs, sorted_indices = torch.sort(probs, dim=-1, descending=True)
        cumulative_probs = torch.cumsum(sorted_probs, dim=-1)
        reached = cumulative_probs >= p

        # shift right, so that the token that reaches p is kept too
        sorted_remove = torch.zeros_like(reached)
        sorted_remove[:, 1:] = reached[:, :-1]

        to_remove = sorted_remove.scatter(1, sorted_indices, sorted_remove)
        nucleus = probs.masked_fill(to_remove, 0.0)
        mass = nucleus.sum(dim=-1, keepdim=True)
        return nucleus / mass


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
        distribution = softmax_with_temperature(logits, temperature)
        if k is not None:
            distribution = top_k(distribution, k)
        if p is not None:
            distribution = top_p(distribution, p)
        return distribution


    def sample(probs: Tensor, n_samples: int = 1) -> Tensor:
        """Draw n_samples token ids from each row of probs (B, V), as int64 (B, n_samples).

        Each draw for row b is token v with chance probs[b, v], independently of every other draw: in
        that row, in other rows and in earlier calls. n_samples >= 1, and it may exceed V. Any source
        of randomness will do, torch.multinomial included: the tests count how often each token comes
        up in a few thousand draws. 1 to 3 lines.

        >>> sample(torch.tensor([[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]), 4).tolist()
        [[1, 1, 1, 1], [2, 2, 2, 2]]
        """
        draws = torch.multinomial(probs, num_samples=n_samples, replacement=True)
        return draws
wrong:
- exercise: shift_labels
  file: training.py
  kind: slip
  what: Ignores from one step too late.
  bugs:
  - old: n_real - 1
    new: n_real
- exercise: shift_labels
  file: training.py
  kind: idea
  what: Writes IGNORE through a view of tokens.
  bugs:
  - old: tokens[:, 1:].clone()
    new: tokens[:, 1:]
- exercise: shift_labels
  file: training.py
  kind: slip
  what: Marks only one step, and uses the first row's length everywhere.
  bugs:
  - old: first_padded:]
    new: 'first_padded : first_padded + 1]'
  - old: lengths[row]
    new: lengths[0]
- exercise: shift_labels
  file: training.py
  kind: crash
  what: Tests the truth value of lengths.
  bugs:
  - old: 'if lengths is not None:'
    new: 'if lengths:'
- exercise: shift_labels
  file: training.py
  kind: subtle
  what: contiguous() does not copy for a batch of one, so tokens is modified.
  bugs:
  - old: .clone()
    new: .contiguous()
- exercise: cross_entropy
  file: training.py
  kind: slip
  what: Forgets the minus.
  bugs:
  - old: -target_logprobs.mean()
    new: target_logprobs.mean()
- exercise: cross_entropy
  file: training.py
  kind: idea
  what: Divides by all steps, ignored ones too.
  bugs:
  - old: target_logprobs.mean()
    new: target_logprobs.sum() / (B * T)
- exercise: cross_entropy
  file: training.py
  kind: slip
  what: Softmax over the rows, and a sum for the mean.
  bugs:
  - old: kept_logits, dim=1
    new: kept_logits, dim=0
  - old: target_logprobs.mean()
    new: target_logprobs.sum()
- exercise: cross_entropy
  file: training.py
  kind: idea
  what: Picks whole columns instead of one entry for each row.
  bugs:
  - old: logprobs[rows, kept_targets]
    new: logprobs[:, kept_targets]
- exercise: cross_entropy
  file: training.py
  kind: crash
  what: Indexes with the unfiltered targets.
  bugs:
  - old: logprobs[rows, kept_targets]
    new: logprobs[rows, flat_targets]
- exercise: cross_entropy
  file: training.py
  kind: subtle
  what: Compares with the constant, not the argument.
  bugs:
  - old: '!= ignore_index'
    new: '!= IGNORE'
- exercise: cross_entropy
  file: training.py
  kind: subtle
  what: Takes the log of the softmax, which underflows.
  bugs:
  - old: torch.log_softmax(kept_logits, dim=1)
    new: torch.log(torch.softmax(kept_logits, dim=1))
- exercise: cross_entropy
  file: training.py
  kind: subtle
  what: view fails on sliced targets.
  bugs:
  - old: targets.reshape(B * T)
    new: targets.view(B * T)
- exercise: train_step
  file: training.py
  kind: idea
  what: Never zeroes the gradients.
  bugs:
  - old: optimizer.zero_grad(set_to_none=True)
    new: pass
- exercise: train_step
  file: training.py
  kind: slip
  what: Does not call optimizer.step.
  bugs:
  - old: optimizer.step()
    new: optimizer.step
- exercise: train_step
  file: training.py
  kind: idea
  what: Does not switch to training mode, and ignores lengths.
  bugs:
  - old: model.train()
    new: pass
  - old: shift_labels(tokens, lengths)
    new: shift_labels(tokens)
- exercise: train_step
  file: training.py
  kind: slip
  what: Clips at a fixed 1.0, and returns the results swapped.
  bugs:
  - old: model.parameters(), max_norm)
    new: model.parameters(), 1.0)
  - old: loss.item(), grad_norm.item()
    new: grad_norm.item(), loss.item()
- exercise: train_step
  file: training.py
  kind: crash
  what: Feeds the unshifted tokens.
  bugs:
  - old: model(xb)
    new: model(tokens)
- exercise: train_step
  file: training.py
  kind: subtle
  what: Zeroes in place, so an unused parameter with an old gradient is still decayed.
  bugs:
  - old: set_to_none=True
    new: set_to_none=False
- exercise: train_step
  file: training.py
  kind: subtle
  what: Checks only the top module's mode.
  bugs:
  - old: model.train()
    new: "if not model.training:\n        model.train()"
- exercise: learning_rate
  file: training.py
  kind: idea
  what: Warms up as nanoGPT does, from step + 1.
  bugs:
  - old: peak * step / warmup_steps
    new: peak * (step + 1) / (warmup_steps + 1)
- exercise: learning_rate
  file: training.py
  kind: slip
  what: Divides by all steps.
  bugs:
  - old: (total_steps - warmup_steps)
    new: total_steps
- exercise: learning_rate
  file: training.py
  kind: slip
  what: Forgets pi, and does not take floor off the peak.
  bugs:
  - old: math.pi * decay_ratio
    new: decay_ratio
  - old: coeff * (peak - floor)
    new: coeff * peak
- exercise: learning_rate
  file: training.py
  kind: subtle
  what: Divides by zero at step 0 with no warm-up.
  bugs:
  - old: if step < warmup_steps
    new: if step <= warmup_steps
- exercise: learning_rate
  file: training.py
  kind: subtle
  what: Falls to 0 after the end, even with a floor.
  bugs:
  - old: "return floor\n"
    new: "return 0.0\n"
- exercise: greedy_decode
  file: decoding.py
  kind: slip
  what: Keeps the first tokens of the context.
  bugs:
  - old: idx[:, -max_context:]
    new: idx[:, :max_context]
- exercise: greedy_decode
  file: decoding.py
  kind: slip
  what: Reads the first step's logits.
  bugs:
  - old: all_logits[:, -1, :]
    new: all_logits[:, 0, :]
- exercise: greedy_decode
  file: decoding.py
  kind: idea
  what: Relies on no_grad for eval mode, and appends to the cropped context.
  bugs:
  - old: model.eval()
    new: pass
  - old: 'torch.cat((idx, '
    new: 'torch.cat((idx_cond, '
- exercise: greedy_decode
  file: decoding.py
  kind: slip
  what: And for or, so no row ever finishes.
  bugs:
  - old: finished | (
    new: finished & (
- exercise: greedy_decode
  file: decoding.py
  kind: crash
  what: Concatenates without adding the step axis.
  bugs:
  - old: idx_next.unsqueeze(1)
    new: idx_next
- exercise: greedy_decode
  file: decoding.py
  kind: subtle
  what: An end_token of 0 is taken for none.
  bugs:
  - old: 'if end_token is not None:'
    new: 'if end_token:'
- exercise: greedy_decode
  file: decoding.py
  kind: subtle
  what: An end_token in the prompt ends the row.
  bugs:
  - old: finished | (idx_next == end_token)
    new: (idx == end_token).any(dim=1) | (idx_next == end_token)
- exercise: softmax_with_temperature
  file: decoding.py
  kind: slip
  what: Multiplies by the temperature.
  bugs:
  - old: "logits / temperature\n"
    new: "logits * temperature\n"
- exercise: softmax_with_temperature
  file: decoding.py
  kind: idea
  what: Divides after the softmax.
  bugs:
  - old: torch.softmax(scaled_logits, dim=1)
    new: torch.softmax(logits, dim=1) / temperature
- exercise: softmax_with_temperature
  file: decoding.py
  kind: slip
  what: Takes argmin at 0, and the softmax over the batch.
  bugs:
  - old: torch.argmax(logits,
    new: torch.argmin(logits,
  - old: scaled_logits, dim=1
    new: scaled_logits, dim=0
- exercise: softmax_with_temperature
  file: decoding.py
  kind: subtle
  what: The one-hot result is always float32.
  bugs:
  - old: torch.zeros_like(logits)
    new: torch.zeros(logits.size(), device=logits.device)
- exercise: softmax_with_temperature
  file: decoding.py
  kind: subtle
  what: Floors the temperature at 0.01 for safety.
  bugs:
  - old: "logits / temperature\n"
    new: "logits / max(temperature, 0.01)\n"
- exercise: top_k
  file: decoding.py
  kind: slip
  what: Drops the k-th token too.
  bugs:
  - old: probs < threshold
    new: probs <= threshold
- exercise: top_k
  file: decoding.py
  kind: idea
  what: Renormalises with a softmax.
  bugs:
  - old: filtered / row_sums
    new: torch.softmax(filtered, dim=-1)
- exercise: top_k
  file: decoding.py
  kind: idea
  what: Edits probs in place, and does not renormalise.
  bugs:
  - old: probs.clone()
    new: probs
  - old: filtered / row_sums
    new: filtered
- exercise: top_k
  file: decoding.py
  kind: crash
  what: The threshold loses its axis.
  bugs:
  - old: '[:, [-1]]'
    new: '[:, -1]'
- exercise: top_k
  file: decoding.py
  kind: subtle
  what: Does not cap k at V.
  bugs:
  - old: min(k, vocab_size)
    new: k
- exercise: top_p
  file: decoding.py
  kind: idea
  what: Does not shift, so the token that reaches p is dropped.
  bugs:
  - old: sorted_remove[:, 1:] = reached[:, :-1]
    new: sorted_remove[:, 1:] = reached[:, 1:]
- exercise: top_p
  file: decoding.py
  kind: idea
  what: Undoes the sort with gather.
  bugs:
  - old: sorted_remove.scatter(1, sorted_indices, sorted_remove)
    new: sorted_remove.gather(1, sorted_indices)
- exercise: top_p
  file: decoding.py
  kind: slip
  what: Sorts upwards, and sums over the whole batch.
  bugs:
  - old: ', descending=True'
    new: ''
  - old: nucleus.sum(dim=-1, keepdim=True)
    new: nucleus.sum()
- exercise: top_p
  file: decoding.py
  kind: subtle
  what: A total of exactly p is not enough.
  bugs:
  - old: cumulative_probs >= p
    new: cumulative_probs > p
- exercise: next_token_probs
  file: decoding.py
  kind: slip
  what: elif skips top_p when k is given.
  bugs:
  - old: 'if p is not None:'
    new: 'elif p is not None:'
- exercise: next_token_probs
  file: decoding.py
  kind: slip
  what: Does not pass the temperature, and drops top_k's result.
  bugs:
  - old: = softmax_with_temperature(logits, temperature)
    new: = softmax_with_temperature(logits)
  - old: distribution = top_k(
    new: top_k(
- exercise: sample
  file: decoding.py
  kind: idea
  what: Treats the probabilities as logits.
  bugs:
  - old: multinomial(probs,
    new: multinomial(torch.softmax(probs, dim=-1),
- exercise: sample
  file: decoding.py
  kind: subtle
  what: Draws without replacement; right for one sample.
  bugs:
  - old: ', replacement=True'
    new: ''
