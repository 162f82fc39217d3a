import io
import py_compile
import zipfile

import pytest

from autograder.errors import UserError
from autograder.releases.contents import build_release
from autograder.releases.folder import write_folder


def zipped(solution, scratch):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(solution, "old.txt")
    return data.getvalue()


def compiled(solution, scratch):
    py_compile.compile(solution, scratch / "code")
    return (scratch / "code").read_bytes()


@pytest.mark.parametrize(
    "disguise", [zipped, compiled, lambda solution, scratch: b"# return x.flip( 1 )"]
)
def test_a_release_with_a_solution_in_it_is_refused(own_course, tmp_path, disguise):
    assignment = own_course.assignment
    data = disguise(assignment.solutions_dir / "steps.py", tmp_path)
    (assignment.exercises_dir / "notes.dat").write_bytes(data)
    with pytest.raises(UserError, match="(?s)was not released.*notes.dat"):
        build_release(assignment)


def test_a_release_whose_reference_fails_is_refused(own_course):
    own_course.edit("steps.py", "x.flip(1)", "x.flip(1).flip(7)")
    with pytest.raises(UserError, match="reference solution fails"):
        build_release(own_course.assignment)


def test_an_exercise_may_share_its_name_with_a_function_of_the_kit(own_course):
    for file in ("course.yaml", "steps.py", "mistakes.yaml", "hints.yaml", "test_steps.py"):
        own_course.edit(file, "reverse_steps", "check")
    assert b"def check(" in build_release(own_course.assignment)["_kit/notebook.py"]
    own_course.write("exercises/steps/old.py", "def check(x): ...")
    with pytest.raises(UserError, match="old.py defines the exercise check"):
        build_release(own_course.assignment)


def test_hidden_tests_stay_out_of_a_release(own_course):
    public = (own_course.assignment.exercises_dir / "tests/test_steps.py").read_text()
    own_course.write("solutions/steps/test_more.py", public.replace("test_values", "test_unseen"))
    files = build_release(own_course.assignment)
    with zipfile.ZipFile(io.BytesIO(files["tests/expected.npz"])) as records:
        contents = [*files.values(), *map(records.read, records.namelist())]
    assert not any(b"test_unseen" in data for data in contents)
    assert any(b"test_values" in data for data in contents)


def test_a_students_work_is_never_overwritten(own_course, tmp_path):
    files = build_release(own_course.assignment)
    write_folder(files, tmp_path / "out")
    write_folder(files, tmp_path / "out")
    (tmp_path / "out/steps.py").write_text("mine")
    with pytest.raises(UserError, match="steps.py"):
        write_folder(files, tmp_path / "out")
    assert (tmp_path / "out/steps.py").read_text() == "mine"
