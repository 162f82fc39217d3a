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
        answer = []
        current = h0
        for i in range(len(xs)):
            total = xs[i] * w_x + current * w_h
            current = math.tanh(total)
            answer.append(current)
        return answer


    def memory_left(decay: float, steps: int) -> float:
        """Return the share of a signal that is left when each step multiplies it by decay.

        steps may be 0. decay is any number: it may be 0, negative or above 1. The result is not
        rounded. One line.

        >>> memory_left(0.5, 10)
        0.0009765625
        """
        left = 1.0
        for count in range(steps):
            left = left * decay
        return left


    def rnn_step(x: np.ndarray, h: np.ndarray, W_x: np.ndarray, W_h: np.ndarray) -> np.ndarray:
        """Take one step with vectors, in NumPy, and return the new hidden state (H,).

        The input is x (D,) and the old state is h (H,). The weights W_x (D, H) and W_h (H, H) are laid
        out as (in, out). The new state is tanh(x @ W_x + h @ W_h), with no bias. One line.

        >>> W_x, W_h = np.array([[0.5, -0.5]]), np.array([[0.0, 1.0], [0.0, 0.0]])
        >>> rnn_step(np.array([1.0]), np.array([0.2, 0.0]), W_x, W_h).round(3).tolist()
        [0.462, -0.291]
        """
        a = x.dot(W_x)
        a += h.dot(W_h)
        next_h = np.tanh(a)
        return next_h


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
        n = len(xs)
        m = W_h.shape[0]
        v = np.zeros(m) if h0 is None else h0
        Y = np.zeros((n, m))
        for k in range(n):
            v = rnn_step(xs[k], v, W_x, W_h)
            Y[k] = v
        return Y


    def _sequence_mask(lengths, max_len):
        ids = torch.arange(max_len, device=lengths.device)
        return ids.unsqueeze(0) < lengths.unsqueeze(1)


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
        N, T, _ = x.shape
        H = W_x.shape[1]
        prev_h = h0
        if prev_h is None:
            prev_h = x.new_zeros(N, H)
        if lengths is None:
            lengths = torch.full((N,), T, device=x.device)
        # the input part does not depend on h, so do it for all steps at once
        x_proj = torch.einsum("ntd,dh->tnh", x, W_x)
        outputs = []
        for t in range(T):
            prev_h = torch.tanh(x_proj[t] + prev_h @ W_h)
            outputs.append(prev_h)
        hidden = torch.stack(outputs).permute(1, 0, 2)
        valid = _sequence_mask(lengths, T)
        hidden = hidden * valid.unsqueeze(-1).to(x.dtype)
        last = hidden[torch.arange(N, device=x.device), lengths.long() - 1]
        return hidden, last
  bptt.py: |
    """Backpropagation through time, by hand, in NumPy.

    You may use your functions from rnn_cell.py. Not allowed in this file: autograd. Never modify an
    argument.
    """

    import math

    import numpy as np
    from rnn_cell import rnn_forward, scalar_rnn


    def _step_backward(dnext_h, cache):
        x, prev_h, Wx, Wh, next_h = cache
        da = dnext_h * (1 - next_h**2)
        dx = da.dot(Wx.T)
        dprev = da.dot(Wh.T)
        grad_Wx = np.outer(x, da)
        grad_Wh = np.outer(prev_h, da)
        return dx, dprev, grad_Wx, grad_Wh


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
        hs = rnn_forward(xs, W_x, W_h, h0)
        dxs = np.zeros_like(xs)
        dWx = np.zeros_like(W_x)
        dWh = np.zeros_like(W_h)
        dprev_h = np.zeros_like(h0)
        for t in reversed(range(T)):
            h_before = hs[t - 1] if t > 0 else h0
            cache = (xs[t], h_before, W_x, W_h, hs[t])
            dh = d_states[t] + dprev_h
            dx_t, dprev_h, dWx_t, dWh_t = _step_backward(dh, cache)
            dxs[t] = dx_t
            dWx += dWx_t
            dWh += dWh_t
        return dxs, dWx, dWh, dprev_h


    def gradient_decay(xs: list[float], w_x: float, w_h: float, h0: float = 0.0) -> list[float]:
        """Return how much each state of scalar_rnn still depends on h0, as a list of T numbers.

        With h_t = tanh(x_t * w_x + h_(t-1) * w_h), entry t - 1 is the derivative of h_t with respect to
        h0, for t = 1, ..., T. It keeps its sign. Even an entry of 1e-25 has its first digits right, so
        use the chain rule, not finite differences, and do not round. An empty xs gives [].
        About 6 lines.

        >>> [round(slope, 3) for slope in gradient_decay([1.0, 0.5, -1.0], 0.5, 0.8)]
        [0.629, 0.351, 0.279]
        """
        y = scalar_rnn(xs, w_x, w_h, h0)
        p = 1.0
        L = []
        for y_t in y:
            q = 1 - y_t**2  # tanh' = 1 - tanh^2
            p = p * q * w_h
            L.append(p)
        return L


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
        total = 0.0
        for grad in grads:
            total += np.sum(grad**2)
        norm = math.sqrt(total)
        if norm > max_norm:
            factor = max_norm / norm
        else:
            factor = 1.0
        new_grads = []
        for grad in grads:
            new_grads.append(grad * factor)
        return new_grads, norm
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
        H = h.shape[1]
        a = x.mm(W_x) + h.mm(W_h)
        a += b
        i = torch.sigmoid(a[:, :H])
        f = torch.sigmoid(a[:, H : 2 * H])
        g = torch.tanh(a[:, 2 * H : 3 * H])
        o = torch.sigmoid(a[:, 3 * H :])
        next_c = f * c + i * g
        next_h = o * torch.tanh(next_c)
        return next_h, next_c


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
        u = x @ W_x + b_x
        v = h @ W_h + b_h
        u = u.chunk(3, dim=1)
        v = v.chunk(3, dim=1)
        r = torch.sigmoid(u[0] + v[0])
        z = torch.sigmoid(u[1] + v[1])
        n = torch.tanh(u[2] + r * v[2])
        h = (1 - z) * n + z * h
        return h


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
        batch_size, seq_len, _ = x.shape
        hidden_size = W_h.shape[0]
        h_t = x.new_zeros(batch_size, hidden_size)
        c_t = torch.zeros_like(h_t)
        if lengths is None:
            lengths = torch.full((batch_size,), seq_len, device=x.device)
        all_states = x.new_zeros(batch_size, seq_len, hidden_size)
        for t in range(seq_len):
            h_new, c_new = lstm_step(x[:, t], h_t, c_t, W_x, W_h, b)
            active = (t < lengths).unsqueeze(1)
            # finished rows keep what they had
            h_t = torch.where(active, h_new, h_t)
            c_t = torch.where(active, c_new, c_t)
            all_states[:, t] = h_new * active
        return all_states, (h_t, c_t)
