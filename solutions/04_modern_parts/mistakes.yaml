format: 2

rms_norm:
  - id: rms-sums-squares
    severity: moderate
    explanation: The squares are summed, so the result is too small by sqrt(D). A token whose features are all 1 should stay as it is.
    edits:
      - {"wide.square().mean(dim=-1, keepdim=True)": "wide.square().sum(dim=-1, keepdim=True)"}
      - {"torch.sqrt(mean_square + eps)": "(wide.norm(dim=-1, keepdim=True) + eps)"}
  - id: rms-subtracts-mean
    severity: major
    explanation: The token's mean is taken off, as in LayerNorm. RMSNorm measures the distance from 0 and only rescales.
    edits:
      - {"mean_square = wide.square().mean(dim=-1, keepdim=True)": "wide = wide - wide.mean(dim=-1, keepdim=True)\nmean_square = wide.square().mean(dim=-1, keepdim=True)"}
      - {"wide.square().mean(dim=-1, keepdim=True)": "wide.var(dim=-1, keepdim=True, correction=0)"}
      - {"wide.square().mean(dim=-1, keepdim=True)": "wide.var(dim=-1, keepdim=True)"}
  - id: rms-divides-by-one-less
    severity: moderate
    explanation: The sum of the squares is divided by D - 1, as for a sample variance. Here it is a plain mean.
    edits:
      - {"wide.square().mean(dim=-1, keepdim=True)": "wide.square().sum(dim=-1, keepdim=True) / torch.tensor(x.shape[-1] - 1)"}
  - id: rms-square-of-mean
    severity: major
    explanation: The features are averaged first and squared afterwards, so that opposite signs cancel. Read the name from right to left.
    edits:
      - {"wide.square().mean(dim=-1, keepdim=True)": "wide.mean(dim=-1, keepdim=True).square()"}
  - id: rms-no-root
    severity: major
    explanation: The token is divided by its mean square, or by another wrong power of it. Multiplying a token by 10 should leave the result as it is.
    edits:
      - {"torch.sqrt(mean_square + eps)": "(mean_square + eps)"}
      - {"torch.sqrt(mean_square + eps)": "torch.sqrt(mean_square.sqrt() + eps)"}
      - {"torch.sqrt(mean_square + eps)": "(mean_square + eps) ** 0.25"}
      - {"torch.sqrt(mean_square + eps)": "torch.rsqrt(mean_square + eps)"}
  - id: rms-eps-outside-root
    severity: minor
    explanation: eps is added after the root, which matters when the features are tiny. It belongs with the mean square.
    edits:
      - {"torch.sqrt(mean_square + eps)": "(torch.sqrt(mean_square) + eps)"}
  - id: rms-eps-as-floor
    severity: minor
    explanation: eps is used as a lower limit, so it has no effect until the features are tiny. The formula always adds it.
    edits:
      - {"mean_square + eps": "mean_square.clamp(min=eps)"}
      - {"torch.sqrt(mean_square + eps)": "torch.sqrt(mean_square).clamp(min=eps)"}
  - id: rms-no-eps
    severity: moderate
    explanation: eps has no effect, so a token of zeros gives 0 / 0.
    edits:
      - {"mean_square + eps": "mean_square"}
  - id: rms-fixed-eps
    severity: minor
    explanation: A fixed number is used in place of the argument eps.
    edits:
      - {"mean_square + eps": "mean_square + 1e-6"}
      - {"mean_square + eps": "mean_square + 1e-5"}
      - {"mean_square + eps": "mean_square + 1e-8"}
  - id: rms-default-eps
    severity: minor
    explanation: The default of eps has been changed. Keep the signature that the stub has.
    edits:
      - {"1e-6": "1e-5"}
  - id: rms-wrong-axis
    severity: major
    explanation: The mean runs over other tokens or samples, so they affect each other. Each token is measured by its own features alone.
    edits:
      - {"wide.square().mean(dim=-1, keepdim=True)": "wide.square().mean(dim=0, keepdim=True)"}
      - {"wide.square().mean(dim=-1, keepdim=True)": "wide.square().mean(dim=1, keepdim=True)"}
      - {"wide.square().mean(dim=-1, keepdim=True)": "wide.square().mean(dim=-2, keepdim=True)"}
      - {"wide.square().mean(dim=-1, keepdim=True)": "wide.square().mean()"}
      - {"wide.square().mean(dim=-1, keepdim=True)": "wide.square().mean(dim=(-2, -1), keepdim=True)"}
  - id: rms-drops-axis
    severity: moderate
    explanation: The mean drops its axis, so broadcasting divides each feature by the size of another token. Print its shape beside the shape of x.
    edits:
      - {"wide.square().mean(dim=-1, keepdim=True)": "wide.square().mean(dim=-1)"}
  - id: rms-no-gain
    severity: moderate
    explanation: The token is normalised, but weight is not used. It lets the model choose a size for each feature.
    edits:
      - {"normed.to(x.dtype) * weight": "normed.to(x.dtype)"}
  - id: rms-gain-misapplied
    severity: moderate
    explanation: weight is used, but not as a plain factor on the normalised token. Check whether it is added, has 1 added to it, or comes before the mean square.
    edits:
      - {"normed.to(x.dtype) * weight": "normed.to(x.dtype) + weight"}
      - {"normed.to(x.dtype) * weight": "normed.to(x.dtype) * (1 + weight)"}
      - {"mean_square = wide.square().mean(dim=-1, keepdim=True)": "wide = wide * weight\nmean_square = wide.square().mean(dim=-1, keepdim=True)", "normed.to(x.dtype) * weight": "normed.to(x.dtype)"}
  - id: rms-overflows-float16
    severity: minor
    explanation: In float16 the square of 300 is infinite, so the token is divided by infinity. The result fits float16; which steps on the way do not?
    edits:
      - {"x.to(torch.promote_types(x.dtype, torch.float32))": "x"}
  - id: rms-not-cast-back
    severity: minor
    explanation: The numbers are right, but the result stays in the dtype that was used on the way. It should have the dtype of x.
    edits:
      - {"normed.to(x.dtype)": "normed"}
      - {"normed.to(x.dtype) * weight": "(normed * weight).float()"}
  - id: rms-size-detached
    severity: moderate
    explanation: The values are right, but the gradient treats the root mean square as a constant. It depends on x too.
    edits:
      - {"mean_square + eps": "mean_square.detach() + eps"}
  - id: rms-modifies-input
    severity: moderate
    explanation: The function writes into x, so the caller's tensor is changed. A cast to the dtype that a tensor has already makes no copy, and /= works in place.
    edits:
      - {"wide / torch.sqrt(mean_square + eps)": "wide.div_(torch.sqrt(mean_square + eps))"}
  - id: rms-squeezes
    severity: minor
    explanation: Axes of size 1 vanish from the result. squeeze() with no argument removes all of them, a batch of one included.
    edits:
      - {"normed.to(x.dtype) * weight": "(normed.to(x.dtype) * weight).squeeze()"}
  - id: rms-mixes-devices
    severity: minor
    explanation: A tensor made on the CPU meets inputs on another device. Every new tensor is on the CPU unless you say otherwise.
    error: DeviceMismatch
    edits:
      - {"mean_square + eps": "mean_square + torch.tensor([eps])"}

