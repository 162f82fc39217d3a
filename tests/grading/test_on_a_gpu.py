"""Grading with `gpu_points`, confined, and a student's pytest, on a real GPU."""

from dataclasses import replace

import pytest
import torch

from autograder.course.bundle import build_bundle
from autograder.grading.engine import Engine
from autograder.releases.folder import write_folder
from tests.grading.conftest import Marker
from tests.warm import cold

pytestmark = [
    pytest.mark.gpu,
    pytest.mark.skipif(not torch.cuda.device_count(), reason="needs a CUDA device"),
]
ASSIGNMENTS = "rnn attention transformer_block modern_parts architectures training text".split()


def with_gpu_points(course, name):
    return build_bundle(replace(course.assignment(name), gpu_points=True))


@pytest.fixture(scope="module")
def on_gpu(course):
    """on_gpu(statement) grades a softmax that runs it on the real device alone."""
    bundle = with_gpu_points(course, "attention")
    line = "powers = shifted.exp()"
    with Engine(bundle) as engine:

        def grade(statement):
            only_there = f"if x.untyped_storage().device.type == 'cuda': {statement}"
            return Marker(bundle, engine)(edits={line: f"{only_there}\n    {line}"})

        yield grade


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_the_reference_earns_full_marks_in_grading(course, name):
    bundle = with_gpu_points(course, name)
    with Engine(bundle) as engine:
        assert Marker(bundle, engine)().lost == {}


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_the_reference_passes_the_gpu_tests_at_home(course, release_files, tmp_path, name):
    solutions = build_bundle(course.assignment(name)).solutions
    write_folder(release_files(name) | {f: t.encode() for f, t in solutions.items()}, tmp_path)
    run = cold("-m", "pytest", "-m", "gpu", cwd=tmp_path, merged=True)
    assert run.returncode == 0, run.stdout
    assert "skipped" not in run.stdout


@pytest.mark.parametrize(
    "statement",
    [
        "shifted = shifted * 2",
        # A failed assertion in a kernel spoils the process's whole CUDA context.
        "x.flatten()[torch.tensor([10**6], device=x.device)].cpu()",
        "torch.empty(10**12, device=x.device)",
        "open('/tmp/written-from-a-gpu-test', 'w')",
        "__import__('socket').socket()",
        "open('/etc/passwd').read()",
    ],
)
def test_a_fault_on_the_gpu_costs_only_its_own_exercise(on_gpu, statement):
    assert on_gpu(statement).lost.keys() == {"softmax"}
    assert on_gpu("pass").lost == {}
