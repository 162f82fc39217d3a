"""Tests of adamw.py. `reference.may_change` marks the tensors that a call should update."""

import pytest
import torch

# Torch takes seconds to build its first optimizer. That must not count as your time.
torch.optim.SGD([torch.zeros(1)], lr=0.1)


def fresh(rng, reference, *shape, **options):
    """param, m and v before the first step."""
    param = rng.tensor(*shape, **options)
    return map(reference.may_change, (param, torch.zeros_like(param), torch.zeros_like(param)))


def under_way(rng, reference, *shape):
    """param, m and v after some steps."""
    tensors = rng.tensor(*shape), rng.tensor(*shape), rng.tensor(*shape) ** 2 + 0.5
    return map(reference.may_change, tensors)


@pytest.mark.exercise("adamw_step")
class TestAdamwStep:
    def test_first_step(self, student, rng, reference):
        """The first step, with the default settings, changes m, v and param in place."""
        param, m, v = fresh(rng, reference, 4)
        student.adamw_step(param, rng.tensor(4, scale=3), m, v, 1, 0.1)
        reference.assert_match(m=m, v=v, param=param, gradients=False)

    def test_several_steps(self, student, rng, reference):
        """m and v carry the earlier gradients from one step to the next."""
        param, m, v = fresh(rng, reference, 2, 3)
        for step in (1, 2, 3):
            student.adamw_step(param, rng.tensor(2, 3), m, v, step, 0.1, weight_decay=0.0)
        reference.assert_match(m=m, v=v, param=param, gradients=False)

    @pytest.mark.ranges(size=(1, 5), step=(1, 6), lr=(0.1, 0.5), extremes=[{"step": 100000}])
    def test_any_settings(self, student, rng, reference, size, step, lr):
        """The step follows the given betas, eps and weight_decay."""
        param, m, v = under_way(rng, reference, size)
        student.adamw_step(param, rng.tensor(size), m, v, step, lr, (0.5, 0.8), 0.1, 0.4)
        reference.assert_match(m=m, v=v, param=param, gradients=False)

    def test_parameter(self, student, rng, reference):
        """A parameter that requires gradients is updated, and still requires them afterwards."""
        param, m, v = under_way(rng, reference, 3)
        student.adamw_step(param.requires_grad_(), rng.tensor(3), m, v, 2, 0.1)
        reference.assert_match(param=param.detach(), gradients=False)
        reference.assert_true(param.requires_grad, "param no longer requires gradients.")

    @pytest.mark.edge
    @pytest.mark.parametrize("scale", [0.0, 1e-8])
    def test_tiny_gradient(self, student, rng, reference, scale):
        """With a zero or tiny gradient, eps is added after the root, and the decay goes on."""
        param, m, v = fresh(rng, reference, 4)
        student.adamw_step(param, rng.tensor(4) * scale, m, v, 1, 0.5)
        reference.assert_match(param=param, gradients=False)

    @pytest.mark.edge
    def test_device(self, student, rng, reference, device):
        """The step works on float32 tensors on any device."""
        options = {"dtype": torch.float32, "device": device}
        param, m, v = fresh(rng, reference, 3, **options)
        student.adamw_step(param, rng.tensor(3, **options), m, v, 1, 0.1)
        reference.assert_match(m=m, v=v, param=param, gradients=False)

    @pytest.mark.edge
    @pytest.mark.parametrize("step", [0, -1])
    def test_step_below_one(self, student, rng, reference, step):
        """A step below 1 raises ValueError, and changes nothing."""
        param, m, v = under_way(rng, reference, 3)
        with pytest.raises(ValueError):
            student.adamw_step(param, rng.tensor(3), m, v, step, 0.1)
        reference.assert_match(m=m, v=v, param=param, gradients=False)
