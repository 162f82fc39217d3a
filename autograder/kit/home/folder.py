"""The files of a release as they are now, on the student's disk."""

import contextlib
import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

CONTENTS = "_kit/contents.json"
# The originals, which grading uses whatever the student has done to theirs.
GIVEN_FILES = "_kit/given"
# The files with exercises, as they were released.
STUBS = "_kit/stubs"


def read_sources(folder: Path, files: Iterable[str]) -> dict[str, bytes]:
    """Reads the files, but for one that is missing or that an editor holds while it saves."""
    sources = {}
    for file in files:
        with contextlib.suppress(OSError):
            sources[file] = (folder / file).read_bytes()
    return sources


def list_contents(files: Mapping[str, bytes]) -> bytes:
    listing = {"format": 1, "sha256": {path: digest(data) for path, data in files.items()}}
    return json.dumps(listing, indent=1).encode()


def released_digests(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / CONTENTS).read_bytes())["sha256"])
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def changed_files(top: Path, is_wanted: Callable[[str], bool]) -> list[str]:
    """Those of the release's files that are there, and not as they were released."""
    released = released_digests(top)
    present = read_sources(top, filter(is_wanted, released))
    return [path for path, data in present.items() if digest(data) != released[path]]


def digest(data: bytes) -> str:
    """A hash that stays the same after git, or an editor, has changed the line ends."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()
