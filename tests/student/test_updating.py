"""`check.py update`, between two real releases."""

import json
import shutil
import zipfile
from codecs import BOM_UTF8

import pytest

from autograder.course.model import load_course
from autograder.course.stubs import stub_of, without_markers
from autograder.kit.home.merging import merge
from autograder.submissions import read_submission
from tests.spread_course import STATS, TEST, edit, screen, set_key, spread_course
from tests.warm import cold

WORK = without_markers(STATS).replace("import math", "import math\nimport sys  # mine")
MEDIAN = '''

def median(xs: Sequence[float]):
    """The middle one."""
    ### BEGIN SOLUTION
    return sorted(xs)[len(xs) // 2]
    ### END SOLUTION
'''


@pytest.fixture(scope="module")
def releases(new_course):
    """A folder with v1 and v2, and their zips."""
    course = spread_course(new_course)
    stats, tests = course.folder / "solutions/hw/stats.py", course.folder / "exercises/hw/tests"
    (tests / "test_gone.py").write_text("import pytest\n" + TEST.format("mean"))
    course.run("release", "hw", "--out", course.top / "v1", "--zip")
    (tests / "test_gone.py").unlink()
    text = (tests / "test_stats.py").read_text().replace("array(5)", "array(7)")
    (tests / "test_stats.py").write_text(text + TEST.format("median"))
    stats.write_text(STATS + MEDIAN)
    edit(stats, "import math", "import math\nfrom collections.abc import Sequence")
    edit(stats, "The mean.", "The sum over the count.")
    edit(stats, "def spread(xs)", "def spread(xs, digits=DIGITS)")
    edit(course.folder / "course.yaml", "      ends", "          median: {points: 16}\n      ends")
    edit(course.folder / "solutions/hw/units.py", "1", "100")
    edit(course.folder / "exercises/hw/answers.md", "Why", "How")
    edit(course.folder / "exercises/hw/heights.csv", "1.5", "2.5")
    set_key(course, "width", "dropped")
    said = course.run("release", "hw", "--out", course.top / "v2", "--zip")
    (course.top / "version").write_text(said.partition("Version: ")[2].split()[0])
    return course.top


@pytest.fixture
def mine(releases, tmp_path):
    folder = shutil.copytree(releases / "v1", tmp_path / "내 과제")
    (folder / "stats.py").write_text(WORK)
    (folder / "answers.md").write_text("Because.\n")
    return folder


def check(folder, *arguments, script="check.py", status=0):
    return screen(cold(script, *arguments, cwd=folder, merged=True), status)


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_everything_is_renewed_around_the_students_work(releases, mine):
    (mine / "ends.py").write_text("def width(xs): return 1\n")
    (mine / "notes.txt").write_text("mine")
    edit(mine / "tests/test_stats.py", "import pytest", "import pytest  # mine")
    before, version = contents(mine), (releases / "version").read_text()
    said = screen(cold("-S", "check.py", "update", releases / "v2.zip", cwd=mine, merged=True))
    now, new = contents(mine), contents(releases / "v2")
    for path in ("ends.py", "answers.md", "notes.txt"):
        assert now.pop(path) == before[path]
    added = "\n\nfrom collections.abc import Sequence\n" + stub_of(MEDIAN, "")
    assert (
        now.pop("stats.py").decode() == WORK.replace("The mean.", "The sum over the count.") + added
    )
    backups = {now.pop(path) for path in list(now) if path.startswith("_kit/backups/")}
    assert backups == {before["stats.py"], before["tests/test_stats.py"]}
    assert now.pop("_kit/new/answers.md") == b"How?\n"
    assert now == {p: d for p, d in new.items() if p not in ("ends.py", "answers.md", "stats.py")}
    assert "spread: - def spread(xs): spread: + def spread(xs, digits=DIGITS):" in said
    assert "New exercises: median No longer graded: width" in said and version in said

    after = contents(mine)
    assert f"You already have version {version}." in check(mine, "update", releases / "v2.zip")
    assert contents(mine) == after
    said = check(mine, "submit")
    assert "Score to expect: 7." in said and f"version {version}" in said
    with zipfile.ZipFile(mine / "hw-submission.zip") as archive:
        label = json.loads(archive.read("release.json"))
    assert label == {"format": 1, "assignment": "hw", "version": version}


def test_the_zip_and_the_whole_updated_folder_are_taken_without_a_remark(releases, mine):
    check(mine, "update", releases / "v2.zip")
    cold("-S", "check.py", "submit", cwd=mine)
    handed_in = (mine / "hw-submission.zip").rename(mine.parent / "s1.zip")
    for path in (handed_in, mine):
        sent = read_submission(path, load_course(releases / "course").assignment("hw"))
        assert sent.files["stats.py"] == (mine / "stats.py").read_bytes()
        assert not sent.problems and not [note for note in sent.notes if "ends.py" not in note]


@pytest.mark.parametrize(
    "command",
    [
        "check.py update ../NEW (1).zip",
        "check.py update ../new",
        "check.py update ../new.zip",  # Safari has unpacked and removed it.
        "../new/hw/check.py update",
        "../new/hw/check.py update .",
        "../new/hw/check.py update ../NEW (1).zip",
    ],
)
def test_the_new_release_can_be_named_in_any_way(releases, mine, command):
    shutil.copy(releases / "v2.zip", mine.parent / "NEW (1).zip")
    shutil.unpack_archive(releases / "v2.zip", mine.parent / "new")
    script, *arguments = command.split()
    assert f"{mine} now has version" in check(mine, *arguments, script=script)
    assert "def median" in (mine / "stats.py").read_text()
    assert contents(mine.parent / "new/hw") == contents(releases / "v2")


