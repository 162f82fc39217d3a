import pytest
import torch
from rnn_inputs import draw_lengths, padded_batch


def edge(*values):
    return pytest.param(*values, marks=pytest.mark.edge)


def tensors(rng, shapes, **options):
    """A random tensor for each name, to pass as keyword arguments."""
    return {name: rng.tensor(*shape, scale=0.7, **options) for name, shape in shapes.items()}


def lstm_weights(rng, D, H, **options):
    return tensors(rng, {"W_x": (D, 4 * H), "W_h": (H, 4 * H), "b": (4 * H,)}, **options)


def lstm_inputs(rng, B, D, H, **options):
    inputs = tensors(rng, {"x": (B, D), "h": (B, H), "c": (B, H)}, **options)
    return inputs | lstm_weights(rng, D, H, **options)


def gru_inputs(rng, B, D, H, **options):
    weights = {"W_x": (D, 3 * H), "W_h": (H, 3 * H), "b_x": (3 * H,), "b_h": (3 * H,)}
    return tensors(rng, {"x": (B, D), "h": (B, H)} | weights, **options)


SIZES = [(2, 3, 5), (4, 4, 4), edge(1, 2, 3), edge(3, 1, 1)]


@pytest.mark.exercise("lstm_step")
class TestLstmStep:
    @pytest.mark.example
    def test_example(self, student):
        """The docstring's example gives h = 0.588 and c = 1.112."""
        x, h, c = torch.tensor([[1.0]]), torch.tensor([[0.0]]), torch.tensor([[1.0]])
        W_x = torch.tensor([[0.0, 2.0, 0.5, 1.0]])
        h, c = student.lstm_step(x, h, c, W_x, torch.zeros(1, 4), torch.zeros(4))
        assert (round(h.item(), 3), round(c.item(), 3)) == (0.588, 1.112)

    @pytest.mark.parametrize("B, D, H", SIZES)
    def test_values(self, student, rng, reference, B, D, H):
        """The new h and c follow the LSTM's equations."""
        h, c = student.lstm_step(**lstm_inputs(rng, B, D, H))
        reference.assert_match(h=h, c=c, axes="BH")

    def test_float32(self, student, rng, reference):
        """float32 inputs give the right values in float32, for a large cell state too."""
        inputs = lstm_inputs(rng, 3, 4, 2, dtype=torch.float32)
        levels = torch.tensor([[200, -200], [-20, 20], [4, -4]])
        inputs["c"] = levels + rng.tensor(3, 2, dtype=torch.float32)
        h, c = student.lstm_step(**inputs)
        reference.assert_match(h=h, c=c, axes="BH")

    @pytest.mark.edge
    def test_float16(self, student, rng, reference):
        """float16 inputs give float16 results."""
        h, c = student.lstm_step(**lstm_inputs(rng, 2, 3, 2, dtype=torch.float16))
        reference.assert_form(h=h, c=c)

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The results are on the input's device."""
        h, c = student.lstm_step(**lstm_inputs(rng, 2, 3, 2, device=device))
        reference.assert_match(h=h, c=c, gradients=False)

    @pytest.mark.ranges(
        B=(1, 4),
        D=(1, 4),
        H=(1, 4),
        scale=(0.5, 1.5),
        extremes=[
            {"B": 130},
            {"D": 70, "H": 35, "scale": 0.2},
            {"B": 6, "D": 1, "scale": 15.0},
            {"B": 6, "D": 1, "scale": 1e4},
            {"scale": 0.0},
        ],
    )
    def test_any_input(self, student, rng, reference, B, D, H, scale):
        """Any sizes work, and x and c may be zero or very large."""
        x, c = rng.tensor(B, D, scale=scale), rng.tensor(B, H, scale=min(scale, 15))
        h, c = student.lstm_step(x, rng.tensor(B, H), c, **lstm_weights(rng, D, H))
        # The handout accepts a hand-written sigmoid for one step, and its gradient overflows.
        reference.assert_match(h=h, c=c, axes="BH", tolerance=5e-5, gradients=scale < 10)


