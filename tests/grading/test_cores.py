import os

import pytest

from autograder.course.bundle import build_bundle
from autograder.grading import pool
from autograder.grading.cores import cores
from tests.warm import cold

VERSION_1 = "cpu/cpu.cfs_quota_us"


@pytest.mark.parametrize(
    "files, expected",
    [
        ({}, 8),
        ({"cpu.max": "max 100000\n"}, 8),
        ({"cpu.max": "250000 100000\n"}, 3),
        ({"cpu.max": "50000 100000\n"}, 1),
        ({"cpu.max": "6400000 100000\n"}, 8),
        ({VERSION_1: "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 8),
        ({VERSION_1: "200000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 2),
    ],
)
def test_a_containers_quota_limits_the_cores(tmp_path, monkeypatch, files, expected):
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: range(8), raising=False)
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert cores(tmp_path) == expected


def test_few_processes_share_a_gpu(monkeypatch, own_course):
    monkeypatch.setattr(pool, "cores", lambda: 64)
    assert pool.default_processes(build_bundle(own_course.assignment)) == 64
    own_course.edit("course.yaml", "    files:", "    gpu_points: true\n    files:")
    assert pool.default_processes(build_bundle(own_course.assignment)) == 2


def test_torch_is_told_to_compile_no_kernel():
    asks = "from torch._native.common_utils import check_native_jit_disabled as off; print(off())"
    assert cold("-c", f"import autograder.kit; {asks}", env={}).stdout == "True\n"
