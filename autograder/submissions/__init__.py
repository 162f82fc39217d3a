"""Reads what students hand in. Nothing is extracted to disk or executed."""

from autograder.submissions.intake import read_submission, read_submissions
from autograder.submissions.model import Intake, LmsIds, Submission

__all__ = ["Intake", "LmsIds", "Submission", "read_submission", "read_submissions"]
