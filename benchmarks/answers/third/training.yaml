right:
  training.py: |
    """Training a language model: the targets, the loss, one step and its learning rate.

    B is the batch, T the steps and V the vocabulary; any of them may be 1 unless a docstring says
    otherwise. Tensor results follow the input's device and dtype. Tensor arguments are never
    modified, and may be slices of larger tensors.
    """

    import math

    import torch
    import torch.nn.functional as F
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
        X = tokens[:, :-1]
        y = tokens[:, 1:].clone()  # clone 안 하면 원본이 바뀜
        if lengths is not None:
            for b in range(y.shape[0]):
                n_real = int(lengths[b])
                for t in range(y.shape[1]):
                    if t + 1 >= n_real:
                        y[b, t] = IGNORE
        return X, y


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
        vocabSize = logits.size(-1)
        logits = logits.reshape(-1, vocabSize)
        tgt = targets.reshape(-1)
        keep = tgt != ignore_index
        logits = logits[keep]
        tgt = tgt[keep]
        logp = F.log_softmax(logits, dim=1)
        # print(logp.shape, tgt.shape)
        picked = logp[torch.arange(len(tgt), device=tgt.device), tgt]
        loss = -picked.mean()
        return loss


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
        inp, label = shift_labels(tokens, lengths)
        pred = model(inp)
        loss = cross_entropy(pred, label)
        loss.backward()

        # gradient clipping 직접 구현
        grads = [p.grad for p in model.parameters() if p.grad is not None]
        totalNorm = 0.0
        for g in grads:
            totalNorm += g.double().pow(2).sum().item()
        totalNorm = math.sqrt(totalNorm)
        if totalNorm > max_norm:
            for g in grads:
                g.mul_(max_norm / totalNorm)
        optimizer.step()
        # print(f"loss: {loss.item():.4f}")
        return loss.item(), totalNorm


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
            lr = peak * step / warmup_steps
        elif step >= total_steps:
            lr = floor
        else:
            progress = (step - warmup_steps) / (total_steps - warmup_steps)
            cosVal = 0.5 * (1 + math.cos(math.pi * progress))
            lr = floor + (peak - floor) * cosVal
        return float(lr)
  decoding.py: |
    """Writing with a language model: take the likeliest token, or draw one from a shaped distribution.

    B is the batch, T the steps and V the vocabulary; any of them may be 1. Results are on the input's
    device, and probabilities keep its dtype. Arguments are never modified. A row of probs sums to 1
    up to rounding. Within a row there are no ties, except between tokens of probability 0. Nothing is
    trained through these functions, so their gradients are not checked.
    """

    import torch
    import torch.nn.functional as F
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
        seq = prompt.clone()
        isDone = torch.zeros(prompt.size(0), dtype=torch.bool, device=prompt.device)
        with torch.no_grad():
            for _ in range(n_new):
                ctx = seq
                if max_context is not None:
                    ctx = seq[:, -max_context:]
                out = model(ctx)
                out = out[:, -1, :]  # 마지막 step만
                nxt = out.argmax(dim=-1)
                if end_token is not None:
                    nxt = nxt.masked_fill(isDone, end_token)
                    isDone = isDone | (nxt == end_token)
                seq = torch.cat([seq, nxt.unsqueeze(1)], dim=1)
                # print(seq)
        return seq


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
            # 0이면 그냥 greedy
            best = torch.argmax(logits, dim=1)
            return F.one_hot(best, num_classes=logits.shape[1]).to(logits.dtype)
        z = logits / temperature
        z = z - z.max(dim=1, keepdim=True).values
        expZ = torch.exp(z)
        return expZ / expZ.sum(dim=1, keepdim=True)


    def top_k(probs: Tensor, k: int) -> Tensor:
        """Keep the k likeliest tokens of each row of probs (B, V).

        The result is (B, V), with every token in its own place. The others get 0, and the kept ones
        are scaled so that the row sums to 1. k >= 1, and a k above V keeps every token. Torch's topk
        and sort are allowed. About 3 lines.

        >>> top_k(torch.tensor([[0.2, 0.05, 0.6, 0.15]]), 2)
        tensor([[0.2500, 0.0000, 0.7500, 0.0000]])
        """
        k = min(k, probs.shape[-1])
        topVals, top_idx = torch.topk(probs, k, dim=-1)
        filtered = torch.zeros_like(probs)
        filtered = filtered.scatter(1, top_idx, topVals)
        filtered = filtered / filtered.sum(-1, keepdim=True)
        return filtered


    def top_p(probs: Tensor, p: float) -> Tensor:
        """Keep, in each row of probs (B, V), the fewest likeliest tokens whose total is at least p.

        0 < p <= 1. A total of exactly p is enough, and if rounding leaves the whole row short of p,
        every token is kept. The result is (B, V), with every token in its own place. The others get 0,
        and the kept ones are scaled so that the row sums to 1. About 5 lines.

        >>> top_p(torch.tensor([[0.2, 0.05, 0.6, 0.15]]), 0.7)
        tensor([[0.2500, 0.0000, 0.7500, 0.0000]])
        """
        sorted_p, order = probs.sort(dim=-1, descending=True)
        cum = torch.cumsum(sorted_p, dim=-1)
        remove = cum >= p
        # 한 칸씩 오른쪽으로 밀기 (HF 코드 참고)
        remove[:, 1:] = remove[:, :-1].clone()
        remove[:, 0] = False
        sorted_p = sorted_p.masked_fill(remove, 0.0)
        newProbs = torch.gather(sorted_p, 1, order.argsort(dim=-1))
        return newProbs / torch.sum(newProbs, dim=1, keepdim=True)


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
        dist = softmax_with_temperature(logits, temperature)
        if k is not None:
            dist = top_k(dist, k)
        if p is not None:
            dist = top_p(dist, p)
        # print(dist.sum(-1))
        return dist


    def sample(probs: Tensor, n_samples: int = 1) -> Tensor:
        """Draw n_samples token ids from each row of probs (B, V), as int64 (B, n_samples).

        Each draw for row b is token v with chance probs[b, v], independently of every other draw: in
        that row, in other rows and in earlier calls. n_samples >= 1, and it may exceed V. Any source
        of randomness will do, torch.multinomial included: the tests count how often each token comes
        up in a few thousand draws. 1 to 3 lines.

        >>> sample(torch.tensor([[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]), 4).tolist()
        [[1, 1, 1, 1], [2, 2, 2, 2]]
        """
        draws = []
        for row in probs:
            ids = torch.multinomial(row.float(), n_samples, replacement=True)  # 복원추출
            draws.append(ids)
        return torch.stack(draws, dim=0).long()
