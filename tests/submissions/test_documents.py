import json
from dataclasses import replace

import pytest

from autograder.course.questions import Question
from autograder.submissions import limits, read_submissions
from tests.importing.homework import write

CODE = {"tensors.py": "def count_steps(x):\n    return 1\n"}
TEMPLATE = "## why\n"


@pytest.fixture
def read(course, tmp_path):
    def read(files, *asked):
        released = write(tmp_path / "exercises/hw", {"answers.md": TEMPLATE, "figures/a.png": "x"})
        questions = {str(at): Question(points=1, file=file) for at, file in enumerate(asked)}
        hw = replace(course.assignment("tensors"), questions=questions, exercises_dir=released)
        write(tmp_path / "class/ann", CODE | files)
        return read_submissions(tmp_path / "class", hw).submissions[0]

    return read


def notebook(source, **marks):
    kind = "markdown" if marks else "code"
    return json.dumps({"cells": [{"cell_type": kind, "source": source, "metadata": marks}]})


@pytest.mark.parametrize(
    "files",
    [
        {"answers.md": "Mine"},
        {"hw/Answers (1).MD": "Mine"},
        {"answers.md.txt": "Mine", "README.md": "Released"},
        {"answers.md": TEMPLATE, "answers.pdf": "Mine"},
        {"2026001_답안.hwp": "Mine", "figures/a.png": "x"},
        {"answers.md": "Mine", "copy/answers.md": "Mine\r\n"},
        {"hw.ipynb": notebook("%%writefile answers.md\nMine")},
        {"hw.ipynb": notebook("Mine", nbgrader={"solution": True, "grade_id": "why"})},
    ],
)
def test_the_answer_is_found_as_students_save_it(read, files):
    sent = read(files, "answers.md")
    assert b"Mine" in sent.files["answers.md"] and not sent.held
    assert not any("Not kept" in note for note in sent.notes)


def test_two_answers_wait_for_a_person(read):
    sent = read({"a/answers.md": "One", "b/answers.md": "Two"}, "answers.md")
    assert "2 different files could be answers.md" in sent.problems[0]


def test_each_question_gets_its_own_file(read):
    sent = read(
        {"my plot.png": "P", "essay.pdf": "R"}, "report.pdf", "plots/loss.png", "answers.md"
    )
    assert (sent.files["report.pdf"], sent.files["plots/loss.png"]) == (b"R", b"P")
    assert "answers.md was not found." in sent.notes and not sent.held


def test_a_document_that_nobody_asks_for_is_told_of(read):
    sent = read({"report.pdf": "R", "README.md": "Released", "figures/a.png": "x"})
    assert sent.notes == ("Not kept, because no question in course.yaml asks for it: report.pdf.",)


def test_a_document_past_the_limit_holds_the_submission(read, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 10)
    assert "not kept: ann/report.pdf" in read({"report.pdf": "R" * 11}, "report.pdf").problems[0]


@pytest.mark.parametrize(
    ("note", "version"), [('{"version": "ab12"}', "ab12"), ("[", ""), ("[]", "")]
)
def test_the_version_of_the_release_is_read(read, note, version):
    sent = read({"release.json": note})
    assert (sent.release, sent.notes, sent.held) == (version, (), False)
