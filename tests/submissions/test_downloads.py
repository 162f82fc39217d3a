"""Whose each entry of a download is."""

import os
import subprocess
import sys
from datetime import UTC, datetime
from unicodedata import normalize

import pytest
from intake_samples import BOTH, OTHER, ROPE, WORK, cell, notebook, under, write, zipped

from autograder.errors import UserError
from autograder.submissions import LmsIds, read_submissions

CANVAS = {
    "quillmara_48213_9917342_attention-1.py": WORK,
    "quillmara_48213_9917343_positional.py": ROPE,
    "김하늘_LATE_48214_9917399_과제 2.zip": zipped(BOTH),
    "2026123456_48215_9917400_hw.zip": zipped(BOTH),
    "lee_2026_48216_9917401_hw.zip": zipped(BOTH),
    "park_48217_9917402_2026123457_hw.zip": zipped(BOTH),
}
MOODLE = {
    **under("Mara Quill_70412_assignsubmission_file", BOTH),
    "Mara Quill_70412_assignsubmission_onlinetext/onlinetext.html": b"<p>Sorry",
    **under("Lee Jun_70414_assignsubmission_file_/hw", BOTH),
    "김 하늘_70413_assignsubmission_file_attention.py": WORK,
    "김 하늘_70413_assignsubmission_file_positional.py": ROPE,
    "참가자_70415_assignsubmission_file/hw.zip": zipped(BOTH),
}


@pytest.fixture(params=["folder", "zip", "zipped folder", "zip in a folder"])
def read(request, tmp_path, small_assignment):
    def read(files, pattern=None, name="submissions"):
        source = tmp_path / "download"
        if request.param == "folder":
            source = write(source / name, files)
        else:
            files = under(name, files) if request.param == "zipped folder" else files
            write(source, {f"{name}.zip": zipped(files)})
            source = source if request.param == "zip in a folder" else source / f"{name}.zip"
        return read_submissions(source, small_assignment, pattern)

    return read


def complete(intake):
    """The ids, having checked that everyone's files were found beyond doubt."""
    for sent in intake.submissions:
        files = {name: source.removeprefix(b"\n") for name, source in sent.files.items()}
        assert (files, sent.problems, sent.refusal) == (BOTH, (), None)
    return [submission.id for submission in intake.submissions]


def test_folders_zips_and_notebooks(read):
    intake = read(
        {
            **under("s01", BOTH),
            "kim.j.zip": zipped(under("attention", BOTH)),
            "007.ipynb": notebook(*(cell(*file) for file in BOTH.items())),
            "attention.py": OTHER,
            "__MACOSX/s01/._attention.py": b"",
            ".DS_Store": b"",
        }
    )
    assert (intake.kind, complete(intake)) == ("folder", ["007", "kim.j", "s01"])
    assert intake.notices == ("Not graded (no student's folder, zip or notebook): attention.py.",)


def test_canvas(read):
    intake = read(CANVAS)
    assert intake.kind == "canvas"
    assert complete(intake) == ["48213", "48214", "48215", "48216", "48217"]
    assert [s.name for s in intake.submissions if s.late] == ["김하늘"]
    assert intake.submissions[0].lms == LmsIds("canvas", "48213", "9917342", "attention-1.py")
    assert [s.id for s in intake.submissions if s.notes] == ["48216", "48217"]


def test_canvas_anonymous_and_text_entries(read):
    files = {"LATE_anon_k3Zq9_9917400_hw.zip": zipped(BOTH), "quill_48213_text.html": b"<p>"}
    text, anonymous = read(files).submissions
    assert (anonymous.id, anonymous.late, anonymous.files) == ("anon_k3Zq9", True, BOTH)
    assert (text.lms, text.held) == (LmsIds("canvas", "48213"), True)


def test_a_folder_added_to_a_canvas_download(read):
    assert complete(read({**CANVAS, **under("48299", BOTH)}))[-1] == "48299"


