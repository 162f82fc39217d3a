"""Which file is taken from a submission, and when a person must decide."""

import os
import stat
import struct
from codecs import BOM_UTF8
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZipInfo

import pytest
from intake_samples import BOTH, OTHER, ROPE, STUB, WORK, cell, notebook, under, write, zipped

from autograder.submissions import limits, read_submission, read_submissions
from autograder.submissions.taking import with_choice
from autograder.submissions.wanted import Wanted

KOREAN_STUB = STUB.replace(b"Normalise x.", "x를 정규화합니다.".encode())


@pytest.fixture
def read_file(tmp_path, small_assignment):
    def read(content, name="s01.zip"):
        return read_submission(write(tmp_path, {name: content}) / name, small_assignment)

    return read


@pytest.fixture(params=["folder", "zip"])
def read(request, tmp_path, small_assignment, read_file):
    """Reads the files, with a right positional.py, from a folder or a zip."""

    def read(files):
        files = {"positional.py": ROPE, **files}
        if request.param == "zip":
            return read_file(zipped(files))
        return read_submission(write(tmp_path / "s01", files), small_assignment)

    return read


@pytest.mark.parametrize(
    "name",
    [
        "attention.py",
        "hw/final/attention.py",
        "Attention.PY",
        "attention-2.py",
        "attention (1)-3.py",
        "attention-123e4567-e89b-12d3-a456-426614174000.py",
        "attention - 복사본 (2).py",
        "attention copy 2.py",
        "attention.py.txt",
        "attention.py.py",
        "2026123456_attention.py",
        "attention_final.py",
    ],
)
def test_finds_the_file_and_says_which(read, name):
    submission = read({name: WORK})
    assert submission.files == BOTH
    assert submission.taken["attention.py"].removeprefix("s01.zip/") == name
    assert (submission.id, submission.held, submission.notes) == ("s01", False, ())


@pytest.mark.parametrize(
    "clutter",
    [
        {"__MACOSX/attention.py": OTHER, "._attention.py": b"\0\5"},
        {".ipynb_checkpoints/attention-checkpoint.py": OTHER, ".history/attention.py": OTHER},
        {"myenv/pyvenv.cfg": b"", "myenv/Lib/torch/attention.py": OTHER},
        {"pyvenv.cfg": b"", "lib/attention.py": OTHER},
        {"x/lib/site-packages/attention.py": OTHER},
        {"tests/test_attention.py": OTHER, "labs/attention_maps.py": OTHER, "_kit/a.py": OTHER},
        {"labs/try.ipynb": notebook(cell("attention.py", OTHER))},
        {"copy/attention.py": BOM_UTF8 + WORK.replace(b"\n", b"\r\n")},
        {"release/attention.py": STUB, "ko/attention.py": KOREAN_STUB, "attention (1).py": b""},
        {"attention.ipynb": notebook(cell("attention.py", STUB), "!pytest")},
        {"conftest.py": b"", "numpy.py": b"", "attention.pdf": b"%PDF"},
    ],
)
def test_clutter_is_no_second_candidate(read, clutter):
    submission = read({"attention.py": WORK, **clutter})
    assert (submission.files, submission.held, submission.notes) == (BOTH, False, ())


@pytest.mark.parametrize("name", ["attention (1).py", "attention_v2.py", "homework.py"])
def test_work_beats_the_stub_that_has_the_name(read, name):
    submission = read({"attention.py": KOREAN_STUB, name: WORK})
    assert (submission.files, submission.held) == (BOTH, False)


def test_one_solved_exercise_is_work(read):
    begun = STUB.replace(b"raise NotImplementedError", b"return 1", 1)
    assert read({"attention.py": STUB, "attention-1.py": begun}).files["attention.py"] == begun


@pytest.mark.parametrize(
    "rival",
    [
        {"old/attention.py": OTHER},
        {"attention-1.py": OTHER},
        {"attention_final.py": OTHER},
        {"attention-1.py": WORK.decode().encode("utf-16")},
        {"a.ipynb": notebook(cell("attention.py", OTHER))},
    ],
)
def test_two_real_candidates_are_not_guessed(read, rival):
    submission = read({"attention.py": WORK, **rival})
    assert submission.files == {"positional.py": ROPE}
    (problem,) = submission.problems
    assert "2 different files" in problem and next(iter(rival)) in problem


@pytest.mark.parametrize("name", ["attention_old.py", "scratch.py", "lib/attention.py"])
def test_a_file_passed_over_is_mentioned(read, name):
    submission = read({"attention.py": WORK, name: b"x = 1" if "/" in name else OTHER})
    assert (submission.files, submission.held) == (BOTH, False)
    assert name in submission.notes[0]


