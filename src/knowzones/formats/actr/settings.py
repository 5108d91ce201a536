"""The parameters that `sgp`, `spp` and `sdp` may set."""

from collections.abc import Iterator

from knowzones.engine.actr.parameters import SWITCHES, bounds
from knowzones.formats.actr.lisp import Form, pairs

MAY_BE_NIL = frozenset({"ut", "ans", "pas", "mas", "mp"})

# They only print, or bear on learning or on modules whose use is refused elsewhere.
WITHOUT_EFFECT = frozenset(
    [
        "v",
        "cmdt",
        "trace-detail",
        "trace-filter",
        "model-warnings",
        "style-warnings",
        "cbct",
        "act",
        "sact",
        "crt",
        "cst",
        "lhst",
        "rhst",
        "ult",
        "pct",
        "ncnar",
        "dcnn",
        "short-copy-names",
        "use-tree",
        "show-focus",
        "buffer-trace",
        "save-buffer-trace",
        "traced-buffers",
        "buffer-trace-step",
        "save-p-history",
        "save-dm-history",
        "stable-loc-names",
        "pt",
        "ct",
        "ot",
        "dmt",
        "lt",
        "emt",
        "mt",
        "pmt",
        "ol",
        "alpha",
        "nu",
        "tt",
        "cia",
        "rir",
        "randomize-time",
        "cache-sim-hook-results",
        "needs-mouse",
        "auto-attend",
        "optimize-visual",
        "test-feats",
        "pixels-per-inch",
        "viewing-distance",
        "process-cursor",
        "cursor-noise",
        "cursor-fitts-coeff",
        "peck-fitts-coeff",
        "min-fitts-time",
        "default-target-width",
        "incremental-mouse-moves",
        "key-closure-time",
        "syllable-rate",
        "char-per-syllable",
        "sound-decay-time",
        "scene-change-threshold",
        "delete-visicon-chunks",
        "record-ticks",
    ]
)
OTHER_MODULES = ("visual-", "motor-", "aural-", "manual-", "vocal-", "tone-", "digit-", "time-")

# Accepted while they are nil.
SWITCHED_OFF = {
    "bll": "base-level learning",
    "ul": "utility learning",
    "pl": "learning of production parameters",
    "al": "associative learning",
    "sl": "strength learning",
    "epl": "production learning",
    "ppm": "partial matching of productions",
    "vpft": "random production times",
    "vidt": "random imaginal delays",
    "declarative-stuffing": "stuffing of the retrieval buffer",
    "do-not-query": "an exemption from strict safety",
}
# Only base-level learning reads these.
CHUNK_HISTORY = frozenset({":creation-time", ":references", ":reference-count", ":reference-list"})
ACTR_5_ONLY = frozenset({"g", "p", "c", "effort", "value", "success", "failure"})


def setting_value(name: str, form: Form) -> float | None:
    if name in SWITCHES:
        if form.items or form.atom not in (None, "t", "warn" if name == "nsji" else None):
            raise form.refusal(f":{name} must be t or nil, and is {form}")
        return 1.0 if form.atom == "t" else None
    if name in MAY_BE_NIL and is_nil(form):
        return None
    return bounded(name, form)


def bounded(name: str, form: Form) -> float:
    value, (low, high) = form.number(f":{name}"), bounds(name)
    if not low <= value <= high:
        raise form.refusal(f":{name} must be from {low:g} to {high:g}, and is {form}")
    return value


def is_nil(form: Form) -> bool:
    return form.atom is None and not form.items


def check_unused(key: Form, value: Form) -> None:
    """Pass a global parameter that cannot change a run, and refuse any other."""
    name = key.symbol[1:]
    if name in WITHOUT_EFFECT or name.startswith(OTHER_MODULES):
        return
    if name in SWITCHED_OFF or name.endswith(("-hook", "-offsets")):
        if is_nil(value):
            return
        meaning = SWITCHED_OFF.get(name, "a Lisp function")
        raise key.refusal(f"{key} {value} switches on {meaning}, which is not supported")
    raise unknown_parameter(key, "sgp")


def unknown_parameter(key: Form, command: str) -> Exception:
    if key.symbol[1:] in ACTR_5_ONLY:
        return key.refusal(
            f"{command} {key} belongs to ACT-R 5. Choose version 5 to run this model"
        )
    return key.refusal(f"the {command} parameter {key} is not supported")


def assignments(forms: list[Form]) -> list[tuple[Form, Form]]:
    """Keywords and their values. Keywords alone only ask for values to be printed."""
    if all(form.symbol.startswith(":") for form in forms):
        return []
    for key in forms[::2]:
        if not key.symbol.startswith(":"):
            raise key.refusal(f"expected a parameter such as :u or :esc, and found {key}")
    return pairs(forms)


def groups(forms: list[Form]) -> Iterator[tuple[list[Form], list[tuple[Form, Form]]]]:
    """The subjects (none means all) and assignments in each spelling of `spp` and `sdp`:
    `:u 1`, `a :u 1`, `a b :u 1`, `(a b) :u 1`, and `(a :u 1) ((b c) :u 2)`.
    """
    if forms and all(form.items for form in forms):
        for form in forms:
            yield from groups(form.items or [])
        return
    split = next((at for at, f in enumerate(forms) if f.symbol.startswith(":")), len(forms))
    yield [name for f in forms[:split] for name in f.items or [f]], assignments(forms[split:])