def test_a_stray_stub_does_not_make_the_class_one_student(read):
    files = {f"kim_{user}_9{user}_{name}": BOTH[name] for user in (1, 2) for name in BOTH}
    intake = read({**files, "attention.py": OTHER})
    assert complete(intake) == ["1", "2"] and "attention.py" in intake.notices[0]


def test_dates_in_names_are_not_canvas_ids(read):
    intake = read({f"{name}_2026_12_25_hw.zip": zipped(BOTH) for name in ("kim", "lee")})
    assert (intake.kind, len(complete(intake))) == ("folder", 2)


def test_moodle(read):
    intake = read(MOODLE, name="CS101-Attention-55")
    assert (intake.kind, complete(intake)) == ("moodle", ["70412", "70413", "70414", "70415"])
    assert intake.submissions[1].name == "김 하늘"
    assert intake.submissions[1].lms == LmsIds("moodle", "70413")


def test_a_pattern(read):
    files = {f"HW2_{id_}_attempt_{name}": BOTH[name] for id_ in ("01", "02") for name in BOTH}
    intake = read({**files, "index.html": b""}, r"HW2_(\d+)_")
    assert (intake.kind, complete(intake)) == ("pattern", ["01", "02"])
    assert "index.html" in intake.notices[0]


def test_a_pattern_keeps_the_lms_ids(read):
    files = {"kim_1_20_2026123456_attention.py": WORK, "kim_1_21_positional.py": ROPE}
    intake = read(files, r"(?P<id>\d{10})")
    assert (complete(intake), intake.submissions[0].lms.user) == (["2026123456"], "1")


def test_two_lms_users_with_one_id_are_held(read):
    files = {"kim77_1_20_hw.zip": zipped(BOTH), "lee77_2_21_hw.zip": zipped(BOTH)}
    (submission,) = read(files, "77").submissions
    assert "different students" in submission.problems[0]


@pytest.mark.parametrize(
    "stamp, hour",
    [
        ("2026-03-05 14:41:07.000000 UTC\n", 14),
        ("2026-03-05 14:41:07", 14),
        ("2026-03-05 14:41:07 Asia/Seoul", 5),
        ("2026-03-05 14:41:07 KST", 5),
        ("2026-03-05 14:41:07 +0900", 5),
        ("2026-03-05T14:41:07-03:00", 17),
    ],
)
def test_nbgrader(read, stamp, hour):
    files = {
        **under("s01/attention", {**BOTH, "timestamp.txt": stamp.encode()}),
        **under("s01/rnn", {"attention.py": OTHER, "timestamp.txt": b""}),
        **under("s02/rnn", {"timestamp.txt": b""}),
    }
    intake = read(files, name="submitted")
    assert (intake.kind, complete(intake)) == ("nbgrader", ["s01"])
    assert intake.submissions[0].submitted_at == datetime(2026, 3, 5, hour, 41, 7, tzinfo=UTC)
    assert "s02" in intake.notices[0]


@pytest.mark.parametrize("stamp", [b"yesterday", b"2026-03-05 14:41:07 PDT", b"\xff"])
def test_an_unreadable_timestamp_is_held(tmp_path, small_assignment, stamp):
    write(tmp_path, {"nbgrader_config.py": b"", "source/a": b""})
    write(tmp_path / "submitted/s01/attention", {**BOTH, "timestamp.txt": stamp})
    (submission,) = read_submissions(tmp_path, small_assignment).submissions
    assert submission.submitted_at is None and "timestamp.txt" in submission.problems[0]


def test_a_students_own_timestamp_is_not_believed(read):
    forged = under("s01/attention", {**BOTH, "timestamp.txt": b"2020-01-01 00:00:00"})
    intake = read({**forged, **under("s02", BOTH)})
    assert complete(intake) == ["s01", "s02"] and intake.submissions[0].submitted_at is None