wrong:
- exercise: shift_labels
  file: training.py
  kind: slip
  what: 'Off by one: the first padded target is kept.'
  bugs:
  - old: t + 1 >= n_real
    new: t >= n_real
- exercise: shift_labels
  file: training.py
  kind: slip
  what: Inputs drop the first token, and padding becomes 0.
  bugs:
  - old: X = tokens[:, :-1]
    new: X = tokens[:, 1:]
  - old: y[b, t] = IGNORE
    new: y[b, t] = 0
- exercise: shift_labels
  file: training.py
  kind: idea
  what: Recognises padding by the id 0 instead of the length.
  bugs:
  - old: t + 1 >= n_real
    new: y[b, t] == 0
- exercise: shift_labels
  file: training.py
  kind: subtle
  what: contiguous() makes no copy for one row, so the tokens are overwritten when B is 1.
  bugs:
  - old: tokens[:, 1:].clone()
    new: tokens[:, 1:].contiguous()
- exercise: cross_entropy
  file: training.py
  kind: slip
  what: Forgets the minus sign.
  bugs:
  - old: -picked.mean()
    new: picked.mean()
- exercise: cross_entropy
  file: training.py
  kind: slip
  what: log_softmax over the steps, and a sum instead of a mean.
  bugs:
  - old: F.log_softmax(logits, dim=1)
    new: F.log_softmax(logits, dim=0)
  - old: picked.mean()
    new: picked.sum()
- exercise: cross_entropy
  file: training.py
  kind: idea
  what: Divides by all steps, ignored ones included.
  bugs:
  - old: picked.mean()
    new: picked.sum() / targets.numel()
- exercise: cross_entropy
  file: training.py
  kind: crash
  what: Filters the logits but not the targets.
  bugs:
  - old: tgt = tgt[keep]
    new: pass
- exercise: cross_entropy
  file: training.py
  kind: subtle
  what: 'Takes the log of the softmax: infinite when the target is 1000 below the best.'
  bugs:
  - old: F.log_softmax(logits, dim=1)
    new: torch.log(F.softmax(logits, dim=1))
