"""An installation or a download that falls short gets one line, and hints need no packages."""

import re

import pytest
from packaging.requirements import Requirement


def only_line(run) -> str:
    assert run.returncode != 0
    (line,) = run.stdout.strip().splitlines()
    return line


def test_missing_packages_are_named_with_the_command(desk):
    run = desk.python("-S", "check.py", "watch")
    assert run.returncode == 1
    assert re.fullmatch(
        r"numpy, pytest, pytest-timeout, torch: not installed for .* -r requirements.txt",
        run.stdout.splitlines()[-1],
    )


@pytest.mark.parametrize(
    "torch, said",
    [
        ("__version__ = '1.13.1+cpu'", "torch 1.13.1+cpu is too old; 2.3 or newer is needed"),
        ("raise OSError('DLL load\\nfailed')", "torch cannot be imported (DLL load failed)"),
    ],
)
def test_pytest_says_what_is_wrong_with_torch(desk, tmp_path, torch, said):
    (tmp_path / "torch.py").write_text(torch)
    line = only_line(desk.pytest(env={"PYTHONPATH": str(tmp_path)}))
    assert said in line and "python -m pip install" in line


def test_a_torch_that_cannot_use_numpy_is_not_blamed_on_the_student(desk):
    without_numpy = (
        "import torch, pytest\ndef numpy(_): raise RuntimeError('Numpy is not available')"
    )
    run = desk.python("-c", f"{without_numpy}\ntorch.Tensor.numpy = numpy\npytest.main()")
    assert "cannot use NumPy" in only_line(run)


@pytest.mark.parametrize(
    "machine",
    [
        "platform.system, platform.machine = lambda: 'Darwin', lambda: 'x86_64'",
        "sysconfig.get_platform = lambda: 'win-arm64'",
    ],
)
def test_a_machine_with_no_torch_to_install_is_sent_to_the_notebook(desk, machine):
    start = "from _kit import startup; startup.before_pytest(pathlib.Path())"
    run = desk.python("-S", "-c", f"import pathlib, platform, sysconfig; {machine}; {start}")
    assert "Colab" in only_line(run) and "pip install" not in run.stdout


@pytest.mark.parametrize("system, allowed", [("win32", False), ("linux", True)])
def test_windows_gets_a_torch_that_can_use_numpy_2(desk, system, allowed):
    needs = map(Requirement, (desk.folder / "requirements.txt").read_text().splitlines())
    apply = (n for n in needs if not n.marker or n.marker.evaluate({"sys_platform": system}))
    assert all("2.4.0" in need.specifier for need in apply if need.name == "torch") == allowed


def test_an_old_python_is_refused_in_the_releases_language(new_desk):
    as_old = (
        "import sys, runpy; sys.version_info = (3, 9); runpy.run_path('check.py', {}, '__main__')"
    )
    assert "파이썬 3.10 이상을 설치하세요" in only_line(new_desk("ko").python("-S", "-c", as_old))


@pytest.mark.parametrize("file", ["expected.npz", "expected.spec.json"])
def test_a_download_that_was_cut_short_is_named(desk, file):
    records = desk.folder / "tests" / file
    records.write_bytes(records.read_bytes()[:5000])
    assert f"{file} is missing or damaged" in only_line(desk.pytest())


def test_a_damaged_plan_is_named(desk):
    (desk.folder / "_kit/plan.json").write_text("{")
    for run in (desk.pytest(), desk.check()):
        assert run.returncode != 0 and "plan.json is missing or damaged" in run.stdout
        assert "Traceback" not in run.stdout


def test_hints_come_one_at_a_time_without_any_package(desk):
    first, third = (
        desk.python("-S", "check.py", "hint", "softmax", *n).stdout for n in ([], ["9"])
    )
    assert "Hint 1 of 4" in first and "Hint 2" not in first
    assert "python check.py hint softmax 2" in first
    assert "Hint 4 of 4" in third and "keepdim=True" in third and "no more hints" in third


@pytest.mark.parametrize(
    "arguments, status, said",
    [
        ([], 0, "Next: softmax"),
        (["help"], 0, "python check.py submit"),
        (["sumbit"], 2, "python check.py submit"),
        (["submit", "--help"], 0, "python check.py submit"),
        (["hint"], 0, "Hints for softmax"),
        (["solution", "softmax"], 2, "python check.py submit"),
        (["hint", "casual_mask"], 1, "Did you mean: causal_mask?"),
        (["hint", "softmax", "0"], 2, "hint NAME"),
        (["submit", "../s01"], 1, "A student id is one word"),
    ],
)
def test_a_mistyped_command_says_what_to_type(desk, arguments, status, said):
    run = desk.check(*arguments)
    assert run.returncode == status and said in run.stdout
