"""Puts into words where a fault is, how sure that is, and the smallest input that shows it."""

from collections.abc import Iterator, Sequence

from ..i18n import _, result_label
from ..location import Example, Location, Oddity, OddityKind, SourceLine

MOST_NOTICED_LINES = 4


def pointer(location: Location) -> list[str]:
    if line := location.first_unknown:
        text = _(
            "The faulty line was not found. A place to start is line {line} of {file}, the first "
            "with a value that we do not recognise. Check it, and the variables that it uses:"
        )
        return [text.format(line=line.number, file=line.file), _quoted(line)]
    if not (line := location.suspect):
        return []
    text = (
        _("Look at line {line} of {file}:")
        if location.slips
        else _("The fault is probably at line {line} of {file}:")
    )
    return [text.format(line=line.number, file=line.file), _quoted(line), certainty(location)]


def certainty(location: Location) -> str:
    if len(location.slips) > 1:
        return _(
            "There are two slips. One small change here and one elsewhere pass every test, so "
            "fix this one and run the tests again."
        )
    if not location.slips:
        return _("That is a guess: no small change was found that passes every test.")
    if location.slips[0].follows_right_values:
        return _(
            "Everything that you compute before it is right, and one small change here passes "
            "every test."
        )
    return _("One small change here passes every test.")


def repair(location: Location) -> list[str]:
    """The last hint, where a course allows it."""
    if not location.slips:
        return []
    line, mended = location.slips[0].line, location.slips[0].mended
    heading = _("At line {line} of {file}, try this:").format(line=line.number, file=line.file)
    return [heading, *(f"    {statement}" for statement in mended.splitlines())]


def smallest_input(example: Example | None) -> list[str]:
    if example is None:
        return []
    imports = ["from _kit.examples import filled"] if example.call.startswith("filled(") else []
    return [
        _("Smallest input that shows it:"),
        *(f"    {line}" for line in (*imports, example.call)),
        _("There, {name} should be:").format(name=result_label(example.name)),
        f"    {example.expected}",
    ]


def remarks(oddities: Sequence[Oddity]) -> Iterator[str]:
    for kind in dict.fromkeys(oddity.kind for oddity in oddities):
        alike = [oddity for oddity in oddities if oddity.kind == kind]
        yield _remark(kind).format(names=", ".join(dict.fromkeys(each.name for each in alike)))
        if kind != OddityKind.UNUSED_ARGUMENT:
            yield from (_quoted(each.line) for each in alike[:MOST_NOTICED_LINES])


def not_indented() -> str:
    return _("This line is outside every function. Indent it, and the rest of your answer:")


def _remark(kind: OddityKind) -> str:
    return {
        OddityKind.UNUSED_ARGUMENT: _("Your code never uses {names}, which it is given."),
        OddityKind.DEFINED_TWICE: _("{names} is defined twice, and only this last one counts:"),
        OddityKind.NO_EFFECT: _("This has no effect, because its result is not stored anywhere:"),
        OddityKind.NOT_CALLED: _("This has no effect. If it is a method, call it with ():"),
        OddityKind.NOT_INDENTED: not_indented(),
        OddityKind.ARROW: _("Python assigns with =. It reads <- as a comparison, with no effect:"),
        OddityKind.LOCAL_LAYER: _(
            "A local variable is lost when __init__ ends. Store {names} on self:"
        ),
    }[kind]


def _quoted(line: SourceLine) -> str:
    return f"    {line.number}   {line.text}"
