"""Lays the plain tests out as they were written: in one folder, with the data."""

from collections.abc import Mapping

from ..spec import is_plain

DOCTEST = ".doctest"


def shelved(files: Mapping[str, bytes], doctests: Mapping[str, str]) -> dict[str, bytes]:
    """By path on the shelf. `files` are by their paths in a release, or in a bundle's tests."""
    tests = {path.split("/", 2)[2]: data for path, data in files.items() if is_plain(path)}
    return tests | {n.replace("::", "--") + DOCTEST: text.encode() for n, text in doctests.items()}


def name_of(node_id: str) -> str:
    """A test's name, without its parameters."""
    path = node_id.partition("::")[0]
    if path.endswith(DOCTEST):
        return path.removesuffix(DOCTEST).replace("--", "::")
    return node_id.partition("[")[0] if "[" not in path else node_id
