right:
  rnn_cell.py: |
    """A recurrent network: first with one number, then with vectors, then for a padded batch.

    Not allowed in this file: nn.RNN, nn.RNNCell and the kernels under them. Never modify an argument.
    """

    import math

    import numpy as np
    import torch
    import torch.nn.functional as F
    from torch import Tensor


    def scalar_rnn(xs: list[float], w_x: float, w_h: float, h0: float = 0.0) -> list[float]:
        """Run an RNN whose hidden state is one number, and return the list h_1, ..., h_T.

        Each step computes h_t = tanh(x_t * w_x + h_(t-1) * w_h), starting from h0. The result does not
        include h0, is not rounded, and is [] when xs is empty. Every number is between -10 and 10.
        About 6 lines.

        >>> [round(h, 3) for h in scalar_rnn([1.0, 0.5, -1.0], 0.5, 0.8)]
        [0.462, 0.551, -0.059]
        """
        hList = [h0]
        for i in range(len(xs)):
            prev = hList[-1]
            tmp = xs[i] * w_x + prev * w_h
            tmp = math.tanh(tmp)
            hList.append(tmp)
            # print(i, tmp)
        return hList[1:]  # h0 는 빼고


    def memory_left(decay: float, steps: int) -> float:
        """Return the share of a signal that is left when each step multiplies it by decay.

        steps may be 0. decay is any number: it may be 0, negative or above 1. The result is not
        rounded. One line.

        >>> memory_left(0.5, 10)
        0.0009765625
        """
        left = 1.0
        for _ in range(steps):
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
        from_input = np.dot(x, W_x)
        fromHidden = np.dot(h, W_h)
        z = from_input + fromHidden
        return np.tanh(z)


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
        seqLen = xs.shape[0]
        hidden_size = W_x.shape[1]
        if h0 is None:
            cur = np.zeros(hidden_size)
        else:
            cur = h0.copy()
        result = np.zeros((seqLen, hidden_size))
        for t in range(seqLen):
            cur = rnn_step(xs[t], cur, W_x, W_h)
            result[t, :] = cur
        return result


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
        B, T, D = x.shape
        H = W_h.shape[0]
        h = h0 if h0 is not None else torch.zeros(B, H, dtype=x.dtype, device=x.device)
        if lengths is None:
            lengths = torch.full((B,), T, device=x.device)

        outs = []
        for t in range(T):
            alive = (t < lengths).unsqueeze(1)  # 아직 안 끝난 문장
            x_t = x[:, t, :]
            h_new = torch.tanh(F.linear(x_t, W_x.t()) + F.linear(h, W_h.t()))
            h = torch.where(alive, h_new, h)
            outs.append(h * alive.to(x.dtype))
        outs = torch.stack(outs, dim=1)
        # print(outs.shape)
        return outs, h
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
        T, D = xs.shape
        H = h0.shape[0]
        hs = rnn_forward(xs, W_x, W_h, h0)

        dX = np.zeros((T, D))
        dWx = np.zeros((D, H))
        dWh = np.zeros_like(W_h)
        dh_next = np.zeros(H)

        for t in range(T - 1, -1, -1):  # 뒤에서부터
            h_prev = hs[t - 1] if t > 0 else h0
            dh = d_states[t] + dh_next
            dh = dh * (1 - hs[t] ** 2)  # tanh 미분
            for i in range(D):
                for j in range(H):
                    dWx[i, j] += xs[t, i] * dh[j]
            dWh += np.outer(h_prev, dh)
            dX[t] = W_x @ dh
            dh_next = np.dot(dh, W_h.T)
            # print(t, dh_next)

        return dX, dWx, dWh, dh_next


    def gradient_decay(xs: list[float], w_x: float, w_h: float, h0: float = 0.0) -> list[float]:
        """Return how much each state of scalar_rnn still depends on h0, as a list of T numbers.

        With h_t = tanh(x_t * w_x + h_(t-1) * w_h), entry t - 1 is the derivative of h_t with respect to
        h0, for t = 1, ..., T. It keeps its sign. Even an entry of 1e-25 has its first digits right, so
        use the chain rule, not finite differences, and do not round. An empty xs gives [].
        About 6 lines.

        >>> [round(slope, 3) for slope in gradient_decay([1.0, 0.5, -1.0], 0.5, 0.8)]
        [0.629, 0.351, 0.279]
        """
        def dtanh(y):
            return 1 - y * y

        states = scalar_rnn(xs, w_x, w_h, h0)
        factors = [dtanh(s) * w_h for s in states]
        ans = []
        g = 1.0
        for f in factors:
            g *= f  # chain rule
            ans.append(g)
        return ans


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
        for arr in grads:
            flat = arr.flatten()
            total += np.sum(flat**2)
        total = math.sqrt(total)
        # print("norm:", total)

        if total > max_norm:
            ratio = max_norm / total
        else:
            ratio = 1.0
        newGrads = [arr * ratio for arr in grads]
        return newGrads, total
  gated_cells.py: |
    """The LSTM and the GRU: cells with gates that decide what to keep.

    Weights are laid out as (in, out). Results have the input's device and dtype, and are
    differentiable in every floating argument. Never modify an argument.

    Not allowed in this file: nn.LSTM, nn.GRU, their cells and the kernels under them.
    """

    import torch
    import torch.nn.functional as F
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
        hid = h.shape[1]
        A = torch.mm(x, W_x) + torch.mm(h, W_h) + b
        # 순서: i, f, g, o
        i = torch.sigmoid(A[:, :hid])
        f = torch.sigmoid(A[:, hid : 2 * hid])
        g = torch.tanh(A[:, 2 * hid : 3 * hid])
        o = torch.sigmoid(A[:, 3 * hid :])
        next_c = f * c + i * g
        nextH = o * torch.tanh(next_c)
        return nextH, next_c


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
        def affine(inp, W, bias):
            return F.linear(inp, W.T, bias)

        xr, xz, xn = affine(x, W_x, b_x).chunk(3, dim=1)
        hr, hz, hn = affine(h, W_h, b_h).chunk(3, dim=1)
        reset = F.sigmoid(xr + hr)
        updateGate = F.sigmoid(xz + hz)
        cand = F.tanh(xn + reset * hn)
        h = (1 - updateGate) * cand + updateGate * h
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
        N, T, _ = x.size()
        H = W_h.size(0)
        ht = x.new_zeros(N, H)
        ct = x.new_zeros(N, H)
        lens = [T] * N if lengths is None else lengths.tolist()

        # 일단 끝까지 다 돌리고 나중에 잘라낸다
        all_h, all_c = [], []
        for step in range(T):
            ht, ct = lstm_step(x[:, step], ht, ct, W_x, W_h, b)
            all_h.append(ht)
            all_c.append(ct)
        all_h = torch.stack(all_h, 1)
        all_c = torch.stack(all_c, 1)

        states, lastH, lastC = [], [], []
        for n in range(N):
            L = lens[n]
            states.append(F.pad(all_h[n, :L], (0, 0, 0, T - L)))
            lastH.append(all_h[n, L - 1])
            lastC.append(all_c[n, L - 1])
        # print(len(states), states[0].shape)
        return torch.stack(states), (torch.stack(lastH), torch.stack(lastC))
