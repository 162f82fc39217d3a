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
        history = []
        hidden = h0
        for value in xs:
            total = value * w_x + hidden * w_h
            hidden = math.tanh(total)
            history.append(hidden)
        return history


    def memory_left(decay: float, steps: int) -> float:
        """Return the share of a signal that is left when each step multiplies it by decay.

        steps may be 0. decay is any number: it may be 0, negative or above 1. The result is not
        rounded. One line.

        >>> memory_left(0.5, 10)
        0.0009765625
        """
        share = 1.0
        for _ in range(steps):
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
        new_state = np.tanh(from_input + from_state)
        return new_state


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
        n_steps = xs.shape[0]
        hidden_size = W_h.shape[0]
        if h0 is None:
            current = np.zeros(hidden_size)
        else:
            current = h0
        all_states = np.zeros((n_steps, hidden_size))
        for t in range(n_steps):
            current = rnn_step(xs[t], current, W_x, W_h)
            all_states[t] = current
        return all_states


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
        B, T, D = x.size()
        H = W_h.size(0)
        if h0 is None:
            h = torch.zeros(B, H, dtype=x.dtype, device=x.device)
        else:
            h = h0
        if lengths is None:
            lengths = torch.full((B,), T, device=x.device)
        outputs = []
        for t in range(T):
            x_t = x[:, t, :]
            pre_activation = torch.matmul(x_t, W_x) + torch.matmul(h, W_h)
            h_new = torch.tanh(pre_activation)
            is_real = (t < lengths).unsqueeze(1)  # (B, 1)
            # finished rows keep their old state
            h = torch.where(is_real, h_new, h)
            outputs.append(h.masked_fill(~is_real, 0.0))
        states = torch.stack(outputs, dim=1)
        return states, h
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
        states = rnn_forward(xs, W_x, W_h, h0)
        n_steps = len(xs)
        d_xs = np.zeros_like(xs)
        d_W_x = np.zeros_like(W_x)
        d_W_h = np.zeros_like(W_h)
        dh_next = np.zeros_like(h0)
        for t in reversed(range(n_steps)):
            if t == 0:
                h_prev = h0
            else:
                h_prev = states[t - 1]
            dh = d_states[t] + dh_next
            dh_raw = (1 - states[t] ** 2) * dh  # backprop through tanh
            d_W_x += np.outer(xs[t], dh_raw)
            d_W_h += np.outer(h_prev, dh_raw)
            d_xs[t] = np.dot(W_x, dh_raw)
            dh_next = np.dot(W_h, dh_raw)
        return d_xs, d_W_x, d_W_h, dh_next


    def gradient_decay(xs: list[float], w_x: float, w_h: float, h0: float = 0.0) -> list[float]:
        """Return how much each state of scalar_rnn still depends on h0, as a list of T numbers.

        With h_t = tanh(x_t * w_x + h_(t-1) * w_h), entry t - 1 is the derivative of h_t with respect to
        h0, for t = 1, ..., T. It keeps its sign. Even an entry of 1e-25 has its first digits right, so
        use the chain rule, not finite differences, and do not round. An empty xs gives [].
        About 6 lines.

        >>> [round(slope, 3) for slope in gradient_decay([1.0, 0.5, -1.0], 0.5, 0.8)]
        [0.629, 0.351, 0.279]
        """
        hidden_states = scalar_rnn(xs, w_x, w_h, h0)
        slopes = []
        product = 1.0
        for h in hidden_states:
            tanh_slope = 1 - h * h
            factor = tanh_slope * w_h
            product = product * factor
            slopes.append(product)
        return slopes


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
        sum_of_squares = 0.0
        for grad in grads:
            sum_of_squares += np.sum(grad**2)
        total_norm = math.sqrt(sum_of_squares)
        scale = 1.0
        if total_norm > max_norm:
            scale = max_norm / total_norm
        clipped = []
        for grad in grads:
            clipped.append(grad * scale)
        return clipped, total_norm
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
        H = h.size(1)
        gates = torch.matmul(x, W_x) + torch.matmul(h, W_h) + b
        input_gate = torch.sigmoid(gates[:, :H])
        forget_gate = torch.sigmoid(gates[:, H : 2 * H])
        candidate = torch.tanh(gates[:, 2 * H : 3 * H])
        output_gate = torch.sigmoid(gates[:, 3 * H :])
        c_next = forget_gate * c + input_gate * candidate
        h_next = output_gate * torch.tanh(c_next)
        return h_next, c_next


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
        gate_x = x @ W_x + b_x
        gate_h = h @ W_h + b_h
        x_r, x_z, x_n = gate_x.chunk(3, dim=1)
        h_r, h_z, h_n = gate_h.chunk(3, dim=1)
        r = torch.sigmoid(x_r + h_r)
        z = torch.sigmoid(x_z + h_z)
        n = torch.tanh(x_n + r * h_n)
        new_hidden = (1 - z) * n + z * h
        return new_hidden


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
        batch_size = x.size(0)
        seq_len = x.size(1)
        hidden_size = W_h.size(0)
        h = x.new_zeros(batch_size, hidden_size)
        c = x.new_zeros(batch_size, hidden_size)
        outputs = []
        for t in range(seq_len):
            h_new, c_new = lstm_step(x[:, t], h, c, W_x, W_h, b)
            if lengths is None:
                keep = x.new_ones(batch_size, 1)
            else:
                # 1 for the rows that are still running, 0 for padding
                running = lengths > t
                keep = running.to(x.dtype).view(batch_size, 1)
            h = keep * h_new + (1 - keep) * h
            c = keep * c_new + (1 - keep) * c
            outputs.append(keep * h_new)
        states = torch.stack(outputs, dim=1)
        return states, (h, c)
