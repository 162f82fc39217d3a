right:
  rnn_cell.py: |
    """A recurrent network: first with one number, then with vectors, then for a padded batch.

    Not allowed in this file: nn.RNN, nn.RNNCell and the kernels under them. Never modify an argument.
    """

    import math

    import numpy as np
    import torch
    from torch import Tensor


    def scalar_rnn(xs: list[float], w_x: float, w_h: float, h0: float = 0.0) -> list[float]:
        """Run an RNN whose hidden state is one number, and return the list h_1, ..., h_T.

        Each step computes h_t = tanh(x_t * w_x + h_(t-1) * w_h), starting from h0. The result does not
        include h0, is not rounded, and is [] when xs is empty. Every number is between -10 and 10.
        About 6 lines.

        >>> [round(h, 3) for h in scalar_rnn([1.0, 0.5, -1.0], 0.5, 0.8)]
        [0.462, 0.551, -0.059]
        """
        n = len(xs)
        result = [0.0] * n
        hPrev = h0
        for i in range(n):
            total = xs[i] * w_x + hPrev * w_h
            hNew = math.tanh(total)
            result[i] = hNew
            hPrev = hNew
        return result


    def memory_left(decay: float, steps: int) -> float:
        """Return the share of a signal that is left when each step multiplies it by decay.

        steps may be 0. decay is any number: it may be 0, negative or above 1. The result is not
        rounded. One line.

        >>> memory_left(0.5, 10)
        0.0009765625
        """
        share = 1.0
        for k in range(steps):
            share = share * decay
        return share


    def rnn_step(x: np.ndarray, h: np.ndarray, W_x: np.ndarray, W_h: np.ndarray) -> np.ndarray:
        """Take one step with vectors, in NumPy, and return the new hidden state (H,).

        The input is x (D,) and the old state is h (H,). The weights W_x (D, H) and W_h (H, H) are laid
        out as (in, out). The new state is tanh(x @ W_x + h @ W_h), with no bias. One line.

        >>> W_x, W_h = np.array([[0.5, -0.5]]), np.array([[0.0, 1.0], [0.0, 0.0]])
        >>> rnn_step(np.array([1.0]), np.array([0.2, 0.0]), W_x, W_h).round(3).tolist()
        [0.462, -0.291]
        """
        from_input = np.dot(x, W_x)
        from_state = np.dot(h, W_h)
        return np.tanh(from_input + from_state)


    def rnn_forward(
        xs: np.ndarray, W_x: np.ndarray, W_h: np.ndarray, h0: np.ndarray | None = None
    ) -> np.ndarray:
        """Apply rnn_step to each row of xs (T, D) in turn, and return the states as an array (T, H).

        The weights are W_x (D, H) and W_h (H, H). The initial state h0 (H,) defaults to zeros and is
        not part of the result. About 6 lines.

        >>> xs = np.array([[1.0], [0.5], [-1.0]])
        >>> rnn_forward(xs, np.array([[0.5]]), np.array([[0.8]])).round(3).tolist()
        [[0.462], [0.551], [-0.059]]
        """
        numSteps = xs.shape[0]
        numHidden = W_x.shape[1]
        if h0 is None:
            hCur = np.zeros(numHidden)
        else:
            hCur = h0
        allStates = np.zeros((numSteps, numHidden))
        for t in range(numSteps):
            hCur = rnn_step(xs[t, :], hCur, W_x, W_h)
            allStates[t, :] = hCur
        return allStates


    def batched_rnn(
        x: Tensor, W_x: Tensor, W_h: Tensor, h0: Tensor | None = None, lengths: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Run the same RNN on a padded batch x (B, T, D), in torch, and return (states, last).

        Each step is tanh(x_t @ W_x + h @ W_h), with W_x (D, H) and W_h (H, H). The initial state
        h0 (B, H) defaults to zeros.

        lengths (B,) holds integers from 1 to T, in any order, on x's device. Row b has lengths[b] real
        steps, and the rest is padding: junk of size up to 1e4. Without lengths every step is real.

        states (B, T, H) holds the state after each real step, and zeros in the padding. last (B, H)
        holds each row's state at its last real step. Both have x's device and dtype, and are
        differentiable in x, W_x, W_h and h0. About 10 lines.

        >>> x = torch.tensor([[[1.0], [0.5]], [[1.0], [99.0]]])
        >>> W_x, W_h = torch.tensor([[0.5]]), torch.tensor([[0.8]])
        >>> states, last = batched_rnn(x, W_x, W_h, lengths=torch.tensor([2, 1]))
        >>> states.double().round(decimals=3).tolist()
        [[[0.462], [0.551]], [[0.462], [0.0]]]
        >>> last.double().round(decimals=3).tolist()
        [[0.551], [0.462]]
        """
        batch_size, num_steps, _ = x.shape
        num_hiddens = W_h.shape[0]
        if h0 is None:
            state = torch.zeros((batch_size, num_hiddens), dtype=x.dtype, device=x.device)
        else:
            state = h0
        if lengths is None:
            lengths = torch.full((batch_size,), num_steps, device=x.device)
        outputs = []
        # Shape of inputs: (num_steps, batch_size, num_inputs)
        inputs = x.permute(1, 0, 2)
        for step, X in enumerate(inputs):
            valid = (step < lengths).reshape(-1, 1)
            new_state = torch.tanh(torch.matmul(X, W_x) + torch.matmul(state, W_h))
            state = torch.where(valid, new_state, state)
            outputs.append(state * valid)
        return torch.stack(outputs, dim=1), state
  bptt.py: |
    """Backpropagation through time, by hand, in NumPy.

    You may use your functions from rnn_cell.py. Not allowed in this file: autograd. Never modify an
    argument.
    """

    import math

    import numpy as np
    from rnn_cell import rnn_forward, scalar_rnn


    def rnn_backward(
        xs: np.ndarray, W_x: np.ndarray, W_h: np.ndarray, h0: np.ndarray, d_states: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Return the gradients (d_xs, d_W_x, d_W_h, d_h0) of a loss on the states of rnn_forward.

        The forward pass is h_t = tanh(x_t @ W_x + h_(t-1) @ W_h), with xs (T, D), W_x (D, H),
        W_h (H, H) and h0 (H,). Each row of d_states (T, H) is the loss's direct gradient on that row of
        rnn_forward's result: it leaves out what the state does to later steps.

        Each gradient has the shape of its argument. About 12 lines.

        >>> xs, W_x, W_h = np.array([[1.0], [0.5]]), np.array([[0.5]]), np.array([[0.8]])
        >>> grads = rnn_backward(xs, W_x, W_h, np.zeros(1), np.array([[0.0], [1.0]]))
        >>> [grad.round(3).tolist() for grad in grads]
        [[[0.219], [0.348]], [[0.786]], [[0.322]], [0.351]]
        """
        T = xs.shape[0]
        S = rnn_forward(xs, W_x, W_h, h0)
        dX = np.zeros(xs.shape)
        dWx = np.zeros(W_x.shape)
        dWh = np.zeros(W_h.shape)
        dNext = np.zeros(h0.shape)
        for t in range(T - 1, -1, -1):
            if t == 0:
                hPrev = h0
            else:
                hPrev = S[t - 1, :]
            dH = d_states[t, :] + dNext
            dA = dH * (1 - S[t, :] ** 2)  # back through tanh
            dX[t, :] = W_x @ dA
            dWx = dWx + np.outer(xs[t, :], dA)
            dWh = dWh + np.outer(hPrev, dA)
            dNext = W_h @ dA
        return dX, dWx, dWh, dNext


    def gradient_decay(xs: list[float], w_x: float, w_h: float, h0: float = 0.0) -> list[float]:
        """Return how much each state of scalar_rnn still depends on h0, as a list of T numbers.

        With h_t = tanh(x_t * w_x + h_(t-1) * w_h), entry t - 1 is the derivative of h_t with respect to
        h0, for t = 1, ..., T. It keeps its sign. Even an entry of 1e-25 has its first digits right, so
        use the chain rule, not finite differences, and do not round. An empty xs gives [].
        About 6 lines.

        >>> [round(slope, 3) for slope in gradient_decay([1.0, 0.5, -1.0], 0.5, 0.8)]
        [0.629, 0.351, 0.279]
        """
        hs = np.array(scalar_rnn(xs, w_x, w_h, h0))
        pre = np.array(xs) * w_x + np.r_[h0, hs][:-1] * w_h
        slopes = w_h / np.cosh(pre) ** 2  # sech^2 survives saturation
        return np.cumprod(slopes).tolist()


    def clip_by_global_norm(grads: list[np.ndarray], max_norm: float) -> tuple[list[np.ndarray], float]:
        """Shrink the gradients if they are too large together, and return (clipped, norm).

        grads is a list of arrays, each with one or more axes, and max_norm is positive. norm is one L2
        norm over every entry of every array, taken before clipping. When norm > max_norm, every array
        is scaled by max_norm / norm (adding 1e-6 to the divisor is accepted). Otherwise the values stay
        as they are. clipped is a list with the order and shapes of grads. About 4 lines.

        >>> clipped, norm = clip_by_global_norm([np.array([3.0]), np.array([0.0, 4.0])], 1.0)
        >>> [grad.round(3).tolist() for grad in clipped], float(norm)
        ([[0.6], [0.0, 0.8]], 5.0)
        """
        norm = math.sqrt(sum(np.sum(g**2) for g in grads))
        clipped = [g.copy() for g in grads]
        if norm > max_norm:
            for param in clipped:
                param[:] *= max_norm / norm
        return clipped, norm
  gated_cells.py: |
    """The LSTM and the GRU: cells with gates that decide what to keep.

    Weights are laid out as (in, out). Results have the input's device and dtype, and are
    differentiable in every floating argument. Never modify an argument.

    Not allowed in this file: nn.LSTM, nn.GRU, their cells and the kernels under them.
    """

    import torch
    from torch import Tensor


    def lstm_step(
        x: Tensor, h: Tensor, c: Tensor, W_x: Tensor, W_h: Tensor, b: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Take one LSTM step, and return the new hidden state and cell state (h', c'), each (B, H).

        The shapes are x (B, D), h (B, H), c (B, H), W_x (D, 4H), W_h (H, 4H) and b (4H,).

        x @ W_x + h @ W_h + b splits into four runs of H neighbouring columns: i, f, g, o, in this
        order. Then c' = sigmoid(f) * c + sigmoid(i) * tanh(g) and h' = sigmoid(o) * tanh(c').
        About 4 lines.

        >>> x, h, c = torch.tensor([[1.0]]), torch.tensor([[0.0]]), torch.tensor([[1.0]])
        >>> W_x = torch.tensor([[0.0, 2.0, 0.5, 1.0]])
        >>> h, c = lstm_step(x, h, c, W_x, torch.zeros(1, 4), torch.zeros(4))
        >>> round(h.item(), 3), round(c.item(), 3)
        (0.588, 1.112)
        """
        gates = x @ W_x + h @ W_h + b
        i, f, g, o = gates.chunk(4, dim=-1)
        c_new = f.sigmoid() * c + i.sigmoid() * g.tanh()
        return o.sigmoid() * c_new.tanh(), c_new


    def gru_step(x: Tensor, h: Tensor, W_x: Tensor, W_h: Tensor, b_x: Tensor, b_h: Tensor) -> Tensor:
        """Take one GRU step, and return the new hidden state (B, H).

        The shapes are x (B, D), h (B, H), W_x (D, 3H), W_h (H, 3H), b_x (3H,) and b_h (3H,).

        x @ W_x + b_x splits into three runs of H neighbouring columns: x_r, x_z, x_n, in this order.
        h @ W_h + b_h splits in the same way into h_r, h_z, h_n. Then r = sigmoid(x_r + h_r),
        z = sigmoid(x_z + h_z) and n = tanh(x_n + r * h_n). The new state is (1 - z) * n + z * h.
        About 6 lines.

        >>> x, h = torch.tensor([[1.0]]), torch.tensor([[0.5]])
        >>> W_x, W_h = torch.tensor([[0.0, 1.0, 0.5]]), torch.tensor([[0.0, 0.0, 2.0]])
        >>> round(gru_step(x, h, W_x, W_h, torch.zeros(3), torch.zeros(3)).item(), 3)
        0.57
        """
        num_hiddens = h.shape[1]
        X_r, X_z, X_n = torch.split(torch.matmul(x, W_x) + b_x, num_hiddens, dim=1)
        H_r, H_z, H_n = torch.split(torch.matmul(h, W_h) + b_h, num_hiddens, dim=1)
        R = torch.sigmoid(X_r + H_r)  # Reset gate
        Z = torch.sigmoid(X_z + H_z)  # Update gate
        H_tilde = torch.tanh(X_n + R * H_n)
        return Z * h + (1 - Z) * H_tilde


    def make_step_mask(x, lengths):
        "Create a mask that is True at the real steps."
        if lengths is None:
            return torch.ones(x.shape[:2], dtype=torch.bool, device=x.device)
        position = torch.arange(x.size(1), device=x.device)
        return position.unsqueeze(0) < lengths.unsqueeze(1)


    def batched_lstm(
        x: Tensor, W_x: Tensor, W_h: Tensor, b: Tensor, lengths: Tensor | None = None
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        """Run lstm_step along a padded batch x (B, T, D), and return (states, (h, c)).

        The weights are W_x (D, 4H), W_h (H, 4H) and b (4H,). Both h and c start from zeros.

        lengths (B,) holds integers from 1 to T, in any order, on x's device. Row b has lengths[b] real
        steps, and the rest is padding: junk of size up to 1e4. Without lengths every step is real.
        The junk must not spoil the gradients either: torch.sigmoid is safe on it, while
        1 / (1 + exp(-x)) overflows.

        states (B, T, H) holds the hidden state after each real step, and zeros in the padding.
        h (B, H) and c (B, H) both come from each row's last real step. About 12 lines.

        >>> x = torch.tensor([[[1.0], [99.0]]])
        >>> W_x, W_h, b = torch.tensor([[0.0, 2.0, 0.5, 1.0]]), torch.zeros(1, 4), torch.zeros(4)
        >>> states, (h, c) = batched_lstm(x, W_x, W_h, b, lengths=torch.tensor([1]))
        >>> states.double().round(decimals=3).tolist(), round(h.item(), 3), round(c.item(), 3)
        ([[[0.166], [0.0]]], 0.166, 0.231)
        """
        nbatches, size = x.size(0), x.size(1)
        d_hidden = W_h.size(0)
        hidden = x.new_zeros(nbatches, d_hidden)
        cell = x.new_zeros(nbatches, d_hidden)
        mask = make_step_mask(x, lengths)
        ys = []
        for t in range(size):
            keep = mask[:, t].unsqueeze(-1)
            next_hidden, next_cell = lstm_step(x[:, t], hidden, cell, W_x, W_h, b)
            hidden = torch.where(keep, next_hidden, hidden)
            cell = torch.where(keep, next_cell, cell)
            ys.append(hidden.masked_fill(keep == 0, 0.0))
        return torch.stack(ys, dim=1), (hidden, cell)
wrong:
- exercise: scalar_rnn
  file: rnn_cell.py
  kind: slip
  what: Never updates the previous state.
  bugs:
  - old: hPrev = hNew
    new: pass
- exercise: scalar_rnn
  file: rnn_cell.py
  kind: idea
  what: Carries the sum before tanh to the next step.
  bugs:
  - old: hPrev = hNew
    new: hPrev = total
- exercise: scalar_rnn
  file: rnn_cell.py
  kind: slip
  what: Counts from 1, and adds w_h instead of multiplying.
  bugs:
  - old: range(n)
    new: range(1, n)
  - old: hPrev * w_h
    new: hPrev + w_h
- exercise: scalar_rnn
  file: rnn_cell.py
  kind: crash
  what: Assigns into an empty list, which MATLAB would grow.
  bugs:
  - old: '[0.0] * n'
    new: '[]'
- exercise: scalar_rnn
  file: rnn_cell.py
  kind: subtle
  what: Starts from 0 and ignores h0.
  bugs:
  - old: hPrev = h0
    new: hPrev = 0.0
- exercise: memory_left
  file: rnn_cell.py
  kind: slip
  what: Runs one step too few.
  bugs:
  - old: range(steps)
    new: range(1, steps)
- exercise: memory_left
  file: rnn_cell.py
  kind: idea
  what: Takes decay for the share that is lost.
  bugs:
  - old: share * decay
    new: share * (1 - decay)
- exercise: memory_left
  file: rnn_cell.py
  kind: subtle
  what: Takes the size of decay, so a negative decay loses its sign.
  bugs:
  - old: share * decay
    new: share * abs(decay)
- exercise: memory_left
  file: rnn_cell.py
  kind: subtle
  what: Caps the share at 1; wrong for a decay above 1.
  bugs:
  - old: return share
    new: return min(share, 1.0)
- exercise: rnn_step
  file: rnn_cell.py
  kind: slip
  what: Has W_h on the left.
  bugs:
  - old: np.dot(h, W_h)
    new: np.dot(W_h, h)
- exercise: rnn_step
  file: rnn_cell.py
  kind: idea
  what: Applies tanh to each term.
  bugs:
  - old: np.tanh(from_input + from_state)
    new: np.tanh(from_input) + np.tanh(from_state)
- exercise: rnn_step
  file: rnn_cell.py
  kind: crash
  what: Has W_x on the left.
  bugs:
  - old: np.dot(x, W_x)
    new: np.dot(W_x, x)
- exercise: rnn_step
  file: rnn_cell.py
  kind: subtle
  what: Writes tanh with exponentials, which gives NaN for large sums.
  bugs:
  - old: np.tanh(from_input + from_state)
    new: (np.exp(2 * (from_input + from_state)) - 1) / (np.exp(2 * (from_input + from_state)) + 1)
- exercise: rnn_forward
  file: rnn_cell.py
  kind: slip
  what: Defaults to ones, and stops one step early.
  bugs:
  - old: np.zeros(numHidden)
    new: np.ones(numHidden)
  - old: range(numSteps)
    new: range(numSteps - 1)
- exercise: rnn_forward
  file: rnn_cell.py
  kind: idea
  what: Adds the step's result to the old state.
  bugs:
  - old: hCur = rnn_step(
    new: hCur = hCur + rnn_step(
- exercise: rnn_forward
  file: rnn_cell.py
  kind: crash
  what: Gives zeros two sizes, as in MATLAB.
  bugs:
  - old: np.zeros((numSteps, numHidden))
    new: np.zeros(numSteps, numHidden)
- exercise: rnn_forward
  file: rnn_cell.py
  kind: subtle
  what: Takes T from the longest axis, like MATLAB's length; fails when D > T.
  bugs:
  - old: xs.shape[0]
    new: max(xs.shape)
- exercise: rnn_forward
  file: rnn_cell.py
  kind: subtle
  what: Squeezes the result, which loses an axis when T or H is 1.
  bugs:
  - old: return allStates
    new: return np.squeeze(allStates)
- exercise: batched_rnn
  file: rnn_cell.py
  kind: slip
  what: Counts one padding step as real.
  bugs:
  - old: step < lengths
    new: step <= lengths
- exercise: batched_rnn
  file: rnn_cell.py
  kind: idea
  what: Does not freeze the state in the padding.
  bugs:
  - old: torch.where(valid, new_state, state)
    new: new_state
- exercise: batched_rnn
  file: rnn_cell.py
  kind: idea
  what: Repeats the last state in the padding, and ignores h0.
  bugs:
  - old: state * valid
    new: state
  - old: state = h0
    new: state = torch.zeros_like(h0)
- exercise: batched_rnn
  file: rnn_cell.py
  kind: slip
  what: Transposes W_h, and stacks the steps first.
  bugs:
  - old: torch.matmul(state, W_h)
    new: torch.matmul(state, W_h.T)
  - old: outputs, dim=1
    new: outputs, dim=0
- exercise: batched_rnn
  file: rnn_cell.py
  kind: idea
  what: Detaches the state between steps, as in truncated BPTT.
  bugs:
  - old: torch.matmul(state, W_h)
    new: torch.matmul(state.detach(), W_h)
- exercise: batched_rnn
  file: rnn_cell.py
  kind: crash
  what: Leaves the validity mask with one axis.
  bugs:
  - old: (step < lengths).reshape(-1, 1)
    new: step < lengths
- exercise: batched_rnn
  file: rnn_cell.py
  kind: subtle
  what: Makes the default state float32 whatever x is.
  bugs:
  - old: num_hiddens), dtype=x.dtype,
    new: num_hiddens),
- exercise: batched_rnn
  file: rnn_cell.py
  kind: subtle
  what: Stops at the longest length, so states is too short when every row is padded.
  bugs:
  - old: enumerate(inputs)
    new: 'enumerate(inputs[: int(lengths.max())])'
- exercise: rnn_backward
  file: bptt.py
  kind: slip
  what: Never reaches step 0.
  bugs:
  - old: range(T - 1, -1, -1)
    new: range(T - 1, 0, -1)
- exercise: rnn_backward
  file: bptt.py
  kind: slip
  what: Hands the gradient back through the transposed W_h.
  bugs:
  - old: W_h @ dA
    new: dA @ W_h
- exercise: rnn_backward
  file: bptt.py
  kind: idea
  what: Applies tanh again to a state that is already tanh.
  bugs:
  - old: S[t, :] ** 2
    new: np.tanh(S[t, :]) ** 2
- exercise: rnn_backward
  file: bptt.py
  kind: idea
  what: Leaves out the later steps' gradient, and pairs d_W_h with the current state.
  bugs:
  - old: d_states[t, :] + dNext
    new: d_states[t, :]
  - old: np.outer(hPrev, dA)
    new: np.outer(S[t, :], dA)
- exercise: rnn_backward
  file: bptt.py
  kind: slip
  what: Overwrites d_W_x, and swaps the outer product of d_W_h.
  bugs:
  - old: dWx + np.outer
    new: np.outer
  - old: np.outer(hPrev, dA)
    new: np.outer(dA, hPrev)
- exercise: rnn_backward
  file: bptt.py
  kind: crash
  what: Writes the square with ^.
  bugs:
  - old: S[t, :] ** 2
    new: S[t, :] ^ 2
- exercise: rnn_backward
  file: bptt.py
  kind: subtle
  what: Reruns the forward pass without h0; right only when h0 is zero.
  bugs:
  - old: rnn_forward(xs, W_x, W_h, h0)
    new: rnn_forward(xs, W_x, W_h)
- exercise: rnn_backward
  file: bptt.py
  kind: subtle
  what: Uses zeros as the state before the first step in d_W_h.
  bugs:
  - old: hPrev = h0
    new: hPrev = np.zeros(h0.shape)
- exercise: gradient_decay
  file: bptt.py
  kind: slip
  what: Uses cumsum for cumprod.
  bugs:
  - old: np.cumprod
    new: np.cumsum
- exercise: gradient_decay
  file: bptt.py
  kind: idea
  what: Leaves w_h out of the factor.
  bugs:
  - old: w_h / np.cosh
    new: 1 / np.cosh
- exercise: gradient_decay
  file: bptt.py
  kind: slip
  what: Shifts the states the wrong way, and forgets the square.
  bugs:
  - old: '[:-1]'
    new: '[1:]'
  - old: np.cosh(pre) ** 2
    new: np.cosh(pre)
- exercise: gradient_decay
  file: bptt.py
  kind: subtle
  what: Returns sizes, so a negative w_h loses its sign.
  bugs:
  - old: np.cumprod(slopes)
    new: np.cumprod(np.abs(slopes))
- exercise: gradient_decay
  file: bptt.py
  kind: subtle
  what: Does not hand h0 to scalar_rnn.
  bugs:
  - old: scalar_rnn(xs, w_x, w_h, h0)
    new: scalar_rnn(xs, w_x, w_h)
- exercise: clip_by_global_norm
  file: bptt.py
  kind: idea
  what: Adds up the arrays' norms.
  bugs:
  - old: math.sqrt(sum(np.sum(g**2) for g in grads))
    new: sum(np.linalg.norm(g) for g in grads)
- exercise: clip_by_global_norm
  file: bptt.py
  kind: slip
  what: Forgets the root, and inverts the scale.
  bugs:
  - old: math.sqrt(sum(np.sum(g**2) for g in grads))
    new: sum(np.sum(g**2) for g in grads)
  - old: '*= max_norm / norm'
    new: '*= norm / max_norm'
- exercise: clip_by_global_norm
  file: bptt.py
  kind: idea
  what: Clips the caller's arrays in place, as d2l does.
  bugs:
  - old: '[g.copy() for g in grads]'
    new: list(grads)
- exercise: clip_by_global_norm
  file: bptt.py
  kind: subtle
  what: Uses norm(g, 2), which is the spectral norm for a matrix.
  bugs:
  - old: np.sum(g**2)
    new: np.linalg.norm(g, 2) ** 2
- exercise: clip_by_global_norm
  file: bptt.py
  kind: subtle
  what: Sums with Python's sum, which works only for arrays with one axis.
  bugs:
  - old: np.sum(g**2)
    new: sum(g**2)
- exercise: lstm_step
  file: gated_cells.py
  kind: slip
  what: Unpacks the gates in another book's order.
  bugs:
  - old: i, f, g, o = gates
    new: i, f, o, g = gates
- exercise: lstm_step
  file: gated_cells.py
  kind: idea
  what: Squashes the candidate with a sigmoid, and shows the old cell.
  bugs:
  - old: g.tanh()
    new: g.sigmoid()
  - old: c_new.tanh()
    new: c.tanh()
- exercise: lstm_step
  file: gated_cells.py
  kind: slip
  what: Forgets the bias, and returns the old cell.
  bugs:
  - old: gates = x @ W_x + h @ W_h + b
    new: gates = x @ W_x + h @ W_h
  - old: ', c_new'
    new: ', c'
- exercise: lstm_step
  file: gated_cells.py
  kind: crash
  what: Uses split as if it took the number of pieces.
  bugs:
  - old: gates.chunk(4,
    new: gates.split(4,
- exercise: gru_step
  file: gated_cells.py
  kind: idea
  what: Blends in the other direction.
  bugs:
  - old: Z * h + (1 - Z) * H_tilde
    new: (1 - Z) * h + Z * H_tilde
- exercise: gru_step
  file: gated_cells.py
  kind: slip
  what: Uses b_x twice, and resets with Z.
  bugs:
  - old: W_h) + b_h
    new: W_h) + b_x
  - old: R * H_n
    new: Z * H_n
- exercise: gru_step
  file: gated_cells.py
  kind: idea
  what: Resets the state before the product, as in d2l.
  bugs:
  - old: R * H_n
    new: torch.matmul(R * h, W_h[:, 2 * num_hiddens :]) + b_h[2 * num_hiddens :]
- exercise: gru_step
  file: gated_cells.py
  kind: subtle
  what: Writes the update gate's sigmoid by hand; large negative sums give NaN gradients.
  bugs:
  - old: torch.sigmoid(X_z + H_z)
    new: 1 / (1 + torch.exp(-(X_z + H_z)))
- exercise: batched_lstm
  file: gated_cells.py
  kind: idea
  what: Freezes only the hidden state.
  bugs:
  - old: torch.where(keep, next_cell, cell)
    new: next_cell
- exercise: batched_lstm
  file: gated_cells.py
  kind: slip
  what: Hands h and c to the step in the wrong order.
  bugs:
  - old: t], hidden, cell,
    new: t], cell, hidden,
- exercise: batched_lstm
  file: gated_cells.py
  kind: slip
  what: Counts one padding step as real, and records the cell state.
  bugs:
  - old: < lengths.unsqueeze(1)
    new: <= lengths.unsqueeze(1)
  - old: ys.append(hidden.
    new: ys.append(cell.
- exercise: batched_lstm
  file: gated_cells.py
  kind: crash
  what: Takes the hidden width from the 4H axis.
  bugs:
  - old: W_h.size(0)
    new: W_h.size(1)
- exercise: batched_lstm
  file: gated_cells.py
  kind: subtle
  what: Makes the cell state with torch.zeros, so a float16 batch fails.
  bugs:
  - old: cell = x.new_zeros(nbatches, d_hidden)
    new: cell = torch.zeros(nbatches, d_hidden, device=x.device)
- exercise: batched_lstm
  file: gated_cells.py
  kind: subtle
  what: Makes a float mask when lengths is left out, which where refuses.
  bugs:
  - old: dtype=torch.bool
    new: dtype=x.dtype
