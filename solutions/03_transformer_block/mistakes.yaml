format: 2

layer_norm:
  - id: norm-unbiased-variance
    severity: minor
    explanation: >-
      The variance is divided by D - 1, which is what torch's var and std do by default. Layer
      normalisation divides by D.
    edits:
      - {"((x - mean) ** 2).mean(dim=-1, keepdim=True)": "x.var(dim=-1, keepdim=True)"}
      - "((x - mean) ** 2).mean(dim=-1, keepdim=True)":
          "((x - mean) ** 2).sum(dim=-1, keepdim=True) / max(x.shape[-1] - 1, 1)"
  - id: norm-eps-outside-root
    severity: minor
    explanation: >-
      eps is added to the standard deviation, which shows only when the variance is small or eps is
      large. What is it added to in the formula?
    edits:
      - {"torch.sqrt(variance + eps)": "(torch.sqrt(variance) + eps)"}
      - {"torch.sqrt(variance + eps)": "(x.std(dim=-1, keepdim=True, unbiased=False) + eps)"}
  - id: norm-std-plus-eps
    severity: moderate
    explanation: >-
      The divisor is torch's default standard deviation plus eps. That differs from the formula
      twice: in what the variance is divided by, and in where eps is added.
    edits:
      - {"torch.sqrt(variance + eps)": "(x.std(dim=-1, keepdim=True) + eps)"}
  - id: norm-no-eps
    severity: moderate
    explanation: >-
      eps is left out, so a vector whose entries are all equal is divided by zero. What is eps there
      for?
    edits:
      - {"variance + eps": "variance"}
  - id: norm-eps-fixed
    severity: minor
    explanation: >-
      The eps that the caller gives is not always the one that is used. Is a number written where
      the argument should be?
    edits:
      - {"variance + eps": "variance + 1e-5"}
      - {"variance + eps": "variance + 1e-6"}
      - {"variance + eps": "variance + 1e-8"}
      - {"variance + eps": "variance + 1e-12"}
      - {"variance + eps": "variance + (eps or 1e-5)"}
  - id: norm-eps-default-changed
    severity: minor
    explanation: >-
      The default of eps is not the stub's. Keep the signature as it was released.
    edits:
      - {"1e-5": "1e-6"}
  - id: norm-eps-as-floor
    severity: minor
    explanation: >-
      eps acts as a floor under the variance. It should be added to the variance, whatever its size.
    edits:
      - {"variance + eps": "variance.clamp(min=eps)"}
  - id: norm-wrong-axis
    severity: major
    explanation: >-
      The mean and variance are taken over other positions or samples, so one token changes
      another's result. Each vector of D features has its own statistics, whatever the rank of x.
    edits:
      - "x.mean(dim=-1, keepdim=True)": "x.mean(dim=0, keepdim=True)"
        "((x - mean) ** 2).mean(dim=-1, keepdim=True)":
          "((x - mean) ** 2).mean(dim=0, keepdim=True)"
      - "x.mean(dim=-1, keepdim=True)": "x.mean(dim=1, keepdim=True)"
        "((x - mean) ** 2).mean(dim=-1, keepdim=True)":
          "((x - mean) ** 2).mean(dim=1, keepdim=True)"
      - "x.mean(dim=-1, keepdim=True)": "x.mean(dim=-2, keepdim=True)"
        "((x - mean) ** 2).mean(dim=-1, keepdim=True)":
          "((x - mean) ** 2).mean(dim=-2, keepdim=True)"
      - "x.mean(dim=-1, keepdim=True)": "x.mean()"
        "((x - mean) ** 2).mean(dim=-1, keepdim=True)": "((x - mean) ** 2).mean()"
      - "x.mean(dim=-1, keepdim=True)": "x.mean(dim=(-2, -1), keepdim=True)"
        "((x - mean) ** 2).mean(dim=-1, keepdim=True)":
          "((x - mean) ** 2).mean(dim=(-2, -1), keepdim=True)"
      - "x.mean(dim=-1, keepdim=True)": "x.mean(dim=(0, 1), keepdim=True)"
        "((x - mean) ** 2).mean(dim=-1, keepdim=True)":
          "((x - mean) ** 2).mean(dim=(0, 1), keepdim=True)"
      - "x.mean(dim=-1, keepdim=True)": "x.mean(dim=tuple(range(1, x.dim())), keepdim=True)"
        "((x - mean) ** 2).mean(dim=-1, keepdim=True)":
          "((x - mean) ** 2).mean(dim=tuple(range(1, x.dim())), keepdim=True)"
      - "x.mean(dim=-1, keepdim=True)": "x.mean(dim=min(1, x.dim() - 1), keepdim=True)"
        "((x - mean) ** 2).mean(dim=-1, keepdim=True)":
          "((x - mean) ** 2).mean(dim=min(1, x.dim() - 1), keepdim=True)"
      - {"((x - mean) ** 2).mean(dim=-1, keepdim=True)": "((x - mean) ** 2).mean()"}
      - {"x.mean(dim=-1, keepdim=True)": "x.mean()"}
      - "x.mean(dim=-1, keepdim=True)": "x.mean(dim=2, keepdim=True)"
        "((x - mean) ** 2).mean(dim=-1, keepdim=True)": "((x - mean) ** 2).mean(dim=2, keepdim=True)"
  - id: norm-axis-dropped
    severity: moderate
    explanation: >-
      The statistics lose their last axis, so they line up with the wrong axes of x, or not at all.
      What shape must a mean have to be subtracted from (B, T, D)?
    edits:
      - "x.mean(dim=-1, keepdim=True)": "x.mean(dim=-1)"
        "((x - mean) ** 2).mean(dim=-1, keepdim=True)": "((x - mean) ** 2).mean(dim=-1)"
      - {"((x - mean) ** 2).mean(dim=-1, keepdim=True)": "((x - mean) ** 2).mean(dim=-1)"}
      - {"x.mean(dim=-1, keepdim=True)": "x.mean(dim=-1)"}
      - "x.mean(dim=-1, keepdim=True)": "x.mean(dim=-1)"
        "((x - mean) ** 2).mean(dim=-1, keepdim=True)": "x.var(dim=-1, unbiased=False)"
      - "x.mean(dim=-1, keepdim=True)": "x.mean(dim=-1)"
        "((x - mean) ** 2).mean(dim=-1, keepdim=True)": "x.var(dim=-1)"
      - "x.mean(dim=-1, keepdim=True)": "x.mean(dim=-1)"
        "((x - mean) ** 2).mean(dim=-1, keepdim=True)":
          "x.var(dim=-1, unbiased=False, keepdim=True)"
      - "x.mean(dim=-1, keepdim=True)": "x.mean(dim=-1)"
        "((x - mean) ** 2).mean(dim=-1, keepdim=True)": "x.var(dim=-1, unbiased=False)"
        "torch.sqrt(variance + eps)": "(variance.sqrt() + eps)"
  - id: norm-no-root
    severity: moderate
    explanation: >-
      x is divided by the variance itself. If x is made ten times larger, by how much must the
      divisor grow?
    edits:
      - {"torch.sqrt(variance + eps)": "(variance + eps)"}
  - id: norm-root-twice
    severity: moderate
    explanation: >-
      The root is taken twice, as when a standard deviation is used as the variance. If x is made
      ten times larger, by how much must the divisor grow?
    edits:
      - {"torch.sqrt(variance + eps)": "torch.sqrt(variance.sqrt() + eps)"}
      - {"torch.sqrt(variance + eps)": "torch.sqrt(variance + eps).sqrt()"}
      - "((x - mean) ** 2).mean(dim=-1, keepdim=True)":
          "x.std(dim=-1, keepdim=True, unbiased=False)"
      - {"((x - mean) ** 2).mean(dim=-1, keepdim=True)": "x.std(dim=-1, keepdim=True)"}
  - id: norm-multiplied-by-root
    severity: major
    explanation: >-
      x is multiplied by its standard deviation, so a wide spread gets wider. Normalising should
      bring every spread to 1.
    edits:
      - {"(x - mean) / torch.sqrt(variance + eps)": "(x - mean) * torch.sqrt(variance + eps)"}
  - id: norm-not-centred
    severity: moderate
    explanation: >-
      The mean is not subtracted everywhere that it should be. Both the value that is scaled and its
      variance are measured from the mean.
    edits:
      - {"return (x - mean) / torch.sqrt(variance + eps) * weight + bias": "return x / torch.sqrt(variance + eps) * weight + bias"}
      - {"(x - mean) ** 2": "x**2"}
      - {"x.mean(dim=-1, keepdim=True)": "0"}
  - id: norm-squares-summed
    severity: moderate
    explanation: >-
      The squared deviations are summed, not averaged, so the result shrinks as D grows. A variance
      is a mean.
    edits:
      - {"((x - mean) ** 2).mean(dim=-1, keepdim=True)": "((x - mean) ** 2).sum(dim=-1, keepdim=True)"}
  - id: norm-affine-missing
    severity: moderate
    explanation: >-
      weight or bias has no effect. After normalising, each feature gets a learned scale and a
      learned shift.
    edits:
      - {"(x - mean) / torch.sqrt(variance + eps) * weight + bias": "(x - mean) / torch.sqrt(variance + eps)"}
      - {"(x - mean) / torch.sqrt(variance + eps) * weight": "(x - mean) / torch.sqrt(variance + eps)"}
      - {"(x - mean) / torch.sqrt(variance + eps) * weight + bias": "(x - mean) / torch.sqrt(variance + eps) * weight"}
  - id: norm-affine-misordered
    severity: moderate
    explanation: >-
      weight and bias are applied in the wrong way. First comes the normalising, then the scale,
      then the shift.
    edits:
      - "(x - mean) / torch.sqrt(variance + eps) * weight + bias":
          "((x - mean) / torch.sqrt(variance + eps) + bias) * weight"
      - {"(x - mean) / torch.sqrt(variance + eps) * weight + bias": "(x - mean) / torch.sqrt(variance + eps) * bias + weight"}
      - {"(x - mean) / torch.sqrt(variance + eps) * weight": "(x - mean) / torch.sqrt(variance + eps) * (1 + weight)"}
      - {"(x - mean) / torch.sqrt(variance + eps) * weight": "(x - mean) / torch.sqrt(variance + eps) / weight"}
  - id: norm-statistics-detached
    severity: moderate
    explanation: >-
      The values are right, but the gradient treats the mean or the variance as a constant. Both
      depend on x.
    edits:
      - {"x.mean(dim=-1, keepdim=True)": "x.mean(dim=-1, keepdim=True).detach()"}
      - "((x - mean) ** 2).mean(dim=-1, keepdim=True)":
          "((x - mean) ** 2).mean(dim=-1, keepdim=True).detach()"
      - "x.mean(dim=-1, keepdim=True)": "x.mean(dim=-1, keepdim=True).detach()"
        "((x - mean) ** 2).mean(dim=-1, keepdim=True)":
          "((x - mean) ** 2).mean(dim=-1, keepdim=True).detach()"
  - id: norm-modifies-x
    severity: minor
    explanation: >-
      The values are right, but the caller's x is changed, and the residual connection still needs
      it. -= writes into the tensor that the caller holds.
    edits:
      - "((x - mean) ** 2).mean(dim=-1, keepdim=True)": "x.sub_(mean).square().mean(dim=-1, keepdim=True)"
        "return (x - mean) / torch.sqrt(variance + eps) * weight + bias": "return x / torch.sqrt(variance + eps) * weight + bias"
  - id: norm-dtype-changed
    severity: minor
    explanation: >-
      The result does not have the input's dtype. If you compute in float32 on the way, what must
      happen at the end?
    edits:
      - {"mean = x.mean(dim=-1, keepdim=True)": "x = x.float()\nmean = x.mean(dim=-1, keepdim=True)"}
      - "(x - mean) / torch.sqrt(variance + eps) * weight + bias":
          "((x - mean) / torch.sqrt(variance + eps) * weight + bias).float()"
      - {"mean = x.mean(dim=-1, keepdim=True)": "x = x.double()\nmean = x.mean(dim=-1, keepdim=True)"}
  - id: norm-squeezed
    severity: minor
    explanation: >-
      An axis of size 1 disappears from the result. squeeze() without an argument removes every such
      axis, even one that is the batch, the steps or the features.
    edits:
      - "(x - mean) / torch.sqrt(variance + eps) * weight + bias":
          "((x - mean) / torch.sqrt(variance + eps) * weight + bias).squeeze()"
  - id: norm-views-transposed
    severity: minor
    explanation: >-
      view never copies, so it cannot join axes that are not next to each other in memory, as
      happens after a transpose.
    error: view size is not compatible
    edits:
      - {"x.mean(dim=-1, keepdim=True)": "x.view(-1, x.shape[-1]).mean(-1).view(*x.shape[:-1], 1)"}

