"""What the graphs app offers."""

from .models import Concept, Heading, Link, Occurrence, Relation

__all__ = ["Concept", "Heading", "Link", "Occurrence", "Relation"]
