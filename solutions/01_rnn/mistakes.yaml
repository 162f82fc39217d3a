format: 2

scalar_rnn:
  - id: scalar-no-tanh
    severity: major
    explanation: >-
      The new state is the plain sum, with nothing to squash it. What keeps a state between -1 and
      1?
    edits:
      - {"math.tanh(x * w_x + h * w_h)": "x * w_x + h * w_h"}
  - id: scalar-tanh-on-one-term
    severity: moderate
    explanation: >-
      tanh is applied to a part of the sum, not to the whole of it. Check where the brackets close.
    edits:
      - {"math.tanh(x * w_x + h * w_h)": "math.tanh(x * w_x) + h * w_h"}
      - {"math.tanh(x * w_x + h * w_h)": "x * w_x + math.tanh(h * w_h)"}
      - {"math.tanh(x * w_x + h * w_h)": "math.tanh(x * w_x) + math.tanh(h * w_h)"}
      - {"math.tanh(x * w_x + h * w_h)": "x * w_x + math.tanh(h) * w_h"}
  - id: scalar-sigmoid
    severity: moderate
    explanation: >-
      The sum is squashed by a sigmoid, so the state is never negative. Which function does the
      formula use?
    edits:
      - {"math.tanh(x * w_x + h * w_h)": "1 / (1 + math.exp(-(x * w_x + h * w_h)))"}
  - id: scalar-weights-exchanged
    severity: moderate
    explanation: >-
      The two weights have changed places. Which one belongs to the input, and which to the old
      state?
    edits:
      - {"math.tanh(x * w_x + h * w_h)": "math.tanh(x * w_h + h * w_x)"}
  - id: scalar-state-unweighted
    severity: major
    explanation: >-
      The old state is added as it is, without its weight. Both terms of the sum have a weight.
    edits:
      - {"h * w_h": "h"}
  - id: scalar-no-recurrence
    severity: major
    explanation: >-
      The old state never reaches the new one, so each step sees only its own input. Which term
      carries the memory?
    edits:
      - {"x * w_x + h * w_h": "x * w_x"}
  - id: scalar-h0-every-step
    severity: major
    explanation: >-
      Every step starts from the initial state again, so nothing is carried along. What should step
      2 receive from step 1?
    edits:
      - {"h * w_h": "h0 * w_h"}
  - id: scalar-h0-ignored
    severity: minor
    explanation: >-
      The given h0 has no effect: the first step always starts from zero. When should the default be
      used?
    edits:
      - {"h = h0": "h = 0.0"}
  - id: scalar-stored-before-update
    severity: moderate
    explanation: >-
      The states come one step late: the result begins with the initial state and lacks the last
      one. Is each state stored before or after its update?
    edits:
      - {"return states": "return [h0, *states][:-1]"}
  - id: scalar-includes-h0
    severity: minor
    explanation: >-
      The result has one state too many, because it begins with the initial state. It should hold
      one state for each input.
    edits:
      - {"states = []": "states = [h0]"}
      - {"return states": "return [h0, *states] if xs else []"}
  - id: scalar-last-state-only
    severity: moderate
    explanation: >-
      Only the last state is returned. The caller wants the state after every step.
    edits:
      - {"return states": "return h"}
      - {"return states": "return states[-1:]"}
  - id: scalar-returns-inside-loop
    severity: major
    explanation: >-
      Only the first state comes back, as if the loop ended after one step. Check how far the return
      is indented.
    edits:
      - {"states.append(h)": "states.append(h)\nreturn states"}
      - {"return states": "return states[:1]"}
  - id: scalar-rounded
    severity: minor
    explanation: >-
      The states are rounded. The example rounds only to print them; later steps and later exercises
      need every digit.
    edits:
      - {"states.append(h)": "states.append(round(h, 3))"}
      - {"math.tanh(x * w_x + h * w_h)": "round(math.tanh(x * w_x + h * w_h), 3)"}
  - id: scalar-reads-backwards
    severity: major
    explanation: >-
      The inputs are read from the last to the first. In which order does a reader meet the words?
    edits:
      - {"for x in xs:\n    h = math.tanh(x * w_x + h * w_h)\n    states.append(h)": "for x in reversed(xs):\n    h = math.tanh(x * w_x + h * w_h)\n    states.append(h)"}
  - id: scalar-previous-input
    severity: major
    explanation: >-
      Each step is given the previous input where it needs the previous state, so it remembers one
      word at most. What does the memo pad hold?
    edits:
      - {"states.append(h)": "states.append(h)\nh = x"}
  - id: scalar-empty-input
    severity: minor
    explanation: >-
      An empty list of inputs gives a state all the same. How many steps are there to take?
    edits:
      - {"return states": "return states or [h0]"}

memory_left:
  - id: memory-multiplied-by-steps
    severity: major
    explanation: >-
      decay is multiplied by the number of steps, or divided by it. Write out what two steps do to a
      signal of 1, and then three.
    edits:
      - {"decay**steps": "decay * steps"}
      - {"decay**steps": "decay / steps"}
  - id: memory-one-factor-off
    severity: moderate
    explanation: >-
      There is one factor of decay too many or too few. How much is left after zero steps, and after
      one?
    edits:
      - {"decay**steps": "decay ** (steps + 1)"}
      - {"decay**steps": "decay ** (steps - 1)"}
      - {"decay**steps": "decay ** max(steps - 1, 0)"}
  - id: memory-decay-as-loss
    severity: major
    explanation: >-
      decay is treated as the share that is lost at each step, which the example hides because 0.5
      is its own complement. Here it is the factor that each step multiplies by.
    edits:
      - {"decay**steps": "(1 - decay) ** steps"}
  - id: memory-share-lost
    severity: major
    explanation: >-
      This is the share that has been lost. The question is how much is left.
    edits:
      - {"decay**steps": "1 - decay**steps"}
  - id: memory-power-reversed
    severity: major
    explanation: >-
      The base and the exponent have changed places. Which number is multiplied again and again?
    edits:
      - {"decay**steps": "float(steps) ** decay"}
  - id: memory-zero-steps
    severity: minor
    explanation: >-
      The result is wrong for zero steps alone. How much of a signal is left when nothing has
      happened to it yet?
    edits:
      - {"decay**steps": "decay**steps if steps else decay"}
      - {"decay**steps": "decay**steps if steps else 0.0"}
  - id: memory-sign-lost
    severity: minor
    explanation: >-
      The sign of a negative decay is lost. What does one step with a negative factor do to a
      signal?
    edits:
      - {"decay**steps": "abs(decay) ** steps"}

rnn_step:
  - id: step-no-tanh
    severity: major
    explanation: >-
      The new state is the plain sum, with nothing to squash it. What keeps a state between -1 and
      1?
    edits:
      - {"np.tanh(x @ W_x + h @ W_h)": "x @ W_x + h @ W_h"}
  - id: step-tanh-on-one-term
    severity: moderate
    explanation: >-
      tanh is applied to a part of the sum, not to the whole of it. Check where the brackets close.
    edits:
      - {"np.tanh(x @ W_x + h @ W_h)": "np.tanh(x @ W_x) + h @ W_h"}
      - {"np.tanh(x @ W_x + h @ W_h)": "x @ W_x + np.tanh(h @ W_h)"}
      - {"np.tanh(x @ W_x + h @ W_h)": "np.tanh(x @ W_x) + np.tanh(h @ W_h)"}
      - {"np.tanh(x @ W_x + h @ W_h)": "x @ W_x + np.tanh(h) @ W_h"}
  - id: step-W_h-transposed
    severity: moderate
    explanation: >-
      W_h is used transposed, which raises no error because it is square. Weights are laid out as
      (in, out): on which side of the state do they go?
    edits:
      - {"np.tanh(x @ W_x + h @ W_h)": "np.tanh(x @ W_x + h @ W_h.T)"}
  - id: step-sigmoid
    severity: moderate
    explanation: >-
      The sum is squashed by a sigmoid, so the state is never negative. Which function does the
      formula use?
    edits:
      - {"np.tanh(x @ W_x + h @ W_h)": "1 / (1 + np.exp(-(x @ W_x + h @ W_h)))"}
  - id: step-W_x-transposed
    severity: moderate
    explanation: >-
      W_x is used transposed, which only runs when D equals H. Weights are laid out as (in, out): on
      which side of the input do they go?
    edits:
      - {"x @ W_x": "W_x @ x"}
      - {"np.tanh(x @ W_x + h @ W_h)": "np.tanh(W_x @ x + W_h @ h)"}
  - id: step-elementwise-product
    severity: major
    explanation: >-
      The old state is multiplied by W_h entry by entry, as in the one-number RNN. With vectors,
      every old feature feeds every new one: which kind of product does that?
    edits:
      - {"h @ W_h": "h * W_h"}
      - {"h @ W_h": "h * np.diag(W_h)"}
      - {"h @ W_h": "h[:, None] * W_h"}
      - {"h @ W_h": "(h * W_h).sum(axis=0)"}
      - {"h @ W_h": "h * W_h.sum(axis=1)"}
      - {"np.tanh(x @ W_x + h @ W_h)": "np.tanh(x * W_x + h * W_h)"}
  - id: step-no-recurrence
    severity: major
    explanation: >-
      The old state never reaches the new one, so each step sees only its own input. Which term
      carries the memory?
    edits:
      - {"x @ W_x + h @ W_h": "x @ W_x"}
  - id: step-state-unweighted
    severity: major
    explanation: >-
      The old state is added as it is, without its weight. Both terms of the sum have a weight.
    edits:
      - {"h @ W_h": "h"}
  - id: step-terms-multiplied
    severity: major
    explanation: >-
      The input's term and the old state's term are multiplied, so a state of zeros would stay zero
      for ever. How does the formula join them?
    edits:
      - {"x @ W_x + h @ W_h": "x @ W_x * (h @ W_h)"}
  - id: step-squeezed
    severity: minor
    explanation: >-
      An axis of size 1 disappears from the result. squeeze() without an argument removes every such
      axis, even one that is the batch, the steps or the features.
    edits:
      - {"np.tanh(x @ W_x + h @ W_h)": "np.tanh(x @ W_x + h @ W_h).squeeze()"}
  - id: step-overwrites-h
    severity: moderate
    explanation: >-
      The new state is written into the caller's array h. A caller that keeps the earlier states
      would find them all overwritten.
    edits:
      - {"return np.tanh(x @ W_x + h @ W_h)": "h[:] = np.tanh(x @ W_x + h @ W_h)\nreturn h"}