gelu:
  - id: gelu-tanh-approximation
    severity: minor
    explanation: >-
      This is the tanh approximation of GELU, which is up to 0.0005 off. The exercise asks for the
      exact form.
    edits:
      - "0.5 * x * (1 + torch.erf(x / math.sqrt(2)))":
          "0.5 * x * (1 + torch.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))"
  - id: gelu-sigmoid-approximation
    severity: moderate
    explanation: >-
      This is x times a sigmoid, which only resembles GELU. The exercise asks for the exact form.
    edits:
      - {"0.5 * x * (1 + torch.erf(x / math.sqrt(2)))": "x * torch.sigmoid(1.702 * x)"}
      - {"0.5 * x * (1 + torch.erf(x / math.sqrt(2)))": "x * torch.sigmoid(x)"}
  - id: gelu-approximation-mistyped
    severity: major
    explanation: >-
      This is the tanh approximation of GELU with a constant or a power mistyped. The exercise asks
      for the exact form, which has no cube.
    edits:
      - "0.5 * x * (1 + torch.erf(x / math.sqrt(2)))":
          "0.5 * x * (1 + torch.tanh(math.sqrt(2 / math.pi) * (x + 0.44715 * x**3)))"
      - "0.5 * x * (1 + torch.erf(x / math.sqrt(2)))":
          "0.5 * x * (1 + torch.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**2)))"
      - "0.5 * x * (1 + torch.erf(x / math.sqrt(2)))":
          "0.5 * x * (1 + torch.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * 3)))"
      - "0.5 * x * (1 + torch.erf(x / math.sqrt(2)))":
          "0.5 * x * (1 + torch.tanh(2 / math.pi * (x + 0.044715 * x**3)))"
      - "0.5 * x * (1 + torch.erf(x / math.sqrt(2)))":
          "0.5 * x * (1 + torch.tanh(math.sqrt(2 / math.pi) * (x + 0.0044715 * x**3)))"
  - id: gelu-erf-argument
    severity: moderate
    explanation: >-
      erf is given the wrong multiple of x. Check what x is divided by inside it.
    edits:
      - {"x / math.sqrt(2)": "x"}
      - {"x / math.sqrt(2)": "x / 2"}
      - {"x / math.sqrt(2)": "x * math.sqrt(2)"}
      - {"x / math.sqrt(2)": "x / math.sqrt(math.pi)"}
      - {"x / math.sqrt(2)": "x * math.sqrt(2 / math.pi)"}
      - {"x / math.sqrt(2)": "x / math.sqrt(2 * math.pi)"}
      - {"x / math.sqrt(2)": "-x / math.sqrt(2)"}
  - id: gelu-rounded-constant
    severity: minor
    explanation: >-
      The square root of 2 is written with too few digits. Let Python compute it.
    edits:
      - {"math.sqrt(2)": "1.41"}
      - {"math.sqrt(2)": "1.414"}
      - {"math.sqrt(2)": "1.4"}
  - id: gelu-half-missing
    severity: moderate
    explanation: >-
      The result is twice too large. For a large x, GELU should return about x itself.
    edits:
      - {"0.5 * x": "x"}
  - id: gelu-x-missing
    severity: major
    explanation: >-
      This is only the share of x that passes, a number between 0 and 1. For a large x, GELU should
      return about x itself.
    edits:
      - {"0.5 * x * (1 + torch.erf(x / math.sqrt(2)))": "0.5 * (1 + torch.erf(x / math.sqrt(2)))"}
  - id: gelu-one-misplaced
    severity: major
    explanation: >-
      The 1 is missing or outside its brackets. erf runs from -1 to 1, while the share of x that
      passes should run from 0 to 1.
    edits:
      - {"0.5 * x * (1 + torch.erf(x / math.sqrt(2)))": "0.5 * x * (torch.erf(x / math.sqrt(2)))"}
      - {"0.5 * x * (1 + torch.erf(x / math.sqrt(2)))": "0.5 * x * 1 + torch.erf(x / math.sqrt(2))"}
  - id: gelu-tanh-for-erf
    severity: major
    explanation: >-
      tanh stands where erf should. They have a similar shape, but different values.
    edits:
      - {"torch.erf": "torch.tanh"}
  - id: gelu-relu
    severity: major
    explanation: >-
      This is ReLU, which cuts off sharply at 0. GELU bends smoothly and lets small negative values
      through.
    edits:
      - {"0.5 * x * (1 + torch.erf(x / math.sqrt(2)))": "torch.relu(x)"}
  - id: gelu-gate-detached
    severity: moderate
    explanation: >-
      The values are right, but the gradient treats the erf factor as a constant. It depends on x
      too, so it has to be computed by torch from x.
    edits:
      - {"torch.erf(x / math.sqrt(2))": "torch.erf(x.detach() / math.sqrt(2))"}
  - id: gelu-python-erf
    severity: major
    explanation: >-
      A function of Python's math module is given a whole tensor, but it takes one number and knows
      no gradients. torch has its own.
    error: 'only one element tensors can be converted to Python scalars'
    edits:
      - {"torch.erf": "math.erf"}
  - id: gelu-dtype-changed
    severity: minor
    explanation: >-
      The result does not have the input's dtype. If you compute in float32 on the way, what must
      happen at the end?
    edits:
      - "0.5 * x * (1 + torch.erf(x / math.sqrt(2)))":
          "(0.5 * x * (1 + torch.erf(x / math.sqrt(2)))).float()"
      - {"math.sqrt(2)": "torch.tensor([2.0], device=x.device).sqrt()"}
  - id: gelu-views-transposed
    severity: minor
    explanation: >-
      view never copies, so it cannot join axes that are not next to each other in memory, as
      happens after a transpose.
    error: view size is not compatible
    edits:
      - {"torch.erf(x / math.sqrt(2))": "torch.erf(x.view(-1) / math.sqrt(2)).view(x.shape)"}

feed_forward:
  - id: ffn-no-activation
    severity: major
    explanation: >-
      Nothing non-linear stands between the two layers, so together they are just one linear layer.
      What belongs in the middle?
    edits:
      - {"gelu(x @ W1 + b1)": "x @ W1 + b1"}
  - id: ffn-other-activation
    severity: moderate
    explanation: >-
      The activation between the layers is not the exact GELU. You have written that one already.
    edits:
      - {"gelu(x @ W1 + b1)": "torch.relu(x @ W1 + b1)"}
      - {"gelu(x @ W1 + b1)": "torch.tanh(x @ W1 + b1)"}
      - {"gelu(x @ W1 + b1)": "torch.sigmoid(x @ W1 + b1)"}
      - {"gelu(x @ W1 + b1)": "torch.nn.functional.silu(x @ W1 + b1)"}
      - "hidden = gelu(x @ W1 + b1)": "x = x @ W1 + b1\nhidden = 0.5 * x * (1 + torch.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3)))"
      - {"hidden = gelu(x @ W1 + b1)": "x = x @ W1 + b1\nhidden = x * torch.sigmoid(1.702 * x)"}
      - {"hidden = gelu(x @ W1 + b1)": "x = x @ W1 + b1\nhidden = 0.5 * x * (1 + torch.erf(x))"}
      - "hidden = gelu(x @ W1 + b1)": "x = x @ W1 + b1\nhidden = 0.5 * x * (1 + torch.erf(x / 2))"
      - {"gelu(x @ W1 + b1)": "torch.nn.functional.leaky_relu(x @ W1 + b1)"}
  - id: ffn-activation-misplaced
    severity: moderate
    explanation: >-
      GELU is applied at the wrong place, or at one place too many. It belongs between the two
      layers and nowhere else.
    edits:
      - {"hidden @ W2 + b2": "gelu(hidden @ W2 + b2)"}
      - {"hidden @ W2 + b2": "gelu(hidden @ W2 + b2)", "gelu(x @ W1 + b1)": "x @ W1 + b1"}
      - {"gelu(x @ W1 + b1)": "gelu(x) @ W1 + b1"}
  - id: ffn-bias-after-activation
    severity: moderate
    explanation: >-
      b1 is added after GELU. It is part of the first layer: check where the brackets close.
    edits:
      - {"gelu(x @ W1 + b1)": "gelu(x @ W1) + b1"}
  - id: ffn-bias-missing
    severity: moderate
    explanation: >-
      At least one of the two biases has no effect. Each product has a bias of its own.
    edits:
      - {"x @ W1 + b1": "x @ W1"}
      - {"hidden @ W2 + b2": "hidden @ W2"}
      - {"x @ W1 + b1": "x @ W1", "hidden @ W2 + b2": "hidden @ W2"}
  - id: ffn-weights-transposed
    severity: moderate
    explanation: >-
      The weights are used transposed, which only runs when D equals H. They are (in, out) here,
      while nn.Linear and F.linear keep theirs as (out, in).
    edits:
      - {"x @ W1": "x @ W1.T", "hidden @ W2": "hidden @ W2.T"}
      - {"hidden @ W2": "hidden @ W2.T"}
  - id: ffn-adds-residual
    severity: minor
    explanation: >-
      x is added to the result. The residual connection belongs to the block, not to this layer.
    edits:
      - {"hidden @ W2 + b2": "x + hidden @ W2 + b2"}
  - id: ffn-squeezed
    severity: minor
    explanation: >-
      An axis of size 1 disappears from the result. squeeze() without an argument removes every such
      axis, even one that is the batch, the steps or the features.
    edits:
      - {"hidden @ W2 + b2": "(hidden @ W2 + b2).squeeze()"}
  - id: ffn-dtype-changed
    severity: minor
    explanation: >-
      The result does not have the input's dtype. If you compute in float32 on the way, what must
      happen at the end?
    edits:
      - {"hidden @ W2 + b2": "(hidden @ W2 + b2).float()"}
  - id: ffn-views-transposed
    severity: minor
    explanation: >-
      view never copies, so it cannot join axes that are not next to each other in memory, as
      happens after a transpose.
    error: view size is not compatible
    edits:
      - {"x @ W1 + b1": "(x.view(-1, x.shape[-1]) @ W1).view(*x.shape[:-1], -1) + b1"}

