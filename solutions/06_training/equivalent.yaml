cross_entropy:
  Axis 1 is the last:
    - "logits[counts].log_softmax(dim=-1) => logits[counts].log_softmax(dim=+1)"
    - "log_probs.gather(-1, targets[counts][:, None]) => log_probs.gather(+1, targets[counts][:, None])"
greedy_decode:
  Axis 1 is the last:
    - "model(context)[:, -1].argmax(dim=-1) => model(context)[:, -1].argmax(dim=+1)"
softmax_with_temperature:
  Axis 1 is the last:
    - "logits.argmax(dim=-1, keepdim=True) => logits.argmax(dim=+1, keepdim=True)"
    - "torch.zeros_like(logits).scatter(-1, best, 1.0) => torch.zeros_like(logits).scatter(+1, best, 1.0)"
    - "(logits / temperature).softmax(dim=-1) => (logits / temperature).softmax(dim=+1)"
top_k:
  Axis 1 is the last:
    - "probs.shape[-1] => probs.shape[+1]"
    - "probs.topk(min(k, probs.shape[-1]), dim=-1) => probs.topk(min(k, probs.shape[-1]), dim=+1)"
    - "torch.zeros_like(probs).scatter(-1, ids, best) => torch.zeros_like(probs).scatter(+1, ids, best)"
    - "kept.sum(dim=-1, keepdim=True) => kept.sum(dim=+1, keepdim=True)"
  The default axis is the last:
    - "probs.topk(min(k, probs.shape[-1]), dim=-1) => probs.topk(min(k, probs.shape[-1]), )"
top_p:
  Axis 1 is the last:
    - "probs.sort(dim=-1, descending=True) => probs.sort(dim=+1, descending=True)"
    - "ranked.cumsum(dim=-1) => ranked.cumsum(dim=+1)"
    - "torch.zeros_like(probs).scatter(-1, ids, ranked) => torch.zeros_like(probs).scatter(+1, ids, ranked)"
    - "kept.sum(dim=-1, keepdim=True) => kept.sum(dim=+1, keepdim=True)"
  The default axis is the last:
    - "probs.sort(dim=-1, descending=True) => probs.sort(descending=True)"
