"""Stores what a released version makes of a small course, for every later version to open.

    PYTHONPATH=CHECKOUT_OF_THE_RELEASE python tests/compatibility/pin.py COURSE COMMIT

For COURSE, take course/ from the latest zip, without its nbgrader/, and make it use what is new.
This writes COMMIT.zip beside itself, through the command line alone. A zip is never made again.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ON_TIME, LATE = "2026-03-05 14:00:00.000000 UTC", "2026-03-06 10:00:00.000000 UTC"
# What each student changed in the reference.
ANSWERS = {
    "right": {},
    "late": {},
    "extended": {},
    "mistaken": {"flip(TIME)": "flip(-1)"},
    "in-a-helper": {"zeros_like": "ones_like"},
    "crashes": {"stack(totals, dim=TIME)": "tensor(totals)"},
    "unlisted": {"total + step": "total + 1.5 * step"},
    "banned": {"torch.stack(totals, dim=TIME)": "x.cumsum(TIME)"},
    "unfinished": {"return reverse_steps(backwards)": "raise NotImplementedError"},
    "held": {},
}


def run(folder, *arguments):
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True)


def hand_in(top):
    solution = (top / "course/solutions/steps/steps.py").read_text()
    for student, changes in ANSWERS.items():
        folder = top / "course/nbgrader/submitted" / student / "steps"
        folder.mkdir(parents=True)
        text = solution
        for old, new in changes.items():
            text = text.replace(old, new)
        (folder / "steps.py").write_text(text)
        (folder / "timestamp.txt").write_text(LATE if student in ("late", "extended") else ON_TIME)
        shutil.copy(top / "course/nbgrader/release/steps/steps.ipynb", folder)
        if student == "held":
            (folder / "steps_final.py").write_text(text.replace("flip", "roll"))


def make(sample, top):
    def autograder(command):
        run(top, "-m", "autograder", *command.split())

    course = shutil.copytree(sample, top / "course")
    (course / ".autograder-secret").write_text("pinned\n")
    (top / "roster.csv").write_text("\n".join(["id", *ANSWERS, "excused", "absent", ""]))
    autograder("generate --course course")
    autograder("verify --course course")
    autograder("mutate --course course")
    autograder("release steps --course course --out release --language ko")
    autograder("release steps --course course --out steps.ipynb --format notebook")
    autograder("release steps --course course --out course/nbgrader --format nbgrader")
    autograder("release steps --course course --out gradescope.zip --format gradescope")
    with zipfile.ZipFile(top / "gradescope.zip") as archive:
        archive.extract("settings.json", top / "gradescope")
    (top / "gradescope.zip").unlink()
    run(course / "nbgrader", "-m", "nbgrader", "generate_assignment", "steps")
    hand_in(top)
    run(course / "nbgrader", "-m", "nbgrader", "autograde", "steps")
    autograder("grade steps course/nbgrader --course course --out results --roster roster.csv")


def pin(sample, commit):
    os.environ.pop("AUTOGRADER_SECRET", None)
    with tempfile.TemporaryDirectory(prefix="pinned-") as name:
        top = Path(name).resolve()
        make(sample, top)
        with zipfile.ZipFile(HERE / f"{commit}.zip", "x", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("pinned.json", json.dumps({"made_in": str(top)}))
            for path in sorted(top.rglob("*")):
                # autograded/ holds a copy of the release for each student, and is written again.
                if path.is_file() and not {"__pycache__", "autograded"} & set(path.parts):
                    archive.write(path, path.relative_to(top))


if __name__ == "__main__":
    pin(*sys.argv[1:])