rnn_forward:
  - id: forward-no-tanh
    severity: major
    explanation: >-
      The new state is the plain sum, with nothing to squash it. What keeps a state between -1 and
      1?
    edits:
      - {"rnn_step(x, h, W_x, W_h)": "x @ W_x + h @ W_h"}
  - id: forward-tanh-on-one-term
    severity: moderate
    explanation: >-
      tanh is applied to a part of the sum, not to the whole of it. Check where the brackets close.
    edits:
      - {"rnn_step(x, h, W_x, W_h)": "np.tanh(x @ W_x) + h @ W_h"}
      - {"rnn_step(x, h, W_x, W_h)": "x @ W_x + np.tanh(h @ W_h)"}
      - {"rnn_step(x, h, W_x, W_h)": "np.tanh(x @ W_x) + np.tanh(h @ W_h)"}
      - {"rnn_step(x, h, W_x, W_h)": "x @ W_x + np.tanh(h) @ W_h"}
  - id: forward-W_h-transposed
    severity: moderate
    explanation: >-
      W_h is used transposed, which raises no error because it is square. Weights are laid out as
      (in, out): on which side of the state do they go?
    edits:
      - {"rnn_step(x, h, W_x, W_h)": "np.tanh(x @ W_x + h @ W_h.T)"}
  - id: forward-elementwise-product
    severity: major
    explanation: >-
      The old state is multiplied by W_h entry by entry, as in the one-number RNN. With vectors,
      every old feature feeds every new one: which kind of product does that?
    edits:
      - {"rnn_step(x, h, W_x, W_h)": "np.tanh(x @ W_x + h * np.diag(W_h))"}
      - {"rnn_step(x, h, W_x, W_h)": "np.tanh(x @ W_x + h * W_h)"}
  - id: forward-h0-every-step
    severity: major
    explanation: >-
      Every step starts from the initial state again, so nothing is carried along. What should step
      2 receive from step 1?
    edits:
      - "h = rnn_step(x, h, W_x, W_h)\nstates.append(h)": "states.append(rnn_step(x, h, W_x, W_h))"
  - id: forward-h0-ignored
    severity: moderate
    explanation: >-
      The given h0 has no effect: the first step always starts from zero. When should the default be
      used?
    edits:
      - {"np.zeros(len(W_h)) if h0 is None else h0": "np.zeros(len(W_h))"}
  - id: forward-starts-from-ones
    severity: minor
    explanation: >-
      Without h0, the state starts from ones. What does the memo pad hold before the first word?
    edits:
      - {"np.zeros(len(W_h))": "np.ones(len(W_h))"}
  - id: forward-state-of-input-width
    severity: minor
    explanation: >-
      The default state has the width of the input, which only runs when D equals H. Which
      argument's shape tells you H?
    error: 'ValueError: (matmul: Input operand|shapes .* not aligned)'
    edits:
      - {"len(W_h)": "len(W_x)"}
  - id: forward-integer-buffer
    severity: major
    explanation: >-
      The states are stored in an array of integers, which cuts off everything after the decimal
      point. Which dtype does the array that you fill have?
    edits:
      - {"np.stack(states)": "np.stack(states).astype(int)"}
  - id: forward-one-array-reused
    severity: moderate
    explanation: >-
      Every row of the result is the last state. If one array is updated in place and stored at each
      step, how many different arrays does the list hold?
    edits:
      - "np.zeros(len(W_h)) if h0 is None else h0":
          "np.zeros(len(W_h)) if h0 is None else h0.copy()"
        "h = rnn_step(x, h, W_x, W_h)": "h[:] = rnn_step(x, h, W_x, W_h)"
      - {"h = rnn_step(x, h, W_x, W_h)": "h[:] = rnn_step(x, h, W_x, W_h)"}
  - id: forward-overwrites-h0
    severity: minor
    explanation: >-
      The states are right, but the caller's h0 is overwritten on the way. Giving an array a second
      name does not copy it.
    edits:
      - "h = rnn_step(x, h, W_x, W_h)": "h[:] = rnn_step(x, h, W_x, W_h)"
        "states.append(h)": "states.append(h.copy())"
  - id: forward-stored-before-update
    severity: moderate
    explanation: >-
      The states come one step late: the result begins with the initial state and lacks the last
      one. Is each state stored before or after its update?
    edits:
      - {"states = []": "states = [h]", "np.stack(states)": "np.stack(states[:-1])"}
  - id: forward-includes-h0
    severity: minor
    explanation: >-
      The result has one state too many, because it begins with the initial state. It should hold
      one state for each input.
    edits:
      - {"states = []": "states = [h]"}
  - id: forward-last-state-only
    severity: moderate
    explanation: >-
      Only the last state is returned. The caller wants the state after every step.
    edits:
      - {"np.stack(states)": "h"}
  - id: forward-returns-list
    severity: minor
    explanation: >-
      The states are returned as a Python list. The caller expects one array of shape (T, H).
    edits:
      - {"np.stack(states)": "states"}
  - id: forward-wrong-stacking
    severity: moderate
    explanation: >-
      The states are joined along the wrong axis. Row t of the result should be the state after step
      t.
    edits:
      - {"np.stack(states)": "np.stack(states, axis=1)"}
      - {"np.stack(states)": "np.concatenate(states)"}
  - id: forward-reads-backwards
    severity: major
    explanation: >-
      The inputs are read from the last to the first. In which order does a reader meet the words?
    edits:
      - {"for x in xs:\n    h = rnn_step(x, h, W_x, W_h)\n    states.append(h)": "for x in xs[::-1]:\n    h = rnn_step(x, h, W_x, W_h)\n    states.append(h)"}
  - id: forward-squeezed
    severity: minor
    explanation: >-
      An axis of size 1 disappears from the result. squeeze() without an argument removes every such
      axis, even one that is the batch, the steps or the features.
    edits:
      - {"np.stack(states)": "np.stack(states).squeeze()"}
  - id: forward-truth-of-h0
    severity: minor
    explanation: >-
      An array is used as a condition, and an array of several numbers is neither true nor false.
      How do you ask whether h0 was given at all?
    error: 'ValueError: The truth value of an array'
    edits:
      - {"np.zeros(len(W_h)) if h0 is None else h0": "np.zeros(len(W_h)) if not h0 else h0"}
      - {"h0 is None": "h0 == None"}
  - id: forward-state-kept-between-calls
    severity: moderate
    explanation: >-
      The state of one call is still there in the next, so the same input gives different results.
      Where does the initial state live between calls?
    edits:
      - "np.zeros(len(W_h)) if h0 is None else h0": "vars(rnn_forward).get(W_h.tobytes(), np.zeros(len(W_h))) if h0 is None else h0"
        "return np.stack(states)": "vars(rnn_forward)[W_h.tobytes()] = h\nreturn np.stack(states)"

