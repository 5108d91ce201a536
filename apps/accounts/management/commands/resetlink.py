from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from ....courses.api import User
from ...resets import reset_link


class Command(BaseCommand):
    help = "Print a link that lets someone choose a new password. It works once, for a day."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")

    def handle(self, *, email: str, **options: Any) -> None:
        user = User.objects.filter(email=email.strip().lower(), is_active=True).first()
        if user is None:
            raise CommandError("No account has that email address.")
        self.stdout.write(f"To choose a new password, open this on your server: {reset_link(user)}")
