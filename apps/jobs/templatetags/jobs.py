from django import template

from .. import api

register = template.Library()
register.filter("may_cancel", api.may_cancel)
