from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters

from knowzones.errors import InputError

from .. import api
from ..forms import NameForm, PasswordForm, SignInForm, SignUpForm

sign_in = LoginView.as_view(
    template_name="courses/sign_in.html",
    authentication_form=SignInForm,
    extra_context={"has_accounts": api.User.objects.exists},
)


@sensitive_post_parameters()
def account(request: api.Request) -> HttpResponse:
    user = request.user
    name_form = NameForm(
        request.POST if "name" in request.POST else None, initial={"name": user.name}
    )
    password_form = PasswordForm(
        request, user, request.POST if "old_password" in request.POST else None
    )
    if name_form.is_valid():
        user.name = name_form.cleaned_data["name"]
        user.save(update_fields=["name"])
        messages.success(request, "Your name is saved.")
    elif password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        messages.success(request, api.NEW_PASSWORD_NOTICE)
    else:
        forms = {"name_form": name_form, "password_form": password_form}
        return render(request, "courses/account.html", forms)
    return redirect("courses:account")


@login_not_required
@sensitive_post_parameters()
def join(request: api.Request, token: str) -> HttpResponse:
    invitation = api.find_invitation(token)
    if invitation is None:
        return render(request, "courses/link_spent.html", status=404)
    if request.user.is_authenticated:
        return _join_as_user(request, invitation)
    form = SignUpForm(request.POST or None)
    if form.is_valid():
        given = form.cleaned_data
        try:
            user = api.sign_up(
                invitation, email=given["email"], name=given["name"], password=given["password1"]
            )
        except InputError as error:
            form.add_error(None, str(error))
        else:
            login(request, user)
            return _welcome(invitation)
    return render(request, "courses/join.html", {"invitation": invitation, "form": form})


def _join_as_user(request: api.Request, invitation: api.Invitation) -> HttpResponse:
    if api.adds_nothing(invitation, request.user):
        messages.info(request, "You are a member already, so the link is still unused.")
        return _welcome(invitation)
    if request.method != "POST":
        return render(request, "courses/join.html", {"invitation": invitation})
    try:
        api.accept_invitation(invitation, request.user)
    except InputError:
        return render(request, "courses/link_spent.html", status=404)
    return _welcome(invitation)


def _welcome(invitation: api.Invitation) -> HttpResponse:
    if invitation.course_id:
        return redirect("courses:course", invitation.course_id)
    return redirect("courses:home")
