"""The ways in which a command stops without a traceback."""

import contextlib
from collections.abc import Iterator


class UserError(Exception):
    """Bad input. Each argument says what is wrong and how to fix it."""

    def __str__(self) -> str:
        return "\n".join(self.args)


class CannotConfine(UserError):
    """This machine lacks what confinement needs."""


class Problems:
    """Gathers what is wrong, so that one run can tell all of it."""

    def __init__(self) -> None:
        self.texts: list[str] = []

    def add(self, *texts: str) -> None:
        self.texts = list(dict.fromkeys([*self.texts, *texts]))

    @contextlib.contextmanager
    def noted(self) -> Iterator[None]:
        """Notes a UserError, and goes on after the block."""
        try:
            yield
        except UserError as error:
            self.add(*error.args)

    def stop_if_any(self) -> None:
        if self.texts:
            raise UserError(*self.texts)


class GraderFault(Exception):
    """The grader itself failed. This never becomes a student's zero."""