dropout:
  - id: dropout-no-rescale
    severity: moderate
    explanation: >-
      The surviving entries keep their size, so the average is smaller in training than in
      evaluation. What makes up for the zeros?
    edits:
      - {"x * keep / (1 - p)": "x * keep"}
  - id: dropout-rescaled-in-eval
    severity: moderate
    explanation: >-
      The scaling is done in evaluation, as in the original paper. Here it is done in training, so
      that evaluation leaves x alone.
    edits:
      - {"return x": "return x * (1 - p)", "x * keep / (1 - p)": "x * keep"}
  - id: dropout-changes-x-in-eval
    severity: minor
    explanation: >-
      In evaluation no entry is zeroed, but the values still change. The scaling belongs to
      training, like the mask.
    edits:
      - {"return x": "return x * (1 - p)"}
  - id: dropout-divides-by-p
    severity: moderate
    explanation: >-
      The survivors are divided by p, which is right only for p = 0.5. What share of the entries
      survives?
    edits:
      - {"x * keep / (1 - p)": "x * keep / p"}
      - {"x * keep / (1 - p)": "x * keep / p if p else x"}
  - id: dropout-wrong-scale
    severity: moderate
    explanation: >-
      The survivors are scaled by the wrong factor. Choose it so that the average of the result
      equals the average of x.
    edits:
      - {"x * keep / (1 - p)": "x * keep * (1 - p)"}
      - {"x * keep / (1 - p)": "x * keep * (1 + p)"}
      - {"x * keep / (1 - p)": "x * keep * p"}
      - {"x * keep / (1 - p)": "x * keep / (1 - p) ** 2"}
      - {"x * keep / (1 - p)": "x * keep / (1 - p) ** 0.5"}
  - id: dropout-keeps-with-p
    severity: moderate
    explanation: >-
      Entries are kept with chance p. p is the chance of being zeroed.
    edits:
      - {"torch.rand(x.shape, device=x.device) >= p": "torch.rand(x.shape, device=x.device) < p"}
      - {"torch.rand(x.shape, device=x.device) >= p": "torch.rand(x.shape, device=x.device) < p", "x * keep / (1 - p)": "x * keep / p"}
      - {"torch.rand(x.shape, device=x.device) >= p": "torch.rand(x.shape, device=x.device) < p", "x * keep / (1 - p)": "x * keep / p if p else x"}
      - {"if not training:\n    return x": "if not training or p == 0:\n    return x", "torch.rand(x.shape, device=x.device) >= p": "torch.rand(x.shape, device=x.device) < p"}
  - id: dropout-normal-draws
    severity: moderate
    explanation: >-
      The share of zeros is that of comparing p with normal random numbers. Which distribution falls
      below p with chance exactly p?
    edits:
      - {"torch.rand(x.shape, device=x.device)": "torch.randn(x.shape, device=x.device)"}
      - "torch.rand(x.shape, device=x.device) >= p": "torch.randn(x.shape, device=x.device) < 1 - p"
  - id: dropout-rate-rounded
    severity: minor
    explanation: >-
      The chance of a zero moves in steps, such as whole percents, so it is wrong for a p between
      them. Compare p with a random number that can take any value from 0 to 1.
    edits:
      - "torch.rand(x.shape, device=x.device) >= p":
          "torch.randint(10, x.shape, device=x.device) >= 10 * p"
      - "torch.rand(x.shape, device=x.device) >= p":
          "torch.randint(10, x.shape, device=x.device) >= int(10 * p)"
      - "torch.rand(x.shape, device=x.device) >= p":
          "torch.randint(100, x.shape, device=x.device) >= 100 * p"
      - "torch.rand(x.shape, device=x.device) >= p":
          "torch.randint(100, x.shape, device=x.device) >= int(100 * p)"
  - id: dropout-always-on
    severity: moderate
    explanation: >-
      Entries are zeroed even when training is False. In evaluation the same input should always
      give the same result.
    edits:
      - {"if not training:\n    return x": "if p == 0:\n    return x"}
  - id: dropout-follows-autograd
    severity: moderate
    explanation: >-
      Dropout is switched on and off by whether gradients are being recorded. no_grad() is not
      evaluation mode: only the argument training decides.
    edits:
      - {"if not training:\n    return x": "if not torch.is_grad_enabled():\n    return x"}
      - {"if not training:\n    return x": "if not (training and torch.is_grad_enabled()):\n    return x"}
  - id: dropout-does-nothing
    severity: no_work
    explanation: >-
      x comes back unchanged in training too. Is the masked result the one that you return?
    edits:
      - {"x * keep / (1 - p)": "x"}
  - id: dropout-zeroes-everything
    severity: no_work
    explanation: >-
      Every entry is zeroed, whatever p is. Print your mask, and check its dtype and its comparison.
    edits:
      - {"if not training:\n    return x": "x = torch.zeros_like(x)"}
      - {"x * keep / (1 - p)": "x * 0"}
  - id: dropout-mode-reversed
    severity: major
    explanation: >-
      x comes back unchanged in training, and is changed in evaluation. Check the condition.
    edits:
      - {"if not training:\n    return x": "if training:\n    return x"}
  - id: dropout-shared-mask
    severity: moderate
    explanation: >-
      One draw decides for a whole row, column or sample. Every entry needs a draw of its own: what
      shape is your mask?
    edits:
      - "torch.rand(x.shape, device=x.device) >= p":
          "torch.rand(x.shape[-1:], device=x.device) >= p"
      - "torch.rand(x.shape, device=x.device) >= p":
          "torch.rand(x.shape[-1:], device=x.device) < 1 - p"
      - "torch.rand(x.shape, device=x.device) >= p": "torch.rand(x.shape[1:], device=x.device) >= p"
      - "torch.rand(x.shape, device=x.device) >= p":
          "torch.rand(x.shape[1:], device=x.device) < 1 - p"
      - "torch.rand(x.shape, device=x.device) >= p":
          "torch.rand(x.shape[-2:], device=x.device) >= p"
      - "torch.rand(x.shape, device=x.device) >= p":
          "torch.rand(x.shape[-2:], device=x.device) < 1 - p"
      - "torch.rand(x.shape, device=x.device) >= p":
          "torch.rand(*x.shape[:-1], 1, device=x.device) >= p"
      - "torch.rand(x.shape, device=x.device) >= p":
          "torch.rand(*x.shape[:-1], 1, device=x.device) < 1 - p"
  - id: dropout-same-mask
    severity: moderate
    explanation: >-
      Every call zeroes the same entries, so those would never be trained. Is the generator seeded,
      or the mask kept, inside the function?
    edits:
      - {"keep = torch.rand(x.shape, device=x.device) >= p": "torch.manual_seed(0)\nkeep = torch.rand(x.shape, device=x.device) >= p"}
  - id: dropout-fixed-count
    severity: minor
    explanation: >-
      The number of zeros is fixed in advance, so the entries are not independent. Each entry should
      toss its own coin.
    edits:
      - "torch.rand(x.shape, device=x.device) >= p":
          "torch.randperm(x.numel(), device=x.device).view(x.shape) >= int(p * x.numel())"
  - id: dropout-in-place
    severity: minor
    explanation: >-
      The caller's x is changed, and the residual connection still needs it. Build the result as a
      new tensor.
    edits:
      - {"x * keep / (1 - p)": "x.mul_(keep).div_(1 - p)"}
      - {"x * keep / (1 - p)": "x.masked_fill_(~keep, 0) / (1 - p)"}
  - id: dropout-detached
    severity: moderate
    explanation: >-
      The values are right, but the gradient does not pass through the same mask and scale. Compute
      the result from x with ordinary torch operations.
    edits:
      - {"x * keep / (1 - p)": "(x * keep / (1 - p)).detach()"}
      - {"x * keep / (1 - p)": "x + (x * keep / (1 - p) - x).detach()"}
  - id: dropout-mask-on-cpu
    severity: minor
    explanation: >-
      The mask is made on the CPU while x is on another device. A new tensor does not follow x
      unless it is told to.
    error: 'DeviceMismatch'
    edits:
      - {"torch.rand(x.shape, device=x.device)": "torch.rand(x.shape)"}
  - id: dropout-float32-mask
    severity: minor
    explanation: >-
      The result does not have the input's dtype. What does a float32 mask do to a float16 input?
    edits:
      - {"x * keep": "x * keep.float()"}
  - id: dropout-float32-cpu-mask
    severity: moderate
    explanation: >-
      The mask is a float32 tensor on the CPU, whatever x is. A new tensor follows neither x's dtype
      nor its device unless it is told to.
    edits:
      - {"torch.rand(x.shape, device=x.device)": "torch.rand(x.shape)", "x * keep": "x * keep.float()"}