batched_rnn:
  - id: batched-no-tanh
    severity: major
    explanation: >-
      The new state is the plain sum, with nothing to squash it. What keeps a state between -1 and
      1?
    edits:
      - {"torch.tanh(x[:, t] @ W_x + h @ W_h)": "x[:, t] @ W_x + h @ W_h"}
  - id: batched-tanh-on-one-term
    severity: moderate
    explanation: >-
      tanh is applied to a part of the sum, not to the whole of it. Check where the brackets close.
    edits:
      - {"torch.tanh(x[:, t] @ W_x + h @ W_h)": "torch.tanh(x[:, t] @ W_x) + h @ W_h"}
      - {"torch.tanh(x[:, t] @ W_x + h @ W_h)": "x[:, t] @ W_x + torch.tanh(h @ W_h)"}
      - {"torch.tanh(x[:, t] @ W_x + h @ W_h)": "torch.tanh(x[:, t] @ W_x) + torch.tanh(h @ W_h)"}
  - id: batched-W_h-transposed
    severity: moderate
    explanation: >-
      W_h is used transposed, which raises no error because it is square. Weights are laid out as
      (in, out): on which side of the state do they go?
    edits:
      - {"torch.tanh(x[:, t] @ W_x + h @ W_h)": "torch.tanh(x[:, t] @ W_x + h @ W_h.T)"}
  - id: batched-elementwise-product
    severity: major
    explanation: >-
      The old state is multiplied by W_h entry by entry, as in the one-number RNN. With vectors,
      every old feature feeds every new one: which kind of product does that?
    edits:
      - {"h @ W_h": "h * W_h.diagonal()"}
      - {"h @ W_h": "h * W_h"}
  - id: batched-h0-every-step
    severity: major
    explanation: >-
      Every step starts from the initial state again, so nothing is carried along. What should step
      2 receive from step 1?
    edits:
      - {"states = []": "states, start = [], h", "h @ W_h": "start @ W_h"}
  - id: batched-h0-ignored
    severity: moderate
    explanation: >-
      The given h0 has no effect: the first step always starts from zero. When should the default be
      used?
    edits:
      - {"x.new_zeros(B, len(W_h)) if h0 is None else h0": "x.new_zeros(B, len(W_h))"}
      - {"x.new_zeros(B, len(W_h)) if h0 is None else h0": "x.new_zeros(B, len(W_h)) if h0 is None or lengths is not None else h0"}
  - id: batched-h0-first-row
    severity: moderate
    explanation: >-
      Every row starts from the first row of h0. Each sample has an initial state of its own.
    edits:
      - {"x.new_zeros(B, len(W_h)) if h0 is None else h0": "x.new_zeros(B, len(W_h)) if h0 is None else h0[:1].expand(B, -1)"}
  - id: batched-starts-from-ones
    severity: minor
    explanation: >-
      Without h0, the state starts from ones. What does the memo pad hold before the first word?
    edits:
      - {"x.new_zeros": "x.new_ones"}
  - id: batched-state-of-input-width
    severity: minor
    explanation: >-
      The default state has the width of the input, which only runs when D equals H. Which
      argument's shape tells you H?
    error: 'RuntimeError: mat1 and mat2 shapes cannot be multiplied'
    edits:
      - {"len(W_h)": "len(W_x)"}
  - id: batched-stored-before-update
    severity: moderate
    explanation: >-
      The states come one step late: the result begins with the initial state and lacks the last
      one. Is each state stored before or after its update?
    edits:
      - "h = torch.where(real, new_h, h)\nstates.append(torch.where(real, new_h, 0.0))": "states.append(torch.where(real, h, 0.0))\nh = torch.where(real, new_h, h)"
  - id: batched-truth-of-tensor
    severity: minor
    explanation: >-
      A tensor is used as a condition, and a tensor of several numbers is neither true nor false.
      Ask whether an argument was given, or treat the rows one by one or with a mask.
    error: 'RuntimeError: Boolean value of Tensor with more than one'
    edits:
      - {"x.new_zeros(B, len(W_h)) if h0 is None else h0": "x.new_zeros(B, len(W_h)) if not h0 else h0"}
      - {"if lengths is None:\n    lengths = torch.full((B,), T, device=x.device)": "if not lengths:\n    lengths = torch.full((B,), T, device=x.device)"}
  - id: batched-modifies-x
    severity: minor
    explanation: >-
      The results are right, but the caller's x is changed. Clear the padding in a copy, or leave it
      alone.
    edits:
      - "states = []": "x[torch.arange(T, device=x.device) >= lengths[:, None]] = 0\nstates = []"
  - id: batched-lengths-ignored
    severity: major
    explanation: >-
      lengths has no effect: the padding is read as if it were real input. What should happen to a
      row once its real steps are over?
    edits:
      - {"(t < lengths)[:, None]": "(t < lengths + T)[:, None]"}
  - id: batched-last-from-padding
    severity: moderate
    explanation: >-
      A short row's final state is taken from the last column, after the cell has gone on reading
      the padding. At which step does that row really end?
    edits:
      - {"h = torch.where(real, new_h, h)": "h = new_h"}
  - id: batched-last-is-zero
    severity: moderate
    explanation: >-
      A short row's final state is zero: either the state is zeroed where it should be held, or it
      is read from a padded column of states. The zeros belong in states alone.
    edits:
      - {"h = torch.where(real, new_h, h)": "h = new_h * real"}
      - "return torch.stack(states, dim=1), h":
          "return torch.stack(states, dim=1), states[int(lengths.max()) - 1]"
  - id: batched-padding-not-zeroed
    severity: minor
    explanation: >-
      The final state is right, but states is not zero in the padding. Holding a row's state and
      reporting it are two separate things.
    edits:
      - {"states.append(torch.where(real, new_h, 0.0))": "states.append(h)"}
      - {"states.append(torch.where(real, new_h, 0.0))": "states.append(new_h)"}
      - "states = []": "states, free = [], h"
        "states.append(torch.where(real, new_h, 0.0))": "free = torch.tanh(x[:, t] @ W_x + free @ W_h)\nstates.append(free)"
  - id: batched-input-zeroed-only
    severity: major
    explanation: >-
      The padding is replaced by zeros, but the cell still takes a step on them, and a step on zeros
      changes the state. What must stand still after a row has ended?
    edits:
      - "x[:, t]": "(x[:, t] * real)"
        "h = torch.where(real, new_h, h)": "h = new_h"
        "states.append(torch.where(real, new_h, 0.0))": "states.append(h)"
      - {"x[:, t]": "(x[:, t] * real)", "h = torch.where(real, new_h, h)": "h = new_h"}
  - id: batched-one-step-too-many
    severity: moderate
    explanation: >-
      Each short row reads one step of its padding. If a row has length 2, which values of t are
      real?
    edits:
      - {"t < lengths": "t <= lengths"}
      - "states.append(torch.where(real, new_h, 0.0))":
          "states.append(torch.where((t <= lengths)[:, None], new_h, 0.0))"
  - id: batched-one-step-too-few
    severity: moderate
    explanation: >-
      Each row stops one step early. If a row has length 2, which values of t are real?
    edits:
      - {"t < lengths": "t + 1 < lengths"}
      - {"torch.full((B,), T, device=x.device)": "torch.full((B,), T + 1, device=x.device)", "t < lengths": "t + 1 < lengths"}
  - id: batched-mask-inverted
    severity: major
    explanation: >-
      The real steps are skipped and the padding is read. Check what True means in your mask.
    edits:
      - {"t < lengths": "t >= lengths"}
      - {"torch.full((B,), T, device=x.device)": "torch.full((B,), 0, device=x.device)", "t < lengths": "t >= lengths"}
      - "B, T, _ = x.shape": "(B, T, _), given = x.shape, lengths is not None"
        "h = torch.where(real, new_h, h)": "h = new_h"
        "states.append(torch.where(real, new_h, 0.0))": "states.append(h)"
        "return torch.stack(states, dim=1), h": "states = torch.stack(states, dim=1)\nreturn states * ((torch.arange(T, device=x.device) < lengths[:, None])[..., None] != given), states[range(B), lengths - 1]"
  - id: batched-length-as-index
    severity: moderate
    explanation: >-
      The final state is read at index lengths[b], which is one past the row's end. Indices start at
      0: where is the last real step?
    error: '(IndexError|RuntimeError): index (\d+) is out of bounds for dimension [01] with size \2'
    edits:
      - "return torch.stack(states, dim=1), h":
          "return torch.stack(states, dim=1), torch.stack(states, dim=1)[range(B), lengths]"
      - "states = []": "states, raw = [], []"
        "h = torch.where(real, new_h, h)": "h = new_h"
        "states.append(torch.where(real, new_h, 0.0))": "states.append(torch.where(real, new_h, 0.0))\nraw.append(h)"
        "return torch.stack(states, dim=1), h": "return torch.stack(states, dim=1), torch.stack(raw, dim=1)[range(B), lengths.clamp(max=T - 1)]"
      - "B, T, _ = x.shape": "(B, T, _), given = x.shape, lengths is not None"
        "return torch.stack(states, dim=1), h":
          "return torch.stack(states, dim=1), torch.stack(states, dim=1)[range(B), lengths] if given else h"
      - "h = torch.where(real, new_h, h)": "h = new_h"
        "states.append(torch.where(real, new_h, 0.0))": "states.append(h)"
        "return torch.stack(states, dim=1), h": "states = torch.stack(states, dim=1)\nreturn states * (torch.arange(T, device=x.device) < lengths[:, None])[..., None], states[range(B), lengths]"
      - "B, T, _ = x.shape": "(B, T, _), given = x.shape, lengths is not None"
        "h = torch.where(real, new_h, h)": "h = new_h"
        "states.append(torch.where(real, new_h, 0.0))": "states.append(h)"
        "return torch.stack(states, dim=1), h": "states = torch.stack(states, dim=1)\nreturn states * (torch.arange(T, device=x.device) < lengths[:, None])[..., None], states[range(B), lengths] if given else h"
      - "B, T, _ = x.shape": "(B, T, _), given = x.shape, lengths is not None"
        "states.append(torch.where(real, new_h, 0.0))": "states.append(h)"
        "return torch.stack(states, dim=1), h": "states = torch.stack(states, dim=1)\nreturn states * (torch.arange(T, device=x.device) < lengths[:, None])[..., None], states[range(B), lengths] if given else h"
  - id: batched-rows-left-sorted
    severity: moderate
    explanation: >-
      The rows come back in another order than they came in. If you sort them by length, which
      permutation undoes the sort?
    edits:
      - "states = []": "order = lengths.argsort(descending=True)\nx, h, lengths = x[order], h[order], lengths[order]\nstates = []"
        "return torch.stack(states, dim=1), h": "return torch.stack(states, dim=1), h"
      - "states = []": "order = lengths.argsort(descending=False)\nx, h, lengths = x[order], h[order], lengths[order]\nstates = []"
        "return torch.stack(states, dim=1), h": "return torch.stack(states, dim=1), h"
      - "states = []": "order = lengths.argsort(descending=True)\nx, h, lengths = x[order], h[order], lengths[order]\nstates = []"
        "return torch.stack(states, dim=1), h": "return torch.stack(states, dim=1)[order], h[order]"
      - "states = []": "order = lengths.argsort(descending=False)\nx, h, lengths = x[order], h[order], lengths[order]\nstates = []"
        "return torch.stack(states, dim=1), h": "return torch.stack(states, dim=1)[order], h[order]"
  - id: batched-cut-to-longest-row
    severity: minor
    explanation: >-
      states ends with the longest row, so it is too short when every row is padded. It should have
      as many steps as x.
    edits:
      - {"range(T)": "range(int(lengths.max()))"}
  - id: batched-time-first-result
    severity: moderate
    explanation: >-
      states comes back as (T, B, H). Along which axis are the steps joined in a batch-first result?
    edits:
      - {"torch.stack(states, dim=1)": "torch.stack(states)"}
  - id: batched-reshaped-not-swapped
    severity: moderate
    explanation: >-
      The shape is right, but rows and steps are shuffled together. reshape keeps the entries in
      their order; it cannot exchange two axes.
    edits:
      - {"torch.stack(states, dim=1)": "torch.stack(states).reshape(B, T, -1)"}
      - {"x[:, t]": "x.reshape(T, B, -1)[t]"}
      - "x[:, t]": "x.reshape(T, B, -1)[t]"
        "torch.stack(states, dim=1)": "torch.stack(states).reshape(B, T, -1)"
      - "h = torch.where(real, new_h, h)": "h = new_h"
        "states.append(torch.where(real, new_h, 0.0))": "states.append(h)"
        "return torch.stack(states, dim=1), h": "states = torch.stack(states).reshape(B, T, -1)\nreturn states * (torch.arange(T, device=x.device) < lengths[:, None])[..., None], states[range(B), lengths - 1]"
      - "states.append(torch.where(real, new_h, 0.0))": "states.append(h)"
        "torch.stack(states, dim=1)":
          "torch.stack(states).reshape(B, T, -1) * (torch.arange(T, device=x.device) < lengths[:, None])[..., None]"
  - id: batched-steps-along-batch
    severity: major
    explanation: >-
      The loop walks along the batch axis, so one sample's input reaches another sample. Which axis
      of (B, T, D) counts the steps?
    edits:
      - {"x[:, t]": "x[t]"}
      - "x[:, t]": "x[t]"
        "B, T, _": "T, B, _"
        "torch.stack(states, dim=1)": "torch.stack(states)"
      - {"x[:, t]": "x[t]", "B, T, _": "T, B, _"}
  - id: batched-mask-along-features
    severity: moderate
    explanation: >-
      The mask of real rows is lined up with the features, not with the rows, which only runs when
      the sizes happen to fit. How does a (B,) tensor broadcast against (B, H)?
    edits:
      - {"(t < lengths)[:, None]": "t < lengths"}
      - "B, T, _ = x.shape": "(B, T, _), given = x.shape, lengths is not None"
        "(t < lengths)[:, None]": "t < lengths if given else (t < lengths)[:, None]"
  - id: batched-squeezed
    severity: minor
    explanation: >-
      An axis of size 1 disappears from the result. squeeze() without an argument removes every such
      axis, even one that is the batch, the steps or the features.
    error: 'RuntimeError: both arguments to matmul need to be at least 1D'
    edits:
      - {"return torch.stack(states, dim=1), h": "return torch.stack(states, dim=1).squeeze(), h"}
      - {"return torch.stack(states, dim=1), h": "return torch.stack(states, dim=1), h.squeeze()"}
      - "return torch.stack(states, dim=1), h":
          "return torch.stack(states, dim=1).squeeze(), h.squeeze()"
      - {"x[:, t]": "x[:, t : t + 1].squeeze()"}
  - id: batched-extra-axis
    severity: minor
    explanation: >-
      The final state has an extra axis of size 1, as torch's own layers or a gather leave it. It
      should be (B, H).
    edits:
      - {"return torch.stack(states, dim=1), h": "return torch.stack(states, dim=1), h[None]"}
      - {"return torch.stack(states, dim=1), h": "return torch.stack(states, dim=1), h[:, None]"}
  - id: batched-state-detached
    severity: moderate
    explanation: >-
      The values are right, but the gradient does not flow from a step to the one before it. A state
      that is detached, or rebuilt as a new tensor, forgets how it was computed.
    edits:
      - {"h @ W_h": "h.detach() @ W_h"}
      - {"real = (t < lengths)[:, None]": "h = h.detach()\nreal = (t < lengths)[:, None]"}
      - {"h @ W_h": "(h.detach() if t else h) @ W_h"}
      - {"torch.tanh(x[:, t] @ W_x + h @ W_h)": "torch.tanh(x[:, t] @ W_x + h @ W_h).detach()"}
      - {"h = torch.where(real, new_h, h)": "h = torch.where(real, new_h, h).detach()"}
  - id: batched-h0-detached
    severity: minor
    explanation: >-
      The values are right, but no gradient reaches h0, so an initial state could not be learned. Is
      h0 detached, or copied into a new tensor?
    edits:
      - {"x.new_zeros(B, len(W_h)) if h0 is None else h0": "x.new_zeros(B, len(W_h)) if h0 is None else h0.detach()"}
  - id: batched-state-on-cpu
    severity: minor
    explanation: >-
      A tensor that you create stays on the CPU while x is on another device. A new tensor does not
      follow x unless it is told to.
    error: 'DeviceMismatch'
    edits:
      - {"x.new_zeros(B, len(W_h))": "torch.zeros(B, len(W_h), dtype=x.dtype)"}
      - {"torch.full((B,), T, device=x.device)": "torch.full((B,), T)"}
      - {"(t < lengths)[:, None]": "(torch.arange(T) < lengths[:, None])[:, t, None]"}
      - {"torch.stack(states, dim=1)": "torch.stack(states, dim=1).cpu()"}
  - id: batched-float32-state
    severity: minor
    explanation: >-
      A tensor that you create is float32 whatever x is, so other dtypes fail or come back changed.
      Where should a new tensor get its dtype from?
    error: 'RuntimeError: .*same dtype.*(?i:float)'
    edits:
      - {"x.new_zeros(B, len(W_h))": "torch.zeros(B, len(W_h), device=x.device)"}
      - {"x.new_zeros(B, len(W_h))": "torch.zeros(B, len(W_h))"}
      - {"torch.stack(states, dim=1)": "torch.stack(states, dim=1).float()"}
      - {"states.append(torch.where(real, new_h, 0.0))": "states.append(new_h * real.float())"}
      - "h = torch.where(real, new_h, h)": "h = real.float() * new_h + (1 - real.float()) * h"
        "states.append(torch.where(real, new_h, 0.0))": "states.append(new_h * real.float())"
      - "B, T, _ = x.shape": "(B, T, _), given = x.shape, lengths is not None"
        "states.append(torch.where(real, new_h, 0.0))":
          "states.append(new_h * real.float() if given else new_h)"

