"""The limit of detection, from real dilutions and from resampling the reads of the variants."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from msiseq_py.columns import CANCER_TYPE, SAMPLE, STATUS
from msiseq_py.features import FeatureRun
from msiseq_py.features.baseline import Baseline
from msiseq_py.features.sequenced import Sequenced
from msiseq_py.genome.alleles import INDELS
from msiseq_py.runtime import progress, quietly
from msiseq_py.stats.arrays import Flags, Floats, Indices
from msiseq_py.stats.metrics import Share, lowest_level_reaching
from msiseq_py.tables.labels import INDETERMINATE, MSI_H, NON_MSI_H
from msiseq_py.validate.design import Role
from msiseq_py.validate.performance import TRUTH, Measure
from msiseq_py.validate.samples import Judge
from msiseq_py.variants import CallSet

ASSUMED_DEPTH = 100
"""For variants with a VAF and no depth, where no other has one either."""

_PASSING = ("counted", "low_vaf", "low_depth")
"""What the caller reported as the tumour's, before any limit of ours."""

_FLOOR_QUANTILE = 0.01
"""Not the minimum: callers let a few variants at known hotspots in under their floor."""
_INDELS_THAT_SHOW_A_FLOOR = 100
_MIN_MEASURED_SHARE = 0.9


FOUND_SHARE = 0.95
"""The limit of detection is the lowest level at which so many are still called MSI-H."""

SIMULATED = "simulated"
REAL = "real"

LEVELS = {
    "median_vaf": (0.3, 0.25, 0.2, 0.15, 0.125, 0.1, 0.08, 0.06, 0.05, 0.04, 0.03, 0.02, 0.01),
    "tumor_fraction": (0.6, 0.5, 0.4, 0.3, 0.25, 0.2, 0.15, 0.1, 0.05, 0.02),
}
"""The steps of a simulation. Each tumour is diluted to those at or below its own level."""

_USUAL_DRAWS = 10
_VARIANTS_IN_ALL = 5_000_000
"""Tumours with more variants get fewer draws: their draws hardly differ, and take long."""
_VARIANTS_AT_ONCE = 500_000
"""Bounds the memory."""


@dataclass(frozen=True)
class Floor:
    """The least that the laboratory's caller reports."""

    vaf: float
    reads: int


