"""Each way in which a save can fail."""

from knowzones.errors import InputError


class SaveFailed(InputError):
    """Nothing was stored, unless the subclass says otherwise."""


class NotYours(SaveFailed):
    """The question is assigned to others, or only an instructor may do this."""


class AnswerGone(SaveFailed):
    """An answer has been deleted, or belongs to another question."""


class UnknownSkill(SaveFailed):
    """A tag names a skill that the question does not test, and it has not changed meanwhile."""


class BadPoints(SaveFailed):
    """The points are negative or above the maximum, or the question has no maximum."""


class BadComment(SaveFailed):
    """A comment is too long, or cannot be stored."""


class NoSecondOpinion(SaveFailed):
    """The answer has no first opinion, or this grader has already seen it."""


class AnswerChanged(SaveFailed):
    """Someone else saved first. Theirs stands, and this version is kept in the history.

    `revisions` holds each such answer's revision: a save based on these replaces theirs.
    """

    def __init__(self, revisions: dict[int, int]) -> None:
        super().__init__("Someone else changed this answer while it was open.")
        self.revisions = revisions