rnn_backward:
  - id: backward-current-state
    severity: moderate
    explanation: >-
      d_W_h is built from the state that a step produces. Which state does W_h multiply in that
      step?
    edits:
      - {"states[t - 1] if t > 0 else h0": "states[t]"}
  - id: backward-first-step-state
    severity: minor
    explanation: >-
      Only the first step's share of d_W_h is wrong: it does not use h0. Which state comes before
      the first one, and what does index -1 give?
    edits:
      - {"states[t - 1] if t > 0 else h0": "states[t - 1]"}
      - {"states[t - 1] if t > 0 else h0": "states[t - 1] if t > 0 else np.zeros_like(h0)"}
  - id: backward-forward-without-h0
    severity: moderate
    explanation: >-
      The states are recomputed from zeros, not from h0, so every derivative is taken at the wrong
      point. The backward pass needs the states of the same forward pass.
    edits:
      - {"rnn_forward(xs, W_x, W_h, h0)": "rnn_forward(xs, W_x, W_h)"}
      - {"rnn_forward(xs, W_x, W_h, h0)": "rnn_forward(xs, W_x, W_h)", "states[t - 1] if t > 0 else h0": "states[t - 1] if t > 0 else np.zeros_like(h0)"}
  - id: backward-no-carry
    severity: major
    explanation: >-
      Each state gets only its direct gradient; nothing is handed back from the later steps. In how
      many ways does h_t affect the loss?
    edits:
      - {"d_states[t] + d_later": "d_states[t]"}
      - {"d_states[t] + d_later": "d_states[t]", "d_xs, d_W_x, d_W_h, d_later": "d_xs, d_W_x, d_W_h, np.zeros_like(h0)"}
  - id: backward-last-row-only
    severity: moderate
    explanation: >-
      Only the last row of d_states is used. The loss may read every state directly.
    edits:
      - {"d_states[t] + d_later": "d_states[t] if t == len(xs) - 1 else d_later"}
  - id: backward-carry-accumulated
    severity: moderate
    explanation: >-
      What is handed back piles up over the steps, so later gradients are counted more than once. A
      state feeds only the very next step.
    edits:
      - {"d_later = d_a @ W_h.T": "d_later = d_later + d_a @ W_h.T"}
  - id: backward-assigned-not-summed
    severity: moderate
    explanation: >-
      A weight's gradient holds the share of one step only. The same weights are used at every step:
      what does that mean for their gradient?
    edits:
      - {"d_W_x += np.outer(xs[t], d_a)": "d_W_x = np.outer(xs[t], d_a)", "d_W_h += np.outer(h_before, d_a)": "d_W_h = np.outer(h_before, d_a)"}
      - {"d_W_x += np.outer(xs[t], d_a)": "d_W_x = np.outer(xs[t], d_a)"}
      - {"d_W_h += np.outer(h_before, d_a)": "d_W_h = np.outer(h_before, d_a)"}
  - id: backward-averaged
    severity: minor
    explanation: >-
      The weights' gradients are divided by the number of steps. Any averaging in the loss is
      already part of d_states.
    edits:
      - {"d_xs, d_W_x, d_W_h, d_later": "d_xs, d_W_x / len(xs), d_W_h / len(xs), d_later"}
  - id: backward-no-tanh-derivative
    severity: major
    explanation: >-
      The gradient passes through tanh unchanged. What is the slope of tanh at the value that it
      produced?
    edits:
      - {"d_h * (1 - states[t] ** 2)": "d_h"}
  - id: backward-tanh-twice
    severity: moderate
    explanation: >-
      The slope of tanh is taken at the state, as if the state were tanh's input. The state is
      already its output.
    edits:
      - {"states[t] ** 2": "np.tanh(states[t]) ** 2"}
  - id: backward-wrong-tanh-derivative
    severity: moderate
    explanation: >-
      The factor for tanh is not its derivative. Check your formula with a number: the slope is 1 at
      0, and falls to 0 on both sides.
    edits:
      - {"d_h * (1 - states[t] ** 2)": "d_h * (1 - states[t])"}
      - {"d_h * (1 - states[t] ** 2)": "d_h * states[t] * (1 - states[t])"}
      - {"d_h * (1 - states[t] ** 2)": "d_h * (1 - states[t]) ** 2"}
      - {"d_h * (1 - states[t] ** 2)": "d_h * (1 + states[t] ** 2)"}
  - id: backward-slope-of-earlier-state
    severity: moderate
    explanation: >-
      The slope of tanh is taken from the state before the step. Which state did this step's tanh
      produce?
    edits:
      - {"states[t] ** 2": "h_before**2"}
  - id: backward-slope-on-one-path
    severity: moderate
    explanation: >-
      One of the paths through a step skips the slope of tanh. Everything that reaches a state, and
      everything that leaves its step, passes through the same tanh.
    edits:
      - {"d_h * (1 - states[t] ** 2)": "d_states[t] * (1 - states[t] ** 2) + d_later"}
      - {"d_h * (1 - states[t] ** 2)": "d_states[t] + d_later * (1 - states[t] ** 2)"}
      - {"d_a @ W_h.T": "d_h @ W_h.T"}
      - {"d_a @ W_x.T": "d_h @ W_x.T"}
  - id: backward-W_h-not-transposed
    severity: moderate
    explanation: >-
      The gradient goes back through W_h in the forward direction, which raises no error because W_h
      is square. Going back maps outputs to inputs: how did you treat W_x?
    edits:
      - {"d_a @ W_h.T": "d_a @ W_h"}
  - id: backward-W_x-not-transposed
    severity: moderate
    explanation: >-
      The gradient goes back through W_x in the forward direction, which only runs when D equals H.
      Going back maps H features to D.
    edits:
      - {"d_a @ W_x.T": "d_a @ W_x"}
      - {"d_a @ W_x.T": "d_a @ W_x", "d_a @ W_h.T": "d_a @ W_h"}
  - id: backward-carry-skips-W_h
    severity: moderate
    explanation: >-
      The gradient is handed to the earlier state without passing through W_h. How did that state
      enter the step?
    edits:
      - {"d_a @ W_h.T": "d_a"}
  - id: backward-outer-product-reversed
    severity: moderate
    explanation: >-
      A weight's gradient comes out transposed. In an (in, out) matrix, does the row or the column
      belong to the input?
    edits:
      - {"np.outer(h_before, d_a)": "np.outer(d_a, h_before)"}
      - {"d_xs, d_W_x, d_W_h, d_later": "d_xs, d_W_x.T, d_W_h.T, d_later"}
      - {"d_xs, d_W_x, d_W_h, d_later": "d_xs, d_W_x.T, d_W_h, d_later"}
  - id: backward-runs-forwards
    severity: major
    explanation: >-
      The steps are visited from first to last, so gradient is handed to the future. Which step's
      gradient is complete before any other?
    edits:
      - {"reversed(range(len(xs)))": "range(len(xs))"}
  - id: backward-skips-first-step
    severity: moderate
    explanation: >-
      The backward loop stops before it reaches the first step. Does your range include its end?
    edits:
      - {"reversed(range(len(xs)))": "range(len(xs) - 1, 0, -1)"}
  - id: backward-d_xs-reversed
    severity: minor
    explanation: >-
      The rows of d_xs are in reverse order. They are found from the last step to the first, but row
      t belongs to xs[t].
    edits:
      - {"return d_xs, d_W_x, d_W_h, d_later": "return d_xs[::-1], d_W_x, d_W_h, d_later"}
  - id: backward-d_h0-wrong
    severity: minor
    explanation: >-
      Only d_h0 is wrong: it is not carried back through the whole of the first step. h0 enters that
      step as every other state enters the next.
    edits:
      - {"d_xs, d_W_x, d_W_h, d_later": "d_xs, d_W_x, d_W_h, d_h"}
      - {"d_xs, d_W_x, d_W_h, d_later": "d_xs, d_W_x, d_W_h, d_a"}
      - {"d_xs, d_W_x, d_W_h, d_later": "d_xs, d_W_x, d_W_h, np.zeros_like(h0)"}
      - {"d_xs, d_W_x, d_W_h, d_later": "d_xs, d_W_x, d_W_h, d_states[0]"}
  - id: backward-modifies-d_states
    severity: minor
    explanation: >-
      The gradients are right, but the caller's d_states is changed. A row of an array is a view,
      and += writes through it.
    edits:
      - {"d_h = d_states[t] + d_later": "d_h = d_states[t]\nd_h += d_later"}

