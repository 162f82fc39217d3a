"""Lists the files of one submission, through folders and zips and within the limits."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass

from autograder.submissions import limits
from autograder.submissions.limits import MB, Allowance, Refused
from autograder.submissions.tree import Node, Unreadable, open_zip

OTHER_ARCHIVES = {".7z", ".alz", ".bz2", ".egg", ".gz", ".rar", ".tar", ".tgz", ".xz", ".zipx"}
_IGNORED = {
    *("__macosx", "__pycache__", "_kit", "desktop.ini", "thumbs.db"),
    *("venv", "site-packages", "dist-packages", "node_modules"),
}
# An environment can have any name, and can be the very folder that holds the work.
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
_ENVIRONMENT_FOLDERS = {
    *("bin", "conda-meta", "dlls", "etc", "include", "lib", "lib64"),
    *("library", "libs", "pkgs", "scripts", "share", "ssl"),
}


def is_ignored(node: Node) -> bool:
    hidden = node.name.startswith(".") and not node.name.startswith("../")
    return hidden or node.name.lower() in _IGNORED


def contents(children: list[Node]) -> list[Node]:
    """A folder's entries without what editors, systems and virtual environments leave there."""
    if any(child.name in _ENVIRONMENT_MARKS for child in children):
        children = [child for child in children if child.name.lower() not in _ENVIRONMENT_FOLDERS]
    return [child for child in children if not is_ignored(child)]


@dataclass(frozen=True)
class Found:
    path: str
    node: Node
    # The folders and zips above it, inside the submission.
    parents: tuple[str, ...]


class Collection:
    """The files under `roots`, each root given with the path to show for it."""

    def __init__(self, roots: Iterable[tuple[str, Node]], stack: ExitStack) -> None:
        self.files: list[Found] = []
        # Sentences about what was not looked into, and might hold the work.
        self.unopened: list[str] = []
        self._stack = stack
        self._entries = Allowance(
            limits.FILES, f"It holds more than {limits.FILES:,} files and folders."
        )
        self._bytes = Allowance(
            limits.TOTAL_BYTES, f"It is larger than {limits.TOTAL_BYTES // MB} MB when unpacked."
        )
        self._zips = Allowance(limits.ZIPS, f"It holds more than {limits.ZIPS} zips.")
        self._index = Allowance(
            limits.INDEX_BYTES,
            f"The list of files in its zips is longer than {limits.INDEX_BYTES // MB} MB.",
        )
        for path, node in roots:
            self._visit(path, node, (), zips=0)

    def _visit(self, path: str, node: Node, parents: tuple[str, ...], zips: int) -> None:
        # The first parent is the submission itself.
        if len(parents) > 1 + limits.FOLDER_DEPTH - (node.kind == "folder"):
            raise Refused(f"Its folders are nested more than {limits.FOLDER_DEPTH} deep.")
        if not (node.is_zip and node.disk):  # A zip on disk is never read whole.
            self._bytes.spend(node.size)
        if node.kind == "other":
            self.unopened.append(f"{path} is a link, a special file or a path that leads outside.")
        elif node.kind == "folder" or node.is_zip:
            try:
                self._enter(path, node, parents, zips)
            except Unreadable as error:
                self.unopened.append(f"{path or node.name} {error}.")
        elif node.suffix in OTHER_ARCHIVES:
            self.unopened.append(f"{path} is an archive of another kind than zip.")
        else:
            self.files.append(Found(path, node, parents))

    def _enter(self, path: str, node: Node, parents: tuple[str, ...], zips: int) -> None:
        if node.is_zip:
            zips += 1
            if zips > limits.ZIP_DEPTH:
                raise Refused(f"Its zips are nested more than {limits.ZIP_DEPTH} deep.")
            self._zips.spend(1)
            node = open_zip(node, self._stack, self._index)
        listing = node.listing(limits.FILES + 1)
        children = contents(listing)
        # A listing that was cut short may hide anything.
        self._entries.spend(len(listing if len(listing) > limits.FILES else children))
        for child in children:
            below = f"{path}/{child.name}" if path else child.name
            self._visit(below, child, (*parents, node.name), zips)
