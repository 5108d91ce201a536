"""The three student models, and the names of their parameters."""

from dataclasses import dataclass

# An encounter's case is its position here: 2 * helped + distributed.
CASES = ("nohelp_massed", "nohelp_distributed", "help_massed", "help_distributed")
TRANSITIONS = ("learn", "forget")
EMISSIONS = ("guess", "slip")


@dataclass(frozen=True)
class Parameter:
    role: str
    case: int | None = None
    constant: float | None = None  # Its value unless the user or the search frees it.

    @property
    def name(self) -> str:
        return self.role if self.case is None else f"{self.role}_{CASES[self.case]}"


@dataclass(frozen=True)
class Model:
    name: str
    title: str
    parameters: tuple[Parameter, ...]
    predicts_latency: bool = False

    @property
    def names(self) -> list[str]:
        return [parameter.name for parameter in self.parameters]


BKT = Model(
    "bkt",
    "Bayesian knowledge tracing",
    (*map(Parameter, ("know", "learn")), Parameter("forget", None, 0), *map(Parameter, EMISSIONS)),
)
DBN = Model(
    "dbn",
    "Dynamic Bayes net of help and spacing",
    (
        Parameter("know"),
        *(Parameter(role, case) for role in TRANSITIONS + EMISSIONS for case in range(len(CASES))),
    ),
)
DECOMPOSITION = Model(
    "decomposition", "Learning decomposition", tuple(map(Parameter, "ELAbhm")), True
)
MODELS = {model.name: model for model in (BKT, DBN, DECOMPOSITION)}
