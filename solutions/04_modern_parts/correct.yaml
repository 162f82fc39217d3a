format: 2

rms_norm:
  - {"x.to(torch.promote_types(x.dtype, torch.float32))": "x.float()", "wide / torch.sqrt(mean_square + eps)": "wide * torch.rsqrt(mean_square + eps)"}
  - {"wide.square().mean(dim=-1, keepdim=True)": "torch.linalg.norm(wide, dim=-1, keepdim=True) ** 2 / x.shape[-1]"}
  - {"wide.square().mean(dim=-1, keepdim=True)": "wide.var(-1, correction=0, keepdim=True) + wide.mean(-1, keepdim=True) ** 2"}
  # Scaled down in place of a wider dtype.
  - {"x.to(torch.promote_types(x.dtype, torch.float32))": "x / (unit := x.detach().abs().amax(-1, keepdim=True).clamp(min=1))", "mean_square + eps": "mean_square + eps / unit / unit"}
swiglu:
  - {"F.silu(x @ W_gate)": "F.linear(x, W_gate.T) / (1 + torch.exp(-x @ W_gate))"}
  - {"hidden @ W_down": "((F.silu(x.float() @ W_gate.float()) * (x.float() @ W_up.float())) @ W_down.float()).to(x.dtype)"}
route_top_k:
  - {"torch.softmax(best, dim=-1)": "logits.masked_fill(logits < best[..., -1:], -math.inf).softmax(-1).gather(-1, experts)"}
  - {"torch.softmax(best, dim=-1)": "F.softmax(best, -1, dtype=torch.float32).type_as(logits)"}
mixture_of_experts:
  - {"output = output + share * expert(x)": "used = (chosen == e).any(-1)\noutput[used] += share[used] * expert(x[used])"}
  - {"output = output + share * expert(x)": "rows = (chosen == e).any(-1).flatten().nonzero()[:, 0]\nif len(rows):\n    part = share.flatten(0, 1)[rows] * expert(x.flatten(0, 1)[rows])\n    output = output.flatten(0, 1).index_add(0, rows, part).view(x.shape)"}
  - {"return output": "every = torch.stack([expert(x) for expert in experts], 2)\nreturn (every.take_along_dim(chosen[..., None], 2) * weights[..., None]).sum(2)"}
grouped_query_attention:
  - {"k.repeat_interleave(heads_per_group, dim=1)": "k[:, torch.arange(q.shape[1]) // heads_per_group]", "v.repeat_interleave(heads_per_group, dim=1)": "v[:, :, None].expand(-1, -1, heads_per_group, -1, -1).flatten(1, 2)"}
  - {"q @ keys.transpose(-2, -1)": "torch.einsum('bgrtd,bgsd->bgrts', q.unflatten(1, (k.shape[1], -1)), k).flatten(1, 2)"}
  - {"-math.inf": "torch.finfo(q.dtype).min"}
  - {"scores.masked_fill(mask, -math.inf)": "scores.float().masked_fill(mask, -1e9)", "torch.softmax(scores, dim=-1) @ values": "torch.softmax(scores, dim=-1).to(q.dtype) @ values"}
  - {"scores.masked_fill(mask, -math.inf)": "scores + mask.to(q.dtype) * torch.finfo(torch.float16).min"}
  - {"q @ keys.transpose(-2, -1) / math.sqrt(q.shape[-1])": "(q.float() * q.shape[-1] ** -0.25) @ (keys.float() * q.shape[-1] ** -0.25).mT", "torch.softmax(scores, dim=-1)": "(scores - scores.logsumexp(-1, keepdim=True)).exp().to(q.dtype)"}
cached_attention:
  - {"grouped_query_attention(q, keys, values, future)": "grouped_query_attention(q, keys, values, future if T > 1 else None)"}
  - {"output, (keys, values)": "output, [keys.clone(), values.clone()]"}
  - {"keys = torch.cat([cache[0], k], dim=2)": "keys = k.new_empty(*k.shape[:2], cache[0].shape[2] + k.shape[2], k.shape[3])\nkeys[:, :, : -k.shape[2]], keys[:, :, -k.shape[2] :] = cache[0], k"}
tiled_attention:
  - {"scores.amax(dim=-1, keepdim=True)": "scores.detach().max(-1, keepdim=True).values"}
  - {"q @ k[:, :, start:stop].transpose(-2, -1)": "(q[..., None, :] * k[:, :, None, start:stop]).sum(-1)"}
  - {"S = k.shape[2]": "S, dtype = k.shape[2], q.dtype\nq, k, v = q.float(), k.float(), v.float()", "weighted / total": "(weighted / total).to(dtype)"}
  - {"q.new_full((B, N, T, 1), -math.inf)": "q.new_full((B, N, T, 1), torch.finfo(q.dtype).min)", "scores.masked_fill(j > i + S - T, -math.inf)": "scores.masked_fill(j > i + S - T, torch.finfo(q.dtype).min)"}
  # An expanded view has the shape (T, S) and takes no memory.
  - {"torch.arange(start, stop, device=q.device)": "torch.arange(S, device=q.device).expand(T, S)[:, start:stop]"}
  # Queries in tiles too.
  - {"S = k.shape[2]": "S = k.shape[2]\nif T > tile_size:\n    cut = S - tile_size if causal else S\n    early = tiled_attention(q[:, :, :-tile_size], k[:, :, :cut], v[:, :, :cut], tile_size, causal)\n    return torch.cat([early, tiled_attention(q[:, :, -tile_size:], k, v, tile_size, causal)], 2)"}
