"""Reads an assignment's tests, data and other files from the course's folders."""

from pathlib import Path

from autograder.course.model import Assignment
from autograder.errors import Problems, UserError
from autograder.kit.spec import PLAIN
from autograder.kit.startup import RECORDS_PATH, SPEC_PATH

HANDOUT = "README.md"
# Every submission's process copies the data.
MOST_DATA_MB = 100


def read_tests(assignment: Assignment) -> dict[str, bytes]:
    """As Bundle.tests has them."""
    public = files_under(assignment.exercises_dir / "tests").items()
    tests = {f"tests/{name}": data for name, data in public}
    tests = {path: data for path, data in tests.items() if path not in (RECORDS_PATH, SPEC_PATH)}
    for path in sorted(assignment.solutions_dir.glob("test_*.py")):
        tests[f"hidden/{path.name}"] = path.read_bytes()
    hidden = files_under(assignment.solutions_dir / PLAIN).items()
    return tests | {f"hidden/{PLAIN}/{name}": data for name, data in hidden}


def files_beside_the_work(assignment: Assignment) -> dict[str, bytes]:
    """What a release takes from exercises/, but for the stubs: handout, tests, labs and data."""
    files = files_under(assignment.exercises_dir)
    folders = {path.partition("/")[0] for path in files}
    shared = files_under(assignment.exercises_dir.parent / "shared")
    files |= {path: data for path, data in shared.items() if path.partition("/")[0] in folders}
    return {path: data for path, data in files.items() if path not in assignment.released_files}


def read_data(assignment: Assignment, problems: Problems) -> dict[str, bytes]:
    folder, paths = assignment.exercises_dir, []
    for pattern in assignment.data:
        named = [folder / pattern] if (folder / pattern).exists() else sorted(folder.glob(pattern))
        if not named:
            problems.add(f"{folder / pattern} is missing. Add it, or mend `data` in course.yaml.")
        paths += [
            each for path in named for each in ([path] if path.is_file() else paths_under(path))
        ]
    if sum(path.stat().st_size for path in paths) > MOST_DATA_MB * 2**20:
        problems.add(f"The data in {folder} is over {MOST_DATA_MB} MB. Use a part of it.")
        return {}
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def read_alternatives(assignment: Assignment) -> dict[str, dict[str, str]]:
    return {
        folder.name: {f: read_text(folder / f) for f in assignment.files if (folder / f).exists()}
        for folder in sorted(assignment.solutions_dir.glob("alternatives/*/"))
    }


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise UserError(f"{path} is missing. Create it, or mend its name in course.yaml.") from None
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def files_under(folder: Path) -> dict[str, bytes]:
    """Reads a folder's files by relative path, without caches, hidden files and backups."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths_under(folder)}


def paths_under(folder: Path) -> list[Path]:
    names = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return [
        folder / name
        for name in names
        if not any(part.startswith(".") or part == "__pycache__" for part in name.parts)
        if not name.name.endswith(("~", ".pyc"))
    ]
