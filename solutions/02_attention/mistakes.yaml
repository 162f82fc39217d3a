format: 2

softmax:
  - id: softmax-no-maximum
    severity: moderate
    explanation: The formula is right, but exp(1000) overflows and exp(-1000) becomes 0, so large scores give no usable weights. What can you do to every score in a row without changing its weights?
    edits:
      - {"x - x.amax(dim=dim, keepdim=True)": "x"}
      - {"x - x.amax(dim=dim, keepdim=True)": "x", "powers.sum(dim=dim, keepdim=True)": "(powers.sum(dim=dim, keepdim=True) + 1e-12)"}
      - {"powers / powers.sum(dim=dim, keepdim=True)": "(x - x.exp().sum(dim=dim, keepdim=True).log()).exp()"}
      - {"x - x.amax(dim=dim, keepdim=True)": "x", "powers.sum(dim=dim, keepdim=True)": "(powers.sum(dim=dim, keepdim=True) + 1e-9)"}
  - id: softmax-one-maximum
    severity: minor
    explanation: One shift serves the whole tensor, so a row that lies far below the largest entry underflows to 0 everywhere. Which entries should decide a row's shift?
    edits:
      - {"x.amax(dim=dim, keepdim=True)": "x.max()"}
      - {"x.amax(dim=dim, keepdim=True)": "x.max()", "powers.sum(dim=dim, keepdim=True)": "(powers.sum(dim=dim, keepdim=True) + 1e-12)"}
  - id: softmax-maximum-from-zero
    severity: minor
    explanation: Rows of large positive scores work, but a row near -1000 is not lifted and underflows to 0 / 0. Can the largest score of a row be negative?
    edits:
      - {"x.amax(dim=dim, keepdim=True)": "x.amax(dim=dim, keepdim=True).clamp(min=0)"}
  - id: softmax-shifts-by-minimum
    severity: moderate
    explanation: The shift leaves some scores far above 0, so exp still overflows in a row that holds both very high and very low scores. After the shift, how large may a score be?
    edits:
      - {"x.amax(dim=dim, keepdim=True)": "x.amin(dim=dim, keepdim=True)"}
  - id: softmax-shifts-by-mean
    severity: moderate
    explanation: The shift is an average of the row, and one entry of -inf drags it to -inf and spoils the whole row. Which number from the row stays finite, and leaves no score above 0?
    edits:
      - {"x.amax(dim=dim, keepdim=True)": "x.mean(dim=dim, keepdim=True)"}
  - id: softmax-shifts-by-one-entry
    severity: moderate
    explanation: The shift is the entry at one fixed place in the row, so exp overflows when another entry is far above it. After the shift, how large may a score be?
    edits:
      - {"x.amax(dim=dim, keepdim=True)": "x.narrow(dim, 0, 1)"}
      - {"x.amax(dim=dim, keepdim=True)": "x.narrow(dim, 0, 1).nan_to_num(neginf=0.0)"}
      - {"x.amax(dim=dim, keepdim=True)": "x.narrow(dim, -1, 1)"}
      - {"x.amax(dim=dim, keepdim=True)": "x.narrow(dim, -1, 1).nan_to_num(neginf=0.0)"}
  - id: softmax-shifts-by-size
    severity: moderate
    explanation: The shift ignores the sign of the scores, so a row near -1000 is pushed further down and underflows. Where should the best score of a row end up?
    edits:
      - {"x.amax(dim=dim, keepdim=True)": "x.abs().amax(dim=dim, keepdim=True)"}
  - id: softmax-adds-maximum
    severity: moderate
    explanation: The shift moves large scores further from 0, so exp overflows sooner than with no shift at all. Check its sign.
    edits:
      - {"x - x.amax(dim=dim, keepdim=True)": "x + x.amax(dim=dim, keepdim=True)"}
  - id: softmax-clamps
    severity: moderate
    explanation: Large scores are cut off at a limit, so 1000 and 1001 get the same weight. Softmax depends on the differences between scores; look for a remedy that keeps them.
    edits:
      - {"x - x.amax(dim=dim, keepdim=True)": "x.clamp(-50, 50)"}
      - {"x - x.amax(dim=dim, keepdim=True)": "x.clamp(max=50)"}
  - id: softmax-ignores-dim
    severity: moderate
    explanation: The weights sum to 1 along the last axis whatever dim says. Every reduction has to follow dim.
    edits:
      - {"x.amax(dim=dim, keepdim=True)": "x.amax(dim=-1, keepdim=True)", "powers.sum(dim=dim, keepdim=True)": "powers.sum(dim=-1, keepdim=True)"}
      - {"powers.sum(dim=dim, keepdim=True)": "powers.sum(dim=-1, keepdim=True)"}
  - id: softmax-fixed-axis
    severity: major
    explanation: The weights sum to 1 along one fixed axis, which is not the one that dim names. x may have any number of axes.
    edits:
      - {"x.amax(dim=dim, keepdim=True)": "x.amax(dim=0, keepdim=True)", "powers.sum(dim=dim, keepdim=True)": "powers.sum(dim=0, keepdim=True)"}
      - {"x.amax(dim=dim, keepdim=True)": "x.amax(dim=1, keepdim=True)", "powers.sum(dim=dim, keepdim=True)": "powers.sum(dim=1, keepdim=True)"}
  - id: softmax-maximum-wrong-axis
    severity: moderate
    explanation: The sum follows dim, but the shift is taken along another axis, so scores that compete with each other are shifted by different amounts. A shift is harmless only when they all share it.
    edits:
      - {"x.amax(dim=dim, keepdim=True)": "x.amax(dim=-1, keepdim=True)"}
      - {"x.amax(dim=dim, keepdim=True)": "x.amax(dim=0, keepdim=True)"}
  - id: softmax-sums-everything
    severity: major
    explanation: The weights of the whole tensor sum to 1. Each row along dim should sum to 1 on its own.
    edits:
      - {"powers.sum(dim=dim, keepdim=True)": "powers.sum()"}
      - {"powers.sum(dim=dim, keepdim=True)": "powers.sum()", "x.amax(dim=dim, keepdim=True)": "x.max()"}
  - id: softmax-drops-axis
    severity: moderate
    explanation: A reduction drops its axis, so broadcasting pairs each entry with the maximum or the sum of another row. Print the shape of each reduction beside the shape of x.
    edits:
      - {"powers.sum(dim=dim, keepdim=True)": "powers.sum(dim=dim)"}
      - {"x.amax(dim=dim, keepdim=True)": "x.amax(dim=dim)"}
      - {"x.amax(dim=dim, keepdim=True)": "x.amax(dim=dim)", "powers.sum(dim=dim, keepdim=True)": "powers.sum(dim=dim)"}
  - id: softmax-shifts-one-side
    severity: major
    explanation: The shift is in only one half of the fraction, so it does not cancel and the weights do not sum to 1. Numerator and denominator need the same scores.
    edits:
      - {"powers.sum(dim=dim, keepdim=True)": "x.exp().sum(dim=dim, keepdim=True)"}
      - {"return powers / powers.sum(dim=dim, keepdim=True)": "return x.exp() / powers.sum(dim=dim, keepdim=True)"}
  - id: softmax-not-normalised
    severity: major
    explanation: The best score of each row gets weight 1, so the weights sum to more than 1. What turns the exponentials into shares?
    edits:
      - {"powers / powers.sum(dim=dim, keepdim=True)": "powers"}
  - id: softmax-negated
    severity: major
    explanation: The lowest score gets the largest weight. Check the sign of what goes into exp.
    edits:
      - {"x - x.amax(dim=dim, keepdim=True)": "x.amax(dim=dim, keepdim=True) - x"}
  - id: softmax-returns-log
    severity: major
    explanation: These are the logarithms of the weights. The weights themselves lie between 0 and 1.
    edits:
      - {"powers / powers.sum(dim=dim, keepdim=True)": "shifted - powers.sum(dim=dim, keepdim=True).log()"}
  - id: softmax-modifies-input
    severity: moderate
    explanation: The function writes into x, so the caller's scores are changed. Operators such as -= and methods that end in _ work in place.
    edits:
      - {"shifted = x - x.amax(dim=dim, keepdim=True)": "x -= x.detach().amax(dim=dim, keepdim=True)\nshifted = x"}
      - {"shifted = x - x.amax(dim=dim, keepdim=True)": "x -= x.max(dim=dim, keepdim=True).values\nshifted = x"}
  - id: softmax-sum-detached
    severity: moderate
    explanation: The weights are right, but the gradient treats the denominator as a constant. Raising one score lowers all the other weights, and autograd must see that.
    edits:
      - {"powers.sum(dim=dim, keepdim=True)": "powers.sum(dim=dim, keepdim=True).detach()"}
      - {"x.amax(dim=dim, keepdim=True)": "x.detach().amax(dim=dim, keepdim=True)", "powers.sum(dim=dim, keepdim=True)": "powers.sum(dim=dim, keepdim=True).detach()"}
  - id: softmax-squeezes
    severity: minor
    explanation: Axes of size 1 vanish from the result. squeeze() with no argument removes all of them, a batch of one included.
    edits:
      - {"powers / powers.sum(dim=dim, keepdim=True)": "(powers / powers.sum(dim=dim, keepdim=True)).squeeze()"}
  - id: softmax-changes-dtype
    severity: minor
    explanation: The weights are right, but come back in one fixed dtype. Computing in another dtype is fine as long as the result has the input's.
    edits:
      - {"shifted.exp()": "shifted.float().exp()"}
      - {"shifted.exp()": "shifted.double().exp()"}

