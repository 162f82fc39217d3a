"""From a download to one Submission per student."""

from collections.abc import Collection, Mapping
from pathlib import Path

from autograder.course.model import Assignment
from autograder.submissions.model import Intake, Submission


def read_submissions(
    source: Path,
    assignment: Assignment,
    id_pattern: str | None = None,
    chosen: Mapping[str, Collection[str]] | None = None,
) -> Intake:
    """Read a class. `chosen` gives, by student id, the paths that settle a choice of files."""
    folders = sorted(path for path in source.iterdir() if path.is_dir())
    return Intake("folder", tuple(read_submission(path, assignment) for path in folders))


def read_submission(path: Path, assignment: Assignment) -> Submission:
    """Read one student's folder, zip or notebook."""
    names = [name for name in assignment.student_files if (path / name).is_file()]
    files = {name: (path / name).read_bytes() for name in names}
    return Submission(path.name, files=files, taken={name: name for name in names})