wrong:
- exercise: scalar_rnn
  file: rnn_cell.py
  kind: slip
  what: Records the sum, not the state.
  bugs:
  - old: answer.append(current)
    new: answer.append(total)
- exercise: scalar_rnn
  file: rnn_cell.py
  kind: slip
  what: Starts the loop at 1 and adds the weight.
  bugs:
  - old: range(len(xs))
    new: range(1, len(xs))
  - old: current * w_h
    new: current + w_h
- exercise: scalar_rnn
  file: rnn_cell.py
  kind: idea
  what: Always uses h0 as the previous state.
  bugs:
  - old: current * w_h
    new: h0 * w_h
- exercise: scalar_rnn
  file: rnn_cell.py
  kind: subtle
  what: Ignores h0.
  bugs:
  - old: current = h0
    new: current = 0.0
- exercise: memory_left
  file: rnn_cell.py
  kind: slip
  what: One step too few.
  bugs:
  - old: range(steps)
    new: range(1, steps)
- exercise: memory_left
  file: rnn_cell.py
  kind: idea
  what: Takes decay as the share that is lost.
  bugs:
  - old: left * decay
    new: left * (1 - decay)
- exercise: memory_left
  file: rnn_cell.py
  kind: subtle
  what: Rounds away floating-point noise, and tiny results with it.
  bugs:
  - old: return left
    new: return round(left, 12)
