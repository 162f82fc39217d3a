"""The secret from which grading seeds are derived."""

import hmac
import os
import secrets

import platformdirs
from filelock import FileLock

from autograder.course.model import BUNDLED, PACKAGE, Assignment
from autograder.errors import UserError

VARIABLE = "AUTOGRADER_SECRET"
FILE_NAME = ".autograder-secret"


def secret_seed(assignment: Assignment) -> str:
    """This assignment's seed. Student code can read it, so it must say nothing of the others."""
    secret = os.environ.get(VARIABLE, "").strip().encode() or _stored_secret(assignment)
    return hmac.new(secret, assignment.name.encode(), "sha256").hexdigest()[:32]


def _stored_secret(assignment: Assignment) -> bytes:
    folder = assignment.course_path.parent
    data = platformdirs.user_data_path("transformer-autograder")
    if folder == BUNDLED and folder.is_relative_to(PACKAGE):
        # An upgrade replaces the installed package, and must not change anybody's grade.
        folder = data
    path = folder / FILE_NAME
    if not path.exists():
        data.mkdir(parents=True, exist_ok=True)
        with FileLock(data / "secret.lock"):
            if not path.exists():
                draft = path.with_name(f"{FILE_NAME}.new")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_hex(32) + "\n", encoding="ascii")
                draft.replace(path)
    secret = path.read_bytes().strip()
    if not secret:
        raise UserError(f"{path} is empty. Restore it, or delete it to have a new secret made.")
    return secret
