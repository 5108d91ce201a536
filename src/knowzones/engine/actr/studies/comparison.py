"""What the fits say about the models: criteria, tests of nested pairs, recovery, and a verdict."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from knowzones.engine.actr.studies.counting import Item
from knowzones.engine.actr.studies.descent import NEGLIGIBLE
from knowzones.engine.actr.studies.identifiability import Estimate
from knowzones.engine.actr.studies.rounds import Results, fits_in, recoveries_in, searches_in
from knowzones.engine.actr.studies.study import Study, Tabled
from knowzones.engine.statistics.agreement import Floats, squared_error
from knowzones.engine.statistics.criteria import aic, bic, evidence_grade
from knowzones.engine.statistics.nested import Test, extra_sum_of_squares, likelihood_ratio
from knowzones.engine.statistics.precision import jackknife_error
from knowzones.phrases import counted, listed

MISFIT = 0.01  # The p of G² below which even the best model is said to miss.
AS_WELL = 6.0  # In twice the log-likelihood: short of what Raftery calls strong evidence.


@dataclass(frozen=True, eq=False)
class Standing:
    name: str
    predicted: Floats
    parameters: int  # By the paper's rules.
    fitted: int
    log_likelihood: float
    left_out: Floats
    items: tuple[Item, ...] = ()
    estimates: tuple[Estimate, ...] = ()


class NestedPair(NamedTuple):
    reduced: str
    full: str
    extra: int  # Fitted values.
    left: int  # Free cells less the full model's fitted values.
    f_test: Test | None
    ratio_test: Test | None
    note: str


@dataclass(frozen=True, eq=False)
class Comparison:
    study: Study
    results: Results

    @cached_property
    def standings(self) -> dict[str, Standing]:
        """Lowest BIC first."""
        ranked = sorted(map(self._standing, self.study.entrants), key=self.bic)
        return {standing.name: standing for standing in ranked}

    @property
    def best(self) -> Standing:
        return next(iter(self.standings.values()))

    def size(self, standing: Standing, count: str = "") -> int:
        return standing.parameters if (count or self.study.count) == "paper" else standing.fitted

    def aic(self, standing: Standing, count: str = "") -> float:
        return aic(standing.log_likelihood, self.size(standing, count))

    def bic(self, standing: Standing, count: str = "") -> float:
        return bic(standing.log_likelihood, self.size(standing, count), self.study.data.size)

    def behind(self, standing: Standing) -> tuple[float, float]:
        """How far its BIC is above the best, and the Monte Carlo error of that difference."""
        error = 2 * jackknife_error(standing.left_out - self.best.left_out)
        return self.bic(standing) - self.bic(self.best), error

    @cached_property
    def nested(self) -> list[NestedPair]:
        return [
            self._test(self.standings[name], self.standings[ancestor])
            for name, entrant in self.study.simulated.items()
            for ancestor in entrant.ancestors
        ]

    @cached_property
    def recovery(self) -> dict[str, dict[str, float]]:
        """By the source of simulated data, the share of data sets that BIC gives to each model."""
        found, shares = recoveries_in(self.study, self.results), {}
        names, n = list(self.study.simulated), self.study.data.size
        for source in names if found else ():
            sizes = [self.size(self.standings[name]) for name in names]
            criteria = [
                [bic(log_likelihood, size, n) for log_likelihood in found[source, name]]
                for name, size in zip(names, sizes, strict=True)
            ]
            best = np.isclose(criteria, np.min(criteria, axis=0), rtol=0, atol=1e-9)
            shares[source] = dict(zip(names, (best / best.sum(0)).mean(1).tolist(), strict=True))
        return shares

    @property
    def verdict(self) -> str:
        best, *rivals = self.standings.values()
        if not rivals:
            return f"{best.name} is the only model, so there is nothing to compare it with."
        gap, error = self.behind(rivals[0])
        margin = f"{gap:.1f} (Monte Carlo error {error:.1f})"
        if evidence_grade(gap) == "weak" or gap < 2 * error:
            return (
                f"The data cannot choose between {best.name} and {rivals[0].name}: "
                f"their BICs differ by only {margin}."
            )
        if self._wins_by_matching_times(rivals[0]):
            return (
                f"The data cannot choose between {best.name} and {rivals[0].name}: {best.name} "
                f"leads only by how closely it meets {counted(self._times, 'mean time')}, and with "
                f"{counted(best.fitted, 'fitted value')} it might have met any."
            )
        return (
            f"{best.name} explains the data best: its BIC is {margin} below that of the next "
            f"model, {rivals[0].name}, which is {evidence_grade(gap)} evidence."
        )

    @cached_property
    def notes(self) -> list[str]:
        """What a reader must know before believing the verdict."""
        ours = *self._notes_on_misfit(), *self._notes_on_fits(), *self._notes_on_ranking()
        return [*self.study.notices, *ours]

    @property
    def _times(self) -> int:
        return int(self.study.data.timed.sum())

    def _wins_by_matching_times(self, rival: Standing) -> bool:
        """The times' variance comes from a model's misses, so it needs more times than values."""
        if not 0 < self._times <= self.best.fitted:
            return False
        data = self.study.data
        ratio = data.time_error(rival.predicted) / data.time_error(self.best.predicted)
        return evidence_grade(self.behind(rival)[0] - self._times * np.log(ratio)) == "weak"

    def _standing(self, name: str) -> Standing:
        entrant, data = self.study.entrants[name], self.study.data
        if isinstance(entrant, Tabled):
            likelihood = data.log_likelihood(entrant.predictions)
            sizes = entrant.parameters, entrant.fitted
            return Standing(name, entrant.predictions, *sizes, likelihood, np.zeros(1))
        fit = fits_in(self.study, self.results)[name]
        predicted, items = np.array(fit["predicted"]), tuple(map(Item._make, fit["items"]))
        return Standing(
            name,
            predicted,
            sum(item.count for item in items),
            entrant.fitted,
            data.log_likelihood(predicted),
            np.array(fit["left_out"]),
            items,
            tuple(map(Estimate._make, fit["estimates"])),
        )

    def _test(self, reduced: Standing, full: Standing) -> NestedPair:
        data = self.study.data
        extra, left = full.fitted - reduced.fitted, data.free_cells - full.fitted
        pair = NestedPair(reduced.name, full.name, extra, left, None, None, "")
        if extra < 1:
            return pair._replace(note="No test is defined: the full model fits no more values.")
        ratio = likelihood_ratio(reduced.log_likelihood, full.log_likelihood, extra)
        if 2 * (reduced.log_likelihood - full.log_likelihood) > AS_WELL:
            note = "The variant fits better: the full model needs wider bounds or more starts."
            return pair._replace(note=f"No test is defined. {note}")
        if left < 1 or len(data.measures) > 1:
            cause = "the data mixes proportions and times"
            if left < 1:
                cause = f"{data.free_cells} free cells are too few for {full.fitted} fitted values"
            note = f"The F-test is undefined, as {cause}. Use the likelihood-ratio test."
            return pair._replace(ratio_test=ratio, note=note)
        reduced_error, full_error = (
            float(squared_error(data.observed[data.shown], one.predicted[data.shown]))
            for one in (reduced, full)
        )
        f_test = extra_sum_of_squares(reduced_error, full_error, extra, left)
        return pair._replace(f_test=f_test, ratio_test=ratio)

    def _notes_on_misfit(self) -> Iterator[str]:
        """The best of several models may still be wrong. Only counts say how close is close."""
        data, best = self.study.data, self.best
        times = data.values[data.timed]
        if len(times) > 1 and data.time_error(best.predicted) > data.time_error(
            np.full_like(best.predicted, times.mean())
        ):
            yield (
                f"{best.name} is further from the mean times than their own average is. "
                "A time that the model leaves out, or a bound, may be holding it back."
            )
        if not data.groups:
            return
        # Values may be fitted to the times alone, and then cost the counts no degree of freedom.
        free = data.free_cells - self._times
        left = free if data.timed.any() else free - best.fitted
        g_squared = float(data.g_squared(best.predicted))
        if left > 0 and (p := likelihood_ratio(-g_squared / 2, 0, left).p) < MISFIT:
            yield (
                f"Even {best.name} misses the counts by more than chance would (G² = "
                f"{g_squared:,.1f} on {left} df, p = {p:.2g}). The residuals show where."
            )

    def _notes_on_fits(self) -> Iterator[str]:
        searches, cells = searches_in(self.study, self.results), self.study.data.cells
        for name, fit in fits_in(self.study, self.results).items():
            if fit["never"]:
                missed = [f"{cells[at]}{' (unlisted)' * cells[at].rest}" for at in fit["never"]]
                yield (
                    f"No run of {name} reached {listed(missed, 4)}, though people did. "
                    "How badly it scores depends on the number of runs."
                )
            if capped := sum(fit["capped"].values()):
                yield f"{capped:,} final runs of {name} hit a limit, in {listed(fit['capped'], 4)}."
            first, *later = (end["loss"] for end in searches[name])
            if later and later[0] - first > max(100 * NEGLIGIBLE, 0.05 * abs(first)):
                yield f"Only one start of {name} came near its best fit. Try more starts."

    def _notes_on_ranking(self) -> Iterator[str]:
        versions = sorted({one.model.version for one in self.study.simulated.values()})
        if len(versions) > 1:
            yield (
                f"The models are for ACT-R {' and '.join(map(str, versions))}. Versions differ in "
                "grain, so their counts of parameters do not compare."
            )
        if self.study.objective != "likelihood" and self.study.simulated:
            yield (
                "The models were fitted by r² and mean absolute deviation. AIC, BIC and the "
                "likelihood-ratio test assume the most likely fit, so they may misjudge a model."
            )
        other = "fitted" if self.study.count == "paper" else "paper"
        winner = min(self.standings.values(), key=lambda one: self.bic(one, other))
        if self.bic(winner, other) < self.bic(self.best, other):
            words = "only the values fitted" if other == "fitted" else "by the paper's rules"
            yield f"Counting {words}, {winner.name} has the lowest BIC instead."
        for source, shares in self.recovery.items():
            taken = shares.get(self.best.name, 0)
            # A model that fits far worse is ruled out by that, whatever its fit can be taken for.
            worse = 2 * (self.best.log_likelihood - self.standings[source].log_likelihood)
            if source != self.best.name and taken >= 0.5 and worse < AS_WELL:
                yield (
                    f"{source} fits about as well as {self.best.name} or better, and loses to it "
                    f"even on {taken:.0%} of its own simulated data sets. The study shows that its "
                    "extra parameters are not needed here, not that it is false."
                )