wrong:
- exercise: scalar_rnn
  file: rnn_cell.py
  kind: slip
  what: Always reads the first state.
  bugs:
  - old: hList[-1]
    new: hList[0]
- exercise: scalar_rnn
  file: rnn_cell.py
  kind: slip
  what: Swaps the weights, and drops the last state instead of h0.
  bugs:
  - old: xs[i] * w_x + prev * w_h
    new: xs[i] * w_h + prev * w_x
  - old: hList[1:]
    new: hList[:-1]
- exercise: scalar_rnn
  file: rnn_cell.py
  kind: idea
  what: Leaves out tanh.
  bugs:
  - old: tmp = math.tanh(tmp)
    new: pass
- exercise: scalar_rnn
  file: rnn_cell.py
  kind: subtle
  what: Ignores h0.
  bugs:
  - old: hList = [h0]
    new: hList = [0.0]
- exercise: scalar_rnn
  file: rnn_cell.py
  kind: subtle
  what: Takes the last len(xs) states, which is the whole list when xs is empty.
  bugs:
  - old: hList[1:]
    new: hList[-len(xs):]
- exercise: memory_left
  file: rnn_cell.py
  kind: slip
  what: One step too many.
  bugs:
  - old: range(steps)
    new: range(steps + 1)
- exercise: memory_left
  file: rnn_cell.py
  kind: idea
  what: Takes decay for the share that is lost.
  bugs:
  - old: left * decay
    new: left * (1 - decay)
