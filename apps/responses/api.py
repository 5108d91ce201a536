"""What the responses app offers."""

from .bulk import snapshot
from .evidence import CourseEvidence, evidence_of
from .models import Answer, Import, Judgement, ReplacedMark, Tag

__all__ = [
    "Answer",
    "CourseEvidence",
    "Import",
    "Judgement",
    "ReplacedMark",
    "Tag",
    "evidence_of",
    "snapshot",
]
