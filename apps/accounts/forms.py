from typing import Any

from django import forms
from django.contrib.auth.forms import SetPasswordForm

from ..courses.api import PASSWORD_HELP


class ForgottenForm(forms.Form):
    email = forms.EmailField(
        max_length=254, widget=forms.EmailInput({"autofocus": True, "autocomplete": "username"})
    )


class NewPasswordForm(SetPasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = PASSWORD_HELP
        self.fields["new_password2"].label = "New password again"
        self.fields["new_password2"].help_text = ""
