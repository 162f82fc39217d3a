"""The zip to upload under "Configure Autograder": this package, and one assignment's course."""

import importlib.metadata
import stat
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

from autograder.course.files import files_under
from autograder.course.libraries import versions_of
from autograder.course.model import PACKAGE, Assignment
from autograder.course.secret import confirm_secret, secret_seed
from autograder.course.translations import use_language
from autograder.errors import UserError
from autograder.gradebook.policy import not_applied
from autograder.integrations.gradescope.formats import SETTINGS, Settings, unfinished_json
from autograder.kit.home.folder import CONTENTS
from autograder.kit.startup import RECORDS_PATH, SPEC_PATH
from autograder.releases.contents import FILES, build_release, spec_in

SCRIPTS = ("setup.sh", "run_autograder")
# The first is of no use there, and torch comes from an index of its own.
NOT_FROM_PYPI = ("nbgrader", "torch")


def release(assignment: Assignment, out: Path) -> str:
    name = assignment.name
    path = out if out.suffix == ".zip" else out / f"{name}-autograder.zip"
    _check(assignment, path)
    confirm_secret(assignment)
    # This also checks the reference and the stubs.
    libraries = versions_of(spec_in(build_release(assignment)).libraries)
    pins = [*_requirements(), *(_pin(name) for name in libraries if name not in NOT_FROM_PYPI)]
    use_language(assignment)
    settings = Settings(assignment=name, language=assignment.language, seed=secret_seed(assignment))
    files = {
        **{script: (FILES / "gradescope" / script).read_bytes() for script in SCRIPTS},
        SETTINGS: settings.model_dump_json(indent=1).encode(),
        "unfinished.json": unfinished_json(),
        "python-version.txt": "{}.{}\n".format(*sys.version_info).encode(),
        "torch.txt": f"{_pin('torch')}\n".encode() if "torch" in libraries else b"",
        "requirements.txt": "".join(f"{line}\n" for line in dict.fromkeys(pins)).encode(),
        **dict(_package()),
        **dict(_course(assignment)),
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o600)
    with zipfile.ZipFile(path, "w") as archive:
        for entry, data in files.items():
            info = zipfile.ZipInfo(entry)
            info.create_system = 3  # Unix, or the modes are ignored.
            info.external_attr = (stat.S_IFREG | (0o755 if entry in SCRIPTS else 0o644)) << 16
            # Git on Windows may have changed the line ends, and bash would then fail.
            content = data.replace(b"\r\n", b"\n") if entry in SCRIPTS else data
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    lines = [
        f"Wrote {path}. It holds the solutions: upload it to Gradescope and give it to nobody.",
        f"Set the autograder's points there to {assignment.max_score:g}. Students need a folder "
        "or notebook release.",
        not_applied(assignment, "Gradescope"),
    ]
    if any(exercise.extra_credit for exercise in assignment.exercises):
        lines.append("For the extra credit, let scores there go above that maximum.")
    return "\n".join(filter(None, lines))


def _check(assignment: Assignment, path: Path) -> None:
    if assignment.gpu_points:
        raise UserError(
            f"course.yaml gives points to the gpu tests of '{assignment.name}', and Gradescope has "
            "no GPU. Set gpu_points to false."
        )
    if path.parent.is_file():
        raise UserError(f"{path.parent} is a file. Give --out a folder, or a name like hw.zip.")
    if any((folder / CONTENTS).exists() for folder in path.resolve().parents):
        raise UserError(f"{path} would put the solutions in a students' release. Change --out.")
    if path.exists() and not _is_an_autograder(path):
        raise UserError(f"{path} is not an earlier autograder zip. Move it, or change --out.")


def _is_an_autograder(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return {SETTINGS, *SCRIPTS} <= set(archive.namelist())
    except zipfile.BadZipFile:
        return False


def _requirements() -> Iterator[str]:
    """The versions that are installed here, so that both places give the same grades."""
    for text in importlib.metadata.requires("transformer-autograder") or []:
        needed = Requirement(text)
        on_linux = not needed.marker or needed.marker.evaluate({"sys_platform": "linux"})
        if on_linux and needed.name not in NOT_FROM_PYPI:
            try:
                yield _pin(needed.name)
            except importlib.metadata.PackageNotFoundError:  # Only Linux needs it.
                yield f"{needed.name}{needed.specifier}"


def _pin(name: str) -> str:
    return f"{name}=={Version(importlib.metadata.version(name)).public}"


def _package() -> Iterator[tuple[str, bytes]]:
    for path, data in files_under(PACKAGE).items():
        if not path.startswith("bundled/"):
            yield f"{PACKAGE.name}/{path}", data


def _course(assignment: Assignment) -> Iterator[tuple[str, bytes]]:
    root = assignment.course_path.parent
    yield "course/course.yaml", assignment.course_path.read_bytes()
    for folder in (assignment.exercises_dir, assignment.solutions_dir, root / "locale"):
        for path, data in files_under(folder).items():
            if path not in (RECORDS_PATH, SPEC_PATH):
                yield f"course/{folder.relative_to(root).as_posix()}/{path}", data
