"""An edit finds its place however the solution is laid out, or says that it cannot."""

import ast
import subprocess
import sys

import pytest

from autograder.course.bundle import build_bundle, read_solutions
from autograder.course.edits import WrittenEdit, edited, place_edits
from autograder.course.model import BUNDLED, Exercise, load_course
from autograder.course.solution_files import read_correct_edits, read_mistakes
from autograder.course.syntax import Code, bare_code
from autograder.errors import UserError

COURSE = load_course(BUNDLED)
SOURCE = '''\
LIMIT = 3


def _scaled(values):
    return values * 0.5


def first(x, mask):
    """Gives kept / kept.sum()."""
    note = "é"; best = _scaled(x).topk(LIMIT)
    kept = x.scatter(best)
    if mask is not None:
        kept.mul_(mask)
    return kept / kept.sum() + sum(n for n in best)


def second(x):
    kept = x.sort()
    return kept / kept.sum()
'''
RENAMED = SOURCE.replace("kept", "top", 7).replace("best", "ids")


def applied(*edits, source=SOURCE, version=2, error=""):
    """The source with the first of these edits of `first` made."""
    exercise, solutions = Exercise("first", "a.py", 1, ()), {"a.py": source}
    written = [WrittenEdit(f"#{n}", exercise, e, version, error) for n, e in enumerate(edits, 1)]
    return edited(solutions, place_edits(COURSE.assignment("rnn"), written, solutions)[:1])["a.py"]


@pytest.mark.parametrize(
    "edit, was, becomes",
    [
        ({"kept/(kept . sum( ))": "kept"}, "kept / kept.sum() +", "kept +"),
        ({"kept.sum()": "kept.sum() + 1"}, "kept.sum() +", "(kept.sum() + 1) +"),
        ({"x.scatter(best)": "x + 1"}, "x.scatter(best)", "x + 1"),
        ({"LIMIT": "LIMIT - 1"}, "topk(LIMIT)", "topk(LIMIT - 1)"),
        ({"(n for n in best)": "best"}, "sum(n for n in best)", "sum(best)"),
        ({"'é'": "None"}, '"é"', "None"),
        ({"kept.mul_(mask)": ""}, "kept.mul_(mask)", "pass"),
        ({"kept.mul_(mask)": "a = 1\nkept += a"}, "kept.mul_(mask)", "a = 1\n        kept += a"),
        (
            {"kept = x.scatter(best)\nif mask is not None: kept.mul_(mask)": "kept = x"},
            "kept = x.scatter(best)\n    if mask is not None:\n        kept.mul_(mask)",
            "kept = x",
        ),
        ({"in _scaled": {"0.5": "2"}}, "0.5", "(2)"),
        ({"in LIMIT": {"3": "4"}}, "= 3", "= 4"),
    ],
)
def test_an_edit_replaces_what_it_quotes(edit, was, becomes):
    assert applied(edit) == SOURCE.replace(was, becomes, 1)


@pytest.mark.parametrize("version", [1, 2])
def test_an_edit_follows_a_renamed_local_and_not_its_old_name(version):
    result = applied({"kept / kept.sum()": "kept"}, source=RENAMED, version=version)
    assert result == RENAMED.replace("top / top.sum() +", "top +")


@pytest.mark.parametrize("version", [1, 2])
def test_a_renamed_local_in_the_new_code_is_known_from_another_edit(version):
    edits = {"mask is not None": "best"}, {"x.scatter(best)": "x"}
    assert "if ids:" in applied(*edits, source=RENAMED, version=version)
    with pytest.raises(UserError, match="name 'best' is not defined"):
        applied(edits[0], source=RENAMED, version=version)