swiglu:
  - id: swiglu-branches-exchanged
    severity: moderate
    explanation: silu is applied to the W_up branch. It belongs to the gate.
    edits:
      - {"F.silu(x @ W_gate)": "F.silu(x @ W_up)", "gate * (x @ W_up)": "gate * (x @ W_gate)"}
  - id: swiglu-silu-of-product
    severity: moderate
    explanation: silu is applied to the product of both branches. Check the brackets; one branch stays linear.
    edits:
      - {"F.silu(x @ W_gate)": "x @ W_gate", "gate * (x @ W_up)": "F.silu(gate * (x @ W_up))"}
  - id: swiglu-silu-on-both
    severity: moderate
    explanation: Both branches go through silu. One of them stays linear.
    edits:
      - {"gate * (x @ W_up)": "gate * F.silu(x @ W_up)"}
  - id: swiglu-sigmoid-gate
    severity: moderate
    explanation: The gate is a plain sigmoid, which makes this the older GLU. silu has one more factor.
    edits:
      - {"F.silu": "torch.sigmoid"}
  - id: swiglu-other-activation
    severity: moderate
    explanation: The gate goes through ReLU, GELU or nothing at all. SwiGLU takes its name from Swish, another word for silu.
    edits:
      - {"F.silu": "F.relu"}
      - {"F.silu": "F.gelu"}
      - {"F.silu(x @ W_gate)": "x @ W_gate"}
  - id: swiglu-one-branch
    severity: major
    explanation: One of W_gate and W_up is never used. The hidden layer is the product of two different projections of x.
    edits:
      - {"gate * (x @ W_up)": "gate"}
      - {"gate * (x @ W_up)": "F.silu(x @ W_up)"}
      - {"x @ W_up": "x @ W_gate"}
      - {"x @ W_gate": "x @ W_up"}
      - {"gate * (x @ W_up)": "x @ W_up"}
  - id: swiglu-branches-added
    severity: major
    explanation: The branches are added. A gate multiplies, so that it can shut a feature off.
    edits:
      - {"gate * (x @ W_up)": "gate + (x @ W_up)"}
  - id: swiglu-missing-brackets
    severity: moderate
    explanation: The gate multiplies something other than x @ W_up. In Python, * and @ bind equally and run from left to right.
    edits:
      - {"gate * (x @ W_up)": "gate * x @ W_up"}
      - {"gate * (x @ W_up)": "x @ W_up", "hidden @ W_down": "gate * (hidden @ W_down)"}
  - id: swiglu-weights-transposed
    severity: moderate
    explanation: The weights are used as (out, in), as F.linear does. Here they are (in, out).
    edits:
      - {"x @ W_gate": "x @ W_gate.T", "x @ W_up": "x @ W_up.T", "hidden @ W_down": "hidden @ W_down.T"}
      - {"hidden @ W_down": "hidden @ W_down.T"}
  - id: swiglu-no-down-projection
    severity: major
    explanation: The hidden layer is returned as it is. W_down takes it back to the model width.
    edits:
      - {"hidden @ W_down": "hidden"}
  - id: swiglu-overflows
    severity: minor
    explanation: The sigmoid is written so that a large input gives inf / inf. torch.sigmoid and F.silu are safe for any input.
    edits:
      - {"F.silu(x @ W_gate)": "(z := x @ W_gate) * z.exp() / (1 + z.exp())"}
  - id: swiglu-squeezes
    severity: minor
    explanation: Axes of size 1 vanish from the result. squeeze() with no argument removes all of them, a batch of one included.
    edits:
      - {"hidden @ W_down": "(hidden @ W_down).squeeze()"}
  - id: swiglu-changes-dtype
    severity: minor
    explanation: The result comes back as float32 whatever the input was. Computing in float32 is fine as long as the result has the input's dtype.
    edits:
      - {"hidden @ W_down": "(hidden @ W_down).float()"}

route_top_k:
  - id: route-not-renormalised
    severity: moderate
    explanation: The weights are shares of all the experts, so those of the chosen ones sum to less than 1. The experts that were not chosen should take no share.
    edits:
      - {"torch.softmax(best, dim=-1)": "torch.softmax(logits, dim=-1).gather(-1, experts)"}
      - {"torch.softmax(best, dim=-1)": "best.softmax(-1) if k > 1 else logits.softmax(-1).gather(-1, experts)"}
  - id: route-unchosen-set-to-zero
    severity: moderate
    explanation: The experts that were not chosen stay in the softmax with a logit of 0, and exp(0) is 1, so they still take a share.
    edits:
      - {"torch.softmax(best, dim=-1)": "torch.zeros_like(logits).scatter(-1, experts, best).softmax(-1).gather(-1, experts)"}
  - id: route-softmax-twice
    severity: moderate
    explanation: The softmax is applied to numbers that are weights already, which makes them almost equal. Its input should be logits.
    edits:
      - {"torch.softmax(best, dim=-1)": "torch.softmax(logits, dim=-1).gather(-1, experts).softmax(-1)"}
      - {"torch.softmax(best, dim=-1)": "best.softmax(-1).softmax(-1)"}
  - id: route-no-softmax
    severity: major
    explanation: The chosen logits are never exponentiated. Logits can be negative, so neither they nor their shares of a sum are weights.
    edits:
      - {"torch.softmax(best, dim=-1)": "best"}
      - {"torch.softmax(best, dim=-1)": "best / best.sum(dim=-1, keepdim=True)"}
  - id: route-softmax-across-tokens
    severity: major
    explanation: The weights are normalised across tokens or samples. Each token's own k weights should sum to 1.
    edits:
      - {"torch.softmax(best, dim=-1)": "torch.softmax(best, dim=0)"}
      - {"torch.softmax(best, dim=-1)": "torch.softmax(best, dim=1)"}
      - {"torch.softmax(best, dim=-1)": "best.exp() / best.exp().sum()"}
      - {"weights = torch.softmax(best, dim=-1)": "weights = logits.softmax(-1).gather(-1, experts)\nweights = weights / weights.sum()"}
      - {"weights = torch.softmax(best, dim=-1)": "weights = logits.softmax(-1).gather(-1, experts)\nweights = weights / weights.sum(0, keepdim=True)"}
      - {"torch.softmax(best, dim=-1)": "torch.softmax(best, dim=-2)"}
      - {"weights = torch.softmax(best, dim=-1)": "weights = logits.softmax(-1).gather(-1, experts)\nweights = weights / weights.sum(1, keepdim=True)"}
      - {"weights = torch.softmax(best, dim=-1)": "weights = logits.softmax(-1).gather(-1, experts)\nweights = weights / weights.sum(-2, keepdim=True)"}
  - id: route-no-maximum
    severity: minor
    explanation: The formula is right, but exp overflows for very high numbers and becomes 0 for very low ones. What can you subtract from each row on its own without changing its softmax?
    edits:
      - {"torch.softmax(best, dim=-1)": "(e := best.exp()) / e.sum(-1, keepdim=True)"}
      - {"torch.softmax(best, dim=-1)": "(e := (best - best.max()).exp()) / e.sum(-1, keepdim=True)"}
  - id: route-picks-lowest
    severity: major
    explanation: The experts with the lowest logits are chosen. Sorting puts the smallest first unless you say otherwise.
    edits:
      - {"logits.topk(k, dim=-1)": "logits.topk(k, dim=-1, largest=False)"}
  - id: route-picks-by-size
    severity: major
    explanation: The experts are ranked by the size of their logits, whatever the sign. A very negative logit marks the worst expert.
    edits:
      - {"best, experts = logits.topk(k, dim=-1)": "experts = logits.abs().topk(k, dim=-1).indices\nbest = logits.gather(-1, experts)"}
  - id: route-wrong-order
    severity: minor
    explanation: The right experts are chosen, but they do not come best first.
    edits:
      - {"return weights, experts": "return weights.flip(-1), experts.flip(-1)"}
      - {"return weights, experts": "experts, order = experts.sort(dim=-1)\nreturn weights.gather(-1, order), experts"}
      - {"logits.topk(k, dim=-1)": "logits.topk(k, dim=-1, sorted=False)"}
  - id: route-results-exchanged
    severity: minor
    explanation: The two results come back in the wrong order. The weights are first.
    edits:
      - {"return weights, experts": "return experts, weights"}
  - id: route-weights-detached
    severity: moderate
    explanation: The values are right, but no gradient reaches the logits. The choice itself has no gradient, so the weights are the router's only way to learn.
    edits:
      - {"torch.softmax(best, dim=-1)": "torch.softmax(best.detach(), dim=-1)"}
  - id: route-squeezes
    severity: minor
    explanation: With k = 1 the last axis vanishes. Both results are (..., k) for every k.
    edits:
      - {"return weights, experts": "return weights.squeeze(-1), experts.squeeze(-1)"}
      - {"return weights, experts": "return weights.squeeze(), experts.squeeze()"}
  - id: route-changes-dtype
    severity: minor
    explanation: The numbers are right, but a result has the wrong dtype. The weights follow the logits, and the experts are int64.
    edits:
      - {"return weights, experts": "return weights.float(), experts"}
      - {"return weights, experts": "return weights, experts.int()"}
      - {"return weights, experts": "return weights, experts.to(logits.dtype)"}

