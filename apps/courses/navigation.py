"""A course's tabs, and which roles see each."""

from typing import NamedTuple

from django.urls import reverse

from .access import Request
from .models import Role

# In order: a role's first tab is its first page.
_TABS = [
    ("Class", "dashboards:class", {Role.INSTRUCTOR}),
    ("Exams", "exams:list", {Role.INSTRUCTOR}),
    ("Grading", "grading:overview", {Role.INSTRUCTOR, Role.GRADER}),
    ("Validation", "validation:matching", {Role.INSTRUCTOR}),
    ("Concepts", "graphs:graph", set(Role)),
    ("Uploads", "responses:uploads", {Role.INSTRUCTOR}),
    ("Students", "courses:students", {Role.INSTRUCTOR}),
    ("Members", "courses:members", set(Role)),
    ("Release", "comparisons:release", {Role.INSTRUCTOR, Role.RESEARCHER}),
    ("Settings", "courses:settings", {Role.INSTRUCTOR}),
]
# Pages that belong under another app's tab.
_GUESTS = {
    "scans:scan": "exams:list",
    "responses:points": "exams:list",
    "responses:student": "courses:students",
    "privacy:erase-student": "courses:students",
    "privacy:audit": "courses:settings",
    "privacy:delete-course": "courses:settings",
}


class Tab(NamedTuple):
    label: str
    url: str
    current: bool


def tabs_for(request: Request) -> list[Tab]:
    """The tabs of this member. A page with no tab of its own marks the tab of its app,
    or else the one under whose address it lies.
    """
    page = request.resolver_match.view_name if request.resolver_match else ""
    page = _GUESTS.get(page, page)
    names = [name for _, name, _ in _TABS]
    of_same_app = (name for name in names if name.split(":")[0] == page.split(":")[0])
    current = page if page in names else next(of_same_app, None)
    tabs = []
    for label, name, roles in _TABS:
        if request.membership.role in roles:
            url = reverse(name, args=[request.membership.course_id])
            marked = name == current if current else request.path.startswith(url)
            tabs.append(Tab(label, url, marked))
    return tabs
