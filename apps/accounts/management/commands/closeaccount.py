from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import transaction

from ....courses.api import Invitation, User


class Command(BaseCommand):
    help = "Stop an account's password, single sign-on, sessions and tokens. Its work stays."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")
        parser.add_argument("--reopen", action="store_true", help="Let them work again.")

    @transaction.atomic
    def handle(self, *, email: str, reopen: bool, **options: Any) -> None:
        account = User.objects.filter(email=email.strip().lower())
        if not account.update(is_active=reopen):
            raise CommandError("No account has that email address.")
        if not reopen:  # A link of their own would give them another account.
            Invitation.objects.filter(created_by__in=account).delete()
        self.stdout.write(f"The account is {'open' if reopen else 'closed'}.")