gradient_decay:
  - id: decay-no-tanh-derivative
    severity: major
    explanation: >-
      The result is a power of w_h alone, as if there were no tanh. Each step's derivative has a
      second factor.
    edits:
      - {"w_h * (1 - h**2)": "w_h"}
  - id: decay-no-w_h
    severity: major
    explanation: >-
      The factor w_h is missing from the steps' derivatives. By the chain rule, what is the
      derivative of tanh's argument with respect to the old state?
    edits:
      - {"w_h * (1 - h**2)": "1 - h**2"}
      - {"w_h * (1 - h**2)": "1 - h**2", "slope = 1.0": "slope = w_h"}
  - id: decay-uses-w_x
    severity: moderate
    explanation: >-
      Each step contributes w_x. Which weight lies on the path from one state to the next?
    edits:
      - {"w_h * (1 - h**2)": "w_x * (1 - h**2)"}
  - id: decay-one-step-only
    severity: major
    explanation: >-
      Each entry is the derivative of h_t with respect to the state just before it. How do those
      combine to reach back to h0?
    edits:
      - {"slope *= w_h * (1 - h**2)": "slope = w_h * (1 - h**2)"}
  - id: decay-factors-added
    severity: major
    explanation: >-
      The steps' derivatives are added. What does the chain rule do with the derivatives along a
      path?
    edits:
      - {"slope = 1.0": "slope = 0.0", "slope *= w_h * (1 - h**2)": "slope += w_h * (1 - h**2)"}
      - {"slope *= w_h * (1 - h**2)": "slope += w_h * (1 - h**2)"}
  - id: decay-factor-too-few
    severity: moderate
    explanation: >-
      Each entry has one factor too few. The first entry is the derivative of h_1, and one step
      already lies between h0 and h_1.
    edits:
      - {"return slopes": "return [1.0, *slopes][:-1]"}
      - {"return slopes": "return [each / slopes[0] for each in slopes]"}
      - {"slope = 1.0": "slope = 1 / w_h"}
  - id: decay-factor-too-many
    severity: moderate
    explanation: >-
      Each entry has one factor too many. How many steps lie between h0 and h_1?
    edits:
      - {"slope = 1.0": "slope = w_h"}
      - {"slope = 1.0": "slope = w_h * (1 - h0**2)"}
      - {"slope = 1.0": "slope = 1 - h0**2"}
      - {"slopes.append(slope)": "slopes.append(slope * w_h * (1 - h**2))"}
  - id: decay-includes-h0
    severity: minor
    explanation: >-
      The list has one entry too many: it begins with the derivative of h0 itself. It should hold
      one entry for each input.
    edits:
      - {"slopes = []": "slopes = [slope]"}
  - id: decay-slope-of-earlier-state
    severity: moderate
    explanation: >-
      The slope of tanh is taken from the state before the step. Which state did this step's tanh
      produce?
    edits:
      - {"scalar_rnn(xs, w_x, w_h, h0)": "[h0, *scalar_rnn(xs, w_x, w_h, h0)][:-1]"}
  - id: decay-tanh-twice
    severity: moderate
    explanation: >-
      The slope of tanh is taken at the state, as if the state were tanh's input. The state is
      already its output.
    edits:
      - {"h**2": "math.tanh(h) ** 2"}
  - id: decay-wrong-tanh-derivative
    severity: moderate
    explanation: >-
      The factor for tanh is not its derivative. Check your formula with a number: the slope is 1 at
      0, and falls to 0 on both sides.
    edits:
      - {"w_h * (1 - h**2)": "w_h * (1 - h)"}
      - {"w_h * (1 - h**2)": "w_h * (1 - h) ** 2"}
      - {"w_h * (1 - h**2)": "w_h * h * (1 - h)"}
  - id: decay-h0-ignored
    severity: minor
    explanation: >-
      The given h0 has no effect: the first step always starts from zero. When should the default be
      used?
    edits:
      - {"scalar_rnn(xs, w_x, w_h, h0)": "scalar_rnn(xs, w_x, w_h)"}
  - id: decay-sign-lost
    severity: minor
    explanation: >-
      The derivatives have lost their sign. With a negative w_h, which way does h_1 move when h0
      grows?
    edits:
      - {"slopes.append(slope)": "slopes.append(abs(slope))"}
  - id: decay-tiny-values-lost
    severity: minor
    explanation: >-
      The tiny derivatives come out as 0, and they are the ones that show the gradient vanishing.
      Rounding, a threshold and a difference of two nearly equal states all lose them.
    edits:
      - {"slopes.append(slope)": "slopes.append(round(slope, 3))"}
      - {"slopes.append(slope)": "slopes.append(round(slope, 4))"}
      - {"slopes.append(slope)": "slopes.append(round(slope, 6))"}
      - {"slopes.append(slope)": "slopes.append(round(slope, 8))"}
      - {"slopes.append(slope)": "slopes.append(round(slope, 12))"}
      - "return slopes": "above, below = (scalar_rnn(xs, w_x, w_h, h0 + d) for d in (1e-6, -1e-6))\nreturn [(a - b) / 2e-6 for a, b in zip(above, below)]"
  - id: decay-from-the-end
    severity: moderate
    explanation: >-
      The entries run from the last step backwards. Entry t - 1 is about h_t and h0, so it depends
      on the first t steps.
    edits:
      - {"return slopes": "return slopes[::-1]"}
      - {"scalar_rnn(xs, w_x, w_h, h0)": "scalar_rnn(xs, w_x, w_h, h0)[::-1]"}

clip_by_global_norm:
  - id: clip-each-array-alone
    severity: major
    explanation: >-
      Each array is clipped by its own norm, which changes the direction of the whole gradient. One
      factor should serve them all.
    edits:
      - {"grad * scale": "grad * max_norm / max(np.linalg.norm(grad), max_norm)"}
      - {"grad * scale": "grad * max_norm / np.linalg.norm(grad) if scale < 1 else grad"}
  - id: clip-entries-clamped
    severity: major
    explanation: >-
      Single entries are cut off at max_norm, which changes the gradient's direction. Clipping by
      norm shortens the gradient and keeps its direction.
    edits:
      - {"grad * scale": "np.clip(grad, -max_norm, max_norm)"}
      - {"grad * scale": "np.clip(grad, -max_norm, max_norm) if scale < 1 else grad"}
  - id: clip-always-rescales
    severity: moderate
    explanation: >-
      Gradients below the limit are scaled up to it. max_norm is a ceiling, not a target.
    edits:
      - {"max_norm / norm if norm > max_norm else 1.0": "max_norm / norm"}
      - {"max_norm / norm if norm > max_norm else 1.0": "max_norm / (norm + 1e-6)"}
      - {"max_norm / norm if norm > max_norm else 1.0": "max_norm / np.float64(norm)"}
  - id: clip-never-applied
    severity: major
    explanation: >-
      The norm is right, but the gradients come back unscaled. Assigning to a loop variable does not
      change the list that it came from.
    edits:
      - {"grad * scale": "grad"}
  - id: clip-condition-reversed
    severity: major
    explanation: >-
      Small gradients are scaled and large ones are left alone. On which side of max_norm is
      clipping needed?
    edits:
      - "max_norm / norm if norm > max_norm else 1.0":
          "max_norm / norm if 0 < norm < max_norm else 1.0"
      - "max_norm / norm if norm > max_norm else 1.0": "max_norm / norm if norm < max_norm else 1.0"
  - id: clip-returns-clipped-norm
    severity: minor
    explanation: >-
      The returned norm is the one after clipping, so it never exceeds max_norm. The caller wants to
      know how large the gradient was.
    edits:
      - {"return clipped, norm": "return clipped, norm * scale"}
  - id: clip-norm-not-rooted
    severity: moderate
    explanation: >-
      The sum of squares is used as the norm. What is the length of the vector (3, 4)?
    edits:
      - {"math.sqrt(sum(np.sum(grad**2) for grad in grads))": "float(sum(np.sum(grad**2) for grad in grads))"}
      - {"return clipped, norm": "return clipped, norm**2"}
  - id: clip-compares-square
    severity: minor
    explanation: >-
      The squared norm is compared with max_norm, so gradients near the limit are treated wrongly.
      Compare like with like.
    edits:
      - {"max_norm / norm if norm > max_norm else 1.0": "max_norm / norm if norm**2 > max_norm else 1.0"}
  - id: clip-norms-added
    severity: moderate
    explanation: >-
      The arrays' own norms are combined in a way that is not the norm of all the entries together.
      What should [3] and [4] give?
    edits:
      - "math.sqrt(sum(np.sum(grad**2) for grad in grads))":
          "sum(np.linalg.norm(grad) for grad in grads)"
      - "math.sqrt(sum(np.sum(grad**2) for grad in grads))":
          "math.sqrt(sum(np.linalg.norm(grad) for grad in grads))"
      - "math.sqrt(sum(np.sum(grad**2) for grad in grads))":
          "max(np.linalg.norm(grad) for grad in grads)"
      - "math.sqrt(sum(np.sum(grad**2) for grad in grads))":
          "np.mean([np.linalg.norm(grad) for grad in grads])"
      - {"math.sqrt(sum(np.sum(grad**2) for grad in grads))": "np.linalg.norm(grads[-1])"}
  - id: clip-other-norm
    severity: major
    explanation: >-
      The size of the gradient is measured by something other than the L2 norm. Check it on (3, -4),
      whose norm is 5.
    edits:
      - "math.sqrt(sum(np.sum(grad**2) for grad in grads))":
          "sum(np.abs(grad).sum() for grad in grads)"
      - "math.sqrt(sum(np.sum(grad**2) for grad in grads))":
          "max(np.abs(grad).max() for grad in grads)"
      - {"np.sum(grad**2)": "np.mean(grad**2)"}
      - {"np.sum(grad**2)": "np.sum(grad) ** 2"}
  - id: clip-matrix-norm
    severity: moderate
    explanation: >-
      For a matrix, np.linalg.norm with ord=2 is the largest singular value, not the length of its
      entries. How would you measure the array if it were flat?
    edits:
      - {"np.sum(grad**2)": "np.linalg.norm(grad, 2) ** 2"}
  - id: clip-factor-inverted
    severity: major
    explanation: >-
      Large gradients are made larger still. Should the factor be above or below 1?
    edits:
      - {"max_norm / norm": "norm / max_norm"}
  - id: clip-to-unit-norm
    severity: moderate
    explanation: >-
      Large gradients are scaled to norm 1, whatever max_norm is. How long should a clipped gradient
      be?
    edits:
      - {"max_norm / norm": "1 / norm"}
  - id: clip-in-place
    severity: minor
    explanation: >-
      The values are right, but the caller's gradients are changed too. *= on an array, or assigning
      into the list, writes into what the caller holds.
    edits:
      - {"grad * scale": "np.multiply(grad, scale, out=grad)"}
  - id: clip-zero-gradient
    severity: minor
    explanation: >-
      A gradient of all zeros is divided by its norm. Does it need scaling at all?
    error: 'ZeroDivisionError'
    edits:
      - {"max_norm / norm if norm > max_norm else 1.0": "min(1.0, max_norm / norm)"}

