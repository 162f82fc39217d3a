"""learn.py refuses at once what cannot work, before it installs anything."""

from autograder.course.model import BUNDLED
from tests.warm import cold

SCRIPT = BUNDLED / "learn.py"


def test_a_folder_with_other_files_gets_no_environment(tmp_path):
    (tmp_path / "thesis.tex").write_text("")
    run = cold("-S", SCRIPT, tmp_path, "--language", "KO")
    assert run.returncode == 1 and "다른 파일이 있습니다" in run.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


def test_an_old_python_is_told_what_to_install(tmp_path):
    start = f"runpy.run_path({str(SCRIPT)!r}, {{}}, '__main__')"
    run = cold("-S", "-c", f"import runpy, sys; sys.version_info = (3, 9); {start}", cwd=tmp_path)
    assert "Install Python 3.11" in run.stderr and not any(tmp_path.iterdir())
