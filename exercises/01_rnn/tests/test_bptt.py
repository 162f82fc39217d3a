import numpy as np
import pytest
from rnn_inputs import numbers


def edge(*values):
    return pytest.param(*values, marks=pytest.mark.edge)


@pytest.mark.exercise("rnn_backward")
class TestRnnBackward:
    @pytest.mark.example
    def test_example(self, student):
        """The docstring's example sends a gradient on the last state back through two steps."""
        xs, W_x, W_h = np.array([[1.0], [0.5]]), np.array([[0.5]]), np.array([[0.8]])
        grads = student.rnn_backward(xs, W_x, W_h, np.zeros(1), np.array([[0.0], [1.0]]))
        entries = np.concatenate([np.ravel(grad) for grad in grads]).tolist()
        assert entries == pytest.approx([0.219, 0.348, 0.786, 0.322, 0.351], abs=1e-3)

    @pytest.mark.parametrize(
        "T, D, H", [(7, 2, 4), (3, 3, 3), edge(1, 3, 2), edge(4, 1, 3), edge(3, 2, 1)]
    )
    def test_loss_on_every_step(self, student, rng, reference, T, D, H):
        """All four gradients are right when the loss reads every state."""
        W_x, W_h = rng.array(D, H, scale=0.5), rng.array(H, H, scale=0.5)
        d_xs, d_W_x, d_W_h, d_h0 = student.rnn_backward(
            rng.array(T, D), W_x, W_h, rng.array(H, scale=0.5), rng.array(T, H, scale=3)
        )
        reference.assert_match(d_xs=d_xs, d_W_x=d_W_x, d_W_h=d_W_h, d_h0=d_h0)

    def test_loss_on_last_step(self, student, rng, reference):
        """A gradient on the last state alone reaches every earlier step."""
        W_x, W_h = rng.array(3, 2, scale=0.2), np.eye(2) + rng.array(2, 2, scale=0.1)
        d_states = np.zeros((12, 2))
        d_states[-1] = rng.array(2, shift=20)
        d_xs, d_W_x, d_W_h, d_h0 = student.rnn_backward(
            xs=rng.array(12, 3), W_x=W_x, W_h=W_h, h0=rng.array(2, scale=0.3), d_states=d_states
        )
        reference.assert_match(d_xs=d_xs, d_W_x=d_W_x, d_W_h=d_W_h, d_h0=d_h0)

    @pytest.mark.edge
    def test_long_sequence(self, student, rng, reference):
        """The gradient goes all the way back, through 70 steps."""
        W_x, W_h = rng.array(1, 1, scale=0.1, shift=1), rng.array(1, 1, scale=0.003, shift=0.98)
        xs, d_states = rng.array(70, 1, scale=0.02), rng.array(70, 1, scale=0.2, shift=1)
        d_xs, d_W_x, d_W_h, d_h0 = student.rnn_backward(xs, W_x, W_h, np.array([0.05]), d_states)
        reference.assert_match(d_xs=d_xs, d_W_x=d_W_x, d_W_h=d_W_h, d_h0=d_h0, tolerance=1e-4)

    @pytest.mark.ranges(
        T=(1, 6),
        D=(1, 4),
        H=(1, 4),
        scale=(0.5, 1.5),
        extremes=[{"T": 135}, {"D": 70, "H": 40}, {"T": 5, "scale": 1e7}, {"T": 5, "scale": 1e-12}],
    )
    def test_any_input(self, student, rng, reference, T, D, H, scale):
        """Any sizes work, and d_states may be tiny or huge."""
        W_x, W_h = rng.array(D, H, scale=0.3), rng.array(H, H, scale=0.2)
        d_xs, d_W_x, d_W_h, d_h0 = student.rnn_backward(
            rng.array(T, D), W_x, W_h, rng.array(H), rng.array(T, H, scale=scale)
        )
        reference.assert_match(
            d_xs=d_xs, d_W_x=d_W_x, d_W_h=d_W_h, d_h0=d_h0, tolerance=1e-4 * min(scale, 1)
        )

    @pytest.mark.edge
    def test_flat_and_zero_states(self, student, rng, reference):
        """The gradients are right where a state is 0, and where it is almost 1 or -1."""
        xs = np.array([[0.0], [3.0], [0.5], [-30.0], [0.2]])
        W_x, W_h = rng.array(1, 2, scale=0.05, shift=1), rng.array(2, 2, scale=0.1)
        d_xs, d_W_x, d_W_h, d_h0 = student.rnn_backward(xs, W_x, W_h, np.zeros(2), rng.array(5, 2))
        reference.assert_match(d_xs=d_xs, d_W_x=d_W_x, d_W_h=d_W_h, d_h0=d_h0)