@dataclass(frozen=True, kw_only=True)
class Reads:
    """The read support of a run's variants. `median_vaf` is NaN for a tumour that lacks it.

    Attributes:
        is_somatic: Those that dilution thins. Inherited ones and artefacts are in the normal
            DNA too.
    """

    sequenced: Sequenced
    tumour: Indices
    depth: Indices
    alt_reads: Indices
    is_somatic: Flags
    median_vaf: Floats
    has_depths: bool

    @staticmethod
    def of(run: FeatureRun) -> "Reads":
        specimen = run.specimen
        variants = specimen.variants
        measured = variants.count(specimen.kept & ~np.isnan(variants.vaf))
        is_measured = measured >= _MIN_MEASURED_SHARE * variants.count(specimen.kept)
        median_vaf = np.where(is_measured, variants.median_vaf(specimen.kept), np.nan)
        vaf = np.where(np.isnan(variants.vaf), median_vaf[variants.tumour], variants.vaf)
        stated = variants.table["depth"].where(variants.table["depth"] > 0)
        has_depths = bool(stated.notna().any())
        depth = stated.fillna(stated.median() if has_depths else ASSUMED_DEPTH).to_numpy(np.intp)
        is_set_aside = np.logical_or.reduce(list(specimen.set_aside.values()))
        return Reads(
            sequenced=run.sequenced,
            tumour=variants.tumour,
            depth=depth,
            alt_reads=np.rint(np.nan_to_num(vaf).clip(0, 1) * depth).astype(np.intp),
            is_somatic=~is_set_aside & ~variants.has_status("not_somatic"),
            median_vaf=median_vaf,
            has_depths=has_depths,
        )

    def floor(self) -> Floor | None:
        """Where the passing variants end; that of the indels, which carry MSI, if it is higher."""
        variants = self.sequenced.call_set.variants
        passing = (variants["status"].isin(_PASSING) & (variants["vaf"] > 0)).to_numpy()
        if not passing.any():
            return None
        indels = passing & variants["kind"].isin(INDELS).to_numpy()
        kinds = [passing, indels] if indels.sum() >= _INDELS_THAT_SHOW_A_FLOOR else [passing]

        def lowest(values: np.ndarray) -> float:
            return max(np.quantile(values[rows], _FLOOR_QUANTILE, method="lower") for rows in kinds)

        vaf = np.floor(1000 * float(lowest(variants["vaf"].to_numpy())) + 1e-3) / 1000
        return Floor(vaf=float(vaf), reads=max(int(lowest(self.alt_reads)), 1))

    def diluted(
        self,
        tumours: Indices,
        shares: Floats,
        *,
        floor: Floor,
        min_vaf: float,
        rng: np.random.Generator,
    ) -> Sequenced:
        """A copy of each of `tumours`, in which so large a share of the DNA is the original's.

        Each supporting read stays with that chance, and a normal read takes the place of any
        other. A variant that falls under the floor is gone, as the caller would not have made it.
        """
        rows, trial = self._rows_of(tumours)
        is_somatic = self.is_somatic[rows]
        alt_reads = rng.binomial(self.alt_reads[rows], np.where(is_somatic, shares[trial], 1.0))
        vaf = alt_reads / self.depth[rows]
        stays = ~is_somatic | ((vaf >= floor.vaf) & (alt_reads >= floor.reads))
        rows = rows[stays]
        vaf = vaf[stays].astype(np.float32)

        call_set = self.sequenced.call_set
        names = pd.Index(np.arange(len(tumours)), dtype="str", name=SAMPLE)
        variants = call_set.variants.iloc[rows].reset_index(drop=True)
        is_cut = (variants["status"] == "counted") & (vaf < np.float32(min_vaf))
        variants = variants.assign(
            **{SAMPLE: pd.Categorical.from_codes(trial[stays], names)},
            vaf=variants["vaf"].mask(is_somatic[stays], vaf),
            status=variants["status"].mask(is_cut & is_somatic[stays], "low_vaf"),
            opens_record=True,  # The first allele of its record may be gone.
        )
        diluted = call_set.tumours.iloc[tumours].set_axis(names)
        return self.sequenced.take(CallSet(variants, diluted, call_set.targets), tumours, rows)

    @cached_property
    def rows_by_tumour(self) -> list[Indices]:
        sizes = np.bincount(self.tumour, minlength=len(self.median_vaf))
        return np.split(np.argsort(self.tumour, kind="stable"), np.cumsum(sizes)[:-1])

    def _rows_of(self, tumours: Indices) -> tuple[Indices, Indices]:
        """The tumours' rows of the variant table, and for each its place among `tumours`."""
        own_rows = [self.rows_by_tumour[tumour] for tumour in tumours]
        sizes = [len(rows) for rows in own_rows]
        return np.concatenate(own_rows), np.repeat(np.arange(len(tumours)), sizes)


class Step(NamedTuple):
    """A row of the dilution table. `called`, `withheld` and `wrong` are shares of `trials`."""

    series: str
    scale: str
    level: float
    tumours: int
    trials: int
    called: float
    called_lower: float
    called_upper: float
    withheld: float
    wrong: float
    reported_vaf: float
    usual_reason: str

    @staticmethod
    def of(series: str, scale: str, level: float, tumours: int, calls: pd.DataFrame) -> "Step":
        called = float((calls[STATUS] == MSI_H).mean())
        # Trials of one tumour are not independent, so the interval counts tumours.
        lower, upper = Share(called * tumours, tumours).interval
        reasons = calls["reason_code"][calls[STATUS] == INDETERMINATE]
        return Step(
            series=series,
            scale=scale,
            level=level,
            tumours=tumours,
            trials=len(calls),
            called=called,
            called_lower=lower,
            called_upper=upper,
            withheld=float((calls[STATUS] == INDETERMINATE).mean()),
            wrong=float((calls[STATUS] == NON_MSI_H).mean()),
            reported_vaf=calls["median_vaf"].dropna().median(),
            usual_reason=next(iter(reasons.mode()), ""),
        )