@pytest.mark.parametrize(
    "edit, said",
    [
        ({"values * 0.5": "values"}, "first has no 'values * 0.5'"),
        ({"x.sort()": "x"}, "first has no 'x.sort()'"),
        ({"best.sum()": "1"}, "first has no"),  # `best` is still there, so it cannot mean `kept`.
        ({"x.sum()": "1"}, "first has no"),
        ({"a / b.sum()": "a"}, "first has no"),  # Two names are two variables.
        ({"kept": "x"}, "fits 4 places"),
        ({"topk(": "max("}, "Quote a whole expression"),
        ({"": "x"}, "Quote a whole expression"),
        ({"in _scale": {"0.5": "2"}}, "Did you mean '_scaled'?"),
        ({"kept.sum()": "1", "kept / kept.sum()": "2"}, "overlap"),
        ({"kept.sum()": "total"}, "name 'total' is not defined"),
        ({"kept.mul_(mask)": "continue = 1"}, "Quote a whole expression"),
    ],
)
def test_a_stale_edit_says_why(edit, said):
    with pytest.raises(UserError) as error:
        applied(edit)
    assert said in str(error.value)


def test_a_stale_edit_does_not_move_to_a_like_line_of_another_method():
    source = (
        "class first:\n"
        "    def encode(self):\n        mask = self.pad\n        return self.run(mask)\n"
        "    def decode(self):\n        blocked = self.pad\n        return self.run(blocked)\n"
    )
    edit = {"self.run(mask)": "None"}
    assert applied(edit, source=source) == source.replace("self.run(mask)", "None")
    with pytest.raises(UserError, match="first has no"):
        applied(edit, source=source.replace("run(mask)", "run(~mask)"))


def test_an_edit_may_be_meant_to_crash():
    assert "/ total +" in applied({"kept.sum()": "total"}, error="NameError")


def test_format_1_edits_any_text_in_the_exercise_or_in_code_that_it_uses():
    assert applied({"topk(": "max("}, version=1) == SOURCE.replace("topk(", "max(")
    assert applied({"* 0.": "/ 0."}, version=1) == SOURCE.replace("* 0.", "/ 0.")
    with pytest.raises(UserError):
        applied({"kept / kept": "kept * kept"}, source=RENAMED, version=1)


def reformatted(source):
    style = ["--config", "line-length = 30", "--config", "format.quote-style = 'single'"]
    command = [sys.executable, "-m", "ruff", "format", "--isolated", *style, "-"]
    return subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("name", COURSE.assignments)
def test_the_bundled_edits_survive_renaming_every_local_and_reformatting(name):
    assignment = COURSE.assignment(name)
    solutions = read_solutions(assignment)
    changed = {f: reformatted(Code(text).with_numbered_locals()) for f, text in solutions.items()}
    assert all("_1" in changed[file] for file in assignment.student_files)

    def outcomes(sources, written):
        for edit in place_edits(assignment, written, sources):
            before = sources[edit.file]
            after = edited(sources, [edit])[edit.file]
            # Only the definitions that differ, since there are thousands of edits to compare.
            yield [bare_code(part) for part in after.split("\n\n\n") if part not in before]

    mistakes = list(read_mistakes(assignment).edits.values())
    written = mistakes + read_correct_edits(assignment)
    assert list(outcomes(changed, written)) == list(outcomes(solutions, written))
    assert len(place_edits(assignment, mistakes, changed)) == len(mistakes)


def test_numbering_the_locals_leaves_all_that_callers_see():
    source = (
        "def f(a, b):\n    global g\n    g = c = [a for a in b]\n"
        "    def inner(d): return c + d + a\n    return inner(c).c\n"
    )
    assert Code(source).with_numbered_locals() == (
        "def f(a, b):\n    global g\n    g = _1 = [_2 for _2 in b]\n"
        "    def _3(_4): return _1 + _4 + a\n    return _3(_1).c\n"
    )
    assert bare_code(source) == bare_code(ast.unparse(ast.parse(source.replace("inner", "i"))))
    assert bare_code(source) != bare_code(source.replace("c + d", "d + c"))


@pytest.mark.parametrize("file", ["mistakes.yaml", "correct.yaml", "hints.yaml"])
def test_a_file_has_format_1_unless_it_says_otherwise(own_course, file):
    path, assignment = own_course.folder / "solutions/steps" / file, own_course.assignment
    entries = path.read_text().replace("format: 2\n", "")

    def read(first_line):
        path.write_text(first_line + entries)
        return build_bundle(assignment).fingerprint, read_correct_edits(assignment)

    assert read("") == read("format: 1\n")
    with pytest.raises(UserError, match=f"{file} has format 3"):
        read("format: 3\n")
