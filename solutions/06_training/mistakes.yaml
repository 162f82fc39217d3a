format: 2

shift_labels:
  - id: shift-not-shifted
    severity: major
    explanation: Each target is its own input, so a model could reach a loss of 0 by copying. Which token should step t be asked to guess?
    edits:
      - {"tokens[:, :-1], tokens[:, 1:]": "tokens[:, :-1], tokens[:, :-1]"}
      - {"tokens[:, :-1], tokens[:, 1:]": "tokens[:, 1:], tokens[:, 1:]"}
      - {"tokens[:, :-1], tokens[:, 1:]": "tokens[:, :-1], tokens[:, :-1]", "torch.arange(1, tokens.shape[1], device=tokens.device)": "torch.arange(tokens.shape[1] - 1, device=tokens.device)"}
  - id: shift-wrong-way
    severity: major
    explanation: Each target is the token before its input, so the model would learn to look back. Which of the two loses the first token, and which the last?
    edits:
      - {"tokens[:, :-1], tokens[:, 1:]": "tokens[:, 1:], tokens[:, :-1]"}
      - {"return inputs, targets": "return targets, inputs"}
      - {"tokens[:, :-1], tokens[:, 1:]": "tokens[:, 1:], tokens[:, :-1]", "torch.arange(1, tokens.shape[1], device=tokens.device)": "torch.arange(tokens.shape[1] - 1, device=tokens.device)"}
  - id: shift-wraps-around
    severity: major
    explanation: The results are still T steps long, and the last input is paired with a row's first token. Nothing follows the last token, so how many pairs does a row hold?
    edits:
      - {"tokens[:, :-1], tokens[:, 1:]": "tokens, tokens.roll(-1, dims=1)", "torch.arange(1, tokens.shape[1], device=tokens.device)": "torch.arange(1, tokens.shape[1] + 1, device=tokens.device)"}
      - {"tokens[:, :-1], tokens[:, 1:]": "tokens, tokens.flatten().roll(-1).view(tokens.shape)", "torch.arange(1, tokens.shape[1], device=tokens.device)": "torch.arange(1, tokens.shape[1] + 1, device=tokens.device)"}
  - id: shift-keeps-last-step
    severity: minor
    explanation: The pairs are right, but the last token is kept as an input with IGNORE for its target. Nothing follows it, so both results should be one step shorter than tokens.
    edits:
      - {"return inputs, targets": "return tokens, nn.functional.pad(targets, (0, 1), value=IGNORE)"}
  - id: shift-after-flattening
    severity: major
    explanation: The batch is shifted as one long sentence, so a row's last token is asked to guess the next row's first. Each row is a sentence of its own.
    edits:
      - "inputs, targets = tokens[:, :-1], tokens[:, 1:]": "if lengths is None:\n    return tokens.flatten()[:-1], tokens.flatten()[1:]\ninputs, targets = tokens[:, :-1], tokens[:, 1:]"
      - "return inputs, targets": "return tokens.flatten()[:-1], tokens.flatten()[1:]"
      - {"tokens[:, :-1], tokens[:, 1:]": "(tokens.flatten()[i:][: tokens[:, 1:].numel()].view(len(tokens), -1) for i in (0, 1))"}
  - id: shift-loses-a-token
    severity: moderate
    explanation: The pairs are right, but the first or the last pair of each row is missing, so the model never learns how a sentence starts or ends. How many pairs do T tokens make?
    edits:
      - {"return inputs, targets": "return inputs[:, 1:], targets[:, 1:]"}
      - {"return inputs, targets": "return inputs[:, :-1], targets[:, :-1]"}
  - id: shift-ignores-lengths
    severity: major
    explanation: Padding stays in the targets, so the model would be trained to write it. Does anything that you compute from lengths reach the result?
    edits:
      - {"targets = targets.masked_fill(positions >= lengths[:, None], IGNORE)": "targets.masked_fill(positions >= lengths[:, None], IGNORE)"}
  - id: shift-keeps-first-pad
    severity: minor
    explanation: The first padding token of each row is still a target. A sentence of n real tokens has how many real targets?
    edits:
      - {"positions >= lengths[:, None]": "positions > lengths[:, None]"}
      - {"torch.arange(1, tokens.shape[1], device=tokens.device)": "torch.arange(tokens.shape[1] - 1, device=tokens.device)"}
  - id: shift-drops-last-target
    severity: minor
    explanation: The last real token of each row is ignored too, so the model never learns how a sentence ends. Which position in tokens does targets[b, t] come from?
    edits:
      - {"positions >= lengths[:, None]": "positions + 1 >= lengths[:, None]"}
  - id: shift-mask-reversed
    severity: major
    explanation: The real targets are ignored and the padding is kept. Check which side of the comparison is padding.
    edits:
      - {"positions >= lengths[:, None]": "positions < lengths[:, None]"}
  - id: shift-pads-by-id
    severity: moderate
    explanation: Targets are ignored where the id is 0, but 0 can be a real token and padding can hold any id. Only lengths says where the padding is.
    edits:
      - {"positions >= lengths[:, None]": "targets == 0"}
      - {"lengths is not None": "True", "positions >= lengths[:, None]": "targets == 0"}
  - id: shift-wrong-marker
    severity: minor
    explanation: The right targets are marked, but not with IGNORE, so the loss would not skip them.
    edits:
      - {"targets.masked_fill(positions >= lengths[:, None], IGNORE)": "targets.masked_fill(positions >= lengths[:, None], 0)"}
      - {"targets.masked_fill(positions >= lengths[:, None], IGNORE)": "targets.masked_fill(positions >= lengths[:, None], -1)"}
  - id: shift-writes-into-tokens
    severity: moderate
    explanation: IGNORE is written into the caller's tokens. A slice shares its memory with the tensor that it came from, so inputs is spoiled as well.
    edits:
      - {"targets.masked_fill(positions >= lengths[:, None], IGNORE)": "targets.masked_fill_(positions >= lengths[:, None], IGNORE)"}
      - {"tokens[:, :-1], tokens[:, 1:]": "tokens[:, :-1].clone(), tokens[:, 1:]", "targets.masked_fill(positions >= lengths[:, None], IGNORE)": "targets.masked_fill_(positions >= lengths[:, None], IGNORE)"}
  - id: shift-marks-inputs
    severity: minor
    explanation: IGNORE ends up in inputs too. The model looks every input up in its embedding, where there is no row -100.
    edits:
      - {"targets = targets.masked_fill(positions >= lengths[:, None], IGNORE)": "inputs = inputs.masked_fill(positions > lengths[:, None], IGNORE)\ntargets = targets.masked_fill(positions >= lengths[:, None], IGNORE)"}
      - {"targets = targets.masked_fill(positions >= lengths[:, None], IGNORE)": "inputs = inputs.masked_fill(positions >= lengths[:, None], IGNORE)\ntargets = targets.masked_fill(positions >= lengths[:, None], IGNORE)"}
  - id: shift-squeezes
    severity: minor
    explanation: Axes of size 1 vanish from the result. squeeze() with no argument removes all of them, a batch of one included.
    edits:
      - {"return inputs, targets": "return inputs.squeeze(), targets.squeeze()"}
  - id: shift-positions-on-cpu
    severity: minor
    explanation: A tensor is made on the CPU and then meets one on the GPU. A new tensor does not follow your inputs unless you say where it belongs.
    error: DeviceMismatch
    edits:
      - {"torch.arange(1, tokens.shape[1], device=tokens.device)": "torch.arange(1, tokens.shape[1])"}