causal_mask:
  - id: mask-blocks-diagonal
    severity: moderate
    explanation: The mask blocks the diagonal. A token may always look at itself; as it is, the first token can look at nothing.
    edits:
      - {"j > i + S - T": "j >= i + S - T"}
  - id: mask-inverted
    severity: major
    explanation: The mask is True for the keys that a query may see. Here True means blocked.
    edits:
      - {"j > i + S - T": "j <= i + S - T"}
  - id: mask-blocks-past
    severity: major
    explanation: The mask blocks the past and leaves the future open. Rows are queries and columns are keys; on which side of the diagonal are the later keys?
    edits:
      - {"j > i + S - T": "j < i + S - T"}
      - {"j > i + S - T": "j < i"}
      - {"j > i + S - T": "i > j + S - T"}
  - id: mask-shows-next-token
    severity: major
    explanation: Each query can see the token just after it, which is the very token that a language model has to predict. The boundary is off by one.
    edits:
      - {"j > i + S - T": "j > i + S - T + 1"}
  - id: mask-top-left
    severity: moderate
    explanation: Square masks are right, but with more keys than queries the triangle starts in the top left corner. The queries are the last T positions, so what may the last query see?
    edits:
      - {"j > i + S - T": "j > i"}
  - id: mask-top-left-and-diagonal
    severity: major
    explanation: The mask blocks the diagonal, although a token may always look at itself. Also, with more keys than queries the triangle starts in the top left corner, although the queries are the last T positions.
    edits:
      - {"j > i + S - T": "j >= i"}
  - id: mask-top-left-and-inverted
    severity: major
    explanation: The mask is True for the keys that a query may see, but here True means blocked. Also, with more keys than queries it does not treat the queries as the last T positions.
    edits:
      - {"j > i + S - T": "j <= i"}
  - id: mask-offset-reversed
    severity: moderate
    explanation: With more keys than queries the boundary moves left, so the extra keys hide more of the past. They are earlier tokens; which way should the boundary move?
    edits:
      - {"j > i + S - T": "j > i + T - S"}
  - id: mask-ignores-n-keys
    severity: moderate
    explanation: The mask is always square. With n_keys given it has a row for each query and a column for each key.
    edits:
      - {"T if n_keys is None else n_keys": "T"}
      - {"T = n_queries": "T = n_keys or n_queries"}
  - id: mask-keys-by-queries
    severity: major
    explanation: The mask is transposed, with a row for each key. It should have a row for each query, like the scores that it is laid over.
    edits:
      - {"j > i + S - T": "(j > i + S - T).T"}
  - id: mask-sizes-exchanged
    severity: moderate
    explanation: Square masks are right, but the others have shape (S, T). Which size counts the rows?
    edits:
      - {"torch.arange(T, device=device)": "torch.arange(S, device=device)", "j = torch.arange(S, device=device)[None, :]": "j = torch.arange(T, device=device)[None, :]"}
      - {"j > i + S - T": "torch.ones(S, T, dtype=torch.bool, device=device).triu(1)"}
  - id: mask-not-boolean
    severity: minor
    explanation: The pattern is right, but it is made of the numbers 0 and 1. masked_fill needs a boolean mask.
    edits:
      - {"j > i + S - T": "(j > i + S - T).float()"}
      - {"j > i + S - T": "(j > i + S - T).long()"}
      - {"j > i + S - T": "(j > i + S - T).int()"}
      - {"j > i + S - T": "(j > i + S - T).to(torch.uint8)"}
  - id: mask-additive
    severity: moderate
    explanation: This is an additive mask of 0 and -inf. The exercise asks for a boolean one.
    edits:
      - {"j > i + S - T": "torch.full((T, S), -math.inf, device=device).triu(S - T + 1)"}
  - id: mask-extra-axes
    severity: minor
    explanation: The pattern is right, but the mask has extra axes of size 1 in front. Broadcasting adds those where they are needed.
    edits:
      - {"j > i + S - T": "(j > i + S - T)[None, None]"}
      - {"j > i + S - T": "(j > i + S - T)[None]"}
  - id: mask-table-not-cut
    severity: major
    explanation: The mask has one fixed size, whatever sizes are asked for. A table that is made in advance has to be cut down to T rows and S columns.
    edits:
      - {"j > i + S - T": "torch.ones(64, 64, dtype=torch.bool, device=device).triu(S - T + 1)"}
      - {"j > i + S - T": "torch.ones(64, 64, dtype=torch.bool, device=device).triu(1)"}
      - {"j > i + S - T": "torch.ones(128, 128, dtype=torch.bool, device=device).triu(1)"}
      - {"j > i + S - T": "torch.ones(512, 512, dtype=torch.bool, device=device).triu(1)"}
      - {"j > i + S - T": "torch.ones(1024, 1024, dtype=torch.bool, device=device).triu(1)"}
      - {"j > i + S - T": "torch.ones(128, 128, dtype=torch.bool, device=device).triu(S - T + 1)"}
  - id: mask-table-too-small
    severity: minor
    explanation: Small masks are right, but they are cut from a table that is too small for a long sequence. Let T and S decide the size.
    edits:
      - {"j > i + S - T": "torch.ones(32, 32, dtype=torch.bool, device=device).triu(1)[S - T : S, :S]"}
      - {"j > i + S - T": "torch.ones(64, 64, dtype=torch.bool, device=device).triu(1)[S - T : S, :S]"}
  - id: mask-ignores-device
    severity: minor
    explanation: The mask is made on the CPU whatever device says, so it cannot be laid over scores on a GPU.
    edits:
      - {"torch.arange(T, device=device)": "torch.arange(T)", "torch.arange(S, device=device)": "torch.arange(S)"}
  - id: mask-mixes-devices
    severity: minor
    explanation: Some of the tensors are made on the requested device and some on the CPU. Every new tensor is on the CPU unless you say otherwise.
    error: DeviceMismatch
    edits:
      - {"torch.arange(S, device=device)": "torch.arange(S)"}

padding_mask:
  - id: padding-inverted
    severity: major
    explanation: The mask is True for the real tokens. Here True means blocked, so it marks the padding.
    edits:
      - {"keys >= lengths[:, None]": "keys < lengths[:, None]"}
  - id: padding-shows-first-pad
    severity: moderate
    explanation: The first padding position of each sample stays open. Counting from 0, which index does the last real token of a sequence of length 3 have?
    edits:
      - {"keys >= lengths[:, None]": "keys > lengths[:, None]"}
  - id: padding-blocks-last-token
    severity: moderate
    explanation: The last real token of each sample is blocked too. A sequence of length 3 should leave three keys open.
    edits:
      - {"keys >= lengths[:, None]": "keys + 1 >= lengths[:, None]"}
      - {"lengths[:, None]": "(lengths[:, None] - 1) % n_keys"}
  - id: padding-inverted-and-shifted
    severity: major
    explanation: The mask is True for the real tokens and for one position more. It should be True for the padding only.
    edits:
      - {"keys >= lengths[:, None]": "keys <= lengths[:, None]"}
  - id: padding-on-left
    severity: major
    explanation: The right number of keys is blocked, but at the start of each sequence. Here the padding comes at the end.
    edits:
      - {"keys >= lengths[:, None]": "keys.flip(0) >= lengths[:, None]"}
  - id: padding-one-position
    severity: major
    explanation: Only the first padding position is blocked. All the positions after it are padding too.
    edits:
      - {"keys >= lengths[:, None]": "keys == lengths[:, None]"}
  - id: padding-width-from-lengths
    severity: moderate
    explanation: The mask is as wide as the longest sequence. A batch may be padded further than that, and n_keys says how far.
    edits:
      - {"torch.arange(n_keys, device=lengths.device)": "torch.arange(int(lengths.max()), device=lengths.device)"}
  - id: padding-missing-axes
    severity: moderate
    explanation: The pattern is right, but axes of size 1 are missing. Broadcasting lines shapes up from the right, so against scores (B, N, T, S) this mask's samples would meet the heads or the queries.
    edits:
      - {"blocked[:, None, None, :]": "blocked"}
      - {"blocked[:, None, None, :]": "blocked[:, None, :]"}
  - id: padding-axes-misplaced
    severity: moderate
    explanation: The axes of size 1 are in the wrong places. Against scores (B, N, T, S), the samples must line up with B and the positions with the keys.
    edits:
      - {"blocked[:, None, None, :]": "blocked[:, None, :, None]"}
      - {"blocked[:, None, None, :]": "blocked[None, None]"}
      - {"blocked[:, None, None, :]": "blocked[:, :, None, None]"}
  - id: padding-lengths-along-keys
    severity: major
    explanation: The lengths are compared with the positions one to one, or along the wrong axis. Every length has to meet every position, in a table with a row for each sample.
    edits:
      - {"keys >= lengths[:, None]": "keys[None] >= lengths"}
      - {"keys >= lengths[:, None]": "keys[:, None] >= lengths"}
  - id: padding-not-boolean
    severity: minor
    explanation: The pattern is right, but it is made of the numbers 0 and 1. masked_fill needs a boolean mask.
    edits:
      - {"blocked[:, None, None, :]": "blocked[:, None, None, :].float()"}
      - {"blocked[:, None, None, :]": "blocked[:, None, None, :].long()"}
  - id: padding-left-on-cpu
    severity: minor
    explanation: The mask comes back on the CPU even when lengths is on another device.
    edits:
      - {"torch.arange(n_keys, device=lengths.device)": "torch.arange(n_keys)", "lengths[:, None]": "lengths.cpu()[:, None]"}
  - id: padding-mixes-devices
    severity: minor
    explanation: A tensor made on the CPU meets lengths on another device. Every new tensor is on the CPU unless you say otherwise.
    error: DeviceMismatch
    edits:
      - {"torch.arange(n_keys, device=lengths.device)": "torch.arange(n_keys)"}

