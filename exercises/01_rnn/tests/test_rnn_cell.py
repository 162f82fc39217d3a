import numpy as np
import pytest
import torch
from rnn_inputs import draw_lengths, numbers, padded_batch


def edge(*values):
    return pytest.param(*values, marks=pytest.mark.edge)


@pytest.mark.exercise("scalar_rnn")
class TestScalarRnn:
    @pytest.mark.example
    def test_example(self, student):
        """The worked example gives h = 0.462, 0.551, -0.059."""
        states = student.scalar_rnn([1.0, 0.5, -1.0], 0.5, 0.8)
        assert [round(h, 3) for h in states] == [0.462, 0.551, -0.059]

    @pytest.mark.parametrize("T", [4, 12])
    def test_from_zero(self, student, rng, reference, T):
        """Without h0, the first step starts from 0."""
        states = student.scalar_rnn(numbers(rng, T), rng.uniform(1.2, 1.8), rng.uniform(0.5, 0.9))
        reference.assert_match(states=states, axes="T")

    @pytest.mark.parametrize("T, sign", [(1, 1), (5, -1)])
    def test_from_h0(self, student, rng, reference, T, sign):
        """The first step starts from h0, and weights may be negative."""
        w_x, w_h, h0 = (sign * value for value in numbers(rng, 3, 0.4, 0.9))
        states = student.scalar_rnn(xs=numbers(rng, T), w_x=w_x, w_h=w_h, h0=h0)
        reference.assert_match(states=states, axes="T")

    def test_zero_input(self, student, rng, reference):
        """An input of 0 is a step like any other."""
        xs = [rng.uniform(2, 3), 0.0, 0.0, rng.uniform(-3, -2)]
        states = student.scalar_rnn(xs, rng.uniform(0.5, 0.9), rng.uniform(1.2, 1.5), -1.5)
        reference.assert_match(states=states, axes="T")

    def test_second_call(self, student, rng, reference):
        """A call remembers nothing of the call before it."""
        w_x, w_h = numbers(rng, 2, 0.5, 0.9)
        student.scalar_rnn(numbers(rng, 3, 0.5, 1.0), w_x, w_h)
        reference.assert_match(states=student.scalar_rnn(numbers(rng, 3), w_x, w_h), axes="T")

    @pytest.mark.edge
    def test_no_input(self, student, reference):
        """An empty list of inputs gives an empty list of states."""
        reference.assert_match(states=student.scalar_rnn([], 0.5, 0.8, 0.3))

    @pytest.mark.ranges(
        T=(1, 8),
        w_x=[0.5, -1.5],
        w_h=[0.8, -0.6],
        h0=[0.0, 0.5, -2.0],
        reach=(1.0, 3.0),
        extremes=[
            {"T": 300},
            {"w_x": 0.0, "h0": 0.5},
            {"w_h": 0.0, "h0": 0.5},
            {"T": 4, "w_x": 10.0, "w_h": -10.0, "h0": 10.0, "reach": 10.0},
            {"T": 8, "w_x": 0.1, "w_h": 0.1, "h0": -10.0, "reach": 10.0},
            {"T": 3, "w_x": -0.01, "w_h": 8.0},
            {"T": 6, "w_x": -10.0, "reach": 0.1},
        ],
    )
    def test_any_input(self, student, rng, reference, T, w_x, w_h, h0, reach):
        """Any length works, with any numbers between -10 and 10."""
        states = student.scalar_rnn(numbers(rng, T, -reach, reach), w_x, w_h, h0)
        reference.assert_match(states=states, axes="T")

    @pytest.mark.edge
    def test_tiny_states(self, student, rng, reference):
        """States very near 0 are not rounded away."""
        states = student.scalar_rnn(numbers(rng, 3, 1e-9, 2e-9), 0.5, 0.8)
        reference.assert_match(states=states, relative=True, tolerance=1e-3)

    @pytest.mark.edge
    def test_repeated_input(self, student, rng, reference):
        """Every step has its own state, even when the inputs and the states stop changing."""
        xs = [0.0] * 2 + [rng.uniform(2, 3)] * 14 + [-1.0, 0.0, 0.0]
        reference.assert_match(states=student.scalar_rnn(xs, 1.5, 0.5), axes="T")


