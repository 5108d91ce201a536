"""Migrating, with a way back."""

from collections.abc import Callable

from django.conf import settings
from django.core.management import call_command
from django.utils import timezone

from . import schema
from .saving import back_up


def upgrade(say: Callable[[str], object]) -> None:
    """Apply this release's migrations. If the backup before them fails, none is applied."""
    schema.connect()
    applied = schema.applied_migrations()
    if applied != schema.all_migrations() and schema.in_use(schema.tables_after(applied)):
        (folder := settings.DATA_DIR / "backups").mkdir(mode=0o700, exist_ok=True)
        path = folder / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.zip"
        back_up(path)
        say(f"Backed up before upgrading the database: {path}")
    call_command("migrate", interactive=False, verbosity=0)