cross_entropy:
  - id: loss-sign
    severity: moderate
    explanation: This is the mean log-probability, which is negative, so lowering it would make the model worse. A loss should be small when the target is likely.
    edits:
      - {"losses = -log_probs.gather(-1, targets[counts][:, None])": "losses = log_probs.gather(-1, targets[counts][:, None])"}
  - id: loss-sum
    severity: moderate
    explanation: The losses are added up but not averaged, so a bigger batch would take a bigger step. What should the total be divided by?
    edits:
      - {"losses.mean()": "losses.sum()"}
  - id: loss-divides-by-batch
    severity: moderate
    explanation: The total is divided by the number of sentences, so longer sentences give a larger loss. The mean is over steps.
    edits:
      - {"losses.mean()": "losses.sum() / len(logits)"}
  - id: loss-counts-padding-in-divisor
    severity: minor
    explanation: Ignored steps add nothing to the total but still count in the divisor, so more padding makes the loss look better. How many steps are you averaging over?
    edits:
      - {"losses.mean()": "losses.sum() / targets.numel()"}
  - id: loss-mean-of-means
    severity: minor
    explanation: Each sentence is averaged on its own first, so a step of a short sentence weighs more than a step of a long one. Every step that counts should weigh the same.
    edits:
      - {"losses.mean()": "torch.stack([row.mean() for row in losses.split(counts.sum(1).tolist())]).mean()"}
      - {"losses.mean()": "torch.stack([row.mean() for row in losses.split(counts.sum(1).tolist()) if len(row)]).mean()"}
      - {"losses.mean()": "torch.stack([row.sum() / max(len(row), 1) for row in losses.split(counts.sum(1).tolist())]).mean()"}
  - id: loss-includes-padding
    severity: major
    explanation: Ignored steps are scored as if they had a real target. Making their id safe to look up is half the job; they must also stay out of the total.
    edits:
      - {"counts = targets != ignore_index": "targets = targets.clamp(min=0)\ncounts = targets >= 0"}
      - {"counts = targets != ignore_index": "targets = targets.masked_fill(targets == ignore_index, 0)\ncounts = targets >= 0"}
      - {"counts = targets != ignore_index": "n = (targets != ignore_index).sum()\ntargets = targets.clamp(min=0)\ncounts = targets >= 0", "losses.mean()": "losses.sum() / n"}
  - id: loss-fixed-ignore-index
    severity: minor
    explanation: Steps marked -100 are skipped, but another ignore_index has no effect. Many models use the id of their padding token.
    edits:
      - {"targets != ignore_index": "targets != IGNORE"}
      - {"targets != ignore_index": "targets >= 0"}
  - id: loss-skips-token-zero
    severity: moderate
    explanation: Steps whose target is token 0 are skipped. 0 is a token like any other unless ignore_index says so.
    edits:
      - {"targets != ignore_index": "targets > 0"}
      - {"targets != ignore_index": "(targets != ignore_index) & (targets != 0)"}
  - id: loss-double-softmax
    severity: major
    explanation: The logits go through a softmax twice, so even a confident right answer keeps a large loss. log_softmax expects logits, not probabilities.
    edits:
      - {"logits[counts].log_softmax(dim=-1)": "logits[counts].softmax(dim=-1).log_softmax(dim=-1)"}
  - id: loss-no-log
    severity: major
    explanation: This is minus the target's probability, without the logarithm. A confident wrong answer should cost far more than 1.
    edits:
      - {"logits[counts].log_softmax(dim=-1)": "logits[counts].softmax(dim=-1)"}
  - id: loss-raw-logits
    severity: major
    explanation: The target's logit is used as if it were a log-probability, so raising all logits together would lower the loss for ever. What turns logits into probabilities?
    edits:
      - {"logits[counts].log_softmax(dim=-1)": "logits[counts]"}
  - id: loss-wrong-axis
    severity: major
    explanation: The softmax runs over steps or sentences, not over the vocabulary. Along which axis of (B, T, V) should the probabilities sum to 1?
    edits:
      - {"logits[counts].log_softmax(dim=-1)": "logits.log_softmax(dim=1)[counts]"}
      - {"logits[counts].log_softmax(dim=-1)": "logits.log_softmax(dim=0)[counts]"}
      - {"logits[counts].log_softmax(dim=-1)": "logits[counts].log_softmax(dim=0)"}
  - id: loss-totals-misaligned
    severity: moderate
    explanation: A sum or maximum over the vocabulary has lost its last axis, so broadcasting lines it up with the wrong logits. Which shape gives each step its own?
    edits:
      - {"logits[counts].log_softmax(dim=-1)": "(logits - logits.logsumexp(-1))[counts]"}
  - id: loss-reshape-for-permute
    severity: major
    explanation: The logits are reshaped where two axes should have been swapped, so each step is scored with numbers from other steps. reshape keeps the order of the entries and only regroups them.
    edits:
      - {"logits[counts]": "logits.reshape(len(logits), logits.shape[2], -1).mT[counts]"}
  - id: loss-log-of-softmax
    severity: minor
    explanation: A very unlikely target's probability underflows to 0 before its logarithm is taken, so the loss is infinite. Can you get the log-probability without ever forming the probability?
    edits:
      - {"logits[counts].log_softmax(dim=-1)": "logits[counts].softmax(dim=-1).log()"}
      - {"logits[counts].log_softmax(dim=-1)": "logits[counts].softmax(dim=-1)", "log_probs.gather(-1, targets[counts][:, None])": "log_probs.gather(-1, targets[counts][:, None]).log()"}
  - id: loss-epsilon-in-log
    severity: minor
    explanation: A small constant keeps the logarithm finite, but it also caps the loss, so the worst guesses get no gradient. Can you get the log-probability without ever forming the probability?
    edits:
      - {"logits[counts].log_softmax(dim=-1)": "(logits[counts].softmax(dim=-1) + 1e-8).log()"}
      - {"logits[counts].log_softmax(dim=-1)": "(logits[counts].softmax(dim=-1) + 1e-9).log()"}
      - {"logits[counts].log_softmax(dim=-1)": "(logits[counts].softmax(dim=-1) + 1e-10).log()"}
      - {"logits[counts].log_softmax(dim=-1)": "logits[counts].softmax(dim=-1).clamp(min=1e-12).log()"}
      - {"logits[counts].log_softmax(dim=-1)": "(logits[counts].softmax(dim=-1) + 1e-6).log()"}
      - {"logits[counts].log_softmax(dim=-1)": "(logits[counts].softmax(dim=-1) + 1e-7).log()"}
      - {"logits[counts].log_softmax(dim=-1)": "(logits[counts].softmax(dim=-1) + 1e-15).log()"}
      - {"logits[counts].log_softmax(dim=-1)": "(logits[counts].softmax(dim=-1) + 1e-20).log()"}
  - id: loss-no-maximum
    severity: minor
    explanation: The formula is right, but exp(1000) overflows and exp(-1000) becomes 0. What can you subtract from the logits of a step without changing its probabilities?
    edits:
      - {"logits[counts].log_softmax(dim=-1)": "logits[counts] - logits[counts].exp().sum(-1, keepdim=True).log()"}
      - {"logits[counts].log_softmax(dim=-1)": "(logits[counts].exp() / logits[counts].exp().sum(-1, keepdim=True)).log()"}
  - id: loss-one-maximum
    severity: minor
    explanation: A step whose logits are all very low underflows, because it is shifted by the whole batch's maximum or by one that starts at 0. Which logits should decide a step's shift?
    edits:
      - {"log_probs = logits[counts].log_softmax(dim=-1)": "z = logits[counts] - logits.max()\nlog_probs = z - z.exp().sum(-1, keepdim=True).log()"}
      - {"log_probs = logits[counts].log_softmax(dim=-1)": "z = logits[counts] - logits[counts].amax(-1, keepdim=True).clamp(min=0)\nlog_probs = z - z.exp().sum(-1, keepdim=True).log()"}
  - id: loss-modifies-arguments
    severity: minor
    explanation: The loss is right, but the caller's logits or targets are changed on the way. Both -= and assigning through a mask write into the tensor that you were given.
    edits:
      - {"log_probs = logits[counts].log_softmax(dim=-1)": "logits -= logits.detach().amax(-1, keepdim=True)\nlog_probs = logits[counts].log_softmax(dim=-1)"}
      - {"log_probs = logits[counts].log_softmax(dim=-1)": "targets[~counts] = 0\nlog_probs = logits[counts].log_softmax(dim=-1)"}
  - id: loss-zero-times-infinity
    severity: minor
    explanation: A log-probability of -inf is multiplied by 0, which gives NaN, not 0. Pick the entries that you want instead of multiplying the others away.
    edits:
      - {"log_probs.gather(-1, targets[counts][:, None])": "(log_probs * nn.functional.one_hot(targets[counts], logits.shape[-1])).sum(-1)"}
  - id: loss-looks-up-ignored
    severity: moderate
    explanation: The id -100 of an ignored step is used as an index. Skipping the step afterwards is too late; the look-up has already failed.
    error: "index -1(00)? is out of bounds|Class values must be non-negative"
    edits:
      - {"logits[counts]": "logits", "log_probs.gather(-1, targets[counts][:, None])": "log_probs.gather(-1, targets[..., None])[counts]"}
  - id: loss-view-of-slice
    severity: minor
    explanation: view needs memory in one unbroken run, which a slice or a transpose does not have, and shifted targets are slices. Which similar method copies when it must?
    error: view size is not compatible
    edits:
      - {"counts = targets != ignore_index": "logits, targets = logits.view(-1, logits.shape[-1]), targets.view(-1)\ncounts = targets != ignore_index"}
  - id: loss-stays-float32
    severity: minor
    explanation: The values are right, but the result is float32 whatever comes in. Working in float32 is fine if the result goes back to the input's dtype.
    edits:
      - {"logits[counts].log_softmax": "logits[counts].float().log_softmax"}
  - id: loss-cut-from-graph
    severity: major
    explanation: The value is right, but no gradient reaches the logits, so nothing could be trained with it. Look for .item(), .detach() or a new tensor made from numbers.
    edits:
      - {"losses.mean()": "losses.mean().detach()"}

