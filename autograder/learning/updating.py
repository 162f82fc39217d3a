"""Writes a workspace, or brings one up to date around the learner's work."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from autograder.errors import UserError
from autograder.kit.alone.resetting import back_up
from autograder.kit.home.folder import CONTENTS, digest, list_contents, released_digests
from autograder.kit.startup import WORKSPACE_FORMAT, WORKSPACE_PATH, read_workspace

# These must match each other, so an edit does not keep them from being replaced.
CHECKER = {"_kit", "_kit.py", "tests", "check.py", "conftest.py", "pytest.ini"}


@dataclass
class Update:
    # Edited files that were kept, although the course's version of them has changed.
    kept: list[str] = field(default_factory=list)
    # The copies of edited files of the checker.
    backups: list[Path] = field(default_factory=list)


def stored_settings(top: Path) -> dict[str, str]:
    """Those of the workspace in `top`, or none if it is new. Any other folder is refused."""
    if (top / WORKSPACE_PATH).exists() or (top / "_kit/alone").is_dir():
        settings = read_workspace(top)
        if settings.get("format", WORKSPACE_FORMAT) != WORKSPACE_FORMAT:
            raise UserError(f"A later autograder has made {top}. Upgrade this one.")
        return settings
    if found := next((each for each in top.glob("*") if not each.name.startswith(".")), None):
        raise UserError(f"{top} holds {found.name}, and is no workspace. Name a new folder.")
    return {}


def write_workspace(files: Mapping[str, bytes], top: Path) -> Update:
    before, update = released_digests(top), Update()
    # The settings go first and the contents last, so that a run that is broken off can be repeated.
    for path in dict.fromkeys([WORKSPACE_PATH, *files]):
        new, now = digest(files[path]), _digest_of(top / path)
        if now == new:
            continue
        if now not in (None, before.get(path)):
            if CHECKER.isdisjoint(PurePosixPath(path).parts[:2]):
                update.kept += [path] * (new != before.get(path))
                continue
            update.backups.append(back_up(top, path))
        _write(top / path, files[path])
    for path in before.keys() - files.keys():
        if (top / path).resolve().is_relative_to(top) and _digest_of(top / path) == before[path]:
            (top / path).unlink()
    _write(top / CONTENTS, list_contents(files))
    return update


def _digest_of(path: Path) -> str | None:
    return digest(path.read_bytes()) if path.exists() else None


def _write(path: Path, data: bytes) -> None:
    """In one step: half a stub would later be taken for the learner's work."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.write_bytes(data)
    draft.replace(path)