def test_what_is_no_fresh_release_of_this_assignment_changes_nothing(releases, mine, tmp_path):
    (tmp_path / "cut.zip").write_bytes((releases / "v2.zip").read_bytes()[:9000])
    other, used, part = (shutil.copytree(releases / "v2", tmp_path / name) for name in "abc")
    edit(other / "tests/expected.spec.json", '"name": "hw"', '"name": "hw2"')
    (used / "stats.py").write_text("# A friend's work.\n")
    (part / "tests/expected.npz").unlink()
    before = contents(mine)
    for path, reason in [
        (tmp_path / "cut.zip", "not a whole release"),
        (mine / "stats.py", "not a whole release"),
        (tmp_path / "none.zip", "does not exist"),
        (other, "that is the assignment hw2"),
        (used, "stats.py was edited in the new release"),
        (part, "not a whole release"),
        (mine, "Name the new zip"),
    ]:
        assert reason in check(mine, "update", path, status=1)
    assert contents(mine) == before


@pytest.mark.parametrize("path", ["stats.py", "tests/test_stats.py", "_kit/contents.json"])
def test_an_update_that_was_broken_off_is_finished_by_the_next(releases, mine, path):
    whole = shutil.copytree(mine, mine.parent / "whole")
    check(whole, "update", releases / "v2.zip")
    (obstacle := (mine / path).with_name(f".{(mine / path).name}.new")).mkdir()
    assert "did not finish" in check(mine, "update", releases / "v2.zip", status=1)
    obstacle.rmdir()
    check(mine, "update", releases / "v2.zip")
    for folder in (mine, whole):
        shutil.rmtree(folder / "_kit/backups")
    assert contents(mine) == contents(whole)


def test_a_test_that_came_without_its_records_blames_nobody(releases, mine):
    shutil.copy(releases / "v2/tests/test_stats.py", mine / "tests")
    for said in (
        screen(cold("-m", "pytest", "--exercise", "mean", cwd=mine, merged=True), status=1),
        check(mine, status=1),
        check(mine, "submit"),
    ):
        assert "do not match their recorded outputs: tests/test_stats.py" in said
        assert "check.py update" in said and "Fix first" not in said
    check(mine, "update", releases / "v2.zip")
    assert "3/4" in check(mine)


OLD = b'def f(x):\n    """Old."""\n    raise NotImplementedError\n'
NEW = 'def f(x):\n    """새것.\n\n    More.\n    """\n    raise NotImplementedError\n'.encode()
DOC = '"""새것.\n\n{0}More.\n{0}"""'
G = "\n\ndef g():\n    raise NotImplementedError\n"


@pytest.mark.parametrize(
    "work, wanted",
    [
        (
            "def f(x):\n\t'''Mine.'''\n\treturn x",
            f"def f(x):\n\t{DOC.format(chr(9))}\n\treturn x\n",
        ),
        (
            "def f(x):\n  # Mine.\n  return x\n",
            f"def f(x):\n  # Mine.\n  {DOC.format('  ')}\n  return x\n",
        ),
        (
            "def h(:\n  1\ndef f(x):\n 'Old.'\n x\n",
            f"def h(:\n  1\ndef f(x):\n {DOC.format(' ')}\n x\n",
        ),
        ("def f(x): return x\n", None),
        ("def f(x):\n    'Old.'; return x\n", None),
        ("def f(x):\n    'Old.'  # Mine.\n    return x\n", None),
        ('def f(x):\n    """Old."""\n    return (x\n', None),
        ('def f(x):\n    """Old.\n    return x\n', None),
        ("from mine import *\n", None),
    ],
)
@pytest.mark.parametrize("start, end", [(b"", b"\n"), (BOM_UTF8, b"\r\n")])
def test_only_docstrings_are_replaced_and_the_file_keeps_its_style(work, wanted, start, end):
    def saved(text):
        return start + text.encode().replace(b"\n", end)

    merged = merge(saved(work), OLD, NEW + G.encode(), ["f"])
    assert merged.source == saved((wanted or work) + G)
    assert merged.is_partial == (wanted is None and "def f" in work)
    assert merge(merged.source, OLD, NEW + G.encode(), ["f"]).source == merged.source


def test_notes_stay_in_a_docstring_that_the_course_has_not_changed():
    work = b'def f(x):\n    """My notes."""\n    return x\n\n\ng = lambda: 1\n'
    assert merge(work, OLD, OLD + G.encode(), ["f"]).source == work


def test_a_file_in_another_encoding_is_left_alone():
    work = 'def f(x):\n    """Old."""\n    return x  # 내 것\n'.encode("cp949")
    merged = merge(work, OLD, NEW, ["f"])
    assert merged.source == work and merged.is_partial


def test_changed_given_code_is_told_and_not_changed():
    old = b"import math\nSIZE = 1\ndef given(x):\n    return x + 1\n"
    new = b"import math, re\nSIZE = 2\ndef given(x: int):\n    return x + 2\n"
    merged = merge(work := old + b"MINE = 3\n", old, new, [])
    assert merged.source == work
    assert merged.differences == [
        *("- SIZE = 1", "+ import re", "+ SIZE = 2"),
        *("given: - return x + 1", "given: + return x + 2"),
    ]