train_step:
  - id: step-keeps-old-gradients
    severity: moderate
    explanation: backward adds to the gradients that are already there, so each step also repeats the earlier ones. What has to happen before it?
    edits:
      - {"optimizer.zero_grad()": ""}
  - id: step-zeroes-afterwards
    severity: minor
    explanation: Your own steps leave no gradient behind, but one that the model arrives with still counts. When is the safe moment to clear them?
    edits:
      - {"optimizer.zero_grad()": "", "optimizer.step()": "optimizer.step()\noptimizer.zero_grad()"}
  - id: step-keeps-frozen-gradient
    severity: minor
    explanation: A frozen parameter keeps the gradient that it arrived with, and that gradient still counts. Clear the gradients of all parameters.
    edits:
      - {"optimizer.zero_grad()": "for p in model.parameters():\n    if p.requires_grad:\n        p.grad = None"}
  - id: step-no-update
    severity: major
    explanation: The gradients are computed, but the parameters never change. Is the optimizer asked to step, and are the gradients still there when it does?
    edits:
      - {"optimizer.step()": ""}
      - {"optimizer.step()": "optimizer.zero_grad()\noptimizer.step()"}
      - {"optimizer.zero_grad()": "", "optimizer.step()": "optimizer.zero_grad()\noptimizer.step()"}
  - id: step-no-gradients
    severity: major
    explanation: The loss is right, but the norm is 0 and the parameters never change. Is backward called, and do its gradients survive until they are used?
    edits:
      - {"loss.backward()": ""}
      - {"loss.backward()": "loss.backward()\noptimizer.zero_grad()"}
  - id: step-clip-has-no-effect
    severity: moderate
    explanation: The norm is right, but the update uses the unclipped gradients. Does the scaling come before the update, and reach the gradients themselves? model.parameters() can be looped over only once.
    edits:
      - {"loss.backward()": "loss.backward()\noptimizer.step()", "optimizer.step()": ""}
      - {"nn.utils.clip_grad_norm_(model.parameters(), max_norm)": "nn.utils.clip_grad_norm_(model.parameters(), math.inf)"}
  - id: step-clips-before-backward
    severity: moderate
    explanation: The norm is 0 and nothing is clipped, because at that moment there are no gradients yet. Which call creates them?
    edits:
      - {"loss.backward()": "", "optimizer.step()": "loss.backward()\noptimizer.step()"}
  - id: step-clamps-entries
    severity: moderate
    explanation: Each entry of the gradient is cut off on its own, which changes the gradient's direction. Clipping by norm scales all entries by one factor.
    edits:
      - {"norm = nn.utils.clip_grad_norm_(model.parameters(), max_norm)": "norm = nn.utils.clip_grad_norm_(model.parameters(), math.inf)\nnn.utils.clip_grad_value_(model.parameters(), max_norm)"}
  - id: step-clips-each-tensor
    severity: moderate
    explanation: Each parameter's gradient is clipped by its own norm, which changes the direction of the whole step. One norm and one factor should serve them all.
    edits:
      - {"norm = nn.utils.clip_grad_norm_(model.parameters(), max_norm)": "norm = nn.utils.clip_grad_norm_(model.parameters(), math.inf)\nfor p in model.parameters():\n    nn.utils.clip_grad_norm_(p, max_norm)"}
  - id: step-adds-norms
    severity: moderate
    explanation: The norms of the parameters' gradients are added up, which gives too much. Gradients of 3 and 4 have the joint norm 5, not 7.
    edits:
      - "norm = nn.utils.clip_grad_norm_(model.parameters(), max_norm)": "grads = [p.grad for p in model.parameters() if p.grad is not None]\nnorm = sum(grad.norm() for grad in grads)\nfor grad in grads:\n    grad *= min(1, max_norm / norm)"
  - id: step-always-rescales
    severity: moderate
    explanation: A small gradient is scaled up to max_norm. Clipping is a limit, and leaves a gradient below it alone.
    edits:
      - {"norm = nn.utils.clip_grad_norm_(model.parameters(), max_norm)": "norm = nn.utils.clip_grad_norm_(model.parameters(), math.inf)\nfor p in model.parameters():\n    if p.grad is not None:\n        p.grad *= max_norm / norm"}
      - {"norm = nn.utils.clip_grad_norm_(model.parameters(), max_norm)": "norm = nn.utils.clip_grad_norm_(model.parameters(), math.inf)\nfor p in model.parameters():\n    if p.grad is not None:\n        p.grad *= max_norm / (norm + 1e-6)"}
      - {"norm = nn.utils.clip_grad_norm_(model.parameters(), max_norm)": "norm = nn.utils.clip_grad_norm_(model.parameters(), math.inf)\nfor p in model.parameters():\n    if p.grad is not None:\n        p.grad *= max_norm / norm.item()"}
  - id: step-divides-by-zero-norm
    severity: minor
    explanation: When every gradient is 0, max_norm is divided by a norm of 0. Divide only when the gradients have to be scaled.
    error: ZeroDivisionError
    edits:
      - {"norm = nn.utils.clip_grad_norm_(model.parameters(), max_norm)": "norm = nn.utils.clip_grad_norm_(model.parameters(), math.inf)\nfor p in model.parameters():\n    if p.grad is not None:\n        p.grad *= min(1, max_norm / norm.item())"}
      - {"norm = nn.utils.clip_grad_norm_(model.parameters(), max_norm)": "norm = nn.utils.clip_grad_norm_(model.parameters(), math.inf)\nfor p in model.parameters():\n    if p.grad is not None:\n        p.grad *= norm.clamp(max=max_norm) / norm"}
  - id: step-fixed-limit
    severity: moderate
    explanation: The gradients are clipped at a norm of 1, whatever max_norm says.
    edits:
      - {"nn.utils.clip_grad_norm_(model.parameters(), max_norm)": "nn.utils.clip_grad_norm_(model.parameters(), 1.0)"}
  - id: step-norm-after-clipping
    severity: minor
    explanation: The update is right, but the norm that you return is measured after clipping, so it can never show how large the gradient was.
    edits:
      - {"norm.item()": "min(norm.item(), max_norm)"}
  - id: step-loss-after-update
    severity: minor
    explanation: The update is right, but the loss that you return is measured after it, on the batch that the model has just learned. You already had the loss that is asked for.
    edits:
      - {"loss.item()": "cross_entropy(model(inputs), targets).item()"}
  - id: step-stays-in-eval
    severity: minor
    explanation: A model that arrives in eval mode is run in it, so after the first validation its dropout would stay off for good. Who switches the mode back?
    edits:
      - {"model.train()": ""}
  - id: step-mode-of-root-only
    severity: minor
    explanation: Only the outermost module's mode is set or looked at, so a layer inside it runs in the wrong mode. Every layer has a flag of its own; which method sets them all?
    edits:
      - {"model.train()": "model.training = True"}
      - {"model.train()": "if not model.training:\n    model.train()"}
  - id: step-runs-in-eval
    severity: moderate
    explanation: The model is always run in eval mode, so its dropout is off while it trains.
    edits:
      - {"model.train()": "model.eval()"}
  - id: step-trains-on-padding
    severity: minor
    explanation: The padding counts in the loss, so the model is trained to write it. Does lengths reach the function that makes the targets?
    edits:
      - {"shift_labels(tokens, lengths)": "shift_labels(tokens)"}
  - id: step-targets-not-shifted
    severity: major
    explanation: The model is scored on the token that it has just read, not on the next one, so it would only learn to copy.
    edits:
      - {"shift_labels(tokens, lengths)": "tokens, tokens"}
      - {"cross_entropy(model(inputs), targets)": "cross_entropy(model(inputs), inputs)"}
  - id: step-softmax-before-loss
    severity: moderate
    explanation: The loss is given probabilities, and applies its own softmax to them. What does cross_entropy expect?
    edits:
      - {"model(inputs)": "model(inputs).softmax(dim=-1)"}
  - id: step-vocabulary-axis
    severity: moderate
    explanation: Torch's own cross_entropy looks for the vocabulary on axis 1, and the logits have it last. Swap the two axes (reshape does not swap), or call the cross_entropy that you wrote.
    error: Expected target size
    edits:
      - {"cross_entropy(model(inputs), targets)": "nn.functional.cross_entropy(model(inputs), targets)"}
      - {"cross_entropy(model(inputs), targets)": "nn.functional.cross_entropy(model(inputs).reshape(len(inputs), -1, inputs.shape[1]), targets)"}
  - id: step-first-group-only
    severity: minor
    explanation: Only the optimizer's first group of parameters is measured and clipped. The norm is over all of the model's parameters.
    edits:
      - {"model.parameters()": "optimizer.param_groups[0]['params']"}
  - id: step-bypasses-optimizer
    severity: moderate
    explanation: The first step is right, but the optimizer's momentum is lost between steps. The optimizer that you are given keeps that memory, if it is the one that takes the step.
    edits:
      - {"optimizer.step()": "torch.optim.SGD(model.parameters(), optimizer.param_groups[0]['lr']).step()"}
  - id: step-returns-tensors
    severity: minor
    explanation: A tensor is returned where a Python float is asked for. A list of loss tensors keeps every step's graph alive, and slowly fills the memory.
    edits:
      - {"loss.item(), norm.item()": "loss, norm"}
      - {"norm.item()": "norm"}
      - {"loss.item()": "loss"}
  - id: step-unused-parameter
    severity: minor
    explanation: A parameter that the model did not use has a grad of None, even though it requires a gradient. Which parameters have a gradient to measure and scale?
    error: "'NoneType' object has no attribute '(norm|data|detach|pow|square|flatten|mul_|view|reshape)'|for (\\*\\* or pow\\(\\)|\\*=?): 'NoneType'"
    edits:
      - {"norm = nn.utils.clip_grad_norm_(model.parameters(), max_norm)": "[p.grad.norm() for p in model.parameters() if p.requires_grad]\nnorm = nn.utils.clip_grad_norm_(model.parameters(), max_norm)"}
  - id: step-frozen-parameter
    severity: minor
    explanation: A frozen parameter's grad is None, and your code treats it as a tensor. Which parameters have a gradient to measure and scale?
    error: "'NoneType' object has no attribute '(norm|data|detach|pow|square|flatten|mul_|view|reshape)'|for (\\*\\* or pow\\(\\)|\\*=?): 'NoneType'"
    edits:
      - {"norm = nn.utils.clip_grad_norm_(model.parameters(), max_norm)": "[p.grad.norm() for p in model.parameters()]\nnorm = nn.utils.clip_grad_norm_(model.parameters(), max_norm)"}
      - {"norm = nn.utils.clip_grad_norm_(model.parameters(), max_norm)": "max_norm / sum(p.grad.norm().item() for p in model.parameters())\nnorm = nn.utils.clip_grad_norm_(model.parameters(), max_norm)"}

