"""What the planning app offers."""

from .copying import copy_course
from .needs import TestedConcept, weakest_first

__all__ = ["TestedConcept", "copy_course", "weakest_first"]