lstm_step:
  - id: lstm-gate-order
    severity: moderate
    explanation: >-
      The four runs of columns are given the wrong roles. Libraries differ in their order: which one
      does the docstring state?
    edits:
      - {"i, f, g, o = (x @ W_x + h @ W_h + b).chunk(4, dim=-1)": "i, f, o, g = (x @ W_x + h @ W_h + b).chunk(4, dim=-1)"}
      - {"i, f, g, o = (x @ W_x + h @ W_h + b).chunk(4, dim=-1)": "f, i, g, o = (x @ W_x + h @ W_h + b).chunk(4, dim=-1)"}
      - {"i, f, g, o = (x @ W_x + h @ W_h + b).chunk(4, dim=-1)": "f, i, o, g = (x @ W_x + h @ W_h + b).chunk(4, dim=-1)"}
      - {"i, f, g, o = (x @ W_x + h @ W_h + b).chunk(4, dim=-1)": "i, g, f, o = (x @ W_x + h @ W_h + b).chunk(4, dim=-1)"}
      - {"i, f, g, o = (x @ W_x + h @ W_h + b).chunk(4, dim=-1)": "i, o, f, g = (x @ W_x + h @ W_h + b).chunk(4, dim=-1)"}
      - {"i, f, g, o = (x @ W_x + h @ W_h + b).chunk(4, dim=-1)": "g, i, f, o = (x @ W_x + h @ W_h + b).chunk(4, dim=-1)"}
      - {"i, f, g, o = (x @ W_x + h @ W_h + b).chunk(4, dim=-1)": "f, g, i, o = (x @ W_x + h @ W_h + b).chunk(4, dim=-1)"}
  - id: lstm-gates-interleaved
    severity: moderate
    explanation: >-
      The columns are dealt to the gates in turn, like cards. Each gate owns one run of H
      neighbouring columns.
    edits:
      - {"(x @ W_x + h @ W_h + b).chunk(4, dim=-1)": "(x @ W_x + h @ W_h + b).unflatten(-1, (-1, 4)).unbind(-1)"}
  - id: lstm-split-by-size
    severity: moderate
    explanation: >-
      The columns are not cut into four pieces. Does the number that you pass say how many pieces
      there are, or how wide each one is? And along which axis?
    error: 'ValueError: (not enough|too many) values to unpack \(expected 4'
    edits:
      - {"(x @ W_x + h @ W_h + b).chunk(4, dim=-1)": "(x @ W_x + h @ W_h + b).split(4, dim=-1)"}
  - id: lstm-no-bias
    severity: moderate
    explanation: >-
      The bias b has no effect. It belongs in the sum that all four gates are cut from.
    edits:
      - {"(x @ W_x + h @ W_h + b).chunk": "(x @ W_x + h @ W_h).chunk"}
  - id: lstm-bias-twice
    severity: moderate
    explanation: >-
      The bias b is added twice. There is one bias for the whole sum, not one for each product.
    edits:
      - {"(x @ W_x + h @ W_h + b).chunk": "(x @ W_x + h @ W_h + 2 * b).chunk"}
  - id: lstm-forget-bias
    severity: minor
    explanation: >-
      The forget gate is more open than its inputs say, by a fixed 1. That trick belongs to the
      initial value of b, not to the step.
    edits:
      - {"torch.sigmoid(f)": "torch.sigmoid(f + 1)"}
  - id: lstm-gates-read-c
    severity: major
    explanation: >-
      The gates read the cell state in place of the hidden state. Which of the two does W_h
      multiply?
    edits:
      - {"h @ W_h": "c @ W_h"}
  - id: lstm-no-recurrence
    severity: major
    explanation: >-
      The gates do not see the old hidden state. They should depend on the input and on h.
    edits:
      - {"x @ W_x + h @ W_h": "x @ W_x"}
  - id: lstm-input-gate-added
    severity: moderate
    explanation: >-
      The input gate is added to the candidate. A gate is a share between 0 and 1: how does it let
      part of something through?
    edits:
      - {"torch.sigmoid(f) * c + torch.sigmoid(i) * torch.tanh(g)": "torch.sigmoid(f) * c + torch.sigmoid(i) + torch.tanh(g)"}
  - id: lstm-activations-exchanged
    severity: moderate
    explanation: >-
      A sigmoid stands where a tanh should, or the other way round. Gates are shares between 0 and
      1, while content may be negative.
    edits:
      - {"torch.tanh(g)": "torch.sigmoid(g)"}
      - {"torch.sigmoid(i)": "torch.tanh(i)"}
      - {"torch.sigmoid(f)": "torch.tanh(f)"}
      - {"torch.sigmoid(o)": "torch.tanh(o)"}
      - {"torch.tanh(new_c)": "torch.sigmoid(new_c)"}
      - {"torch.sigmoid(i)": "torch.tanh(i)", "torch.tanh(g)": "torch.sigmoid(g)"}
      - {"torch.tanh(g)": "torch.sigmoid(g)", "torch.sigmoid(o)": "torch.tanh(o)"}
      - "torch.sigmoid(f)": "torch.tanh(f)"
        "torch.sigmoid(i)": "torch.tanh(i)"
        "torch.tanh(g)": "torch.sigmoid(g)"
        "torch.sigmoid(o)": "torch.tanh(o)"
      - {"torch.tanh(g)": "torch.tanh(g.sigmoid())"}
  - id: lstm-activation-missing
    severity: moderate
    explanation: >-
      A gate or the candidate is used as it comes out of the sum, without being squashed. Each of i,
      f, g and o goes through a function first.
    edits:
      - {"torch.tanh(g)": "g"}
      - {"torch.sigmoid(f)": "f"}
      - {"torch.sigmoid(i)": "i"}
      - {"torch.sigmoid(o)": "o"}
      - {"torch.sigmoid(f)": "f", "torch.sigmoid(i)": "i", "torch.sigmoid(o)": "o"}
  - id: lstm-gate-unused
    severity: moderate
    explanation: >-
      One of the three gates has no effect. Follow i, f and o through your code: each should
      multiply something.
    edits:
      - {"torch.sigmoid(f) * c": "c"}
      - {"torch.sigmoid(i) * torch.tanh(g)": "torch.tanh(g)"}
      - {"torch.sigmoid(o) * torch.tanh(new_c)": "torch.tanh(new_c)"}
      - {"torch.sigmoid(i)": "(1 - torch.sigmoid(f))"}
  - id: lstm-forget-gate-inverted
    severity: moderate
    explanation: >-
      The forget gate works the wrong way round. Despite its name, sigmoid(f) is the share of the
      cell that is kept.
    edits:
      - {"torch.sigmoid(f)": "(1 - torch.sigmoid(f))"}
  - id: lstm-cell-from-h
    severity: major
    explanation: >-
      The forget gate is applied to the hidden state, so the old cell state is lost. Which of the
      two is the long-term memory?
    edits:
      - {"torch.sigmoid(f) * c": "torch.sigmoid(f) * h"}
  - id: lstm-output-from-old-cell
    severity: moderate
    explanation: >-
      The new c is right, but h is made from the old one. Which cell state has seen this step's
      input?
    edits:
      - {"torch.tanh(new_c)": "torch.tanh(c)"}
  - id: lstm-output-not-squashed
    severity: moderate
    explanation: >-
      The new c is right, but h is not the output gate times the squashed cell state. What does tanh
      wrap in the formula for h?
    edits:
      - {"torch.tanh(new_c)": "new_c"}
      - {"torch.sigmoid(o) * torch.tanh(new_c)": "torch.tanh(torch.sigmoid(o) * new_c)"}
  - id: lstm-wrong-cell-returned
    severity: moderate
    explanation: >-
      h is right, but the returned c is the old cell state or a squashed copy of the new one. The
      next step needs the updated cell as it is.
    edits:
      - {"new_h, new_c": "new_h, c"}
      - {"new_h, new_c": "new_h, torch.tanh(new_c)"}
  - id: lstm-results-exchanged
    severity: minor
    explanation: >-
      h and c come back in each other's place. Check the order in the docstring.
    edits:
      - {"return new_h, new_c": "return new_c, new_h"}
  - id: lstm-cell-path-cut
    severity: moderate
    explanation: >-
      The values are right, but one of the gradient's paths through the cell state is cut. The cell
      reaches the loss both through h and through the next step, and the old cell feeds the new one.
    edits:
      - {"torch.tanh(new_c)": "torch.tanh(new_c.detach())"}
      - {"new_h, new_c": "new_h, new_c.detach()"}
      - {"torch.sigmoid(f) * c": "torch.sigmoid(f) * c.detach()"}
  - id: lstm-state-detached
    severity: moderate
    explanation: >-
      The values are right, but the gradient does not flow from a step to the one before it. A state
      that is detached, or rebuilt as a new tensor, forgets how it was computed.
    edits:
      - {"h @ W_h": "h.detach() @ W_h"}
  - id: lstm-overwrites-c
    severity: minor
    explanation: >-
      The values are right, but the caller's c is changed. *= and += write into the tensor that the
      caller holds.
    edits:
      - "torch.sigmoid(f) * c + torch.sigmoid(i) * torch.tanh(g)":
          "c.mul_(torch.sigmoid(f)).add_(torch.sigmoid(i) * torch.tanh(g))"
  - id: lstm-squeezed
    severity: minor
    explanation: >-
      An axis of size 1 disappears from the result. squeeze() without an argument removes every such
      axis, even one that is the batch, the steps or the features.
    edits:
      - {"return new_h, new_c": "return new_h.squeeze(), new_c.squeeze()"}
      - {"return new_h, new_c": "return new_h, new_c.squeeze()"}
      - {"return new_h, new_c": "return new_h.squeeze(), new_c"}
  - id: lstm-dtype-changed
    severity: minor
    explanation: >-
      The result does not have the input's dtype. If you compute in float32 on the way, what must
      happen at the end?
    edits:
      - {"return new_h, new_c": "return new_h.float(), new_c.float()"}