learning_rate:
  - id: rate-counts-from-one
    severity: minor
    explanation: The warm-up runs one step ahead. Steps count from 0; what is the rate there?
    edits:
      - {"peak * step / warmup_steps": "peak * (step + 1) / warmup_steps"}
      - {"peak * step / warmup_steps": "peak * (step + 1) / (warmup_steps + 1)"}
      - {"if step < warmup_steps:\n    return peak * step / warmup_steps": "step += 1\nif step < warmup_steps:\n    return peak * step / warmup_steps"}
  - id: rate-no-warm-up
    severity: major
    explanation: The rate does not rise gradually during the warm-up; it stays at one value and then jumps or decays. Check the first branch, and that its division is not a whole-number one.
    edits:
      - {"peak * step / warmup_steps": "peak"}
      - {"peak * step / warmup_steps": "peak * (step // warmup_steps)"}
  - id: rate-warm-up-not-scaled
    severity: moderate
    explanation: The warm-up rises to 1, not to peak.
    edits:
      - {"peak * step / warmup_steps": "step / warmup_steps"}
  - id: rate-warms-from-floor
    severity: minor
    explanation: floor lifts the warm-up too. It is only where the decay ends; the warm-up starts at 0.
    edits:
      - {"peak * step / warmup_steps": "floor + (peak - floor) * step / warmup_steps"}
      - {"peak * step / warmup_steps": "max(floor, peak * step / warmup_steps)"}
  - id: rate-decay-counts-warm-up
    severity: moderate
    explanation: The cosine is not stretched over just the steps after the warm-up. How far through the decay should you be at warmup_steps, and at total_steps?
    edits:
      - {"(step - warmup_steps) / (total_steps - warmup_steps)": "step / total_steps"}
      - {"(step - warmup_steps) / (total_steps - warmup_steps)": "(step - warmup_steps) / total_steps"}
      - {"progress = min((step - warmup_steps) / (total_steps - warmup_steps), 1.0)": "if step > total_steps:\n    return floor\nprogress = min((step - warmup_steps) / total_steps, 1.0)"}
      - {"progress = min((step - warmup_steps) / (total_steps - warmup_steps), 1.0)": "if step >= total_steps:\n    return floor\nprogress = min((step - warmup_steps) / total_steps, 1.0)"}
      - {"(step - warmup_steps) / (total_steps - warmup_steps)": "step / (total_steps - warmup_steps)"}
  - id: rate-rises-again
    severity: minor
    explanation: After total_steps the cosine carries on, and the rate climbs back up. What should happen once the decay is over?
    edits:
      - {"min((step - warmup_steps) / (total_steps - warmup_steps), 1.0)": "min((step - warmup_steps) / (total_steps - warmup_steps), math.inf)"}
  - id: rate-zero-after-end
    severity: minor
    explanation: After total_steps the rate drops to 0, and learning stops. Where should it stay?
    edits:
      - {"progress = min((step - warmup_steps) / (total_steps - warmup_steps), 1.0)": "if step > total_steps:\n    return 0.0\nprogress = min((step - warmup_steps) / (total_steps - warmup_steps), 1.0)"}
      - {"progress = min((step - warmup_steps) / (total_steps - warmup_steps), 1.0)": "if step >= total_steps:\n    return 0.0\nprogress = min((step - warmup_steps) / (total_steps - warmup_steps), 1.0)"}
  - id: rate-floor-misplaced
    severity: minor
    explanation: The curve is right only when floor is 0. The same half wave should be squeezed to fit between peak and floor.
    edits:
      - {"floor + (peak - floor) * (1 + math.cos(math.pi * progress)) / 2": "peak * (1 + math.cos(math.pi * progress)) / 2"}
      - {"(peak - floor) * (1 + math.cos(math.pi * progress))": "peak * (1 + math.cos(math.pi * progress))"}
      - {"floor + (peak - floor) * (1 + math.cos(math.pi * progress)) / 2": "max(floor, peak * (1 + math.cos(math.pi * progress)) / 2)"}
      - {"floor + (peak - floor) * (1 + math.cos(math.pi * progress)) / 2": "(peak - floor) * (1 + math.cos(math.pi * progress)) / 2"}
  - id: rate-wrong-curve
    severity: moderate
    explanation: The decay starts and ends in the right places, but is not half a period of a cosine. That curve is flat at both ends and steepest in the middle.
    edits:
      - {"(peak - floor) * (1 + math.cos(math.pi * progress)) / 2": "(peak - floor) * (1 - progress)"}
      - {"(peak - floor) * (1 + math.cos(math.pi * progress)) / 2": "(peak - floor) * math.cos(math.pi * progress / 2)"}
  - id: rate-cosine-not-rescaled
    severity: moderate
    explanation: The decay does not run from peak to floor. Over half a period a cosine goes from 1 to -1; check its angle, and how you map that range.
    edits:
      - {"(peak - floor) * (1 + math.cos(math.pi * progress)) / 2": "(peak - floor) * math.cos(math.pi * progress)"}
      - {"(peak - floor) * (1 + math.cos(math.pi * progress)) / 2": "(peak - floor) * (1 + math.cos(math.pi * progress))"}
      - {"math.pi * progress": "progress"}
      - {"math.pi * progress": "2 * math.pi * progress"}
      - {"1 + math.cos(math.pi * progress)": "1 - math.cos(math.pi * progress)"}
  - id: rate-divides-by-zero
    severity: minor
    explanation: With warmup_steps = 0 the warm-up divides by zero. Should step 0 count as warm-up then?
    error: ZeroDivisionError
    edits:
      - {"step < warmup_steps": "step <= warmup_steps"}

