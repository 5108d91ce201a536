"""How a course's probabilities are computed."""

from dataclasses import asdict

from knowzones.engine.zones.assessment import Settings

from ..courses.api import Course, changing
from .models import Method


def settings_of(course: Course) -> Settings:
    method = Method.objects.filter(course=course).first()
    return Settings(**method.settings) if method else Settings()


def change_settings(course: Course, settings: Settings) -> None:
    with changing(course):
        Method.objects.update_or_create(course=course, defaults={"settings": asdict(settings)})