@pytest.mark.exercise("memory_left")
class TestMemoryLeft:
    @pytest.mark.example
    def test_example(self, student):
        """Ten halvings leave 0.5 ** 10 of the signal."""
        assert student.memory_left(0.5, 10) == pytest.approx(0.0009765625)

    @pytest.mark.parametrize(
        "low, high", [(0.3, 0.45), (0.8, 0.95), (1.1, 1.5)], ids=["fast", "slow", "growing"]
    )
    def test_values(self, student, rng, reference, low, high):
        """The signal is multiplied by decay once for each step."""
        decay = rng.uniform(low, high)
        for steps in (rng.integer(3, 9), rng.integer(30, 50)):
            reference.assert_match(left=student.memory_left(decay, steps=steps), relative=True)

    def test_few_steps(self, student, rng, reference):
        """Zero steps, one step and two steps follow the same rule."""
        decay = rng.uniform(0.6, 0.9)
        for steps in (0, 1, 2):
            reference.assert_match(left=student.memory_left(decay=decay, steps=steps))

    @pytest.mark.edge
    def test_unusual_decay(self, student, rng, reference):
        """decay may be negative or zero."""
        for decay, steps in [(rng.uniform(-0.9, -0.6), 3), (0.0, 4), (0.0, 0)]:
            reference.assert_match(left=student.memory_left(decay, steps))

    @pytest.mark.ranges(
        size=(0.5, 2.0),
        sign=[1, -1],
        steps=(0, 12),
        extremes=[
            {"size": 0.5, "steps": 110},
            {"size": 3.0, "sign": -1, "steps": 61},
            {"size": 1.0, "sign": -1, "steps": 7},
            {"size": 1.0, "sign": -1, "steps": 8},
            {"size": 1 - 2**-12, "steps": 600},
            {"size": 1e-14, "steps": 2},
            {"size": 1e6, "steps": 2},
            {"size": 0.0, "steps": 1},
        ],
    )
    def test_any_input(self, student, reference, size, sign, steps):
        """Any decay and any number of steps work, however small or large the result is."""
        left = student.memory_left(sign * size, steps)
        reference.assert_match(left=left, relative=True, tolerance=1e-4)


@pytest.mark.exercise("rnn_step")
class TestRnnStep:
    @pytest.mark.example
    def test_example(self, student):
        """The docstring's example gives 0.462 and -0.291."""
        W_x, W_h = np.array([[0.5, -0.5]]), np.array([[0.0, 1.0], [0.0, 0.0]])
        h = student.rnn_step(np.array([1.0]), np.array([0.2, 0.0]), W_x, W_h)
        assert h.tolist() == pytest.approx([0.462, -0.291], abs=1e-3)

    @pytest.mark.parametrize("D, H", [(3, 5), (6, 2), (4, 4), edge(1, 3), edge(3, 1)])
    def test_values(self, student, rng, reference, D, H):
        """The new state mixes the input and the old state."""
        W_x, W_h = rng.array(D, H, scale=0.5), rng.array(H, H, scale=0.5)
        h = student.rnn_step(x=rng.array(D), h=rng.array(H), W_x=W_x, W_h=W_h)
        reference.assert_match(h=h, axes="H")

    @pytest.mark.ranges(
        D=(1, 6),
        H=(1, 6),
        scale=(0.5, 1.5),
        extremes=[
            {"D": 300, "scale": 0.1},
            {"H": 130},
            {"D": 1, "H": 12, "scale": 1e4},
            {"H": 4, "scale": 0.0},
        ],
    )
    def test_any_input(self, student, rng, reference, D, H, scale):
        """Any sizes work, and the input may be zero or very large."""
        x, h = rng.array(D, scale=scale), rng.array(H)
        W_x, W_h = rng.array(D, H, scale=0.5), rng.array(H, H, scale=0.2)
        reference.assert_match(h=student.rnn_step(x, h, W_x, W_h), axes="H")


