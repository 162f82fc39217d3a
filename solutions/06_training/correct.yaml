format: 2

shift_labels:
  - "targets = targets.masked_fill(positions >= lengths[:, None], IGNORE)": "targets = targets.clone()\nfor b, length in enumerate(lengths):\n    targets[b, length - 1 :] = IGNORE"
  - "targets.masked_fill(positions >= lengths[:, None], IGNORE)": "torch.where(positions < lengths.view(-1, 1), targets, IGNORE)"
  - "tokens[:, :-1], tokens[:, 1:]": "tokens[..., :-1].contiguous(), tokens.roll(-1, 1)[:, :-1]"

cross_entropy:
  - "logits[counts].log_softmax(dim=-1)": "logits[counts].log_softmax(dim=-1).log_softmax(dim=-1)"
  - "logits[counts].log_softmax(dim=-1)": "(logits.float() - logits.float().logsumexp(-1, keepdim=True))[counts]"
    "losses.mean()": "losses.mean().to(logits.dtype)"
  - "logits[counts].log_softmax(dim=-1)": "logits.log_softmax(dim=-1)"
    "log_probs.gather(-1, targets[counts][:, None])": "log_probs.gather(-1, targets.clamp(min=0)[..., None])[..., 0]"
    "losses.mean()": "losses.masked_fill(~counts, 0).sum() / counts.sum()"
  - "log_probs = logits[counts].log_softmax(dim=-1)": "log_probs = logits.log_softmax(dim=-1)"
    "-log_probs.gather(-1, targets[counts][:, None])": "-log_probs.gather(-1, (targets * counts)[..., None])[..., 0] * counts"
    "return losses.mean()": "return losses.sum() / counts.sum()"
  - "-log_probs.gather(-1, targets[counts][:, None])": "-log_probs[torch.arange(len(log_probs)), targets[counts]]"
  - "-log_probs.gather(-1, targets[counts][:, None])": "-log_probs[nn.functional.one_hot(targets[counts], logits.shape[-1]).bool()]"

train_step:
  - "optimizer.zero_grad()": ""
    "loss.backward()": "model.zero_grad(set_to_none=False)\nloss.backward()"
  - "cross_entropy(model(inputs), targets)": "nn.functional.cross_entropy(model(inputs).mT, targets)"
  - "optimizer.step()": "optimizer.step()\noptimizer.zero_grad()"
  - "norm = nn.utils.clip_grad_norm_(model.parameters(), max_norm)": "grads = [p.grad for g in optimizer.param_groups for p in g[\"params\"] if p.grad is not None]\nnorm = torch.stack([grad.norm() for grad in grads]).norm()\nif norm > max_norm:\n    for grad in grads:\n        grad.mul_(max_norm / norm)"
  - "model.train()": "for layer in model.modules():\n    layer.training = True"

learning_rate:
  - "if step < warmup_steps:\n    return peak * step / warmup_steps": "if 0 < warmup_steps >= step:\n    return peak * step / warmup_steps"
  - "return peak * step / warmup_steps": "return 0 if step == 0 else peak / warmup_steps * step"
  - "math.cos(math.pi * progress)": "torch.cos(torch.tensor(math.pi * progress)).item()"

greedy_decode:
  - "model(context)[:, -1].argmax(dim=-1)": "model(context)[:, -1].softmax(-1).topk(1).indices[:, 0]"
  - "with torch.no_grad():\n    new = model(context)[:, -1].argmax(dim=-1)": "with torch.enable_grad():\n    new = model(context)[:, -1].argmax(dim=-1)"
  - "ended = new == end_token": "ended |= new.eq(end_token)"
  - "tokens = torch.cat([tokens, new[:, None]], dim=1)": "tokens = torch.cat([tokens, new[:, None]], dim=1)\nif ended.all():\n    missing = prompt.shape[1] + n_new - tokens.shape[1]\n    return nn.functional.pad(tokens, (0, missing), value=end_token)"

softmax_with_temperature:
  - "(logits / temperature).softmax(dim=-1)": "(logits.log_softmax(-1) / temperature).softmax(-1)"
  - "(logits / temperature).softmax(dim=-1)": "(logits.float() / temperature).softmax(-1).to(logits)"
  - "torch.zeros_like(logits).scatter(-1, best, 1.0)": "nn.functional.one_hot(best[:, 0], logits.shape[1]).to(logits.dtype)"
  - "torch.zeros_like(logits).scatter(-1, best, 1.0)": "(logits == logits.amax(-1, keepdim=True)).type_as(logits)"

top_k:
  - "torch.zeros_like(probs).scatter(-1, ids, best)": "probs * (probs >= best[:, -1:])"
  - "best, ids = probs.topk(min(k, probs.shape[-1]), dim=-1)": "if k >= probs.shape[-1]:\n    return probs\nbest, ids = probs.topk(min(k, probs.shape[-1]), dim=-1)"
  - "kept / kept.sum(dim=-1, keepdim=True)": "kept.log().softmax(-1)"
  - "kept / kept.sum(dim=-1, keepdim=True)": "nn.functional.normalize(kept, p=1, dim=-1)"

top_p:
  - "ranked.cumsum(dim=-1) - ranked": "nn.functional.pad(ranked.cumsum(-1), (1, 0))[:, :-1]"
  - "torch.zeros_like(probs).scatter(-1, ids, ranked)": "ranked.gather(-1, ids.argsort(-1))"
  - "ranked, ids = probs.sort(dim=-1, descending=True)": "if p == 1:\n    return probs\nranked, ids = probs.sort(dim=-1, descending=True)"
  - "ranked.cumsum(dim=-1) - ranked": "ranked.float().cumsum(dim=-1) - ranked.float()"
  - "probs.sort(dim=-1, descending=True)": "probs.sort(dim=-1, descending=False)"
    "ranked.cumsum(dim=-1) - ranked": "1 - ranked.cumsum(dim=-1)"

next_token_probs:
  - "if k is not None:\n    probs = top_k(probs, k)": "if k:\n    probs = top_k(probs, k)"
    "if p is not None:\n    probs = top_p(probs, p)": "if p and p < 1:\n    probs = top_p(probs, p)"

sample:
  - "torch.multinomial(probs, n_samples, replacement=True)": "torch.distributions.Categorical(probs).sample((n_samples,)).T"
  - "return torch.multinomial(probs, n_samples, replacement=True)": "import numpy as np\nids = [np.random.choice(len(row), n_samples, p=row) for row in probs.cpu().numpy()]\nreturn torch.as_tensor(np.stack(ids), dtype=torch.int64, device=probs.device)"
  - "torch.multinomial(probs, n_samples, replacement=True)": "torch.cat([probs.multinomial(1) for _ in range(n_samples)], dim=1)"
  - "return torch.multinomial(probs, n_samples, replacement=True)": "u = torch.rand(len(probs), n_samples, 1, device=probs.device)\nreturn (u >= probs.cumsum(-1)[:, None, :-1]).sum(-1)"
  - "return torch.multinomial(probs, n_samples, replacement=True)": "u = torch.rand(len(probs), n_samples, probs.shape[1], device=probs.device)\nreturn (probs.log()[:, None] - (-u.log()).log()).argmax(-1)"