scaled_dot_product_attention:
  - id: attention-no-scale
    severity: moderate
    explanation: The scores are not scaled. A dot product of d terms grows like sqrt(d), which makes the softmax too sharp and its gradients small.
    edits:
      - {"q @ k.transpose(-2, -1) / math.sqrt(q.shape[-1])": "q @ k.transpose(-2, -1)"}
  - id: attention-scale-no-root
    severity: moderate
    explanation: The scores are divided by d, which flattens the weights too much. How fast does a sum of d random terms grow?
    edits:
      - {"math.sqrt(q.shape[-1])": "q.shape[-1]"}
  - id: attention-scale-inverted
    severity: moderate
    explanation: The scores grow by sqrt(d) where they should shrink by it. If you store the scale, check whether it is already the reciprocal.
    edits:
      - {"q @ k.transpose(-2, -1) / math.sqrt(q.shape[-1])": "q @ k.transpose(-2, -1) / q.shape[-1] ** -0.5"}
  - id: attention-scale-value-width
    severity: minor
    explanation: The scale comes from the width of the values. It should make up for the number of terms in a dot product of a query and a key.
    edits:
      - {"q.shape[-1]": "v.shape[-1]"}
  - id: attention-scale-model-width
    severity: moderate
    explanation: The scale comes from the width of all the heads together. How many terms does one dot product of a query and a key have?
    edits:
      - {"q.shape[-1]": "q.shape[-1] * (q.shape[-3] if q.dim() > 3 else 1)"}
      - {"q.shape[-1]": "q.shape[-1] * (q.shape[-3] if q.dim() > 2 else 1)"}
  - id: attention-scale-length
    severity: moderate
    explanation: The scale comes from the number of tokens, samples or heads. It should make up for the number of terms in a dot product of a query and a key.
    edits:
      - {"q.shape[-1]": "k.shape[-2]"}
      - {"q.shape[-1]": "q.shape[-2]"}
      - {"q.shape[-1]": "q.shape[1]"}
      - {"q.shape[-1]": "k.shape[1]"}
      - {"q.shape[-1]": "q.shape[0]"}
  - id: attention-scale-after-softmax
    severity: major
    explanation: The scale is applied after the softmax, so the softmax is as sharp as ever and the result is too small. Which quantity is the scale meant to tame?
    edits:
      - {"q @ k.transpose(-2, -1) / math.sqrt(q.shape[-1])": "q @ k.transpose(-2, -1)", "softmax(scores, dim=-1)": "softmax(scores, dim=-1) / q.shape[-1] ** 0.5"}
      - {"q @ k.transpose(-2, -1) / math.sqrt(q.shape[-1])": "q @ k.transpose(-2, -1)", "weights @ v": "weights @ v / q.shape[-1] ** 0.5"}
  - id: attention-softmax-over-queries
    severity: major
    explanation: The weights sum to 1 over the queries. Each query shares out its attention among the keys; which axis of (..., T, S) is that?
    edits:
      - {"softmax(scores, dim=-1)": "softmax(scores, dim=-2)"}
      - {"softmax(scores, dim=-1)": "softmax(scores, dim=-2)", "mask & ~empty": "mask"}
      - {"softmax(scores, dim=-1)": "softmax(scores, dim=-2).nan_to_num()", "mask & ~empty": "mask"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores.masked_fill(mask, -math.inf).masked_fill(empty, 0.0)", "softmax(scores, dim=-1)": "softmax(scores, dim=-2)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores.masked_fill(mask, -math.inf).masked_fill(empty, 0.0)", "softmax(scores, dim=-1)": "softmax(scores, dim=-2)", "weights.masked_fill(empty, 0.0)": "weights.masked_fill(mask, 0.0)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores.masked_fill(mask, torch.finfo(q.dtype).min)", "softmax(scores, dim=-1)": "softmax(scores, dim=-2)", "weights.masked_fill(empty, 0.0)": "weights.masked_fill(mask, 0.0)"}
  - id: attention-softmax-fixed-axis
    severity: major
    explanation: The softmax runs along an axis that holds the samples, the heads or the queries, depending on the rank. The keys are always the last axis of the scores.
    edits:
      - {"softmax(scores, dim=-1)": "softmax(scores, dim=1)"}
      - {"softmax(scores, dim=-1)": "softmax(scores, dim=0)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores.masked_fill(mask, -math.inf).masked_fill(empty, 0.0)", "softmax(scores, dim=-1)": "softmax(scores, dim=1)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores.masked_fill(mask, torch.finfo(q.dtype).min)", "softmax(scores, dim=-1)": "softmax(scores, dim=1)", "weights.masked_fill(empty, 0.0)": "weights.masked_fill(mask, 0.0)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores.masked_fill(mask, torch.finfo(q.dtype).min)", "softmax(scores, dim=-1)": "softmax(scores, dim=0)", "weights.masked_fill(empty, 0.0)": "weights.masked_fill(mask, 0.0)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores.masked_fill(mask, torch.finfo(q.dtype).min)", "softmax(scores, dim=-1)": "softmax(scores, dim=0)"}
      - {"softmax(scores, dim=-1)": "softmax(scores, dim=-3 if q.dim() > 2 else -1)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores.masked_fill(mask, torch.finfo(q.dtype).min)", "softmax(scores, dim=-1)": "softmax(scores, dim=-3 if q.dim() > 2 else -1)", "weights.masked_fill(empty, 0.0)": "weights.masked_fill(mask, 0.0)"}
  - id: attention-softmax-twice
    severity: moderate
    explanation: The softmax is applied twice, which makes the weights almost equal. Its input should be scores, not weights.
    edits:
      - {"softmax(scores, dim=-1)": "softmax(softmax(scores, dim=-1), dim=-1)"}
      - {"softmax(scores, dim=-1)": "softmax(softmax(scores, dim=-1), dim=-1)", "weights.masked_fill(empty, 0.0)": "weights.masked_fill(mask, 0.0)"}
  - id: attention-clamps-scores
    severity: minor
    explanation: Large scores are cut off at a limit, so 1000 and 1001 get the same weight. Softmax depends on the differences between scores; look for a remedy that keeps them.
    edits:
      - {"q @ k.transpose(-2, -1) / math.sqrt(q.shape[-1])": "(q @ k.transpose(-2, -1) / math.sqrt(q.shape[-1])).clamp(-50, 50)"}
      - {"q @ k.transpose(-2, -1) / math.sqrt(q.shape[-1])": "(q @ k.transpose(-2, -1) / math.sqrt(q.shape[-1])).clamp(max=50)"}
  - id: attention-reverses-all-axes
    severity: major
    explanation: All the axes of the keys are reversed, so the batch axis lands among the features. On more than two axes, .T does not just exchange the last two.
    edits:
      - {"k.transpose(-2, -1)": "k.permute(*reversed(range(k.dim())))"}
  - id: attention-keys-not-transposed
    severity: major
    explanation: The scores are not dot products of queries with keys, because the last two axes of k are not really exchanged. A matrix product pairs rows with columns, and a reshape moves no entry.
    edits:
      - {"k.transpose(-2, -1)": "k"}
      - {"k.transpose(-2, -1)": "k.reshape(*k.shape[:-2], k.shape[-1], k.shape[-2])"}
  - id: attention-fixed-rank
    severity: moderate
    explanation: The axes of the keys are counted from the front, which works for one number of leading axes only. Count them from the end.
    error: "^IndexError: Dimension out of range"
    edits:
      - {"k.transpose(-2, -1)": "k.transpose(1, 2)"}
      - {"k.transpose(-2, -1)": "k.transpose(2, 3)"}
  - id: attention-scores-transposed
    severity: major
    explanation: The scores have a row for each key and a column for each query. Row i should hold the scores of query i against all the keys.
    edits:
      - {"q @ k.transpose(-2, -1)": "k @ q.transpose(-2, -1)"}
  - id: attention-weights-transposed
    severity: moderate
    explanation: The weights are right, but the output sums them over the queries. Check which index the weights share with the values.
    edits:
      - {"weights @ v": "weights.transpose(-2, -1) @ v"}
  - id: attention-einsum-letters
    severity: major
    explanation: An axis is summed on its own before the product, or only matching positions meet. In an einsum, axes that are multiplied together share a letter, and queries and keys need different ones.
    edits:
      - {"weights @ v": "torch.einsum('...ts,...ud->...td', weights, v)"}
      - {"weights @ v": "torch.einsum('...ts,...td->...td', weights, v)"}
      - {"weights @ v": "torch.einsum('...tt,...td->...td', weights, v)"}
      - {"q @ k.transpose(-2, -1)": "torch.einsum('...td,...se->...ts', q, k)"}
  - id: attention-averages-keys
    severity: major
    explanation: The weights are right, but the output averages the keys. Keys are for being found; what does a token hand over once it is found?
    edits:
      - {"weights @ v": "weights @ k"}
  - id: attention-results-exchanged
    severity: minor
    explanation: The two results come back in the wrong order. The output is first.
    edits:
      - {"weights @ v, weights": "weights, weights @ v"}
  - id: attention-returns-scores
    severity: moderate
    explanation: The output is right, but the second result holds the scores from before the softmax.
    edits:
      - {"weights @ v, weights": "weights @ v, scores"}
      - {"weights @ v, weights": "weights @ v, q @ k.transpose(-2, -1) / q.shape[-1] ** 0.5"}
      - {"weights @ v, weights": "weights @ v, scores if mask is None else scores.masked_fill(mask, -math.inf)"}
      - {"weights @ v, weights": "weights @ v, scores if mask is None else scores.masked_fill(empty, 0.0)"}
      - {"weights @ v, weights": "weights @ v, scores if mask is None else scores.masked_fill(mask, torch.finfo(q.dtype).min)"}
  - id: attention-mask-inverted
    severity: major
    explanation: The keys marked False are the ones that get blocked. Here True means blocked, the opposite of F.scaled_dot_product_attention.
    edits:
      - {"empty = mask.all(dim=-1, keepdim=True)": "mask = ~mask\nempty = mask.all(dim=-1, keepdim=True)"}
      - {"mask & ~empty": "~mask"}
      - {"mask & ~empty": "~mask & ~empty"}
      - {"mask & ~empty": "~mask", "weights.masked_fill(empty, 0.0)": "weights.nan_to_num()"}
      - {"mask & ~empty": "~mask", "weights.masked_fill(empty, 0.0)": "weights.masked_fill(mask, 0.0)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores.masked_fill(~mask, torch.finfo(q.dtype).min)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores.masked_fill(~mask, torch.finfo(q.dtype).min)", "weights.masked_fill(empty, 0.0)": "weights.masked_fill(mask, 0.0)"}
  - id: attention-mask-no-effect
    severity: major
    explanation: Blocked keys get as much weight as they would without a mask. Is the mask used, and is the result kept? masked_fill returns a new tensor.
    edits:
      - {"scores = scores.masked_fill(mask & ~empty, -math.inf)": "scores.masked_fill(mask & ~empty, -math.inf)"}
      - {"scores = scores.masked_fill(mask & ~empty, -math.inf)": "scores.masked_fill(mask & ~empty, -math.inf)", "weights = weights.masked_fill(empty, 0.0)": "weights.masked_fill(empty, 0.0)"}
      - {"scores = scores.masked_fill(mask & ~empty, -math.inf)": "scores = scores.masked_fill(empty, 0.0)", "weights = weights.masked_fill(empty, 0.0)": "weights.masked_fill(empty, 0.0)"}
  - id: attention-mask-after-softmax
    severity: moderate
    explanation: Blocked keys take their share in the softmax and lose it only afterwards, so the other weights sum to less than 1. Keep them out of the softmax itself.
    edits:
      - {"scores = scores.masked_fill(mask & ~empty, -math.inf)": "scores.masked_fill(mask & ~empty, -math.inf)", "weights.masked_fill(empty, 0.0)": "weights.masked_fill(mask, 0.0)"}
  - id: attention-infinite-weights
    severity: major
    explanation: The blocked weights themselves are -inf. That value belongs before the softmax, which turns it into 0.
    edits:
      - {"scores = scores.masked_fill(mask & ~empty, -math.inf)": "scores.masked_fill(mask & ~empty, -math.inf)", "weights.masked_fill(empty, 0.0)": "weights.masked_fill(mask, -math.inf)"}
  - id: attention-mask-fills-zero
    severity: major
    explanation: Blocked keys get a score of about 0, which is an ordinary score, because exp(0) is 1. Which score gives a weight of 0?
    edits:
      - {"-math.inf": "0.0"}
      - {"-math.inf": "0.0", "weights.masked_fill(empty, 0.0)": "weights.masked_fill(mask, 0.0)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores.masked_fill(mask, 0.0)", "weights = weights.masked_fill(empty, 0.0)": "weights.masked_fill(empty, 0.0)"}
  - id: attention-mask-added
    severity: major
    explanation: The mask is added to the scores as 0s and 1s, which only nudges them. A blocked key has to drop out altogether.
    edits:
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores + mask"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores + mask", "weights.masked_fill(empty, 0.0)": "weights.masked_fill(mask, 0.0)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores + mask", "weights = weights.masked_fill(empty, 0.0)": "weights.masked_fill(empty, 0.0)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores - mask.to(q.dtype)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores - mask.to(q.dtype)", "weights.masked_fill(empty, 0.0)": "weights.masked_fill(mask, 0.0)"}
  - id: attention-mask-makes-nan
    severity: major
    explanation: With a mask, even the weights of open keys are NaN. Look at how infinity enters the scores; 0 times infinity is NaN, and so is a softmax over +inf.
    edits:
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores + mask.to(q.dtype) * -math.inf"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores + mask.to(q.dtype) * -math.inf", "weights.masked_fill(empty, 0.0)": "weights.masked_fill(mask, 0.0)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores + mask.to(q.dtype) * -math.inf", "weights = weights.masked_fill(empty, 0.0)": "weights.masked_fill(empty, 0.0)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores + mask * -math.inf"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores + mask * -math.inf", "weights.masked_fill(empty, 0.0)": "weights.masked_fill(mask, 0.0)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "(scores + mask.to(q.dtype) * -math.inf).masked_fill(empty, 0.0)"}
      - {"-math.inf": "math.inf"}
  - id: attention-mask-clears-everything
    severity: major
    explanation: A query loses all its weights as soon as one of its keys is blocked. Only a query with every key blocked should; check that condition, and any NaN that you replace with 0.
    edits:
      - {"mask.all(dim=-1, keepdim=True)": "mask.any(dim=-1, keepdim=True)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores + mask.to(q.dtype) * -math.inf", "weights.masked_fill(empty, 0.0)": "weights.nan_to_num()"}
  - id: attention-empty-row-nan
    severity: minor
    explanation: A query with every key blocked gets NaN, because a softmax over nothing but -inf is 0 / 0. Such a query needs handling of its own.
    edits:
      - {"mask & ~empty": "mask", "weights = weights.masked_fill(empty, 0.0)": "weights.masked_fill(empty, 0.0)"}
      - {"mask & ~empty": "mask", "weights.masked_fill(empty, 0.0)": "weights * ~mask"}
  - id: attention-empty-row-attends
    severity: minor
    explanation: A query with every key blocked still averages the values, because a softmax always hands out a total weight of 1. Its weights should all be 0.
    edits:
      - {"weights = weights.masked_fill(empty, 0.0)": "weights.masked_fill(empty, 0.0)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores.masked_fill(mask, torch.finfo(q.dtype).min)", "weights = weights.masked_fill(empty, 0.0)": "weights.masked_fill(empty, 0.0)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores.masked_fill(mask, -math.inf).masked_fill(empty, 0.0)", "weights = weights.masked_fill(empty, 0.0)": "weights.masked_fill(empty, 0.0)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores + mask.to(q.dtype) * torch.finfo(q.dtype).min", "weights.masked_fill(empty, 0.0)": "weights.nan_to_num()"}
  - id: attention-empty-row-gradient
    severity: minor
    explanation: A query with every key blocked gets zeros, but its gradients are NaN. Replacing a NaN, or dividing by a tiny number, helps only on the way forward; keep the 0 / 0 from arising.
    edits:
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores + torch.zeros_like(scores).masked_fill(mask, -math.inf)"}
      - {"mask & ~empty": "mask", "weights = weights.masked_fill(empty, 0.0)": "weights.masked_fill(empty, 0.0)", "weights @ v, weights": "(weights @ v).nan_to_num(), weights.nan_to_num()"}
      - {"scores = scores.masked_fill(mask & ~empty, -math.inf)": "pass", "weights = weights.masked_fill(empty, 0.0)": "weights = weights * ~mask\nweights = weights / weights.sum(-1, keepdim=True).clamp(min=torch.finfo(q.dtype).tiny)"}
  - id: attention-fill-too-high
    severity: minor
    explanation: Blocked scores are set to a fixed low number, and real scores can be lower still. Then the blocked keys win the softmax.
    edits:
      - {"-math.inf": "-1e4"}
      - {"-math.inf": "-1e4", "weights.masked_fill(empty, 0.0)": "weights.masked_fill(mask, 0.0)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores - 1e4 * mask.to(q.dtype)"}
      - {"-math.inf": "-6e4 if q.dtype == torch.float16 else -1e9"}
  - id: attention-fill-too-high-and-empty-row
    severity: moderate
    explanation: Blocked scores are set to a fixed low number. That fails when real scores are lower still, and a query with every key blocked still averages the values.
    edits:
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores.masked_fill(mask, -1e4)", "weights = weights.masked_fill(empty, 0.0)": "weights.masked_fill(empty, 0.0)"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores.masked_fill(mask, -1e9)", "weights = weights.masked_fill(empty, 0.0)": "weights.masked_fill(empty, 0.0)"}
  - id: attention-fill-overflows-float16
    severity: minor
    explanation: The number written into the blocked scores does not fit float16, which ends at 65504. Choose a value that every floating dtype has, or ask the dtype for its own.
    error: "cannot be converted to type .*Half"
    edits:
      - {"-math.inf": "-1e9"}
      - {"-math.inf": "-1e9", "weights.masked_fill(empty, 0.0)": "weights.masked_fill(mask, 0.0)"}
  - id: attention-minimum-added
    severity: minor
    explanation: In float16, a query with every key blocked gets NaN in its results or its gradients. A huge negative number added to a negative score overflows to -inf; replacing the score is safer than adding to it.
    edits:
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores + mask.to(q.dtype) * torch.finfo(q.dtype).min", "weights.masked_fill(empty, 0.0)": "weights * ~mask"}
      - {"scores.masked_fill(mask & ~empty, -math.inf)": "scores + mask.to(q.dtype) * torch.finfo(q.dtype).min"}
  - id: attention-weights-detached
    severity: moderate
    explanation: The values are right, but no gradient flows back through the weights, so queries and keys could not learn. Look for detach, .data, no_grad or a tensor rebuilt from numbers.
    edits:
      - {"softmax(scores, dim=-1)": "softmax(scores, dim=-1).detach()"}
      - {"weights @ v, weights": "weights.detach() @ v, weights"}
      - {"weights @ v, weights": "weights @ v, weights.detach()"}
  - id: attention-modifies-queries
    severity: moderate
    explanation: The function writes into q, so the caller's queries are changed. Operators such as /= and methods that end in _ work in place.
    edits:
      - {"scores = q @ k.transpose(-2, -1) / math.sqrt(q.shape[-1])": "q /= math.sqrt(q.shape[-1])\nscores = q @ k.transpose(-2, -1)"}
  - id: attention-squeezes
    severity: minor
    explanation: Axes of size 1 vanish from the result. squeeze() with no argument removes all of them, a batch of one included.
    edits:
      - {"weights @ v, weights": "(weights @ v).squeeze(), weights"}
      - {"weights @ v, weights": "(weights @ v).squeeze(), weights.squeeze()"}
  - id: attention-changes-dtype
    severity: minor
    explanation: The numbers are right, but a result comes back as float32 whatever the input was. Computing in float32 is fine as long as both results have the input's dtype.
    edits:
      - {"weights @ v, weights": "(weights @ v).float(), weights.float()"}
      - {"weights @ v, weights": "weights @ v, weights.float()"}
  - id: attention-mixes-dtypes
    severity: minor
    explanation: A float32 tensor meets inputs of another dtype in a matrix product. If you compute in float32, cast every operand to it and both results back.
    error: "expected scalar type|the same dtype"
    edits:
      - {"weights @ v": "weights.float() @ v"}
  - id: attention-mixes-devices
    severity: minor
    explanation: A tensor made on the CPU meets inputs on another device. Every new tensor is on the CPU unless you say otherwise.
    error: DeviceMismatch
    edits:
      - {"weights.masked_fill(empty, 0.0)": "torch.where(empty, torch.zeros(weights.shape, dtype=q.dtype), weights)"}
      - {"math.sqrt(q.shape[-1])": "torch.tensor([q.shape[-1]], dtype=q.dtype).sqrt()"}

