"""`release --format nbgrader` on new courses, and on those that it must leave alone."""

import json
import os
from dataclasses import replace

import nbformat
import pytest
from nbgrader.api import Gradebook
from nbgrader.nbgraderformat import MetadataValidator
from traitlets.config.loader import PyFileConfigLoader

from autograder.course.files import files_under
from autograder.errors import UserError
from autograder.releases import nbgrader
from autograder.releases.nbgrader import release
from tests.samples import ATTENTION, POINTS, put

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path, built_once):
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path / "jupyter"))
    monkeypatch.setenv("PATH", os.defpath)  # As if the environment were not activated.
    monkeypatch.setattr(nbgrader, "build_release", built_once)


def test_a_new_course_has_one_grade_cell_per_exercise_and_can_be_released_again(tmp_path):
    root = tmp_path / "딥러닝 2026"
    release(ATTENTION, root)
    config = PyFileConfigLoader(str(root / "nbgrader_config.py")).load_config()
    assert config.CourseDirectory.course_id == "딥러닝_2026"
    assert (
        config.Autograde.exporter_class
        == "autograder.integrations.nbgrader.exporter.GradingExporter"
    )
    driver = nbformat.read(root / "source/attention/attention.ipynb", 4)
    MetadataValidator().validate_nb(driver)
    marks = [cell.metadata.get("nbgrader", {}) for cell in driver.cells]
    assert {mark["grade_id"]: mark["points"] for mark in marks if mark.get("grade")} == POINTS

    first = [(root / name).read_bytes() for name in ("nbgrader_config.py", "autograder.json")]
    # As JupyterLab saves it after Run All.
    driver.metadata.language_info.version = "3.12.1"
    driver.cells[-2].execution_count = 1
    driver.cells.append(nbformat.v4.new_code_cell(""))
    nbformat.write(driver, root / "source/attention/attention.ipynb")
    release(ATTENTION, root)
    assert first == [(root / n).read_bytes() for n in ("nbgrader_config.py", "autograder.json")]


def test_korean_is_in_the_driver_and_remembered_for_the_feedback(tmp_path):
    release(replace(ATTENTION, language="ko"), tmp_path / "c")
    driver = (tmp_path / "c/source/attention/attention.ipynb").read_text("utf-8")
    assert "어텐션" in driver and "How to work" not in driver
    links = json.loads((tmp_path / "c/autograder.json").read_bytes())
    assert links["assignments"]["attention"] == {"course": None, "language": "ko"}


@pytest.mark.parametrize(
    "files, cause",
    [
        ({"source/attention/mine.ipynb": "{}"}, "holds mine.ipynb"),
        ({"nbgrader_config.py": "c = get_config(\n"}, "SyntaxError"),
        ({"nbgrader_config.py": "c.Autograde.exporter_class = 'a.B'"}, "exporter_class to a.B"),
        ({"autograder.json": '{"format": 2}'}, "autograder.json cannot be read"),
        ({"gradebook.db": "not a database" * 20}, "gradebook cannot be used"),
    ],
)
def test_a_course_that_would_be_harmed_is_left_as_it_is(tmp_path, files, cause):
    put(root := tmp_path / "c", files)
    with pytest.raises(UserError, match=cause):
        release(ATTENTION, root)
    assert files_under(root) == {name: text.encode() for name, text in files.items()}


def test_exercises_cannot_change_under_existing_grades(tmp_path):
    release(ATTENTION, tmp_path)
    with Gradebook(f"sqlite:///{tmp_path}/gradebook.db") as book:
        book.add_notebook("attention", "attention")
        book.add_grade_cell("older", "attention", "attention", max_score=1, cell_type="code")
        book.add_student("s01")
        book.add_submission("attention", "s01")
    with pytest.raises(UserError, match="already graded"):
        release(ATTENTION, tmp_path)


def test_a_course_keeps_its_own_export_and_is_told_what_follows(tmp_path):
    put(tmp_path, {"nbgrader_config.py": "c.ExportApp.plugin_class = 'mine.Export'"})
    assert "plugin_class to mine.Export" in release(ATTENTION, tmp_path)
    config = PyFileConfigLoader(str(tmp_path / "nbgrader_config.py")).load_config()
    assert config.ExportApp.plugin_class == "mine.Export"
