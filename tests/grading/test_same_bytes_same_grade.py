"""Neither the memory's contents, the load nor the machine's set-up decides a grade."""

import json
import subprocess
import sys
import sysconfig
import venv

import pytest

from autograder.course.bundle import build_bundle
from autograder.course.model import PACKAGE
from autograder.grading.engine import Engine
from tests.samples import put

TORCH_STATE, NUMPY_STATE = "x.new_zeros(B, len(W_h)) if h0", "np.zeros(len(W_h))"
WRITES_A_FILE = "import tempfile; tempfile.TemporaryFile().close()\n        reference.assert_match("
LAZY = "torch.utils.flop_counter"
TOP = "def memory_left"
RIGHT = "def reverse_steps(x): return x.flip(1)\n"


@pytest.mark.parametrize(
    "old, new, name",
    [
        (TORCH_STATE, "x.new_empty(B, len(W_h)) if h0", "new_empty"),
        (TORCH_STATE, "torch.Tensor(B, len(W_h)).to(x) if h0", "Tensor"),
        (NUMPY_STATE, "np.empty_like(W_h[0])", "empty_like"),
        (NUMPY_STATE, "np.ndarray(len(W_h))", "ndarray"),
    ],
)
def test_memory_that_is_never_written_fails_alike_and_is_named(marker, old, new, name):
    first, *again = (marker("rnn")(edits={old: new}) for _ in range(3))
    assert again == [first, first]
    (loser,) = first.lost
    assert f"{name} does not set the values" in first[loser].message
    assert new in first[loser].message


def test_memory_that_is_written_whole_is_not_blamed(marker):
    copy = "out = np.empty((len(xs), len(W_h))); out[:] = states; return out"
    assert marker("rnn")(edits={"return np.stack(states)": copy}).lost == {}
    marks = marker("rnn")(edits={"return np.stack(states)": f"{copy} * np.nan"})
    assert "does not set" not in marks["rnn_forward"].message


@pytest.mark.slow
def test_a_class_gets_the_same_results_whatever_the_jobs_and_the_load(marker, autograder, tmp_path):
    step = "return np.tanh(x @ W_x + h @ W_h)"
    faults = [
        {TORCH_STATE: "x.new_empty(B, len(W_h)) if h0"},
        {NUMPY_STATE: "np.empty(len(W_h))"},
        {step: f"{step} + np.random.default_rng().normal()"},
        {step: f"{step} + NOISE", TOP: f"import random\nNOISE = random.random()\n{TOP}"},
        {step: "raise ValueError(object(), {'a', 'b', 'c'})"},
        {TOP: f"%time\nimport os; os._exit(1)\n{TOP}"},
    ]
    for number, edits in enumerate(faults):
        put(tmp_path / "class" / f"s{number}", marker("rnn").files(edits=edits))

    def results(jobs):
        out = tmp_path / f"out{jobs}"
        done = autograder("grade", "rnn", tmp_path / "class", "--out", out, "--jobs", jobs)
        assert done.returncode == 0, done.stderr
        return [
            json.loads(path.read_bytes()) for path in sorted(out.glob("students/*/result.json"))
        ]

    first = results(1)
    assert len(first) == len(faults) and results(2) == first
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as hog:
        try:
            assert results(3) == first
        finally:
            hog.kill()


@pytest.mark.parametrize(
    "command",
    ["grade steps class --out out", "verify --seeds 1", "release steps --out out"],
    ids=lambda command: command.split()[0],
)
def test_a_test_that_confinement_would_fail_stops_the_command(own_course, autograder, command):
    own_course.edit("test_steps.py", "reference.assert_match(", WRITES_A_FILE)
    own_course.write("class/a/steps.py", RIGHT)
    own_course.generate()
    done = autograder(*command.split(), cwd=own_course.folder, merged=True)
    assert done.returncode == 1 and "Traceback" not in done.stdout
    assert "the reference solutions fail reverse_steps" in " ".join(done.stdout.split())
    assert not [*own_course.folder.glob("out/*.py"), *own_course.folder.glob("out/students/*")]


@pytest.mark.slow
def test_an_environment_layered_on_another_can_import_from_both(own_course, tmp_path):
    venv.create(top := tmp_path / "top")
    (packages,) = top.glob("lib/python*/site-packages")
    (packages / "below.pth").write_text(f"{sysconfig.get_path('purelib')}\n{PACKAGE.parent}\n")
    (packages / "imported_late.py").write_text("")
    # After the call, which the warm-up does not get past.
    own_course.edit("test_steps.py", '"BTD")\n', '"BTD")\n        import imported_late\n')
    own_course.write("class/a/steps.py", RIGHT)
    command = [top / "bin/python", "-m", "autograder", "grade", "steps", "class", "--out", "out"]
    subprocess.run(command, cwd=own_course.folder, check=True, capture_output=True)
    assert json.loads((own_course.folder / "out/students/a/result.json").read_bytes())["score"] == 2


def test_a_part_of_torch_that_the_reference_imports_late_is_loaded_once(own_course):
    own_course.edit("steps.py", "return x.flip(1)", f"import {LAZY}\n    return x.flip(1)")
    answer = f"def reverse_steps(x):\n    import sys; return sys.modules[{LAZY!r}] and x.flip(1)"
    with Engine(build_bundle(own_course.assignment)) as engine:
        assert engine.grade({"steps.py": answer.encode()})[0].score == 2
