from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest

from .models import Role, User

NEW_PASSWORD_NOTICE = (
    "Your password is changed. Other devices are signed out, and any API tokens, unused "
    "invitations and single sign-on must be set up again."
)
PASSWORD_HELP = (
    "At least 10 characters, and not a common password. A few unrelated words work well."
)


class SignInForm(auth_forms.AuthenticationForm):
    username = forms.CharField(
        label="Email", widget=forms.EmailInput({"autofocus": True, "autocomplete": "username"})
    )
    error_messages = {"invalid_login": "That email and password do not match an account."}


class NameForm(forms.Form):
    name = forms.CharField(
        label="Your name", max_length=200, widget=forms.TextInput({"autocomplete": "name"})
    )


class SignUpForm(auth_forms.SetPasswordMixin, NameForm):
    email = forms.EmailField(max_length=254, widget=forms.EmailInput({"autocomplete": "username"}))
    password1, password2 = auth_forms.SetPasswordMixin.create_password_fields(
        "Password", "Password again"
    )
    password1.help_text, password2.help_text = PASSWORD_HELP, ""

    def clean_password1(self) -> str:
        given = self.cleaned_data
        user = User(name=given.get("name", ""), email=given.get("email", ""))
        validate_password(given["password1"], user)
        return given["password1"]

    def clean(self) -> None:
        self.validate_passwords()


class PasswordForm(auth_forms.PasswordChangeForm):
    def __init__(self, request: HttpRequest, user: User, data: Any) -> None:
        super().__init__(user, data)
        self.request = request
        del self.fields["old_password"].widget.attrs["autofocus"]
        self.fields["old_password"].label = "Current password"
        self.fields["new_password1"].help_text = PASSWORD_HELP
        self.fields["new_password2"].label = "New password again"
        self.fields["new_password2"].help_text = ""

    def clean_old_password(self) -> str:
        """Checked as a sign-in, so that a session left open gives no further guesses."""
        password = self.cleaned_data["old_password"]
        if not authenticate(self.request, username=self.user.get_username(), password=password):
            raise forms.ValidationError("That is not your current password.")
        return password


class CourseForm(forms.Form):
    name = forms.CharField(
        label="Course name", max_length=200, widget=forms.TextInput({"autofocus": True})
    )
    term = forms.CharField(
        max_length=100, required=False, help_text="Optional, such as Spring 2027."
    )


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=Role.choices, coerce=Role, initial=Role.GRADER)


class InvitationForm(RoleForm):
    note = forms.CharField(
        label="Who is it for?",
        max_length=200,
        required=False,
        help_text="Optional. It helps you tell your links apart.",
    )


class SearchForm(forms.Form):
    q = forms.CharField(max_length=200, required=False)