@pytest.mark.exercise("gru_step")
class TestGruStep:
    @pytest.mark.example
    def test_example(self, student):
        """The docstring's example gives 0.570."""
        x, h = torch.tensor([[1.0]]), torch.tensor([[0.5]])
        W_x, W_h = torch.tensor([[0.0, 1.0, 0.5]]), torch.tensor([[0.0, 0.0, 2.0]])
        h = student.gru_step(x, h, W_x, W_h, torch.zeros(3), torch.zeros(3))
        assert round(h.item(), 3) == 0.570

    @pytest.mark.parametrize("B, D, H", SIZES)
    def test_values(self, student, rng, reference, B, D, H):
        """The new state follows the GRU's equations."""
        reference.assert_match(h=student.gru_step(**gru_inputs(rng, B, D, H)), axes="BH")

    def test_float32(self, student, rng, reference):
        """float32 inputs give the right values in float32."""
        h = student.gru_step(**gru_inputs(rng, 3, 4, 2, dtype=torch.float32))
        reference.assert_match(h=h, axes="BH")

    @pytest.mark.edge
    def test_float16(self, student, rng, reference):
        """float16 inputs give a float16 result."""
        reference.assert_form(h=student.gru_step(**gru_inputs(rng, 2, 3, 2, dtype=torch.float16)))

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The result is on the input's device."""
        h = student.gru_step(**gru_inputs(rng, 2, 3, 2, device=device))
        reference.assert_match(h=h, gradients=False)

    @pytest.mark.ranges(
        B=(1, 4),
        D=(1, 4),
        H=(1, 4),
        scale=(0.5, 1.5),
        extremes=[
            {"B": 130},
            {"D": 70, "H": 35, "scale": 0.2},
            {"B": 6, "D": 1, "scale": 15.0},
            {"B": 6, "D": 1, "scale": 1e4},
            {"scale": 0.0},
        ],
    )
    def test_any_input(self, student, rng, reference, B, D, H, scale):
        """Any sizes work, and x and h may be zero or very large."""
        x, h = rng.tensor(B, D, scale=scale), rng.tensor(B, H, scale=min(scale, 15))
        h = student.gru_step(**gru_inputs(rng, B, D, H) | {"x": x, "h": h})
        reference.assert_match(h=h, axes="BH", tolerance=5e-5, gradients=scale < 10)


