format: 2

softmax:
  - {"x.amax(dim=dim, keepdim=True)": "x.max(dim, keepdim=True)[0].detach()"}
  - {"x.amax(dim=dim, keepdim=True)": "x.max(dim).values.unsqueeze(dim)"}
  - {"powers.sum(dim=dim, keepdim=True)": "(powers.sum(dim=dim, keepdim=True) + 1e-9)"}
  # A log-sum-exp of one's own, in float32.
  - {"shifted = x - x.amax(dim=dim, keepdim=True)": "dtype, x = x.dtype, x.float()\nshifted = x - x.amax(dim=dim, keepdim=True)", "powers / powers.sum(dim=dim, keepdim=True)": "(x - (x.amax(dim, True) + powers.sum(dim, True).log())).exp().to(dtype)"}
causal_mask:
  - {"j > i + S - T": "torch.ones(128, 128, dtype=torch.bool, device=device).triu(1)[S - T : S, :S]"}
  - {"j > i + S - T": "torch.ones(T, S, dtype=torch.bool, device=device).triu(S - T + 1)"}
  - {"j > i + S - T": "(torch.tril(torch.ones(S, S)) == 0)[-T:].to(device)"}
padding_mask:
  - {"keys >= lengths[:, None]": "~(keys.expand(len(lengths), -1) < lengths.view(-1, 1))"}
  - {"keys >= lengths[:, None]": "torch.stack([keys >= n for n in lengths.tolist()])"}
scaled_dot_product_attention:
  - {"q @ k.transpose(-2, -1) / math.sqrt(q.shape[-1])": "torch.einsum('...td,...sd->...ts', q * q.shape[-1] ** -0.25, k * q.shape[-1] ** -0.25)"}
  - {"math.sqrt(q.shape[-1])": "torch.sqrt(torch.tensor(q.shape[-1]))"}
  - {"softmax(scores, dim=-1)": "torch.softmax(scores, -1, dtype=torch.float32).to(q.dtype)"}
  - {"mask & ~empty": "mask", "weights.masked_fill(empty, 0.0)": "weights.nan_to_num(0.0)"}
  - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores.masked_fill(mask, torch.finfo(q.dtype).min)", "weights.masked_fill(empty, 0.0)": "weights * ~mask"}
  - {"scores.masked_fill(mask & ~empty, -math.inf)": "torch.where(mask, -math.inf, scores)", "weights.masked_fill(empty, 0.0)": "torch.where(empty, 0.0, weights)"}
  - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores + torch.zeros_like(scores).masked_fill_(mask & ~empty, -math.inf)"}
  # A fill of -1e9 in float32, with the blocked weights cleared.
  - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores.float().masked_fill(mask, -1e9)", "weights.masked_fill(empty, 0.0)": "weights.masked_fill(mask, 0.0).to(q.dtype)"}
  # Blocking after the softmax, and normalising again.
  - {"scores = scores.masked_fill(mask & ~empty, -math.inf)": "pass", "weights = weights.masked_fill(empty, 0.0)": "weights = weights * ~mask\ntotal = weights.sum(-1, keepdim=True)\nweights = weights / total.masked_fill(total == 0, 1.0)"}
  - {"scores = scores.masked_fill(mask & ~empty, -math.inf)": "scores = scores.float()", "weights = weights.masked_fill(empty, 0.0)": "weights = weights * ~mask\nweights = (weights / weights.sum(-1, keepdim=True).clamp(min=1e-30)).to(q.dtype)"}
  - {"scores = scores.masked_fill(mask & ~empty, -math.inf)": "pass", "weights = weights.masked_fill(empty, 0.0)": "weights = weights * ~mask\nweights = weights / (weights.sum(-1, keepdim=True) + empty)"}
split_heads:
  - {"x.reshape(B, T, n_heads, D // n_heads).transpose(1, 2)": "x.view(B, T, n_heads, -1).permute(0, 2, 1, 3).contiguous()"}
merge_heads:
  - {"x.transpose(1, 2).reshape(B, T, N * d)": "torch.einsum('bntd->btnd', x).contiguous().view(B, T, -1)"}
MultiHeadAttention:
  # One fused product for self-attention.
  - {"heads, _ = scaled_dot_product_attention(q, k, v, mask)": "if context is None:\n    layers = self.q_proj, self.k_proj, self.v_proj\n    fused = x @ torch.cat([f.weight for f in layers]).T + torch.cat([f.bias for f in layers])\n    q, k, v = (split_heads(part, self.n_heads) for part in fused.chunk(3, -1))\nheads, _ = scaled_dot_product_attention(q, k, v, mask)"}
  # Heads folded into the batch.
  - {"scaled_dot_product_attention(q, k, v, mask)": "scaled_dot_product_attention(q.flatten(0, 1), k.flatten(0, 1), v.flatten(0, 1), None if mask is None else mask.expand(*q.shape[:3], k.shape[2]).flatten(0, 1))", "merge_heads(heads)": "merge_heads(heads.view(q.shape))"}
  # The bias of the keys shifts a whole row of scores, so it has no effect.
  - {"self.k_proj(source)": "source @ self.k_proj.weight.T"}
sinusoidal_encoding:
  - {"p[:, None] / 10000.0 ** (two_i / d_model)": "p[:, None] * torch.exp(-torch.tensor(1e4).log() * two_i / d_model)"}
  - {"p[:, None] / 10000.0 ** (two_i / d_model)": "torch.outer(p, torch.exp(two_i * (-9.210340371976184 / d_model)))"}
  - {"return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(-2)": "table = torch.zeros(n_positions, d_model, device=device)\ntable[:, 0::2], table[:, 1::2] = angles.sin(), angles.cos()\nreturn table"}
apply_rope:
  - {"torch.arange(0, d, 2, dtype=torch.float32, device=x.device)": "torch.arange(0, d, 2, dtype=torch.float64, device=x.device)"}
  - {"base ** (-two_i / d)": "torch.exp(-two_i / d * torch.tensor(float(base)).log())"}
  - {"torch.stack([a * cos - b * sin, a * sin + b * cos], dim=-1).flatten(-2)": "torch.view_as_real(torch.view_as_complex(x.float().reshape(*x.shape[:-1], -1, 2)) * torch.polar(torch.ones_like(angles), angles)).flatten(3).type_as(x)"}
  - {"torch.stack([a * cos - b * sin, a * sin + b * cos], dim=-1).flatten(-2)": "x * cos.repeat_interleave(2, -1) + torch.stack([-b, a], -1).flatten(-2) * sin.repeat_interleave(2, -1)"}
  - {"return torch.stack([a * cos - b * sin, a * sin + b * cos], dim=-1).flatten(-2)": "out = torch.empty_like(x)\nout[..., 0::2] = a * cos - b * sin\nout[..., 1::2] = a * sin + b * cos\nreturn out"}
  # A table for every position up to the largest, then looked up.
  - {"positions[:, None] * frequencies": "torch.outer(torch.arange(int(positions.max()) + 1, device=x.device), frequencies)[positions]"}
