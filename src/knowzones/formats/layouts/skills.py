"""Which skill each row is about."""

from knowzones.engine.zones.vocabulary import Skill, name_key
from knowzones.formats.cells.levels import parse_level
from knowzones.formats.fields import Fields


def read_skills(fields: Fields) -> list[Skill]:
    """Each row's skill. A concept keeps its first spelling."""
    spellings: dict[str, str] = {}
    levels = fields.parse("level", parse_level)
    return [
        Skill(spellings.setdefault(name_key(concept), concept), level)
        for concept, level in zip(fields.names("concept"), levels, strict=True)
    ]
