"""The pages around the API: its reference, its schema, and a user's tokens."""

import json
from functools import cache

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from ..courses.api import Request
from . import api
from .endpoints import patterns_for
from .failures import failure
from .resources import FAMILIES
from .schema import schema_of

ENDPOINTS = patterns_for(FAMILIES)


class TokenForm(forms.Form):
    name = forms.CharField(
        label="What is it for?", max_length=100, help_text="Such as “Nightly marks upload”."
    )
    days = forms.TypedChoiceField(
        label="Expires",
        choices=[(30, "In 30 days"), (90, "In 90 days"), (365, "In a year"), ("", "Never")],
        coerce=int,
        empty_value=None,
        initial=90,
        required=False,
    )


def tokens(request: Request) -> HttpResponse:
    """Answer with the secret itself: a redirect would have to store it on the way."""
    form, secret = TokenForm(request.POST or None), ""
    if form.is_valid():
        form, secret = TokenForm(), api.create_token(request.user, **form.cleaned_data)
    context = {"form": form, "secret": secret, "tokens": request.user.tokens.all()}
    return render(request, "rest/tokens.html", context)


@require_POST
def revoke(request: Request, token_id: int) -> HttpResponse:
    token = get_object_or_404(request.user.tokens, pk=token_id)
    api.revoke_token(token)
    messages.success(request, f"The token “{token.name}” no longer works.")
    return redirect("rest:tokens")


@login_not_required
@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "rest/reference.html")


@login_not_required
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_schema_text(), content_type="application/json")


@login_not_required
@csrf_exempt
def unknown(request: HttpRequest) -> HttpResponse:
    cause = "There is no such address. /api/v1/ lists them; all but those of files end with “/”."
    return JsonResponse(failure(cause), status=404)


@cache
def _schema_text() -> str:
    tags = [{"name": family.name, "description": family.description} for family in FAMILIES]
    return json.dumps(schema_of(ENDPOINTS) | {"tags": tags})
