"""The folder that an instructor brings: its files, and which of them are data."""

import ast
import os
import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path, PurePosixPath

from autograder.course.files import read_text
from autograder.errors import UserError
from autograder.submissions.names import listed

MOST_FILES = 5000
NOT_THE_ASSIGNMENTS = re.compile(r"\..*|__pycache__|__MACOSX|node_modules|.*\.egg-info|.*~|.*\.pyc")
MOST_NAMED = 10


class SourceFolder:
    def __init__(self, folder: Path) -> None:
        self.folder, self.paths = folder, list[str]()
        for parent, folders, files in os.walk(folder):
            is_other = (
                not {"pyvenv.cfg", "course.yaml"}.isdisjoint(files) and Path(parent) != folder
            )
            folders[:] = sorted(f for f in folders if not NOT_THE_ASSIGNMENTS.fullmatch(f))
            if is_other:
                folders[:] = files[:] = []
            kept = (Path(parent, file) for file in files if not NOT_THE_ASSIGNMENTS.fullmatch(file))
            self.paths += sorted(path.relative_to(folder).as_posix() for path in kept)
            if len(self.paths) > MOST_FILES:
                raise UserError(f"{folder} holds over {MOST_FILES} files. Name one assignment's.")
        self.used: set[str] = set()

    def take(self, path: str) -> bytes:
        self.used.add(path)
        return (self.folder / path).read_bytes()

    def text(self, path: str) -> str:
        return read_text(self.folder / path)

    def tree(self, path: str) -> ast.Module:
        try:
            return ast.parse(self.text(path))
        except SyntaxError as error:
            raise UserError(f"{self.folder / path}, line {error.lineno}: {error.msg}.") from None
        except ValueError as error:
            raise UserError(f"{self.folder / path}: {error}.") from None

    def named_in(self, texts: Collection[str], code_folders: Collection[str]) -> Iterator[str]:
        """The data files that these texts name, or whose folder or ending they name.

        A folder that holds solutions does not count: a test may name it for sys.path.
        """
        words = {word for text in texts for word in re.split(r"[/\\]", text)}
        for path in map(PurePosixPath, self.paths):
            is_loose = not re.search("solution|answer|readme", str(path), re.IGNORECASE)
            folders = {each.name for each in path.parents[:-1] if str(each) not in code_folders}
            loosely = {*folders, f"*{path.suffix}"} - {"test", "tests"}
            loosely |= {path.stem} if path.suffix in words else set()  # As in f"{name}.csv".
            if path.suffix not in (".py", ".ipynb") and words & (
                {path.name} | (loosely if is_loose else set())
            ):
                yield str(path)

    def linked_from(self, markdown: str) -> Iterator[str]:
        """The pictures that a handout shows."""
        links = re.findall(r"""(?:\]\(|src=["'])(?:\./)?([^)\s"']+)""", markdown)
        pictures = (path for path in self.paths if re.search(r"(?i)\.(png|jpe?g|gif|svg)$", path))
        return (path for path in pictures if path in links)

    def unused(self) -> list[str]:
        return [path for path in self.paths if path not in self.used]


def some(names: Iterable[str]) -> str:
    return listed(list(dict.fromkeys(names)), most=MOST_NAMED)
