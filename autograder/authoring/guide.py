"""The part of a handout that is the same for every assignment: points, running, handing in."""

from autograder.kit.i18n import _
from autograder.kit.spec import AssignmentSpec


def guide(spec: AssignmentSpec) -> str:
    rows = [f"| `{e.file}` | `{e.name}` | {e.points:g} |" for e in spec.exercises.values()]
    heading = f"| {_('File')} | {_('Exercise')} | {_('Points')} |"
    return "\n".join([f"## {_('Points')}", "", heading, "|---|---|---:|", *rows, ""])