mixture_of_experts:
  - id: mixture-unweighted
    severity: major
    explanation: The chosen experts all count the same. The router's weights say how much each counts, and without them it gets no gradient.
    edits:
      - {"weights * (chosen == e)": "(chosen == e).to(x.dtype)"}
      - {"weights * (chosen == e)": "(chosen == e).to(x.dtype) / k"}
  - id: mixture-uses-every-expert
    severity: major
    explanation: Every expert contributes to every token, whatever k is. An expert that a token did not choose should add nothing to it.
    edits:
      - {"route_top_k(x @ W_router, k)": "route_top_k(x @ W_router, len(experts))"}
      - {"output = torch.zeros_like(x)": "dense = torch.zeros_like(x @ W_router).scatter(-1, chosen, (x @ W_router).gather(-1, chosen)).softmax(-1)\noutput = torch.zeros_like(x)", "share * expert(x)": "dense[..., e, None] * expert(x)"}
  - id: mixture-not-renormalised
    severity: moderate
    explanation: The weights are shares of all the experts, so those of the chosen ones sum to less than 1. Use the weights that route_top_k gives.
    edits:
      - {"weights * (chosen == e)": "(x @ W_router).softmax(-1).gather(-1, chosen) * (chosen == e)"}
  - id: mixture-unchosen-set-to-zero
    severity: moderate
    explanation: The experts that were not chosen stay in the softmax with a logit of 0, and exp(0) is 1, so they still take a share.
    edits:
      - {"output = torch.zeros_like(x)": "logits = x @ W_router\nweights = torch.zeros_like(logits).scatter(-1, chosen, logits.gather(-1, chosen)).softmax(-1).gather(-1, chosen)\noutput = torch.zeros_like(x)"}
  - id: mixture-softmax-across-tokens
    severity: major
    explanation: The weights are normalised across tokens or samples. Each token's own k weights should sum to 1.
    edits:
      - {"output = torch.zeros_like(x)": "weights = (x @ W_router).gather(-1, chosen).flatten(0, 1).softmax(0).view(chosen.shape)\noutput = torch.zeros_like(x)"}
      - {"output = torch.zeros_like(x)": "weights = (x @ W_router).gather(-1, chosen).softmax(1)\noutput = torch.zeros_like(x)"}
  - id: mixture-weight-of-another-expert
    severity: major
    explanation: Each chosen expert is multiplied by the weight of the token's best expert. The weight has to come from the same place in the ranking as the expert.
    edits:
      - {"weights * (chosen == e)": "weights[..., :1] * (chosen == e)"}
  - id: mixture-softmax-twice
    severity: moderate
    explanation: The routing weights go through a second softmax, which makes them almost equal. route_top_k takes logits and returns finished weights.
    edits:
      - {"weights * (chosen == e)": "weights.softmax(-1) * (chosen == e)"}
      - {"route_top_k(x @ W_router, k)": "route_top_k((x @ W_router).softmax(-1), k)"}
  - id: mixture-no-maximum
    severity: minor
    explanation: The formula is right, but exp overflows for very high numbers and becomes 0 for very low ones. What can you subtract from each row on its own without changing its softmax?
    edits:
      - {"output = torch.zeros_like(x)": "powers = (x @ W_router).gather(-1, chosen).exp()\nweights = powers / powers.sum(-1, keepdim=True)\noutput = torch.zeros_like(x)"}
  - id: mixture-best-expert-only
    severity: major
    explanation: Only each token's best expert contributes. All k of them should.
    edits:
      - {"route_top_k(x @ W_router, k)": "route_top_k(x @ W_router, 1)"}
      - {"weights * (chosen == e)": "(weights * (chosen == e))[..., :1]"}
  - id: mixture-overwrites
    severity: moderate
    explanation: Each token keeps only the contribution of the last expert that was handled. The contributions should add up.
    edits:
      - {"output + share * expert(x)": "torch.where(share > 0, share * expert(x), output)"}
      - {"output + share * expert(x)": "share * expert(x)"}
      - {"weights * (chosen == e)": "(weights * (chosen == e))[..., -1:]"}
  - id: mixture-rank-as-expert
    severity: major
    explanation: Every token goes to the first k experts of the list. A place in a token's ranking is not the index of an expert.
    edits:
      - {"chosen == e": "torch.arange(k, device=x.device) == e"}
  - id: mixture-weights-the-input
    severity: major
    explanation: The weight or the choice is applied to what goes into an expert. An expert is not linear, and gives something even for zeros, so apply both to what comes out.
    edits:
      - {"share * expert(x)": "expert(share * x)"}
      - {"share * expert(x)": "(share > 0) * expert(share * x)"}
  - id: mixture-divides-by-k
    severity: moderate
    explanation: The result is divided by the number of experts or of chosen experts. The weights sum to 1 already.
    edits:
      - {"return output": "return output / k"}
      - {"return output": "return output / len(experts)"}
  - id: mixture-adds-input
    severity: moderate
    explanation: x itself is added to the result. The sum starts from nothing; the residual connection belongs to the block around this layer.
    edits:
      - {"torch.zeros_like(x)": "x"}
  - id: mixture-routes-whole-sequence
    severity: major
    explanation: All the tokens of a sequence share one choice of experts. Each token is routed on its own.
    edits:
      - {"x @ W_router": "x.mean(dim=1, keepdim=True) @ W_router"}
      - {"x @ W_router": "x[:, :1] @ W_router"}
  - id: mixture-router-detached
    severity: moderate
    explanation: The values are right, but no gradient reaches the router. A weight that is read with .item() or detached is a plain number to autograd.
    edits:
      - {"share * expert(x)": "share.detach() * expert(x)"}
  - id: mixture-stops-at-idle-expert
    severity: moderate
    explanation: Once an expert is chosen by no token, the experts after it are left out too. An idle expert should only be skipped.
    edits:
      - {"output = output + share * expert(x)": "if not (chosen == e).any():\n    break\noutput = output + share * expert(x)"}
  - id: mixture-changes-dtype
    severity: minor
    explanation: The numbers are right, but the result does not have the dtype of x. A new tensor is float32 unless you say otherwise.
    edits:
      - {"torch.zeros_like(x)": "torch.zeros(x.shape, device=x.device)"}
      - {"return output": "return output.float()"}
  - id: mixture-mixes-dtypes
    severity: minor
    explanation: A float32 tensor meets inputs of another dtype. A new tensor is float32 unless you say otherwise, and if you compute in float32, every operand needs the cast.
    error: "expected scalar type|the same dtype|the same scalar type|dtypes match"
    edits:
      - {"output + share * expert(x)": "output.float().index_add(0, torch.arange(len(x), device=x.device), share * expert(x))"}
  - id: mixture-squeezes
    severity: minor
    explanation: Axes of size 1 vanish from the result. squeeze() with no argument removes all of them, a batch of one included.
    edits:
      - {"return output": "return output.squeeze()"}
  - id: mixture-mixes-devices
    severity: minor
    explanation: A tensor made on the CPU meets inputs on another device. Every new tensor is on the CPU unless you say otherwise.
    error: DeviceMismatch
    edits:
      - {"torch.zeros_like(x)": "torch.zeros(x.shape, dtype=x.dtype)"}

