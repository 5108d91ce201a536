from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from knowzones.apps.rest.schema import schema_of
from knowzones.apps.rest.views import ENDPOINTS
from tests.rest.filled import OPERATIONS


def test_the_schema_is_valid_and_has_every_operation():
    GENERATOR_STATS.reset()
    schema = schema_of(ENDPOINTS)
    assert not GENERATOR_STATS
    validate_schema(schema)
    listed = [each["operationId"] for path in schema["paths"].values() for each in path.values()]
    assert sorted(listed) == sorted({operation.act.__name__ for operation in OPERATIONS})
