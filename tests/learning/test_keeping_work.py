"""Making a workspace again, and `reset`, lose nothing that the learner wrote."""

import pytest

from tests.student.conftest import Desk

STUB = "raise NotImplementedError"
SECOND = '''

def double(x):
    """Twice x."""
    ### BEGIN SOLUTION
    return x + x
    ### END SOLUTION
'''
SECOND_TEST = """

@pytest.mark.exercise("double")
def test_double(student, rng, reference):
    reference.assert_match(output=student.double(rng.tensor(3)))
"""


@pytest.fixture
def learner(tmp_path, own_course):
    own_course.generate()
    return Desk(tmp_path / "my course", own_course.folder / "solutions")


@pytest.fixture
def learn(autograder, learner, own_course):
    assert autograder("learn", learner.folder, "--course", own_course.folder).returncode == 0

    def again():
        run = autograder("learn", learner.folder)
        assert run.returncode == 0, run.stderr
        return run.stdout

    return again


def add_an_exercise(own_course):
    own_course.edit("course.yaml", "{points: 2}", "{points: 2}\n          double: {points: 1}")
    own_course.edit("steps.py", "### END SOLUTION\n", "### END SOLUTION\n" + SECOND)
    own_course.edit("test_steps.py", 'axes="BTD")\n', 'axes="BTD")\n' + SECOND_TEST)
    own_course.generate()


def test_an_untouched_stub_is_updated_and_what_is_gone_is_removed(learn, learner, own_course):
    own_course.write("exercises/steps/old.txt", "Old")
    learn()
    (own_course.folder / "exercises/steps/old.txt").unlink()
    add_an_exercise(own_course)
    assert "kept" not in learn()
    assert "def double" in (learner.folder / "steps/steps.py").read_text()
    assert not (learner.folder / "steps/old.txt").exists()


def test_work_stays_byte_for_byte_and_reset_brings_the_new_exercise(learn, learner, own_course):
    path, notes = learner.folder / "steps/steps.py", learner.folder / "steps/README.md"
    work = (
        path.read_text().replace(STUB, "return x.flip(1)  # 내 답").replace("\n", "\r\n").encode()
    )
    path.write_bytes(work)
    notes.write_text("My notes")
    (learner.folder / "steps/tests/test_steps.py").write_text("# My try")
    add_an_exercise(own_course)
    said = learn()
    assert "steps/steps.py holds your work" in said and "has been replaced" in said
    assert "kept" not in learn()
    assert path.read_bytes() == work and notes.read_text() == "My notes"
    assert [p.read_text() for p in learner.folder.glob("backups/steps/tests/*")] == ["# My try"]
    screen = learner.check().stdout
    assert "1/2" in screen and "python check.py reset double" in screen
    learner.check("reset", "double")
    assert path.read_bytes().startswith(work) and "Next: double" in learner.check().stdout


@pytest.mark.parametrize("answer", ["return x", "return (x", "y = '''\nreturn 3", "x\nreturn x"])
def test_reset_takes_one_exercise_back_whatever_it_holds(learn, learner, own_course, answer):
    add_an_exercise(own_course)
    learn()
    path = learner.folder / "steps/steps.py"
    wanted = "# Mine\n" + "return x + x".join(path.read_text().rsplit(STUB, 1))
    path.write_text(work := wanted.replace(STUB, answer))
    assert learner.check("reset", "reverse_steps").returncode == 0
    assert path.read_text() == wanted
    learner.check("reset", "steps.py")
    assert path.read_text().count(STUB) == 2
    backups = learner.folder.glob("backups/steps/*")
    assert {each.read_text() for each in backups} == {work, wanted}


def test_reset_leaves_a_file_in_another_encoding_alone(learn, learner):
    path = learner.folder / "steps/steps.py"
    path.write_bytes(work := f"# 한글\n{path.read_text()}".encode("cp949"))
    assert "UTF-8" in learner.check("reset", "reverse_steps").stdout
    assert path.read_bytes() == work


def test_reset_leaves_a_file_that_it_cannot_read_alone(learn, learner):
    (path := learner.folder / "steps/steps.py").write_text("# Mine")
    # Permissions would not stop root, whom the tests may run as.
    unreadable = (
        "import runpy, sys\n"
        "def refuse(event, details):\n"
        f"    if event == 'open' and str(details[0]) == {str(path)!r} and 'r' in details[1]:\n"
        "        raise PermissionError(13, 'Permission denied')\n"
        "sys.addaudithook(refuse); runpy.run_path('check.py', {}, '__main__')"
    )
    assert "Nothing was reset" in learner.python("-c", unreadable, "reset", "steps.py").stdout
    assert path.read_text() == "# Mine"


def test_a_courses_own_page_is_not_replaced(learn, learner, own_course):
    own_course.write("exercises/steps/README.html", "<h1>Ours</h1>")
    learn()
    assert (learner.folder / "steps/README.html").read_text() == "<h1>Ours</h1>"


def test_a_damaged_workspace_says_how_to_mend_it(learn, learner):
    (learner.folder / ".progress.json").write_text('{"standings": 3}')
    assert "Next: reverse_steps" in learner.check().stdout
    (learner.folder / "steps/tests/expected.npz").write_bytes(b"PK")
    assert "made the workspace again" in learner.check().stdout
    learn()
    assert learner.check().returncode == 0


def test_an_instructors_own_solutions_are_not_open(learn, learner):
    run = learner.check("solution", "reverse_steps", typed="y\n")
    assert run.returncode == 1 and "flip" not in run.stdout
    assert "solution" not in learner.check("help").stdout


def test_a_folder_with_other_files_is_refused(autograder, tmp_path):
    (tmp_path / "thesis.tex").write_text("")
    run = autograder("learn", tmp_path)
    assert run.returncode == 1 and "thesis.tex" in run.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]
