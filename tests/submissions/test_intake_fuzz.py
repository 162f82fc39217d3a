"""Whatever is handed in, reading ends with a result or a UserError."""

import json
from contextlib import suppress
from unicodedata import is_normalized
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZIP_STORED

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from intake_samples import BOTH, OTHER, STUB, WORK, cell, notebook, under, zipped

from autograder.errors import UserError
from autograder.submissions import read_submission, read_submissions
from autograder.submissions.roster import read_roster

fuzz = settings(derandomize=True, deadline=None, database=None, max_examples=100)
PIECES = [
    *"/\\_. -\n\x1b\u202e김",
    *("..", "C:", "12", "345", "LATE", "anon", "_assignsubmission_file", "_1_2_", "submitted"),
    *("attention", "attention.py", "timestamp.txt", "tests", ".zip", ".ipynb", "x" * 300),
]
text_names = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), min_size=1, max_size=7).map(
    "".join
)
names = (text_names | st.binary(min_size=1, max_size=8)).filter(
    lambda n: n and n[0] not in ("\0", 0)
)
sources = st.sampled_from([WORK, OTHER, STUB, notebook(cell("attention.py", WORK))]) | st.binary()
archives = st.recursive(
    sources, lambda inner: st.lists(st.tuples(names, inner), max_size=5).map(zipped), max_leaves=8
)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")

    def save(name, content):
        (folder / name).write_bytes(content)
        return folder / name

    return save


def check(submission):
    assert submission.id.strip(".") and len(submission.id.encode()) <= 255
    assert is_normalized("NFC", submission.id) and not set(submission.id) & set("/\\")
    assert submission.files.keys() == submission.taken.keys() <= BOTH.keys()
    said = [*submission.problems, *submission.notes, submission.refusal or ""]
    shown = "".join([submission.id, submission.name, *submission.taken.values(), *said])
    assert not set(shown) & set("\0\n\x1b\u202e") and shown.encode()
    assert submission.files.keys() == BOTH.keys() or any(said)


@fuzz
@given(st.lists(st.tuples(names, archives), max_size=6))
def test_any_download(saved, small_assignment, entries):
    with suppress(UserError):
        intake = read_submissions(saved("all.zip", zipped(entries)), small_assignment)
        for submission in intake.submissions:
            check(submission)
        assert len({s.id.casefold() for s in intake.submissions}) == len(intake.submissions)


@fuzz
@given(st.lists(st.tuples(text_names, archives), max_size=6))
def test_nothing_in_one_submission_affects_another(saved, small_assignment, entries):
    files = [*under("good", BOTH).items(), *((f"odd/{name}", data) for name, data in entries)]
    good, *rest = read_submissions(saved("all.zip", zipped(files)), small_assignment).submissions
    assert (good.id, good.files, good.held) == ("good", BOTH, False) and len(rest) <= 1


@fuzz
@given(
    st.sampled_from([ZIP_STORED, ZIP_DEFLATED, ZIP_BZIP2, ZIP_LZMA]),
    st.lists(st.tuples(st.integers(0, 999), st.integers(0, 255)), min_size=1, max_size=4),
)
def test_a_damaged_zip_never_gives_damaged_code(saved, small_assignment, compression, damage):
    data = bytearray(zipped(BOTH, compression))
    for place, byte in damage:
        data[place % len(data)] = byte
    submission = read_submission(saved("s01.zip", data), small_assignment)
    check(submission)
    assert submission.files.items() <= BOTH.items()


@fuzz
@given(
    st.text(st.characters(categories=["Ll", "Lo", "Nd"]), max_size=9),
    st.booleans(),
    st.integers(1, 10**9),
    st.text("ab_1 김-", max_size=9),
)
def test_canvas_names_read_back(saved, small_assignment, person, late, user, file):
    name = f"{person}{'_LATE' * late}_{user}_9917342_{file}.zip"
    path = saved("all.zip", zipped({name: zipped(BOTH)}))
    (submission,) = read_submissions(path, small_assignment).submissions
    assert (submission.id, submission.late, submission.files) == (str(user), late, BOTH)


json_values = st.recursive(
    st.none()
    | st.integers()
    | text_names
    | st.sampled_from(["code", "%%writefile attention.py\n\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["cells", "cell_type", "source"]), inner)
    ),
)


@fuzz
@given(
    st.lists(
        st.fixed_dictionaries({"cell_type": st.just("code"), "source": json_values}) | json_values,
        max_size=3,
    )
)
def test_any_notebook(saved, small_assignment, cells):
    path = saved("s01.ipynb", json.dumps({"cells": cells}).encode())
    check(read_submission(path, small_assignment))


@fuzz
@given(st.lists(st.sampled_from([*b'id name PK\3\4 , ; " 1 \xb1\xe8 \0'.split(), b"\n", b"\r"])))
def test_any_roster(saved, pieces):
    with suppress(UserError):
        students = read_roster(saved("roster.csv", b"".join(pieces))).students
        assert all(student.id for student in students)
