"""Tests of tensors.py. `reference.assert_match` compares values, then gradients."""

import pytest
import torch


@pytest.mark.exercise("count_steps")
class TestCountSteps:
    @pytest.mark.example
    def test_example(self, student):
        """2 samples of 3 steps are 6 steps."""
        assert student.count_steps(torch.zeros(2, 3, 4)) == 6

    @pytest.mark.ranges(B=(1, 9), T=(1, 9), D=(1, 4), extremes=[{"B": 300}, {"T": 300}])
    def test_any_size(self, student, rng, reference, B, T, D):
        """Any sizes work."""
        reference.assert_match(count=student.count_steps(rng.tensor(B, T, D)))


@pytest.mark.exercise("at_step")
class TestAtStep:
    @pytest.mark.example
    def test_example(self, student):
        """Step 1 of the samples 1, 2, 3 and 4, 5, 6 is 2 and 5."""
        x = torch.tensor([[[1.0], [2.0], [3.0]], [[4.0], [5.0], [6.0]]])
        assert student.at_step(x, 1).tolist() == [[2.0], [5.0]]

    def test_each_step(self, student, rng, reference):
        """The result holds step t of every sample."""
        x = rng.tensor(3, 3, 3)
        for t in range(3):
            reference.assert_match(step=student.at_step(x, t), axes="BD")

    @pytest.mark.ranges(B=(1, 4), T=(1, 5), D=(1, 3), extremes=[{"T": 300}])
    def test_any_size(self, student, rng, reference, B, T, D):
        """Any sizes work."""
        reference.assert_match(step=student.at_step(rng.tensor(B, T, D), T * 2 // 3), axes="BD")


@pytest.mark.exercise("scale_rows")
class TestScaleRows:
    @pytest.mark.example
    def test_example(self, student):
        """The first row is multiplied by 10, and the second by -1."""
        x, scales = torch.tensor([[1.0, 2.0], [3.0, 4.0]]), torch.tensor([10.0, -1.0])
        assert student.scale_rows(x, scales).tolist() == [[10.0, 20.0], [-3.0, -4.0]]

    def test_square(self, student, rng, reference):
        """Each row has its own scale, also when there are as many rows as columns."""
        reference.assert_match(result=student.scale_rows(rng.tensor(3, 3), rng.tensor(3)))

    @pytest.mark.ranges(B=(1, 4), D=(1, 5), extremes=[{"B": 300}, {"D": 300}])
    def test_any_size(self, student, rng, reference, B, D):
        """Any sizes work."""
        reference.assert_match(result=student.scale_rows(rng.tensor(B, D), rng.tensor(B)))


@pytest.mark.exercise("offset_table")
class TestOffsetTable:
    @pytest.mark.example
    def test_example(self, student):
        """With 2 rows and 3 columns, the rows are 0, 1, 2 and -1, 0, 1."""
        assert student.offset_table(2, 3).tolist() == [[0, 1, 2], [-1, 0, 1]]

    @pytest.mark.ranges(rows=(1, 6), columns=(1, 6), extremes=[{"rows": 300}, {"columns": 300}])
    def test_any_size(self, student, reference, rows, columns):
        """Any sizes work."""
        reference.assert_match(table=student.offset_table(rows, columns))


@pytest.mark.exercise("project")
class TestProject:
    @pytest.mark.example
    def test_example(self, student):
        """The features 1, 2 become 3, 2, 3.5."""
        x, W = torch.tensor([[[1.0, 2.0]]]), torch.tensor([[1.0, 0.0, 3.0], [1.0, 1.0, 0.0]])
        assert student.project(x, W, torch.tensor([0.0, 0.0, 0.5])).tolist() == [[[3.0, 2.0, 3.5]]]

    def test_square(self, student, rng, reference):
        """W is used the right way round, also when it is square."""
        result = student.project(rng.tensor(3, 3, 3), rng.tensor(3, 3), rng.tensor(3))
        reference.assert_match(result=result, axes="BTH")

    @pytest.mark.ranges(B=(1, 3), T=(1, 4), D=(1, 4), H=(1, 5), extremes=[{"T": 100}])
    def test_any_size(self, student, rng, reference, B, T, D, H):
        """Any sizes work."""
        result = student.project(rng.tensor(B, T, D), rng.tensor(D, H), rng.tensor(H))
        reference.assert_match(result=result, axes="BTH")


@pytest.mark.exercise("center_rows")
class TestCenterRows:
    @pytest.mark.example
    def test_example(self, student):
        """The row 1, 3 becomes -1, 1, and the row 10, 20 becomes -5, 5."""
        x = torch.tensor([[1.0, 3.0], [10.0, 20.0]])
        assert student.center_rows(x).tolist() == [[-1.0, 1.0], [-5.0, 5.0]]

    def test_square(self, student, rng, reference):
        """Each row loses its own mean, also when there are as many rows as columns."""
        reference.assert_match(result=student.center_rows(rng.tensor(3, 3, shift=2)))

    @pytest.mark.ranges(rank=(1, 4), others=(1, 3), D=(1, 5), extremes=[{"D": 300}])
    def test_any_shape(self, student, rng, reference, rank, others, D):
        """Any number of axes works, and any sizes."""
        x = rng.tensor(*[others] * (rank - 1), D, shift=2)
        reference.assert_match(result=student.center_rows(x))


@pytest.mark.exercise("stack_powers")
class TestStackPowers:
    @pytest.mark.example
    def test_example(self, student):
        """The features 2, 3 give the steps 2, 3 and 4, 9 and 8, 27."""
        steps = student.stack_powers(torch.tensor([[2.0, 3.0]]), 3)
        assert steps.round(decimals=3).tolist() == [[[2.0, 3.0], [4.0, 9.0], [8.0, 27.0]]]

    def test_equal_sizes(self, student, rng, reference):
        """The steps lie along the middle axis, also when all three sizes are equal."""
        reference.assert_match(steps=student.stack_powers(rng.tensor(3, 3), 3), axes="BTD")

    @pytest.mark.ranges(B=(1, 3), T=(1, 5), D=(1, 4), extremes=[{"B": 100}])
    def test_any_size(self, student, rng, reference, B, T, D):
        """Any sizes work."""
        reference.assert_match(steps=student.stack_powers(rng.tensor(B, D), T), axes="BTD")


@pytest.mark.exercise("swap_halves")
class TestSwapHalves:
    @pytest.mark.example
    def test_example(self, student):
        """The features 1, 2, 3, 4 become 3, 4, 1, 2."""
        x = torch.tensor([[1.0, 2.0, 3.0, 4.0]])
        assert student.swap_halves(x).tolist() == [[3.0, 4.0, 1.0, 2.0]]

    @pytest.mark.ranges(B=(1, 4), half=(1, 4), extremes=[{"half": 150}])
    def test_any_size(self, student, rng, reference, B, half):
        """Any sizes work."""
        reference.assert_match(result=student.swap_halves(rng.tensor(B, 2 * half)), axes="BD")


@pytest.mark.exercise("update_rows")
class TestUpdateRows:
    @pytest.mark.example
    def test_example(self, student):
        """At t = 1, a row of length 3 is taken from new, and a row of length 1 from old."""
        old, new = torch.tensor([[1.0, 1.0], [2.0, 2.0]]), torch.tensor([[7.0, 7.0], [8.0, 8.0]])
        result = student.update_rows(old, new, torch.tensor([3, 1]), 1)
        assert result.tolist() == [[7.0, 7.0], [2.0, 2.0]]

    def test_square(self, student, rng, reference):
        """Whole rows are chosen, also when there are as many rows as columns."""
        old, new = rng.tensor(3, 3), rng.tensor(3, 3)
        reference.assert_match(result=student.update_rows(old, new, torch.tensor([2, 3, 1]), 2))

    @pytest.mark.ranges(B=(1, 5), D=(1, 4), t=(0, 4), extremes=[{"B": 300}])
    def test_any_size(self, student, rng, reference, B, D, t):
        """Any sizes work."""
        lengths = rng.integers(0, t + 2, B)
        lengths[0], lengths[-1] = t, t + 1
        old, new = rng.tensor(B, D), rng.tensor(B, D)
        reference.assert_match(result=student.update_rows(old, new, lengths, t))


@pytest.mark.exercise("flatten_by_feature")
class TestFlattenByFeature:
    @pytest.mark.example
    def test_example(self, student):
        """The steps 1, 10 and 2, 20 and 3, 30 become 1, 2, 3, 10, 20, 30."""
        x = torch.tensor([[[1.0, 10.0], [2.0, 20.0], [3.0, 30.0]]])
        assert student.flatten_by_feature(x).tolist() == [[1.0, 2.0, 3.0, 10.0, 20.0, 30.0]]

    @pytest.mark.ranges(B=(1, 3), T=(1, 4), D=(1, 4), extremes=[{"T": 100, "D": 3}])
    def test_any_size(self, student, rng, reference, B, T, D):
        """Any sizes work."""
        reference.assert_match(result=student.flatten_by_feature(rng.tensor(B, T, D)))


@pytest.mark.exercise("prepend_zeros")
class TestPrependZeros:
    @pytest.mark.example
    def test_example(self, student):
        """The one step 5, 6 becomes the steps 0, 0 and 5, 6."""
        assert student.prepend_zeros(torch.tensor([[[5, 6]]])).tolist() == [[[0, 0], [5, 6]]]

    @pytest.mark.ranges(B=(1, 3), T=(1, 4), D=(1, 4), extremes=[{"T": 300}])
    def test_any_size(self, student, rng, reference, B, T, D):
        """Any sizes work."""
        reference.assert_match(result=student.prepend_zeros(rng.tensor(B, T, D)), axes="BTD")

    @pytest.mark.edge
    def test_dtypes(self, student, rng, reference):
        """The result has the input's dtype."""
        reference.assert_match(result=student.prepend_zeros(rng.integers(1, 9, 2, 3, 2)))
        reference.assert_form(result=student.prepend_zeros(rng.tensor(2, 3, 2, dtype=torch.half)))

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The result is on the input's device."""
        reference.assert_match(result=student.prepend_zeros(rng.tensor(2, 3, 2, device=device)))


@pytest.mark.exercise("slope_at")
class TestSlopeAt:
    @pytest.mark.example
    def test_example(self, student):
        """The slope of x * x at 3 is 6."""
        assert student.slope_at(lambda x: x * x, 3.0) == pytest.approx(6.0)

    def test_cube(self, student, rng, reference):
        """The slope of x ** 3 is right at any point."""
        reference.assert_match(slope=student.slope_at(lambda x: x**3, rng.uniform(0.5, 2.5)))

    def test_tanh(self, student, rng, reference):
        """The slope of tanh is right at any point."""
        reference.assert_match(slope=student.slope_at(torch.tanh, rng.uniform(-1.5, -0.5)))

    @pytest.mark.edge
    def test_at_zero(self, student, reference):
        """The point may be 0."""
        reference.assert_match(slope=student.slope_at(lambda x: 3 * x.exp(), 0.0))


@pytest.mark.exercise("TwoLayers")
class TestTwoLayers:
    @pytest.mark.example
    def test_example(self, student):
        """5 samples of 3 features become 5 samples of 2."""
        network = student.TwoLayers(d_in=3, d_hidden=8, d_out=2)
        assert network(torch.zeros(5, 3)).shape == (5, 2)

    @pytest.mark.ranges(B=(1, 3), d_in=(1, 4), d_hidden=(1, 5), d_out=(1, 3), extremes=[{"B": 100}])
    def test_any_size(self, student, rng, reference, B, d_in, d_hidden, d_out):
        """Any sizes work."""
        network = rng.fill(student.TwoLayers(d_in, d_hidden, d_out))
        reference.assert_match(output=network(rng.tensor(B, d_in)))
