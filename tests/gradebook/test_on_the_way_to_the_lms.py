"""An instructor's week with the real commands: no grade may go wrong in silence."""

import csv
import re
import shlex
import shutil

import pytest

from tests.samples import put
from tests.tiny_course import OwnCourse

RIGHT = "def reverse_steps(x):\n    return x.flip(1)\n"
WRONG = "def reverse_steps(x):\n    return x.flip(2)\n"
THREE_DAYS_LATE = "2026-03-08 09:00:00 UTC"
GRADEBOOK = """\
Student,ID,SIS User ID,SIS Login ID,Section,Steps (7)
    Points Possible,,,,,50.00
"Quill, Mara",11,2026001,mara,A,
"Nüfî-Daçrâlü, Gaë",12,2026002,gae,A,
"""


class Week:
    def __init__(self, folder, autograder):
        self.course, self._autograder = OwnCourse(folder / "course"), autograder
        self.course.edit("course.yaml", "points: 2", "points: 50")
        rules = "timezone: UTC\nlate: {percent_per_day: 10}\nassignments:"
        self.course.edit("course.yaml", "assignments:", rules)
        self.course.edit("course.yaml", "    files:", "    due: 2026-03-05 12:00\n    files:")
        self.folder = self.course.folder

    def run(self, command, cwd=None, status=0):
        done = self._autograder(*shlex.split(command), cwd=cwd or self.folder, merged=True)
        assert done.returncode == status, done.stdout
        self.screen = done.stdout
        return " ".join(done.stdout.split())

    def grade(self, download, files, options=""):
        put(self.folder / download, files)
        return self.run(f"grade steps {download} --out out --jobs 1 {options}")

    def decide(self, entry):
        put(self.folder, {"policy.yaml": f"assignments:\n  steps:\n    {entry}\n"})

    def column(self, name="score", file="grades.csv", key="student"):
        with (self.folder / "out" / file).open(encoding="utf-8-sig", newline="") as table:
            return {row[key]: row[name] for row in csv.DictReader(table)}

    def page(self, student):
        return (self.folder / "out/students" / student / "feedback.html").read_text("utf-8")


@pytest.fixture
def week(tmp_path, autograder):
    return Week(tmp_path, autograder)


def late(student, files):
    return {
        f"{student}/steps/{name}": text
        for name, text in {**files, "timestamp.txt": THREE_DAYS_LATE}.items()
    }


def test_mended_work_stays_as_late_as_it_was_and_outlives_the_download_and_a_corrupt_zip(week):
    download = late("held", {"steps.txt.docx": "?"}) | late("classmate", {"steps.py": RIGHT})
    assert "autograder grade steps fixed --out out" in week.grade("download", download)
    assert week.column() == {"classmate": "35", "held": ""}
    week.grade("fixed", {"held/steps.py": RIGHT})
    assert week.column() == {"classmate": "35", "held": "35"}
    assert "Held" not in week.grade("download", download)
    assert "attempt 3 has no grade" in week.grade("more", {"held.zip": "PK\x03\x04 cut short"})
    assert week.column() == {"classmate": "35", "held": "35"}
    assert (week.folder / "out/students/held/submitted/steps.py").read_text() == RIGHT
    assert "Attempt 2 of 3" in week.page("held")


def test_work_that_arrives_under_a_score_of_zero_is_put_before_the_instructor(week):
    week.decide("absent: {score: 0, reason: Sent nothing}")
    week.grade("download", {"other/steps.py": RIGHT})
    assert "their work earns 50" in week.grade("more", {"absent/steps.py": RIGHT})
    assert week.column()["absent"] == "0"


def test_the_lines_and_the_command_of_a_held_notice_settle_it(week):
    week.grade("download", {"twice/a/steps.py": RIGHT, "twice/b/steps.py": WRONG})
    lines = re.search(r"^assignments:\n(?: .*\n)+", week.screen, re.MULTILINE)[0]
    put(week.folder, {"policy.yaml": lines})
    shutil.rmtree(week.folder / "download")
    week.run(re.search(r"run: autograder (rescore .*)", week.screen)[1])
    assert week.column() == {"twice": "50"}


def test_canvas_names_other_ids_and_an_extension_reach_the_export(week):
    put(week.folder, {"gradebook.csv": GRADEBOOK})
    files = {"quillmara_LATE_11_901_steps.py": RIGHT, "quillmara_LATE_11_902_steps-1.py": WRONG}
    files["nfdarlga_12_903_steps.py"] = RIGHT
    assert "Quill, Mara (11): Held" in week.grade("download", files, "--roster gradebook.csv")
    assert week.column("name") == {"11": "Quill, Mara", "12": "Nüfî-Daçrâlü, Gaë"}

    def export(status=0):
        said = week.run("export out --to canvas gradebook.csv", status=status)
        return said, status or week.column("Steps (7)", "canvas-grades.csv", "ID")["11"]

    entry = "mara: {use: quillmara_LATE_11_901_steps.py, submitted: 2026-03-08 09:00"
    week.decide(entry + "}")
    assert "autograder rescore" in export(status=1)[0]
    week.run("rescore out")
    said, grade = export()
    assert float(grade) == 35 and "a second time" in said
    week.decide(entry + ", extra_days: 3}")
    said, grade = export()
    assert float(grade) == 50 and "35 -> 50" in said
    assert "2026-03-08 12:00 UTC, with your extension" in week.page("11")


def test_the_course_is_found_from_a_sub_folder_and_its_language_is_remembered(week):
    put(week.folder, {"week 1/download/first/steps.py": WRONG})
    command = "grade steps download --out ../out --language ko"
    assert str(week.folder / "course.yaml") in week.run(command, week.folder / "week 1")
    week.grade("more", {"second/steps.py": WRONG})
    assert all('lang="ko"' in week.page(student) for student in ("first", "second"))


def test_the_bundled_course_takes_the_policy_of_the_working_folder(week, tmp_path):
    put(here := tmp_path / "elsewhere", {"download/a/notes.docx": "?"})
    command = "grade rnn download --out out"
    assert f"looked for {here / 'policy.yaml'}" in week.run(command, here)
    put(here, {"policy.yaml": "assignments: {rnn: {a: {score: 7, reason: Oral exam}}}"})
    assert "held -> 7" in week.run(command, here)
