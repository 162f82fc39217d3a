"""The one-file release: run in a real kernel, then handed in."""

import base64
import io
import json
import re
import zipfile
from dataclasses import replace

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.authoring.leaks import find_leaks
from autograder.course.bundle import build_bundle
from autograder.errors import UserError
from autograder.releases.notebook import release
from autograder.submissions import read_submission
from tests.samples import ATTENTION, MISTAKE, POINTS, answers


@pytest.fixture(autouse=True)
def quick_build(monkeypatch, built_once):
    monkeypatch.setattr("autograder.releases.notebook.build_release", built_once)


@pytest.fixture
def path(tmp_path):
    release(ATTENTION, tmp_path / "out")
    return tmp_path / "out/attention.ipynb"


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def printed(cell):
    return re.sub(r"\x1b\[[\d;]*m", "", "".join(output.text for output in cell.outputs))


@pytest.mark.slow
def test_a_student_solves_it_in_a_kernel_and_grade_agrees(path, tmp_path, autograder):
    notebook, work = nbformat.read(path, 4), answers(MISTAKE)
    nbformat.validate(notebook)
    for cell in code_cells(notebook):
        if file := re.match(r"%%writefile (\S+)\n", cell.source):
            cell.source = file[0] + work.pop(file[1])
    assert not work
    set_up, _, first_check, _, second_check, last_check = code_cells(notebook)
    # Set-up is run again, and the kernel is left in a state that would spoil tests run inside it.
    again = nbformat.v4.new_code_cell(
        f"{set_up.source}\nimport attention, torch\ntorch.set_grad_enabled(False)"
    )
    notebook.cells.insert(-1, again)
    (home := tmp_path / "내 문서").mkdir()
    (home / "attention.py").write_text("# other work")
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": home}}).execute()

    assert sorted(entry.name for entry in home.iterdir()) == ["attention.py", "attention_files"]
    assert (home / "attention.py").read_text() == "# other work"
    assert "blocks the diagonal" in " ".join(printed(first_check).split())
    assert [output.name for output in second_check.outputs] == ["stdout"]
    at_home = float(re.search(r"Total\s+([\d.]+) /", printed(last_check))[1])
    assert ATTENTION.max_score - POINTS["causal_mask"] < at_home < ATTENTION.max_score

    notebook.cells.append(nbformat.v4.new_code_cell(f"open({str(tmp_path / 'ran')!r}, 'w')"))
    (tmp_path / "class").mkdir()
    nbformat.write(notebook, tmp_path / "class/s01.ipynb")
    done = autograder("grade", "attention", tmp_path / "class", "--out", tmp_path / "results")
    assert done.returncode == 0, done.stderr
    result = json.loads((tmp_path / "results/students/s01/result.json").read_bytes())
    assert result["score"] == at_home and not (tmp_path / "ran").exists()


def test_it_holds_its_figures_and_no_solution(path):
    notebook = nbformat.read(path, 4)
    images = re.findall(r"!\[[^\]]*\]\((.{10})", "".join(c.source for c in notebook.cells))
    assert set(images) == {"data:image"}
    packed = base64.b64decode(code_cells(notebook)[0].source.split('"""')[1])
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    sent = read_submission(path, ATTENTION)
    assert not sent.held and tuple(sent.files) == ATTENTION.student_files
    assert find_leaks(build_bundle(ATTENTION), files | sent.files) == []


def test_only_an_untouched_notebook_is_replaced(path):
    first = path.read_bytes()
    release(ATTENTION, path)
    assert path.read_bytes() == first
    path.write_bytes(solved := first.replace(b"raise NotImplementedError", b"return 1", 1))
    with pytest.raises(UserError, match="not an untouched"):
        release(ATTENTION, path.parent)
    assert path.read_bytes() == solved


def test_a_korean_notebook_has_korean_instructions_and_valid_code(tmp_path):
    release(replace(ATTENTION, language="ko"), tmp_path / "과제.ipynb")
    notebook = nbformat.read(tmp_path / "과제.ipynb", 4)
    for cell in notebook.cells:
        if cell.cell_type == "markdown" or cell.metadata.get("cellView"):
            assert re.search("[가-힣]", cell.source), cell.source[:80]
    compile(code_cells(notebook)[0].source, "set-up", "exec")
    assert not read_submission(tmp_path / "과제.ipynb", ATTENTION).held
