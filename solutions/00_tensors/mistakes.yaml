format: 2

count_steps:
  - id: count-steps-counts-numbers
    severity: major
    explanation: This counts all the numbers. A step is D numbers, and counts once.
    edits:
      - {"B * T": "x.numel()"}
  - id: count-steps-of-one-sample
    severity: major
    explanation: This is the number of steps in one sample. How many samples are there?
    edits:
      - {"B * T": "T"}

at_step:
  - id: at-step-picks-a-sample
    severity: major
    explanation: The first index picks a sample. The steps are axis 1, so the axis before it must be kept whole.
    edits:
      - {"x[:, t]": "x[t]"}
  - id: at-step-picks-a-feature
    severity: major
    explanation: The last index picks a feature. Which axis of (B, T, D) counts the steps?
    edits:
      - {"x[:, t]": "x[:, :, t]"}

scale_rows:
  - id: scale-rows-scales-columns
    severity: major
    explanation: Shapes line up from the right, so a plain vector acts as a row and scales the columns. What shape makes it a column?
    edits:
      - {"scales[:, None]": "scales"}

offset_table:
  - id: offset-table-other-way-round
    severity: moderate
    explanation: Every sign is turned around. Which index is taken from which?
    edits:
      - {"j - i": "i - j"}

project:
  - id: project-entry-by-entry
    severity: major
    explanation: The sign * multiplies entry by entry, and adds nothing up. The matrix product has a sign of its own.
    edits:
      - {"x @ W": "x * W"}

center_rows:
  - id: center-rows-without-keepdim
    severity: moderate
    explanation: The mean loses its axis, so it lines up with the wrong axis of x. Which option keeps that axis, with size 1?
    edits:
      - {"x.mean(dim=-1, keepdim=True)": "x.mean(dim=-1)"}
  - id: center-rows-one-mean
    severity: major
    explanation: Without dim, the whole tensor gives one mean. Each row needs its own.
    edits:
      - {"x.mean(dim=-1, keepdim=True)": "x.mean()"}

stack_powers:
  - id: stack-powers-new-axis-first
    severity: moderate
    explanation: The new axis comes first, which is the default of torch.stack. Where does the docstring want the steps?
    edits:
      - {"torch.stack(steps, dim=1)": "torch.stack(steps)"}
  - id: stack-powers-from-zero
    severity: moderate
    explanation: The powers start at 0, as range does. The first step should be x itself.
    edits:
      - {"range(1, n_steps + 1)": "range(n_steps)"}

update_rows:
  - id: update-rows-mask-is-a-row
    severity: moderate
    explanation: A mask of shape (B,) lines up with the last axis, and so chooses columns. It needs to be a column.
    edits:
      - {"(t < lengths)[:, None]": "t < lengths"}
  - id: update-rows-one-step-more
    severity: moderate
    explanation: Each row runs one step too long. Steps count from 0, so which is the last step of a row of length 2?
    edits:
      - {"t < lengths": "t <= lengths"}

flatten_by_feature:
  - id: flatten-keeps-the-order
    severity: major
    explanation: reshape alone keeps the entries in their order, one step after another. The axes must be swapped first.
    edits:
      - {"x.transpose(1, 2)": "x"}
