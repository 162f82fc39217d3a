"""The one-file release: run in a real kernel, then handed in."""

import base64
import io
import json
import lzma
import re
import zipfile
from dataclasses import replace

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.authoring.leaks import find_leaks
from autograder.course.bundle import build_bundle
from autograder.course.model import BUNDLED, load_course
from autograder.errors import UserError
from autograder.releases.notebook import release
from autograder.submissions import read_submission
from tests.samples import ATTENTION, MISTAKE, POINTS, answers
from tests.warm import with_nbgrader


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


@pytest.mark.slow
def test_only_what_the_cells_hold_is_ever_checked(path):
    notebook = nbformat.read(path, 4)
    set_up, stub = (cell.source for cell in code_cells(notebook)[:2])
    right = answers()["attention.py"]
    raises = "%%writefile attention.py\ndef softmax(x, dim=-1):\n    raise ValueError\n"

    def session(*sources):
        cells = [*map(nbformat.v4.new_code_cell, sources)]
        client = NotebookClient(
            nbformat.v4.new_notebook(cells=cells), resources={"metadata": {"path": path.parent}}
        )
        return [" ".join(printed(cell).split()) for cell in client.execute().cells]

    check, edit = 'check("softmax")', f"_ = open('attention.py', 'wb').write({right.encode()!r})"
    said = session(set_up, stub, edit, check, stub, 'hint("softmax")')
    assert "attention_files/attention.py was changed outside" in said[3] and "/ 5" not in said[3]
    assert "attention.py.edited-1.txt" in said[4]
    assert (path.parent / "attention_files/attention.py.edited-1.txt").read_text("utf-8") == right
    assert 'Still stuck? hint("softmax", 2)' in said[5]

    assert "First run the cell" in session(set_up, check)[1]

    said = session(raises, set_up, check)[2]
    assert "line 3" in said and 'hint("softmax")' in said
    assert not re.search(r"causal_mask|check\.py|pytest |Total", said)
    assert not (path.parent / "attention.py").exists()
    notebook.cells = [nbformat.v4.new_code_cell(raises)]
    nbformat.write(notebook, path)
    handed_in = read_submission(path, ATTENTION).files["attention.py"]
    assert handed_in.splitlines()[3 - 1] == b"    raise ValueError"


@pytest.mark.slow
def test_validate_fails_on_the_untouched_notebook(path):
    said = with_nbgrader("-m", "nbgrader", "validate", path.name, cwd=path.parent, merged=True)
    assert "VALIDATION FAILED ON 2 CELL(S)" in said.stdout


@pytest.mark.slow
@pytest.mark.parametrize("name", ["transformer_block", "architectures"])
def test_the_largest_notebooks_are_small_enough_to_save(tmp_path, name):
    release(load_course(BUNDLED, "ko").assignment(name), tmp_path)
    path = tmp_path / f"{name}.ipynb"
    assert path.stat().st_size < 1_000_000
    assert code_cells(nbformat.read(path, 4))[0].source.count("\n") < 20


def test_it_holds_its_figures_and_no_solution(path):
    notebook = nbformat.read(path, 4)
    images = re.findall(r"!\[[^\]]*\]\((.{14})", "".join(c.source for c in notebook.cells))
    assert set(images) == {"data:image/png"}
    packed = lzma.decompress(base64.b85decode(code_cells(notebook)[0].source.split('"""')[1]))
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
