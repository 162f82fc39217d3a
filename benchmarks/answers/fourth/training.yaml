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
        X, Y = tokens[:, :-1], tokens[:, 1:].clone()
        if lengths is not None:
            # Like sequence_mask, but the first token is never a label
            valid_len = lengths - 1
            steps = torch.arange(Y.shape[1], device=tokens.device)
            mask = steps[None, :] < valid_len[:, None]
            Y[~mask] = IGNORE
        return X, Y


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
        vocab_size = logits.shape[-1]
        y_hat = logits.reshape(-1, vocab_size)
        y = targets.reshape(-1)
        keep = y != ignore_index
        y_hat, y = y_hat[keep], y[keep]
        log_probs = torch.log_softmax(y_hat, dim=1)
        l = -log_probs[range(len(y)), y]
        return l.mean()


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
        tgt, tgt_y = shift_labels(tokens, lengths)
        optimizer.zero_grad(set_to_none=True)
        out = model(tgt)
        loss_node = cross_entropy(out, tgt_y)
        loss_node.backward()
        total_norm = nn.utils.clip_grad_norm_(model.parameters(), max_norm)
        optimizer.step()
        return loss_node.item(), total_norm.item()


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
        if step < warmup_steps:
            rate = peak * step / warmup_steps
        elif step >= total_steps:
            rate = floor
        else:
            decaySteps = total_steps - warmup_steps
            progress = (step - warmup_steps) / decaySteps
            cosineFactor = (1 + math.cos(math.pi * progress)) / 2
            rate = floor + (peak - floor) * cosineFactor
        return rate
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
        ys = prompt.clone()
        finished = torch.zeros(prompt.size(0), dtype=torch.bool, device=prompt.device)
        for i in range(n_new):
            context = ys if max_context is None else ys[:, -max_context:]
            with torch.no_grad():
                out = model(context)
            _, next_word = torch.max(out[:, -1], dim=1)
            if end_token is not None:
                next_word = next_word.masked_fill(finished, end_token)
                finished = finished | (next_word == end_token)
            ys = torch.cat([ys, next_word.unsqueeze(1)], dim=1)
        return ys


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
            best = logits.argmax(dim=1)
            return nn.functional.one_hot(best, logits.shape[1]).type(logits.dtype)
        X = logits / temperature
        X = X - X.max(dim=1, keepdim=True).values
        X_exp = torch.exp(X)
        partition = X_exp.sum(1, keepdim=True)
        return X_exp / partition  # The broadcasting mechanism is applied here


    def top_k(probs: Tensor, k: int) -> Tensor:
        """Keep the k likeliest tokens of each row of probs (B, V).

        The result is (B, V), with every token in its own place. The others get 0, and the kept ones
        are scaled so that the row sums to 1. k >= 1, and a k above V keeps every token. Torch's topk
        and sort are allowed. About 3 lines.

        >>> top_k(torch.tensor([[0.2, 0.05, 0.6, 0.15]]), 2)
        tensor([[0.2500, 0.0000, 0.7500, 0.0000]])
        """
        numRows, vocabSize = probs.shape
        numKept = min(k, vocabSize)
        result = torch.zeros_like(probs)
        for row in range(numRows):
            sortedValues, sortedIndices = torch.sort(probs[row], descending=True)
            keptValues = sortedValues[0:numKept]
            keptIndices = sortedIndices[0:numKept]
            rowSum = torch.sum(keptValues)
            result[row, keptIndices] = keptValues / rowSum
        return result


    def top_p(probs: Tensor, p: float) -> Tensor:
        """Keep, in each row of probs (B, V), the fewest likeliest tokens whose total is at least p.

        0 < p <= 1. A total of exactly p is enough, and if rounding leaves the whole row short of p,
        every token is kept. The result is (B, V), with every token in its own place. The others get 0,
        and the kept ones are scaled so that the row sums to 1. About 5 lines.

        >>> top_p(torch.tensor([[0.2, 0.05, 0.6, 0.15]]), 0.7)
        tensor([[0.2500, 0.0000, 0.7500, 0.0000]])
        """
        s, idx = probs.sort(-1, descending=True)
        before = nn.functional.pad(s.cumsum(-1)[:, :-1], (1, 0))  # exclusive cumsum
        s = s.masked_fill(before >= p, 0)
        kept = torch.zeros_like(probs).scatter(-1, idx, s)
        return kept / kept.sum(-1, keepdim=True)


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
        return torch.multinomial(probs.float(), n_samples, replacement=True)
wrong:
- exercise: shift_labels
  file: training.py
  kind: slip
  what: One padding target survives.
  bugs:
  - old: lengths - 1
    new: lengths
- exercise: shift_labels
  file: training.py
  kind: idea
  what: Writes into a view of tokens.
  bugs:
  - old: tokens[:, 1:].clone()
    new: tokens[:, 1:]
- exercise: shift_labels
  file: training.py
  kind: slip
  what: Uses <= for the length, and ignores the real targets.
  bugs:
  - old: '] < valid_len'
    new: '] <= valid_len'
  - old: Y[~mask]
    new: Y[mask]
