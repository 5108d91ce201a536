from django import template

from ..navigation import tabs_for

register = template.Library()
register.simple_tag(tabs_for, name="course_tabs")