- exercise: memory_left
  file: rnn_cell.py
  kind: subtle
  what: Caps the share at 1, wrong for a decay above 1.
  bugs:
  - old: return left
    new: return min(left, 1.0)
- exercise: memory_left
  file: rnn_cell.py
  kind: subtle
  what: Rounds away float noise, and tiny results with it.
  bugs:
  - old: return left
    new: return round(left, 10)
- exercise: rnn_step
  file: rnn_cell.py
  kind: slip
  what: Uses W_h the wrong way round.
  bugs:
  - old: np.dot(h, W_h)
    new: np.dot(W_h, h)
- exercise: rnn_step
  file: rnn_cell.py
  kind: idea
  what: Applies tanh to each term separately.
  bugs:
  - old: np.tanh(z)
    new: np.tanh(from_input) + np.tanh(fromHidden)
- exercise: rnn_step
  file: rnn_cell.py
  kind: crash
  what: Puts W_x on the left.
  bugs:
  - old: np.dot(x, W_x)
    new: np.dot(W_x, x)
- exercise: rnn_step
  file: rnn_cell.py
  kind: subtle
  what: Writes tanh with exponentials, which overflow on large sums.
  bugs:
  - old: np.tanh(z)
    new: (np.exp(z) - np.exp(-z)) / (np.exp(z) + np.exp(-z))
- exercise: rnn_forward
  file: rnn_cell.py
  kind: slip
  what: Starts the loop at 1.
  bugs:
  - old: range(seqLen)
    new: range(1, seqLen)
