format: 2

Bert:
  - {"self.positions(p)": "self.positions.weight[: ids.size(1)]"}
  - {"if segments is None:\n    segments = torch.zeros_like(ids)": "s = self.segments.weight[0] if segments is None else self.segments(segments)", "self.embedding_norm(self.tokens(ids) + self.positions(p) + self.segments(segments))": "self.embedding_norm(self.tokens(ids) + self.positions(p) + s)"}
  - {"padding[:, None, None, :]": "padding.view(len(ids), 1, 1, -1).expand(-1, 1, len(p), -1)"}
  - {"block(x, mask)": "block(x, bias=None if mask is None else torch.zeros_like(mask, dtype=x.dtype).masked_fill(mask, -torch.inf))"}
  - {"for block in self.blocks:\n    x = block(x, mask)": "x = x.float().to(x.dtype)\nfor block in self.blocks:\n    x = block(x, mask)"}
  - {"block(x, mask)": "block(x, bias=None if mask is None else (mask * -1e9).to(x.dtype))"}
BertClassifier:
  - {"self.head(torch.tanh(self.pooler(states[:, 0])))": "self.head(self.pooler(states).tanh())[:, 0]"}
patchify:
  - {"grid.permute(0, 2, 4, 1, 3, 5).reshape(B, -1, C * P * P)": "torch.nn.functional.unfold(images, P, stride=P).transpose(1, 2)"}
  - {"grid.permute(0, 2, 4, 1, 3, 5)": "images.unfold(2, P, P).unfold(3, P, P).movedim(1, 3)"}
ViT:
  - {"self.final_norm(x[:, 0])": "self.final_norm(x)[:, 0]"}
  - {"self.patch_proj(patchify(images, self.patch_size))": "nn.functional.conv2d(images, self.patch_proj.weight.unflatten(1, (-1, self.patch_size, self.patch_size)), self.patch_proj.bias, stride=self.patch_size).flatten(2).mT"}
GPT:
  - {"self.final_norm(x) @ self.tokens.weight.T": "nn.functional.linear(self.final_norm(x), self.tokens.weight)"}
  - {"self.final_norm(x) @ self.tokens.weight.T": "(self.final_norm(x).float() @ self.tokens.weight.float().T).to(x.dtype)"}
  - {"block(x, mask)": "block(x, bias=nn.Transformer.generate_square_subsequent_mask(T, device=x.device, dtype=x.dtype))"}
LlamaAttention:
  - {"attend(q, k_per_head, v_per_head, causal_mask(T, S + T, x.device))": "nn.functional.scaled_dot_product_attention(q, k_per_head, v_per_head, ~causal_mask(T, S + T, x.device))"}
  - {"causal_mask(T, S + T, x.device)": "None if T == 1 else causal_mask(T, S + T, x.device)"}
  - {"k.repeat_interleave(N // G, dim=1)": "k[:, torch.arange(N) // (N // G)]"}
  - {"attend(q, k_per_head, v_per_head, causal_mask(T, S + T, x.device))": "attend(q.float(), k_per_head.float(), v_per_head.float(), causal_mask(T, S + T, x.device)).to(x.dtype)"}
Llama:
  - {"longer = []": "longer = list(caches or [None] * len(self.blocks))", "longer.append(cache)": "longer[i] = cache"}
  - {"self.head(self.final_norm(x)), longer": "self.head(self.final_norm(x)), tuple(longer)"}
Bart:
  - {"self.decoder_positions(rows)": "self.decoder_positions.weight[2 : T + 2]"}
relative_buckets:
  - {"n.clamp(min=e) / e": "n.double() / e"}
  - {"torch.log(n.clamp(min=e) / e) / math.log(max_distance / e)": "torch.log2(n.clamp(min=1) / e) / math.log2(max_distance / e)"}
T5:
  - {"self.encoder_bias(buckets).permute(2, 0, 1)": "self.encoder_bias.weight.T[None, :, buckets]"}
  - {"y = self.decoder_final_norm(y) / math.sqrt(y.shape[-1])": "y = self.decoder_final_norm(y)", "return y @ self.tokens.weight.T": "return y @ self.tokens.weight.T * y.shape[-1] ** -0.5"}
