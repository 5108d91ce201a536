"""What the scans app offers."""

from .applying import (
    apply_scan,
    delete_scan,
    parse_pages,
    place_questions,
    placements_of,
    undo_scan,
)
from .matching import match_paper
from .models import Page, Paper, Scan
from .rendering import JOB, job_of, receive_scan
from .serving import page_jpeg, pages_holding, pages_of, scans_of

__all__ = [
    "JOB",
    "Page",
    "Paper",
    "Scan",
    "apply_scan",
    "delete_scan",
    "job_of",
    "match_paper",
    "page_jpeg",
    "pages_holding",
    "pages_of",
    "parse_pages",
    "place_questions",
    "placements_of",
    "receive_scan",
    "scans_of",
    "undo_scan",
]
