"""What the responses app offers."""

from .bulk import snapshot
from .evidence import CourseEvidence, evidence_of
from .importing import Preview, PreviewOutdated, apply_batch, import_files, preview_batch
from .judgements import Verdict, judge, store_tags
from .marks import Mark, store_marks
from .merging import merge_students
from .models import Answer, Import, Judgement, ReplacedMark, Tag
from .points import points_file, points_of
from .undoing import undo_import
from .uploads import check_sizes, receive, revise, waiting
from .uploads import MOST_FILES
from .uploads import discard
from .uploads import imports_of

__all__ = [
    "imports_of",
    "discard",
    "MOST_FILES",
    "Answer",
    "CourseEvidence",
    "Import",
    "Judgement",
    "Mark",
    "Preview",
    "PreviewOutdated",
    "ReplacedMark",
    "Tag",
    "Verdict",
    "apply_batch",
    "check_sizes",
    "evidence_of",
    "import_files",
    "judge",
    "merge_students",
    "points_file",
    "points_of",
    "preview_batch",
    "receive",
    "revise",
    "snapshot",
    "store_marks",
    "store_tags",
    "undo_import",
    "waiting",
]
