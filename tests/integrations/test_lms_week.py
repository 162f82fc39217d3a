"""From a generated download to the files to upload, with the real commands and course."""

import csv
import io
import subprocess
import sys
from zipfile import ZipFile

import pytest

from autograder.course.model import BUNDLED, load_course
from autograder.integrations.lms.upload import zipped

NAMES = {11: "Mara Quill", 12: "김 하늘", 13: "Jun Lee", 14: "Ada Two", 15: "Nobody Home"}


def uploads():
    """Right; half done; untouched; two versions. The fifth student sends nothing."""
    assignment = load_course(BUNDLED).assignment("attention")
    right, stubs = (
        {name: (folder / name).read_bytes() for name in assignment.student_files}
        for folder in (assignment.solutions_dir, assignment.exercises_dir)
    )
    half = {"과제/Attention (1).py": right["attention.py"].replace(b"\n", b"\r\n"), **stubs}
    return {
        11: {"attention-2.py": right["attention.py"], "positional.py": right["positional.py"]},
        12: {"과제.zip": zipped(half)},
        13: stubs,
        14: {**right, "attention-1.py": right["attention.py"] + b"x = 1\n"},
    }


def canvas():
    download = {
        f"{NAMES[user].replace(' ', '').lower()}_{user}_{9000 + 10 * user + n}_{name}": content
        for user, files in uploads().items()
        for n, (name, content) in enumerate(files.items())
    }
    sheet = "Student,ID,Section,HW 2: Attention (55012)\n    Points Possible,,,100.00\n"
    return download, sheet + "".join(f"{name},{user},A,\n" for user, name in NAMES.items())


def moodle():
    download = {
        f"{NAMES[user]}_{user}_assignsubmission_file/{name}": content
        for user, files in uploads().items()
        for name, content in files.items()
    }
    sheet = "\ufeff식별자,전체 이름,최대 성적,성적,마지막 수정됨(성적)\n"
    rows = [f"참가자{user},{name},100.00,,-\n" for user, name in NAMES.items()]
    return download, sheet + "".join(rows)


@pytest.mark.parametrize("lms", [canvas, moodle])
def test_from_download_to_upload(tmp_path, lms):
    system = lms.__name__
    download, sheet = lms()
    (tmp_path / "download.zip").write_bytes(zipped(download))
    (tmp_path / "sheet.csv").write_bytes(sheet.encode())

    def run(command):
        arguments = [sys.executable, "-m", "autograder", *command.split()]
        done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    def grade_and_export(options=""):
        run(f"grade attention download.zip --out results --roster sheet.csv --jobs 1 {options}")
        output = run(f"export results --to {system} sheet.csv --scale")
        text = (tmp_path / f"results/{system}-grades.csv").read_text("utf-8-sig")
        return output, [row[3] for row in csv.reader(io.StringIO(text))][-len(NAMES) :]

    output, grades = grade_and_export()
    assert grades == ["100.00", "80.00", "0.00", "", ""]
    assert "Ada Two (14)" in output and "Nobody Home (15)" in output
    with ZipFile(tmp_path / f"results/{system}-feedback.zip") as feedback:
        assert [name.split("_")[1] for name in feedback.namelist()] == ["11", "12", "13"]
        page = (tmp_path / "results/students/11/feedback.html").read_bytes()
        assert feedback.read(feedback.namelist()[0]).endswith(page)

    meant = next(name for name in download if name.endswith("attention-1.py"))
    policy = f"assignments:\n  attention:\n    '14':\n      use: {meant}\n"
    (tmp_path / "policy.yaml").write_text(policy)
    assert grade_and_export("--policy policy.yaml")[1] == ["100.00", "80.00", "0.00", "100.00", ""]