@pytest.mark.exercise("gradient_decay")
class TestGradientDecay:
    @pytest.mark.example
    def test_example(self, student):
        """The docstring's example gives 0.629, 0.351 and 0.279."""
        slopes = student.gradient_decay([1.0, 0.5, -1.0], 0.5, 0.8)
        assert [round(slope, 3) for slope in slopes] == [0.629, 0.351, 0.279]

    @pytest.mark.parametrize("T, sign", [(1, 1), (2, 1), (5, -1)])
    def test_from_h0(self, student, rng, reference, T, sign):
        """The derivatives depend on h0, and keep their sign."""
        w_x, w_h, h0 = (sign * value for value in numbers(rng, 3, 0.5, 0.9))
        slopes = student.gradient_decay(xs=numbers(rng, T), w_x=w_x, w_h=w_h, h0=h0)
        reference.assert_match(slopes=slopes, axes="T")

    def test_vanishing(self, student, rng, reference):
        """With a small w_h the derivatives fade, and even the tiny ones are right."""
        w_x, w_h = rng.uniform(0.3, 0.4), rng.uniform(0.4, 0.5)
        slopes = student.gradient_decay(numbers(rng, 10), w_x, w_h)
        reference.assert_match(slopes=slopes, axes="T", relative=True, tolerance=1e-3)

    @pytest.mark.edge
    def test_almost_vanished(self, student, rng, reference):
        """After many steps the derivatives are far below 1e-15, but they are not 0."""
        w_x, w_h = rng.uniform(0.3, 0.4), rng.uniform(0.25, 0.3)
        slopes = student.gradient_decay(numbers(rng, 36), w_x, w_h)
        reference.assert_match(last_slopes=slopes[-2:], relative=True, tolerance=1e-3)

    def test_exploding(self, student, rng, reference):
        """With a large w_h and states near 0 the derivatives grow."""
        xs = numbers(rng, 6, 0.0, 0.02)
        slopes = student.gradient_decay(xs, rng.uniform(0.5, 0.9), rng.uniform(1.3, 1.6))
        reference.assert_match(slopes=slopes, axes="T")

    @pytest.mark.edge
    def test_no_memory(self, student, rng, reference):
        """With w_h = 0, no state depends on h0."""
        reference.assert_match(slopes=student.gradient_decay(numbers(rng, 2), 0.5, 0.0, 0.3))

    @pytest.mark.edge
    def test_no_input(self, student, reference):
        """An empty list of inputs gives an empty list of derivatives."""
        reference.assert_match(slopes=student.gradient_decay([], 0.5, 0.8))

    @pytest.mark.ranges(
        T=(1, 8),
        w_x=[0.5, -1.0],
        w_h=[0.8, -0.5, 1.2],
        h0=[0.0, 0.5, -1.5],
        extremes=[
            {"T": 300, "w_x": 0.01, "w_h": 1.0},
            {"T": 28, "w_x": 0.1, "w_h": -0.125},
            {"T": 71, "w_x": 0.0, "w_h": -2.0},
            {"T": 1, "w_x": 0.1, "w_h": 0.5, "h0": 7.0},
            {"T": 2, "w_h": 1e-10},
        ],
    )
    def test_any_input(self, student, rng, reference, T, w_x, w_h, h0):
        """Any length works, however far the derivatives fade or grow."""
        slopes = student.gradient_decay(numbers(rng, T), w_x, w_h, h0)
        reference.assert_match(slopes=slopes, axes="T", relative=True, tolerance=1e-3)

    @pytest.mark.edge
    def test_flat_state(self, student, rng, reference):
        """After a state of 1 or -1, nothing depends on h0, and the list still goes on."""
        xs = [rng.uniform(0.05, 0.1), 0.0, -10.0, 0.1, 0.2]
        reference.assert_match(slopes=student.gradient_decay(xs, 5.0, 0.8), axes="T")