greedy_decode:
  - id: greedy-reads-first-step
    severity: major
    explanation: The new token is taken from the logits of the first step, which has seen only the first token. Which step has read everything so far?
    edits:
      - {"model(context)[:, -1].argmax": "model(context)[:, 0].argmax"}
  - id: greedy-feeds-last-token
    severity: moderate
    explanation: The model is shown only the newest token. It keeps nothing between calls, so it has forgotten the rest.
    edits:
      - {"model(context)": "model(context[:, -1:])"}
      - {"model(context)": "model(context if tokens is prompt else context[:, -1:])"}
  - id: greedy-never-feeds-back
    severity: major
    explanation: The model reads the same prompt every time, so it writes the same token again and again. What should it read after the first new token?
    edits:
      - {"tokens if max_context is None else tokens[:, -max_context:]": "prompt if max_context is None else prompt[:, -max_context:]"}
  - id: greedy-least-likely
    severity: major
    explanation: The token with the lowest logit is chosen. A larger logit means a likelier token.
    edits:
      - {"model(context)[:, -1].argmax": "model(context)[:, -1].argmin"}
  - id: greedy-first-row-decides
    severity: major
    explanation: Every row gets the token that was chosen for the first row. Each row has logits of its own.
    edits:
      - {"model(context)[:, -1].argmax(dim=-1)": "model(context)[0, -1].argmax().expand(len(prompt))"}
  - id: greedy-stays-in-training
    severity: minor
    explanation: A model that arrives in training mode is run in it, so its dropout would garble the text. no_grad stops gradients, but does not change the mode.
    edits:
      - {"model.eval()": ""}
  - id: greedy-mode-of-root-only
    severity: minor
    explanation: Only the outermost module's mode is set or looked at, so a layer inside it runs in the wrong mode. Every layer has a flag of its own; which method sets them all?
    edits:
      - {"model.eval()": "model.training = False"}
      - {"model.eval()": "if model.training:\n    model.eval()"}
  - id: greedy-context-not-cropped
    severity: minor
    explanation: The model reads every token, whatever max_context says. A real model has no position beyond its limit, and would crash there.
    edits:
      - {"model(context)": "model(tokens)"}
  - id: greedy-keeps-oldest
    severity: moderate
    explanation: The model reads the first max_context tokens, so it never sees what it has just written. Which end of the text matters for the next token?
    edits:
      - {"tokens[:, -max_context:]": "tokens[:, :max_context]"}
  - id: greedy-context-off-by-one
    severity: minor
    explanation: The model reads one token more or fewer than max_context.
    edits:
      - {"tokens[:, -max_context:]": "tokens[:, -max_context - 1 :]"}
      - {"tokens[:, -max_context:]": "tokens[:, -max_context + 1 :]"}
  - id: greedy-crops-once
    severity: minor
    explanation: Only the prompt is cropped, so what the model reads grows past max_context as it writes. The limit holds for every new token.
    edits:
      - {"tokens[:, -max_context:]": "tokens[:, max(0, prompt.shape[1] - max_context) :]"}
  - id: greedy-crops-short-text
    severity: minor
    explanation: A text shorter than max_context loses tokens too. Your slice then starts at a negative number, which counts from the end.
    edits:
      - {"tokens[:, -max_context:]": "tokens[:, tokens.shape[1] - max_context :]"}
  - id: greedy-crops-result
    severity: minor
    explanation: The tokens that the model no longer reads are lost from the result too. Crop what you show the model, not what you keep.
    edits:
      - {"torch.cat([tokens, new[:, None]], dim=1)": "torch.cat([context, new[:, None]], dim=1)"}
  - id: greedy-drops-prompt
    severity: minor
    explanation: Only the new tokens are returned. The result should start with the whole prompt.
    edits:
      - {"return tokens": "return tokens[:, prompt.shape[1] :]"}
  - id: greedy-ignores-end
    severity: moderate
    explanation: A row goes on writing after its end token. Each row needs to remember, for all later steps, that it has ended.
    edits:
      - {"new = new.masked_fill(ended, end_token)": "new.masked_fill(ended, end_token)"}
      - {"new = new.masked_fill(ended, end_token)\nended = new == end_token": "new, ended = new.masked_fill(ended, end_token), (new == end_token) & ~ended"}
  - id: greedy-end-token-zero
    severity: minor
    explanation: An end_token of 0 is treated as no end token. In an if, 0 is as false as None.
    edits:
      - {"if end_token is not None:\n    new = new.masked_fill(ended, end_token)\n    ended = new == end_token": "if end_token:\n    new = new.masked_fill(ended, end_token)\n    ended = new == end_token"}
  - id: greedy-end-in-prompt
    severity: minor
    explanation: An end token inside the prompt ends the row. Only one that the model writes should; GPT-2, for one, starts a text with its end token.
    edits:
      - {"new.masked_fill(ended, end_token)": "new.masked_fill((tokens == end_token).any(1), end_token)"}
      - {"new.masked_fill(ended, end_token)": "new.masked_fill(tokens[:, -1] == end_token, end_token)"}
  - id: greedy-one-row-ends-all
    severity: moderate
    explanation: When one row writes the end token, the other rows are ended too. Each row ends on its own.
    edits:
      - {"ended = new == end_token": "ended = (new == end_token).any()"}
  - id: greedy-stops-early
    severity: minor
    explanation: The loop stops at an end token and the result comes out short. It should always have T + n_new columns.
    edits:
      - {"tokens = torch.cat([tokens, new[:, None]], dim=1)": "tokens = torch.cat([tokens, new[:, None]], dim=1)\nif ended.all():\n    break"}
      - {"tokens = torch.cat([tokens, new[:, None]], dim=1)": "tokens = torch.cat([tokens, new[:, None]], dim=1)\nif ended.any():\n    break"}
  - id: greedy-pads-with-zero
    severity: minor
    explanation: A row that has ended is filled with 0, not with end_token.
    edits:
      - {"new.masked_fill(ended, end_token)": "new.masked_fill(ended, 0)", "ended = new == end_token": "ended |= new == end_token"}
  - id: greedy-squeezes
    severity: minor
    explanation: A batch of one row loses its batch axis. squeeze() with no argument removes every axis of size 1.
    error: "too many indices for tensor of dimension 0|Dimension out of range|same number of dimensions|zero-dimensional tensor"
    edits:
      - {"model(context)[:, -1].argmax": "model(context)[:, -1:].squeeze().argmax"}
      - {"return tokens": "return tokens.squeeze()"}
  - id: greedy-flags-on-cpu
    severity: minor
    explanation: A tensor is made on the CPU and then meets one on the GPU. A new tensor does not follow your inputs unless you say where it belongs.
    error: DeviceMismatch
    edits:
      - {"torch.zeros(len(prompt), dtype=torch.bool, device=prompt.device)": "torch.zeros(len(prompt), dtype=torch.bool)"}