- exercise: cross_entropy
  file: training.py
  kind: subtle
  what: Takes only negative targets as ignored.
  bugs:
  - old: tgt != ignore_index
    new: tgt >= 0
- exercise: cross_entropy
  file: training.py
  kind: subtle
  what: 'Multiplies by a one-hot: NaN when another token''s logit is -inf.'
  bugs:
  - old: logp[torch.arange(len(tgt), device=tgt.device), tgt]
    new: (logp * F.one_hot(tgt, vocabSize)).sum(dim=1)
- exercise: train_step
  file: training.py
  kind: slip
  what: Names zero_grad without calling it.
  bugs:
  - old: optimizer.zero_grad()
    new: optimizer.zero_grad
- exercise: train_step
  file: training.py
  kind: slip
  what: Does not pass lengths, and forgets the root of the norm.
  bugs:
  - old: shift_labels(tokens, lengths)
    new: shift_labels(tokens)
  - old: totalNorm = math.sqrt(totalNorm)
    new: pass
- exercise: train_step
  file: training.py
  kind: slip
  what: Scales out of place, so nothing is clipped.
  bugs:
  - old: g.mul_(max_norm / totalNorm)
    new: g = g * (max_norm / totalNorm)
- exercise: train_step
  file: training.py
  kind: idea
  what: Clips each entry by value, and never switches to training mode.
  bugs:
  - old: g.mul_(max_norm / totalNorm)
    new: g.clamp_(-max_norm, max_norm)
  - old: model.train()
    new: pass
- exercise: train_step
  file: training.py
  kind: idea
  what: Always rescales to max_norm, even small gradients.
  bugs:
  - old: 'if totalNorm > max_norm:'
    new: 'if totalNorm > 0:'
- exercise: train_step
  file: training.py
  kind: crash
  what: Calls item on a Python float.
  bugs:
  - old: return loss.item(), totalNorm
    new: return loss.item(), totalNorm.item()
- exercise: train_step
  file: training.py
  kind: subtle
  what: 'Filters on requires_grad: fails for a parameter that is unused.'
  bugs:
  - old: if p.grad is not None
    new: if p.requires_grad
- exercise: train_step
  file: training.py
  kind: subtle
  what: Calls train only if the top module is in eval mode, so a layer in eval stays there.
  bugs:
  - old: model.train()
    new: 'if not model.training: model.train()'
- exercise: learning_rate
  file: training.py
  kind: slip
  what: Warm-up counts from 1, and pi is missing from the cosine.
  bugs:
  - old: peak * step /
    new: peak * (step + 1) /
  - old: math.pi * progress
    new: progress
- exercise: learning_rate
  file: training.py
  kind: idea
  what: Measures the decay against all steps.
  bugs:
  - old: / (total_steps - warmup_steps)
    new: / total_steps
- exercise: learning_rate
  file: training.py
  kind: idea
  what: Treats floor as a clamp on a cosine that goes to 0.
  bugs:
  - old: floor + (peak - floor) * cosVal
    new: max(floor, peak * cosVal)
- exercise: learning_rate
  file: training.py
  kind: subtle
  what: Divides by zero at step 0 when there is no warm-up.
  bugs:
  - old: 'if step < warmup_steps:'
    new: 'if step <= warmup_steps:'
- exercise: greedy_decode
  file: decoding.py
  kind: slip
  what: Keeps the first max_context tokens.
  bugs:
  - old: seq[:, -max_context:]
    new: seq[:, :max_context]
