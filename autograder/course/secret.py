"""The secret from which grading seeds are derived."""

import contextlib
import hmac
import os
import secrets
from pathlib import Path
from typing import Literal

import platformdirs
from filelock import FileLock

from autograder.course.model import BUNDLED, PACKAGE, Assignment
from autograder.course.yaml_files import Strict, read_yaml
from autograder.errors import UserError

VARIABLE = "AUTOGRADER_SECRET"
FILE_NAME = ".autograder-secret"
# It goes into git with the course, so that a clone without the secret knows that there is one.
ID_FILE_NAME = ".autograder-secret-id"


class SecretId(Strict):
    format: Literal["1"]
    id: str


def secret_seed(assignment: Assignment) -> str:
    """This assignment's seed. Student code can read it, so it must say nothing of the others."""
    return _derived(_secret(assignment), assignment.name)


def confirm_secret(assignment: Assignment, last_used: str = "", is_new: bool = False) -> str:
    """The id of the secret, if it is the course's and `last_used`. `is_new` makes it so."""
    path = assignment.course_path.with_name(ID_FILE_NAME)
    known = (
        {f"named in {path}": read_yaml(path, SecretId).id} if path.exists() and not is_new else {}
    )
    known |= {"that these results were graded with": last_used} if last_used and not is_new else {}
    is_here = os.environ.get(VARIABLE, "").strip() or _path(assignment).exists()
    for which, id_ in known.items():
        if not is_here or id_ != _id_of(_secret(assignment)):
            raise UserError(
                f"{'Your secret is not the one' if is_here else 'You lack the secret'} {which}. "
                f"Another gives other inputs, and maybe other grades. Get {_path(assignment)} from "
                f"a colleague who has graded, and policy.yaml with it ({VARIABLE} takes the file's "
                "place if it is set). To change the secret for everyone, run `autograder grade` "
                "with --new-secret."
            )
    secret = _secret(assignment)
    _note_id(assignment, secret, replace=is_new)
    return _id_of(secret)


def _derived(secret: bytes, name: str) -> str:
    return hmac.new(secret, name.encode(), "sha256").hexdigest()[:32]


def _id_of(secret: bytes) -> str:
    return _derived(secret, "its id")[:12]  # No assignment's name has a space.


def _note_id(assignment: Assignment, secret: bytes, replace: bool = False) -> None:
    path = assignment.course_path.with_name(ID_FILE_NAME)
    if path.parent != BUNDLED and (replace or not path.exists()):
        with contextlib.suppress(OSError):  # A course may be read-only.
            path.write_text(f"format: 1\nid: {_id_of(secret)}\n", encoding="ascii")


def _data_folder() -> Path:
    return platformdirs.user_data_path("transformer-autograder")


def private_folder(assignment: Assignment) -> Path:
    """Where the secret is, and what is made from it."""
    folder = assignment.course_path.parent
    # An upgrade replaces the installed package, and must not change anybody's grade.
    is_installed = folder == BUNDLED and folder.is_relative_to(PACKAGE)
    return _data_folder() if is_installed else folder


def _path(assignment: Assignment) -> Path:
    return private_folder(assignment) / FILE_NAME


def _secret(assignment: Assignment) -> bytes:
    if given := os.environ.get(VARIABLE, "").strip():
        return given.encode()
    path = _path(assignment)
    if not path.exists():
        _data_folder().mkdir(parents=True, exist_ok=True)
        with FileLock(_data_folder() / "secret.lock"):
            if not path.exists():
                draft, made = path.with_name(f"{FILE_NAME}.new"), secrets.token_hex(32)
                draft.touch(mode=0o600)
                draft.write_text(made + "\n", encoding="ascii")
                draft.replace(path)
                _note_id(assignment, made.encode())
    secret = path.read_bytes().strip()
    if not secret:
        raise UserError(f"{path} is empty. Restore it, or delete it to have a new secret made.")
    return secret