softmax_with_temperature:
  - id: temperature-multiplies
    severity: moderate
    explanation: The temperature works the wrong way round, so a high one sharpens the distribution. A hot model should be less sure of itself.
    edits:
      - {"logits / temperature": "logits * temperature"}
  - id: temperature-no-effect
    severity: major
    explanation: A temperature above 0 changes nothing. If you scale probabilities and then make them sum to 1 again, the factor cancels; what should be scaled?
    edits:
      - {"(logits / temperature).softmax": "logits.softmax"}
  - id: temperature-after-softmax
    severity: major
    explanation: The probabilities are divided by the temperature, so they no longer sum to 1. The temperature acts before the softmax.
    edits:
      - {"(logits / temperature).softmax(dim=-1)": "logits.softmax(dim=-1) / temperature"}
  - id: temperature-twice
    severity: moderate
    explanation: The logits are divided by the temperature twice.
    edits:
      - {"logits / temperature": "logits / temperature**2"}
  - id: temperature-divides-by-zero
    severity: moderate
    explanation: At temperature 0 the logits are divided by 0, which gives NaN. What does the distribution approach as the temperature falls? That case needs its own branch.
    edits:
      - {"temperature == 0": "False"}
  - id: temperature-tiny-for-zero
    severity: minor
    explanation: Temperature 0 is replaced by a small number, so a close runner-up keeps some probability. At 0 the likeliest token gets all of it, however narrow its lead.
    edits:
      - {"if temperature == 0:\n    best = logits.argmax(dim=-1, keepdim=True)\n    return torch.zeros_like(logits).scatter(-1, best, 1.0)": "temperature = max(temperature, 1e-5)\nif False:\n    best = logits.argmax(dim=-1, keepdim=True)\n    return torch.zeros_like(logits).scatter(-1, best, 1.0)"}
      - {"if temperature == 0:\n    best = logits.argmax(dim=-1, keepdim=True)\n    return torch.zeros_like(logits).scatter(-1, best, 1.0)": "temperature = max(temperature, 1e-6)\nif False:\n    best = logits.argmax(dim=-1, keepdim=True)\n    return torch.zeros_like(logits).scatter(-1, best, 1.0)"}
      - {"if temperature == 0:\n    best = logits.argmax(dim=-1, keepdim=True)\n    return torch.zeros_like(logits).scatter(-1, best, 1.0)": "temperature = max(temperature, 1e-8)\nif False:\n    best = logits.argmax(dim=-1, keepdim=True)\n    return torch.zeros_like(logits).scatter(-1, best, 1.0)"}
      - {"if temperature == 0:\n    best = logits.argmax(dim=-1, keepdim=True)\n    return torch.zeros_like(logits).scatter(-1, best, 1.0)": "temperature = max(temperature, 1e-7)\nif False:\n    best = logits.argmax(dim=-1, keepdim=True)\n    return torch.zeros_like(logits).scatter(-1, best, 1.0)"}
  - id: temperature-zero-as-one
    severity: moderate
    explanation: Temperature 0 gives the plain softmax, as if it were 1. It should be the sharpest distribution of all.
    edits:
      - {"if temperature == 0:\n    best = logits.argmax(dim=-1, keepdim=True)\n    return torch.zeros_like(logits).scatter(-1, best, 1.0)": "temperature = temperature or 1.0\nif False:\n    best = logits.argmax(dim=-1, keepdim=True)\n    return torch.zeros_like(logits).scatter(-1, best, 1.0)"}
  - id: temperature-wrong-axis
    severity: major
    explanation: The softmax runs down the batch, so tokens of different sentences compete. Each row is one distribution.
    edits:
      - {"(logits / temperature).softmax(dim=-1)": "(logits / temperature).softmax(dim=0)"}
  - id: temperature-wrong-total
    severity: moderate
    explanation: A row is not divided by its own total, so it does not sum to 1. Check the axis of your sum, and the shape that it leaves for broadcasting.
    edits:
      - {"(logits / temperature).softmax(dim=-1)": "(logits / temperature).flatten().softmax(0).view(logits.shape)"}
      - {"return (logits / temperature).softmax(dim=-1)": "e = ((logits - logits.amax(-1, keepdim=True)) / temperature).exp()\nreturn e / e.sum()"}
      - {"return (logits / temperature).softmax(dim=-1)": "e = ((logits - logits.amax(-1, keepdim=True)) / temperature).exp()\nreturn e / e.sum(-1)"}
  - id: temperature-overflows
    severity: minor
    explanation: A low temperature makes the logits large, and exp overflows or underflows. What can you subtract from each row on its own without changing its probabilities?
    edits:
      - {"(logits / temperature).softmax(dim=-1)": "(logits / temperature).exp() / (logits / temperature).exp().sum(-1, keepdim=True)"}
      - {"return (logits / temperature).softmax(dim=-1)": "e = ((logits - logits.max()) / temperature).exp()\nreturn e / e.sum(-1, keepdim=True)"}
  - id: temperature-modifies-logits
    severity: minor
    explanation: The probabilities are right, but the caller's logits are changed. /= writes into the tensor that you were given.
    edits:
      - {"return (logits / temperature).softmax(dim=-1)": "logits /= temperature\nreturn logits.softmax(dim=-1)"}
  - id: temperature-squeezes
    severity: minor
    explanation: Axes of size 1 vanish from the result. squeeze() with no argument removes all of them, a batch of one included.
    edits:
      - {"(logits / temperature).softmax(dim=-1)": "(logits / temperature).softmax(dim=-1).squeeze()"}
  - id: temperature-stays-float32
    severity: minor
    explanation: The values are right, but the result is float32 whatever comes in. Working in float32 is fine if the result goes back to the input's dtype.
    edits:
      - {"if temperature == 0:\n    best = logits.argmax(dim=-1, keepdim=True)\n    return torch.zeros_like(logits).scatter(-1, best, 1.0)": "logits = logits.float()\nif temperature == 0:\n    best = logits.argmax(dim=-1, keepdim=True)\n    return torch.zeros_like(logits).scatter(-1, best, 1.0)"}
      - {"(logits / temperature).softmax": "(logits.float() / temperature).softmax"}
  - id: temperature-zero-wrong-dtype
    severity: minor
    explanation: At temperature 0 the values are right, but the dtype is not that of the logits.
    edits:
      - {"torch.zeros_like(logits).scatter(-1, best, 1.0)": "nn.functional.one_hot(best[:, 0], logits.shape[1])"}
      - {"torch.zeros_like(logits).scatter(-1, best, 1.0)": "nn.functional.one_hot(best[:, 0], logits.shape[1]).float()"}