@pytest.mark.parametrize("path", ["s01/new/attention.py", "new/attention.py", "new/"])
def test_the_instructor_settles_a_choice(tmp_path, small_assignment, path):
    write(tmp_path / "s01", {**BOTH, "new/attention.py": OTHER})
    (sent,) = read_submissions(tmp_path, small_assignment).submissions
    chosen, typo = (with_choice(sent, [p], Wanted(small_assignment)) for p in (path, "x.py"))
    assert (chosen.files["attention.py"], chosen.held) == (OTHER, False)
    assert "x.py was chosen" in typo.problems[-1]


@pytest.mark.parametrize(
    "files, cause",
    [
        ({"attention.py": WORK.decode().encode("utf-16")}, "UTF-16"),
        ({"attention.py": b"{\\rtf1\\ansi\n" + WORK}, "document"),
        ({"attention.py": notebook(cell("attention.py", WORK))}, "notebook"),
        ({"attention.py": b"# Colab\n# %%writefile attention.py\n# def softmax"}, "commented"),
        ({"attention.py": WORK + "합계 = 1".encode("cp949")}, "not UTF-8"),
        ({"attention.pdf": b"%PDF"}, "attention.pdf"),
        ({"attn.txt": WORK}, "attn.txt defines some of its exercises"),
        ({"attention.py": STUB, "과제.md": WORK.decode().encode("utf-16")}, "과제.md defines"),
        ({"attention.py": STUB, "work.7z": b"7z"}, "work.7z"),
        ({"attention.py": STUB, "work.zip": b"PK"}, "damaged"),
        ({"a.ipynb": notebook(cell("attention.py", WORK)).replace(b"code", b"raw")}, "cell 2"),
        ({"work.ipynb": b"{"}, "damaged"),
        ({"work.ipynb": notebook(WORK.decode())}, "cell 2"),
        ({"attention.py": ROPE, "positional.py": WORK}, "as attention.py, not"),
    ],
)
def test_an_unusable_file_is_put_before_the_instructor(read, files, cause):
    assert cause in " ".join(read(files).problems)


@pytest.mark.parametrize(
    "source",
    [
        STUB,
        b"",
        WORK + b"def broken(:",
        BOM_UTF8 + WORK.replace(b"\n", b"\r\n"),
        '# coding: cp949\na = "안녕"\n'.encode("cp949") + WORK,
    ],
)
def test_source_is_passed_on_unchanged(read, source):
    submission = read({"attention.py": source})
    assert (submission.files["attention.py"], submission.held) == (source, False)


def test_a_file_that_was_not_sent_is_only_noted(read):
    submission = read({})
    assert (submission.held, submission.notes) == (False, ("attention.py was not found.",))


def test_nothing_usable_is_held(read_file):
    assert "report.pdf" in read_file(zipped({"report.pdf": b"%PDF"})).problems[0]
    assert "damaged" in read_file(zipped(BOTH)[:-30]).refusal


def test_zips_in_zips(read):
    submission = read({"a.zip": zipped({"b/c.ZIP": zipped({"d\\attention.py": WORK})})})
    assert submission.taken["attention.py"].endswith("a.zip/b/c.ZIP/d/attention.py")


@pytest.mark.parametrize("compression", [ZIP_BZIP2, ZIP_LZMA])
def test_other_compressions(read_file, compression):
    assert read_file(zipped(BOTH, compression)).files == BOTH


def test_one_name_twice_in_a_zip(read_file):
    submission = read_file(zipped([*BOTH.items(), ("attention.py", OTHER)]))
    assert "attention.py #2" in submission.problems[0]


def test_a_password(read_file):
    data = bytearray(zipped(BOTH))
    data[data.index(b"PK\1\2") + 8] |= 1
    assert "password" in read_file(bytes(data)).problems[0]


def test_notebook_cells(read_file):
    cells = [
        "raise SystemExit",
        "\n" + cell("/content/attention.py", WORK).rstrip(),
        cell("'positional.py'", STUB[:0]),
        cell("-a positional.py", ROPE),
        cell("conftest.py", b"x = 1"),
    ]
    submission = read_file(notebook(*cells), "s01.ipynb")
    below_the_magic = {name: b"\n" + source for name, source in BOTH.items()}
    assert (submission.id, submission.files, submission.held) == ("s01", below_the_magic, False)
    assert submission.taken["attention.py"] == "s01.ipynb, cell 3"


