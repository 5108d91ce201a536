"""ACT-R models in their own Lisp syntax. They are read as data, and nothing is evaluated."""

from knowzones.formats.actr.reader import parse_model, read_model, read_value

__all__ = ["parse_model", "read_model", "read_value"]