- exercise: rnn_forward
  file: rnn_cell.py
  kind: slip
  what: Defaults to ones, and reads the previous input.
  bugs:
  - old: cur = np.zeros(hidden_size)
    new: cur = np.ones(hidden_size)
  - old: rnn_step(xs[t],
    new: rnn_step(xs[t - 1],
- exercise: batched_rnn
  file: rnn_cell.py
  kind: slip
  what: Takes one padding step as real.
  bugs:
  - old: (t < lengths)
    new: (t <= lengths)
- exercise: batched_rnn
  file: rnn_cell.py
  kind: slip
  what: Forgets to transpose W_h, and stacks time first.
  bugs:
  - old: F.linear(h, W_h.t())
    new: F.linear(h, W_h)
  - old: outs, dim=1
    new: outs, dim=0
- exercise: batched_rnn
  file: rnn_cell.py
  kind: idea
  what: Takes the last column of the states as last.
  bugs:
  - old: return outs, h
    new: return outs, outs[:, -1]
- exercise: batched_rnn
  file: rnn_cell.py
  kind: idea
  what: Keeps updating in the padding, and does not zero the states there.
  bugs:
  - old: torch.where(alive, h_new, h)
    new: h_new
  - old: h * alive.to(x.dtype)
    new: h
- exercise: batched_rnn
  file: rnn_cell.py
  kind: idea
  what: Detaches the old state at every step.
  bugs:
  - old: F.linear(h, W_h
    new: F.linear(h.detach(), W_h
- exercise: batched_rnn
  file: rnn_cell.py
  kind: crash
  what: The mask lacks its feature axis.
  bugs:
  - old: (t < lengths).unsqueeze(1)
    new: (t < lengths)
- exercise: batched_rnn
  file: rnn_cell.py
  kind: subtle
  what: The default h0 is always float32.
  bugs:
  - old: B, H, dtype=x.dtype,
    new: B, H,
- exercise: batched_rnn
  file: rnn_cell.py
  kind: subtle
  what: Loops to the longest length, so the states are too short when every row is padded.
  bugs:
  - old: 'for t in range(T):'
    new: 'for t in range(int(lengths.max())):'
- exercise: batched_rnn
  file: rnn_cell.py
  kind: subtle
  what: Masks with a float32 tensor, so float16 states come back as float32.
  bugs:
  - old: alive.to(x.dtype)
    new: alive.float()
- exercise: rnn_backward
  file: bptt.py
  kind: slip
  what: The loop stops before step 0.
  bugs:
  - old: range(T - 1, -1, -1)
    new: range(T - 1, 0, -1)
- exercise: rnn_backward
  file: bptt.py
  kind: slip
  what: Swaps the outer product, and overwrites dWx.
  bugs:
  - old: np.outer(h_prev, dh)
    new: np.outer(dh, h_prev)
  - old: dWx[i, j] +=
    new: dWx[i, j] =
- exercise: rnn_backward
  file: bptt.py
  kind: slip
  what: Forgets the transpose when handing the gradient back.
  bugs:
  - old: np.dot(dh, W_h.T)
    new: np.dot(dh, W_h)
- exercise: rnn_backward
  file: bptt.py
  kind: idea
  what: Applies tanh again inside the slope.
  bugs:
  - old: 1 - hs[t] ** 2
    new: 1 - np.tanh(hs[t]) ** 2
- exercise: rnn_backward
  file: bptt.py
  kind: idea
  what: Uses the current state for dWh, and leaves out the gradient from the next step.
  bugs:
  - old: hs[t - 1] if t > 0 else h0
    new: hs[t]
  - old: d_states[t] + dh_next
    new: d_states[t]
- exercise: rnn_backward
  file: bptt.py
  kind: crash
  what: Multiplies by the transpose of W_x.
  bugs:
  - old: W_x @ dh
    new: W_x.T @ dh
- exercise: rnn_backward
  file: bptt.py
  kind: subtle
  what: Reruns the forward pass without h0, right only for a zero h0.
  bugs:
  - old: rnn_forward(xs, W_x, W_h, h0)
    new: rnn_forward(xs, W_x, W_h)
- exercise: rnn_backward
  file: bptt.py
  kind: subtle
  what: Clips the carried gradient as char-RNN code does, wrong for large gradients.
  bugs:
  - old: np.dot(dh, W_h.T)
    new: np.clip(np.dot(dh, W_h.T), -5, 5)
- exercise: gradient_decay
  file: bptt.py
  kind: slip
  what: Multiplies by w_x.
  bugs:
  - old: dtanh(s) * w_h
    new: dtanh(s) * w_x
- exercise: gradient_decay
  file: bptt.py
  kind: slip
  what: Forgets the square, and appends the factor instead of the product.
  bugs:
  - old: 1 - y * y
    new: 1 - y
  - old: ans.append(g)
    new: ans.append(f)
- exercise: gradient_decay
  file: bptt.py
  kind: idea
  what: Multiplies the factors from the last step backwards.
  bugs:
  - old: 'for f in factors:'
    new: 'for f in reversed(factors):'
- exercise: gradient_decay
  file: bptt.py
  kind: subtle
  what: Loses the sign with a negative w_h.
  bugs:
  - old: ans.append(g)
    new: ans.append(abs(g))
- exercise: gradient_decay
  file: bptt.py
  kind: subtle
  what: Does not pass h0 on.
  bugs:
  - old: scalar_rnn(xs, w_x, w_h, h0)
    new: scalar_rnn(xs, w_x, w_h)
- exercise: clip_by_global_norm
  file: bptt.py
  kind: slip
  what: The ratio is upside down.
  bugs:
  - old: ratio = max_norm / total
    new: ratio = total / max_norm
- exercise: clip_by_global_norm
  file: bptt.py
  kind: slip
  what: Overwrites the total, and forgets the root.
  bugs:
  - old: total += np.sum
    new: total = np.sum
  - old: total = math.sqrt(total)
    new: pass
- exercise: clip_by_global_norm
  file: bptt.py
  kind: idea
  what: Clips each entry by value, and returns the norm after clipping.
  bugs:
  - old: '[arr * ratio for'
    new: '[np.clip(arr, -max_norm, max_norm) for'
  - old: return newGrads, total
    new: return newGrads, total * ratio
- exercise: clip_by_global_norm
  file: bptt.py
  kind: subtle
  what: Takes norm(arr, 2), which is the spectral norm for a matrix.
  bugs:
  - old: np.sum(flat**2)
    new: np.linalg.norm(arr, 2) ** 2
- exercise: clip_by_global_norm
  file: bptt.py
  kind: subtle
  what: Compares the ratio with 1, dividing by zero when all gradients are zero.
  bugs:
  - old: 'if total > max_norm:'
    new: 'if max_norm / total < 1:'
- exercise: lstm_step
  file: gated_cells.py
  kind: slip
  what: The candidate goes through a sigmoid.
  bugs:
  - old: g = torch.tanh(
    new: g = torch.sigmoid(
- exercise: lstm_step
  file: gated_cells.py
  kind: slip
  what: Forgets the bias, and shows the old cell.
  bugs:
  - old: torch.mm(h, W_h) + b
    new: torch.mm(h, W_h)
  - old: torch.tanh(next_c)
    new: torch.tanh(c)
- exercise: lstm_step
  file: gated_cells.py
  kind: idea
  what: Takes the forget gate for the share to throw away.
  bugs:
  - old: next_c = f * c
    new: next_c = (1 - f) * c
- exercise: lstm_step
  file: gated_cells.py
  kind: crash
  what: Takes the width of x for the hidden width.
  bugs:
  - old: hid = h.shape[1]
    new: hid = x.shape[1]
- exercise: lstm_step
  file: gated_cells.py
  kind: subtle
  what: Squeezes the new hidden state, wrong when B or H is 1.
  bugs:
  - old: return nextH, next_c
    new: return nextH.squeeze(), next_c
- exercise: gru_step
  file: gated_cells.py
  kind: slip
  what: Uses b_x for both biases.
  bugs:
  - old: affine(h, W_h, b_h)
    new: affine(h, W_h, b_x)
- exercise: gru_step
  file: gated_cells.py
  kind: slip
  what: Unpacks z before r, and gates the wrong term.
  bugs:
  - old: xr, xz, xn =
    new: xz, xr, xn =
  - old: xn + reset * hn
    new: reset * xn + hn
- exercise: gru_step
  file: gated_cells.py
  kind: idea
  what: Blends with z the other way round.
  bugs:
  - old: (1 - updateGate) * cand + updateGate * h
    new: updateGate * cand + (1 - updateGate) * h
- exercise: gru_step
  file: gated_cells.py
  kind: crash
  what: Confuses split with chunk.
  bugs:
  - old: b_x).chunk(3,
    new: b_x).split(3,
- exercise: batched_lstm
  file: gated_cells.py
  kind: slip
  what: Takes the last cell from the hidden states.
  bugs:
  - old: lastC.append(all_c[
    new: lastC.append(all_h[
- exercise: batched_lstm
  file: gated_cells.py
  kind: slip
  what: Pads at the front, and swaps h and c in the call.
  bugs:
  - old: (0, 0, 0, T - L)
    new: (0, 0, T - L, 0)
  - old: x[:, step], ht, ct,
    new: x[:, step], ct, ht,
- exercise: batched_lstm
  file: gated_cells.py
  kind: idea
  what: Takes the cell state from the end of the padding.
  bugs:
  - old: all_c[n, L - 1]
    new: all_c[n, -1]
- exercise: batched_lstm
  file: gated_cells.py
  kind: crash
  what: Indexes one past the last real step, and calls tolist on a missing lengths.
  bugs:
  - old: all_h[n, L - 1]
    new: all_h[n, L]
  - old: '[T] * N if lengths is None else lengths.tolist()'
    new: lengths.tolist()
- exercise: batched_lstm
  file: gated_cells.py
  kind: subtle
  what: Pads to the longest length and not to T.
  bugs:
  - old: T - L)
    new: max(lens) - L)
- exercise: batched_lstm
  file: gated_cells.py
  kind: subtle
  what: Sorts the lengths as for packing, wrong unless they are already descending.
  bugs:
  - old: lengths.tolist()
    new: sorted(lengths.tolist(), reverse=True)
