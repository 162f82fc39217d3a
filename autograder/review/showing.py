"""How a student's file is put on the review page: as a picture, a PDF, text or a download."""

import difflib
import mimetypes
import re
from dataclasses import dataclass
from functools import cached_property

from autograder.reports.feedback import MAX_LINES, Listing, listing
from autograder.submissions.model import Candidate
from autograder.submissions.sheets import text_of

LONGEST_TEXT = 100_000
# No other kind is ever served as itself, since the browser might run it.
PICTURES = {"image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml"}
PDF = "application/pdf"


@dataclass(frozen=True)
class Shown:
    candidate: Candidate
    # The question whose answer it holds.
    question: str = ""

    @property
    def kind(self) -> str:
        if self.media_type:
            return "pdf" if self.media_type == PDF else "picture"
        if self.candidate.file.endswith(".py"):
            return "code"
        return "download" if "\0" in self.text else "text"

    @property
    def media_type(self) -> str | None:
        guess, _encoding = mimetypes.guess_type(f"file.{self.candidate.path.rpartition('.')[2]}")
        return guess if guess in (*PICTURES, PDF) else None

    @property
    def code(self) -> Listing:
        return listing(self.candidate.file, self.candidate.data)

    def changes_from(self, other: "Shown") -> str:
        if self is other or {self.kind, other.kind} - {"code", "text"}:
            return ""
        before, after = (
            each.text[:LONGEST_TEXT].splitlines()[:MAX_LINES] for each in (other, self)
        )
        return "\n".join([*difflib.unified_diff(before, after, n=1, lineterm="")][2:])

    @property
    def is_cut(self) -> bool:
        return len(self.text) > LONGEST_TEXT

    @cached_property
    def text(self) -> str:
        return text_of(self.candidate.data)

    @property
    def parts(self) -> tuple[str, str]:
        """The text before a heading that names the question, and from there on."""
        text = self.text[:LONGEST_TEXT]
        heading = re.search(rf"(?im)^#+ +{re.escape(self.question)}(?![\w-])", text)
        at = heading.start() if heading and self.question else 0
        return text[:at], text[at:]
