"""`check.py update`: takes a new release into a folder, around the student's work.

It needs no package, and it runs even where the folder's tests are damaged or half replaced.
"""

import contextlib
import json
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from ..i18n import _
from ..recording.room import write_files
from ..startup import SPEC_PATH, read_description, read_workspace, speak
from ..text import printable
from .console import Line, show
from .folder import CONTENTS, STUBS, changed_files, digest, read_sources, released_digests
from .interfaces import InTerminal, from_here
from .merging import merge
from .protocol import Unable
from .renewing import back_up, is_of_the_checker, renew, write_whole

# Twice the data that an assignment may have.
LARGEST_MB = 200
# An AssignmentSpec as plain data, since that of another version may have other fields.
Spec = Mapping[str, Any]


def main(own: Path, arguments: Sequence[str]) -> int:
    """`own` is the folder of the check.py that was run."""
    speak(_spec_of(own).get("catalogue", {}))
    try:
        with tempfile.TemporaryDirectory() as scratch:
            new, top = _new_and_old(own, arguments, Path(scratch))
            for text, style in _update(new, top):
                show([(printable(text), style)])
        return 0
    except Unable as problem:
        show([(printable(str(problem)), "red")])
    except (OSError, KeyboardInterrupt) as error:
        text = _("The update did not finish ({error}). Your code is safe. Run it again.")
        show([(printable(text.format(error=str(error) or "Ctrl-C")), "red")])
    return 1


def _new_and_old(own: Path, arguments: Sequence[str], scratch: Path) -> tuple[Path, Path]:
    """The new release's folder, and the student's. Either one's check.py may have been run."""
    here = Path.cwd().resolve()
    is_in_another = here != own and (here / CONTENTS).is_file()
    if not arguments and not is_in_another or any(a.startswith("-") for a in arguments):
        raise Unable(_("Name the new zip or its folder: python check.py update NEW.zip"))
    # A name such as NEW (1).zip comes in two parts if it is typed without quotes.
    named = Path(" ".join(arguments)).expanduser().resolve()
    if named.is_file():
        return _release_in(_unpacked(named, scratch), named), here if is_in_another else own
    if not named.exists() and named.suffix == ".zip":
        named = named.with_suffix("") if named.with_suffix("").is_dir() else named  # Safari's.
    if not named.exists():
        raise Unable(_("{path} does not exist.").format(path=named))
    if (other := _release_in(named, named)) == own and not is_in_another:
        raise Unable(_("Name the new zip or its folder: python check.py update NEW.zip"))
    other = here if other == own else other
    is_the_students = other == here or not _spec_of(other).get("version") or _edits_in(other)
    return (own, other) if is_the_students and not _edits_in(own) else (other, own)


def _unpacked(path: Path, scratch: Path) -> Path:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(each.file_size for each in archive.infolist()) > LARGEST_MB * 2**20:
                raise ValueError
            archive.extractall(scratch)
    except Exception:  # A damaged zip raises errors of half a dozen kinds.
        raise Unable(_not_a_release(path)) from None
    return scratch


def _release_in(folder: Path, named: Path) -> Path:
    """Unpacking may have put it a folder or two further down."""
    for depth in range(3):
        found = [path.parent.parent for path in folder.glob("*/" * depth + CONTENTS)]
        if len(found) == 1 and not read_workspace(found[0]):
            return found[0]
    raise Unable(_not_a_release(named))


def _not_a_release(path: Path) -> str:
    text = _(
        "Nothing was changed: {path} is not a whole release of an assignment. Download it anew."
    )
    return text.format(path=path)


def _spec_of(folder: Path) -> Spec:
    """Empty if it cannot be read."""
    with contextlib.suppress(Exception):
        return dict(json.loads((folder / SPEC_PATH).read_bytes())["spec"])
    with contextlib.suppress(Exception):
        return dict(read_description(folder)["spec"])
    return {}


def _edits_in(folder: Path) -> list[str]:
    """What keeps it from being a fresh release. An instructor may have touched up the rest."""
    spec = _spec_of(folder)
    work = [*spec.get("files", []), *_answer_files(spec)]
    return changed_files(folder, lambda path: is_of_the_checker(path) or path in work)


def _answer_files(spec: Spec) -> set[str]:
    return {question["file"] for question in spec.get("questions", {}).values()} - _homes(spec)


def _homes(spec: Spec) -> set[str]:
    files = (exercise["file"] for exercise in spec.get("exercises", {}).values())
    return {*files, *spec.get("dropped", {}).values()}