split_heads:
  - id: split-only-reshapes
    severity: major
    explanation: The shape is right, but each head holds pieces of the wrong tokens. A reshape keeps the entries in order; it cannot move the head axis in front of the token axis.
    edits:
      - {"x.reshape(B, T, n_heads, D // n_heads).transpose(1, 2)": "x.reshape(B, n_heads, T, D // n_heads)"}
  - id: split-heads-not-moved
    severity: moderate
    explanation: The features are cut up correctly, but the result is (B, T, N, d). Attention works on the last two axes, so those must be tokens and features.
    edits:
      - {"x.reshape(B, T, n_heads, D // n_heads).transpose(1, 2)": "x.reshape(B, T, n_heads, D // n_heads)"}
  - id: split-by-stride
    severity: moderate
    explanation: The features are dealt out like cards, so head 0 gets features 0, N, 2N and so on. Each head should get a run of neighbours. When one axis is reshaped into two, which changes faster?
    edits:
      - {"x.reshape(B, T, n_heads, D // n_heads).transpose(1, 2)": "x.reshape(B, T, D // n_heads, n_heads).permute(0, 3, 1, 2)"}
  - id: split-sizes-exchanged
    severity: moderate
    explanation: The result has D // N heads of width N. n_heads is the number of heads, not the width of one.
    edits:
      - {"x.reshape(B, T, n_heads, D // n_heads)": "x.reshape(B, T, D // n_heads, n_heads)"}
  - id: split-wrong-axis-order
    severity: major
    explanation: The features are cut up correctly, but the axes do not end up as (B, N, T, d). Write down the shape after each step.
    edits:
      - {"x.reshape(B, T, n_heads, D // n_heads).transpose(1, 2)": "x.reshape(B, T, n_heads, D // n_heads).permute(2, 0, 1, 3)"}
      - {"x.reshape(B, T, n_heads, D // n_heads).transpose(1, 2)": "x.reshape(B, T, n_heads, D // n_heads).transpose(2, 3)"}
      - {"x.reshape(B, T, n_heads, D // n_heads).transpose(1, 2)": "x.reshape(B, T, n_heads, D // n_heads).transpose(0, 2)"}
      - {"x.reshape(B, T, n_heads, D // n_heads).transpose(1, 2)": "x.reshape(B, T, n_heads, D // n_heads).transpose(1, 3)"}
      - {"x.reshape(B, T, n_heads, D // n_heads).transpose(1, 2)": "x.reshape(B, T, n_heads, D // n_heads).permute(0, 2, 3, 1)"}
  - id: split-squeezes
    severity: minor
    explanation: Axes of size 1 vanish from the result. squeeze() with no argument removes all of them, a batch of one included.
    edits:
      - {"x.reshape(B, T, n_heads, D // n_heads).transpose(1, 2)": "x.reshape(B, T, n_heads, D // n_heads).transpose(1, 2).squeeze()"}

