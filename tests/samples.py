"""A course and answers for the tests of nbgrader, Gradescope and the notebook."""

import shutil
from pathlib import Path

import yaml

from autograder.course.bundle import build_bundle
from autograder.course.edits import edited
from autograder.course.model import BUNDLED, load_course

ATTENTION = load_course(BUNDLED).assignment("attention")
POINTS = {exercise.name: exercise.points for exercise in ATTENTION.exercises}
MISTAKE = "mask-blocks-diagonal"
MARKUP = "</pre><img src=x onerror='window.ran=1'><script>window.ran=1</script>"


def own_course(folder: Path) -> Path:
    """`attention` alone, due at 2026-03-05 14:59 UTC, with 10% off for each late day."""
    for original in (ATTENTION.exercises_dir, ATTENTION.solutions_dir):
        shutil.copytree(original, folder / original.relative_to(BUNDLED))
    course = yaml.safe_load((BUNDLED / "course.yaml").read_bytes())
    entry = course["assignments"]["attention"] | {"due": "2026-03-05 23:59"}
    course |= {"timezone": "Asia/Seoul", "late": {"percent_per_day": 10}}
    course |= {"assignments": {"attention": entry}, "limits": {"seconds": 2}}
    (folder / "course.yaml").write_text(yaml.safe_dump(course, sort_keys=False), encoding="utf-8")
    return folder


def answers(mistake: str | None = None, rope: str | None = None) -> dict[str, str]:
    """The reference, with a known mistake, or with `rope` as the body of apply_rope."""
    bundle = build_bundle(ATTENTION)
    files = edited(bundle.solutions, [bundle.mistakes[f"{mistake}#1"]] if mistake else [])
    if rope:
        files["positional.py"] += f"\n\ndef apply_rope(*args, **kwargs):\n    {rope}\n"
    return files


def put(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