grouped_query_attention:
  - id: groups-take-turns
    severity: moderate
    explanation: The heads use the groups in turn, 0, 1, 0, 1. Neighbouring heads should share a group, 0, 0, 1, 1. Repeating a whole tensor is not the same as repeating each of its entries.
    edits:
      - {"k.repeat_interleave(heads_per_group, dim=1)": "k.repeat(1, heads_per_group, 1, 1)", "v.repeat_interleave(heads_per_group, dim=1)": "v.repeat(1, heads_per_group, 1, 1)"}
  - id: groups-keys-values-disagree
    severity: moderate
    explanation: Some heads take their keys from one group and their values from another. Both must be shared out in the same way.
    edits:
      - {"v.repeat_interleave(heads_per_group, dim=1)": "v.repeat(1, heads_per_group, 1, 1)"}
      - {"k.repeat_interleave(heads_per_group, dim=1)": "k.repeat(1, heads_per_group, 1, 1)"}
  - id: groups-repeat-along-time
    severity: major
    explanation: The copies of the keys and values are laid along the token axis, not the head axis. Which axis of (B, G, S, d) has to grow?
    edits:
      - {"k.repeat_interleave(heads_per_group, dim=1)": "k.repeat_interleave(heads_per_group, dim=2).reshape(q.shape[0], q.shape[1], *k.shape[2:])", "v.repeat_interleave(heads_per_group, dim=1)": "v.repeat_interleave(heads_per_group, dim=2).reshape(keys.shape)"}
  - id: groups-not-shared-out
    severity: major
    explanation: N query heads meet G heads of keys or values, and broadcasting only stretches an axis of size 1. Each group has to be lined up with its heads along axis 1.
    error: "size of tensor a \\([46]\\) must match the size of tensor b \\(2\\) at non-singleton dimension 1"
    edits:
      - {"q.shape[1] // k.shape[1]": "1"}
      - {"k.repeat_interleave(heads_per_group, dim=1)": "k.repeat_interleave(heads_per_group, dim=2)", "v.repeat_interleave(heads_per_group, dim=1)": "v.repeat_interleave(heads_per_group, dim=2)"}
  - id: groups-count-is-size
    severity: moderate
    explanation: The number of groups is used as the number of heads in a group, which is right only when N is G squared. Try N = 6 and G = 2 by hand.
    error: "size of tensor a \\((6|3)\\) must match the size of tensor b \\((4|9)\\) at non-singleton dimension 1"
    edits:
      - {"q.shape[1] // k.shape[1]": "k.shape[1]"}
  - id: groups-collapsed
    severity: major
    explanation: Every head uses the same keys and values, those of one group or an average of the groups. Each group serves its own heads.
    edits:
      - {"k.repeat_interleave(heads_per_group, dim=1)": "k[:, :1]", "v.repeat_interleave(heads_per_group, dim=1)": "v[:, :1]"}
      - {"k.repeat_interleave(heads_per_group, dim=1)": "k.mean(1, keepdim=True)", "v.repeat_interleave(heads_per_group, dim=1)": "v.mean(1, keepdim=True)"}
  - id: groups-wrong-scale
    severity: moderate
    explanation: The scores are not divided by sqrt(d), where d is the width of one head. The scale is missing, or comes from another size.
    edits:
      - {"q @ keys.transpose(-2, -1) / math.sqrt(q.shape[-1])": "q @ keys.transpose(-2, -1)"}
      - {"math.sqrt(q.shape[-1])": "q.shape[-1]"}
      - {"math.sqrt(q.shape[-1])": "math.sqrt(q.shape[-1] * q.shape[1])"}
      - {"math.sqrt(q.shape[-1])": "math.sqrt(k.shape[-2])"}
      - {"q @ keys.transpose(-2, -1) / math.sqrt(q.shape[-1])": "q @ keys.transpose(-2, -1) * math.sqrt(q.shape[-1])"}
  - id: groups-scale-after-softmax
    severity: moderate
    explanation: The division by sqrt(d) comes after the softmax, so it shrinks the output and leaves the weights too sharp. It belongs to the scores.
    edits:
      - {"q @ keys.transpose(-2, -1) / math.sqrt(q.shape[-1])": "q @ keys.transpose(-2, -1)", "torch.softmax(scores, dim=-1) @ values": "torch.softmax(scores, dim=-1) @ values / math.sqrt(q.shape[-1])"}
  - id: groups-keys-reversed
    severity: moderate
    explanation: All four axes of the keys are reversed, which is what .T does. Only the last two should be exchanged.
    edits:
      - {"keys.transpose(-2, -1)": "keys.permute(3, 2, 1, 0)"}
  - id: groups-einsum-unpaired
    severity: moderate
    explanation: Two axes that should be paired are each summed on their own. In einsum, the axis that two tensors share needs the same letter in both.
    edits:
      - {"q @ keys.transpose(-2, -1)": "torch.einsum('bntd,bnse->bnts', q, keys)"}
      - {"torch.softmax(scores, dim=-1) @ values": "torch.einsum('bnts,bnkd->bntd', scores.softmax(-1), values)"}
  - id: groups-no-maximum
    severity: minor
    explanation: The formula is right, but exp overflows for very high numbers and becomes 0 for very low ones. What can you subtract from each row on its own without changing its softmax?
    edits:
      - {"torch.softmax(scores, dim=-1)": "((e := scores.exp()) / e.sum(-1, keepdim=True))"}
      - {"torch.softmax(scores, dim=-1)": "((e := (scores - scores.max()).exp()) / e.sum(-1, keepdim=True))"}
      - {"torch.softmax(scores, dim=-1)": "((e := (scores - scores.amax(-1, keepdim=True).clamp(min=0)).exp()) / e.sum(-1, keepdim=True))"}
  - id: groups-softmax-wrong-axis
    severity: major
    explanation: The weights sum to 1 over the queries or the heads. Each query shares out its attention among the keys.
    edits:
      - {"torch.softmax(scores, dim=-1)": "torch.softmax(scores, dim=-2)"}
      - {"torch.softmax(scores, dim=-1)": "torch.softmax(scores, dim=1)"}
  - id: groups-mask-inverted
    severity: moderate
    explanation: The keys marked False are the ones that get blocked. Here True means blocked.
    edits:
      - {"scores.masked_fill(mask, -math.inf)": "scores.masked_fill(~mask, -math.inf)"}
      - {"scores.masked_fill(mask, -math.inf)": "scores.masked_fill(~mask, torch.finfo(q.dtype).min)"}
  - id: groups-mask-no-effect
    severity: moderate
    explanation: Blocked keys get as much weight as they would without a mask. Is the mask used, and is the result kept? masked_fill returns a new tensor.
    edits:
      - {"scores = scores.masked_fill(mask, -math.inf)": "scores.masked_fill(mask, -math.inf)"}
  - id: groups-mask-too-weak
    severity: moderate
    explanation: Blocked keys still take a share of the softmax. They must enter it with a score whose exponential is 0.
    edits:
      - {"-math.inf": "0.0"}
      - {"scores.masked_fill(mask, -math.inf)": "scores + mask"}
      - {"scores = scores.masked_fill(mask, -math.inf)": "return torch.softmax(scores, dim=-1).masked_fill(mask, 0.0) @ values"}
  - id: groups-mask-makes-nan
    severity: major
    explanation: With a mask, even the weights of open keys are NaN. Look at how infinity enters the scores; 0 times infinity is NaN, and so is a softmax over +inf.
    edits:
      - {"scores.masked_fill(mask, -math.inf)": "scores + mask.to(q.dtype) * -math.inf"}
      - {"scores.masked_fill(mask, -math.inf)": "scores + mask * -math.inf"}
  - id: groups-fill-too-high
    severity: minor
    explanation: The number that marks a blocked score is not low enough. When the open keys score lower still, the blocked ones get the weight. Which value is below every score?
    edits:
      - {"-math.inf": "-1e4"}
      - {"scores.masked_fill(mask, -math.inf)": "scores - 1e4 * mask.to(q.dtype)"}
  - id: groups-maximum-includes-blocked
    severity: minor
    explanation: A blocked key with a very high score pushes the weights of the open keys down to 0, which gives 0 / 0. Block the scores before the maximum or the softmax sees them.
    edits:
      - {"scores = scores.masked_fill(mask, -math.inf)": "kept = scores.softmax(-1).masked_fill(mask, 0.0)\nreturn kept / kept.sum(-1, keepdim=True) @ values"}
  - id: groups-fill-overflows-float16
    severity: minor
    explanation: The number written into the blocked scores does not fit float16, which ends at 65504. Choose a value that every floating dtype has.
    error: "cannot be converted to type .*Half"
    edits:
      - {"-math.inf": "-1e9"}
  - id: groups-changes-dtype
    severity: minor
    explanation: The result comes back as float32 whatever the input was. Computing in float32 is fine as long as the result has the input's dtype.
    edits:
      - {"torch.softmax(scores, dim=-1) @ values": "(scores.softmax(-1) @ values).float()"}
  - id: groups-mixes-dtypes
    severity: minor
    explanation: A float32 tensor meets inputs of another dtype. A new tensor is float32 unless you say otherwise, and if you compute in float32, every operand needs the cast.
    error: "expected scalar type|the same dtype|the same scalar type|dtypes match"
    edits:
      - {"torch.softmax(scores, dim=-1)": "torch.softmax(scores.float(), dim=-1)"}
  - id: groups-squeezes
    severity: minor
    explanation: Axes of size 1 vanish from the result. squeeze() with no argument removes all of them, a batch of one included.
    edits:
      - {"torch.softmax(scores, dim=-1) @ values": "(scores.softmax(-1) @ values).squeeze()"}
  - id: groups-mixes-devices
    severity: minor
    explanation: A tensor made on the CPU meets inputs on another device. Every new tensor is on the CPU unless you say otherwise.
    error: DeviceMismatch
    edits:
      - {"k.repeat_interleave(heads_per_group, dim=1)": "k.index_select(1, torch.arange(q.shape[1]) // heads_per_group)"}