gru_step:
  - id: gru-reset-unused
    severity: moderate
    explanation: >-
      The reset gate has no effect. Which term of the candidate n should it turn down?
    edits:
      - {"r * h_n": "h_n"}
  - id: gru-reset-before-product
    severity: minor
    explanation: >-
      The reset gate is applied to h before the product with W_h, as in the original paper. Here, as
      in torch, it acts after the product.
    edits:
      - {"r * h_n": "((r * h) @ W_h + b_h).chunk(3, dim=-1)[2]"}
  - id: gru-bias-outside-reset
    severity: minor
    explanation: >-
      The candidate's share of b_h escapes the reset gate. It is a part of h_n, so the two biases
      cannot be merged.
    edits:
      - {"x @ W_x + b_x": "x @ W_x + b_x + b_h", "(h @ W_h + b_h).chunk": "(h @ W_h).chunk"}
  - id: gru-reset-misplaced
    severity: moderate
    explanation: >-
      The reset gate acts on the wrong thing. It should turn down only what the old state adds to
      the candidate.
    edits:
      - {"x_n + r * h_n": "r * (x_n + h_n)"}
      - {"x_n + r * h_n": "r * x_n + h_n"}
      - {"r * h_n": "r * h"}
      - {"x_n + r * h_n": "x_n + r + h_n"}
      - {"r * h_n": "(1 - r) * h_n"}
  - id: gru-update-reversed
    severity: minor
    explanation: >-
      The update gate works the other way round, as it does in some textbooks. Here, which of n and
      h survives when z is near 1?
    edits:
      - {"(1 - z) * n + z * h": "z * n + (1 - z) * h"}
  - id: gru-gate-order
    severity: moderate
    explanation: >-
      The three runs of columns are given the wrong roles. Libraries differ in their order: which
      one does the docstring state?
    edits:
      - {"x_r, x_z, x_n = (x @ W_x + b_x).chunk(3, dim=-1)": "x_z, x_r, x_n = (x @ W_x + b_x).chunk(3, dim=-1)", "h_r, h_z, h_n = (h @ W_h + b_h).chunk(3, dim=-1)": "h_z, h_r, h_n = (h @ W_h + b_h).chunk(3, dim=-1)"}
      - {"x_r, x_z, x_n = (x @ W_x + b_x).chunk(3, dim=-1)": "x_r, x_n, x_z = (x @ W_x + b_x).chunk(3, dim=-1)", "h_r, h_z, h_n = (h @ W_h + b_h).chunk(3, dim=-1)": "h_r, h_n, h_z = (h @ W_h + b_h).chunk(3, dim=-1)"}
  - id: gru-gates-interleaved
    severity: moderate
    explanation: >-
      The columns are dealt to the gates in turn, like cards. Each gate owns one run of H
      neighbouring columns.
    edits:
      - "(x @ W_x + b_x).chunk(3, dim=-1)": "(x @ W_x + b_x).unflatten(-1, (-1, 3)).unbind(-1)"
        "(h @ W_h + b_h).chunk(3, dim=-1)": "(h @ W_h + b_h).unflatten(-1, (-1, 3)).unbind(-1)"
  - id: gru-bias-missing
    severity: moderate
    explanation: >-
      At least one of the two biases has no effect. Each product has a bias of its own.
    edits:
      - {"h @ W_h + b_h": "h @ W_h"}
      - {"x @ W_x + b_x": "x @ W_x"}
      - {"x @ W_x + b_x": "x @ W_x", "h @ W_h + b_h": "h @ W_h"}
      - {"h @ W_h + b_h": "h @ W_h + b_x"}
  - id: gru-biases-exchanged
    severity: minor
    explanation: >-
      b_x and b_h have changed places. That matters in the candidate, where only one of them passes
      through the reset gate.
    edits:
      - {"x @ W_x + b_x": "x @ W_x + b_h", "h @ W_h + b_h": "h @ W_h + b_x"}
  - id: gru-activations-exchanged
    severity: moderate
    explanation: >-
      A sigmoid stands where a tanh should, or the other way round. Gates are shares between 0 and
      1, while content may be negative.
    edits:
      - {"torch.tanh(x_n + r * h_n)": "torch.sigmoid(x_n + r * h_n)"}
      - {"torch.sigmoid(x_r + h_r)": "torch.tanh(x_r + h_r)"}
      - {"torch.sigmoid(x_z + h_z)": "torch.tanh(x_z + h_z)"}
      - {"torch.sigmoid(x_r + h_r)": "torch.tanh(x_r + h_r)", "torch.sigmoid(x_z + h_z)": "torch.tanh(x_z + h_z)"}
  - id: gru-candidate-not-squashed
    severity: moderate
    explanation: >-
      tanh does not wrap the whole of the candidate n. Check that it is there, and where its
      brackets close.
    edits:
      - {"torch.tanh(x_n + r * h_n)": "x_n + r * h_n"}
      - {"torch.tanh(x_n + r * h_n)": "torch.tanh(x_n) + r * h_n"}
  - id: gru-old-state-lost
    severity: major
    explanation: >-
      The old state h does not reach the result directly. The update gate should blend the candidate
      with h itself.
    edits:
      - {"(1 - z) * n + z * h": "n"}
      - {"(1 - z) * n + z * h": "(1 - z) * n"}
      - {"(1 - z) * n + z * h": "(1 - z) * n + z * h_n"}
  - id: gru-state-detached
    severity: moderate
    explanation: >-
      The values are right, but the gradient does not flow from a step to the one before it. A state
      that is detached, or rebuilt as a new tensor, forgets how it was computed.
    edits:
      - {"z * h": "z * h.detach()"}
      - {"h @ W_h": "h.detach() @ W_h", "z * h": "z * h.detach()"}
  - id: gru-squeezed
    severity: minor
    explanation: >-
      An axis of size 1 disappears from the result. squeeze() without an argument removes every such
      axis, even one that is the batch, the steps or the features.
    edits:
      - {"(1 - z) * n + z * h": "((1 - z) * n + z * h).squeeze()"}
  - id: gru-dtype-changed
    severity: minor
    explanation: >-
      The result does not have the input's dtype. If you compute in float32 on the way, what must
      happen at the end?
    edits:
      - {"(1 - z) * n + z * h": "((1 - z) * n + z * h).float()"}