- exercise: rnn_step
  file: rnn_cell.py
  kind: slip
  what: Uses W_h the wrong way round.
  bugs:
  - old: h.dot(W_h)
    new: W_h.dot(h)
- exercise: rnn_step
  file: rnn_cell.py
  kind: slip
  what: Overwrites instead of accumulating.
  bugs:
  - old: a += h
    new: a = h
- exercise: rnn_step
  file: rnn_cell.py
  kind: crash
  what: math.tanh on an array.
  bugs:
  - old: np.tanh(a)
    new: math.tanh(a)
- exercise: rnn_forward
  file: rnn_cell.py
  kind: idea
  what: Never carries the state on.
  bugs:
  - old: "v = rnn_step(xs[k], v, W_x, W_h)\n        Y[k] = v"
    new: Y[k] = rnn_step(xs[k], v, W_x, W_h)
- exercise: rnn_forward
  file: rnn_cell.py
  kind: slip
  what: The default state is ones, and the last step is missed.
  bugs:
  - old: np.zeros(m)
    new: np.ones(m)
  - old: in range(n)
    new: in range(n - 1)
- exercise: rnn_forward
  file: rnn_cell.py
  kind: crash
  what: Passes the two sizes to np.zeros separately.
  bugs:
  - old: np.zeros((n, m))
    new: np.zeros(n, m)
- exercise: rnn_forward
  file: rnn_cell.py
  kind: subtle
  what: Updates the state in place, and so overwrites a given h0.
  bugs:
  - old: v = rnn_step(
    new: v[:] = rnn_step(
- exercise: rnn_forward
  file: rnn_cell.py
  kind: subtle
  what: Tests h0 by its truth value, which raises when an h0 with H > 1 is given.
  bugs:
  - old: if h0 is None else h0
    new: if not h0 else h0
- exercise: batched_rnn
  file: rnn_cell.py
  kind: slip
  what: The mask keeps one padding step.
  bugs:
  - old: ids.unsqueeze(0) <
    new: ids.unsqueeze(0) <=
- exercise: batched_rnn
  file: rnn_cell.py
  kind: idea
  what: Takes the final step as the last one for every row.
  bugs:
  - old: hidden[torch.arange(N, device=x.device), lengths.long() - 1]
    new: hidden[:, -1]
- exercise: batched_rnn
  file: rnn_cell.py
  kind: slip
  what: Transposes W_h as for nn.Linear, and starts from ones.
  bugs:
  - old: prev_h @ W_h
    new: prev_h @ W_h.T
  - old: x.new_zeros(N, H)
    new: x.new_ones(N, H)
- exercise: batched_rnn
  file: rnn_cell.py
  kind: crash
  what: Indexes at lengths, one past the end.
  bugs:
  - old: lengths.long() - 1
    new: lengths.long()
- exercise: batched_rnn
  file: rnn_cell.py
  kind: subtle
  what: A float32 mask promotes float16 states.
  bugs:
  - old: .unsqueeze(-1).to(x.dtype)
    new: .unsqueeze(-1).float()
- exercise: batched_rnn
  file: rnn_cell.py
  kind: subtle
  what: The default state is always float32.
  bugs:
  - old: x.new_zeros(N, H)
    new: torch.zeros(N, H, device=x.device)
- exercise: batched_rnn
  file: rnn_cell.py
  kind: subtle
  what: Sizes the mask by the longest row; fails when every row is padded.
  bugs:
  - old: _sequence_mask(lengths, T)
    new: _sequence_mask(lengths, int(lengths.max()))
- exercise: batched_rnn
  file: rnn_cell.py
  kind: subtle
  what: Copies h0 with detach, so it gets no gradient.
  bugs:
  - old: prev_h = h0
    new: prev_h = None if h0 is None else h0.detach().clone()
- exercise: rnn_backward
  file: bptt.py
  kind: slip
  what: Forgets the transpose of W_h.
  bugs:
  - old: da.dot(Wh.T)
    new: da.dot(Wh)
- exercise: rnn_backward
  file: bptt.py
  kind: idea
  what: Applies tanh to the state again in the slope.
  bugs:
  - old: 1 - next_h**2
    new: 1 - np.tanh(next_h)**2
- exercise: rnn_backward
  file: bptt.py
  kind: idea
  what: Ignores the gradient from later steps.
  bugs:
  - old: d_states[t] + dprev_h
    new: d_states[t]
- exercise: rnn_backward
  file: bptt.py
  kind: slip
  what: Overwrites dWx, and swaps the factors of the outer product.
  bugs:
  - old: dWx += dWx_t
    new: dWx = dWx_t
  - old: np.outer(prev_h, da)
    new: np.outer(da, prev_h)
- exercise: rnn_backward
  file: bptt.py
  kind: slip
  what: At t = 0 the previous state wraps round to the last one.
  bugs:
  - old: hs[t - 1] if t > 0
    new: hs[t - 1] if t >= 0
- exercise: rnn_backward
  file: bptt.py
  kind: idea
  what: Goes forwards in time, and uses the new state for W_h's gradient.
  bugs:
  - old: reversed(range(T))
    new: range(T)
  - old: np.outer(prev_h, da)
    new: np.outer(next_h, da)
- exercise: rnn_backward
  file: bptt.py
  kind: crash
  what: Leaves the state out of the cache.
  bugs:
  - old: W_x, W_h, hs[t])
    new: W_x, W_h)
