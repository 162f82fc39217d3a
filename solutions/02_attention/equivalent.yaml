scaled_dot_product_attention:
  The default axis is the last:
    - "softmax(scores, dim=-1) => softmax(scores, )"
sinusoidal_encoding:
  The division turns integers into float32:
    - "torch.arange(n_positions, dtype=torch.float32, device=device) => torch.arange(n_positions, dtype=None, device=device)"
    - "torch.arange(n_positions, dtype=torch.float32, device=device) => torch.arange(n_positions, device=device)"
    - "torch.arange(0, d_model, 2, dtype=torch.float32, device=device) => torch.arange(0, d_model, 2, dtype=None, device=device)"
    - "torch.arange(0, d_model, 2, dtype=torch.float32, device=device) => torch.arange(0, d_model, 2, device=device)"
apply_rope:
  The division turns integers into float32:
    - "torch.arange(0, d, 2, dtype=torch.float32, device=x.device) => torch.arange(0, d, 2, dtype=None, device=x.device)"
    - "torch.arange(0, d, 2, dtype=torch.float32, device=x.device) => torch.arange(0, d, 2, device=x.device)"
