"""What an author's edits to a course cost: rewording, renaming, and edits gone wrong."""

import json

import pytest

from autograder.course.translations import read_catalogue, translations_in
from autograder.kit import i18n
from autograder.releases.contents import build_release

HINT = "Which axis of x counts the steps?"
REWORDINGS = [
    ("hints.yaml", "counts the steps", "runs over the steps"),
    ("mistakes.yaml", "are reversed", "come out reversed"),
    ("steps.py", "Reverse the order", "Turn round the order"),
    ("test_steps.py", "in reverse order", "in the opposite order"),
    ("README.md", "# Steps", "# Steps in time"),
]
ENDLESS = {"loop": "while True: pass", "sleep": "__import__('time').sleep(999)"}


@pytest.fixture
def runs(own_course, tmp_path):
    """A generated course whose one mistake counts how often it has run since the last look."""
    log = tmp_path / "runs"
    counting = f"open({str(log)!r}, 'a').write('.') and x.flip(2)"
    own_course.edit("mistakes.yaml", "x.flip(2)", counting)
    own_course.generate()
    assert own_course.verify().faults == {}

    def count():
        seen = len(log.read_text())
        log.write_text("")
        return seen

    assert count()
    return count


@pytest.mark.parametrize("file, old, new", REWORDINGS)
def test_rewording_runs_no_mistake_and_leaves_the_records_alone(own_course, runs, file, old, new):
    own_course.edit(file, old, new)
    written = own_course.generate()
    assert "expected.npz" not in written and (written or file == "README.md")
    assert own_course.verify().faults == {}
    release = build_release(own_course.assignment)
    assert any(new.encode() in data for data in release.values())
    assert runs() == 0


def test_renaming_a_local_changes_nothing_and_a_refactor_keeps_the_records(own_course, runs):
    own_course.edit("steps.py", "return x.flip(1)", "y = x.flip(1)\n    return y")
    report = own_course.verify()
    assert report.faults == {} and "autograder generate" in report.notes[0] and runs()
    assert own_course.generate() == {"expected.spec.json"} and runs()
    assert own_course.verify().notes == []
    own_course.edit("steps.py", "y = x.flip(1)\n    return y", "z = (x.flip( 1 ))\n    return z")
    assert own_course.verify().faults == {} and own_course.generate() == set()
    assert runs() == 0


@pytest.mark.parametrize(
    "file, old, new",
    [
        ("mistakes.yaml", "x.flip(2)", "x.flip(0)"),
        ("mistakes.yaml", "id: reverse-wrong-axis", "id: another"),
        ("steps.py", "x.flip(1)", "x.flip(1) * 2"),
    ],
)
def test_other_values_are_recorded_again(own_course, runs, file, old, new):
    own_course.edit(file, old, new)
    assert "expected.npz is out of date" in "".join(own_course.verify().faults.values())
    assert "expected.npz" in own_course.generate()
    assert own_course.verify().faults == {}


@pytest.mark.parametrize(
    "file, old, new",
    [
        ("correct.yaml", "dim=1", "dim=-2"),
        ("mistakes.yaml", "credit: 0.4", "credit: 0.5"),
        ("course.yaml", "format: 1", "format: 1\nlimits: {seconds: 9}"),
        ("test_steps.py", "import pytest", "import pytest, math"),
    ],
)
def test_verify_remembers_a_pass_until_something_changes(own_course, runs, file, old, new):
    again = own_course.verify()
    assert again.counts["unchanged"] == 1 and again.closest_wrong[1] and runs() == 0
    own_course.edit(file, old, new)
    assert "unchanged" not in own_course.verify().counts and runs()


def test_verify_remembers_no_fault_no_other_seeds_and_no_damaged_note(own_course, runs):
    assert "unchanged" not in own_course.verify(seeds=1).counts
    (note,) = own_course.folder.glob(".autograder-cache/*.json")
    note.write_text(note.read_text()[:-9])
    assert "unchanged" not in own_course.verify(seeds=1).counts
    own_course.edit("correct.yaml", "dim=1", "dim=0")
    assert own_course.verify().faults and own_course.verify().faults


