"""The ways in which a command stops without a traceback."""


class UserError(Exception):
    """Bad input. The message says what is wrong and how to fix it."""


class CannotConfine(UserError):
    """This machine lacks what confinement needs."""


class GraderFault(Exception):
    """The grader itself failed. This never becomes a student's zero."""