@pytest.mark.parametrize("name", ["김하늘", "홍", "표호환", "똠방각하"])
@pytest.mark.parametrize("form, encoding", [("NFC", "cp949"), ("NFC", "utf-8"), ("NFD", "utf-8")])
def test_korean_names(tmp_path, small_assignment, name, form, encoding):
    raw = normalize(form, name).encode(encoding)
    files = {raw + b"/" + file.encode(): content for file, content in BOTH.items()}
    write(tmp_path, {"all.zip": zipped(files)})
    assert complete(read_submissions(tmp_path / "all.zip", small_assignment)) == [name]
    if sys.platform == "linux":
        write(tmp_path / "all" / os.fsdecode(raw), BOTH)
        assert complete(read_submissions(tmp_path / "all", small_assignment)) == [name]


def test_accents_are_not_taken_for_korean(tmp_path, small_assignment):
    write(tmp_path, {"all.zip": zipped({"José.zip".encode(): zipped(BOTH)})})
    assert complete(read_submissions(tmp_path / "all.zip", small_assignment)) == ["José"]


def test_two_entries_for_one_student(read):
    same, differing, by_case = read(
        {
            **under("a", BOTH),
            "a.zip": zipped(BOTH),
            **under(normalize("NFD", "b김"), BOTH),
            "b김.zip": zipped({"attention.py": OTHER}),
            "kim/attention.py": WORK,
            "KIM.zip": zipped({"positional.py": ROPE}),
        }
    ).submissions
    assert (same.files, same.held) == (BOTH, False)
    assert "2 different files" in differing.problems[0]
    assert "different students" in by_case.problems[0]


def test_a_refusal_costs_only_that_student(read):
    bad, other_kind, good = read({"a.zip": b"?", "b.tar.gz": b"?", **under("c", BOTH)}).submissions
    assert "damaged" in bad.refusal and (good.files, good.held) == (BOTH, False)
    assert other_kind.id == "b" and "another kind" in other_kind.refusal


def test_a_path_cannot_reach_a_classmate(tmp_path, small_assignment):
    files = {**under("a", BOTH), **under("b", BOTH), "a/../b/attention.py": OTHER, "../c/x": b""}
    write(tmp_path, {"all.zip": zipped(files)})
    intake = read_submissions(tmp_path / "all.zip", small_assignment)
    assert complete(intake) == ["a", "b"] and "../c/x" in intake.notices[0]


@pytest.mark.parametrize(
    "files, source",
    [
        (under("s01", {**BOTH, "tests/test_a.py": b"", "labs/a.py": b"", "_kit/a": b""}), "s01"),
        (under("s01/attention", BOTH), "s01"),
        ({"s01.zip": zipped(BOTH)}, "s01.zip"),
        ({"s01.zip": zipped(under("attention", BOTH))}, "s01.zip"),
        ({"s01.ipynb": notebook(*(cell(*file) for file in BOTH.items()))}, "s01.ipynb"),
        ({**under("s01/a", BOTH), **under("s01/b", BOTH)}, "."),
        ({"s01.zip": zipped({**under("a", BOTH), **under("b", BOTH)})}, "."),
    ],
)
def test_one_student_alone(tmp_path, small_assignment, files, source):
    assert complete(read_submissions(write(tmp_path, files) / source, small_assignment)) == ["s01"]


@pytest.mark.parametrize(
    "source, pattern, cause",
    [
        ("nowhere", None, "cannot be opened"),
        ("bad.zip", None, "damaged"),
        ("loose", None, "--id-pattern"),
        ("loose", "(", "not a regular expression"),
        ("loose", "x(\\d+)", "s01_attention.py"),
    ],
)
def test_bad_sources(tmp_path, small_assignment, source, pattern, cause):
    write(tmp_path, {"bad.zip": b"?", "loose/s01_attention.py": WORK})
    with pytest.raises(UserError, match=cause):
        read_submissions(tmp_path / source, small_assignment, pattern)


def test_nothing_heavy_is_imported():
    code = "import sys, autograder.submissions.roster; print({'torch', 'numpy'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
