from django.apps import AppConfig
from django.db.models.signals import post_save


class PrivacyConfig(AppConfig):
    name = "knowzones.apps.privacy"

    def ready(self) -> None:
        from ..courses.api import Membership
        from .recording import note_joining

        post_save.connect(note_joining, Membership)
