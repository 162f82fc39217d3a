"""Writes a workspace, or brings one up to date around the learner's work."""

from collections.abc import Mapping
from pathlib import Path

from autograder.errors import UserError
from autograder.kit.home.renewing import Renewal, is_of_the_checker, renew
from autograder.kit.startup import WORKSPACE_FORMAT, WORKSPACE_PATH, read_workspace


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


def write_workspace(files: Mapping[str, bytes], top: Path) -> Renewal:
    # The settings go first, so that a run that is broken off leaves a workspace.
    in_order = {WORKSPACE_PATH: files[WORKSPACE_PATH], **files}
    return renew(top, in_order, may_be_work=lambda path: not is_of_the_checker(path))
