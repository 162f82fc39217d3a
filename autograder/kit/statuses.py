"""How a test can end, and how an exercise can stand."""

from enum import Enum


class TextEnum(str, Enum):
    """An enum that prints and is stored as its value. Python 3.10 has no StrEnum."""

    __str__ = str.__str__


class Status(TextEnum):
    PASSED = "passed"
    FAILED = "failed"
    ERROR = "error"
    TIMEOUT = "timeout"
    NOT_ALLOWED = "not_allowed"
    NOT_STARTED = "not_started"
    MISSING = "missing"

    @property
    def is_unfinished(self) -> bool:
        return self in (Status.NOT_STARTED, Status.MISSING)


class StopKind(TextEnum):
    """Why a test ended early."""

    ERROR = "error"  # An exception passed through the code under test.
    ASSERTION = "assertion"  # A plain assert in the test failed.
    UNUSABLE = "unusable"  # The test could not call the code, or not use its result.
    SYNTAX = "syntax"
    IMPORT = "import"  # It needs a top-level statement that failed, and was skipped.
    NOT_STARTED = "not_started"
    MISSING = "missing"
    MISSING_FILE = "missing_file"
    NOT_ALLOWED = "not_allowed"
    TIMEOUT = "timeout"
    CRASH = "crash"  # The process ended.
    OUTPUT = "output"  # It printed too much.
    UNWRITTEN = "unwritten"  # Only as a remark: memory was made and not given values.
    RAISED = "raised"  # Only as a remark: the reference raised, after `line` entries.
    NO_WORK = "no_work"  # Only as a remark: the exercise returns a constant, or only raises.
    IN_TEST = "in_test"  # Only as a remark: the lines of a plain test that failed.

    @property
    def is_fatal(self) -> bool:
        """Whether it ends the process. In a core test, that costs the whole exercise."""
        return self in (StopKind.TIMEOUT, StopKind.CRASH, StopKind.OUTPUT)

    @property
    def status(self) -> Status:
        return _STATUSES.get(self, Status.ERROR)


_STATUSES = {
    StopKind.ASSERTION: Status.FAILED,
    StopKind.UNUSABLE: Status.FAILED,
    StopKind.NOT_STARTED: Status.NOT_STARTED,
    StopKind.MISSING: Status.MISSING,
    StopKind.MISSING_FILE: Status.MISSING,
    StopKind.NOT_ALLOWED: Status.NOT_ALLOWED,
    StopKind.TIMEOUT: Status.TIMEOUT,
}
