"""What each verb is asked with."""

from knowzones.engine.tracing.settings import SearchSettings, TraceSettings

from ..models import Analysis

SETTINGS: dict[str, type[TraceSettings]] = {
    Analysis.Verb.SEARCH: SearchSettings,
    Analysis.Verb.TRACE: TraceSettings,
}
