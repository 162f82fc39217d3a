"""Builds the files of a workspace from the releases of its assignments."""

import json
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from autograder.course.files import HANDOUT
from autograder.course.model import BUNDLED, Course
from autograder.kit.home.folder import STUBS
from autograder.kit.plan import PLAN_PATH, pack_plan
from autograder.kit.startup import WORKSPACE_FORMAT, WORKSPACE_PATH
from autograder.learning.guide import front_page, guided
from autograder.releases.contents import FILES, checked_contents, kit_files, requirements
from autograder.releases.guide import CPU_BUILDS
from autograder.releases.handout_pages import with_pages

HANDING_IN = ("_kit/commands.py", "_kit/notebook.py", "_kit/home/submit.py", "_kit/home/cells.py")
UPDATING = ("_kit/home/updating.py", "_kit/home/merging.py")
SMALL_TORCH = f"""\
# On Linux, PyPI's torch brings gigabytes for NVIDIA GPUs. Remove the next line if you have one.
--extra-index-url {CPU_BUILDS}
"""


def build_workspace(
    course: Course, top: Path, announce: Callable[[str], object]
) -> dict[str, bytes]:
    """By path. `announce` is told of each assignment's folder before it is built."""
    kit = {path: data for path, data in kit_files().items() if path not in HANDING_IN + UPDATING}
    order = [f"{a.exercises_dir.name}/{e.name}" for a, e in course.in_learning_order()]
    settings = _settings(course, top, first_folder=order[0].partition("/")[0])
    files, lessons, titles = dict(kit), [], {}
    libraries: dict[str, list[str]] = {}
    for assignment in course.one_or_all(None):
        announce(folder := assignment.exercises_dir.name)
        contents = checked_contents(course, replace(assignment, due=None), kit)
        own = contents.files
        own[HANDOUT] = guided(course, assignment, own).encode()
        own["_kit.py"] = (FILES / "workspace/_kit.py").read_bytes()
        files |= {f"{folder}/{path}": data for path, data in own.items()}
        files |= {f"{STUBS}/{folder}/{file}": own[file] for file in assignment.student_files}
        lessons += [replace(each, folder=folder) for each in contents.lessons]
        titles[folder] = contents.spec.title
        libraries |= contents.spec.libraries
    lessons.sort(key=lambda lesson: order.index(lesson.key))
    tests = " ".join(f"{folder}/tests" for folder in titles)
    files |= {
        WORKSPACE_PATH: json.dumps({"format": WORKSPACE_FORMAT, **settings}, indent=1).encode(),
        PLAN_PATH: pack_plan(lessons),
        HANDOUT: front_page(lessons, titles, settings).encode(),
        "check.py": (FILES / "workspace/check.py").read_bytes(),
        "conftest.py": (FILES / "folder/conftest.py").read_bytes(),
        "pytest.ini": f"[pytest]\ntestpaths = {tests}\npythonpath = .\n".encode(),
        "requirements.txt": SMALL_TORCH.encode() * ("torch" in libraries) + requirements(libraries),
    }
    return with_pages(files, settings["language"])


def _settings(course: Course, top: Path, first_folder: str) -> dict[str, str]:
    def from_top(path: str) -> str:
        """Relative if it is inside, so that the workspace can be moved."""
        # An environment's python is a link, and must stay one.
        whole = Path(os.path.realpath(Path(path).parent), Path(path).name)
        return str(whole.relative_to(top) if whole.is_relative_to(top) else whole)

    return {
        "course": "" if course.path.parent == BUNDLED else str(course.path),
        "language": course.one_or_all(None)[0].language,
        "first_folder": first_folder,
        "python": from_top(sys.executable),
        "prefix": from_top(sys.prefix),
    }
