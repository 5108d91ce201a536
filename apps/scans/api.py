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
from .rendering import job_of, receive_scan
from .serving import page_jpeg, pages_holding
from .serving import scans_of
from .serving import pages_of
from .rendering import JOB

__all__ = [
    "JOB",
    "pages_of",
    "scans_of",
    "Page",
    "Paper",
    "Scan",
    "apply_scan",
    "delete_scan",
    "job_of",
    "match_paper",
    "page_jpeg",
    "pages_holding",
    "parse_pages",
    "place_questions",
    "placements_of",
    "receive_scan",
    "undo_scan",
]
