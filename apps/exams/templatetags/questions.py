from django import template
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.filter
def shown_in(cleaned_html: str, course_id: int) -> SafeString:
    """Stored HTML, with its pictures pointed at the course's copies."""
    folder = reverse("exams:image", args=[course_id, "0"]).removesuffix("0")
    return mark_safe(cleaned_html.replace('src="image:', f'src="{folder}'))