wrong:
- exercise: scalar_rnn
  file: rnn_cell.py
  kind: slip
  what: Swaps the two weights.
  bugs:
  - old: value * w_x + hidden * w_h
    new: value * w_h + hidden * w_x
- exercise: scalar_rnn
  file: rnn_cell.py
  kind: idea
  what: Includes h0 in the result, and feeds h0 to every step.
  bugs:
  - old: history = []
    new: history = [h0]
  - old: hidden * w_h
    new: h0 * w_h
- exercise: scalar_rnn
  file: rnn_cell.py
  kind: slip
  what: Records the sum before tanh.
  bugs:
  - old: history.append(hidden)
    new: history.append(total)
- exercise: scalar_rnn
  file: rnn_cell.py
  kind: subtle
  what: Always starts from zero.
  bugs:
  - old: hidden = h0
    new: hidden = 0.0
- exercise: memory_left
  file: rnn_cell.py
  kind: idea
  what: Treats decay as the share that is lost.
  bugs:
  - old: share * decay
    new: share * (1 - decay)
- exercise: memory_left
  file: rnn_cell.py
  kind: slip
  what: Takes one step too few.
  bugs:
  - old: range(steps)
    new: range(1, steps)
- exercise: memory_left
  file: rnn_cell.py
  kind: subtle
  what: Rounds away float noise, and tiny results with it.
  bugs:
  - old: return share
    new: return round(share, 12)
- exercise: memory_left
  file: rnn_cell.py
  kind: subtle
  what: Caps the share at 1, wrong for a decay above 1.
  bugs:
  - old: return share
    new: return min(share, 1.0)
- exercise: rnn_step
  file: rnn_cell.py
  kind: slip
  what: Multiplies by W_h from the wrong side.
  bugs:
  - old: np.dot(h, W_h)
    new: np.dot(W_h, h)
- exercise: rnn_step
  file: rnn_cell.py
  kind: idea
  what: Applies tanh to each term on its own.
  bugs:
  - old: np.tanh(from_input + from_state)
    new: np.tanh(from_input) + np.tanh(from_state)
