route_top_k:
  The default axis is the last:
    - "logits.topk(k, dim=-1) => logits.topk(k, )"
grouped_query_attention:
  Axis 2 is the last but one:
    - "keys.transpose(-2, -1) => keys.transpose(+2, -1)"
tiled_attention:
  Axis 2 is the last but one:
    - "k[:, :, start:stop].transpose(-2, -1) => k[:, :, start:stop].transpose(+2, -1)"
  The first tile broadcasts the zeros over the batch:
    - "q.new_zeros(B, N, T, 1) => q.new_zeros(N, T, 1)"
    - "q.new_zeros(B, N, T, d) => q.new_zeros(N, T, d)"
