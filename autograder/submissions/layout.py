"""Sees what kind of download a folder or zip is, and whose each entry is."""

import re
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

from autograder.submissions import limits
from autograder.submissions.collect import OTHER_ARCHIVES, contents, is_ignored
from autograder.submissions.lms_names import LmsName, canvas_names, moodle_name
from autograder.submissions.model import DownloadKind
from autograder.submissions.names import listed
from autograder.submissions.tree import Node, Unreadable, open_zip
from autograder.submissions.wanted import Wanted

_CLASS_FOLDERS = ("submissions", "submitted")
_PACKAGING = re.compile(r"(?:\.(?:zip|ipynb|tar))?\.\w+$", re.IGNORECASE)


@dataclass(frozen=True)
class HandedIn:
    """A file or folder of one student's. A student can have several."""

    owner: str
    path: str
    node: Node
    lms: LmsName | None = None
    timestamp: Node | None = None


@dataclass
class Layout:
    kind: DownloadKind
    entries: list[HandedIn]
    notices: list[str] = field(default_factory=list)


def own_name(node: Node) -> str:
    """The name of a student's folder, or of their file without its extension."""
    return node.name if node.kind == "folder" else _PACKAGING.sub("", node.name)


def find_layout(
    source: Node, wanted: Wanted, pattern: re.Pattern[str] | None, stack: ExitStack
) -> Layout:
    """Raises Unreadable if `source` itself is."""
    is_container = source.kind == "folder" or source.is_zip
    if not is_container or moodle_name(source.name):
        return _by_entry([source], pattern)
    folder = open_zip(source, stack) if source.is_zip else source
    names_students = _lms_names(folder.children) or any(
        _pattern_id(pattern, node.name) for node in contents(folder.children)
    )
    if not names_students and _is_one_submission(folder, wanted):
        return _by_entry([source], pattern)
    for _ in range(limits.ZIP_DEPTH):
        inner = _class_inside(folder, wanted, pattern, stack)
        if inner is None:
            break
        folder = inner
    nodes = _visible(folder)
    if _is_nbgrader(folder, nodes, wanted.assignment.name):
        return _nbgrader(nodes, wanted.assignment.name, pattern)
    return _by_entry(nodes, pattern)


def _visible(folder: Node) -> list[Node]:
    # An LMS entry is kept even if the person's name starts with a dot.
    kept = contents(folder.children)
    dotted = [node for node in folder.children if is_ignored(node) and node.name[:2] != "._"]
    return kept + [node for node in dotted if moodle_name(node.name)]


def _peek(node: Node) -> dict[str, Node]:
    """Enough of a folder to tell its kind. A fault shows later, as that student's problem."""
    try:
        return {child.name: child for child in node.listing(limits.FILES)}
    except Unreadable:
        return {}


def _is_package(node: Node) -> bool:
    """Whether it could be all that one student handed in."""
    return node.kind != "file" or node.suffix in {".zip", ".ipynb", *OTHER_ARCHIVES}


def _is_one_submission(folder: Node, wanted: Wanted) -> bool:
    nodes = [node for node in contents(folder.children) if node.name not in wanted.release_folders]
    packages = [node for node in nodes if _is_package(node)]
    titles = (wanted.assignment.name, wanted.assignment.exercises_dir.name)
    if any(own_name(node) not in titles for node in packages):
        return False
    for node in packages:
        nodes += [node] if node.suffix == ".ipynb" else _peek(node).values()
    return any(wanted.named(node.name) or node.name == f"{titles[0]}.ipynb" for node in nodes)


def _class_inside(
    folder: Node, wanted: Wanted, pattern: re.Pattern[str] | None, stack: ExitStack
) -> Node | None:
    """The folder or zip that holds the class, if `folder` only wraps it."""
    nodes = _visible(folder)
    by_name = {node.name: node for node in nodes}
    if "submitted" in by_name and by_name.keys() & {"nbgrader_config.py", "source", "gradebook.db"}:
        return by_name["submitted"]
    packages = [node for node in nodes if _is_package(node)]
    if len(packages) != 1 or _lms_names(nodes):
        return None
    (only,) = packages
    try:
        index = limits.Allowance(limits.INDEX_BYTES, "")
        inner = open_zip(only, stack, index) if only.is_zip else only
        inside = _visible(inner)
    except (Unreadable, limits.Refused):
        return None
    if _lms_names(inside):
        return inner
    if not inside or _is_one_submission(inner, wanted):
        return None
    if own_name(only).lower() in _CLASS_FOLDERS or pattern and not pattern.search(only.name):
        return inner
    # Zipping a folder puts that folder at the top. On disk, a lone folder is a class of one.
    was_zipped = folder.disk is None and only.kind == "folder"
    return inner if was_zipped and sum(map(_is_package, inside)) > 1 else None


