"""Limits on guessing. The counts are rows, so they hold across processes, hosts and restarts."""

import logging
from datetime import timedelta
from ipaddress import ip_network
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.core.exceptions import ValidationError
from django.db.models import Count, Q
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from ..courses.api import User
from .models import Attempt

MINUTES = 15
# The tight limit is on the pair, so that a stranger's few guesses lock nobody else out. A whole
# campus may share one address.
LIMITS = {"pair": 5, "of_account": 30, "of_address": 100}
SIGN_IN, RESET = "sign-in", "reset"

log = logging.getLogger(__name__)


class ThrottledPasswords(ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **others: Any,
    ) -> Any:
        attempt = count_attempt(SIGN_IN, username or "", request)
        user = super().authenticate(request, username, password, **others)
        if user:
            Attempt.objects.filter(account=attempt.account, address=attempt.address).delete()
        else:
            _log("A sign-in failed", username or "", request)
        return user


def count_attempt(purpose: str, email: str, request: HttpRequest | None) -> Attempt:
    """Raises `ValidationError` past a limit, whether or not the account exists."""
    Attempt.objects.filter(made_at__lt=timezone.now() - timedelta(minutes=MINUTES)).delete()
    # Stored before it is counted, so that guesses sent together cannot all slip under the limit.
    attempt = Attempt.objects.create(
        account=_key(purpose, email), address=_key(purpose, _network(request))
    )
    account, address = Q(account=attempt.account), Q(address=attempt.address)
    counts = Attempt.objects.filter(account | address).aggregate(
        pair=Count("pk", filter=account & address),
        of_account=Count("pk", filter=account),
        of_address=Count("pk", filter=address),
    )
    if any(counts[name] > limit for name, limit in LIMITS.items()):
        attempt.delete()  # Trying again does not lengthen the wait.
        _log(f"A {purpose} was refused after too many tries", email, request)
        raise ValidationError(f"Too many tries. Wait {MINUTES} minutes, then try again.")
    return attempt


def forgive(email: str) -> None:
    Attempt.objects.filter(account=_key(SIGN_IN, email)).delete()


def _log(event: str, email: str, request: HttpRequest | None) -> None:
    """With the account's number. What was typed names someone, and may even be a password."""
    number = User.objects.filter(email=email.lower()).values_list("pk", flat=True).first()
    log.warning("%s: account %s, from %s", event, number or "unknown", _network(request))


def _network(request: HttpRequest | None) -> str:
    address = request.META.get("REMOTE_ADDR", "") if request else ""
    try:
        # One IPv6 subscriber has a whole /64. With a dot, the address is IPv4, perhaps mapped.
        return address if "." in address else str(ip_network(f"{address}/64", strict=False))
    except ValueError:
        return address


def _key(purpose: str, value: str) -> str:
    return salted_hmac(purpose, value.lower(), algorithm="sha256").hexdigest()
