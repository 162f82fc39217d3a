batched_rnn:
  The first step broadcasts the zero state over the batch:
    - "x.new_zeros(B, len(W_h)) => x.new_zeros(len(W_h))"
batched_lstm:
  The first step broadcasts the zero state over the batch:
    - "x.new_zeros(B, len(W_h)) => x.new_zeros(len(W_h))"
clip_by_global_norm:
  At the limit the scale is 1 either way:
    - "norm > max_norm => norm >= max_norm"
lstm_step:
  Axis 1 is the last:
    - "(x @ W_x + h @ W_h + b).chunk(4, dim=-1) => (x @ W_x + h @ W_h + b).chunk(4, dim=+1)"
gru_step:
  Axis 1 is the last:
    - "(x @ W_x + b_x).chunk(3, dim=-1) => (x @ W_x + b_x).chunk(3, dim=+1)"
    - "(h @ W_h + b_h).chunk(3, dim=-1) => (h @ W_h + b_h).chunk(3, dim=+1)"