- exercise: rnn_backward
  file: bptt.py
  kind: subtle
  what: Recomputes the forward pass from zeros; wrong when h0 is not zero.
  bugs:
  - old: rnn_forward(xs, W_x, W_h, h0)
    new: rnn_forward(xs, W_x, W_h)
- exercise: rnn_backward
  file: bptt.py
  kind: slip
  what: Accumulates into the caller's d_states.
  bugs:
  - old: dh = d_states[t] + dprev_h
    new: "dh = d_states[t]\n        dh += dprev_h"
- exercise: rnn_backward
  file: bptt.py
  kind: subtle
  what: Clips the gradient as min-char-rnn does; wrong for large gradients.
  bugs:
  - old: dh = d_states[t] + dprev_h
    new: dh = np.clip(d_states[t] + dprev_h, -5, 5)
- exercise: gradient_decay
  file: bptt.py
  kind: slip
  what: Multiplies by w_x.
  bugs:
  - old: q * w_h
    new: q * w_x
- exercise: gradient_decay
  file: bptt.py
  kind: idea
  what: Gives each step's factor, not the running product.
  bugs:
  - old: p = p * q
    new: p = q
- exercise: gradient_decay
  file: bptt.py
  kind: slip
  what: Squares the whole bracket, and appends q.
  bugs:
  - old: 1 - y_t**2
    new: (1 - y_t)**2
  - old: L.append(p)
    new: L.append(q)
- exercise: gradient_decay
  file: bptt.py
  kind: subtle
  what: Does not pass h0 on.
  bugs:
  - old: scalar_rnn(xs, w_x, w_h, h0)
    new: scalar_rnn(xs, w_x, w_h)
- exercise: gradient_decay
  file: bptt.py
  kind: subtle
  what: Records the size only; wrong for a negative w_h.
  bugs:
  - old: L.append(p)
    new: L.append(abs(p))
- exercise: clip_by_global_norm
  file: bptt.py
  kind: slip
  what: The factor is upside down.
  bugs:
  - old: factor = max_norm / norm
    new: factor = norm / max_norm
- exercise: clip_by_global_norm
  file: bptt.py
  kind: idea
  what: Squares the sum in place of summing the squares.
  bugs:
  - old: np.sum(grad**2)
    new: np.sum(grad)**2
- exercise: clip_by_global_norm
  file: bptt.py
  kind: slip
  what: Keeps only the last array's sum, and forgets the root.
  bugs:
  - old: total += np
    new: total = np
  - old: math.sqrt(total)
    new: total
- exercise: clip_by_global_norm
  file: bptt.py
  kind: idea
  what: Returns the norm after clipping.
  bugs:
  - old: return new_grads, norm
    new: return new_grads, norm * factor
- exercise: clip_by_global_norm
  file: bptt.py
  kind: crash
  what: Built-in sum leaves an array for matrices.
  bugs:
  - old: np.sum(grad**2)
    new: sum(grad**2)