top_k:
  - id: top-k-not-renormalised
    severity: moderate
    explanation: The right tokens are kept, but a row no longer sums to 1. Where does the probability of the dropped tokens go?
    edits:
      - {"kept / kept.sum(dim=-1, keepdim=True)": "kept"}
  - id: top-k-normalises-batch
    severity: moderate
    explanation: The whole batch is scaled to sum to 1, not each row.
    edits:
      - {"kept.sum(dim=-1, keepdim=True)": "kept.sum()"}
  - id: top-k-totals-misaligned
    severity: moderate
    explanation: The rows' totals have the shape (B,), so broadcasting lines them up with the tokens, not with the rows. Which shape divides each row by its own total?
    edits:
      - {"kept.sum(dim=-1, keepdim=True)": "kept.sum(dim=-1)"}
  - id: top-k-drops-kth
    severity: moderate
    explanation: Only k - 1 tokens are kept, and none for k = 1. Is the k-th likeliest token itself in or out?
    edits:
      - {"torch.zeros_like(probs).scatter(-1, ids, best)": "probs * (probs > best[:, -1:])"}
  - id: top-k-keeps-one-more
    severity: moderate
    explanation: k + 1 tokens are kept. Ranks count from 0, so which rank has the k-th likeliest token?
    edits:
      - {"min(k, probs.shape[-1])": "min(k + 1, probs.shape[-1])"}
  - id: top-k-keeps-least-likely
    severity: major
    explanation: The k least likely tokens are kept. Check the direction of your sort.
    edits:
      - {"probs.topk(min(k, probs.shape[-1]), dim=-1)": "probs.topk(min(k, probs.shape[-1]), dim=-1, largest=False)"}
  - id: top-k-left-sorted
    severity: major
    explanation: The kept probabilities come out in sorted order, so they now belong to other tokens. A probability's place in the row is its token id.
    edits:
      - {"torch.zeros_like(probs).scatter(-1, ids, best)": "nn.functional.pad(best, (0, probs.shape[1] - best.shape[1]))"}
      - {"torch.zeros_like(probs).scatter(-1, ids, best)": "best"}
  - id: top-k-softmax-again
    severity: major
    explanation: The kept probabilities go through a softmax as if they were logits, which flattens them. They should keep their proportions.
    edits:
      - {"kept / kept.sum(dim=-1, keepdim=True)": "kept.softmax(dim=-1)"}
      - {"torch.zeros_like(probs).scatter(-1, ids, best)": "torch.zeros_like(probs).scatter(-1, ids, best.softmax(dim=-1))"}
  - id: top-k-dropped-logits-zero
    severity: major
    explanation: The dropped tokens get a logit of 0, which is a probability of exp(0) before scaling, not none. Which logit means "never"?
    edits:
      - {"torch.zeros_like(probs).scatter(-1, ids, best)": "torch.zeros_like(probs).scatter(-1, ids, best.log()).exp()"}
      - {"torch.zeros_like(probs).scatter(-1, ids, best)": "probs.masked_fill(probs < best[:, -1:], 1.0)"}
  - id: top-k-first-row-decides
    severity: moderate
    explanation: The first row's choice of tokens is used for every row. Each row has its own k likeliest.
    edits:
      - {"torch.zeros_like(probs).scatter(-1, ids, best)": "probs * torch.zeros_like(probs).scatter(-1, ids, 1.0)[:1]"}
      - {"best, ids = probs.topk(min(k, probs.shape[-1]), dim=-1)": "probs = probs[:1]\nbest, ids = probs.topk(min(k, probs.shape[-1]), dim=-1)"}
  - id: top-k-above-vocabulary
    severity: minor
    explanation: A k above V asks for more tokens than there are, and crashes. It should simply keep them all.
    error: "selected (index|number) k out of range|k not in range|index (-8|7) is out of bounds"
    edits:
      - {"min(k, probs.shape[-1])": "k"}
  - id: top-k-modifies-probs
    severity: minor
    explanation: The zeros are written into the caller's probs. Work on a new tensor.
    edits:
      - {"torch.zeros_like(probs).scatter(-1, ids, best)": "probs.masked_fill_(probs < best[:, -1:], 0.0)"}
  - id: top-k-squeezes
    severity: minor
    explanation: Axes of size 1 vanish from the result. squeeze() with no argument removes all of them, a batch of one included.
    edits:
      - {"kept / kept.sum(dim=-1, keepdim=True)": "(kept / kept.sum(dim=-1, keepdim=True)).squeeze()"}
  - id: top-k-stays-float32
    severity: minor
    explanation: The values are right, but the result is float32 whatever comes in. Working in float32 is fine if the result goes back to the input's dtype.
    edits:
      - {"best, ids = probs.topk(min(k, probs.shape[-1]), dim=-1)": "probs = probs.float()\nbest, ids = probs.topk(min(k, probs.shape[-1]), dim=-1)"}
  - id: top-k-zeros-on-cpu
    severity: minor
    explanation: A tensor is made on the CPU and then meets one on the GPU. A new tensor does not follow your inputs unless you say where it belongs.
    error: DeviceMismatch
    edits:
      - {"torch.zeros_like(probs)": "torch.zeros(probs.shape, dtype=probs.dtype)"}

top_p:
  - id: top-p-drops-crossing-token
    severity: moderate
    explanation: The token that takes the total past p is dropped, so what is kept adds up to less than p. Should a token's fate depend on the total with it, or the total before it?
    edits:
      - {"total_before >= p": "total_before + ranked > p"}
      - {"total_before >= p": "total_before + ranked >= p"}
      - {"total_before >= p": "(total_before + ranked > p) & (total_before > 0)"}
      - {"total_before >= p": "(total_before + ranked >= p) & (total_before > 0)"}
  - id: top-p-goes-past-exact
    severity: minor
    explanation: When the total is exactly p, one more token is kept. "At least p" has already been reached there.
    edits:
      - {"total_before >= p": "total_before > p"}
  - id: top-p-not-sorted
    severity: major
    explanation: The running total goes through the tokens in the order of their ids, so unlikely tokens can be kept and likely ones dropped. Which should be counted first?
    edits:
      - {"probs.sort(dim=-1, descending=True)": "probs, torch.arange(probs.shape[1], device=probs.device).expand_as(probs)"}
  - id: top-p-ascending
    severity: major
    explanation: The running total starts from the least likely token. Check the direction of your sort.
    edits:
      - {"probs.sort(dim=-1, descending=True)": "probs.sort(dim=-1)"}
  - id: top-p-left-sorted
    severity: moderate
    explanation: The result is still in sorted order, so the probabilities now belong to other tokens. The sort also tells you where each one came from.
    edits:
      - {"torch.zeros_like(probs).scatter(-1, ids, ranked)": "ranked"}
  - id: top-p-wrong-way-back
    severity: moderate
    explanation: The sorted order is not undone correctly, so the wrong tokens are kept. The sort's indices say where each sorted entry came from; applying them once more does not take it back.
    edits:
      - {"torch.zeros_like(probs).scatter(-1, ids, ranked)": "ranked.gather(-1, ids)"}
      - {"torch.zeros_like(probs).scatter(-1, ids, ranked)": "probs.masked_fill((total_before >= p).gather(-1, ids), 0.0)"}
      - {"torch.zeros_like(probs).scatter(-1, ids, ranked)": "probs.masked_fill(total_before >= p, 0.0)"}
  - id: top-p-not-renormalised
    severity: moderate
    explanation: The right tokens are kept, but a row no longer sums to 1. The kept tokens should be divided by their own total, which is seldom exactly p.
    edits:
      - {"kept / kept.sum(dim=-1, keepdim=True)": "kept"}
      - {"kept.sum(dim=-1, keepdim=True)": "p"}
  - id: top-p-normalises-batch
    severity: moderate
    explanation: The whole batch is scaled to sum to 1, not each row.
    edits:
      - {"kept.sum(dim=-1, keepdim=True)": "kept.sum()"}
  - id: top-p-totals-misaligned
    severity: moderate
    explanation: The rows' totals have the shape (B,), so broadcasting lines them up with the tokens, not with the rows. Which shape divides each row by its own total?
    edits:
      - {"kept.sum(dim=-1, keepdim=True)": "kept.sum(dim=-1)"}
  - id: top-p-first-row-decides
    severity: moderate
    explanation: The first row's choice of tokens is used for every row. Each row has its own order and its own running total.
    edits:
      - {"return kept / kept.sum(dim=-1, keepdim=True)": "kept = probs * (kept[:1] > 0)\nreturn kept / kept.sum(dim=-1, keepdim=True)"}
      - {"ranked, ids = probs.sort(dim=-1, descending=True)": "probs = probs[:1]\nranked, ids = probs.sort(dim=-1, descending=True)"}
  - id: top-p-rows-mix
    severity: moderate
    explanation: A token that one row drops is dropped from every row. Indexing with a boolean mask makes one flat list of ids, which no longer says which row each came from.
    edits:
      - {"torch.zeros_like(probs).scatter(-1, ids, ranked)": "probs.index_fill(1, ids[total_before >= p], 0.0)"}
  - id: top-p-modifies-probs
    severity: minor
    explanation: The zeros are written into the caller's probs. Work on a new tensor.
    edits:
      - {"torch.zeros_like(probs).scatter(-1, ids, ranked)": "probs.scatter_(-1, ids, ranked)"}
  - id: top-p-one-count-for-all
    severity: moderate
    explanation: Every row keeps the same number of tokens. The point of top-p is that a sure row keeps few, and an unsure one many.
    edits:
      - {"total_before >= p": "total_before[:1] >= p"}
      - {"total_before >= p": "(total_before >= p).all(0)"}
      - {"total_before >= p": "(total_before >= p).any(0)"}
  - id: top-p-never-reached
    severity: minor
    explanation: When rounding leaves the total just short of p, every token should be kept. What does your search return when no token reaches p?
    error: index 0 is out of bounds for (dimension|axis) 0 with size 0|index 5 is out of bounds|StopIteration
    edits:
      - {"total_before >= p": "torch.arange(probs.shape[1], device=probs.device) > (ranked.cumsum(-1) >= p).int().argmax(-1, keepdim=True)"}
      - {"total_before = ranked.cumsum(dim=-1) - ranked": "ranked.gather(-1, (ranked.cumsum(-1) < p).sum(-1, keepdim=True))\ntotal_before = ranked.cumsum(dim=-1) - ranked"}
  - id: top-p-softmax-again
    severity: major
    explanation: Probabilities go through a softmax as if they were logits, which flattens them. The kept ones should keep their proportions.
    edits:
      - {"kept / kept.sum(dim=-1, keepdim=True)": "kept.softmax(dim=-1)"}
      - {"kept / kept.sum(dim=-1, keepdim=True)": "kept.masked_fill(kept == 0, -torch.inf).softmax(dim=-1)"}
      - {"probs.sort(dim=-1, descending=True)": "probs.softmax(dim=-1).sort(dim=-1, descending=True)"}
  - id: top-p-squeezes
    severity: minor
    explanation: Axes of size 1 vanish from the result. squeeze() with no argument removes all of them, a batch of one included.
    edits:
      - {"kept / kept.sum(dim=-1, keepdim=True)": "(kept / kept.sum(dim=-1, keepdim=True)).squeeze()"}
  - id: top-p-stays-float32
    severity: minor
    explanation: The values are right, but the result is float32 whatever comes in. Working in float32 is fine if the result goes back to the input's dtype.
    edits:
      - {"ranked, ids = probs.sort(dim=-1, descending=True)": "probs = probs.float()\nranked, ids = probs.sort(dim=-1, descending=True)"}
  - id: top-p-zeros-on-cpu
    severity: minor
    explanation: A tensor is made on the CPU and then meets one on the GPU. A new tensor does not follow your inputs unless you say where it belongs.
    error: DeviceMismatch
    edits:
      - {"torch.zeros_like(probs)": "torch.zeros(probs.shape, dtype=probs.dtype)"}