- exercise: shift_labels
  file: training.py
  kind: subtle
  what: contiguous does not copy a single row, so tokens is modified when B is 1.
  bugs:
  - old: .clone()
    new: .contiguous()
- exercise: cross_entropy
  file: training.py
  kind: slip
  what: Forgets the minus.
  bugs:
  - old: -log_probs[
    new: log_probs[
- exercise: cross_entropy
  file: training.py
  kind: idea
  what: Divides by all steps, ignored ones included.
  bugs:
  - old: l.mean()
    new: l.sum() / targets.numel()
- exercise: cross_entropy
  file: training.py
  kind: slip
  what: Softmax over the steps, and a sum in place of the mean.
  bugs:
  - old: y_hat, dim=1
    new: y_hat, dim=0
  - old: l.mean()
    new: l.sum()
- exercise: cross_entropy
  file: training.py
  kind: crash
  what: Filters the logits but not the targets.
  bugs:
  - old: y_hat[keep], y[keep]
    new: y_hat[keep], y
- exercise: cross_entropy
  file: training.py
  kind: subtle
  what: Log of softmax underflows for a target far below the best.
  bugs:
  - old: torch.log_softmax(y_hat, dim=1)
    new: torch.log(torch.softmax(y_hat, dim=1))
- exercise: cross_entropy
  file: training.py
  kind: subtle
  what: Uses the constant in place of ignore_index.
  bugs:
  - old: y != ignore_index
    new: y != IGNORE
- exercise: cross_entropy
  file: training.py
  kind: subtle
  what: 'Picks the target with a one-hot product: 0 times -inf is NaN.'
  bugs:
  - old: -log_probs[range(len(y)), y]
    new: -(log_probs * nn.functional.one_hot(y, vocab_size)).sum(dim=1)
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
  what: Does not pass on lengths, and never calls train.
  bugs:
  - old: shift_labels(tokens, lengths)
    new: shift_labels(tokens)
  - old: model.train()
    new: model.train
- exercise: train_step
  file: training.py
  kind: slip
  what: Forgets the brackets of step.
  bugs:
  - old: optimizer.step()
    new: optimizer.step
- exercise: train_step
  file: training.py
  kind: idea
  what: Clips each parameter on its own.
  bugs:
  - old: nn.utils.clip_grad_norm_(model.parameters(), max_norm)
    new: torch.stack([nn.utils.clip_grad_norm_(w, max_norm) for w in model.parameters()]).norm()
- exercise: train_step
  file: training.py
  kind: crash
  what: Indexes a 0-dimensional loss, as old PyTorch code did.
  bugs:
  - old: loss_node.item()
    new: loss_node.data[0]
- exercise: train_step
  file: training.py
  kind: subtle
  what: Checks only the top module's mode.
  bugs:
  - old: model.train()
    new: 'if not model.training: model.train()'
- exercise: train_step
  file: training.py
  kind: subtle
  what: Old gradients become zeros, so weight decay moves an unused parameter.
  bugs:
  - old: set_to_none=True
    new: set_to_none=False
- exercise: learning_rate
  file: training.py
  kind: slip
  what: The warm-up counts from 1.
  bugs:
  - old: peak * step /
    new: peak * (step + 1) /
- exercise: learning_rate
  file: training.py
  kind: idea
  what: The decay spans total_steps, and its height ignores the floor.
  bugs:
  - old: total_steps - warmup_steps
    new: total_steps
  - old: (peak - floor) *
    new: peak *
- exercise: learning_rate
  file: training.py
  kind: slip
  what: Misplaced bracket in the cosine factor.
  bugs:
  - old: (1 + math.cos(math.pi * progress)) / 2
    new: 1 + math.cos(math.pi * progress) / 2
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
  what: 'The warm-up starts at floor: wrong with a floor above 0.'
  bugs:
  - old: peak * step / warmup_steps
    new: floor + (peak - floor) * step / warmup_steps
- exercise: greedy_decode
  file: decoding.py
  kind: slip
  what: Keeps the first max_context tokens.
  bugs:
  - old: ys[:, -max_context:]
    new: ys[:, :max_context]
- exercise: greedy_decode
  file: decoding.py
  kind: slip
  what: One token too few, as in the Annotated Transformer's loop, and reads the first step.
  bugs:
  - old: range(n_new)
    new: range(n_new - 1)
  - old: out[:, -1]
    new: out[:, 0]
- exercise: greedy_decode
  file: decoding.py
  kind: idea
  what: Takes no_grad to be enough for eval mode.
  bugs:
  - old: model.eval()
    new: pass
- exercise: greedy_decode
  file: decoding.py
  kind: idea
  what: Appends to the cropped context, losing the start.
  bugs:
  - old: torch.cat([ys,
    new: torch.cat([context,
- exercise: greedy_decode
  file: decoding.py
  kind: crash
  what: The new token lacks a step axis.
  bugs:
  - old: next_word.unsqueeze(1)
    new: next_word
- exercise: greedy_decode
  file: decoding.py
  kind: subtle
  what: end_token 0 is treated as none.
  bugs:
  - old: 'if end_token is not None:'
    new: 'if end_token:'
- exercise: greedy_decode
  file: decoding.py
  kind: subtle
  what: The window's start goes negative when the text is shorter than max_context.
  bugs:
  - old: ys[:, -max_context:]
    new: ys[:, ys.size(1) - max_context:]
- exercise: softmax_with_temperature
  file: decoding.py
  kind: slip
  what: Multiplies by the temperature.
  bugs:
  - old: X = logits / temperature
    new: X = logits * temperature
- exercise: softmax_with_temperature
  file: decoding.py
  kind: slip
  what: argmin at temperature 0, and sums over the batch.
  bugs:
  - old: logits.argmax(
    new: logits.argmin(
  - old: X_exp.sum(1,
    new: X_exp.sum(0,
- exercise: softmax_with_temperature
  file: decoding.py
  kind: idea
  what: Divides the probabilities by the temperature as well.
  bugs:
  - old: X_exp / partition
    new: X_exp / partition / temperature
- exercise: softmax_with_temperature
  file: decoding.py
  kind: subtle
  what: 'Subtracts the whole batch''s maximum: a much lower row underflows.'
  bugs:
  - old: X.max(dim=1, keepdim=True).values
    new: X.max()
- exercise: softmax_with_temperature
  file: decoding.py
  kind: subtle
  what: At temperature 0 the result is always float32.
  bugs:
  - old: .type(logits.dtype)
    new: .float()
- exercise: top_k
  file: decoding.py
  kind: slip
  what: Sorts ascending.
  bugs:
  - old: probs[row], descending=True
    new: probs[row]
- exercise: top_k
  file: decoding.py
  kind: idea
  what: Leaves the kept values in sorted order, and does not renormalise.
  bugs:
  - old: result[row, keptIndices]
    new: result[row, 0:numKept]
  - old: torch.sum(keptValues)
    new: torch.sum(sortedValues)
- exercise: top_k
  file: decoding.py
  kind: crash
  what: Loops to numRows inclusive.
  bugs:
  - old: range(numRows)
    new: range(1, numRows + 1)
- exercise: top_k
  file: decoding.py
  kind: subtle
  what: 'Caps k at V - 1: drops a token when k >= V.'
  bugs:
  - old: min(k, vocabSize)
    new: min(k, vocabSize - 1)
- exercise: top_p
  file: decoding.py
  kind: idea
  what: Drops the token that crosses p.
  bugs:
  - old: before >= p
    new: s.cumsum(-1) > p
- exercise: top_p
  file: decoding.py
  kind: idea
  what: Unsorts with gather.
  bugs:
  - old: torch.zeros_like(probs).scatter(-1, idx, s)
    new: s.gather(-1, idx)
- exercise: top_p
  file: decoding.py
  kind: slip
  what: Sorts ascending, and normalises over the whole batch.
  bugs:
  - old: probs.sort(-1, descending=True)
    new: probs.sort(-1)
  - old: kept.sum(-1, keepdim=True)
    new: kept.sum()
- exercise: top_p
  file: decoding.py
  kind: subtle
  what: A total of exactly p is not enough.
  bugs:
  - old: before >= p
    new: before > p
- exercise: next_token_probs
  file: decoding.py
  kind: slip
  what: elif skips top_p when k is given.
  bugs:
  - old: if p is not None
    new: elif p is not None
- exercise: next_token_probs
  file: decoding.py
  kind: slip
  what: The temperature is not passed on.
  bugs:
  - old: = softmax_with_temperature(logits, temperature)
    new: = softmax_with_temperature(logits)
- exercise: next_token_probs
  file: decoding.py
  kind: idea
  what: top_p works on the unfiltered probabilities.
  bugs:
  - old: top_p(distribution, p)
    new: top_p(softmax_with_temperature(logits, temperature), p)
- exercise: next_token_probs
  file: decoding.py
  kind: subtle
  what: 'Divides by the temperature itself: NaN at 0.'
  bugs:
  - old: = softmax_with_temperature(logits, temperature)
    new: = torch.softmax(logits / temperature, dim=1)
- exercise: sample
  file: decoding.py
  kind: idea
  what: Takes a softmax of the probabilities.
  bugs:
  - old: probs.float()
    new: probs.float().softmax(-1)
- exercise: sample
  file: decoding.py
  kind: crash
  what: Uses NumPy's name for the keyword.
  bugs:
  - old: replacement=True
    new: replace=True
- exercise: sample
  file: decoding.py
  kind: slip
  what: Squeezes the sample axis.
  bugs:
  - old: replacement=True)
    new: replacement=True).squeeze(-1)
- exercise: sample
  file: decoding.py
  kind: subtle
  what: 'Replaces only when n_samples exceeds V: a few draws are not independent.'
  bugs:
  - old: replacement=True
    new: replacement=n_samples > probs.size(-1)
