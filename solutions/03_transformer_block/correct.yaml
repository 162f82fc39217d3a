format: 2

layer_norm:
  - "((x - mean) ** 2).mean(dim=-1, keepdim=True)": "x.var(dim=-1, keepdim=True, unbiased=False)"
    "(x - mean) / torch.sqrt(variance + eps)": "(x - mean) * torch.rsqrt(variance + eps)"
  - "((x - mean) ** 2).mean(dim=-1, keepdim=True)":
      "(x * x).mean(dim=-1, keepdim=True) - mean**2"
  - "((x - mean) ** 2).mean(dim=-1, keepdim=True)":
      "x.std(dim=-1, keepdim=True, correction=0) ** 2"
  - "((x - mean) ** 2).mean(dim=-1, keepdim=True)":
      "torch.linalg.norm(x - mean, dim=-1, keepdim=True) ** 2 / x.shape[-1]"
  - "mean = x.mean(dim=-1, keepdim=True)": "dtype, x = x.dtype, x.float()\nmean = x.mean(dim=-1, keepdim=True)"
    "(x - mean) / torch.sqrt(variance + eps) * weight + bias": "((x - mean) / torch.sqrt(variance + eps) * weight + bias).to(dtype)"

gelu:
  - "0.5 * x * (1 + torch.erf(x / math.sqrt(2)))":
      "x * torch.special.ndtr(x.float()).to(x.dtype)"
  - {"0.5 * x * (1 + torch.erf(x / math.sqrt(2)))": "x * torch.erfc(-x * 0.70710678) / 2"}
  - {"math.sqrt(2)": "torch.sqrt(torch.tensor(2.0))"}
  - "0.5 * x * (1 + torch.erf(x / math.sqrt(2)))":
      "x * torch.distributions.Normal(0.0, 1.0).cdf(x)"

feed_forward:
  - {"x @ W1 + b1": "torch.addmm(b1, x.reshape(-1, len(W1)), W1).view(*x.shape[:-1], -1)"}
  - {"hidden @ W2 + b2": "torch.nn.functional.linear(hidden, W2.T, b2)"}
  - "hidden @ W2 + b2": "(hidden.float() @ W2.float() + b2).to(x.dtype)"
    "x @ W1": "x.float() @ W1.float()"

dropout:
  - {"torch.rand(x.shape, device=x.device) >= p": "torch.bernoulli(torch.full_like(x, 1 - p))"}
  - {"torch.rand(x.shape, device=x.device) >= p": "torch.empty_like(x).bernoulli_(1 - p)"}
  - {"torch.rand(x.shape, device=x.device) >= p": "torch.rand_like(x) < 1 - p"}
  - {"torch.rand(x.shape, device=x.device) >= p": "(torch.rand(x.shape) > p).to(x.device)"}
  - {"x * keep / (1 - p)": "torch.where(keep, x * (1 / (1 - p)), 0.0)"}
  - "return x": "return x.float().to(x.dtype)"
    "x * keep / (1 - p)": "(x.float() * keep.float() / (1 - p)).to(x.dtype)"
  - {"if not training:\n    return x": "if not training or p == 0:\n    return x.clone()"}

TransformerBlock:
  - {"self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, h, h, attn_mask=attn_mask)"}
  - "self.drop = nn.Dropout(dropout)":
      "self.drop = lambda x: nn.functional.dropout(x, dropout, self.training)"
  - {"nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout, inplace=True), nn.Linear(d_ff, d_model))"}
  - {"self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(self.norm1(x), self.norm1(x), self.norm1(x), attn_mask=attn_mask, need_weights=False)"}
  - "self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, h, h, attn_mask=None if attn_mask is None else x.new_zeros(attn_mask.shape).masked_fill(attn_mask, -1e4), need_weights=False)"

PostNormBlock:
  - {"self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn(x, x, x, attn_mask=attn_mask)"}
  - "self.drop = nn.Dropout(dropout)":
      "self.drop = lambda x: nn.functional.dropout(x, dropout, self.training)"
  - {"self.drop(attended)": "torch.dropout(attended, self.drop.p, self.training)"}

DecoderBlock:
  - "self.self_attn(h, h, h, attn_mask=future, need_weights=False)": "self.self_attn(h, h, h, attn_mask=future)"
    "self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding)"
  - {"self.self_attn(h, h, h, attn_mask=future, need_weights=False)": "self.self_attn(h, h, h, attn_mask=future, is_causal=True, need_weights=False)"}
  - "torch.ones(T, T, dtype=torch.bool, device=x.device).triu(1)":
      "nn.Transformer.generate_square_subsequent_mask(T, device=x.device, dtype=x.dtype)"
  - "torch.ones(T, T, dtype=torch.bool, device=x.device).triu(1)":
      "nn.Transformer.generate_square_subsequent_mask(T).to(x.device).isinf()"
  - "self.drop = nn.Dropout(dropout)": "self.drop = nn.Dropout(dropout)\nself.register_buffer('future', torch.ones(128, 128).triu(1).bool())"
    "torch.ones(T, T, dtype=torch.bool, device=x.device).triu(1)": "self.future[:T, :T]"