TransformerBlock:
  - id: block-not-batch-first
    severity: moderate
    explanation: >-
      The attention reads its input as (T, B, D), so the samples of a batch attend to each other.
      Which layout does nn.MultiheadAttention assume by default?
    edits:
      - "self.attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout)"
  - id: block-heads-fixed
    severity: moderate
    explanation: >-
      The number of heads is not the n_heads that the caller gives. Is a number written where the
      argument should be?
    error: 'embed_dim must be divisible by num_heads'
    edits:
      - "self.attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.attn = nn.MultiheadAttention(d_model, 1, dropout=dropout, batch_first=True)"
      - "self.attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.attn = nn.MultiheadAttention(d_model, d_model // n_heads, dropout=dropout, batch_first=True)"
      - "self.attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)": "self.attn = nn.MultiheadAttention(d_model, 8, dropout=dropout, batch_first=True)"
  - id: block-other-activation
    severity: minor
    explanation: >-
      The feed-forward layer's activation is not the exact GELU. Check the second entry of ffn and
      its settings.
    edits:
      - {"nn.GELU()": "nn.ReLU()"}
      - {"nn.GELU()": "nn.SiLU()"}
      - {"nn.GELU()": "nn.Identity()"}
      - {"nn.GELU()": "nn.GELU(approximate='tanh')"}
  - id: block-norm-eps-changed
    severity: minor
    explanation: >-
      The norms use another eps than torch's default, which shows only for small inputs. Keep the
      default.
    edits:
      - "self.norm1 = nn.LayerNorm(d_model)": "self.norm1 = nn.LayerNorm(d_model, eps=1e-6)"
        "self.norm2 = nn.LayerNorm(d_model)": "self.norm2 = nn.LayerNorm(d_model, eps=1e-6)"
      - "self.norm1 = nn.LayerNorm(d_model)": "self.norm1 = nn.LayerNorm(d_model, eps=1e-12)"
        "self.norm2 = nn.LayerNorm(d_model)": "self.norm2 = nn.LayerNorm(d_model, eps=1e-12)"
  - id: block-d_ff-ignored
    severity: moderate
    explanation: >-
      The feed-forward layer's inner width is four times d_model, whatever d_ff is. That is only the
      default's ratio.
    edits:
      - "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, 4 * d_model), nn.GELU(), nn.Dropout(dropout), nn.Linear(4 * d_model, d_model))"
  - id: block-ffn-without-dropout
    severity: moderate
    explanation: >-
      ffn has three entries, so its second Linear has the wrong index. Count the entries that the
      docstring lists.
    edits:
      - {"nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Linear(d_ff, d_model))"}
  - id: block-attention-dropout-missing
    severity: minor
    explanation: >-
      An attention layer has no dropout of its own, which shows only in training.
      nn.MultiheadAttention has to be given the rate.
    edits:
      - "self.attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.attn = nn.MultiheadAttention(d_model, n_heads, batch_first=True)"
  - id: block-residual-dropout-missing
    severity: minor
    explanation: >-
      In training, a sublayer's output is added to x without passing through drop. The one drop
      layer is used after every sublayer.
    edits:
      - {"self.drop(attended)": "attended"}
      - {"self.drop(self.ffn(self.norm2(x)))": "self.ffn(self.norm2(x))"}
      - "self.drop(attended)": "attended"
        "self.drop(self.ffn(self.norm2(x)))": "self.ffn(self.norm2(x))"
  - id: block-ffn-dropout-misplaced
    severity: minor
    explanation: >-
      The dropout inside ffn is missing or at the wrong place, which shows only in training. Check
      the order of its four entries.
    edits:
      - {"nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.Dropout(dropout), nn.GELU(), nn.Linear(d_ff, d_model))"}
      - {"nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Identity(), nn.Linear(d_ff, d_model))"}
      - {"nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model), nn.Dropout(dropout))"}
  - id: block-dropout-on-residual
    severity: moderate
    explanation: >-
      In training, dropout hits the sum, so it also zeroes the x that the residual connection should
      carry untouched. Check what drop wraps.
    edits:
      - "x + self.drop(attended)": "self.drop(x + attended)"
        "x + self.drop(self.ffn(self.norm2(x)))": "self.drop(x + self.ffn(self.norm2(x)))"
      - {"x + self.drop(attended)": "self.drop(x + attended)"}
      - {"x + self.drop(self.ffn(self.norm2(x)))": "self.drop(x + self.ffn(self.norm2(x)))"}
  - id: block-dropout-rate-fixed
    severity: minor
    explanation: >-
      A dropout layer does not use the rate that the caller gives. Is the argument passed to every
      one of them?
    edits:
      - {"self.drop = nn.Dropout(dropout)": "self.drop = nn.Dropout()"}
      - {"nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(), nn.Linear(d_ff, d_model))"}
      - "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(), nn.Linear(d_ff, d_model))"
        "self.drop = nn.Dropout(dropout)": "self.drop = nn.Dropout()"
      - {"self.drop = nn.Dropout(dropout)": "self.drop = nn.Dropout(0.1)"}
      - {"nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(0.1), nn.Linear(d_ff, d_model))"}
      - "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(0.1), nn.Linear(d_ff, d_model))"
        "self.drop = nn.Dropout(dropout)": "self.drop = nn.Dropout(0.1)"
      - "self.attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.attn = nn.MultiheadAttention(d_model, n_heads, dropout=0.1, batch_first=True)"
      - {"super().__init__()": "super().__init__()\ndropout = 0.1"}
  - id: block-dropout-in-eval
    severity: moderate
    explanation: >-
      Dropout stays on after eval(). F.dropout, a dropout layer made inside forward and attention
      that you call as a function do not know the block's mode unless they are told.
    edits:
      - "self.drop = nn.Dropout(dropout)": "self.drop = lambda x: nn.functional.dropout(x, dropout)"
      - {"self.drop(attended)": "nn.functional.dropout(attended, self.drop.p)"}
      - "self.drop(self.ffn(self.norm2(x)))":
          "nn.functional.dropout(self.ffn(self.norm2(x)), self.drop.p)"
      - {"self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn.train()(h, h, h, attn_mask=attn_mask, need_weights=False)"}
      - {"self.drop = nn.Dropout(dropout)": "self.drop = lambda x: nn.functional.dropout(x)"}
      - {"self.drop = nn.Dropout(dropout)": "self.drop = lambda x: nn.functional.dropout(x, 0.1)"}
      - {"self.drop(attended)": "nn.functional.dropout(attended)"}
  - id: block-dropout-off-for-good
    severity: minor
    explanation: >-
      After one call in eval mode, dropout does not come back with train(). The mode should be read
      at each call, without changing the layers.
    edits:
      - "h = self.norm1(x)": "if not self.training:\n    self.drop.p = 0.0\nh = self.norm1(x)"
      - "h = self.norm1(x)": "if not self.training:\n    self.drop.p = self.ffn[2].p = self.attn.dropout = 0.0\nh = self.norm1(x)"
  - id: block-defaults-changed
    severity: minor
    explanation: >-
      The default of n_heads or of dropout is not the stub's. Keep the signature as it was released.
    edits:
      - {"0.1": "0.0"}
      - {"8": "4"}
  - id: block-norm-reused
    severity: moderate
    explanation: >-
      One norm layer serves two places, so they cannot learn separate scales and shifts. Each
      sublayer has a norm of its own.
    edits:
      - {"self.norm2(x)": "self.norm1(x)"}
      - {"self.norm2 = nn.LayerNorm(d_model)": "self.norm2 = self.norm1"}
      - {"self.norm1(x)": "self.norm2(x)"}
  - id: block-norms-exchanged
    severity: minor
    explanation: >-
      Two of the norm layers are used in each other's place. Their numbers follow the order of the
      sublayers.
    edits:
      - {"self.norm1(x)": "self.norm2( x)", "self.norm2(x)": "self.norm1(x)"}
  - id: block-norm-made-in-forward
    severity: moderate
    explanation: >-
      A norm is made afresh in forward, so its scale and shift are never the learned ones. A layer
      with parameters is built once, in __init__.
    edits:
      - "self.norm1(x)": "nn.LayerNorm(x.shape[-1]).to(x)(x)"
        "self.norm2(x)": "nn.LayerNorm(x.shape[-1]).to(x)(x)"
      - {"self.norm2(x)": "nn.LayerNorm(x.shape[-1]).to(x)(x)"}
      - "self.norm1 = nn.LayerNorm(d_model)": ""
        "self.norm2 = nn.LayerNorm(d_model)": ""
        "self.norm1(x)": "nn.LayerNorm(x.shape[-1]).to(x)(x)"
        "self.norm2(x)": "nn.LayerNorm(x.shape[-1]).to(x)(x)"
      - {"self.norm1(x)": "nn.LayerNorm(x.shape[-1])(x)", "self.norm2(x)": "nn.LayerNorm(x.shape[-1])(x)"}
      - {"self.norm2(x)": "nn.LayerNorm(x.shape[-1])(x)"}
      - {"self.norm1(x)": "nn.LayerNorm(x.shape[-1])(x)"}
      - "self.norm1 = nn.LayerNorm(d_model)": ""
        "self.norm2 = nn.LayerNorm(d_model)": ""
        "self.norm1(x)": "nn.LayerNorm(x.shape[-1])(x)"
        "self.norm2(x)": "nn.LayerNorm(x.shape[-1])(x)"
  - id: block-residual-missing
    severity: major
    explanation: >-
      A sublayer's output replaces x instead of being added to it. If every sublayer returned zeros,
      x should still get through.
    edits:
      - {"x + self.drop(attended)": "self.drop(attended)"}
      - {"x + self.drop(self.ffn(self.norm2(x)))": "self.drop(self.ffn(self.norm2(x)))"}
      - "x + self.drop(attended)": "self.drop(attended)"
        "x + self.drop(self.ffn(self.norm2(x)))": "self.drop(self.ffn(self.norm2(x)))"
  - id: block-residual-from-input
    severity: moderate
    explanation: >-
      A later residual connection starts from an earlier x, so what a sublayer added in between is
      lost. Each one starts from the latest x.
    edits:
      - "h = self.norm1(x)": "start = x\nh = self.norm1(x)"
        "x + self.drop(self.ffn(self.norm2(x)))": "start + self.drop(self.ffn(self.norm2(x)))"
  - id: block-ffn-reads-input
    severity: moderate
    explanation: >-
      The feed-forward layer reads the block's input, so it never sees what attention found. The
      sublayers run one after the other.
    edits:
      - "h = self.norm1(x)": "start = x\nh = self.norm1(x)"
        "self.ffn(self.norm2(x))": "self.ffn(self.norm2(start))"
  - id: block-attention-tuple
    severity: major
    explanation: >-
      nn.MultiheadAttention returns a pair, and the whole pair is used as if it were a tensor. Which
      part of it is the output?
    error: 'TypeError: (dropout\(\): argument ''input'' \(position 1\) must be Tensor, not tuple|unsupported operand type\(s\) for \+: ''Tensor'' and ''tuple'')'
    edits:
      - {"attended, _ = self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "attended = self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)"}
  - id: block-residual-detached
    severity: moderate
    explanation: >-
      The values are right, but no gradient flows along a residual connection. That path is what
      lets a deep stack train.
    edits:
      - {"x + self.drop(attended)": "x.detach() + self.drop(attended)"}
      - "x + self.drop(self.ffn(self.norm2(x)))": "x.detach() + self.drop(self.ffn(self.norm2(x)))"
  - id: block-modifies-x
    severity: moderate
    explanation: >-
      The caller's x is changed, and the backward pass needs its old values. += writes into the
      tensor that the caller holds.
    edits:
      - {"x = x + self.drop(attended)": "x += self.drop(attended)"}
  - id: block-residual-normalised
    severity: moderate
    explanation: >-
      The residual connection carries the normalised x. In a pre-norm block only the sublayer sees
      the norm; x itself goes round it untouched.
    edits:
      - {"x + self.drop(attended)": "h + self.drop(attended)"}
      - "x + self.drop(self.ffn(self.norm2(x)))":
          "self.norm2(x) + self.drop(self.ffn(self.norm2(x)))"
      - "x + self.drop(attended)": "h + self.drop(attended)"
        "x + self.drop(self.ffn(self.norm2(x)))":
          "self.norm2(x) + self.drop(self.ffn(self.norm2(x)))"
  - id: block-only-query-normalised
    severity: moderate
    explanation: >-
      Self-attention gets the normalised x for only some of its queries, keys and values. All three
      are the same tensor.
    edits:
      - {"self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, x, x, attn_mask=attn_mask, need_weights=False)"}
      - {"self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, h, x, attn_mask=attn_mask, need_weights=False)"}
  - id: block-is-post-norm
    severity: major
    explanation: >-
      The norms come after the residual connections, which makes this a post-norm block. In a
      pre-norm block each sublayer's input is normalised.
    edits:
      - "h = self.norm1(x)": "h = x"
        "x + self.drop(attended)": "self.norm1(x + self.drop(attended))"
        "x + self.drop(self.ffn(self.norm2(x)))": "self.norm2(x + self.drop(self.ffn(x)))"
  - id: block-norm-on-sublayer-output
    severity: major
    explanation: >-
      The norm is applied to a sublayer's output, just before the addition. Compare what the norm
      wraps with the docstring.
    edits:
      - "h = self.norm1(x)": "h = x"
        "x + self.drop(attended)": "x + self.drop(self.norm1(attended))"
        "x + self.drop(self.ffn(self.norm2(x)))": "x + self.drop(self.norm2(self.ffn(x)))"
      - "h = self.norm1(x)": "h = x"
        "x + self.drop(attended)": "x + self.norm1(self.drop(attended))"
        "x + self.drop(self.ffn(self.norm2(x)))": "x + self.norm2(self.drop(self.ffn(x)))"
      - {"self.ffn(self.norm2(x))": "self.norm2(self.ffn(x))"}
  - id: block-norm-skipped
    severity: moderate
    explanation: >-
      A norm layer is built but never used. Every sublayer has one.
    edits:
      - {"h = self.norm1(x)": "h = x"}
      - {"self.ffn(self.norm2(x))": "self.ffn(x)"}
      - {"h = self.norm1(x)": "h = x", "self.ffn(self.norm2(x))": "self.ffn(x)"}
  - id: block-mask-ignored
    severity: moderate
    explanation: >-
      attn_mask has no effect. It has to be passed on to the attention layer.
    edits:
      - {"self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, h, h,  need_weights=False)"}
  - id: block-mask-in-one-mode
    severity: minor
    explanation: >-
      The mask has an effect in only one of train() and eval(). What a query may see is the same in
      both modes.
    edits:
      - {"self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, h, h, attn_mask=attn_mask if self.training else None, need_weights=False)"}
      - {"self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, h, h, attn_mask=None if self.training else attn_mask, need_weights=False)"}
  - id: block-mask-inverted
    severity: moderate
    explanation: >-
      The mask is inverted: the blocked keys are the only ones that are seen. nn.MultiheadAttention
      already reads True as blocked.
    edits:
      - {"self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, h, h, attn_mask=None if attn_mask is None else ~attn_mask, need_weights=False)"}
  - id: block-mask-transposed
    severity: moderate
    explanation: >-
      The mask is used transposed. Its rows are queries and its columns are keys.
    edits:
      - {"self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, h, h, attn_mask=None if attn_mask is None else attn_mask.T, need_weights=False)"}
  - id: block-mask-added
    severity: moderate
    explanation: >-
      The mask is turned into numbers, and nn.MultiheadAttention adds a floating mask to the scores,
      so nothing is blocked. Leave it boolean.
    edits:
      - {"self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, h, h, attn_mask=None if attn_mask is None else attn_mask.to(x.dtype), need_weights=False)"}
      - {"self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, h, h, attn_mask=None if attn_mask is None else attn_mask.float(), need_weights=False)"}
      - "self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, h, h, attn_mask=None if attn_mask is None else attn_mask.float())"
  - id: block-mask-times-infinity
    severity: moderate
    explanation: >-
      With a mask, the result is NaN, as when zeros and ones are multiplied by minus infinity. What
      is 0 times infinity? nn.MultiheadAttention takes the boolean mask as it is.
    edits:
      - "self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, h, h, attn_mask=None if attn_mask is None else attn_mask.to(x.dtype) * -torch.inf, need_weights=False)"
      - {"self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, h, h, attn_mask=None if attn_mask is None else attn_mask * -torch.inf, need_weights=False)"}
      - "self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, h, h, attn_mask=None if attn_mask is None else attn_mask * -torch.inf)"
  - id: block-fill-overflows-float16
    severity: minor
    explanation: >-
      A large negative number such as -1e9 does not fit in float16. A boolean mask needs no such
      number.
    error: 'RuntimeError: value cannot be converted to type .*Half without overflow'
    edits:
      - "self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, h, h, attn_mask=None if attn_mask is None else x.new_zeros(attn_mask.shape).masked_fill(attn_mask, -1e9), need_weights=False)"
  - id: block-mask-as-padding
    severity: moderate
    explanation: >-
      attn_mask is taken as the mask of padded keys, which only runs when B equals T. Which argument
      of nn.MultiheadAttention's forward comes fourth?
    edits:
      - {"self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, h, h, key_padding_mask=attn_mask, need_weights=False)"}
  - id: block-made-causal
    severity: moderate
    explanation: >-
      A causal mask is used where the caller gave none, or gave another. This block blocks exactly
      what attn_mask says.
    edits:
      - "self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, h, h, attn_mask=torch.ones(x.shape[1], x.shape[1], dtype=torch.bool, device=x.device).triu(1) if attn_mask is None else attn_mask, need_weights=False)"
      - "self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, h, h, attn_mask=torch.ones(x.shape[1], x.shape[1], dtype=torch.bool, device=x.device).triu(1), need_weights=False)"
      - {"self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, h, h, attn_mask=attn_mask, is_causal=attn_mask is not None, need_weights=False)"}
  - id: block-truth-of-mask
    severity: minor
    explanation: >-
      A tensor is used as a condition, and a tensor of several numbers is neither true nor false.
      How do you ask whether a mask was given at all?
    error: 'RuntimeError: Boolean value of Tensor with more than one'
    edits:
      - {"self.attn(h, h, h, attn_mask=attn_mask, need_weights=False)": "self.attn(h, h, h, attn_mask=attn_mask if attn_mask else None, need_weights=False)"}

