format: 2

scalar_rnn:
  - {"math.tanh(x * w_x + h * w_h)": "np.tanh(x * w_x + h * w_h)"}
  - {"math.tanh(x * w_x + h * w_h)": "1 - 2 / (math.exp(2 * (x * w_x + h * w_h)) + 1)"}
  - {"math.tanh(x * w_x + h * w_h)": "torch.tensor(x * w_x + h * w_h).tanh().item()"}

memory_left:
  - {"decay**steps": "math.prod([decay] * steps)"}
  - {"decay**steps": "float(np.float32(decay) ** steps)"}

rnn_step:
  - {"np.tanh(x @ W_x + h @ W_h)": "np.tanh(np.concatenate([x, h]) @ np.vstack([W_x, W_h]))"}
  - {"np.tanh(x @ W_x + h @ W_h)": "np.tanh(W_x.T @ x + W_h.T @ h).astype(np.float32)"}

rnn_forward:
  - {"np.stack(states)": "np.array(states, dtype=np.float32)"}
  - {"for x in xs:\n    h = rnn_step(x, h, W_x, W_h)\n    states.append(h)": "for x in xs @ W_x:\n    h = np.tanh(x + h @ W_h)\n    states.append(h)"}

batched_rnn:
  - {"x[:, t] @ W_x": "(x.view(B * T, -1) @ W_x).view(B, T, -1)[:, t]"}
  - "h = torch.where(real, new_h, h)": "share = real.to(x.dtype)\nh = share * new_h + (1 - share) * h"
    "states.append(torch.where(real, new_h, 0.0))": "states.append(h * share)"
  - "h = torch.where(real, new_h, h)": "h = new_h"
    "return torch.stack(states, dim=1), h": "states = torch.stack(states, dim=1)\nreturn states, states[torch.arange(B), lengths - 1]"
  - {"x[:, t] @ W_x + h @ W_h": "torch.cat([x[:, t], h], 1) @ torch.cat([W_x, W_h])"}
  - "torch.tanh(x[:, t] @ W_x + h @ W_h)": "torch.tanh(x[:, t].float() @ W_x.float() + h.float() @ W_h.float()).to(x.dtype)"
  - "return torch.stack(states, dim=1), h": "rnn = torch.nn.utils.rnn\npacked = rnn.pack_padded_sequence(torch.stack(states), lengths.cpu(), enforce_sorted=False)\nreturn rnn.pad_packed_sequence(packed, batch_first=True, total_length=T)[0], h"

rnn_backward:
  - {"rnn_forward(xs, W_x, W_h, h0)": "rnn_forward(xs, W_x, W_h, h0).astype(np.float32)"}
  - {"d_h * (1 - states[t] ** 2)": "d_h / np.cosh(xs[t] @ W_x + h_before @ W_h) ** 2"}

gradient_decay:
  - {"1 - h**2": "1 - np.float32(h) ** 2"}
  - {"slope = 1.0": "slope = np.float32(1.0)"}

clip_by_global_norm:
  - {"max_norm / norm if norm > max_norm else 1.0": "min(1.0, max_norm / (norm + 1e-6))"}
  - {"max_norm / norm if norm > max_norm else 1.0": "max_norm / max(norm, max_norm)"}
  - {"grad * scale": "grad * scale if scale < 1 else grad"}
  - "math.sqrt(sum(np.sum(grad**2) for grad in grads))":
      "np.linalg.norm([np.linalg.norm(grad.astype(np.float32)) for grad in grads])"

lstm_step:
  - {"torch.sigmoid(f)": "(1 + torch.tanh(f / 2)) / 2"}
  - "(x @ W_x + h @ W_h + b).chunk(4, dim=-1)":
      "torch.addmm(b, torch.cat([x, h], 1), torch.cat([W_x, W_h])).split(len(W_h), 1)"
  - "(x @ W_x + h @ W_h + b).chunk(4, dim=-1)":
      "(x.float() @ W_x.float() + h.float() @ W_h.float() + b).to(x.dtype).chunk(4, 1)"

gru_step:
  - {"(1 - z) * n + z * h": "n + z * (h - n)"}
  - {"(1 - z) * n + z * h": "torch.lerp(n, h, z)"}

batched_lstm:
  - "h = torch.where(real, new_h, h)": "h = real * new_h + ~real * h"
    "c = torch.where(real, new_c, c)": "c = real * new_c + ~real * c"
  - {"lstm_step(x[:, t], h, c, W_x, W_h, b)": "lstm_step(x[:, t].masked_fill(~real, 0), h, c, W_x, W_h, b)"}
