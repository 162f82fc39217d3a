format: 2
scale_rows:
  - {"scales[:, None]": "scales.reshape(-1, 1)"}
center_rows:
  - {"x.mean(dim=-1, keepdim=True)": "x.mean(-1)[..., None]"}
update_rows:
  - {"torch.where(is_running, new, old)": "is_running * new + ~is_running * old"}
flatten_by_feature:
  - {"x.transpose(1, 2).reshape(B, D * T)": "x.permute(0, 2, 1).flatten(1)"}
prepend_zeros:
  - {"x.new_zeros(B, 1, D)": "torch.zeros_like(x[:, :1])"}
  - {"x.new_zeros(B, 1, D)": "torch.zeros(B, 1, D).to(x)"}
slope_at:
  - {"torch.tensor(point, requires_grad=True)": "torch.tensor([point], requires_grad=True)"}