PostNormBlock:
  - id: post-not-batch-first
    severity: moderate
    explanation: >-
      The attention reads its input as (T, B, D), so the samples of a batch attend to each other.
      Which layout does nn.MultiheadAttention assume by default?
    edits:
      - "self.attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout)"
  - id: post-heads-fixed
    severity: moderate
    explanation: >-
      The number of heads is not the n_heads that the caller gives. Is a number written where the
      argument should be?
    error: 'embed_dim must be divisible by num_heads'
    edits:
      - "self.attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.attn = nn.MultiheadAttention(d_model, 1, dropout=dropout, batch_first=True)"
      - "self.attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.attn = nn.MultiheadAttention(d_model, d_model // n_heads, dropout=dropout, batch_first=True)"
      - "self.attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)": "self.attn = nn.MultiheadAttention(d_model, 8, dropout=dropout, batch_first=True)"
  - id: post-other-activation
    severity: minor
    explanation: >-
      The feed-forward layer's activation is not the exact GELU. Check the second entry of ffn and
      its settings.
    edits:
      - {"nn.GELU()": "nn.ReLU()"}
      - {"nn.GELU()": "nn.SiLU()"}
      - {"nn.GELU()": "nn.Identity()"}
      - {"nn.GELU()": "nn.GELU(approximate='tanh')"}
  - id: post-norm-eps-changed
    severity: minor
    explanation: >-
      The norms use another eps than torch's default, which shows only for small inputs. Keep the
      default.
    edits:
      - "self.norm1 = nn.LayerNorm(d_model)": "self.norm1 = nn.LayerNorm(d_model, eps=1e-6)"
        "self.norm2 = nn.LayerNorm(d_model)": "self.norm2 = nn.LayerNorm(d_model, eps=1e-6)"
      - "self.norm1 = nn.LayerNorm(d_model)": "self.norm1 = nn.LayerNorm(d_model, eps=1e-12)"
        "self.norm2 = nn.LayerNorm(d_model)": "self.norm2 = nn.LayerNorm(d_model, eps=1e-12)"
  - id: post-d_ff-ignored
    severity: moderate
    explanation: >-
      The feed-forward layer's inner width is four times d_model, whatever d_ff is. That is only the
      default's ratio.
    edits:
      - "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, 4 * d_model), nn.GELU(), nn.Dropout(dropout), nn.Linear(4 * d_model, d_model))"
  - id: post-ffn-without-dropout
    severity: moderate
    explanation: >-
      ffn has three entries, so its second Linear has the wrong index. Count the entries that the
      docstring lists.
    edits:
      - {"nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Linear(d_ff, d_model))"}
  - id: post-attention-dropout-missing
    severity: minor
    explanation: >-
      An attention layer has no dropout of its own, which shows only in training.
      nn.MultiheadAttention has to be given the rate.
    edits:
      - "self.attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.attn = nn.MultiheadAttention(d_model, n_heads, batch_first=True)"
  - id: post-residual-dropout-missing
    severity: minor
    explanation: >-
      In training, a sublayer's output is added to x without passing through drop. The one drop
      layer is used after every sublayer.
    edits:
      - {"self.drop(attended)": "attended"}
      - {"self.drop(self.ffn(x))": "self.ffn(x)"}
      - {"self.drop(attended)": "attended", "self.drop(self.ffn(x))": "self.ffn(x)"}
  - id: post-ffn-dropout-misplaced
    severity: minor
    explanation: >-
      The dropout inside ffn is missing or at the wrong place, which shows only in training. Check
      the order of its four entries.
    edits:
      - {"nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.Dropout(dropout), nn.GELU(), nn.Linear(d_ff, d_model))"}
      - {"nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Identity(), nn.Linear(d_ff, d_model))"}
      - {"nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model), nn.Dropout(dropout))"}
  - id: post-dropout-on-residual
    severity: moderate
    explanation: >-
      In training, dropout hits the sum, so it also zeroes the x that the residual connection should
      carry untouched. Check what drop wraps.
    edits:
      - "x + self.drop(attended)": "self.drop(x + attended)"
        "x + self.drop(self.ffn(x))": "self.drop(x + self.ffn(x))"
      - {"x + self.drop(attended)": "self.drop(x + attended)"}
      - {"x + self.drop(self.ffn(x))": "self.drop(x + self.ffn(x))"}
      - "self.norm1(x + self.drop(attended))": "self.drop(self.norm1(x + attended))"
        "self.norm2(x + self.drop(self.ffn(x)))": "self.drop(self.norm2(x + self.ffn(x)))"
  - id: post-dropout-rate-fixed
    severity: minor
    explanation: >-
      A dropout layer does not use the rate that the caller gives. Is the argument passed to every
      one of them?
    edits:
      - {"self.drop = nn.Dropout(dropout)": "self.drop = nn.Dropout()"}
      - {"nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(), nn.Linear(d_ff, d_model))"}
      - "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(), nn.Linear(d_ff, d_model))"
        "self.drop = nn.Dropout(dropout)": "self.drop = nn.Dropout()"
      - {"self.drop = nn.Dropout(dropout)": "self.drop = nn.Dropout(0.1)"}
      - {"nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(0.1), nn.Linear(d_ff, d_model))"}
      - "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(0.1), nn.Linear(d_ff, d_model))"
        "self.drop = nn.Dropout(dropout)": "self.drop = nn.Dropout(0.1)"
      - "self.attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.attn = nn.MultiheadAttention(d_model, n_heads, dropout=0.1, batch_first=True)"
      - {"super().__init__()": "super().__init__()\ndropout = 0.1"}
  - id: post-dropout-in-eval
    severity: moderate
    explanation: >-
      Dropout stays on after eval(). F.dropout, a dropout layer made inside forward and attention
      that you call as a function do not know the block's mode unless they are told.
    edits:
      - "self.drop = nn.Dropout(dropout)": "self.drop = lambda x: nn.functional.dropout(x, dropout)"
      - {"self.drop(attended)": "nn.functional.dropout(attended, self.drop.p)"}
      - {"self.drop(self.ffn(x))": "nn.functional.dropout(self.ffn(x), self.drop.p)"}
      - {"self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn.train()(x, x, x, attn_mask=attn_mask, need_weights=False)"}
      - {"self.drop = nn.Dropout(dropout)": "self.drop = lambda x: nn.functional.dropout(x)"}
      - {"self.drop = nn.Dropout(dropout)": "self.drop = lambda x: nn.functional.dropout(x, 0.1)"}
      - {"self.drop(attended)": "nn.functional.dropout(attended)"}
  - id: post-dropout-off-for-good
    severity: minor
    explanation: >-
      After one call in eval mode, dropout does not come back with train(). The mode should be read
      at each call, without changing the layers.
    edits:
      - "attended, _ = self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "if not self.training:\n    self.drop.p = 0.0\nattended, _ = self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)"
      - "attended, _ = self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "if not self.training:\n    self.drop.p = self.ffn[2].p = self.attn.dropout = 0.0\nattended, _ = self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)"
  - id: post-defaults-changed
    severity: minor
    explanation: >-
      The default of n_heads or of dropout is not the stub's. Keep the signature as it was released.
    edits:
      - {"0.1": "0.0"}
      - {"8": "4"}
  - id: post-norm-reused
    severity: moderate
    explanation: >-
      One norm layer serves two places, so they cannot learn separate scales and shifts. Each
      sublayer has a norm of its own.
    edits:
      - {"self.norm2(x + self.drop(self.ffn(x)))": "self.norm1(x + self.drop(self.ffn(x)))"}
      - {"self.norm2 = nn.LayerNorm(d_model)": "self.norm2 = self.norm1"}
      - {"self.norm1(x + self.drop(attended))": "self.norm2(x + self.drop(attended))"}
  - id: post-norms-exchanged
    severity: minor
    explanation: >-
      Two of the norm layers are used in each other's place. Their numbers follow the order of the
      sublayers.
    edits:
      - {"self.norm1(x + self.drop(attended))": "self.norm2( x + self.drop(attended))", "self.norm2(x + self.drop(self.ffn(x)))": "self.norm1(x + self.drop(self.ffn(x)))"}
  - id: post-norm-made-in-forward
    severity: moderate
    explanation: >-
      A norm is made afresh in forward, so its scale and shift are never the learned ones. A layer
      with parameters is built once, in __init__.
    edits:
      - "self.norm1(x + self.drop(attended))": "nn.LayerNorm(x.shape[-1]).to(x)(x + self.drop(attended))"
        "self.norm2(x + self.drop(self.ffn(x)))": "nn.LayerNorm(x.shape[-1]).to(x)(x + self.drop(self.ffn(x)))"
      - {"self.norm2(x + self.drop(self.ffn(x)))": "nn.LayerNorm(x.shape[-1]).to(x)(x + self.drop(self.ffn(x)))"}
      - "self.norm1 = nn.LayerNorm(d_model)": ""
        "self.norm2 = nn.LayerNorm(d_model)": ""
        "self.norm1(x + self.drop(attended))": "nn.LayerNorm(x.shape[-1]).to(x)(x + self.drop(attended))"
        "self.norm2(x + self.drop(self.ffn(x)))": "nn.LayerNorm(x.shape[-1]).to(x)(x + self.drop(self.ffn(x)))"
      - {"self.norm1(x + self.drop(attended))": "nn.LayerNorm(x.shape[-1])(x + self.drop(attended))", "self.norm2(x + self.drop(self.ffn(x)))": "nn.LayerNorm(x.shape[-1])(x + self.drop(self.ffn(x)))"}
      - {"self.norm2(x + self.drop(self.ffn(x)))": "nn.LayerNorm(x.shape[-1])(x + self.drop(self.ffn(x)))"}
      - {"self.norm1(x + self.drop(attended))": "nn.LayerNorm(x.shape[-1])(x + self.drop(attended))"}
      - "self.norm1 = nn.LayerNorm(d_model)": ""
        "self.norm2 = nn.LayerNorm(d_model)": ""
        "self.norm1(x + self.drop(attended))": "nn.LayerNorm(x.shape[-1])(x + self.drop(attended))"
        "self.norm2(x + self.drop(self.ffn(x)))": "nn.LayerNorm(x.shape[-1])(x + self.drop(self.ffn(x)))"
  - id: post-residual-missing
    severity: major
    explanation: >-
      A sublayer's output replaces x instead of being added to it. If every sublayer returned zeros,
      x should still get through.
    edits:
      - {"x + self.drop(attended)": "self.drop(attended)"}
      - {"x + self.drop(self.ffn(x))": "self.drop(self.ffn(x))"}
      - "x + self.drop(attended)": "self.drop(attended)"
        "x + self.drop(self.ffn(x))": "self.drop(self.ffn(x))"
  - id: post-residual-from-input
    severity: moderate
    explanation: >-
      A later residual connection starts from an earlier x, so what a sublayer added in between is
      lost. Each one starts from the latest x.
    edits:
      - "attended, _ = self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "start = x\nattended, _ = self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)"
        "x + self.drop(self.ffn(x))": "start + self.drop(self.ffn(x))"
  - id: post-ffn-reads-input
    severity: moderate
    explanation: >-
      The feed-forward layer reads the block's input, so it never sees what attention found. The
      sublayers run one after the other.
    edits:
      - {"attended, _ = self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "start = x\nattended, _ = self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)", "self.ffn(x)": "self.ffn(start)"}
  - id: post-attention-tuple
    severity: major
    explanation: >-
      nn.MultiheadAttention returns a pair, and the whole pair is used as if it were a tensor. Which
      part of it is the output?
    error: 'TypeError: (dropout\(\): argument ''input'' \(position 1\) must be Tensor, not tuple|unsupported operand type\(s\) for \+: ''Tensor'' and ''tuple'')'
    edits:
      - {"attended, _ = self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "attended = self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)"}
  - id: post-residual-detached
    severity: moderate
    explanation: >-
      The values are right, but no gradient flows along a residual connection. That path is what
      lets a deep stack train.
    edits:
      - {"x + self.drop(attended)": "x.detach() + self.drop(attended)"}
      - {"x + self.drop(self.ffn(x))": "x.detach() + self.drop(self.ffn(x))"}
  - id: post-modifies-x
    severity: moderate
    explanation: >-
      The caller's x is changed, and the backward pass needs its old values. += writes into the
      tensor that the caller holds.
    edits:
      - "x = self.norm1(x + self.drop(attended))": "x += self.drop(attended)\nx = self.norm1(x)"
  - id: post-mask-ignored
    severity: moderate
    explanation: >-
      attn_mask has no effect. It has to be passed on to the attention layer.
    edits:
      - {"self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn(x, x, x,  need_weights=False)"}
  - id: post-mask-in-one-mode
    severity: minor
    explanation: >-
      The mask has an effect in only one of train() and eval(). What a query may see is the same in
      both modes.
    edits:
      - {"self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn(x, x, x, attn_mask=attn_mask if self.training else None, need_weights=False)"}
      - {"self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn(x, x, x, attn_mask=None if self.training else attn_mask, need_weights=False)"}
  - id: post-mask-inverted
    severity: moderate
    explanation: >-
      The mask is inverted: the blocked keys are the only ones that are seen. nn.MultiheadAttention
      already reads True as blocked.
    edits:
      - {"self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn(x, x, x, attn_mask=None if attn_mask is None else ~attn_mask, need_weights=False)"}
  - id: post-mask-transposed
    severity: moderate
    explanation: >-
      The mask is used transposed. Its rows are queries and its columns are keys.
    edits:
      - {"self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn(x, x, x, attn_mask=None if attn_mask is None else attn_mask.T, need_weights=False)"}
  - id: post-mask-added
    severity: moderate
    explanation: >-
      The mask is turned into numbers, and nn.MultiheadAttention adds a floating mask to the scores,
      so nothing is blocked. Leave it boolean.
    edits:
      - {"self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn(x, x, x, attn_mask=None if attn_mask is None else attn_mask.to(x.dtype), need_weights=False)"}
      - {"self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn(x, x, x, attn_mask=None if attn_mask is None else attn_mask.float(), need_weights=False)"}
      - "self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn(x, x, x, attn_mask=None if attn_mask is None else attn_mask.float())"
  - id: post-mask-times-infinity
    severity: moderate
    explanation: >-
      With a mask, the result is NaN, as when zeros and ones are multiplied by minus infinity. What
      is 0 times infinity? nn.MultiheadAttention takes the boolean mask as it is.
    edits:
      - "self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn(x, x, x, attn_mask=None if attn_mask is None else attn_mask.to(x.dtype) * -torch.inf, need_weights=False)"
      - {"self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn(x, x, x, attn_mask=None if attn_mask is None else attn_mask * -torch.inf, need_weights=False)"}
      - "self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn(x, x, x, attn_mask=None if attn_mask is None else attn_mask * -torch.inf)"
  - id: post-fill-overflows-float16
    severity: minor
    explanation: >-
      A large negative number such as -1e9 does not fit in float16. A boolean mask needs no such
      number.
    error: 'RuntimeError: value cannot be converted to type .*Half without overflow'
    edits:
      - "self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn(x, x, x, attn_mask=None if attn_mask is None else x.new_zeros(attn_mask.shape).masked_fill(attn_mask, -1e9), need_weights=False)"
  - id: post-mask-as-padding
    severity: moderate
    explanation: >-
      attn_mask is taken as the mask of padded keys, which only runs when B equals T. Which argument
      of nn.MultiheadAttention's forward comes fourth?
    edits:
      - {"self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn(x, x, x, key_padding_mask=attn_mask, need_weights=False)"}
  - id: post-made-causal
    severity: moderate
    explanation: >-
      A causal mask is used where the caller gave none, or gave another. This block blocks exactly
      what attn_mask says.
    edits:
      - "self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn(x, x, x, attn_mask=torch.ones(x.shape[1], x.shape[1], dtype=torch.bool, device=x.device).triu(1) if attn_mask is None else attn_mask, need_weights=False)"
      - "self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn(x, x, x, attn_mask=torch.ones(x.shape[1], x.shape[1], dtype=torch.bool, device=x.device).triu(1), need_weights=False)"
      - {"self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn(x, x, x, attn_mask=attn_mask, is_causal=attn_mask is not None, need_weights=False)"}
  - id: post-truth-of-mask
    severity: minor
    explanation: >-
      A tensor is used as a condition, and a tensor of several numbers is neither true nor false.
      How do you ask whether a mask was given at all?
    error: 'RuntimeError: Boolean value of Tensor with more than one'
    edits:
      - {"self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn(x, x, x, attn_mask=attn_mask if attn_mask else None, need_weights=False)"}
  - id: post-is-pre-norm
    severity: major
    explanation: >-
      A norm comes before its sublayer, as in a pre-norm block. Here each norm wraps the sum of x
      and the sublayer's output.
    edits:
      - "self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn(*[self.norm1(x)] * 3, attn_mask=attn_mask, need_weights=False)"
        "self.norm1(x + self.drop(attended))": "x + self.drop(attended)"
        "self.norm2(x + self.drop(self.ffn(x)))": "x + self.drop(self.ffn(self.norm2(x)))"
      - "self.attn(x, x, x, attn_mask=attn_mask, need_weights=False)": "self.attn(*[self.norm1(x)] * 3, attn_mask=attn_mask, need_weights=False)"
        "self.norm1(x + self.drop(attended))": "x + self.drop(attended)"
      - {"self.norm2(x + self.drop(self.ffn(x)))": "x + self.drop(self.ffn(self.norm2(x)))"}
  - id: post-norm-on-sublayer-output
    severity: major
    explanation: >-
      The norm is applied to a sublayer's output, just before the addition. Compare what the norm
      wraps with the docstring.
    edits:
      - "self.norm1(x + self.drop(attended))": "x + self.norm1(self.drop(attended))"
        "self.norm2(x + self.drop(self.ffn(x)))": "x + self.norm2(self.drop(self.ffn(x)))"
      - "self.norm1(x + self.drop(attended))": "x + self.drop(self.norm1(attended))"
        "self.norm2(x + self.drop(self.ffn(x)))": "x + self.drop(self.norm2(self.ffn(x)))"
      - {"self.norm1(x + self.drop(attended))": "x + self.norm1(self.drop(attended))"}
      - {"self.norm2(x + self.drop(self.ffn(x)))": "x + self.norm2(self.drop(self.ffn(x)))"}
  - id: post-norm-skipped
    severity: moderate
    explanation: >-
      A norm layer is built but never used. Every sublayer has one.
    edits:
      - {"self.norm1(x + self.drop(attended))": "x + self.drop(attended)"}
      - {"self.norm2(x + self.drop(self.ffn(x)))": "x + self.drop(self.ffn(x))"}
  - id: post-residual-before-norm
    severity: moderate
    explanation: >-
      The second residual connection starts from the sum before norm1. In a post-norm block, the
      normalised sum is the new x.
    edits:
      - "self.norm1(x + self.drop(attended))": "x + self.drop(attended)"
        "self.ffn(x)": "self.ffn(self.norm1(x))"

