from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import PasswordResetConfirmView
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_GET, require_POST

from knowzones.errors import InputError

from ..courses.api import NEW_PASSWORD_NOTICE, find_invitation
from . import identities, provider, throttling
from .forms import ForgottenForm, NewPasswordForm
from .resets import email_reset_link

ERRAND = "sign_in_errand"  # In the session: why the visitor went to the provider.


@login_not_required
def forgotten(request: HttpRequest) -> HttpResponse:
    form = ForgottenForm(request.POST or None) if settings.SENDS_EMAIL else None
    if form is not None and form.is_valid():
        try:
            throttling.count_attempt(throttling.RESET, form.cleaned_data["email"], request)
        except ValidationError as refusal:
            form.add_error(None, refusal)
        else:
            email_reset_link(form.cleaned_data["email"])
            messages.success(request, "If that address has a password here, a link is on its way.")
            return redirect("courses:sign-in")
    return render(request, "accounts/forgotten.html", {"form": form})


class Reset(PasswordResetConfirmView):
    template_name = "accounts/reset.html"
    form_class = NewPasswordForm
    post_reset_login = True
    success_url = reverse_lazy("courses:home")

    def form_valid(self, form: Any) -> HttpResponse:
        throttling.forgive(form.user.email)
        messages.success(self.request, NEW_PASSWORD_NOTICE)
        return super().form_valid(form)


@login_not_required
@require_POST
def leave(request: HttpRequest) -> HttpResponse:
    try:
        url = provider.authorization_url(request)
    except InputError as error:
        return _refused(request, error, status=502)
    then = request.POST.get("next", "")
    request.session[ERRAND] = {
        "next": then if url_has_allowed_host_and_scheme(then, None) else "",
        "invitation": request.POST.get("invitation", ""),
        "connect": request.user.pk if "connect" in request.POST else None,
    }
    # Browsers hold every redirect after a form to the policy's form-action, and a provider may
    # pass through any hosts. A page that moves on by itself starts afresh.
    response = render(request, "accounts/leaving.html", {"url": url})
    response["Refresh"] = f"0; url={url}"
    return response


@login_not_required
@require_GET
def returned(request: HttpRequest) -> HttpResponse:
    errand = request.session.pop(ERRAND, {})
    try:
        claims = provider.claims_of(request)
        if request.user.is_authenticated and errand.get("connect") == request.user.pk:
            identities.connect(request.user, claims)
            messages.success(request, "Connected. You can sign in this way from now on.")
            return redirect("courses:account")
        token = errand.get("invitation", "")
        invitation = find_invitation(token)
        if user := identities.user_known_as(claims):
            login(request, user)
            if invitation:
                return redirect("courses:join", token)
        else:
            login(request, identities.admit(claims, invitation))
    except InputError as error:
        return _refused(request, error, status=403)
    then = errand.get("next", "")
    return redirect(then if then.startswith("/") else "courses:home")


def _refused(request: HttpRequest, error: InputError, status: int) -> HttpResponse:
    return render(request, "accounts/refused.html", {"cause": str(error)}, status=status)
