"""The schema, and Schemathesis against it. FUZZ_EXAMPLES=100 and FUZZ_SEED make a longer run."""

import os
import re
from collections import defaultdict

import pytest
import schemathesis
from django.core.wsgi import get_wsgi_application
from django.db import transaction
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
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