@dataclass(frozen=True, kw_only=True)
class Simulation:
    """Calls diluted tumours by every rule that called the originals."""

    reads: Reads
    judge: Judge
    baseline: Baseline | None
    floor: Floor
    min_vaf: float
    draws: int | None
    seed: int

    def steps(self, found: pd.DataFrame) -> Iterator[Step]:
        """`found` are the samples to dilute, indexed by their places among the run's tumours."""
        trials = self._trials(found)
        if trials.empty:
            return
        rng = np.random.default_rng(self.seed)
        batches = progress(self._batches(trials), unit="batches of dilutions")
        calls = pd.concat(self._calls(found, batch, rng) for batch in batches)
        for scale, on_scale in trials.groupby("scale"):
            tumours = on_scale["tumour"].nunique()
            for level in sorted(set(on_scale["level"]), reverse=True):
                diluted = on_scale[on_scale["level"] == level]
                # A tumour that was found with less stands as found. Otherwise the top steps would
                # rest on the few purest tumours, and one marginal one would undo all the steps.
                draws = len(diluted) // diluted["tumour"].nunique()
                found_with_less = pd.DataFrame(
                    {STATUS: MSI_H}, range(draws * tumours - len(diluted))
                )
                step = pd.concat([calls.loc[diluted.index], found_with_less], ignore_index=True)
                yield Step.of(SIMULATED, str(scale), level, tumours, step)

    def _trials(self, found: pd.DataFrame) -> pd.DataFrame:
        """A row for each copy, by tumour: a batch then mixes levels, as a real run does."""
        rows = []
        for tumour, fraction in zip(found.index, found["tumor_fraction"], strict=True):
            median_vaf = self.reads.median_vaf[tumour]
            if np.isnan(median_vaf):
                continue
            for scale, own in {"median_vaf": median_vaf, "tumor_fraction": fraction}.items():
                levels = [level for level in LEVELS[scale] if level <= own]
                rows += [(tumour, scale, level, level / own) for level in levels]
        variants_a_draw = sum(len(self.reads.rows_by_tumour[row[0]]) for row in rows)
        affordable = np.clip(_VARIANTS_IN_ALL // max(variants_a_draw, 1), 1, _USUAL_DRAWS)
        once = pd.DataFrame(rows, columns=["tumour", "scale", "level", "share"])
        return once.loc[once.index.repeat(self.draws or affordable)].reset_index(drop=True)

    def _batches(self, trials: pd.DataFrame) -> list[pd.DataFrame]:
        variants_so_far = np.cumsum([len(self.reads.rows_by_tumour[at]) for at in trials["tumour"]])
        return [batch for _, batch in trials.groupby(variants_so_far // _VARIANTS_AT_ONCE)]

    def _calls(
        self, found: pd.DataFrame, trials: pd.DataFrame, rng: np.random.Generator
    ) -> pd.DataFrame:
        tumours = trials["tumour"].to_numpy()
        with quietly():
            diluted = self.reads.diluted(
                tumours, trials["share"].to_numpy(), floor=self.floor, min_vaf=self.min_vaf, rng=rng
            )
            features = FeatureRun.of(diluted, self.baseline).table
            features["purity"] = found["purity"][tumours].to_numpy() * trials["share"].to_numpy()
            if CANCER_TYPE in found:
                features[CANCER_TYPE] = found[CANCER_TYPE][tumours].to_numpy()
            calls = self.judge.calls(features, tumours)
        return calls[[STATUS, "reason_code", "median_vaf"]].set_axis(trials.index)


def real_steps(samples: pd.DataFrame) -> Iterator[Step]:
    """The MSI-H dilution series that the labels mark, on each scale that all dilutions have."""
    members = samples[samples["is_in_series"] & (samples[TRUTH] == MSI_H)]
    dilutions = members[members["role"] == Role.DILUTION]
    scales = [each for each in ("tumor_fraction", "dilution") if dilutions[each].notna().any()]
    for scale in scales:
        # A level of nought is the normal DNA alone.
        at_a_level = members[members[scale] > 0]
        for level in sorted(at_a_level[scale].unique(), reverse=True):
            calls = at_a_level[at_a_level[scale] == level]
            yield Step.of(REAL, scale, level, calls["specimen"].nunique(), calls)


def limits_of_detection(dilution: pd.DataFrame) -> Iterator[Measure]:
    """For each series and scale, the limit (NaN if no step reaches it) and its tumours."""
    for (series, scale), steps in dilution.groupby(["series", "scale"], sort=False):
        limit = lowest_level_reaching(steps["level"], steps["called"], FOUND_SHARE)
        tumours = steps["tumours"][steps["level"] == limit].sum()
        yield Measure(f"lod_{series}_{scale}", limit or math.nan, n=tumours)
