format: 2

pair_counts:
  - "(ids[i], ids[i + 1])": "tuple(ids[i : i + 2])"

train_bpe:
  - "max(sorted(counts), key=counts.get)": "min(counts, key=lambda pair: (-counts[pair], pair))"

adamw_step:
  - "m.copy_(beta1 * m + (1 - beta1) * grad)": "m[...] = m + (1 - beta1) * (grad - m)"

train_classifier:
  - "adamw_step(W, W.grad, m, v, step, lr=0.1)": "W.data -= 5.0 * W.grad"
  - "torch.zeros(len(words), len(labels), requires_grad=True)": "(0.1 * torch.randn(len(words), len(labels))).requires_grad_()"

beam_search:
  - "tokens[-1] == end": "end in tokens"
  - "sorted(candidates, key=rank)": "sorted(sorted(candidates), key=lambda beam: beam[1], reverse=True)"