@pytest.mark.skipif(os.name != "posix", reason="needs links and FIFOs")
@pytest.mark.parametrize("kind", ["file link", "folder link", "fifo"])
def test_links_and_fifos_on_disk_go_nowhere(tmp_path, small_assignment, kind):
    classmate = write(tmp_path / "s02", BOTH)
    own = write(tmp_path / "s01", {"positional.py": ROPE})
    if kind == "fifo":
        os.mkfifo(own / "attention.py")
    elif kind == "file link":
        (own / "attention.py").symlink_to(classmate / "attention.py")
    else:
        (own / "work").symlink_to(classmate)
    submission = read_submission(own, small_assignment)
    assert submission.files == {"positional.py": ROPE}
    assert "link" in submission.problems[0]


@pytest.mark.parametrize(
    "name", ["../attention.py", "a/../../attention.py", "/attention.py", "C:\\attention.py", "link"]
)
def test_ways_out_of_a_zip_go_nowhere(read_file, tmp_path, name):
    if name == "link":
        name = ZipInfo("attention.py")
        name.external_attr = stat.S_IFLNK << 16
    submission = read_file(zipped([("positional.py", ROPE), (name, WORK)]))
    assert submission.files == {"positional.py": ROPE}
    assert "leads outside" in submission.problems[0]
    assert [path.name for path in tmp_path.iterdir()] == ["s01.zip"]


def _nested(depth):
    return zipped({"a.zip": _nested(depth - 1)}) if depth else zipped(BOTH)


def _declaring(size, data):
    """The zip, with its first entry claiming to unpack to `size` bytes."""
    data = bytearray(data)
    struct.pack_into("<I", data, data.index(b"PK\1\2") + 24, size)
    return bytes(data)


@pytest.mark.parametrize(
    "make, cause",
    [
        (lambda: zipped({"attention.py": b"#" * (limits.SOURCE_BYTES + 1)}), "2 MB"),
        (lambda: _declaring(limits.TOTAL_BYTES + 1, zipped({"data.bin": b"", **BOTH})), "500 MB"),
        (lambda: _declaring(limits.NOTEBOOK_BYTES + 1, zipped({"a.ipynb": b""})), "50 MB"),
        (lambda: zipped({str(n): b"" for n in range(limits.FILES + 1)}), "10,000 files"),
        (lambda: zipped({"a/" * 5000 + "attention.py": WORK}), "32 deep"),
        (lambda: zipped({f"{n}.zip": zipped({}) for n in range(limits.ZIPS)}), "100 zips"),
        (lambda: zipped({f"{n}/attention.py": b"#" * 2 * limits.MB for n in range(5)}), "8 MB"),
        (lambda: zipped({"a.ipynb": notebook(*[""] * (limits.FILES + 1))}), "10,000 cells"),
        (lambda: _nested(limits.ZIP_DEPTH), "5 deep"),
    ],
)
def test_limits(read_file, make, cause):
    submission = read_file(make())
    assert cause in submission.refusal and submission.files == {}


def test_a_long_list_of_names_is_refused_unread(read_file, monkeypatch):
    monkeypatch.setattr(limits, "INDEX_BYTES", 10_000)
    assert "list of files" in read_file(zipped({f".venv/{n}": b"" for n in range(300)})).refusal


@pytest.mark.parametrize("compression", [ZIP_DEFLATED, ZIP_BZIP2])
def test_an_entry_that_lies_about_its_size(read_file, compression):
    bomb = _declaring(10, zipped({"attention.py": bytes(5 * limits.MB)}, compression))
    assert "cannot be read" in read_file(bomb).problems[0]


def test_an_environment_counts_against_no_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "FILES", 20)
    monkeypatch.setattr(limits, "TOTAL_BYTES", 1000)
    packages = under("env/lib/python3.11", {f"{n}.py": b"#" * 1000 for n in range(30)})
    assert read({"attention.py": WORK, "env/pyvenv.cfg": b"", **packages}).files == BOTH


@pytest.mark.parametrize("extra, held", [(0, False), (1, True)])
def test_the_deepest_folder_that_is_allowed_is_read(read_file, extra, held):
    folders = "a/" * (limits.FOLDER_DEPTH + extra)
    assert read_file(zipped({folders + name: data for name, data in BOTH.items()})).held == held


@pytest.mark.parametrize(
    "name", ["attention-Copy1.py", "attention copy.py", "attention - 복사본.py"]
)
def test_a_duplicate_yields_to_the_real_file(read, name):
    submission = read({"attention.py": WORK, name: OTHER})
    assert (submission.files, submission.held) == (BOTH, False)
    assert name in submission.notes[0]
