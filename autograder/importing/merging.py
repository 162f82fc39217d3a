"""Git's three-way merge of two courses. It runs in a repository of its own, never the user's."""

import os
import re
import shutil
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from autograder.errors import UserError
from autograder.importing.base import Files, is_text, read_course
from autograder.kit.recording.room import write_files
from autograder.kit.startup import RECORDS_PATH, SPEC_PATH

# Names the other side of a conflict: in its markers, or after the name of a file that is not text.
NEW = "new-course"
MARKER = re.compile(rf"^(<{{7}} yours|>{{7}} {NEW})\b".encode(), re.MULTILINE)
SETTINGS = """\
[user]
name = autograder
email = autograder@localhost
[merge]
conflictStyle = diff3
directoryRenames = true
[gc]
auto = 0
"""
# Git's stages: which sides have a file that it could not merge.
OLD, YOURS, THEIRS = "123"


@dataclass
class Merged:
    files: Files
    # What was decided in the instructor's favour, by file or folder.
    notes: dict[str, str]


def merge(old: Files, yours: Files, new: Files) -> Merged:
    files, stages = _git_merge(old, yours, new)
    merged, deleted = Merged(files, {}), _folders(old) - _folders(yours)
    own_folders = set(map(_assignment_folder, yours))
    for name, sides in stages.items():
        if sides.keys() == {OLD, THEIRS}:
            # The new course may have renamed the folder of an assignment that is deleted here.
            was = {_assignment_folder(each) for each, data in old.items() if data == sides[OLD]}
            deleted.add(name if was & own_folders else "/".join(name.split("/")[:2]))
        elif not sides.keys() >= {YOURS, THEIRS}:
            if name in files:
                merged.notes[name] = "the new course has removed or moved it. Delete it if unneeded"
        elif _is_generated(name, files):
            files[name] = sides[YOURS]
        elif not all(map(is_text, sides.values())):
            files |= {name: sides[YOURS], f"{name}.{NEW}": sides[THEIRS]}
        else:
            marked = re.sub(rb"(?m)^(<{7}) HEAD\b", rb"\1 yours", files[name])
            files[name] = re.sub(rb"(?m)^(\|{7}) \w+", rb"\1 old-course", marked)
    _leave_out(merged, deleted - _folders(yours), set(new.values()))
    for folder in {*map(_assignment_folder, old)} - {*map(_assignment_folder, new)}:
        _keep_whole(merged, folder, yours)
    return merged


def _leave_out(merged: Merged, deleted: set[str], unedited: set[bytes]) -> None:
    """Git knows only files, and would put the new ones into a folder that was deleted."""
    for name, data in list(merged.files.items()):
        if (gone := deleted & {name, *_folders([name])}) and data in unedited:
            del merged.files[name]
            merged.notes[min(gone)] = "left out, as you have deleted it"


def _keep_whole(merged: Merged, folder: str, yours: Files) -> None:
    """Of an assignment that the new course drops, git would leave only the edited files."""
    own = {name: data for name, data in yours.items() if _assignment_folder(name) == folder}
    listed = rf"folder: *\W?{re.escape(folder)}(?![\w-])".encode()
    if own and (re.search(listed, merged.files["course.yaml"]) or own.keys() & merged.files.keys()):
        merged.files |= own
        merged.notes = {name: note for name, note in merged.notes.items() if name not in own}
        merged.notes[f"exercises/{folder}"] = "kept with its solutions. The new course drops it"


def refuse_conflicts(files: Files, last_words: str) -> None:
    names = sorted(n for n, data in files.items() if n.endswith(f".{NEW}") or MARKER.search(data))
    if names:
        raise UserError(
            "You and the new course have changed the same places:",
            *(f"  {name}" for name in names),
            f"Keep what you want between `<<<<<<< yours` and `>>>>>>> {NEW}`, and delete the "
            f"markers.\nMove a file *.{NEW} over yours, or delete it.",
            last_words,
        )


def _folders(names: Iterable[str]) -> set[str]:
    return {str(folder) for name in names for folder in PurePosixPath(name).parents[:-1]}


def _assignment_folder(name: str) -> str:
    return name.split("/")[1] if name.count("/") > 1 else ""


def _is_generated(name: str, files: Files) -> bool:
    side, _, inner = name.partition("/")
    is_stub = name.endswith(".py") and f"solutions/{inner}" in files
    return side == "exercises" and (is_stub or name.endswith((RECORDS_PATH, SPEC_PATH)))


def _git_merge(old: Files, yours: Files, new: Files) -> tuple[Files, dict[str, Files]]:
    """The merged files, and the stages of each one that git could not merge."""
    if not shutil.which("git"):
        raise UserError("Merging needs git. Install it, and run this again.")
    with tempfile.TemporaryDirectory() as folder:
        (top := Path(folder, "course")).mkdir()
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        env |= {"HOME": folder, "XDG_CONFIG_HOME": folder}
        env |= {"GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
        Path(folder, ".gitconfig").write_text(SETTINGS, encoding="ascii")

        def git(*words: str, may_conflict: bool = False) -> bytes:
            run = subprocess.run(["git", *words], cwd=top, env=env, capture_output=True)
            if run.returncode and not (may_conflict and (top / ".git/MERGE_HEAD").exists()):
                said = run.stderr.decode(errors="replace")
                raise UserError(f"`git {words[0]}` failed, and the course is unchanged:\n{said}")
            return run.stdout

        git("init", "--template=")
        for branch, files, start in ("old", old, []), (NEW, new, []), ("yours", yours, ["old"]):
            git("checkout", "-b", branch, *start)
            git("rm", "-r", "--ignore-unmatch", ".")
            write_files(files, top)
            git("add", ".")
            git("commit", "--allow-empty", "-m", branch)
        git("merge", "--no-commit", "--no-ff", NEW, may_conflict=True)
        stages: dict[str, Files] = defaultdict(dict)
        for line in git("ls-files", "--unmerged", "-z").split(b"\0")[:-1]:
            _mode, blob, stage, name = re.split("[ \t]", os.fsdecode(line), maxsplit=3)
            stages[name][stage] = git("cat-file", "blob", blob)
        return read_course(top), stages