cached_attention:
  - id: cache-mask-top-left
    severity: moderate
    explanation: The causal mask treats the new tokens as the first of the sequence, so they see only the oldest keys. At which position does the first new token stand?
    edits:
      - {"positions[total - T :, None]": "positions[:T, None]"}
      - {"positions[total - T :, None]": "positions[:T, None]", "grouped_query_attention(q, keys, values, future)": "grouped_query_attention(q, keys, values, future if T > 1 else None)"}
  - id: cache-mask-skipped
    severity: moderate
    explanation: With a cache there is no mask. That is right for one new token, but in a longer chunk the earlier tokens see the later ones.
    edits:
      - {"grouped_query_attention(q, keys, values, future)": "grouped_query_attention(q, keys, values, future if cache is None else None)"}
  - id: cache-mask-only-with-cache
    severity: moderate
    explanation: Without a cache there is no mask, so the tokens of the first chunk see their future. The first chunk is causal too.
    edits:
      - {"grouped_query_attention(q, keys, values, future)": "grouped_query_attention(q, keys, values, None if cache is None else future)"}
  - id: cache-not-causal
    severity: major
    explanation: Nothing is blocked, so a new token sees the new tokens after it. Its output then depends on how the sequence was cut into chunks.
    edits:
      - {"grouped_query_attention(q, keys, values, future)": "grouped_query_attention(q, keys, values)"}
  - id: cache-mask-off-by-one
    severity: moderate
    explanation: The edge of the causal mask is off by one. A token sees itself, but not the token after it.
    edits:
      - {"positions > positions[total - T :, None]": "positions >= positions[total - T :, None]"}
      - {"positions > positions[total - T :, None]": "positions - 1 > positions[total - T :, None]"}
  - id: cache-mask-inverted
    severity: major
    explanation: The mask blocks the past and leaves the future open. Here True means blocked.
    edits:
      - {"positions > positions[total - T :, None]": "positions <= positions[total - T :, None]"}
      - {"positions > positions[total - T :, None]": "positions < positions[total - T :, None]"}
  - id: cache-mask-too-weak
    severity: moderate
    explanation: Blocked keys still take a share of the softmax. They must enter it with a score whose exponential is 0.
    edits:
      - {"grouped_query_attention(q, keys, values, future)": "(q @ keys.mT / math.sqrt(q.shape[-1])).softmax(-1).masked_fill(future, 0.0) @ values"}
      - {"grouped_query_attention(q, keys, values, future)": "(q @ keys.mT / math.sqrt(q.shape[-1])).masked_fill(future, 0.0).softmax(-1) @ values"}
      - {"grouped_query_attention(q, keys, values, future)": "(q @ keys.mT / math.sqrt(q.shape[-1])).add(future).softmax(-1) @ values"}
  - id: cache-softmax-wrong-axis
    severity: major
    explanation: The weights sum to 1 over the queries or the heads. Each query shares out its attention among the keys.
    edits:
      - {"grouped_query_attention(q, keys, values, future)": "(q @ keys.mT / math.sqrt(q.shape[-1])).masked_fill(future, -math.inf).softmax(-2) @ values"}
  - id: cache-not-attended
    severity: major
    explanation: The new tokens attend only to each other, so the earlier ones have no effect on the output.
    edits:
      - {"grouped_query_attention(q, keys, values, future)": "grouped_query_attention(q, k, v, future[:, total - T :])"}
      - {"cache is not None": "False"}
  - id: cache-newest-first
    severity: moderate
    explanation: The new keys or values are put in front of the cached ones. The cache is oldest first, and the causal mask relies on that.
    edits:
      - {"[cache[0], k]": "[k, cache[0]]", "[cache[1], v]": "[v, cache[1]]"}
      - {"[cache[1], v]": "[v, cache[1]]"}
      - {"[cache[0], k]": "[k, cache[0]]"}
  - id: cache-does-not-grow
    severity: moderate
    explanation: The output is right, but the returned cache holds only the new tokens or only the old ones. The next call needs them all.
    edits:
      - {"output, (keys, values)": "output, (k, v)"}
      - {"output, (keys, values)": "output, cache or (k, v)"}
  - id: cache-survives
    severity: moderate
    explanation: Keys and values are kept between calls, so a new prompt attends to the one before it. The caller holds the cache, and None means that there are no earlier tokens.
    error: "Sizes of tensors must match except in dimension 2"
    edits:
      - {"keys, values = k, v": "keys, values = k, v\ncache = cache or globals().get('kept')", "T, total = q.shape[2], keys.shape[2]": "globals()['kept'] = keys, values\nT, total = q.shape[2], keys.shape[2]"}
      - {"keys, values = k, v": "keys, values = k, v\nkind = str([k.shape[:2], k.shape[3], k.dtype, k.device])\ncache = cache or globals().get(kind)", "T, total = q.shape[2], keys.shape[2]": "globals()[kind] = keys.detach(), values.detach()\nT, total = q.shape[2], keys.shape[2]"}
  - id: cache-keys-values-mixed-up
    severity: moderate
    explanation: Keys end up where values belong, or the other way round. The cache is (keys, values), both when it comes in and when it goes out.
    edits:
      - {"output, (keys, values)": "output, (values, keys)"}
      - {"[cache[0], k]": "[cache[1], k]", "[cache[1], v]": "[cache[0], v]"}
      - {"[cache[1], v]": "[cache[0], v]"}
      - {"[cache[1], v]": "[cache[1], k]"}
  - id: cache-joined-wrong-axis
    severity: major
    explanation: The cache and the new tokens are joined along another axis than that of the tokens. Which axis of (B, N, S, d) grows?
    error: "Sizes of tensors must match except in dimension [013]"
    edits:
      - {"torch.cat([cache[0], k], dim=2)": "torch.cat([cache[0], k], dim=1)", "torch.cat([cache[1], v], dim=2)": "torch.cat([cache[1], v], dim=1)"}
  - id: cache-wrong-scale
    severity: moderate
    explanation: The scores are not divided by sqrt(d), where d is the width of one head. The scale is missing, is applied twice, or comes from another size.
    edits:
      - {"grouped_query_attention(q, keys, values, future)": "grouped_query_attention(q * math.sqrt(q.shape[-1]), keys, values, future)"}
      - {"grouped_query_attention(q, keys, values, future)": "grouped_query_attention(q / math.sqrt(q.shape[-1]), keys, values, future)"}
      - {"grouped_query_attention(q, keys, values, future)": "grouped_query_attention(q * math.sqrt(q.shape[-1] / total), keys, values, future)"}
  - id: cache-scale-after-softmax
    severity: moderate
    explanation: The division by sqrt(d) comes after the softmax, so it shrinks the output and leaves the weights too sharp. It belongs to the scores.
    edits:
      - {"grouped_query_attention(q, keys, values, future)": "grouped_query_attention(q * math.sqrt(q.shape[-1]), keys, values, future) / math.sqrt(q.shape[-1])"}
  - id: cache-keys-reversed
    severity: moderate
    explanation: All four axes of the keys are reversed, which is what .T does. Only the last two should be exchanged.
    edits:
      - {"grouped_query_attention(q, keys, values, future)": "(q @ keys.permute(3, 2, 1, 0) / math.sqrt(q.shape[-1])).masked_fill(future, -math.inf).softmax(-1) @ values"}
  - id: cache-einsum-unpaired
    severity: moderate
    explanation: Two axes that should be paired are each summed on their own. In einsum, the axis that two tensors share needs the same letter in both.
    edits:
      - {"grouped_query_attention(q, keys, values, future)": "(torch.einsum('bntd,bnse->bnts', q, keys) / math.sqrt(q.shape[-1])).masked_fill(future, -math.inf).softmax(-1) @ values"}
  - id: cache-no-maximum
    severity: minor
    explanation: The formula is right, but exp overflows for very high numbers and becomes 0 for very low ones. What can you subtract from each row on its own without changing its softmax?
    edits:
      - {"grouped_query_attention(q, keys, values, future)": "((e := (q @ keys.mT / math.sqrt(q.shape[-1])).masked_fill(future, -math.inf).exp()) / e.sum(-1, keepdim=True)) @ values"}
  - id: cache-mask-makes-nan
    severity: major
    explanation: With a mask, even the weights of open keys are NaN. Look at how infinity enters the scores; 0 times infinity is NaN, and so is a softmax over +inf.
    edits:
      - {"grouped_query_attention(q, keys, values, future)": "(q @ keys.mT / math.sqrt(q.shape[-1])).add(future * -math.inf).softmax(-1) @ values"}
      - {"grouped_query_attention(q, keys, values, future)": "(q @ keys.mT / math.sqrt(q.shape[-1])).add(future.to(q.dtype) * -math.inf).softmax(-1) @ values"}
  - id: cache-fill-too-high
    severity: minor
    explanation: The number that marks a blocked score is not low enough. When the open keys score lower still, the blocked ones get the weight. Which value is below every score?
    edits:
      - {"grouped_query_attention(q, keys, values, future)": "(q @ keys.mT / math.sqrt(q.shape[-1])).masked_fill(future, -1e4).softmax(-1) @ values"}
      - {"grouped_query_attention(q, keys, values, future)": "(q @ keys.mT / math.sqrt(q.shape[-1])).sub(1e4 * future.to(q.dtype)).softmax(-1) @ values"}
  - id: cache-maximum-includes-blocked
    severity: minor
    explanation: A blocked key with a very high score pushes the weights of the open keys down to 0, which gives 0 / 0. Block the scores before the maximum or the softmax sees them.
    edits:
      - {"grouped_query_attention(q, keys, values, future)": "(kept := (q @ keys.mT / math.sqrt(q.shape[-1])).softmax(-1).masked_fill(future, 0.0)) / kept.sum(-1, keepdim=True) @ values"}
  - id: cache-detached
    severity: minor
    explanation: The values are right, but no gradient flows through the cache. Chunks should equal one full pass in their gradients too.
    edits:
      - {"output, (keys, values)": "output, (keys.detach(), values.detach())"}
      - {"[cache[0], k]": "[cache[0].detach(), k]", "[cache[1], v]": "[cache[1].detach(), v]"}
  - id: cache-fill-overflows-float16
    severity: minor
    explanation: The number written into the blocked scores does not fit float16, which ends at 65504. Choose a value that every floating dtype has.
    error: "cannot be converted to type .*Half"
    edits:
      - {"grouped_query_attention(q, keys, values, future)": "(q @ keys.mT / math.sqrt(q.shape[-1])).masked_fill(future, -1e9).softmax(-1) @ values"}
  - id: cache-changes-dtype
    severity: minor
    explanation: The result comes back as float32 whatever the input was. Computing in float32 is fine as long as the result has the input's dtype.
    edits:
      - {"return output, (keys, values)": "return output.float(), (keys, values)"}
  - id: cache-squeezes
    severity: minor
    explanation: Axes of size 1 vanish from the result. squeeze() with no argument removes all of them, a batch of one included.
    edits:
      - {"return output, (keys, values)": "return output.squeeze(), (keys, values)"}
  - id: cache-mixes-devices
    severity: minor
    explanation: A tensor made on the CPU, such as the causal mask, meets inputs on another device. Every new tensor is on the CPU unless you say otherwise.
    error: DeviceMismatch
    edits:
      - {"torch.arange(total, device=q.device)": "torch.arange(total)"}