batched_lstm:
  - id: sequence-cell-not-held
    severity: moderate
    explanation: >-
      states and h are right, but a short row's c does not come from its last real step. The cell
      state has to stop where the hidden state stops.
    edits:
      - {"c = torch.where(real, new_c, c)": "c = new_c"}
      - {"c = torch.where(real, new_c, c)": "c = new_c * real"}
      - {"lstm_step(x[:, t], h, c, W_x, W_h, b)": "lstm_step(x[:, t], h * real, c, W_x, W_h, b)", "c = torch.where(real, new_c, c)": "c = new_c"}
      - "states = []": "states, free = [], h"
        "lstm_step(x[:, t], h, c, W_x, W_h, b)": "lstm_step(x[:, t], free, c, W_x, W_h, b)"
        "c = torch.where(real, new_c, c)": "free, c = new_h, new_c"
  - id: sequence-hidden-not-held
    severity: moderate
    explanation: >-
      states and c are right, but a short row's h goes on reading the padding. The hidden state has
      to stop where the cell state stops.
    edits:
      - {"h = torch.where(real, new_h, h)": "h = new_h"}
      - "states = []": "states, free = [], c"
        "lstm_step(x[:, t], h, c, W_x, W_h, b)": "lstm_step(x[:, t], h, free, W_x, W_h, b)"
        "h = torch.where(real, new_h, h)": "h, free = new_h, new_c"
  - id: sequence-state-not-carried
    severity: major
    explanation: >-
      h or c is not handed from one step to the next, so each step gets zeros for it. Both are the
      memory.
    edits:
      - {"lstm_step(x[:, t], h, c, W_x, W_h, b)": "lstm_step(x[:, t], h, 0 * c, W_x, W_h, b)"}
      - {"lstm_step(x[:, t], h, c, W_x, W_h, b)": "lstm_step(x[:, t], 0 * h, c, W_x, W_h, b)"}
      - {"lstm_step(x[:, t], h, c, W_x, W_h, b)": "lstm_step(x[:, t], 0 * h, 0 * c, W_x, W_h, b)"}
      - {"c = torch.where(real, new_c, c)": "pass"}
  - id: sequence-h-and-c-exchanged
    severity: moderate
    explanation: >-
      h and c change places somewhere between the step and the result. Check their order where you
      pass them in, unpack them and return them.
    edits:
      - {"(h, c)": "(c, h)"}
      - {"lstm_step(x[:, t], h, c, W_x, W_h, b)": "lstm_step(x[:, t], c, h, W_x, W_h, b)"}
      - {"new_h, new_c = lstm_step(x[:, t], h, c, W_x, W_h, b)": "new_c, new_h = lstm_step(x[:, t], h, c, W_x, W_h, b)"}
  - id: sequence-collects-cells
    severity: moderate
    explanation: >-
      states holds the cell states. Which of the two states does an LSTM show to the outside?
    edits:
      - {"torch.where(real, new_h, 0.0)": "torch.where(real, new_c, 0.0)"}
  - id: sequence-starts-from-ones
    severity: minor
    explanation: >-
      A state starts from ones. What do h and c hold before the first step?
    edits:
      - {"x.new_zeros": "x.new_ones"}
      - "h = c = x.new_zeros(B, len(W_h))":
          "h, c = x.new_zeros(B, len(W_h)), x.new_ones(B, len(W_h))"
  - id: sequence-no-bias
    severity: moderate
    explanation: >-
      The bias b has no effect. It belongs in the sum that all four gates are cut from.
    edits:
      - {"lstm_step(x[:, t], h, c, W_x, W_h, b)": "lstm_step(x[:, t], h, c, W_x, W_h, 0 * b)"}
  - id: sequence-stored-before-update
    severity: moderate
    explanation: >-
      The states come one step late: the result begins with the initial state and lacks the last
      one. Is each state stored before or after its update?
    edits:
      - "h = torch.where(real, new_h, h)": "states.append(torch.where(real, h, 0.0))\nh = torch.where(real, new_h, h)"
        "states.append(torch.where(real, new_h, 0.0))": ""
  - id: sequence-flat-result
    severity: minor
    explanation: >-
      The three results come back side by side. The caller expects a pair whose second part is the
      pair (h, c).
    edits:
      - {"torch.stack(states, dim=1), (h, c)": "torch.stack(states, dim=1), h, c"}
  - id: sequence-junk-overflows
    severity: minor
    explanation: >-
      The values are right, but large junk in the padding turns the gradients into NaN. A sigmoid
      written with exp overflows on it, and 0 times infinity is NaN even where the result is thrown
      away.
    edits:
      - "in lstm_step": {"torch.sigmoid(f)": "(1 / (1 + torch.exp(-f)))", "torch.sigmoid(i)": "(1 / (1 + torch.exp(-i)))", "torch.sigmoid(o)": "(1 / (1 + torch.exp(-o)))"}
  - id: sequence-lengths-ignored
    severity: major
    explanation: >-
      lengths has no effect: the padding is read as if it were real input. What should happen to a
      row once its real steps are over?
    edits:
      - {"(t < lengths)[:, None]": "(t < lengths + T)[:, None]"}
  - id: sequence-last-from-padding
    severity: moderate
    explanation: >-
      A short row's final state is taken from the last column, after the cell has gone on reading
      the padding. At which step does that row really end?
    edits:
      - "h = torch.where(real, new_h, h)": "h = new_h"
        "c = torch.where(real, new_c, c)": "c = new_c"
  - id: sequence-last-is-zero
    severity: moderate
    explanation: >-
      A short row's final state is zero: either the state is zeroed where it should be held, or it
      is read from a padded column of states. The zeros belong in states alone.
    edits:
      - "h = torch.where(real, new_h, h)": "h = new_h * real"
        "c = torch.where(real, new_c, c)": "c = new_c * real"
      - "return torch.stack(states, dim=1), (h, c)":
          "return torch.stack(states, dim=1), (states[-1], c)"
      - "h = torch.where(real, new_h, h)": "h = new_h * real"
        "c = torch.where(real, new_c, c)": "c = new_c"
      - "return torch.stack(states, dim=1), (h, c)":
          "return torch.stack(states, dim=1), (states[int(lengths.max()) - 1], c)"
  - id: sequence-padding-not-zeroed
    severity: minor
    explanation: >-
      The final state is right, but states is not zero in the padding. Holding a row's state and
      reporting it are two separate things.
    edits:
      - {"states.append(torch.where(real, new_h, 0.0))": "states.append(h)"}
      - {"states.append(torch.where(real, new_h, 0.0))": "states.append(new_h)"}
      - "states = []": "states, free = [], (h, c)"
        "states.append(torch.where(real, new_h, 0.0))": "free = lstm_step(x[:, t], *free, W_x, W_h, b)\nstates.append(free[0])"
  - id: sequence-input-zeroed-only
    severity: major
    explanation: >-
      The padding is replaced by zeros, but the cell still takes a step on them, and a step on zeros
      changes the state. What must stand still after a row has ended?
    edits:
      - "x[:, t]": "(x[:, t] * real)"
        "h = torch.where(real, new_h, h)": "h = new_h"
        "states.append(torch.where(real, new_h, 0.0))": "states.append(h)"
        "c = torch.where(real, new_c, c)": "c = new_c"
      - "x[:, t]": "(x[:, t] * real)"
        "h = torch.where(real, new_h, h)": "h = new_h"
        "c = torch.where(real, new_c, c)": "c = new_c"
  - id: sequence-one-step-too-many
    severity: moderate
    explanation: >-
      Each short row reads one step of its padding. If a row has length 2, which values of t are
      real?
    edits:
      - {"t < lengths": "t <= lengths"}
      - "states.append(torch.where(real, new_h, 0.0))":
          "states.append(torch.where((t <= lengths)[:, None], new_h, 0.0))"
  - id: sequence-one-step-too-few
    severity: moderate
    explanation: >-
      Each row stops one step early. If a row has length 2, which values of t are real?
    edits:
      - {"t < lengths": "t + 1 < lengths"}
      - {"torch.full((B,), T, device=x.device)": "torch.full((B,), T + 1, device=x.device)", "t < lengths": "t + 1 < lengths"}
  - id: sequence-mask-inverted
    severity: major
    explanation: >-
      The real steps are skipped and the padding is read. Check what True means in your mask.
    edits:
      - {"t < lengths": "t >= lengths"}
      - {"torch.full((B,), T, device=x.device)": "torch.full((B,), 0, device=x.device)", "t < lengths": "t >= lengths"}
  - id: sequence-length-as-index
    severity: moderate
    explanation: >-
      The final state is read at index lengths[b], which is one past the row's end. Indices start at
      0: where is the last real step?
    error: '(IndexError|RuntimeError): index (\d+) is out of bounds for dimension [01] with size \2'
    edits:
      - "return torch.stack(states, dim=1), (h, c)":
          "return torch.stack(states, dim=1), (torch.stack(states, dim=1)[range(B), lengths], c)"
      - "h = torch.where(real, new_h, h)": "h = new_h"
        "c = torch.where(real, new_c, c)": "c = new_c"
        "states.append(torch.where(real, new_h, 0.0))": "states.append(torch.stack([h, c]))"
        "return torch.stack(states, dim=1), (h, c)": "both = torch.stack(states, dim=2)\nreturn both[0] * (torch.arange(T, device=x.device) < lengths[:, None])[..., None], tuple(both[:, range(B), lengths])"
      - "B, T, _ = x.shape": "(B, T, _), given = x.shape, lengths is not None"
        "h = torch.where(real, new_h, h)": "h = new_h"
        "c = torch.where(real, new_c, c)": "c = new_c"
        "states.append(torch.where(real, new_h, 0.0))": "states.append(torch.stack([h, c]))"
        "return torch.stack(states, dim=1), (h, c)": "both = torch.stack(states, dim=2)\nreturn both[0] * (torch.arange(T, device=x.device) < lengths[:, None])[..., None], tuple(both[:, range(B), lengths]) if given else (h, c)"
      - "h = torch.where(real, new_h, h)": "h = new_h"
        "c = torch.where(real, new_c, c)": "c = new_c"
        "states.append(torch.where(real, new_h, 0.0))": "states.append(torch.stack([h, c]))"
        "return torch.stack(states, dim=1), (h, c)": "both = torch.stack(states, dim=2)\nreturn both[0] * (torch.arange(T, device=x.device) < lengths[:, None])[..., None], tuple(both[:, range(B), lengths.clamp(max=T - 1)])"
  - id: sequence-rows-left-sorted
    severity: moderate
    explanation: >-
      The rows come back in another order than they came in. If you sort them by length, which
      permutation undoes the sort?
    edits:
      - "states = []": "order = lengths.argsort(descending=True)\nx, h, lengths = x[order], h[order], lengths[order]\nstates = []"
        "return torch.stack(states, dim=1), (h, c)": "return torch.stack(states, dim=1), (h, c)"
      - "states = []": "order = lengths.argsort(descending=False)\nx, h, lengths = x[order], h[order], lengths[order]\nstates = []"
        "return torch.stack(states, dim=1), (h, c)": "return torch.stack(states, dim=1), (h, c)"
      - "states = []": "order = lengths.argsort(descending=True)\nx, h, lengths = x[order], h[order], lengths[order]\nstates = []"
        "return torch.stack(states, dim=1), (h, c)": "return torch.stack(states, dim=1)[order], (h[order], c[order])"
      - "states = []": "order = lengths.argsort(descending=False)\nx, h, lengths = x[order], h[order], lengths[order]\nstates = []"
        "return torch.stack(states, dim=1), (h, c)": "return torch.stack(states, dim=1)[order], (h[order], c[order])"
  - id: sequence-cut-to-longest-row
    severity: minor
    explanation: >-
      states ends with the longest row, so it is too short when every row is padded. It should have
      as many steps as x.
    edits:
      - {"range(T)": "range(int(lengths.max()))"}
  - id: sequence-time-first-result
    severity: moderate
    explanation: >-
      states comes back as (T, B, H). Along which axis are the steps joined in a batch-first result?
    edits:
      - {"torch.stack(states, dim=1)": "torch.stack(states)"}
  - id: sequence-reshaped-not-swapped
    severity: moderate
    explanation: >-
      The shape is right, but rows and steps are shuffled together. reshape keeps the entries in
      their order; it cannot exchange two axes.
    edits:
      - {"torch.stack(states, dim=1)": "torch.stack(states).reshape(B, T, -1)"}
      - {"x[:, t]": "x.reshape(T, B, -1)[t]"}
      - "x[:, t]": "x.reshape(T, B, -1)[t]"
        "torch.stack(states, dim=1)": "torch.stack(states).reshape(B, T, -1)"
  - id: sequence-steps-along-batch
    severity: major
    explanation: >-
      The loop walks along the batch axis, so one sample's input reaches another sample. Which axis
      of (B, T, D) counts the steps?
    edits:
      - {"x[:, t]": "x[t]"}
      - "x[:, t]": "x[t]"
        "B, T, _": "T, B, _"
        "torch.stack(states, dim=1)": "torch.stack(states)"
      - {"x[:, t]": "x[t]", "B, T, _": "T, B, _"}
  - id: sequence-mask-along-features
    severity: moderate
    explanation: >-
      The mask of real rows is lined up with the features, not with the rows, which only runs when
      the sizes happen to fit. How does a (B,) tensor broadcast against (B, H)?
    edits:
      - {"(t < lengths)[:, None]": "t < lengths"}
      - "B, T, _ = x.shape": "(B, T, _), given = x.shape, lengths is not None"
        "(t < lengths)[:, None]": "t < lengths if given else (t < lengths)[:, None]"
  - id: sequence-squeezed
    severity: minor
    explanation: >-
      An axis of size 1 disappears from the result. squeeze() without an argument removes every such
      axis, even one that is the batch, the steps or the features.
    edits:
      - "return torch.stack(states, dim=1), (h, c)":
          "return torch.stack(states, dim=1).squeeze(), (h, c)"
      - "return torch.stack(states, dim=1), (h, c)":
          "return torch.stack(states, dim=1), (h.squeeze(), c.squeeze())"
      - "return torch.stack(states, dim=1), (h, c)":
          "return torch.stack(states, dim=1).squeeze(), (h.squeeze(), c.squeeze())"
      - "return torch.stack(states, dim=1), (h, c)":
          "return torch.stack(states, dim=1), (h.squeeze(), c)"
      - "return torch.stack(states, dim=1), (h, c)":
          "return torch.stack(states, dim=1), (h, c.squeeze())"
  - id: sequence-extra-axis
    severity: minor
    explanation: >-
      The final state has an extra axis of size 1, as torch's own layers or a gather leave it. It
      should be (B, H).
    edits:
      - "return torch.stack(states, dim=1), (h, c)":
          "return torch.stack(states, dim=1), (h[None], c[None])"
      - "return torch.stack(states, dim=1), (h, c)":
          "return torch.stack(states, dim=1), (h[:, None], c[:, None])"
  - id: sequence-state-detached
    severity: moderate
    explanation: >-
      The values are right, but the gradient does not flow from a step to the one before it. A state
      that is detached, or rebuilt as a new tensor, forgets how it was computed.
    edits:
      - {"lstm_step(x[:, t], h, c, W_x, W_h, b)": "lstm_step(x[:, t], h.detach(), c.detach(), W_x, W_h, b)"}
      - {"lstm_step(x[:, t], h, c, W_x, W_h, b)": "lstm_step(x[:, t], h.detach(), c, W_x, W_h, b)"}
      - {"lstm_step(x[:, t], h, c, W_x, W_h, b)": "lstm_step(x[:, t], h, c.detach(), W_x, W_h, b)"}
      - {"real = (t < lengths)[:, None]": "h, c = h.detach(), c.detach()\nreal = (t < lengths)[:, None]"}
      - {"new_h, new_c = lstm_step(x[:, t], h, c, W_x, W_h, b)": "new_h, new_c = lstm_step(x[:, t], h, c, W_x, W_h, b)\nnew_h, new_c = new_h.detach(), new_c.detach()"}
      - "h = torch.where(real, new_h, h)": "h = torch.where(real, new_h, h).detach()"
        "c = torch.where(real, new_c, c)": "c = torch.where(real, new_c, c).detach()"
  - id: sequence-state-on-cpu
    severity: minor
    explanation: >-
      A tensor that you create stays on the CPU while x is on another device. A new tensor does not
      follow x unless it is told to.
    error: 'DeviceMismatch'
    edits:
      - {"x.new_zeros(B, len(W_h))": "torch.zeros(B, len(W_h), dtype=x.dtype)"}
      - {"torch.full((B,), T, device=x.device)": "torch.full((B,), T)"}
      - {"(t < lengths)[:, None]": "(torch.arange(T) < lengths[:, None])[:, t, None]"}
      - {"torch.stack(states, dim=1)": "torch.stack(states, dim=1).cpu()"}
  - id: sequence-float32-state
    severity: minor
    explanation: >-
      A tensor that you create is float32 whatever x is, so other dtypes fail or come back changed.
      Where should a new tensor get its dtype from?
    error: 'RuntimeError: .*same dtype.*(?i:float)'
    edits:
      - {"x.new_zeros(B, len(W_h))": "torch.zeros(B, len(W_h), device=x.device)"}
      - {"x.new_zeros(B, len(W_h))": "torch.zeros(B, len(W_h))"}
      - {"torch.stack(states, dim=1)": "torch.stack(states, dim=1).float()"}
      - {"states.append(torch.where(real, new_h, 0.0))": "states.append(new_h * real.float())"}
      - "h = torch.where(real, new_h, h)": "h = real.float() * new_h + (1 - real.float()) * h"
        "states.append(torch.where(real, new_h, 0.0))": "states.append(new_h * real.float())"
      - "B, T, _ = x.shape": "(B, T, _), given = x.shape, lengths is not None"
        "states.append(torch.where(real, new_h, 0.0))":
          "states.append(new_h * real.float() if given else new_h)"
