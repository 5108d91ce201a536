from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from knowzones.engine.zones.vocabulary import LEVEL_NAMES, UNDERSTAND, Link
from knowzones.errors import InputError

from ..courses.api import Course, Request, Role, course_view
from . import api
from .forms import LinkForm

CHAPTER_COLOURS = 8  # As many as graph.css defines.


@require_safe
@course_view()
def graph(request: Request, course: Course) -> HttpResponse:
    return _page(request, course, LinkForm())


@require_POST
@course_view(Role.INSTRUCTOR)
def add_link(request: Request, course: Course) -> HttpResponse:
    form = LinkForm(request.POST)
    if form.is_valid():
        try:
            added = api.add_links(course, [form.link()])
        except InputError as error:
            form.add_error(None, str(error))
        else:
            news = "Added" if added else "Already there"
            messages.success(request, f"{news}: {_sentence(form.link())}")
            return redirect("graphs:graph", course.pk)
    return _page(request, course, form)


@require_POST
@course_view(Role.INSTRUCTOR)
def remove_link(request: Request, course: Course, link_id: int) -> HttpResponse:
    row = get_object_or_404(course.links, pk=link_id)
    link = Link(row.prerequisite.name, row.concept.name, row.level)
    api.remove_links(course, [link])
    messages.success(request, f"Removed: {_sentence(link)}")
    return redirect("graphs:graph", course.pk)


def _sentence(link: Link) -> str:
    verb = LEVEL_NAMES[link.level].lower()
    return f"To {verb} {link.concept}, a student must understand {link.prerequisite}."


def _page(request: Request, course: Course, form: LinkForm) -> HttpResponse:
    rows = course.links.order_by("concept__key", "level", "prerequisite__key")
    fields = rows.values_list("pk", "prerequisite__name", "concept__name", "level")
    links = {pk: Link(prerequisite, concept, level) for pk, prerequisite, concept, level in fields}
    chapters = api.chapters_of(course)
    colours = {
        chapter: f"chapter-{position % CHAPTER_COLOURS}"
        for position, chapter in enumerate(dict.fromkeys(chapters.values()))
    }
    linked = {name for link in links.values() for name in (link.prerequisite, link.concept)}
    names = list(api.concepts_of(course).values_list("name", flat=True))
    nodes = (
        api.Node(
            name,
            name,
            css_class=colours[chapters[name]] if name in chapters else "",
            title=f"{name} ({chapters[name]})" if name in chapters else name,
        )
        for name in sorted(linked)
    )
    edges = (
        api.Edge(
            link.prerequisite,
            link.concept,
            label="" if link.level == UNDERSTAND else str(link.level),
            title=_sentence(link),
        )
        for link in links.values()
    )
    context = {
        "course": course,
        "form": form,
        "concepts": names,
        "unlinked": [name for name in names if name not in linked],
        "picture": api.draw(nodes, edges, title="Concepts, with prerequisites to the left"),
        "colours": colours,
        "levels": LEVEL_NAMES,
        "links": [(pk, link, LEVEL_NAMES[link.level]) for pk, link in links.items()],
        "outline": api.outline_of(course),
        "ontology": api.ontology_of(course),
    }
    return render(request, "graphs/graph.html", context)