def _files_of(new: Path, top: Path) -> dict[str, bytes]:
    """The new release's files. Raises Unable unless they are whole, and of this assignment."""
    spec, before, listed = _spec_of(new), _spec_of(top), released_digests(new)
    files = read_sources(
        new, (p for p in listed if (new / p).resolve().is_relative_to(new.resolve()))
    )
    if spec and before and spec["name"] != before["name"]:
        text = _("Nothing was changed: that is the assignment {new}, and {path} holds {old}.")
        raise Unable(text.format(new=spec["name"], old=before["name"], path=top))
    if spec and not spec.get("version"):
        raise Unable(_("Nothing was changed: that release is older than this one."))
    if edited := _edits_in(new):
        text = _("Nothing was changed: {file} was edited in the new release. Use its zip instead.")
        raise Unable(text.format(file=edited[0]))
    leaves = any(".." in (path := PurePosixPath(p)).parts or path.is_absolute() for p in listed)
    if not spec or not files or leaves or files.keys() != listed.keys():
        raise Unable(_not_a_release(new))
    return files


def _update(new: Path, top: Path) -> Iterator[Line]:
    files = _files_of(new, top)
    spec, before, released = _spec_of(new), _spec_of(top), released_digests(top)
    speak(spec["catalogue"])
    homes, answers = _homes(spec), _answer_files(spec) | _answer_files(before)
    # The student's files come first, while the old stubs are still there to compare with.
    for file, work in read_sources(top, sorted(homes)).items():
        if digest(files[file]) != released.get(file) and digest(work) not in (
            released.get(file),
            digest(files[file]),
        ):
            yield from _merge_into(top, file, work, files[file], before, spec)

    def may_be_work(path: str) -> bool:
        is_code = path.endswith((".py", ".ipynb")) and not is_of_the_checker(path)
        return is_code or path in answers

    # nbgrader's notebook is in no zip, and must stay.
    renewal = renew(top, files, may_be_work, {*answers, f"{spec['name']}.ipynb"})
    for path in (path for path in renewal.kept if path not in homes):
        write_files({path: files[path]}, top / "_kit/new")
        text = _("{file} was kept as you have it. Compare it with the new one: {path}")
        yield text.format(file=path, path=from_here(top / "_kit/new" / path)), "yellow"
    for copy in renewal.backups:
        text = _("A file that you had changed was replaced. Your copy: {path}")
        yield text.format(path=from_here(copy)), "yellow"
    yield from _news(top, before, spec, renewal.changed)


def _merge_into(
    top: Path, file: str, work: bytes, stub: bytes, before: Spec, spec: Spec
) -> Iterator[Line]:
    old_stub = read_sources(top / STUBS, [file]).get(file)
    known = [n for n, each in before.get("exercises", {}).items() if each["file"] == file]
    merged, new_stub = merge(work, old_stub, stub, known), from_here(top / STUBS / file)
    if merged.source != work:
        copy = from_here(back_up(top, file))
        write_whole((top / file).resolve(), merged.source)
        text = _("{file} is up to date, and your code in it is unchanged. A backup: {path}")
        yield text.format(file=file, path=copy), ""
    if merged.added:
        text = _("Added at the end of {file}: {names}")
        yield text.format(file=file, names=", ".join(merged.added)), ""
    if merged.is_partial:
        text = _("Not all that is new could be put into {file}. Read it in {path}.")
        yield text.format(file=file, path=new_stub), "yellow"
    # The tests use the course's version of a dropped exercise, whatever the file holds.
    names = [*spec["dropped"], *before.get("dropped", ())]
    dropped = tuple(f"{name}{mark}" for name in names for mark in ":.")
    if lines := [line for line in merged.differences if not line.startswith(dropped)]:
        text = _(
            "The code that comes with {file} has changed. Please change these lines yourself "
            "(- old, + new), as in {path}:"
        )
        yield text.format(file=file, path=new_stub), "yellow"
        yield from ((f"    {line}", "yellow") for line in lines)


def _news(top: Path, before: Spec, spec: Spec, changed: Sequence[str]) -> Iterator[Line]:
    old = before.get("exercises", {})
    if old and (added := [name for name in spec["exercises"] if name not in old]):
        yield _("New exercises: {exercises}").format(exercises=", ".join(added)), ""
    if gone := [name for name in old if name not in spec["exercises"]]:
        yield _("No longer graded: {exercises}").format(exercises=", ".join(gone)), ""
    for name in (name for name in gone if name in spec["given_code"]):
        text = _("The tests now use the course's {name}. To use it yourself, copy it from {path}.")
        yield text.format(name=name, path=from_here(top / STUBS / spec["dropped"][name])), ""
    if "requirements.txt" in changed:
        yield (
            _("The packages have changed. Run: python -m pip install -r requirements.txt"),
            "yellow",
        )
    if not changed:
        yield _("You already have version {version}.").format(version=spec["version"]), "green"
        return
    text = _("{path} now has version {version}.")
    yield text.format(path=top, version=spec["version"]), "green"
    text = _("Let your editor load the files anew, and then run: {command}")
    yield text.format(command=InTerminal(top=from_here(top)).check()), ""