next_token_probs:
  - id: probs-top-p-sees-original
    severity: moderate
    explanation: Top-p measures the probabilities from before top-k, so it keeps too many tokens. It should come second, and see what top-k left, scaled to sum to 1.
    edits:
      - {"if k is not None:\n    probs = top_k(probs, k)\nif p is not None:\n    probs = top_p(probs, p)\nreturn probs": "if k is not None:\n    probs = top_k(probs if p is None else top_p(probs, p), k)\nelif p is not None:\n    probs = top_p(probs, p)\nreturn probs"}
  - id: probs-only-one-filter
    severity: moderate
    explanation: Given both k and p, only one of the filters has any effect. Each should work on the result of the step before.
    edits:
      - {"if k is not None:\n    probs = top_k(probs, k)\nif p is not None:\n    probs = top_p(probs, p)\nreturn probs": "if k is not None:\n    probs = top_k(probs, k)\nelif p is not None:\n    probs = top_p(probs, p)\nreturn probs"}
      - {"if k is not None:\n    probs = top_k(probs, k)": "if k is not None and p is None:\n    probs = top_k(probs, k)"}
  - id: probs-temperature-last
    severity: moderate
    explanation: The temperature is applied after the filters, so top-p chooses its tokens from the wrong distribution.
    edits:
      - {"softmax_with_temperature(logits, temperature)": "softmax_with_temperature(logits)", "return probs": "return softmax_with_temperature(probs.log(), temperature)"}
  - id: probs-temperature-ignored
    severity: moderate
    explanation: The temperature has no effect. Is it passed on?
    edits:
      - {"softmax_with_temperature(logits, temperature)": "softmax_with_temperature(logits)"}
  - id: probs-temperature-twice
    severity: moderate
    explanation: The temperature is applied twice. softmax_with_temperature already divides by it.
    edits:
      - {"softmax_with_temperature(logits, temperature)": "softmax_with_temperature(logits / temperature, temperature)"}
      - {"softmax_with_temperature(logits, temperature)": "softmax_with_temperature(logits / (temperature or 1), temperature)"}
  - id: probs-divides-by-zero
    severity: minor
    explanation: At temperature 0 the logits are divided by 0, which gives NaN. You have already written a function that handles that case.
    edits:
      - {"softmax_with_temperature(logits, temperature)": "(logits / temperature).softmax(dim=-1)"}
  - id: probs-squeezes
    severity: minor
    explanation: Axes of size 1 vanish from the result. squeeze() with no argument removes all of them, a batch of one included.
    edits:
      - {"return probs": "return probs.squeeze()"}
  - id: probs-filter-discarded
    severity: major
    explanation: A filter has no effect. top_k and top_p return new tensors, and leave their argument as it was.
    edits:
      - {"probs = top_k(probs, k)": "top_k(probs, k)"}
      - {"probs = top_p(probs, p)": "top_p(probs, p)"}
      - {"probs = top_k(probs, k)": "top_k(probs, k)", "probs = top_p(probs, p)": "top_p(probs, p)"}

sample:
  - id: sample-always-best
    severity: major
    explanation: The likeliest token is taken every time. That is greedy decoding; a token of probability 0.2 should come up in about one draw out of five.
    edits:
      - {"torch.multinomial(probs, n_samples, replacement=True)": "probs.argmax(-1, keepdim=True).repeat(1, n_samples)"}
  - id: sample-without-replacement
    severity: moderate
    explanation: A token that has been drawn cannot be drawn again, so the draws depend on each other and soon run out.
    error: without replacement|replacement=False
    edits:
      - {"torch.multinomial(probs, n_samples, replacement=True)": "torch.multinomial(probs, n_samples)"}
  - id: sample-probs-as-logits
    severity: major
    explanation: The probabilities are treated as logits, so the draws are too even and a token of probability 0 comes up. They need no further softmax.
    edits:
      - {"torch.multinomial(probs, n_samples, replacement=True)": "torch.multinomial(probs.softmax(-1), n_samples, replacement=True)"}
  - id: sample-scales-by-noise
    severity: major
    explanation: The token with the largest product of probability and uniform noise wins, which favours the likeliest token far too much. Each token should come up as often as its probability says.
    edits:
      - {"torch.multinomial(probs, n_samples, replacement=True)": "(probs[:, None] * torch.rand(len(probs), n_samples, probs.shape[1], device=probs.device)).argmax(-1)"}
  - id: sample-first-row
    severity: moderate
    explanation: Only the first row of probs is drawn from. Each row is a distribution of its own, and needs its own draws.
    edits:
      - {"torch.multinomial(probs, n_samples, replacement=True)": "torch.multinomial(probs[:1], n_samples, replacement=True)"}
      - {"torch.multinomial(probs, n_samples, replacement=True)": "torch.multinomial(probs[:1].expand_as(probs), n_samples, replacement=True)"}
  - id: sample-rows-share-randomness
    severity: moderate
    explanation: All rows use the same random numbers, so equal rows always get equal tokens. Every draw needs a random number of its own.
    edits:
      - {"torch.multinomial(probs, n_samples, replacement=True)": "(torch.rand(n_samples, 1, device=probs.device) >= probs.cumsum(-1)[:, None, :-1]).sum(-1)"}
  - id: sample-squeezes
    severity: minor
    explanation: Axes of size 1 vanish from the result. squeeze() with no argument removes all of them, a batch of one included.
    edits:
      - {"torch.multinomial(probs, n_samples, replacement=True)": "torch.multinomial(probs, n_samples, replacement=True).squeeze()"}
      - {"torch.multinomial(probs, n_samples, replacement=True)": "torch.multinomial(probs, n_samples, replacement=True).squeeze(-1)"}
  - id: sample-fixed-seed
    severity: moderate
    explanation: Every call gives the same draws, so the model would write the same text each time. Seeding is for the caller to do, once.
    edits:
      - {"return torch.multinomial(probs, n_samples, replacement=True)": "torch.manual_seed(0)\nreturn torch.multinomial(probs, n_samples, replacement=True)"}
