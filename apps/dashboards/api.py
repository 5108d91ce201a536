"""What the dashboards app offers."""

from .classroom import Classroom, classroom_of
from .models import ShareLink
from .reteach import groups_of, lessons_of
from .sharing import revoke_share_links, share_links_of, share_reports
from .tables import CLASS_TABLES, SKILL_TABLES
from .tables import student as student_table

__all__ = [
    "CLASS_TABLES",
    "SKILL_TABLES",
    "Classroom",
    "ShareLink",
    "classroom_of",
    "groups_of",
    "lessons_of",
    "revoke_share_links",
    "share_links_of",
    "share_reports",
    "student_table",
]