def with_norm(arrays, norm):
    """Rescale the arrays, so that a test decides on which side of max_norm they lie."""
    size = np.linalg.norm(np.concatenate([array.ravel() for array in arrays]))
    return [array * (norm / size) for array in arrays]


@pytest.mark.exercise("clip_by_global_norm")
class TestClipByGlobalNorm:
    @pytest.mark.example
    def test_example(self, student):
        """Gradients of norm 5 are scaled to norm 1."""
        clipped, norm = student.clip_by_global_norm([np.array([3.0]), np.array([0.0, 4.0])], 1.0)
        assert np.concatenate(clipped).tolist() == pytest.approx([0.6, 0.0, 0.8], abs=1e-3)
        assert norm == pytest.approx(5.0)

    @pytest.mark.parametrize(
        "shapes",
        [[(3, 4), (5,), (2, 3, 2)], [(3, 3), (3, 3)], [(4,)], [(1, 1), (1,)]],
        ids=["different-shapes", "equal-shapes", "one-array", "single-entries"],
    )
    def test_above_the_limit(self, student, rng, reference, shapes):
        """All the arrays are scaled by one factor, and the norm before clipping is returned."""
        grads = [rng.array(*shape, scale=3**index) for index, shape in enumerate(shapes)]
        grads = with_norm(grads, rng.uniform(10, 20))
        clipped, norm = student.clip_by_global_norm(grads=grads, max_norm=rng.uniform(2, 3))
        reference.assert_match(clipped=clipped, norm=norm)

    @pytest.mark.parametrize("limit", [0.05, 4.0])
    def test_near_the_limit(self, student, rng, reference, limit):
        """Gradients just above max_norm are scaled, and those just below it are left alone."""
        grads, max_norm = [rng.array(2, 3), rng.array(4)], limit * rng.uniform(1, 2)
        for share in (1.05, 0.95):
            clipped, norm = student.clip_by_global_norm(
                with_norm(grads, share * max_norm), max_norm
            )
            reference.assert_match(clipped=clipped, norm=norm)

    @pytest.mark.edge
    def test_zero_gradients(self, student, reference):
        """Gradients that are all zero stay zero."""
        clipped, norm = student.clip_by_global_norm([np.zeros((2, 3)), np.zeros(2)], 1.0)
        reference.assert_match(clipped=clipped, norm=norm)

    @pytest.mark.ranges(
        count=(1, 4),
        rank=(1, 4),
        size=(1, 2),
        scale=(0.1, 1.9),
        max_norm=[1.0, 0.25, 6.0],
        extremes=[
            {"count": 20},
            {"rank": 1, "size": 4200},
            {"scale": 1e-12},
            {"scale": 1e12},
            {"scale": 1e5, "max_norm": 1e4},
            {"scale": 1e3, "max_norm": 1e6},
            {"max_norm": 1e-3},
        ],
    )
    def test_any_input(self, student, rng, reference, count, rank, size, scale, max_norm):
        """Any number of arrays of any shapes works, with tiny or huge entries."""
        grads = [rng.array(size + i % 3, *[size] * (rank - 1), scale=scale) for i in range(count)]
        clipped, norm = student.clip_by_global_norm(grads, max_norm)
        reference.assert_match(norm=norm, relative=True)
        reference.assert_match(clipped=clipped, tolerance=2e-5 * min(10 * scale, 1))

    @pytest.mark.edge
    def test_one_zero_array(self, student, rng, reference):
        """An array of zeros keeps its place, and a norm a hair above max_norm is clipped."""
        grads = with_norm([rng.array(3), np.zeros((2, 2)), rng.array(3, 2).T], 8.004)
        clipped, norm = student.clip_by_global_norm(grads, 8)
        reference.assert_match(clipped=clipped, norm=norm)