merge_heads:
  - id: merge-only-reshapes
    severity: major
    explanation: The shape is right, but each row joins neighbouring tokens of one head. It should join all the heads of one token, and a reshape alone cannot bring those together.
    edits:
      - {"x.transpose(1, 2)": "x"}
  - id: merge-interleaves
    severity: moderate
    explanation: Each token has its own features, but those of the heads are interleaved. All of head 0 comes first, then all of head 1.
    edits:
      - {"x.transpose(1, 2)": "x.permute(0, 2, 3, 1)"}
  - id: merge-wrong-axes
    severity: major
    explanation: The wrong two axes are exchanged before the features are joined, so the rows mix tokens. Write down the shape just before the reshape.
    edits:
      - {"x.transpose(1, 2)": "x.transpose(2, 3)"}
      - {"x.transpose(1, 2)": "x.transpose(1, 3)"}
      - {"x.transpose(1, 2)": "x.transpose(0, 1)"}
  - id: merge-views-transposed
    severity: moderate
    explanation: view never copies, so it cannot join axes that are not next to each other in memory, as happens after a transpose.
    error: view size is not compatible
    edits:
      - {"x.transpose(1, 2).reshape(B, T, N * d)": "x.transpose(1, 2).view(B, T, N * d)"}
  - id: merge-averages
    severity: major
    explanation: The heads are summed or averaged, which leaves d features. They should be laid side by side.
    edits:
      - {"x.transpose(1, 2).reshape(B, T, N * d)": "x.mean(1)"}
      - {"x.transpose(1, 2).reshape(B, T, N * d)": "x.sum(1)"}
  - id: merge-squeezes
    severity: minor
    explanation: Axes of size 1 vanish from the result. squeeze() with no argument removes all of them, a batch of one included.
    edits:
      - {"x.transpose(1, 2).reshape(B, T, N * d)": "x.transpose(1, 2).reshape(B, T, N * d).squeeze()"}

