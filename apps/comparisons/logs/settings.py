"""What each verb is asked with."""

from knowzones.engine.tracing.settings import SearchSettings, TraceSettings

from ..models import Analysis

WIDEST_BEAM, LARGEST_SEED = 50, 2**32  # The command has no such limits; a shared server needs them.
SETTINGS: dict[str, type[TraceSettings]] = {
    Analysis.Verb.SEARCH: SearchSettings,
    Analysis.Verb.TRACE: TraceSettings,
}
