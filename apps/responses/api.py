"""What the responses app offers."""

from .bulk import snapshot
from .evidence import CourseEvidence, evidence_of
from .importing import Preview, PreviewOutdated, apply_batch, import_files, preview_batch
from .judgements import LONGEST_COMMENT, Verdict, judge, store_tags
from .marks import Mark, comparable, discard_empty_answers, discarding_answers, store_marks
from .merging import merge_students
from .models import Answer, Import, Judgement, ReplacedMark, Tag
from .points import LAYOUTS as POINTS_LAYOUTS
from .points import download_points, points_file, points_of
from .undoing import undo_import
from .uploads import MOST_FILES, check_sizes, discard, imports_of, receive, revise, waiting

__all__ = [
    "LONGEST_COMMENT",
    "MOST_FILES",
    "POINTS_LAYOUTS",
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
    "comparable",
    "discard",
    "discard_empty_answers",
    "discarding_answers",
    "download_points",
    "evidence_of",
    "import_files",
    "imports_of",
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