MultiHeadAttention:
  - id: heads-scale-model-width
    severity: moderate
    explanation: The scores are divided by the root of d_model. How many terms does a dot product inside one head have?
    edits:
      - {"scaled_dot_product_attention(q, k, v, mask)": "scaled_dot_product_attention(q / math.sqrt(self.n_heads), k, v, mask)"}
  - id: heads-no-scale
    severity: moderate
    explanation: The scores of the heads are not scaled, so the softmax is too sharp. Each head is scaled_dot_product_attention.
    edits:
      - {"scaled_dot_product_attention(q, k, v, mask)": "scaled_dot_product_attention(q * math.sqrt(q.shape[-1]), k, v, mask)"}
  - id: heads-scaled-twice
    severity: moderate
    explanation: The scores end up divided by d, not by its root. scaled_dot_product_attention scales them already.
    edits:
      - {"scaled_dot_product_attention(q, k, v, mask)": "scaled_dot_product_attention(q / math.sqrt(q.shape[-1]), k, v, mask)"}
  - id: heads-no-output-layer
    severity: moderate
    explanation: The merged heads are returned as they are. out_proj is the only place where the heads' results are mixed.
    edits:
      - {"self.out_proj(merge_heads(heads))": "merge_heads(heads)"}
  - id: heads-no-bias
    severity: minor
    explanation: Some of the linear layers have no bias. Many models leave it out, but here all four are a plain nn.Linear(d_model, d_model).
    edits:
      - {"self.q_proj = nn.Linear(d_model, d_model)": "self.q_proj = nn.Linear(d_model, d_model, bias=False)", "self.k_proj = nn.Linear(d_model, d_model)": "self.k_proj = nn.Linear(d_model, d_model, bias=False)", "self.v_proj = nn.Linear(d_model, d_model)": "self.v_proj = nn.Linear(d_model, d_model, bias=False)"}
      - {"self.q_proj = nn.Linear(d_model, d_model)": "self.q_proj = nn.Linear(d_model, d_model, bias=False)", "self.k_proj = nn.Linear(d_model, d_model)": "self.k_proj = nn.Linear(d_model, d_model, bias=False)", "self.v_proj = nn.Linear(d_model, d_model)": "self.v_proj = nn.Linear(d_model, d_model, bias=False)", "self.out_proj = nn.Linear(d_model, d_model)": "self.out_proj = nn.Linear(d_model, d_model, bias=False)"}
  - id: heads-no-projections
    severity: major
    explanation: Queries, keys or values skip their linear layer and go to the heads as they came in. Each of the three has a layer of its own.
    edits:
      - {"self.q_proj(x)": "x", "self.k_proj(source)": "source", "self.v_proj(source)": "source"}
      - {"self.v_proj(source)": "source"}
      - {"self.k_proj(source)": "source"}
      - {"self.q_proj(x)": "x"}
  - id: heads-projection-reused
    severity: moderate
    explanation: One linear layer does the work of two, and another is never used. Check the layer's name on each line, and that each name has an nn.Linear of its own.
    edits:
      - {"self.k_proj(source)": "self.q_proj(source)"}
      - {"self.v_proj(source)": "self.k_proj(source)"}
      - {"self.v_proj(source)": "self.q_proj(source)"}
      - {"self.k_proj(source)": "self.v_proj(source)"}
      - {"self.k_proj(source)": "self.q_proj(source)", "self.v_proj(source)": "self.q_proj(source)"}
      - {"self.out_proj = nn.Linear(d_model, d_model)": "self.out_proj = self.v_proj = self.k_proj = self.q_proj"}
  - id: heads-layer-made-in-forward
    severity: major
    explanation: A linear layer is made inside forward, so it has new random weights in every call and can never learn. Use the layers that __init__ made.
    edits:
      - {"return self.out_proj(merge_heads(heads))": "return nn.Linear(x.shape[2], x.shape[2]).to(x)(merge_heads(heads))"}
      - {"return self.out_proj(merge_heads(heads))": "return nn.Linear(x.shape[2], x.shape[2])(merge_heads(heads))"}
  - id: heads-roles-exchanged
    severity: moderate
    explanation: Two of queries, keys and values have changed places. Check which layer makes each, and the order in which you pass them on.
    edits:
      - {"scaled_dot_product_attention(q, k, v, mask)": "scaled_dot_product_attention(q, v, k, mask)"}
      - {"scaled_dot_product_attention(q, k, v, mask)": "scaled_dot_product_attention(k, q, v, mask)"}
      - {"self.q_proj(x)": "self.k_proj(x)", "self.k_proj(source)": "self.q_proj(source)"}
  - id: heads-fused-layout
    severity: major
    explanation: Queries, keys and values are made as one long vector and cut up in another layout than they were joined in. Is it three blocks of N heads, or N blocks of three?
    edits:
      - {"heads, _ = scaled_dot_product_attention(q, k, v, mask)": "parts = [self.q_proj, self.k_proj, self.v_proj]\nfused = [split_heads(torch.cat([f(t) for f in parts], -1), self.n_heads).chunk(3, -1) for t in (x, source)]\nq, k, v = fused[0][0], fused[1][1], fused[1][2]\nheads, _ = scaled_dot_product_attention(q, k, v, mask)"}
      - {"heads, _ = scaled_dot_product_attention(q, k, v, mask)": "if context is None:\n    fused = torch.cat([self.q_proj(x), self.k_proj(x), self.v_proj(x)], -1)\n    q, k, v = split_heads(fused, self.n_heads).chunk(3, -1)\nheads, _ = scaled_dot_product_attention(q, k, v, mask)"}
  - id: heads-context-ignored
    severity: moderate
    explanation: The layer attends to x even when a context is given. In cross-attention only the queries come from x.
    edits:
      - {"x if context is None else context": "x"}
  - id: heads-values-from-x
    severity: moderate
    explanation: In cross-attention the keys come from the context, but the values come from x. A key and its value belong to the same token.
    edits:
      - {"self.v_proj(source)": "self.v_proj(x)"}
  - id: heads-keys-from-x
    severity: moderate
    explanation: In cross-attention the values come from the context, but the keys come from x. A key and its value belong to the same token.
    edits:
      - {"self.k_proj(source)": "self.k_proj(x)"}
  - id: heads-queries-from-context
    severity: moderate
    explanation: In cross-attention the queries come from the context. The result has a row for each token of x, so which side asks?
    edits:
      - {"self.q_proj(x)": "self.q_proj(source)"}
      - {"self.q_proj(x)": "self.q_proj(source)", "self.k_proj(source)": "self.k_proj(x)", "self.v_proj(source)": "self.v_proj(x)"}
  - id: heads-context-as-condition
    severity: moderate
    explanation: A tensor is used as a condition, and one with many entries is neither true nor false. To ask whether an argument was given, compare it with None.
    error: Boolean value of Tensor with more than one
    edits:
      - {"x if context is None else context": "context or x"}
      - {"scaled_dot_product_attention(q, k, v, mask)": "scaled_dot_product_attention(q, k, v, mask if mask else None)"}
  - id: heads-context-length
    severity: minor
    explanation: The context is reshaped with the sizes of x, which fails when it has another length. T and S need not be equal.
    error: "is invalid for input of size|first two dimensions of batch2|einsum.*does not broadcast"
    edits:
      - {"split_heads(self.k_proj(source), self.n_heads)": "self.k_proj(source).reshape(*x.shape[:2], self.n_heads, q.shape[-1]).transpose(1, 2)"}
  - id: heads-mask-dropped
    severity: moderate
    explanation: The mask has no effect on the result. Does it reach the attention of each head?
    edits:
      - {"scaled_dot_product_attention(q, k, v, mask)": "scaled_dot_product_attention(q, k, v)"}
  - id: heads-mask-one-path
    severity: moderate
    explanation: The mask works in only one of self-attention and cross-attention. It applies with a context and without one.
    edits:
      - {"scaled_dot_product_attention(q, k, v, mask)": "scaled_dot_product_attention(q, k, v, mask if context is None else None)"}
      - {"scaled_dot_product_attention(q, k, v, mask)": "scaled_dot_product_attention(q, k, v, None if context is None else mask)"}
  - id: heads-mask-inverted
    severity: moderate
    explanation: The keys marked False are the ones that get blocked. True means blocked, here as in scaled_dot_product_attention.
    edits:
      - {"scaled_dot_product_attention(q, k, v, mask)": "scaled_dot_product_attention(q, k, v, None if mask is None else ~mask)"}
  - id: heads-mask-too-weak
    severity: moderate
    explanation: Blocked keys still take a share of the softmax. They must enter it with a score whose exponential is 0, as in scaled_dot_product_attention.
    edits:
      - {"heads, _ = scaled_dot_product_attention(q, k, v, mask)": "s = q @ k.mT / math.sqrt(q.shape[-1])\nm = torch.zeros_like(s).bool() if mask is None else mask\nheads = s.softmax(-1).masked_fill(m, 0.0) @ v"}
      - {"heads, _ = scaled_dot_product_attention(q, k, v, mask)": "s = q @ k.mT / math.sqrt(q.shape[-1])\nm = torch.zeros_like(s).bool() if mask is None else mask\nheads = (s + m).softmax(-1) @ v"}
  - id: heads-fill-too-high
    severity: minor
    explanation: Blocked scores are set to a fixed low number, and real scores can be lower still. Then the blocked keys win the softmax.
    edits:
      - {"heads, _ = scaled_dot_product_attention(q, k, v, mask)": "s = q @ k.mT / math.sqrt(q.shape[-1])\nm = torch.zeros_like(s).bool() if mask is None else mask\nheads = s.masked_fill(m, -1e4).softmax(-1).masked_fill(m, 0.0) @ v"}
  - id: heads-fill-overflows-float16
    severity: minor
    explanation: The number written into the blocked scores does not fit float16, which ends at 65504. Choose a value that every floating dtype has, or ask the dtype for its own.
    error: "cannot be converted to type .*Half"
    edits:
      - {"heads, _ = scaled_dot_product_attention(q, k, v, mask)": "s = q @ k.mT / math.sqrt(q.shape[-1])\nm = torch.zeros_like(s).bool() if mask is None else mask\nheads = (s if mask is None else s.masked_fill(m, -1e9)).softmax(-1).masked_fill(m, 0.0) @ v"}
  - id: heads-softmax-wrong-axis
    severity: major
    explanation: The weights sum to 1 over the queries or the heads. Each query shares out its attention among the keys.
    edits:
      - {"heads, _ = scaled_dot_product_attention(q, k, v, mask)": "s = q @ k.mT / math.sqrt(q.shape[-1])\nm = torch.zeros_like(s).bool() if mask is None else mask\nheads = s.masked_fill(m, torch.finfo(s.dtype).min).softmax(1).masked_fill(m, 0.0) @ v"}
      - {"heads, _ = scaled_dot_product_attention(q, k, v, mask)": "s = q @ k.mT / math.sqrt(q.shape[-1])\nm = torch.zeros_like(s).bool() if mask is None else mask\nheads = s.masked_fill(m, torch.finfo(s.dtype).min).softmax(2).masked_fill(m, 0.0) @ v"}
  - id: heads-mask-extra-axis
    severity: minor
    explanation: The mask is given an extra axis, so its rows meet the wrong samples, heads or queries. It already broadcasts to (B, N, T, S), lined up from the right.
    error: "must match the size of tensor|too many values to unpack|the broadcast shape|must match the existing size"
    edits:
      - {"scaled_dot_product_attention(q, k, v, mask)": "scaled_dot_product_attention(q, k, v, mask[:, None] if mask is not None and mask.dim() == 3 else mask)"}
      - {"scaled_dot_product_attention(q, k, v, mask)": "scaled_dot_product_attention(q, k, v, None if mask is None else mask.unsqueeze(1))"}
  - id: heads-always-causal
    severity: moderate
    explanation: With no mask given, the layer still hides later tokens. It should block only what its caller asks it to.
    edits:
      - {"scaled_dot_product_attention(q, k, v, mask)": "scaled_dot_product_attention(q, k, v, causal_mask(x.shape[1], device=x.device) if mask is None and context is None else mask)"}
  - id: heads-not-split
    severity: major
    explanation: The layer attends with one wide head, whatever n_heads is. Each head needs weights of its own, from its own share of the features.
    edits:
      - {"self.n_heads = n_heads": "self.n_heads = 1"}
  - id: heads-count-is-width
    severity: moderate
    explanation: The layer has d_model // n_heads heads of width n_heads. The number of heads and the width of one have changed places.
    edits:
      - {"self.n_heads = n_heads": "self.n_heads = d_model // n_heads"}
  - id: heads-merged-by-reshape
    severity: moderate
    explanation: The heads are joined by a reshape alone, so each output row mixes several tokens of one head. It should hold all the heads of one token.
    edits:
      - {"merge_heads(heads)": "heads.reshape(x.shape)"}
  - id: heads-split-by-reshape
    severity: major
    explanation: The heads are cut out by a reshape alone, so each holds pieces of the wrong tokens. A reshape cannot move the head axis in front of the token axis.
    edits:
      - {"heads, _ = scaled_dot_product_attention(q, k, v, mask)": "q, k, v = (merge_heads(t).reshape(t.shape) for t in (q, k, v))\nheads, _ = scaled_dot_product_attention(q, k, v, mask)"}
      - {"heads, _ = scaled_dot_product_attention(q, k, v, mask)": "q, k, v = (merge_heads(t).reshape(t.shape) for t in (q, k, v))\nheads, _ = scaled_dot_product_attention(q, k, v, mask)", "merge_heads(heads)": "heads.reshape(x.shape)"}
  - id: heads-split-by-stride
    severity: moderate
    explanation: The features are dealt to the heads like cards, so head 0 gets features 0, N, 2N and so on. Each head should get a run of neighbours.
    edits:
      - {"heads, _ = scaled_dot_product_attention(q, k, v, mask)": "q, k, v = (merge_heads(t).unflatten(-1, (-1, self.n_heads)).permute(0, 3, 1, 2) for t in (q, k, v))\nheads, _ = scaled_dot_product_attention(q, k, v, mask)"}
      - {"heads, _ = scaled_dot_product_attention(q, k, v, mask)": "q, k, v = (merge_heads(t).unflatten(-1, (-1, self.n_heads)).permute(0, 3, 1, 2) for t in (q, k, v))\nheads, _ = scaled_dot_product_attention(q, k, v, mask)", "merge_heads(heads)": "heads.permute(0, 2, 3, 1).flatten(2)"}
  - id: heads-attend-to-heads
    severity: major
    explanation: Attention runs across the heads of each token, so no token sees another. Which two axes must come last?
    edits:
      - {"scaled_dot_product_attention(q, k, v, mask)": "scaled_dot_product_attention(q.transpose(1, 2), k.transpose(1, 2), v.transpose(1, 2), mask)", "merge_heads(heads)": "heads.flatten(2)"}
      - {"scaled_dot_product_attention(q, k, v, mask)": "scaled_dot_product_attention(q.transpose(1, 2), k.transpose(1, 2), v.transpose(1, 2), mask)"}
  - id: heads-adds-residual
    severity: moderate
    explanation: The input or the context is added to the result. The residual connection belongs to the block around this layer.
    edits:
      - {"return self.out_proj(merge_heads(heads))": "return x + self.out_proj(merge_heads(heads))"}
      - {"return self.out_proj(merge_heads(heads))": "return source + self.out_proj(merge_heads(heads))"}
  - id: heads-empty-row
    severity: minor
    explanation: Only a query with every key blocked is wrong. Such a head gives zeros, as in scaled_dot_product_attention, and those zeros still go through out_proj.
    edits:
      - {"return self.out_proj(merge_heads(heads))": "if mask is not None:\n    heads = heads.masked_fill(mask.all(-1, keepdim=True), math.nan)\nreturn self.out_proj(merge_heads(heads))"}
      - {"return self.out_proj(merge_heads(heads))": "if mask is not None:\n    heads = torch.where(mask.all(-1, keepdim=True), v.mean(2, keepdim=True), heads)\nreturn self.out_proj(merge_heads(heads))"}
  - id: heads-squeezes
    severity: minor
    explanation: Axes of size 1 vanish from the result. squeeze() with no argument removes all of them, a batch of one included.
    edits:
      - {"self.out_proj(merge_heads(heads))": "self.out_proj(merge_heads(heads)).squeeze()"}
  - id: heads-mixes-devices
    severity: minor
    explanation: A tensor on the CPU meets inputs on another device. Moving a module moves its parameters and buffers, but no plain attribute and nothing that forward makes.
    error: DeviceMismatch
    edits:
      - {"scaled_dot_product_attention(q, k, v, mask)": "scaled_dot_product_attention(q, k, v, torch.zeros(q.shape[2], k.shape[2], dtype=torch.bool) if mask is None else mask)"}

