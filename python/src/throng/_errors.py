"""What a call raises and warns of."""

from collections.abc import Mapping
from typing import Any


class ThrongError(Exception):
    """Throng could not do what was asked."""


class UsageError(ThrongError, ValueError):
    """A mistake in the keywords, as opposed to one in the data."""


class OpenQuestionError(ThrongError):
    """The data can be read in more than one way, and keywords must say which.

    `answers` has the likeliest value for each of them, or None where only you can know it.
    """

    def __init__(self, message: str, answers: Mapping[str, Any] | None = None) -> None:
        super().__init__(message)
        self.answers = dict(answers or {})


class Note(UserWarning):
    """Something to know about the data or the result, such as rows that were skipped."""


class UnjudgedWarning(UserWarning):
    """Too little of the time could be judged, or the feed has stopped: a lack of events is no all-clear."""
