"""Folders and zips as one kind of tree. Links are never followed and nothing is extracted."""

import io
import lzma
import os
import re
import stat
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, Literal, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from autograder.submissions import limits
from autograder.submissions.names import decode_name, printable

_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1
_DAMAGE = (
    *(BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError),
    *(ValueError, OverflowError, RuntimeError, MemoryError),
)


class Unreadable(Exception):
    """The message completes a sentence that starts with the file's path."""


@dataclass
class Node:
    name: str
    # "other" is a link, a FIFO, a device, or a path in a zip that leads out of its folder.
    kind: Literal["folder", "file", "other"]
    size: int = 0
    # Where it lies on disk, if it does.
    disk: str | None = None
    unzip: Callable[[], bytes] | None = None
    members: list["Node"] = field(default_factory=list)

    @property
    def suffix(self) -> str:
        _, dot, extension = self.name.rpartition(".")
        return dot and dot + extension.lower()

    @property
    def is_zip(self) -> bool:
        return self.kind == "file" and self.suffix == ".zip"

    @cached_property
    def children(self) -> list["Node"]:
        return self.listing()

    def listing(self, most: int | None = None) -> list["Node"]:
        """Up to `most` of the entries of a folder, by name."""
        if self.kind != "folder" or self.disk is None:
            return sorted(self.members[:most], key=lambda node: node.name)
        try:
            with os.scandir(self.disk) as entries:
                nodes = [
                    _on_disk(entry.name, entry.path, entry.stat(follow_symlinks=False))
                    for entry in islice(entries, most)
                ]
        except OSError as error:
            raise Unreadable(f"cannot be opened ({error.strerror})") from None
        return sorted(nodes, key=lambda node: node.name)

    def read(self) -> bytes:
        try:
            return self.unzip() if self.unzip else Path(self.disk or "").read_bytes()
        except _DAMAGE as error:
            raise Unreadable(f"cannot be read ({printable(str(error))})") from None


def node_at(path: Path) -> Node:
    """A path that the instructor typed, and so the one link that is followed."""
    return _on_disk(Path(os.path.abspath(path)).name, str(path), path.stat())  # noqa: PTH100


def _on_disk(name: str, path: str, status: os.stat_result) -> Node:
    name = printable(decode_name(os.fsencode(name)))
    if stat.S_ISDIR(status.st_mode):
        return Node(name, "folder", disk=path)
    if stat.S_ISREG(status.st_mode):
        return Node(name, "file", status.st_size, disk=path)
    return Node(name, "other")


def open_zip(node: Node, stack: ExitStack, index: limits.Allowance | None = None) -> Node:
    """The zip as a folder, readable until `stack` closes. Its list of names costs `index`."""
    try:
        file: IO[bytes]
        if node.disk:
            file = stack.enter_context(Path(node.disk).open("rb"))  # noqa: SIM115
        else:
            file = io.BytesIO(node.read())
        metered = _Metered(file, index)
        archive = stack.enter_context(ZipFile(cast(IO[bytes], metered)))
    except _DAMAGE:
        raise Unreadable("is damaged, or is not a zip") from None
    metered.allowance = None
    folders: dict[tuple[str, ...], Node] = {(): Node(node.name, "folder")}

    def folder(parts: tuple[str, ...]) -> Node:
        if parts not in folders:
            folders[parts] = Node(parts[-1], "folder")
            folder(parts[:-1]).members.append(folders[parts])
        return folders[parts]

    for info in archive.infolist():
        parts, escapes = _parts(info)
        file_type = stat.S_IFMT(info.external_attr >> 16)
        if not parts:
            continue
        if not escapes and info.orig_filename.endswith(("/", "\\")):
            folder(parts)
        elif escapes or file_type not in (0, stat.S_IFREG) and not _is_piped(info):
            folder(parts[:-1]).members.append(Node(parts[-1], "other"))
        else:
            member = Node(parts[-1], "file", info.file_size, unzip=partial(_unzip, archive, info))
            folder(parts[:-1]).members.append(member)
    return folders[()]


def _is_piped(info: ZipInfo) -> bool:
    """Whether an entry is an ordinary file that zipping from a stream has marked as a FIFO."""
    return stat.S_ISFIFO(info.external_attr >> 16) and info.file_size > 0


def _parts(info: ZipInfo) -> tuple[tuple[str, ...], bool]:
    """The parts of an entry's path, and whether it leads out. The way out stays one part."""
    path = info.orig_filename
    parts = re.split(r"[/\\]", path, maxsplit=2 * limits.FOLDER_DEPTH)
    if not (path.isascii() and path.isprintable()):
        if not info.flag_bits & _UTF8_FLAG:
            parts = [decode_name(part.encode("cp437")) for part in parts]
        parts = [printable(part) for part in parts]
    if len(parts) > 1 and re.fullmatch("|[A-Za-z]:", parts[0]) and any(parts):
        return ("/".join(parts),), True
    parts = [part for part in parts if part not in ("", ".")]
    if ".." in parts:
        out = parts.index("..")
        return (*parts[:out], "/".join(parts[out:])), True
    return tuple(parts), False


def _unzip(archive: ZipFile, info: ZipInfo) -> bytes:
    if info.flag_bits & _ENCRYPTED_FLAG:
        raise Unreadable("is locked with a password")
    with archive.open(info) as file:
        if info.compress_type in (ZIP_STORED, ZIP_DEFLATED):
            return file.read(info.file_size + 1)
        # zipfile unpacks all the bzip2 or LZMA that it reads, whatever size the entry declares,
        # and 4 kB of either can be gigabytes.
        file.MIN_READ_SIZE = 64  # type: ignore[attr-defined]
        pieces: Iterator[bytes] = iter(partial(file.read, 64), b"")
        return b"".join(pieces)


class _Metered:
    """A file that charges for a read before making it."""

    def __init__(self, file: IO[bytes], allowance: limits.Allowance | None) -> None:
        self.file, self.allowance = file, allowance

    def read(self, size: int = -1) -> bytes:
        if self.allowance and size > 0:
            self.allowance.spend(size)
        return self.file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.file, name)
