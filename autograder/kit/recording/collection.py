"""The pytest hooks that declare our marks and fixtures. They run at home and in grading alike."""

import pytest

MARKS = (
    "exercise(name): the exercise that these tests check",
    "example: the docstring's worked example; earns no points by itself",
    "no_points: must pass, but earns no points by itself",
    "edge: a corner of the contract; such tests share a small part of the points",
    "gpu: needs a real CUDA device",
)


def pytest_configure(config: pytest.Config) -> None:
    for mark in MARKS:
        config.addinivalue_line("markers", mark)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "device" in metafunc.fixturenames and metafunc.definition.get_closest_marker("exercise"):
        on_cuda = pytest.param("cuda", id="on_cuda", marks=pytest.mark.gpu)
        metafunc.parametrize("device", ["simulated", on_cuda])


# run_case() supplies the real ones, so that a test runs in the same way with or without pytest.
@pytest.fixture
def student() -> None:
    """Your code: student.name(...) calls the exercise of that name."""


@pytest.fixture
def rng() -> None:
    """Seeded random inputs."""


@pytest.fixture
def reference() -> None:
    """Compares results with the recorded outputs of the reference solution."""