@pytest.mark.exercise("batched_lstm")
class TestBatchedLstm:
    AXES = {"states": "BTH", "h": "BH", "c": "BH"}

    @pytest.mark.example
    def test_example(self, student):
        """In the docstring's example, the row stops after one step."""
        x = torch.tensor([[[1.0], [99.0]]])
        W_x, W_h, b = torch.tensor([[0.0, 2.0, 0.5, 1.0]]), torch.zeros(1, 4), torch.zeros(4)
        states, (h, c) = student.batched_lstm(x, W_x, W_h, b, lengths=torch.tensor([1]))
        assert states.flatten().tolist() == pytest.approx([0.166, 0.0], abs=1e-3)
        assert (round(h.item(), 3), round(c.item(), 3)) == (0.166, 0.231)

    def test_without_lengths(self, student, rng, reference):
        """Every call starts from zeros, and without lengths every step is real."""
        weights = lstm_weights(rng, 3, 4)
        with torch.no_grad():
            student.batched_lstm(rng.tensor(2, 1, 3), **weights)
        x = rng.tensor(2, 5, 3)
        x[0, 2] = 0  # A real step may be all zeros.
        states, (h, c) = student.batched_lstm(x, **weights)
        reference.assert_match(states=states, h=h, c=c, axes=self.AXES)

    @pytest.mark.edge
    def test_long_sequence(self, student, rng, reference):
        """With the forget gate open, the gradient reaches back through 40 steps."""
        W_x, W_h = rng.tensor(1, 4, scale=0.05, shift=0.3), rng.tensor(1, 4, scale=0.02)
        b = torch.tensor([0.0, 4.0, 0.0, 0.0], dtype=torch.float64)
        states, (h, c) = student.batched_lstm(rng.tensor(1, 40, 1), W_x, W_h, b)
        reference.assert_match(states=states, h=h, c=c, axes=self.AXES, tolerance=1e-4)

    @pytest.mark.parametrize(
        "lengths, T, D, H",
        [([2, 1, 4], 4, 5, 2), ([2, 3, 1], 3, 3, 3), edge([2], 3, 1, 2), edge([1, 1], 1, 3, 1)],
        ids=["different-sizes", "equal-sizes", "one-row", "one-step"],
    )
    def test_padding(self, student, rng, reference, lengths, T, D, H):
        """Each row stops at its own length, for h and for c."""
        x, lengths = padded_batch(rng, lengths, T, D)
        states, (h, c) = student.batched_lstm(x=x, lengths=lengths, **lstm_weights(rng, D, H))
        reference.assert_match(states=states, h=h, c=c, axes=self.AXES, padded=lengths < T)

    @pytest.mark.edge
    def test_junk_in_float32(self, student, rng, reference):
        """Large junk has no effect, and states has T steps even if no row is that long."""
        x, lengths = padded_batch(rng, [3, 1, 4, 3], 5, 2, junk=1e4, dtype=torch.float32)
        weights = lstm_weights(rng, 2, 3, dtype=torch.float32)
        states, (h, c) = student.batched_lstm(x, lengths=lengths, **weights)
        reference.assert_match(states=states, h=h, c=c, axes=self.AXES)

    @pytest.mark.edge
    def test_float16(self, student, rng, reference):
        """float16 inputs give float16 results."""
        x, lengths = padded_batch(rng, [1, 2], 2, 3, dtype=torch.float16)
        weights = lstm_weights(rng, 3, 2, dtype=torch.float16)
        states, (h, c) = student.batched_lstm(x, **weights)
        reference.assert_form(states=states, h=h, c=c)
        states, (h, c) = student.batched_lstm(x, lengths=lengths, **weights)
        reference.assert_form(states=states, h=h, c=c)

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """Every tensor is made on x's device, with or without lengths."""
        x, lengths = padded_batch(rng, [1, 2], 2, 3, device=device)
        weights = lstm_weights(rng, 3, 2, device=device)
        states, (h, c) = student.batched_lstm(x, **weights)
        reference.assert_match(states=states, h=h, c=c, gradients=False)
        states, (h, c) = student.batched_lstm(x, lengths=lengths, **weights)
        reference.assert_match(states=states, h=h, c=c, gradients=False)

    @pytest.mark.ranges(
        B=(1, 4),
        T=(1, 3),
        D=(1, 3),
        H=(1, 3),
        padded=[False, True],
        extremes=[{"B": 1, "T": 68, "H": 1, "padded": True}, {"B": 35, "H": 9, "padded": True}],
    )
    def test_any_input(self, student, rng, reference, B, T, D, H, padded):
        """Any sizes work, with or without lengths."""
        x, lengths = rng.tensor(B, T, D), draw_lengths(rng, B, T) if padded else None
        states, (h, c) = student.batched_lstm(x, lengths=lengths, **lstm_weights(rng, D, H))
        reference.assert_match(states=states, h=h, c=c, axes=self.AXES, tolerance=1e-4)

    @pytest.mark.edge
    @torch.no_grad()
    def test_large_cell_state(self, student, rng, reference):
        """The cell state may grow step after step, and real inputs may be large."""
        W_x, W_h = rng.tensor(1, 4, scale=1e-5, shift=1e-3), rng.tensor(1, 4, scale=0.1)
        x, b = rng.tensor(1, 60, 1, scale=100, shift=5e3), rng.tensor(4, scale=0.1, shift=3)
        _, (h, c) = student.batched_lstm(x, W_x, W_h, b)
        reference.assert_match(h=h, c=c, tolerance=1e-4)

    @pytest.mark.edge
    @torch.no_grad()
    def test_long_in_low_precision(self, student, rng, reference):
        """Every step of a long sequence is real, also in a dtype with few digits."""
        x = rng.tensor(1, 257, 1, scale=0.1, shift=1, dtype=torch.bfloat16)  # bfloat16 has no 257.
        W_x = x.new_tensor([[1.0, -1.0, 1.0, 1.0]])
        states, _ = student.batched_lstm(x, W_x, W_x / 4, x.new_zeros(4))
        reference.assert_match(last_states=states[:, -3:], tolerance=0.03)