DecoderBlock:
  - id: decoder-not-batch-first
    severity: moderate
    explanation: >-
      The attention reads its input as (T, B, D), so the samples of a batch attend to each other.
      Which layout does nn.MultiheadAttention assume by default?
    edits:
      - "self.self_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.self_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout)"
        "self.cross_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.cross_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout)"
      - "self.self_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.self_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout)"
      - "self.cross_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.cross_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout)"
  - id: decoder-heads-fixed
    severity: moderate
    explanation: >-
      The number of heads is not the n_heads that the caller gives. Is a number written where the
      argument should be?
    error: 'embed_dim must be divisible by num_heads'
    edits:
      - "self.self_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.self_attn = nn.MultiheadAttention(d_model, 1, dropout=dropout, batch_first=True)"
        "self.cross_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.cross_attn = nn.MultiheadAttention(d_model, 1, dropout=dropout, batch_first=True)"
      - "self.self_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.self_attn = nn.MultiheadAttention(d_model, 1, dropout=dropout, batch_first=True)"
      - "self.cross_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.cross_attn = nn.MultiheadAttention(d_model, 1, dropout=dropout, batch_first=True)"
      - "self.self_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.self_attn = nn.MultiheadAttention(d_model, d_model // n_heads, dropout=dropout, batch_first=True)"
        "self.cross_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.cross_attn = nn.MultiheadAttention(d_model, d_model // n_heads, dropout=dropout, batch_first=True)"
      - "self.self_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)": "self.self_attn = nn.MultiheadAttention(d_model, 8, dropout=dropout, batch_first=True)"
        "self.cross_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)": "self.cross_attn = nn.MultiheadAttention(d_model, 8, dropout=dropout, batch_first=True)"
  - id: decoder-other-activation
    severity: minor
    explanation: >-
      The feed-forward layer's activation is not the exact GELU. Check the second entry of ffn and
      its settings.
    edits:
      - {"nn.GELU()": "nn.ReLU()"}
      - {"nn.GELU()": "nn.SiLU()"}
      - {"nn.GELU()": "nn.Identity()"}
      - {"nn.GELU()": "nn.GELU(approximate='tanh')"}
  - id: decoder-norm-eps-changed
    severity: minor
    explanation: >-
      The norms use another eps than torch's default, which shows only for small inputs. Keep the
      default.
    edits:
      - "self.norm1 = nn.LayerNorm(d_model)": "self.norm1 = nn.LayerNorm(d_model, eps=1e-6)"
        "self.norm2 = nn.LayerNorm(d_model)": "self.norm2 = nn.LayerNorm(d_model, eps=1e-6)"
        "self.norm3 = nn.LayerNorm(d_model)": "self.norm3 = nn.LayerNorm(d_model, eps=1e-6)"
      - "self.norm1 = nn.LayerNorm(d_model)": "self.norm1 = nn.LayerNorm(d_model, eps=1e-12)"
        "self.norm2 = nn.LayerNorm(d_model)": "self.norm2 = nn.LayerNorm(d_model, eps=1e-12)"
        "self.norm3 = nn.LayerNorm(d_model)": "self.norm3 = nn.LayerNorm(d_model, eps=1e-12)"
  - id: decoder-d_ff-ignored
    severity: moderate
    explanation: >-
      The feed-forward layer's inner width is four times d_model, whatever d_ff is. That is only the
      default's ratio.
    edits:
      - "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, 4 * d_model), nn.GELU(), nn.Dropout(dropout), nn.Linear(4 * d_model, d_model))"
  - id: decoder-ffn-without-dropout
    severity: moderate
    explanation: >-
      ffn has three entries, so its second Linear has the wrong index. Count the entries that the
      docstring lists.
    edits:
      - {"nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Linear(d_ff, d_model))"}
  - id: decoder-attention-dropout-missing
    severity: minor
    explanation: >-
      An attention layer has no dropout of its own, which shows only in training.
      nn.MultiheadAttention has to be given the rate.
    edits:
      - "self.self_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.self_attn = nn.MultiheadAttention(d_model, n_heads, batch_first=True)"
        "self.cross_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.cross_attn = nn.MultiheadAttention(d_model, n_heads, batch_first=True)"
      - "self.self_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.self_attn = nn.MultiheadAttention(d_model, n_heads, batch_first=True)"
      - "self.cross_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.cross_attn = nn.MultiheadAttention(d_model, n_heads, batch_first=True)"
  - id: decoder-residual-dropout-missing
    severity: minor
    explanation: >-
      In training, a sublayer's output is added to x without passing through drop. The one drop
      layer is used after every sublayer.
    edits:
      - {"self.drop(attended)": "attended"}
      - {"x = x + self.drop(recalled)\nreturn x + self.drop(self.ffn(self.norm3(x)))": "x = x + recalled\nreturn x + self.drop(self.ffn(self.norm3(x)))"}
      - {"self.drop(self.ffn(self.norm3(x)))": "self.ffn(self.norm3(x))"}
      - "self.drop(attended)": "attended"
        "self.drop(recalled)": "recalled"
        "self.drop(self.ffn(self.norm3(x)))": "self.ffn(self.norm3(x))"
  - id: decoder-ffn-dropout-misplaced
    severity: minor
    explanation: >-
      The dropout inside ffn is missing or at the wrong place, which shows only in training. Check
      the order of its four entries.
    edits:
      - {"nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.Dropout(dropout), nn.GELU(), nn.Linear(d_ff, d_model))"}
      - {"nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Identity(), nn.Linear(d_ff, d_model))"}
      - {"nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model), nn.Dropout(dropout))"}
  - id: decoder-dropout-on-residual
    severity: moderate
    explanation: >-
      In training, dropout hits the sum, so it also zeroes the x that the residual connection should
      carry untouched. Check what drop wraps.
    edits:
      - "x + self.drop(attended)": "self.drop(x + attended)"
        "x + self.drop(recalled)": "self.drop(x + recalled)"
        "x + self.drop(self.ffn(self.norm3(x)))": "self.drop(x + self.ffn(self.norm3(x)))"
      - {"x + self.drop(attended)": "self.drop(x + attended)"}
      - {"x + self.drop(recalled)": "self.drop(x + recalled)"}
      - {"x + self.drop(self.ffn(self.norm3(x)))": "self.drop(x + self.ffn(self.norm3(x)))"}
  - id: decoder-dropout-rate-fixed
    severity: minor
    explanation: >-
      A dropout layer does not use the rate that the caller gives. Is the argument passed to every
      one of them?
    edits:
      - {"self.drop = nn.Dropout(dropout)": "self.drop = nn.Dropout()"}
      - {"nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(), nn.Linear(d_ff, d_model))"}
      - "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(), nn.Linear(d_ff, d_model))"
        "self.drop = nn.Dropout(dropout)": "self.drop = nn.Dropout()"
      - {"self.drop = nn.Dropout(dropout)": "self.drop = nn.Dropout(0.1)"}
      - {"nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(0.1), nn.Linear(d_ff, d_model))"}
      - "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(dropout), nn.Linear(d_ff, d_model))": "nn.Sequential(nn.Linear(d_model, d_ff), nn.GELU(), nn.Dropout(0.1), nn.Linear(d_ff, d_model))"
        "self.drop = nn.Dropout(dropout)": "self.drop = nn.Dropout(0.1)"
      - "self.self_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.self_attn = nn.MultiheadAttention(d_model, n_heads, dropout=0.1, batch_first=True)"
        "self.cross_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.cross_attn = nn.MultiheadAttention(d_model, n_heads, dropout=0.1, batch_first=True)"
      - {"super().__init__()": "super().__init__()\ndropout = 0.1"}
  - id: decoder-dropout-in-eval
    severity: moderate
    explanation: >-
      Dropout stays on after eval(). F.dropout, a dropout layer made inside forward and attention
      that you call as a function do not know the block's mode unless they are told.
    edits:
      - "self.drop = nn.Dropout(dropout)": "self.drop = lambda x: nn.functional.dropout(x, dropout)"
      - {"self.drop(attended)": "nn.functional.dropout(attended, self.drop.p)"}
      - {"self.drop(recalled)": "nn.functional.dropout(recalled, self.drop.p)"}
      - "self.drop(self.ffn(self.norm3(x)))":
          "nn.functional.dropout(self.ffn(self.norm3(x)), self.drop.p)"
      - "self.self_attn(h, h, h, attn_mask=future, need_weights=False)": "self.self_attn.train()(h, h, h, attn_mask=future, need_weights=False)"
        "self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.cross_attn.train()(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)"
      - {"self.drop = nn.Dropout(dropout)": "self.drop = lambda x: nn.functional.dropout(x)"}
      - {"self.drop = nn.Dropout(dropout)": "self.drop = lambda x: nn.functional.dropout(x, 0.1)"}
      - {"self.drop(attended)": "nn.functional.dropout(attended)"}
  - id: decoder-dropout-off-for-good
    severity: minor
    explanation: >-
      After one call in eval mode, dropout does not come back with train(). The mode should be read
      at each call, without changing the layers.
    edits:
      - "T = x.shape[1]": "if not self.training:\n    self.drop.p = 0.0\nT = x.shape[1]"
      - "T = x.shape[1]": "if not self.training:\n    self.drop.p = self.ffn[2].p = self.self_attn.dropout = self.cross_attn.dropout = 0.0\nT = x.shape[1]"
  - id: decoder-defaults-changed
    severity: minor
    explanation: >-
      The default of n_heads or of dropout is not the stub's. Keep the signature as it was released.
    edits:
      - {"0.1": "0.0"}
      - {"8": "4"}
  - id: decoder-norm-reused
    severity: moderate
    explanation: >-
      One norm layer serves two places, so they cannot learn separate scales and shifts. Each
      sublayer has a norm of its own.
    edits:
      - {"self.norm3(x)": "self.norm2(x)"}
      - {"self.norm3 = nn.LayerNorm(d_model)": "self.norm3 = self.norm2"}
      - {"self.norm2(x)": "self.norm1(x)"}
      - {"self.norm2(x)": "self.norm1(x)", "self.norm3(x)": "self.norm1(x)"}
      - {"self.norm3(x)": "self.norm1(x)"}
      - "self.norm2 = nn.LayerNorm(d_model)": "self.norm2 = self.norm1"
        "self.norm3 = nn.LayerNorm(d_model)": "self.norm3 = self.norm1"
  - id: decoder-norms-exchanged
    severity: minor
    explanation: >-
      Two of the norm layers are used in each other's place. Their numbers follow the order of the
      sublayers.
    edits:
      - {"self.norm2(x)": "self.norm3( x)", "self.norm3(x)": "self.norm2(x)"}
  - id: decoder-norm-made-in-forward
    severity: moderate
    explanation: >-
      A norm is made afresh in forward, so its scale and shift are never the learned ones. A layer
      with parameters is built once, in __init__.
    edits:
      - "self.norm1(x)": "nn.LayerNorm(x.shape[-1]).to(x)(x)"
        "self.norm2(x)": "nn.LayerNorm(x.shape[-1]).to(x)(x)"
        "self.norm3(x)": "nn.LayerNorm(x.shape[-1]).to(x)(x)"
      - {"self.norm3(x)": "nn.LayerNorm(x.shape[-1]).to(x)(x)"}
      - "self.norm1 = nn.LayerNorm(d_model)": ""
        "self.norm2 = nn.LayerNorm(d_model)": ""
        "self.norm3 = nn.LayerNorm(d_model)": ""
        "self.norm1(x)": "nn.LayerNorm(x.shape[-1]).to(x)(x)"
        "self.norm2(x)": "nn.LayerNorm(x.shape[-1]).to(x)(x)"
        "self.norm3(x)": "nn.LayerNorm(x.shape[-1]).to(x)(x)"
      - "self.norm1(x)": "nn.LayerNorm(x.shape[-1])(x)"
        "self.norm2(x)": "nn.LayerNorm(x.shape[-1])(x)"
        "self.norm3(x)": "nn.LayerNorm(x.shape[-1])(x)"
      - {"self.norm3(x)": "nn.LayerNorm(x.shape[-1])(x)"}
      - {"self.norm1(x)": "nn.LayerNorm(x.shape[-1])(x)"}
      - "self.norm1 = nn.LayerNorm(d_model)": ""
        "self.norm2 = nn.LayerNorm(d_model)": ""
        "self.norm3 = nn.LayerNorm(d_model)": ""
        "self.norm1(x)": "nn.LayerNorm(x.shape[-1])(x)"
        "self.norm2(x)": "nn.LayerNorm(x.shape[-1])(x)"
        "self.norm3(x)": "nn.LayerNorm(x.shape[-1])(x)"
  - id: decoder-residual-missing
    severity: major
    explanation: >-
      A sublayer's output replaces x instead of being added to it. If every sublayer returned zeros,
      x should still get through.
    edits:
      - {"x + self.drop(attended)": "self.drop(attended)"}
      - {"x + self.drop(recalled)": "self.drop(recalled)"}
      - {"x + self.drop(self.ffn(self.norm3(x)))": "self.drop(self.ffn(self.norm3(x)))"}
      - "x + self.drop(attended)": "self.drop(attended)"
        "x + self.drop(recalled)": "self.drop(recalled)"
        "x + self.drop(self.ffn(self.norm3(x)))": "self.drop(self.ffn(self.norm3(x)))"
  - id: decoder-residual-from-input
    severity: moderate
    explanation: >-
      A later residual connection starts from an earlier x, so what a sublayer added in between is
      lost. Each one starts from the latest x.
    edits:
      - "T = x.shape[1]": "start = x\nT = x.shape[1]"
        "x + self.drop(self.ffn(self.norm3(x)))": "start + self.drop(self.ffn(self.norm3(x)))"
      - "T = x.shape[1]": "start = x\nT = x.shape[1]"
        "x + self.drop(recalled)": "start + self.drop(recalled)"
      - "x = x + self.drop(recalled)": "start, x = x, x + self.drop(recalled)"
        "x + self.drop(self.ffn(self.norm3(x)))": "start + self.drop(self.ffn(self.norm3(x)))"
  - id: decoder-ffn-reads-input
    severity: moderate
    explanation: >-
      The feed-forward layer reads the block's input, so it never sees what attention found. The
      sublayers run one after the other.
    edits:
      - "T = x.shape[1]": "start = x\nT = x.shape[1]"
        "self.ffn(self.norm3(x))": "self.ffn(self.norm3(start))"
  - id: decoder-attention-tuple
    severity: major
    explanation: >-
      nn.MultiheadAttention returns a pair, and the whole pair is used as if it were a tensor. Which
      part of it is the output?
    error: 'TypeError: (dropout\(\): argument ''input'' \(position 1\) must be Tensor, not tuple|unsupported operand type\(s\) for \+: ''Tensor'' and ''tuple'')'
    edits:
      - {"attended, _ = self.self_attn(h, h, h, attn_mask=future, need_weights=False)": "attended = self.self_attn(h, h, h, attn_mask=future, need_weights=False)"}
  - id: decoder-residual-detached
    severity: moderate
    explanation: >-
      The values are right, but no gradient flows along a residual connection. That path is what
      lets a deep stack train.
    edits:
      - {"x + self.drop(attended)": "x.detach() + self.drop(attended)"}
      - "x + self.drop(self.ffn(self.norm3(x)))": "x.detach() + self.drop(self.ffn(self.norm3(x)))"
  - id: decoder-modifies-x
    severity: moderate
    explanation: >-
      The caller's x is changed, and the backward pass needs its old values. += writes into the
      tensor that the caller holds.
    edits:
      - {"x = x + self.drop(attended)": "x += self.drop(attended)"}
  - id: decoder-residual-normalised
    severity: moderate
    explanation: >-
      The residual connection carries the normalised x. In a pre-norm block only the sublayer sees
      the norm; x itself goes round it untouched.
    edits:
      - {"x + self.drop(attended)": "h + self.drop(attended)"}
      - "x + self.drop(self.ffn(self.norm3(x)))":
          "self.norm3(x) + self.drop(self.ffn(self.norm3(x)))"
      - "x + self.drop(attended)": "h + self.drop(attended)"
        "x + self.drop(self.ffn(self.norm3(x)))":
          "self.norm3(x) + self.drop(self.ffn(self.norm3(x)))"
        "x + self.drop(recalled)": "self.norm2(x) + self.drop(recalled)"
      - {"x + self.drop(recalled)": "self.norm2(x) + self.drop(recalled)"}
  - id: decoder-only-query-normalised
    severity: moderate
    explanation: >-
      Self-attention gets the normalised x for only some of its queries, keys and values. All three
      are the same tensor.
    edits:
      - {"self.self_attn(h, h, h, attn_mask=future, need_weights=False)": "self.self_attn(h, x, x, attn_mask=future, need_weights=False)"}
      - {"self.self_attn(h, h, h, attn_mask=future, need_weights=False)": "self.self_attn(h, h, x, attn_mask=future, need_weights=False)"}
  - id: decoder-is-post-norm
    severity: major
    explanation: >-
      The norms come after the residual connections, which makes this a post-norm block. In a
      pre-norm block each sublayer's input is normalised.
    edits:
      - "h = self.norm1(x)": "h = x"
        "x + self.drop(attended)": "self.norm1(x + self.drop(attended))"
        "self.norm2(x)": "x"
        "x + self.drop(recalled)": "self.norm2(x + self.drop(recalled))"
        "x + self.drop(self.ffn(self.norm3(x)))": "self.norm3(x + self.drop(self.ffn(x)))"
  - id: decoder-norm-on-sublayer-output
    severity: major
    explanation: >-
      The norm is applied to a sublayer's output, just before the addition. Compare what the norm
      wraps with the docstring.
    edits:
      - "h = self.norm1(x)": "h = x"
        "x + self.drop(attended)": "x + self.drop(self.norm1(attended))"
        "self.norm2(x)": "x"
        "x + self.drop(recalled)": "x + self.drop(self.norm2(recalled))"
        "x + self.drop(self.ffn(self.norm3(x)))": "x + self.drop(self.norm3(self.ffn(x)))"
      - "h = self.norm1(x)": "h = x"
        "x + self.drop(attended)": "x + self.norm1(self.drop(attended))"
        "self.norm2(x)": "x"
        "x + self.drop(recalled)": "x + self.norm2(self.drop(recalled))"
        "x + self.drop(self.ffn(self.norm3(x)))": "x + self.norm3(self.drop(self.ffn(x)))"
      - {"self.ffn(self.norm3(x))": "self.norm3(self.ffn(x))"}
  - id: decoder-norm-skipped
    severity: moderate
    explanation: >-
      A norm layer is built but never used. Every sublayer has one.
    edits:
      - {"h = self.norm1(x)": "h = x"}
      - {"self.ffn(self.norm3(x))": "self.ffn(x)"}
      - {"self.norm2(x)": "x"}
      - "h = self.norm1(x)": "h = x"
        "self.norm2(x)": "x"
        "self.ffn(self.norm3(x))": "self.ffn(x)"
  - id: decoder-not-causal
    severity: moderate
    explanation: >-
      Self-attention sees later positions, so in training the block could read the answer. It needs
      a mask, though the caller passes none.
    edits:
      - {"self.self_attn(h, h, h, attn_mask=future, need_weights=False)": "self.self_attn(h, h, h,  need_weights=False)"}
  - id: decoder-causal-only-sometimes
    severity: moderate
    explanation: >-
      Self-attention is causal on some calls only. It must be, whether or not memory_padding is
      given, and in both modes.
    edits:
      - {"self.self_attn(h, h, h, attn_mask=future, need_weights=False)": "self.self_attn(h, h, h, attn_mask=future if memory_padding is None else None, need_weights=False)"}
      - {"self.self_attn(h, h, h, attn_mask=future, need_weights=False)": "self.self_attn(h, h, h, attn_mask=None if memory_padding is None else future, need_weights=False)"}
      - {"self.self_attn(h, h, h, attn_mask=future, need_weights=False)": "self.self_attn(h, h, h, attn_mask=future if self.training else None, need_weights=False)"}
      - {"self.self_attn(h, h, h, attn_mask=future, need_weights=False)": "self.self_attn(h, h, h, attn_mask=None if self.training else future, need_weights=False)"}
  - id: decoder-mask-blocks-diagonal
    severity: moderate
    explanation: >-
      The causal mask also blocks the diagonal, so the first position can look at nothing. A
      position may always look at itself.
    edits:
      - {"torch.ones(T, T, dtype=torch.bool, device=x.device).triu(1)": "torch.ones(T, T, dtype=torch.bool, device=x.device).triu()"}
      - {"torch.ones(T, T, dtype=torch.bool, device=x.device).triu(1)": "torch.ones(T, T, dtype=torch.bool, device=x.device).triu()", "self.self_attn(h, h, h, attn_mask=future, need_weights=False)": "self.self_attn(h, h, h, attn_mask=future)"}
      - "torch.ones(T, T, dtype=torch.bool, device=x.device).triu(1)":
          "x.new_full((T, T), torch.finfo(x.dtype).min).triu()"
  - id: decoder-mask-blocks-past
    severity: moderate
    explanation: >-
      The causal mask blocks earlier positions and leaves the later ones open. For
      nn.MultiheadAttention, True means blocked.
    edits:
      - {"torch.ones(T, T, dtype=torch.bool, device=x.device).triu(1)": "torch.ones(T, T, dtype=torch.bool, device=x.device).tril()"}
      - {"torch.ones(T, T, dtype=torch.bool, device=x.device).triu(1)": "torch.ones(T, T, dtype=torch.bool, device=x.device).tril()", "self.self_attn(h, h, h, attn_mask=future, need_weights=False)": "self.self_attn(h, h, h, attn_mask=future)"}
      - {"torch.ones(T, T, dtype=torch.bool, device=x.device).triu(1)": "torch.ones(T, T, dtype=torch.bool, device=x.device).tril(-1)"}
  - id: decoder-mask-one-ahead
    severity: moderate
    explanation: >-
      Each position can see the one just after it. Which diagonal is the first to be blocked?
    edits:
      - {"torch.ones(T, T, dtype=torch.bool, device=x.device).triu(1)": "torch.ones(T, T, dtype=torch.bool, device=x.device).triu(2)"}
  - id: decoder-mask-added
    severity: moderate
    explanation: >-
      The causal mask holds zeros and ones as numbers, and nn.MultiheadAttention adds a floating
      mask to the scores, so nothing is blocked. Which dtype means blocked or not?
    edits:
      - {"torch.ones(T, T, dtype=torch.bool, device=x.device)": "torch.ones(T, T, dtype=x.dtype, device=x.device)"}
      - {"torch.ones(T, T, dtype=torch.bool, device=x.device).triu(1)": "torch.ones(T, T, dtype=x.dtype, device=x.device).tril()"}
      - {"torch.ones(T, T, dtype=torch.bool, device=x.device)": "torch.ones(T, T,  device=x.device)"}
      - {"torch.ones(T, T, dtype=torch.bool, device=x.device)": "torch.ones(T, T,  device=x.device)", "self.self_attn(h, h, h, attn_mask=future, need_weights=False)": "self.self_attn(h, h, h, attn_mask=future)"}
  - id: decoder-mask-times-infinity
    severity: moderate
    explanation: >-
      The causal mask holds NaN, as when zeros and ones are multiplied by minus infinity. What is 0
      times infinity?
    edits:
      - "torch.ones(T, T, dtype=torch.bool, device=x.device).triu(1)":
          "torch.ones(T, T, dtype=torch.bool, device=x.device).triu(1).to(x.dtype) * -torch.inf"
  - id: decoder-mask-on-cpu
    severity: minor
    explanation: >-
      The causal mask is made on the CPU while x is on another device. A new tensor does not follow
      x unless it is told to.
    error: 'DeviceMismatch'
    edits:
      - {"torch.ones(T, T, dtype=torch.bool, device=x.device)": "torch.ones(T, T, dtype=torch.bool)"}
  - id: decoder-float32-mask
    severity: minor
    explanation: >-
      The causal mask is float32 whatever x is, so other dtypes fail. A boolean mask suits every
      dtype.
    error: 'RuntimeError: (Input dtypes must be the same|Expected attn_mask dtype)'
    edits:
      - "torch.ones(T, T, dtype=torch.bool, device=x.device).triu(1)": "nn.Transformer.generate_square_subsequent_mask(T, device=x.device)"
        "self.self_attn(h, h, h, attn_mask=future, need_weights=False)": "self.self_attn(h, h, h, attn_mask=future)"
  - id: decoder-fill-overflows-float16
    severity: minor
    explanation: >-
      A large negative number such as -1e9 does not fit in float16. A boolean mask needs no such
      number.
    error: 'RuntimeError: value cannot be converted to type .*Half without overflow'
    edits:
      - "torch.ones(T, T, dtype=torch.bool, device=x.device).triu(1)":
          "x.new_full((T, T), -1e9).triu(1)"
  - id: decoder-mask-wrong-size
    severity: moderate
    explanation: >-
      The causal mask does not have the size of this call's x. Is it sized by another axis, or kept
      from an earlier call?
    error: 'RuntimeError: The shape of the 2D attn_mask is torch.Size\(\[(\d+), \1\]\), but should be \((\d+), \2\)'
    edits:
      - {"x.shape[1]": "x.shape[0]"}
      - {"x.shape[1]": "memory.shape[1]"}
      - "torch.ones(T, T, dtype=torch.bool, device=x.device).triu(1)":
          "vars(self).setdefault('future', torch.ones(T, T, dtype=torch.bool, device=x.device).triu(1))"
      - {"x.shape[1]": "64"}
  - id: decoder-mask-table-too-small
    severity: minor
    explanation: >-
      Short sequences work, but the causal mask is cut from a table that is too small for a long
      one. Let this call's x decide the size.
    error: 'RuntimeError: The shape of the 2D attn_mask is torch.Size\(\[(\d+), \1\]\), but should be \(100, 100\)'
    edits:
      - "torch.ones(T, T, dtype=torch.bool, device=x.device).triu(1)":
          "torch.ones(64, 64, dtype=torch.bool, device=x.device).triu(1)[:T, :T]"
  - id: decoder-causal-hint-only
    severity: moderate
    explanation: >-
      is_causal is only a hint that describes a mask. nn.MultiheadAttention still needs the mask
      itself.
    error: 'RuntimeError: Need attn_mask if specifying the is_causal hint'
    edits:
      - {"self.self_attn(h, h, h, attn_mask=future, need_weights=False)": "self.self_attn(h, h, h, is_causal=True, need_weights=False)"}
  - id: decoder-padding-ignored
    severity: moderate
    explanation: >-
      memory_padding has no effect, so the queries read the memory's padding. It has to be passed on
      to the cross-attention.
    edits:
      - {"self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.cross_attn(self.norm2(x), memory, memory, need_weights=False)"}
  - id: decoder-padding-in-one-mode
    severity: minor
    explanation: >-
      The mask has an effect in only one of train() and eval(). What a query may see is the same in
      both modes.
    edits:
      - "self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding if self.training else None, need_weights=False)"
      - "self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=None if self.training else memory_padding, need_weights=False)"
  - id: decoder-padding-inverted
    severity: moderate
    explanation: >-
      memory_padding is inverted: only the padding is seen. nn.MultiheadAttention already reads True
      as blocked.
    edits:
      - "self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=None if memory_padding is None else ~memory_padding, need_weights=False)"
  - id: decoder-padding-added
    severity: moderate
    explanation: >-
      The mask is turned into numbers, and nn.MultiheadAttention adds a floating mask to the scores,
      so nothing is blocked. Leave it boolean.
    edits:
      - "self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=None if memory_padding is None else memory_padding.to(x.dtype), need_weights=False)"
  - id: decoder-padding-as-attn-mask
    severity: moderate
    explanation: >-
      memory_padding is passed as attn_mask, whose rows are queries, not samples.
      nn.MultiheadAttention has another argument for a (B, S) mask.
    edits:
      - {"self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.cross_attn(self.norm2(x), memory, memory, attn_mask=memory_padding, need_weights=False)"}
  - id: decoder-padding-on-self-attention
    severity: moderate
    explanation: >-
      memory_padding is given to the self-attention, which only runs when S equals T. Whose
      positions does it describe?
    edits:
      - "self.self_attn(h, h, h, attn_mask=future, need_weights=False)": "self.self_attn(h, h, h, attn_mask=future, key_padding_mask=memory_padding, need_weights=False)"
        "self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.cross_attn(self.norm2(x), memory, memory, need_weights=False)"
      - {"self.self_attn(h, h, h, attn_mask=future, need_weights=False)": "self.self_attn(h, h, h, attn_mask=future, key_padding_mask=memory_padding, need_weights=False)"}
  - id: decoder-cross-attention-causal
    severity: moderate
    explanation: >-
      The causal mask is applied to the memory. The memory is known in full from the start, so only
      its padding is blocked.
    edits:
      - {"self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.cross_attn(self.norm2(x), memory, memory, attn_mask=future, need_weights=False)"}
      - {"self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.cross_attn(self.norm2(x), memory, memory, attn_mask=future, key_padding_mask=memory_padding, need_weights=False)"}
      - "self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.cross_attn(self.norm2(x), memory, memory, attn_mask=future.new_ones(T, memory.shape[1]).triu(1), key_padding_mask=memory_padding, need_weights=False)"
  - id: decoder-memory-normalised
    severity: minor
    explanation: >-
      The memory goes through one of this block's norms. The encoder has normalised it already; the
      norm here is for the queries.
    edits:
      - {"self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.cross_attn(self.norm2(x), self.norm2(memory), self.norm2(memory), key_padding_mask=memory_padding, need_weights=False)"}
      - {"self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.cross_attn(x, self.norm2(memory), self.norm2(memory), key_padding_mask=memory_padding, need_weights=False)"}
  - id: decoder-memory-detached
    severity: minor
    explanation: >-
      The values are right, but no gradient reaches the memory, so the encoder would never learn.
    edits:
      - {"self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.cross_attn(self.norm2(x), memory.detach(), memory.detach(), key_padding_mask=memory_padding, need_weights=False)"}
  - id: decoder-cross-attention-roles
    severity: major
    explanation: >-
      The cross-attention's queries, keys and values do not come from the right sequences. Who asks,
      and who is looked up?
    edits:
      - {"self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.cross_attn(memory, self.norm2(x), self.norm2(x), key_padding_mask=memory_padding, need_weights=False)"}
      - {"self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.cross_attn(memory, memory, self.norm2(x), key_padding_mask=memory_padding, need_weights=False)"}
      - {"self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.cross_attn(self.norm2(x), self.norm2(x), memory, key_padding_mask=memory_padding, need_weights=False)"}
      - {"self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.cross_attn(self.norm2(x), memory, self.norm2(x), key_padding_mask=memory_padding, need_weights=False)"}
      - {"self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.cross_attn(*[self.norm2(x)] * 3, key_padding_mask=memory_padding, need_weights=False)"}
  - id: decoder-stale-queries
    severity: moderate
    explanation: >-
      The cross-attention's queries come from the block's input, so they miss what self-attention
      added. The sublayers run one after the other.
    edits:
      - {"self.norm2(x)": "h"}
      - "T = x.shape[1]": "start, T = x, x.shape[1]"
        "self.norm2(x)": "self.norm2(start)"
  - id: decoder-residual-adds-memory
    severity: major
    explanation: >-
      The cross-attention's output is added to the memory, which only runs when the lengths fit.
      Which sequence is this block updating?
    edits:
      - {"x + self.drop(recalled)": "memory + self.drop(recalled)"}
  - id: decoder-attention-reused
    severity: moderate
    explanation: >-
      One attention layer serves both steps. Looking at oneself and looking at the memory need
      separate weights.
    edits:
      - {"self.cross_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)": "self.self_attn(self.norm2(x), memory, memory, key_padding_mask=memory_padding, need_weights=False)"}
      - "self.cross_attn = nn.MultiheadAttention(d_model, n_heads, dropout=dropout, batch_first=True)":
          "self.cross_attn = self.self_attn"
  - id: decoder-cross-attention-skipped
    severity: major
    explanation: >-
      The memory has no effect on the result. Is the cross-attention's output added to x?
    edits:
      - {"x = x + self.drop(recalled)": "pass"}