- exercise: rnn_step
  file: rnn_cell.py
  kind: crash
  what: Uses math.tanh on a vector.
  bugs:
  - old: np.tanh(
    new: math.tanh(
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
  what: Starts from ones, and skips the first row.
  bugs:
  - old: np.zeros(hidden_size)
    new: np.ones(hidden_size)
  - old: range(n_steps)
    new: range(1, n_steps)
- exercise: rnn_forward
  file: rnn_cell.py
  kind: idea
  what: Returns only the last state.
  bugs:
  - old: return all_states
    new: return current
- exercise: rnn_forward
  file: rnn_cell.py
  kind: crash
  what: Passes the shape as two arguments.
  bugs:
  - old: np.zeros((n_steps, hidden_size))
    new: np.zeros(n_steps, hidden_size)
- exercise: rnn_forward
  file: rnn_cell.py
  kind: subtle
  what: Updates the state in place, which overwrites an h0 that was given.
  bugs:
  - old: current = rnn_step(
    new: current[:] = rnn_step(
- exercise: rnn_forward
  file: rnn_cell.py
  kind: subtle
  what: Squeezes the result, losing an axis when T or H is 1.
  bugs:
  - old: return all_states
    new: return np.squeeze(all_states)
- exercise: batched_rnn
  file: rnn_cell.py
  kind: slip
  what: Counts one padded step as real.
  bugs:
  - old: t < lengths
    new: t <= lengths
- exercise: batched_rnn
  file: rnn_cell.py
  kind: idea
  what: Takes the last column of states for the last state.
  bugs:
  - old: return states, h
    new: return states, states[:, -1]
- exercise: batched_rnn
  file: rnn_cell.py
  kind: idea
  what: Repeats the last state in the padding, and transposes W_h as nn.Linear does.
  bugs:
  - old: h.masked_fill(~is_real, 0.0)
    new: h
  - old: torch.matmul(h, W_h)
    new: torch.matmul(h, W_h.t())
- exercise: batched_rnn
  file: rnn_cell.py
  kind: slip
  what: Stacks along the first axis, and swaps the branches of where.
  bugs:
  - old: outputs, dim=1
    new: outputs, dim=0
  - old: is_real, h_new, h)
    new: is_real, h, h_new)
- exercise: batched_rnn
  file: rnn_cell.py
  kind: crash
  what: Uses bmm on matrices.
  bugs:
  - old: torch.matmul(x_t, W_x)
    new: torch.bmm(x_t, W_x)
- exercise: batched_rnn
  file: rnn_cell.py
  kind: subtle
  what: The default state is always float32.
  bugs:
  - old: B, H, dtype=x.dtype,
    new: B, H,
- exercise: batched_rnn
  file: rnn_cell.py
  kind: subtle
  what: Detaches the initial state, so h0 gets no gradient.
  bugs:
  - old: h = h0
    new: h = h0.clone().detach()
- exercise: batched_rnn
  file: rnn_cell.py
  kind: subtle
  what: Makes the default lengths in the dtype of x, so float16 rounds a long T.
  bugs:
  - old: torch.full((B,), T, device=x.device)
    new: x.new_full((B,), T)
- exercise: rnn_backward
  file: bptt.py
  kind: slip
  what: Hands the gradient back through W_h the wrong way round.
  bugs:
  - old: np.dot(W_h, dh_raw)
    new: np.dot(dh_raw, W_h)
- exercise: rnn_backward
  file: bptt.py
  kind: slip
  what: Overwrites d_W_x at each step, and uses the current state for d_W_h.
  bugs:
  - old: d_W_x +=
    new: d_W_x =
  - old: np.outer(h_prev,
    new: np.outer(states[t],
- exercise: rnn_backward
  file: bptt.py
  kind: idea
  what: Leaves out the gradient from the later steps.
  bugs:
  - old: d_states[t] + dh_next
    new: d_states[t]
- exercise: rnn_backward
  file: bptt.py
  kind: idea
  what: Applies tanh again in its slope, and walks forward in time.
  bugs:
  - old: states[t] ** 2
    new: np.tanh(states[t]) ** 2
  - old: reversed(range(n_steps))
    new: range(n_steps)
- exercise: rnn_backward
  file: bptt.py
  kind: slip
  what: Swaps the factors of the outer product.
  bugs:
  - old: np.outer(h_prev, dh_raw)
    new: np.outer(dh_raw, h_prev)
- exercise: rnn_backward
  file: bptt.py
  kind: crash
  what: Passes h0 in the wrong place.
  bugs:
  - old: rnn_forward(xs, W_x, W_h, h0)
    new: rnn_forward(xs, h0, W_x, W_h)
- exercise: rnn_backward
  file: bptt.py
  kind: subtle
  what: Takes the state before the first step to be zero, wrong for a nonzero h0.
  bugs:
  - old: h_prev = h0
    new: h_prev = np.zeros_like(h0)
- exercise: rnn_backward
  file: bptt.py
  kind: subtle
  what: Clips the gradient as in min-char-rnn, wrong for large gradients.
  bugs:
  - old: d_states[t] + dh_next
    new: np.clip(d_states[t] + dh_next, -5, 5)
- exercise: gradient_decay
  file: bptt.py
  kind: slip
  what: Multiplies by the input weight.
  bugs:
  - old: tanh_slope * w_h
    new: tanh_slope * w_x
- exercise: gradient_decay
  file: bptt.py
  kind: idea
  what: Returns each step's factor and not the running product.
  bugs:
  - old: product * factor
    new: factor
- exercise: gradient_decay
  file: bptt.py
  kind: slip
  what: Forgets the square, and adds the factors.
  bugs:
  - old: 1 - h * h
    new: 1 - h
  - old: product * factor
    new: product + factor
- exercise: gradient_decay
  file: bptt.py
  kind: subtle
  what: Records the size of the gradient, losing the sign for a negative w_h.
  bugs:
  - old: slopes.append(product)
    new: slopes.append(abs(product))
- exercise: gradient_decay
  file: bptt.py
  kind: subtle
  what: Does not pass h0 to the forward pass.
  bugs:
  - old: scalar_rnn(xs, w_x, w_h, h0)
    new: scalar_rnn(xs, w_x, w_h)
- exercise: clip_by_global_norm
  file: bptt.py
  kind: slip
  what: Turns the ratio upside down.
  bugs:
  - old: scale = max_norm / total_norm
    new: scale = total_norm / max_norm
- exercise: clip_by_global_norm
  file: bptt.py
  kind: idea
  what: Adds up the norms of the arrays, and returns the norm after clipping.
  bugs:
  - old: np.sum(grad**2)
    new: np.linalg.norm(grad)
  - old: return clipped, total_norm
    new: return clipped, total_norm * scale
- exercise: clip_by_global_norm
  file: bptt.py
  kind: slip
  what: Squares the sum instead of summing the squares.
  bugs:
  - old: np.sum(grad**2)
    new: np.sum(grad) ** 2
- exercise: clip_by_global_norm
  file: bptt.py
  kind: idea
  what: Clips each entry instead of scaling.
  bugs:
  - old: grad * scale
    new: np.clip(grad, -max_norm, max_norm)
- exercise: clip_by_global_norm
  file: bptt.py
  kind: subtle
  what: Uses norm(grad, 2), which is the spectral norm for a matrix.
  bugs:
  - old: np.sum(grad**2)
    new: np.linalg.norm(grad, 2) ** 2
- exercise: clip_by_global_norm
  file: bptt.py
  kind: subtle
  what: Puts an epsilon under the root, so the norm of tiny gradients is too large.
  bugs:
  - old: math.sqrt(sum_of_squares)
    new: math.sqrt(sum_of_squares + 1e-6)
- exercise: lstm_step
  file: gated_cells.py
  kind: slip
  what: Shows the old cell state.
  bugs:
  - old: torch.tanh(c_next)
    new: torch.tanh(c)
- exercise: lstm_step
  file: gated_cells.py
  kind: idea
  what: Treats the forget gate as the share to forget.
  bugs:
  - old: forget_gate * c +
    new: (1 - forget_gate) * c +
- exercise: lstm_step
  file: gated_cells.py
  kind: slip
  what: Uses a sigmoid for the candidate, and forgets the bias.
  bugs:
  - old: candidate = torch.tanh
    new: candidate = torch.sigmoid
  - old: torch.matmul(h, W_h) + b
    new: torch.matmul(h, W_h)
- exercise: lstm_step
  file: gated_cells.py
  kind: crash
  what: Slices the rows instead of the columns.
  bugs:
  - old: gates[:, :H]
    new: gates[:H]
- exercise: lstm_step
  file: gated_cells.py
  kind: subtle
  what: Writes the output gate's sigmoid by hand, so gradients are NaN for very negative sums.
  bugs:
  - old: torch.sigmoid(gates[:, 3 * H :])
    new: 1 / (1 + torch.exp(-gates[:, 3 * H :]))
- exercise: gru_step
  file: gated_cells.py
  kind: idea
  what: Blends in the other direction, as some books do.
  bugs:
  - old: = (1 - z) * n + z * h
    new: = z * n + (1 - z) * h
- exercise: gru_step
  file: gated_cells.py
  kind: slip
  what: Uses b_x twice, and takes z before r on the input side.
  bugs:
  - old: gate_h = h @ W_h + b_h
    new: gate_h = h @ W_h + b_x
  - old: x_r, x_z, x_n =
    new: x_z, x_r, x_n =
- exercise: gru_step
  file: gated_cells.py
  kind: slip
  what: Resets the state itself instead of its projection.
  bugs:
  - old: torch.tanh(x_n + r * h_n)
    new: torch.tanh(x_n + r * h)
- exercise: gru_step
  file: gated_cells.py
  kind: crash
  what: Uses split as if it took the number of pieces.
  bugs:
  - old: gate_h.chunk(3,
    new: gate_h.split(3,
- exercise: batched_lstm
  file: gated_cells.py
  kind: idea
  what: Lets the cell state run on through the padding.
  bugs:
  - old: c = keep * c_new + (1 - keep) * c
    new: c = c_new
- exercise: batched_lstm
  file: gated_cells.py
  kind: slip
  what: Counts a padded step as real, and returns c before h.
  bugs:
  - old: lengths > t
    new: lengths >= t
  - old: return states, (h, c)
    new: return states, (c, h)
- exercise: batched_lstm
  file: gated_cells.py
  kind: slip
  what: Keeps h in the cell state of a finished row.
  bugs:
  - old: (1 - keep) * c
    new: (1 - keep) * h
- exercise: batched_lstm
  file: gated_cells.py
  kind: crash
  what: Subtracts a boolean mask from 1.
  bugs:
  - old: running.to(x.dtype).view
    new: running.view
- exercise: batched_lstm
  file: gated_cells.py
  kind: subtle
  what: Makes the mask float32, which breaks float16 with lengths.
  bugs:
  - old: running.to(x.dtype)
    new: running.float()
- exercise: batched_lstm
  file: gated_cells.py
  kind: subtle
  what: Stops at the longest row, so states is short when every row has padding.
  bugs:
  - old: seq_len = x.size(1)
    new: seq_len = x.size(1) if lengths is None else int(lengths.max())