@pytest.mark.exercise("rnn_forward")
class TestRnnForward:
    @pytest.mark.example
    def test_example(self, student):
        """With D = H = 1 the states are those of scalar_rnn."""
        xs = np.array([[1.0], [0.5], [-1.0]])
        states = student.rnn_forward(xs, np.array([[0.5]]), np.array([[0.8]]))
        assert states[:, 0].tolist() == pytest.approx([0.462, 0.551, -0.059], abs=1e-3)

    @pytest.mark.parametrize("T, D, H", [(5, 3, 4), (3, 3, 3), edge(4, 2, 1)])
    def test_from_zeros(self, student, rng, reference, T, D, H):
        """Without h0, every call starts from zeros."""
        W_x, W_h = rng.array(D, H, scale=0.5), rng.array(H, H, scale=0.5)
        student.rnn_forward(rng.array(T, D), W_x, W_h)
        reference.assert_match(states=student.rnn_forward(rng.array(T, D), W_x, W_h), axes="TH")

    @pytest.mark.parametrize("T, D, H", [(4, 5, 2), (3, 3, 3), edge(1, 2, 3), edge(3, 1, 2)])
    def test_from_h0(self, student, rng, reference, T, D, H):
        """The first step starts from h0, which is not part of the result."""
        W_x, W_h = rng.array(D, H, scale=0.5), rng.array(H, H, scale=0.5)
        states = student.rnn_forward(xs=rng.array(T, D), W_x=W_x, W_h=W_h, h0=rng.array(H))
        reference.assert_match(states=states, axes="TH")

    def test_zeros_in_the_input(self, student, rng, reference):
        """A step of xs may be all zeros, and so may a part of h0."""
        xs, h0 = rng.array(3, 2), np.array([rng.uniform(0.5, 0.9), 0.0])
        xs[1] = 0
        W_x, W_h = rng.array(2, 2, scale=0.3), np.eye(2) + rng.array(2, 2, scale=0.1)
        reference.assert_match(states=student.rnn_forward(xs, W_x, W_h, h0), axes="TH")

    @pytest.mark.ranges(
        T=(1, 6),
        D=(1, 4),
        H=(1, 4),
        with_h0=[False, True],
        scale=(0.5, 1.5),
        extremes=[
            {"T": 530},
            {"D": 130, "H": 70, "scale": 0.1},
            {"T": 6, "D": 1, "scale": 1e4},
            {"T": 30, "with_h0": True, "scale": 0.0},
        ],
    )
    def test_any_input(self, student, rng, reference, T, D, H, with_h0, scale):
        """Any sizes and any scale of input work, with or without h0."""
        W_x, W_h = rng.array(D, H, scale=0.5), rng.array(H, H, scale=0.5 if T * H < 25 else 0.1)
        h0 = rng.array(H) if with_h0 else None
        states = student.rnn_forward(rng.array(T, D, scale=scale), W_x, W_h, h0)
        reference.assert_match(states=states, axes="TH")


def rnn_weights(rng, D, H, **options):
    return rng.tensor(D, H, scale=0.5, **options), rng.tensor(H, H, scale=0.5, **options)


