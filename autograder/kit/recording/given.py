"""Puts the course's version of a dropped exercise in place of the student's, for what calls it."""

from collections.abc import Mapping

from ..spec import AssignmentSpec
from .definitions import Definitions


def with_given_code(sources: Mapping[str, bytes], spec: AssignmentSpec) -> dict[str, bytes]:
    """The student's definition becomes an import. Every other line keeps its number."""
    changed = dict(sources)
    for name, code in spec.given_code.items():
        file = spec.dropped[name]
        if file not in sources and not any(file[:-3].encode() in s for s in sources.values()):
            continue
        source = changed.get(file, b"")
        lines, found = source.splitlines(), Definitions(source)
        line = f"from _given_{name} import {name}".encode()
        for span in found.spans.get(name) or found.variables.get(name, []):
            lines[span.start : span.stop] = [line, *[b""] * (len(span) - 1)]
        changed[file] = b"\n".join([*lines, b"", line, b""])
        changed[f"_given_{name}.py"] = code.encode()
    return changed