- exercise: clip_by_global_norm
  file: bptt.py
  kind: subtle
  what: Uses the spectral norm for matrices and raises with three axes.
  bugs:
  - old: np.sum(grad**2)
    new: np.linalg.norm(grad, 2) ** 2
- exercise: clip_by_global_norm
  file: bptt.py
  kind: subtle
  what: Puts an epsilon under the root; wrong for tiny gradients.
  bugs:
  - old: math.sqrt(total)
    new: math.sqrt(total + 1e-6)
- exercise: lstm_step
  file: gated_cells.py
  kind: slip
  what: Shows the old cell state.
  bugs:
  - old: torch.tanh(next_c)
    new: torch.tanh(c)
- exercise: lstm_step
  file: gated_cells.py
  kind: slip
  what: Sigmoid for the candidate, and the results in the wrong order.
  bugs:
  - old: g = torch.tanh(
    new: g = torch.sigmoid(
  - old: return next_h, next_c
    new: return next_c, next_h
- exercise: lstm_step
  file: gated_cells.py
  kind: idea
  what: Thinks that the forget gate says how much to forget.
  bugs:
  - old: f * c + i * g
    new: (1 - f) * c + i * g
- exercise: lstm_step
  file: gated_cells.py
  kind: subtle
  what: Hand-written sigmoid, whose gradient is NaN on very negative input.
  bugs:
  - old: torch.sigmoid(a[:, :H])
    new: 1 / (1 + torch.exp(-a[:, :H]))
- exercise: gru_step
  file: gated_cells.py
  kind: idea
  what: Uses the other convention for z.
  bugs:
  - old: h = (1 - z) * n + z * h
    new: h = z * n + (1 - z) * h
- exercise: gru_step
  file: gated_cells.py
  kind: idea
  what: Resets the state before the product, as in Cho's paper.
  bugs:
  - old: r * v[2]
    new: ((r * h) @ W_h + b_h).chunk(3, dim=1)[2]
- exercise: gru_step
  file: gated_cells.py
  kind: slip
  what: Uses b_x twice, and a wrong index for z.
  bugs:
  - old: v = h @ W_h + b_h
    new: v = h @ W_h + b_x
  - old: u[1] + v[1]
    new: u[1] + v[0]
- exercise: gru_step
  file: gated_cells.py
  kind: crash
  what: Takes split's argument for the number of pieces.
  bugs:
  - old: u.chunk(3, dim=1)
    new: u.split(3, dim=1)
- exercise: batched_lstm
  file: gated_cells.py
  kind: slip
  what: One step too many.
  bugs:
  - old: (t < lengths)
    new: (t <= lengths)
- exercise: batched_lstm
  file: gated_cells.py
  kind: idea
  what: Does not freeze the cell state.
  bugs:
  - old: torch.where(active, c_new, c_t)
    new: c_new
- exercise: batched_lstm
  file: gated_cells.py
  kind: idea
  what: Repeats the last state in the padding.
  bugs:
  - old: h_new * active
    new: h_t
- exercise: batched_lstm
  file: gated_cells.py
  kind: slip
  what: Passes h and c in the wrong order, and returns the unfrozen h.
  bugs:
  - old: x[:, t], h_t, c_t
    new: x[:, t], c_t, h_t
  - old: return all_states, (h_t, c_t)
    new: return all_states, (h_new, c_t)
- exercise: batched_lstm
  file: gated_cells.py
  kind: crash
  what: Takes the hidden size from the 4H axis.
  bugs:
  - old: W_h.shape[0]
    new: W_h.shape[1]
- exercise: batched_lstm
  file: gated_cells.py
  kind: subtle
  what: The output buffer is always float32.
  bugs:
  - old: x.new_zeros(batch_size, seq_len, hidden_size)
    new: torch.zeros(batch_size, seq_len, hidden_size, device=x.device)
- exercise: batched_lstm
  file: gated_cells.py
  kind: subtle
  what: Squeezes the step's input, which drops a B or D of 1.
  bugs:
  - old: x[:, t]
    new: 'x[:, t : t + 1].squeeze()'