@pytest.mark.exercise("batched_rnn")
class TestBatchedRnn:
    AXES = {"states": "BTH", "last": "BH"}

    @pytest.mark.example
    def test_example(self, student):
        """In the docstring's example, the second row stops after one step."""
        x = torch.tensor([[[1.0], [0.5]], [[1.0], [99.0]]])
        W_x, W_h = torch.tensor([[0.5]]), torch.tensor([[0.8]])
        states, last = student.batched_rnn(x, W_x, W_h, lengths=torch.tensor([2, 1]))
        assert states.flatten().tolist() == pytest.approx([0.462, 0.551, 0.462, 0], abs=1e-3)
        assert last.flatten().tolist() == pytest.approx([0.551, 0.462], abs=1e-3)

    def test_defaults(self, student, rng, reference):
        """Without h0 and lengths, every call starts from zeros and every step is real."""
        W_x, W_h = rnn_weights(rng, 3, 4)
        with torch.no_grad():
            student.batched_rnn(rng.tensor(2, 2, 3), W_x, W_h)
        x = rng.tensor(2, 5, 3)
        x[0, 2] = 0  # A real step may be all zeros.
        states, last = student.batched_rnn(x, W_x, W_h)
        reference.assert_match(states=states, last=last, axes=self.AXES)

    def test_from_h0(self, student, rng, reference):
        """Each row starts from its own row of h0."""
        W_x, W_h = rnn_weights(rng, 3, 3)
        h0 = rng.tensor(3, 3)
        h0[0, 0] = 0
        states, last = student.batched_rnn(rng.tensor(3, 3, 3), W_x, W_h, h0)
        reference.assert_match(states=states, last=last, axes=self.AXES)

    @pytest.mark.edge
    def test_long_sequence(self, student, rng, reference):
        """The gradient reaches back through 40 steps, and real inputs may be large."""
        x, W_x = rng.tensor(1, 40, 1, scale=30), rng.tensor(1, 1, scale=1e-4, shift=1e-3)
        states, last = student.batched_rnn(x, W_x, rng.tensor(1, 1, scale=0.003, shift=0.98))
        reference.assert_match(states=states, last=last, axes=self.AXES, tolerance=1e-4)

    @pytest.mark.parametrize(
        "lengths, T, D, H",
        [([2, 1, 5], 5, 2, 4), ([2, 3, 1], 3, 3, 3), edge([2], 4, 1, 3), edge([1, 1], 1, 3, 1)],
        ids=["different-sizes", "equal-sizes", "one-row", "one-step"],
    )
    def test_padding(self, student, rng, reference, lengths, T, D, H):
        """Each row stops at its own length."""
        x, lengths = padded_batch(rng, lengths, T, D)
        W_x, W_h = rnn_weights(rng, D, H)
        h0 = rng.tensor(len(x), H)
        states, last = student.batched_rnn(x=x, W_x=W_x, W_h=W_h, h0=h0, lengths=lengths)
        reference.assert_match(states=states, last=last, axes=self.AXES, padded=lengths < T)

    @pytest.mark.edge
    def test_junk_in_float32(self, student, rng, reference):
        """Large junk has no effect, and states has T steps even if no row is that long."""
        x, lengths = padded_batch(rng, [3, 1, 4, 3], 6, 2, junk=1e4, dtype=torch.float32)
        W_x, W_h = rnn_weights(rng, 2, 3, dtype=torch.float32)
        states, last = student.batched_rnn(x, W_x, W_h, lengths=lengths)
        reference.assert_match(states=states, last=last, axes=self.AXES)

    @pytest.mark.edge
    def test_float16(self, student, rng, reference):
        """float16 inputs give float16 results."""
        x, lengths = padded_batch(rng, [1, 3], 3, 2, dtype=torch.float16)
        W_x, W_h = rnn_weights(rng, 2, 4, dtype=torch.float16)
        states, last = student.batched_rnn(x, W_x, W_h)
        reference.assert_form(states=states, last=last)
        states, last = student.batched_rnn(x, W_x, W_h, lengths=lengths)
        reference.assert_form(states=states, last=last)

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """Every tensor is made on x's device, with or without h0 and lengths."""
        x, lengths = padded_batch(rng, [1, 3], 3, 2, device=device)
        W_x, W_h = rnn_weights(rng, 2, 4, device=device)
        states, last = student.batched_rnn(x, W_x, W_h)
        reference.assert_match(states=states, last=last, gradients=False)
        states, last = student.batched_rnn(x, W_x, W_h, rng.tensor(2, 4, device=device), lengths)
        reference.assert_match(states=states, last=last, gradients=False)

    @pytest.mark.ranges(
        B=(1, 4),
        T=(1, 4),
        D=(1, 4),
        H=(1, 4),
        with_h0=[False, True],
        padded=[False, True],
        extremes=[
            {"B": 1, "T": 70, "padded": True},
            {"B": 70, "with_h0": True, "padded": True},
            {"D": 70, "H": 40},
        ],
    )
    def test_any_input(self, student, rng, reference, B, T, D, H, with_h0, padded):
        """Any sizes work, with or without h0 and lengths."""
        W_x, W_h = rng.tensor(D, H, scale=0.5), rng.tensor(H, H, scale=0.2)
        h0 = rng.tensor(B, H) if with_h0 else None
        lengths = draw_lengths(rng, B, T) if padded else None
        states, last = student.batched_rnn(rng.tensor(B, T, D), W_x, W_h, h0, lengths)
        reference.assert_match(states=states, last=last, axes=self.AXES, tolerance=1e-4)

    @pytest.mark.edge
    @torch.no_grad()
    def test_long_in_low_precision(self, student, rng, reference):
        """Every step of a long sequence is real, also in a dtype with few digits."""
        x = rng.tensor(1, 257, 1, scale=0.1, shift=1, dtype=torch.bfloat16)  # bfloat16 has no 257.
        states, _ = student.batched_rnn(x, x.new_full((1, 1), 1.0), x.new_full((1, 1), 0.25))
        reference.assert_match(last_states=states[:, -3:], tolerance=0.03)
