import numpy as np
import pytest

from autograder.kit.explaining.diagnosis import diagnose
from autograder.kit.records import Notes

X = np.random.RandomState(0).standard_normal((3, 4, 4))
CAUSAL = np.tril(np.exp(X)) / np.tril(np.exp(X)).sum(-1, keepdims=True)


def changed(values, place, value):
    values = values.copy()
    values[place] = value
    return values


@pytest.mark.parametrize(
    "yours, expected, notes, said",
    [
        (-X, X, {}, "sign"),
        (X / 4, X, {}, "0.25 times"),
        (X + 2, X, {}, "same amount, +2"),
        (X.swapaxes(1, 2), X, {}, "transpose"),
        (np.roll(X, 1, 1), X, {}, "shifted by one place along axis 1"),
        (X[:, ::-1], X, {}, "axis 1 is reversed"),
        (X.reshape(4, 3, 4).swapaxes(0, 1), X, {}, "wrong places"),
        (changed(X, np.s_[:, 2:], 9), X, {"axes": "BTH"}, "right until step 2"),
        (changed(X, 1, 9), X, {"padded": [False, True, False]}, "Only the padded rows"),
        (changed(X, (1, 2, 3), np.nan), X, {}, "first NaN is at index [1, 2, 3]"),
        (np.tril(np.exp(X)), CAUSAL, {}, "should sum to 1"),
        (np.full_like(X, 0.25), CAUSAL, {"axes": "BTS"}, "future leaks"),
    ],
)
def test_the_pattern_is_said(yours, expected, notes, said):
    assert said in " ".join(diagnose(yours, expected, Notes(tolerance=1e-5, **notes)))


def test_a_wide_tolerance_does_not_make_a_pattern():
    yours = np.array([0.79, 0.13, 0.05, 0.026, 0.004])
    expected = np.array([0.66, 0.17, 0.09, 0.05, 0.03])
    assert diagnose(yours, expected, Notes(tolerance=0.04)) == []


@pytest.mark.parametrize("seed", range(20))
def test_unrelated_values_get_no_diagnosis(seed):
    yours = np.random.RandomState(seed + 1).standard_normal(X.shape)
    assert diagnose(yours, X, Notes(tolerance=1e-5, axes="BTH")) == []