sinusoidal_encoding:
  - id: sinusoid-exponent-doubled
    severity: moderate
    explanation: The exponent is twice as large as it should be, so the later pairs turn too slowly. In the formula, i counts pairs, and 2i is already the column.
    edits:
      - {"10000.0 ** (two_i / d_model)": "10000.0 ** (2 * two_i / d_model)"}
      - {"torch.stack([angles.sin(), angles.cos()], dim=-1)": "torch.stack([(p[:, None] / 1e4 ** (2 * two_i / d_model)).sin(), (p[:, None] / 1e4 ** (2 * (two_i + 1) / d_model)).cos()], dim=-1)"}
  - id: sinusoid-exponent-halved
    severity: moderate
    explanation: The exponent is half as large as it should be, so the later pairs turn too fast. Is your counter the pair i or the column 2i?
    edits:
      - {"10000.0 ** (two_i / d_model)": "10000.0 ** (two_i / 2 / d_model)"}
  - id: sinusoid-cosine-own-angle
    severity: moderate
    explanation: The sines are right, but each cosine has a frequency of its own. Columns 2i and 2i + 1 share one angle.
    edits:
      - {"angles.cos()": "(p[:, None] / 10000.0 ** ((two_i + 1) / d_model)).cos()"}
  - id: sinusoid-wrong-base
    severity: minor
    explanation: The first pair is right, but the others follow another base than 10000. Count the zeros, and check that a logarithm is the natural one.
    edits:
      - {"10000.0": "1000.0"}
      - {"10000.0": "100000.0"}
      - {"10000.0": "54.598150033"}
      - {"10000.0": "10001.0"}
  - id: sinusoid-frequencies-grow
    severity: moderate
    explanation: The later pairs turn faster than the first, and they should turn more slowly. Check the sign of the exponent, and whether you multiply or divide.
    edits:
      - {"p[:, None] / 10000.0 ** (two_i / d_model)": "p[:, None] * 10000.0 ** (two_i / d_model)"}
  - id: sinusoid-one-frequency
    severity: major
    explanation: Every pair turns at the same speed. The exponent should grow in fractions from 0 towards 1; is it rounded down?
    edits:
      - {"two_i / d_model": "two_i // d_model"}
  - id: sinusoid-divides-by-length
    severity: moderate
    explanation: The frequencies depend on the number of positions. A position's row should be the same in a short table and in a long one.
    edits:
      - {"two_i / d_model": "two_i / n_positions"}
  - id: sinusoid-halves
    severity: moderate
    explanation: All the sines come first and then all the cosines. Some models do that, but here they take turns.
    edits:
      - {"torch.stack([angles.sin(), angles.cos()], dim=-1)": "torch.stack([angles.sin(), angles.cos()], dim=-2)"}
  - id: sinusoid-cosine-first
    severity: moderate
    explanation: The cosines are in the even columns and the sines in the odd ones. Row 0 should read 0, 1, 0, 1.
    edits:
      - {"[angles.sin(), angles.cos()]": "[angles.cos(), angles.sin()]"}
  - id: sinusoid-one-function
    severity: major
    explanation: Both columns of a pair hold the same number. One is a sine and the other a cosine.
    edits:
      - {"angles.cos()": "angles.sin()"}
      - {"angles.sin()": "angles.cos()"}
  - id: sinusoid-counts-from-one
    severity: moderate
    explanation: The first row is that of position 1. Positions count from 0.
    edits:
      - {"p[:, None]": "(p[:, None] + 1)"}
  - id: sinusoid-pairs-from-one
    severity: moderate
    explanation: Each pair has the frequency of the next one. Pairs count from 0, so the first turns by exactly one radian per position.
    edits:
      - {"10000.0 ** (two_i / d_model)": "10000.0 ** ((two_i + 2) / d_model)"}
  - id: sinusoid-batch-axis
    severity: minor
    explanation: The numbers are right, but the table has an extra axis of size 1. It should be (n_positions, d_model).
    edits:
      - {"torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(-2)": "torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(-2)[None]"}
      - {"torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(-2)": "torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(-2)[:, None]"}
  - id: sinusoid-float64
    severity: minor
    explanation: The numbers are right, but the table is float64, which is NumPy's default. It should be float32.
    edits:
      - {"torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(-2)": "torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(-2).double()"}
  - id: sinusoid-half-precision
    severity: minor
    explanation: Positions or angles are rounded to half precision, which cannot hold every whole number in the thousands. Keep them in float32 or better.
    edits:
      - {"p[:, None]": "p[:, None].half()"}
      - {"p[:, None]": "p[:, None].bfloat16()"}
  - id: sinusoid-integer-table
    severity: moderate
    explanation: The sines and cosines are cut down to whole numbers. A table that is made from integers keeps their dtype, whatever is written into it.
    edits:
      - {"torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(-2)": "torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(-2).long().float()"}
      - {"torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(-2)": "torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(-2).long()"}
  - id: sinusoid-ignores-device
    severity: minor
    explanation: The table is made on the CPU whatever device says, so it cannot be added to embeddings on a GPU.
    edits:
      - {"torch.arange(n_positions, dtype=torch.float32, device=device)": "torch.arange(n_positions)", "torch.arange(0, d_model, 2, dtype=torch.float32, device=device)": "torch.arange(0, d_model, 2)"}
  - id: sinusoid-mixes-devices
    severity: minor
    explanation: Some of the tensors are made on the requested device and some on the CPU. Every new tensor is on the CPU unless you say otherwise.
    error: DeviceMismatch
    edits:
      - {"torch.arange(0, d_model, 2, dtype=torch.float32, device=device)": "torch.arange(0, d_model, 2)"}