def _lms_names(nodes: list[Node]) -> dict[str, LmsName]:
    if moodle := {node.name: name for node in nodes if (name := moodle_name(node.name))}:
        return moodle
    canvas = canvas_names([node.name for node in nodes])
    # Canvas makes only files, and its names are plain enough to turn up by chance.
    files = sum(node.kind == "file" and node.name in canvas for node in nodes)
    others = sum(_is_package(node) and node.name not in canvas for node in nodes)
    return canvas if files and files >= others else {}


def _by_entry(nodes: list[Node], pattern: re.Pattern[str] | None) -> Layout:
    lms_names = _lms_names(nodes)
    systems = [name.ids.system for name in lms_names.values() if name.ids]
    layout = Layout("pattern" if pattern else systems[0] if systems else "folder", [])
    # The pattern may fit only one of the files that a student uploaded.
    ids_by_user = {
        lms.ids.user: found
        for name, lms in lms_names.items()
        if lms.ids and (found := _pattern_id(pattern, name))
    }
    strays = []
    for node in nodes:
        if lms := lms_names.get(node.name):
            owner = ids_by_user.get(lms.ids.user, lms.ids.user) if lms.ids else lms.person
            as_uploaded = replace(node, name=lms.file or node.name)
            layout.entries.append(HandedIn(owner, node.name, as_uploaded, lms))
        elif found := _plain_owner(node, pattern):
            layout.entries.append(HandedIn(found, node.name, node))
        else:
            strays.append(node.name)
    if strays:
        why = "the id pattern does not fit" if pattern else "no student's folder, zip or notebook"
        layout.notices.append(f"Not graded ({why}): {listed(strays, most=50)}.")
    return layout


def _plain_owner(node: Node, pattern: re.Pattern[str] | None) -> str | None:
    leads_outside = node.kind == "other" and "/" in node.name
    if leads_outside or _peek(node).keys() >= {"grades.csv", "students"}:  # Our own results.
        return None
    if pattern:
        return _pattern_id(pattern, node.name)
    if node.kind == "other":
        return node.name.removesuffix(".zip")
    return own_name(node) if _is_package(node) else None


def _pattern_id(pattern: re.Pattern[str] | None, name: str) -> str | None:
    if not pattern or not (match := pattern.search(name)):
        return None
    return match["id" if "id" in pattern.groupindex else min(pattern.groups, 1)] or None


def _is_nbgrader(folder: Node, nodes: list[Node], assignment: str) -> bool:
    """Whether it is nbgrader's layout. The class decides, not one student's timestamp.txt."""
    sample = [_peek(node) for node in nodes[:: max(1, len(nodes) // 20)] if node.kind == "folder"]
    stamped = sum(
        any("timestamp.txt" in _peek(child) for child in contents(list(student.values())))
        for student in sample
    )
    filed = sum(assignment in student for student in sample)
    if folder.name == "submitted":
        return 2 * max(stamped, filed) >= len(sample) > 0
    return 2 * stamped > len(sample) and filed > 0


def _nbgrader(nodes: list[Node], assignment: str, pattern: re.Pattern[str] | None) -> Layout:
    layout, without = Layout("nbgrader", []), []
    for student in nodes:
        owner = _pattern_id(pattern, student.name) or student.name
        if work := _peek(student).get(assignment):
            path, stamp = f"{student.name}/{assignment}", _peek(work).get("timestamp.txt")
            layout.entries.append(HandedIn(owner, path, work, timestamp=stamp))
        else:
            without.append(student.name)
    if without:
        layout.notices.append(f"No folder '{assignment}' under: {listed(without, most=50)}.")
    return layout
