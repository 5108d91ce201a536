from django import template
from django.http import QueryDict

from ..picture import draw_cycle
from ..transfer import cycle_choices

register = template.Library()
register.simple_tag(draw_cycle)
register.simple_tag(cycle_choices)


@register.filter
def fields(form: QueryDict) -> list[tuple[str, str]]:
    """What a refused form sent, to be sent again with one more link to drop."""
    return [
        (name, value)
        for name in form
        if name != "csrfmiddlewaretoken"
        for value in form.getlist(name)
    ]