- exercise: greedy_decode
  file: decoding.py
  kind: slip
  what: Reads the first step's logits, and combines the finished flags with and.
  bugs:
  - old: out[:, -1, :]
    new: out[:, 0, :]
  - old: isDone | (
    new: isDone & (
- exercise: greedy_decode
  file: decoding.py
  kind: idea
  what: Thinks no_grad is enough and skips eval, and returns only the new tokens.
  bugs:
  - old: model.eval()
    new: pass
  - old: return seq
    new: return seq[:, prompt.size(1):]
- exercise: greedy_decode
  file: decoding.py
  kind: idea
  what: Feeds only the last token, as for an RNN.
  bugs:
  - old: "ctx = seq\n"
    new: "ctx = seq[:, -1:]\n"
- exercise: greedy_decode
  file: decoding.py
  kind: crash
  what: Concatenates without adding the step axis.
  bugs:
  - old: nxt.unsqueeze(1)
    new: nxt
- exercise: greedy_decode
  file: decoding.py
  kind: subtle
  what: An end_token of 0 is taken as none.
  bugs:
  - old: 'if end_token is not None:'
    new: 'if end_token:'
- exercise: softmax_with_temperature
  file: decoding.py
  kind: slip
  what: Multiplies by the temperature.
  bugs:
  - old: z = logits / temperature
    new: z = logits * temperature
- exercise: softmax_with_temperature
  file: decoding.py
  kind: idea
  what: Returns the index at temperature 0, and never applies any other temperature.
  bugs:
  - old: F.one_hot(best, num_classes=logits.shape[1]).to(logits.dtype)
    new: best
  - old: z = logits / temperature
    new: z = logits
- exercise: softmax_with_temperature
  file: decoding.py
  kind: crash
  what: Forgets .values after max.
  bugs:
  - old: keepdim=True).values
    new: keepdim=True)
- exercise: softmax_with_temperature
  file: decoding.py
  kind: subtle
  what: 'Subtracts the whole batch''s maximum: NaN when rows are far apart.'
  bugs:
  - old: z.max(dim=1, keepdim=True).values
    new: z.max()
- exercise: top_k
  file: decoding.py
  kind: slip
  what: Renormalises by the whole batch's sum.
  bugs:
  - old: filtered.sum(-1, keepdim=True)
    new: filtered.sum()
- exercise: top_k
  file: decoding.py
  kind: idea
  what: Renormalises with a softmax.
  bugs:
  - old: filtered / filtered.sum(-1, keepdim=True)
    new: F.softmax(filtered, dim=-1)
- exercise: top_k
  file: decoding.py
  kind: subtle
  what: Does not limit k to V.
  bugs:
  - old: k = min(k, probs.shape[-1])
    new: pass
- exercise: top_p
  file: decoding.py
  kind: slip
  what: Gathers with the sort order instead of its inverse.
  bugs:
  - old: order.argsort(dim=-1)
    new: order
- exercise: top_p
  file: decoding.py
  kind: idea
  what: Drops the token that crosses p, and does not renormalise.
  bugs:
  - old: remove[:, 1:] = remove[:, :-1].clone()
    new: pass
  - old: newProbs / torch.sum(newProbs, dim=1, keepdim=True)
    new: newProbs
- exercise: top_p
  file: decoding.py
  kind: subtle
  what: A total of exactly p is not taken as enough.
  bugs:
  - old: cum >= p
    new: cum > p
- exercise: top_p
  file: decoding.py
  kind: subtle
  what: 'Never protects the best token: NaN when it alone reaches p.'
  bugs:
  - old: remove[:, 0] = False
    new: pass
- exercise: next_token_probs
  file: decoding.py
  kind: slip
  what: Does not pass the temperature, and drops the result of top_k.
  bugs:
  - old: softmax_with_temperature(logits, temperature)
    new: softmax_with_temperature(logits)
  - old: dist = top_k(dist, k)
    new: top_k(dist, k)
- exercise: next_token_probs
  file: decoding.py
  kind: idea
  what: Runs top_p on the unfiltered distribution, which undoes top_k.
  bugs:
  - old: top_p(dist, p)
    new: top_p(softmax_with_temperature(logits, temperature), p)
- exercise: next_token_probs
  file: decoding.py
  kind: crash
  what: The argument k is passed by a name that top_k does not have.
  bugs:
  - old: top_k(dist, k)
    new: top_k(dist, top_k=k)
- exercise: next_token_probs
  file: decoding.py
  kind: subtle
  what: elif skips top_p when k is given too.
  bugs:
  - old: 'if p is not None:'
    new: 'elif p is not None:'
- exercise: sample
  file: decoding.py
  kind: slip
  what: Stacks on the wrong axis.
  bugs:
  - old: torch.stack(draws, dim=0)
    new: torch.stack(draws, dim=1)
- exercise: sample
  file: decoding.py
  kind: idea
  what: Applies a softmax to what are already probabilities.
  bugs:
  - old: row.float()
    new: F.softmax(row.float(), dim=0)
- exercise: sample
  file: decoding.py
  kind: subtle
  what: 'Draws without replacement: right only for one sample.'
  bugs:
  - old: ', replacement=True'
    new: ''
