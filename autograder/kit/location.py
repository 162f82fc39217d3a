"""What the search for a faulty line finds, as plain data."""

from dataclasses import dataclass, field

from .statuses import TextEnum

# The files that a repair changes, whole, by name.
Repaired = dict[str, str]


@dataclass(frozen=True)
class SourceLine:
    file: str
    number: int
    text: str


@dataclass(frozen=True)
class Slip:
    """A fault that one small change mends."""

    line: SourceLine
    # The statement as it should be. A student sees it only as the last hint.
    mended: str
    # Whether all that is computed before it is right.
    follows_right_values: bool = False
    # The code with every slip mended but this one, if there is another.
    alone: Repaired = field(default_factory=dict)


class OddityKind(TextEnum):
    UNUSED_ARGUMENT = "unused_argument"
    DEFINED_TWICE = "defined_twice"
    NO_EFFECT = "no_effect"
    NOT_CALLED = "not_called"
    NOT_INDENTED = "not_indented"
    ARROW = "arrow"
    LOCAL_LAYER = "local_layer"


@dataclass(frozen=True)
class Oddity:
    """Something suspect that shows in the source alone."""

    kind: OddityKind
    line: SourceLine
    name: str = ""


@dataclass(frozen=True)
class Example:
    """A small input on which the code fails."""

    call: str
    name: str
    expected: str


@dataclass(frozen=True)
class Location:
    # The line that is most likely at fault, if the evidence is good.
    suspect: SourceLine | None = None
    # Otherwise: the first line with a value that no known right answer computes.
    first_unknown: SourceLine | None = None
    # One or two, in the order of their lines. With them mended, every public test passes.
    slips: list[Slip] = field(default_factory=list)
    repaired: Repaired = field(default_factory=dict)
    # Whether it returns zeros, an argument, or the same thing for every input.
    shows_no_effort: bool = False
    oddities: list[Oddity] = field(default_factory=list)
    smallest: Example | None = None