apply_rope:
  - id: rope-wrong-direction
    severity: moderate
    explanation: Each pair turns by the right angle in the opposite direction. At a small angle, (1, 0) should move towards (0, 1).
    edits:
      - {"[a * cos - b * sin, a * sin + b * cos]": "[a * cos + b * sin, b * cos - a * sin]"}
  - id: rope-not-a-rotation
    severity: major
    explanation: One term has the wrong sign or the wrong partner, so this is not the rotation in the docstring. Try (1, 0) and (0, 1) by hand, at angle 0 and at a right angle.
    edits:
      - {"a * cos - b * sin": "a * cos + b * sin"}
      - {"a * sin + b * cos": "a * sin - b * cos"}
      - {"a * sin + b * cos": "b * cos - a * sin"}
      - {"a * sin + b * cos": "a * cos + b * sin"}
  - id: rope-sine-cosine-exchanged
    severity: moderate
    explanation: Sine and cosine have changed places. At position 0 a token should stay as it is.
    edits:
      - {"cos, sin = angles.cos().to(x.dtype), angles.sin().to(x.dtype)": "sin, cos = angles.cos().to(x.dtype), angles.sin().to(x.dtype)"}
  - id: rope-pairs-halves
    severity: moderate
    explanation: Feature i is paired with feature i + d / 2, as some libraries do. Here a pair is two neighbours.
    edits:
      - {"x[..., 0::2], x[..., 1::2]": "x.chunk(2, dim=-1)", "torch.stack([a * cos - b * sin, a * sin + b * cos], dim=-1).flatten": "torch.stack([a * cos - b * sin, a * sin + b * cos], dim=-2).flatten"}
      - {"x[..., 0::2], x[..., 1::2]": "x.chunk(2, dim=-1)"}
  - id: rope-not-interleaved
    severity: moderate
    explanation: The pairs are rotated correctly, but come back with all the first members before all the second ones. Each feature should return to its own column.
    edits:
      - {"torch.stack([a * cos - b * sin, a * sin + b * cos], dim=-1).flatten": "torch.stack([a * cos - b * sin, a * sin + b * cos], dim=-2).flatten"}
  - id: rope-layouts-disagree
    severity: moderate
    explanation: The angles are laid out for one way of pairing features and the rotation for another, so the two members of a pair turn by different angles. A rotation keeps the length of a pair; check that yours does.
    edits:
      - {"torch.stack([a * cos - b * sin, a * sin + b * cos], dim=-1).flatten(-2)": "x * cos.repeat(1, 2) + torch.stack([-b, a], dim=-1).flatten(-2) * sin.repeat(1, 2)"}
      - {"torch.stack([a * cos - b * sin, a * sin + b * cos], dim=-1).flatten(-2)": "x * cos.repeat_interleave(2, -1) + torch.cat([-x[..., d // 2 :], x[..., : d // 2]], -1) * sin.repeat_interleave(2, -1)"}
  - id: rope-overwrites-first
    severity: moderate
    explanation: The second member of a pair is computed from the first one's new value. Both need the old values, and a slice is a view that changes with its tensor.
    edits:
      - {"a * sin + b * cos": "(a * cos - b * sin) * sin + b * cos"}
  - id: rope-modifies-input
    severity: moderate
    explanation: The result is written into x, so the caller's tensor is changed. Build a new tensor.
    edits:
      - {"return torch.stack([a * cos - b * sin, a * sin + b * cos], dim=-1).flatten(-2)": "x[..., 0::2], x[..., 1::2] = a * cos - b * sin, a * sin + b * cos\nreturn x"}
  - id: rope-ignores-positions
    severity: moderate
    explanation: The tokens are always taken to stand at 0, 1, 2 and so on. During generation a new token stands further on, and positions says where.
    edits:
      - {"positions[:, None]": "torch.arange(x.shape[2], device=x.device)[:, None]"}
  - id: rope-assumes-no-gaps
    severity: moderate
    explanation: Only the first position is used, and the other tokens are taken to follow it one by one. Each token has a position of its own.
    edits:
      - {"positions[:, None]": "(positions[0] + torch.arange(x.shape[2], device=x.device))[:, None]"}
  - id: rope-head-as-position
    severity: major
    explanation: The angle changes from head to head, not from token to token. Which axis of (B, N, T, d) do the positions line up with?
    edits:
      - {"positions[:, None]": "positions[:, None, None]"}
      - {"positions[:, None]": "torch.arange(x.shape[1], device=x.device)[:, None, None]"}
  - id: rope-counts-from-one
    severity: moderate
    explanation: Every token is turned as if it stood one place further on. At position 0 a token should stay as it is.
    edits:
      - {"positions[:, None]": "(positions[:, None] + 1)"}
  - id: rope-ignores-base
    severity: minor
    explanation: A fixed number is used in place of the argument base. Models choose different bases, so the argument must be used.
    edits:
      - {"base ** (-two_i / d)": "10000.0 ** (-two_i / d)"}
      - {"base ** (-two_i / d)": "1000.0 ** (-two_i / d)"}
  - id: rope-exponent-doubled
    severity: moderate
    explanation: The exponent is twice as large as it should be, so the later pairs turn too slowly. In the formula, i counts pairs and d counts features.
    edits:
      - {"-two_i / d": "-2 * two_i / d"}
  - id: rope-exponent-halved
    severity: moderate
    explanation: The exponent is half as large as it should be, so the later pairs turn too fast. Is your counter the pair i or the column 2i?
    edits:
      - {"-two_i / d": "-two_i / 2 / d"}
  - id: rope-frequencies-grow
    severity: moderate
    explanation: The later pairs turn faster than the first, and they should turn more slowly. Check the sign of the exponent, and whether you multiply or divide.
    edits:
      - {"-two_i / d": "two_i / d"}
  - id: rope-model-width
    severity: moderate
    explanation: The exponent is divided by the width of all the heads together. Each head is rotated on its own, so d is the width of one.
    edits:
      - {"-two_i / d": "-two_i / (d * x.shape[1])"}
  - id: rope-half-precision-angles
    severity: minor
    explanation: Positions, frequencies or angles are rounded to half precision. Above 2048, float16 cannot even hold every whole number, so an angle can be off by a radian or more. What is small enough to be rounded safely?
    edits:
      - {"positions[:, None] * frequencies": "(positions[:, None] * frequencies).to(x.dtype)"}
      - {"positions[:, None] * frequencies": "positions[:, None].to(x.dtype) * frequencies"}
      - {"positions[:, None] * frequencies": "positions[:, None].to(x.dtype) * frequencies.to(x.dtype)"}
      - {"positions[:, None] * frequencies": "positions[:, None].float() * frequencies.to(x.dtype)"}
      - {"torch.arange(0, d, 2, dtype=torch.float32, device=x.device)": "torch.arange(0, d, 2, dtype=x.dtype, device=x.device)"}
      - {"torch.arange(0, d, 2, dtype=torch.float32, device=x.device)": "torch.arange(0, d, 2, dtype=x.dtype, device=x.device)", "base ** (-two_i / d)": "1.0 / base ** (two_i / d)"}
      - {"positions[:, None] * frequencies": "(positions[:, None] * frequencies).half().float()"}
      - {"positions[:, None] * frequencies": "positions[:, None].bfloat16() * frequencies"}
  - id: rope-not-cast-back
    severity: minor
    explanation: The numbers are right, but the result takes the dtype of the angles. It should have the dtype of x.
    edits:
      - {"angles.cos().to(x.dtype), angles.sin().to(x.dtype)": "angles.cos(), angles.sin()"}
      - {"angles.cos().to(x.dtype), angles.sin().to(x.dtype)": "angles.cos().double(), angles.sin().double()"}
      - {"torch.stack([a * cos - b * sin, a * sin + b * cos], dim=-1).flatten(-2)": "torch.stack([a * cos - b * sin, a * sin + b * cos], dim=-1).flatten(-2).float()"}
  - id: rope-squeezes
    severity: minor
    explanation: Axes of size 1 vanish from the result. squeeze() with no argument removes all of them, a batch of one included.
    edits:
      - {"torch.stack([a * cos - b * sin, a * sin + b * cos], dim=-1).flatten(-2)": "torch.stack([a * cos - b * sin, a * sin + b * cos], dim=-1).flatten(-2).squeeze()"}
  - id: rope-mixes-devices
    severity: minor
    explanation: A tensor made on the CPU meets inputs on another device. Every new tensor is on the CPU unless you say otherwise.
    error: DeviceMismatch
    edits:
      - {"torch.arange(0, d, 2, dtype=torch.float32, device=x.device)": "torch.arange(0, d, 2, dtype=torch.float32)"}