def test_all_stale_edits_are_listed_before_any_work(own_course, autograder, tmp_path):
    own_course.edit("mistakes.yaml", "edits:\n", 'edits:\n      - {"x.roll(1)": "x"}\n')
    own_course.edit("steps.py", "x.flip(1)", "x.flip(-2)")
    own_course.write("inbox/right/steps.py", "def reverse_steps(x): return x.flip(1)")
    stale = ["reverse-wrong-axis#1", "reverse-wrong-axis#2"]
    for command, titles in {
        "verify": [*stale, "correct.yaml: reverse_steps #1"],
        "generate": [*stale, "correct.yaml: reverse_steps #1"],
        "grade steps inbox --out out": stale,
        "release steps --out out": stale,
    }.items():
        done = autograder(*command.split(), cwd=own_course.folder)
        assert done.returncode == 1 and all(title in done.stdout + done.stderr for title in titles)
    assert not (own_course.folder / "out").exists()
    assert not (own_course.assignment.exercises_dir / "steps.py").exists()


def add_endless_mistake(course, code):
    edit = json.dumps({"return x.flip(1)": f"if len(x) == 3:\n    {code}\nreturn x.flip(2)"})
    entry = f"  - {{id: endless, credit: 0.9, explanation: Endless., edits: [{edit}]}}\n"
    course.edit("mistakes.yaml", "reverse_steps:\n", f"reverse_steps:\n{entry}")
    course.edit("course.yaml", "format: 1", "format: 1\nlimits: {seconds: 0.3}")


@pytest.mark.parametrize("code", ENDLESS.values(), ids=ENDLESS)
def test_verify_stops_an_edit_that_never_ends(own_course, code):
    add_endless_mistake(own_course, code)
    own_course.write(
        "solutions/steps/correct.yaml",
        json.dumps({"reverse_steps": [{"return": f"{code}\n    return"}]}),
    )
    faults = "\n".join(own_course.verify(seeds=5).faults.values())
    assert "endless#1 timed out after 0.3 seconds" in faults
    assert "correct.yaml: reverse_steps #1 (reverse_steps) is correct but fails" in faults


def test_an_edit_that_never_ends_changes_no_grade(own_course, autograder):
    add_endless_mistake(own_course, ENDLESS["loop"])
    own_course.write("inbox/s01/steps.py", "def reverse_steps(x): return x.flip(2)")
    done = autograder("grade", "steps", "inbox", "--out", "out", cwd=own_course.folder)
    assert done.returncode == 0, done.stderr
    result = json.loads((own_course.folder / "out/students/s01/result.json").read_bytes())
    assert (result["score"], result["exercises"][0]["mistake"]) == (0.8, "reverse-wrong-axis")


@pytest.fixture
def korean(own_course, autograder):
    """The PO file of a generated course in which every text is translated."""
    own_course.generate()
    assert autograder("translate", "ko", cwd=own_course.folder).returncode == 0
    path = own_course.folder / "solutions/steps/ko.po"
    header, entries = path.read_text("utf-8").split("\n\n", 1)
    entries = entries.replace(f'{HINT}"\nmsgstr ""', f'{HINT}"\nmsgstr "어느 축일까요?"')
    path.write_text(header + "\n\n" + entries.replace('msgstr ""', 'msgstr "번역"'), "utf-8")
    yield path
    i18n.use({})


@pytest.mark.parametrize("command", [["generate"], ["translate", "ko"]], ids=" ".join)
def test_a_reworded_text_keeps_its_korean_marked_for_review(
    own_course, autograder, korean, command
):
    own_course.edit("hints.yaml", "counts the", "runs over the")
    reworded = HINT.replace("counts the", "runs over the")
    for _again in range(2):
        assert autograder(*command, cwd=own_course.folder).returncode == 0
        message = read_catalogue(korean)[reworded]
        assert (message.string, message.fuzzy) == ("어느 축일까요?", True)
        assert message.user_comments == [f"Translated from: {HINT}"]
    own_course.generate()
    report = own_course.verify()
    assert report.faults == {} and "1 translation(s) of reworded texts" in report.notes[0]
    done = autograder("release", "steps", "--language=ko", "--out=out", cwd=own_course.folder)
    assert "for review" in done.stdout
    assert "어느 축일까요?" in (own_course.folder / "out/tests/expected.spec.json").read_text(
        "utf-8"
    )

    korean.write_text(korean.read_text("utf-8").replace("#, fuzzy, ", "#, "), "utf-8")
    assert own_course.verify().notes == []


def test_a_wholly_new_text_is_not_shown_in_the_old_ones_korean(own_course, autograder, korean):
    own_course.edit("hints.yaml", HINT, "Look up torch.flip.")
    assert autograder("generate", cwd=own_course.folder).returncode == 0
    message = read_catalogue(korean)["Look up torch.flip."]
    assert (message.string, message.fuzzy) == ("어느 축일까요?", True)
    assert "Look up torch.flip." not in translations_in(korean)
    assert "missing" in "".join(own_course.verify().faults.values())
