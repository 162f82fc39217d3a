"""How much one submission may hold. docs/submissions.md states the same figures."""

from dataclasses import dataclass

MB = 2**20
SOURCE_BYTES = 2 * MB
NOTEBOOK_BYTES = 50 * MB
# Of all the Python files and notebooks, and of those that could be one wanted file.
CODE_BYTES = 100 * MB
CANDIDATE_BYTES = 8 * MB
# Of the files that could be one which a person marks.
DOCUMENT_BYTES = 25 * MB
TOTAL_BYTES = 500 * MB
FILES = 10_000
FOLDER_DEPTH = 32
ZIP_DEPTH = 5
ZIPS = 100
# A zip's list of names is read whole, so this is the one limit that ignored files count against.
INDEX_BYTES = 32 * MB


class Refused(Exception):
    """This one submission is not read. The message says why."""


@dataclass
class Allowance:
    """A limit that a submission uses up as it is read."""

    left: int
    refusal: str

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise Refused(self.refusal)
