"""Other ways to run the release's own tests. Each gives its cost, and who passed them all."""

import json
import os
import shutil
import subprocess
import zipfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook

from autograder.authoring.sample_class import GeneratedStudent, write_student
from autograder.grading.cores import cores
from autograder.releases.folder import write_folder
from benchmarks.measuring import BIN, Cost, measured, run

Release = Mapping[str, bytes]
Result = tuple[Cost, set[str]]
# One pytest session in the kernel that is already running: the cheapest way for a notebook grader.
RUN_TESTS = "import pytest\npassed = pytest.main(['-q', '-p', 'no:cacheprovider']) == 0"


def pytest_per_student(release: Release, sample: Sequence[GeneratedStudent], work: Path) -> Result:
    for student in sample:
        write_folder(release, work / student.id)
        write_student(student, work / student.id)

    def passes(student: GeneratedStudent) -> bool:
        variables = {**os.environ, "OMP_NUM_THREADS": "1"}
        command = [BIN / "pytest", "-q"]
        done = subprocess.run(command, cwd=work / student.id, capture_output=True, env=variables)
        return done.returncode == 0

    with measured() as cost, ThreadPoolExecutor(cores()) as pool:
        verdicts = list(pool.map(passes, sample))
    return cost, {student.id for student, passed in zip(sample, verdicts, strict=True) if passed}


def stock_nbgrader(release: Release, sample: Sequence[GeneratedStudent], work: Path) -> Result:
    """Without the command's own start-up, which a whole class would share."""
    source = work / "source" / "ps"
    write_folder(release, source)
    cell = nbformat.v4.new_code_cell(f"{RUN_TESTS}\nassert passed")
    flags = {"grade": True, "solution": False, "locked": True, "points": 1}
    cell.metadata["nbgrader"] = {"schema_version": 3, "grade_id": "tests", **flags}
    nbformat.write(_notebook(cell), source / "run.ipynb")
    (work / "nbgrader_config.py").write_text(
        f"c.Autograde.exclude_overwriting = {{'ps': {list(sample[0].files)}}}\n"
        "c.Execute.timeout = 300\n"
    )
    run("nbgrader", "generate_assignment", "ps", cwd=work)
    for student in sample:
        shutil.copytree(work / "release" / "ps", work / "submitted" / student.id / "ps")
        write_student(student, work / "submitted" / student.id / "ps")
    with measured() as cost:
        run("nbgrader", "autograde", "ps", cwd=work)
    with measured() as start_up:
        run("nbgrader", "autograde", "ps", cwd=work)  # Skips everybody.
    with Gradebook(f"sqlite:///{work / 'gradebook.db'}") as book:
        passed = {s.id for s in sample if book.find_submission("ps", s.id).score == 1}
    return Cost(cost.wall - start_up.wall, cost.cpu - start_up.cpu), passed


def otter_run(release: Release, sample: Sequence[GeneratedStudent], work: Path) -> Result:
    (work / "tests").mkdir(parents=True)
    (work / "tests" / "all.py").write_text(
        "from otter.test_files import test_case\n\nOK_FORMAT = False\nname = 'all'\npoints = 1\n\n"
        "@test_case()\ndef test_all(passed):\n    assert passed\n"
    )
    run("otter", "generate", cwd=work)
    # Otter keeps its own tests in tests/, so the release goes into a folder below.
    cell = nbformat.v4.new_code_cell(f"import os\nos.chdir('work')\n{RUN_TESTS}\nos.chdir('..')")
    for student in sample:
        (work / student.id).mkdir()
        with zipfile.ZipFile(work / f"{student.id}.zip", "w") as archive:
            archive.writestr("run.ipynb", nbformat.writes(_notebook(cell)))
            for path, data in {**release, **student.files}.items():
                archive.writestr(f"work/{path}", data)

    def passes(student: GeneratedStudent) -> bool:
        run("otter", "run", "-o", student.id, f"{student.id}.zip", cwd=work)
        tests = json.loads((work / student.id / "results.json").read_bytes())["tests"]
        return sum(test.get("score", 0) for test in tests) == 1

    with measured() as cost, ThreadPoolExecutor(cores()) as pool:
        verdicts = list(pool.map(passes, sample))
    return cost, {student.id for student, passed in zip(sample, verdicts, strict=True) if passed}


def _notebook(cell: nbformat.NotebookNode) -> nbformat.NotebookNode:
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})
