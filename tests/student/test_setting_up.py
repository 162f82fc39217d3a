"""An installation or a download that falls short gets one line, and hints need no packages."""

import re

import pytest


def only_line(run) -> str:
    assert run.returncode != 0
    (line,) = run.stdout.strip().splitlines()
    return line


def test_missing_packages_are_named_with_the_command(desk):
    run = desk.python("-S", "check.py", "watch")
    assert run.returncode == 1
    assert re.fullmatch(
        r"numpy, torch, pytest, pytest-timeout: not installed for .* -r requirements.txt",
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


def test_an_old_python_is_refused_in_the_releases_language(new_desk):
    as_old = (
        "import sys, runpy; sys.version_info = (3, 9); runpy.run_path('check.py', {}, '__main__')"
    )
    assert "Python 3.10 이상을 설치하세요" in only_line(new_desk("ko").python("-S", "-c", as_old))


@pytest.mark.parametrize("file", ["expected.npz", "expected.spec.json"])
def test_a_download_that_was_cut_short_is_named(desk, file):
    records = desk.folder / "tests" / file
    records.write_bytes(records.read_bytes()[:5000])
    assert f"{file} is missing or damaged" in only_line(desk.pytest())


def test_hints_come_one_at_a_time_without_any_package(desk):
    first, third = (
        desk.python("-S", "check.py", "hint", "softmax", *n).stdout for n in ([], ["9"])
    )
    assert "Hint 1 of 3" in first and "Hint 2" not in first
    assert "python check.py hint softmax 2" in first
    assert "Hint 3 of 3" in third and "no more hints" in third


@pytest.mark.parametrize(
    "arguments, status, said",
    [
        ([], 0, "python check.py submit"),
        (["sumbit"], 2, "python check.py submit"),
        (["submit", "--help"], 0, "python check.py submit"),
        (["hint"], 1, "softmax, causal_mask"),
        (["hint", "casual_mask"], 1, "Did you mean: causal_mask?"),
        (["hint", "softmax", "0"], 2, "hint NAME"),
        (["submit", "../s01"], 1, "A student id is one word"),
    ],
)
def test_a_mistyped_command_says_what_to_type(desk, arguments, status, said):
    run = desk.check(*arguments)
    assert run.returncode == status and said in run.stdout
