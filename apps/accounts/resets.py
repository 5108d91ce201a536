"""Links that set a new password. One stops working once the password has changed."""

import logging
import threading

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from ..courses.api import User

log = logging.getLogger(__name__)


def reset_link(user: User) -> str:
    """On the configured address, never on one that a request names."""
    who = urlsafe_base64_encode(str(user.pk).encode())
    path = reverse("accounts:reset", args=[who, default_token_generator.make_token(user)])
    return settings.PUBLIC_URL + path


def email_reset_link(email: str) -> None:
    """Someone with no password signs in through the university, which alone may let them in."""
    user = User.objects.filter(email=email.lower(), is_active=True).first()
    if user and user.has_usable_password():
        body = render_to_string("accounts/reset_email.txt", {"link": reset_link(user)})
        # Waiting for the mail server would show which addresses have an account.
        threading.Thread(target=_send, args=[user.email, body]).start()


def _send(address: str, body: str) -> None:
    try:
        send_mail("Reset your KnowZones password", body, None, [address])
    except Exception:  # Left to the thread, its message would be printed with the address.
        log.exception("A password reset email was not sent")