tiled_attention:
  - id: tiles-not-used
    severity: major
    explanation: The result is right, but it comes from the scores of all the keys at once, which is the table that this exercise is about avoiding. What must a query remember of the tiles that it has seen?
    edits:
      - {"S = k.shape[2]": "S = tile_size = k.shape[2]"}
  - id: tiles-of-queries-only
    severity: major
    explanation: The result is right, but a query still takes one softmax over all its keys. Cut the keys into tiles, and carry the softmax from one to the next.
    edits:
      - {"S = k.shape[2]": "S = tile_size = k.shape[2]\nif T > 4:\n    cut = S - 4 if causal else S\n    early = tiled_attention(q[:, :, :-4], k[:, :, :cut], v[:, :, :cut], S, causal)\n    return torch.cat([early, tiled_attention(q[:, :, -4:], k, v, S, causal)], dim=2)"}
  - id: tiles-cut-from-full-scores
    severity: major
    explanation: The running softmax is right, but a full (T, S) table is made as well, so no memory is saved. Compute each tile's scores from that tile's keys.
    edits:
      - {"q @ k[:, :, start:stop].transpose(-2, -1)": "(q @ k.transpose(-2, -1))[..., start:stop]"}
  - id: tiles-cut-from-full-mask
    severity: minor
    explanation: With causal, a full (T, S) tensor is made, most likely the mask. It grows just as fast as the scores would; make each tile's part from the positions.
    edits:
      - {"scores.masked_fill(j > i + S - T, -math.inf)": "scores.masked_fill((torch.arange(S, device=q.device) > i + S - T)[:, start:stop], -math.inf)"}
  - id: tiles-no-rescale
    severity: major
    explanation: When a later tile raises the maximum, the sums so far stay measured against the old one, so the earlier keys count too much. Both sums need converting.
    edits:
      - {"total * rescale": "total", "weighted * rescale": "weighted"}
  - id: tiles-rescale-one-sum
    severity: moderate
    explanation: When the maximum rises, only one of the two running sums is converted to it. Numerator and denominator must be measured against the same maximum.
    edits:
      - {"total * rescale": "total"}
      - {"weighted * rescale": "weighted"}
  - id: tiles-rescale-reversed
    severity: moderate
    explanation: The correction has the wrong sign in its exponent. When the maximum rises, the earlier sums should shrink.
    edits:
      - {"(best - new_best).exp()": "(new_best - best).exp() if start else 0.0"}
  - id: tiles-maximum-not-kept
    severity: major
    explanation: Each tile wipes out the sums of those before it, so only the last tile counts. Are the maximum and both sums carried into the next round?
    edits:
      - {"best = new_best": ""}
  - id: tiles-own-softmax
    severity: major
    explanation: Each tile is normalised or shifted on its own, so a tile of poor keys counts about as much as the tile with the best one. All the keys compete in one softmax.
    edits:
      - {"total * rescale + powers.sum(dim=-1, keepdim=True)": "total + 1", "weighted * rescale + powers @ v[:, :, start:stop]": "weighted + scores.softmax(-1) @ v[:, :, start:stop]"}
      - {"total * rescale + powers.sum(dim=-1, keepdim=True)": "1", "weighted * rescale + powers @ v[:, :, start:stop]": "weighted + scores.softmax(-1) @ v[:, :, start:stop]"}
      - {"torch.maximum(best, scores.amax(dim=-1, keepdim=True))": "scores.amax(dim=-1, keepdim=True)", "total * rescale": "total", "weighted * rescale": "weighted"}
  - id: tiles-no-maximum
    severity: moderate
    explanation: The tiles add up correctly, but exp(1000) overflows and exp(-1000) becomes 0. A running softmax needs a running maximum.
    edits:
      - {"torch.maximum(best, scores.amax(dim=-1, keepdim=True))": "torch.zeros_like(best)"}
  - id: tiles-maximum-from-zero
    severity: minor
    explanation: The running maximum never falls below 0, so a query whose scores are all near -1000 gets 0 / 0. What is the maximum of no scores at all?
    edits:
      - {"q.new_full((B, N, T, 1), -math.inf)": "q.new_full((B, N, T, 1), 0.0)"}
  - id: tiles-maximum-starts-too-high
    severity: minor
    explanation: The running maximum starts at a fixed negative number, so a query whose scores are all far below it gets 0 / 0. What is the maximum of no scores at all?
    edits:
      - {"q.new_full((B, N, T, 1), -math.inf)": "q.new_full((B, N, T, 1), -1e4)"}
      - {"q.new_full((B, N, T, 1), -math.inf)": "q.new_full((B, N, T, 1), -1e4)", "scores.masked_fill(j > i + S - T, -math.inf)": "scores.masked_fill(j > i + S - T, -1e4)"}
  - id: tiles-one-maximum
    severity: minor
    explanation: Several queries share one maximum, so a query whose scores are far below another's gets 0 / 0. Each query needs a running maximum of its own.
    edits:
      - {"scores.amax(dim=-1, keepdim=True)": "scores.max()"}
  - id: tiles-maximum-drops-axis
    severity: moderate
    explanation: A maximum or a sum over the keys drops its axis, so broadcasting lines it up with the wrong queries. Print its shape beside the shape of the scores.
    edits:
      - {"scores.amax(dim=-1, keepdim=True)": "scores.amax(dim=-1)"}
      - {"powers.sum(dim=-1, keepdim=True)": "powers.sum(dim=-1)"}
  - id: tiles-maximum-includes-blocked
    severity: minor
    explanation: A blocked key with a very high score pushes the weights of the open keys down to 0, which gives 0 / 0. Block the scores before the maximum or the softmax sees them.
    edits:
      - {"scores = scores.masked_fill(j > i + S - T, -math.inf)": "blocked = j > i + S - T", "powers = (scores - new_best).exp()": "powers = (scores - new_best).exp()\nif causal:\n    powers = powers.masked_fill(blocked, 0.0)"}
  - id: tiles-maximum-of-tile
    severity: moderate
    explanation: The shift follows the current tile alone. After a tile of high scores, a tile of very low or blocked ones makes the correction overflow. The running maximum should never fall.
    edits:
      - {"torch.maximum(best, scores.amax(dim=-1, keepdim=True))": "scores.amax(dim=-1, keepdim=True)"}
  - id: tiles-not-divided
    severity: major
    explanation: The weighted sum is returned without being divided by the sum of the weights.
    edits:
      - {"weighted / total": "weighted"}
  - id: tiles-last-one-dropped
    severity: moderate
    explanation: The keys of the last, shorter tile are left out. tile_size need not divide S.
    edits:
      - {"range(0, S, tile_size)": "range(0, S - tile_size + 1, tile_size)"}
  - id: tiles-no-scale
    severity: moderate
    explanation: The scores are not divided by sqrt(d).
    edits:
      - {"q @ k[:, :, start:stop].transpose(-2, -1) / math.sqrt(d)": "q @ k[:, :, start:stop].transpose(-2, -1)"}
  - id: tiles-scale-after-softmax
    severity: moderate
    explanation: The division by sqrt(d) comes after the softmax, so it shrinks the output and leaves the weights too sharp. It belongs to the scores.
    edits:
      - {"q @ k[:, :, start:stop].transpose(-2, -1) / math.sqrt(d)": "q @ k[:, :, start:stop].transpose(-2, -1)", "weighted / total": "weighted / total / math.sqrt(d)"}
  - id: tiles-keys-reversed
    severity: moderate
    explanation: All four axes of the keys are reversed, which is what .T does. Only the last two should be exchanged.
    edits:
      - {"k[:, :, start:stop].transpose(-2, -1)": "k[:, :, start:stop].permute(3, 2, 1, 0)"}
  - id: tiles-einsum-unpaired
    severity: moderate
    explanation: Two axes that should be paired are each summed on their own. In einsum, the axis that two tensors share needs the same letter in both.
    edits:
      - {"q @ k[:, :, start:stop].transpose(-2, -1)": "torch.einsum('bntd,bnse->bnts', q, k[:, :, start:stop])"}
  - id: tiles-not-causal
    severity: moderate
    explanation: causal has no effect, so queries see later keys.
    edits:
      - {"causal": "False"}
  - id: tiles-mask-top-left
    severity: minor
    explanation: The causal mask treats the queries as the first T positions. They are the last T.
    edits:
      - {"j > i + S - T": "j > i"}
  - id: tiles-mask-restarts
    severity: moderate
    explanation: The causal mask numbers the keys of every tile from 0. It needs their positions in the whole sequence.
    edits:
      - {"torch.arange(start, stop, device=q.device)": "torch.arange(stop - start, device=q.device)"}
  - id: tiles-mask-blocks-diagonal
    severity: moderate
    explanation: The causal mask blocks each query's own position. A token may always look at itself.
    edits:
      - {"j > i + S - T": "j >= i + S - T"}
  - id: tiles-mask-makes-nan
    severity: moderate
    explanation: With a mask, even the weights of open keys are NaN. Look at how infinity enters the scores; 0 times infinity is NaN, and so is a softmax over +inf.
    edits:
      - {"scores.masked_fill(j > i + S - T, -math.inf)": "scores + (j > i + S - T) * -math.inf"}
      - {"scores.masked_fill(j > i + S - T, -math.inf)": "scores + (j > i + S - T).to(q.dtype) * -math.inf"}
  - id: tiles-fill-too-high
    severity: minor
    explanation: The number that marks a blocked score is not low enough. When the open keys score lower still, the blocked ones get the weight. Which value is below every score?
    edits:
      - {"scores.masked_fill(j > i + S - T, -math.inf)": "scores.masked_fill(j > i + S - T, -1e4)"}
      - {"scores.masked_fill(j > i + S - T, -math.inf)": "scores - 1e4 * (j > i + S - T).to(q.dtype)"}
  - id: tiles-squeezes
    severity: minor
    explanation: Axes of size 1 vanish from the result. squeeze() with no argument removes all of them, a batch of one included.
    edits:
      - {"weighted / total": "(weighted / total).squeeze()"}
  - id: tiles-changes-dtype
    severity: minor
    explanation: The numbers are right, but the result has the dtype of the running sums. It should have the dtype of q.
    edits:
      - {"weighted / total": "(weighted / total).to(torch.promote_types(q.dtype, torch.float32))"}
      - {"weighted / total": "(weighted / total).float()"}
  - id: tiles-mixes-devices
    severity: minor
    explanation: A tensor made on the CPU, such as a running sum or a mask, meets inputs on another device. Every new tensor is on the CPU unless you say otherwise.
    error: DeviceMismatch
    edits:
      - {"q.new_zeros(B, N, T, 1)": "torch.zeros(B, N, T, 1, dtype=q.dtype)"}
