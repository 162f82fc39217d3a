"""Tests of positional.py. `reference.assert_match` compares values, then gradients."""

import pytest
import torch


def edge(*values):
    return pytest.param(*values, marks=pytest.mark.edge)


def scattered_positions(rng, T, device=None):
    """T positions above 0, with gaps between them and out of order."""
    positions = [4 * t + rng.integer(2, 4) for t in range(T)]
    return torch.tensor(positions[1:] + positions[:1]).to(device)


def angle_tolerance(position):
    """Angles in float32 lose precision as the position grows."""
    return 2e-5 + 3e-7 * position


@pytest.mark.exercise("sinusoidal_encoding")
class TestSinusoidalEncoding:
    @pytest.mark.example
    def test_example(self, student):
        """Position 0 is 0, 1, 0, 1 and position 1 is 0.84, 0.54, 0.01, 1.00."""
        assert student.sinusoidal_encoding(2, 4).tolist() == [
            pytest.approx([0.0, 1.0, 0.0, 1.0], abs=0.005),
            pytest.approx([0.84, 0.54, 0.01, 1.0], abs=0.005),
        ]

    def test_square_table(self, student, rng, reference):
        """Sines and cosines take turns, and each pair turns more slowly than the one before."""
        size = 2 * rng.integer(3, 5)
        reference.assert_match(table=student.sinusoidal_encoding(size, size))

    @pytest.mark.edge
    def test_any_size(self, student, rng, reference):
        """The table has a row for each position, and may be a single row or a single pair."""
        n_positions = 2 * rng.integer(3, 6) + 1
        reference.assert_match(
            table=student.sinusoidal_encoding(n_positions=n_positions, d_model=6),
            table_of_one_pair=student.sinusoidal_encoding(n_positions, 2),
            table_of_one_position=student.sinusoidal_encoding(1, 2 * rng.integer(2, 5)),
        )

    def test_frequencies(self, student, rng, reference):
        """The pairs turn at exactly the stated speeds, which shows after a hundred positions."""
        table = student.sinusoidal_encoding(rng.integer(100, 110), 8)
        reference.assert_match(last_rows=table[-3:])

    @pytest.mark.edge
    def test_long_table(self, student, rng, reference):
        """The table is right at positions in the thousands."""
        table = student.sinusoidal_encoding(rng.integer(2100, 2200), 4)
        reference.assert_match(last_rows=table[-3:], tolerance=5e-4)

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The table is on the device that was asked for."""
        n_positions = rng.integer(3, 7)
        reference.assert_match(
            table=student.sinusoidal_encoding(n_positions, 4, device=device),
            table_on_the_default_device=student.sinusoidal_encoding(n_positions, 4),
        )

    @pytest.mark.ranges(
        n_positions=(1, 9),
        pairs=(1, 7),
        extremes=[
            {"n_positions": 10100, "pairs": 1},
            {"n_positions": 300, "pairs": 5},
            {"n_positions": 4, "pairs": 550},
        ],
    )
    def test_any_input(self, student, reference, n_positions, pairs):
        """A table of any length and any even width is right in every entry."""
        table = student.sinusoidal_encoding(n_positions, 2 * pairs)
        reference.assert_match(table=table, tolerance=angle_tolerance(n_positions))


@pytest.mark.exercise("apply_rope")
class TestApplyRope:
    @pytest.mark.example
    def test_example(self, student):
        """At position 1 with base 100, the two pairs turn by 1 and 0.1 radians."""
        x = torch.tensor([[[[1.0, 0.0, 0.0, 2.0]]]])
        rotated = student.apply_rope(x, torch.tensor([1]), base=100.0)
        assert rotated.tolist() == [[[pytest.approx([0.54, 0.84, -0.2, 1.99], abs=0.005)]]]

    def test_positions_from_zero(self, student, rng, reference):
        """Each pair of neighbours turns by its own angle, the same in every head."""
        rotated = student.apply_rope(rng.tensor(1, 4, 4, 4), torch.arange(4))
        reference.assert_match(rotated=rotated)

    @pytest.mark.parametrize("B, N, T, d", [(2, 3, 4, 6), edge(1, 1, 1, 2)])
    def test_given_positions(self, student, rng, reference, B, N, T, d):
        """The angles come from positions, whatever it holds."""
        x = rng.tensor(B, T, N, d).transpose(1, 2)  # Not contiguous in memory.
        reference.assert_match(rotated=student.apply_rope(x, scattered_positions(rng, T)))

    def test_base(self, student, rng, reference):
        """Each call uses its own base and positions."""
        x, positions = rng.tensor(1, 2, 2, 4), scattered_positions(rng, 2)
        reference.assert_match(
            rotated=student.apply_rope(x, positions, rng.uniform(20, 200)),
            rotated_in_a_second_call=student.apply_rope(x=x, positions=positions + 3, base=500),
        )

    def test_float32(self, student, rng, reference):
        """A float32 input gives a float32 result."""
        x = rng.tensor(1, 2, 2, 4, dtype=torch.float32)
        reference.assert_match(rotated=student.apply_rope(x, scattered_positions(rng, 2)))

    @pytest.mark.edge
    def test_float16_far_positions(self, student, rng, reference):
        """A float16 input gives a float16 result that is right at positions in the thousands."""
        # Above 2048, float16 holds no odd numbers.
        positions = torch.tensor([2 * rng.integer(n, n + 400) + 1 for n in (1100, 2500, 3500)])
        x = rng.tensor(1, 3, 3, 8, shift=1, scale=0.5, dtype=torch.float16)
        reference.assert_match(rotated=student.apply_rope(x, positions))

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The result is on the input's device."""
        x, positions = rng.tensor(1, 2, 2, 4, device=device), scattered_positions(rng, 2, device)
        reference.assert_match(rotated=student.apply_rope(x, positions))

    @pytest.mark.ranges(
        B=(1, 3),
        N=(1, 3),
        T=(1, 5),
        pairs=(1, 5),
        start=(0, 6),
        base=[10000.0, 10.0, 1e6],
        extremes=[
            {"T": 530},
            {"pairs": 70},
            {"pairs": 3, "start": 8200},
            {"T": 4, "pairs": 1, "start": 70000},
            {"base": 1.0},
        ],
    )
    def test_any_input(self, student, rng, reference, B, N, T, pairs, start, base):
        """Any sizes and any base work, and positions may repeat or be very large."""
        positions = rng.integers(start, start + T, T)
        rotated = student.apply_rope(rng.tensor(B, N, T, 2 * pairs), positions, base)
        reference.assert_match(rotated=rotated, tolerance=angle_tolerance(start + T))

    @pytest.mark.edge
    def test_nearly_in_order(self, student, rng, reference):
        """Positions that only look like 0, 1, ..., T - 1 are used as they are."""
        x = rng.tensor(1, 1, 4, 4)
        for positions in ([0, 1, 2, 3], [0, 2, 1, 3], [0, 1, 0, 1], [3, 2, 1, 0], [0, 0, 0, 0]):
            rotated = student.apply_rope(x, torch.tensor(positions))
            reference.assert_match(rotated=rotated, gradients=False)
