"""Variants that the patient inherited: by population frequency first, then by VAF and kind."""

from dataclasses import dataclass

import numpy as np

from msiseq_py.features.grouped import Variants
from msiseq_py.features.sequenced import Sequenced
from msiseq_py.genome.loci import LOCUS_INDELS
from msiseq_py.stats.arrays import Flags, row_slices

GERMLINE_SPECTRUM = np.array([0.07, 0.09, 0.44, 0.03, 0.31, 0.06])
"""Shares of the six substitution classes among inherited coding variants."""
_SOMATIC_SPECTRUM = np.array([0.17, 0.10, 0.48, 0.07, 0.12, 0.06])
"""The same in the average TCGA exome."""
_SOMATIC_SPECTRUM_VARIANTS = 20
"""The average weighs as much as this many of the tumour's own low-VAF variants."""

_COMMON_SLIPPAGE = 0.01
"""Population databases hold slippage too, up to this frequency at the loci that MSI hits."""

_HETEROZYGOUS_VAF = 0.49
"""Reads of the reference allele align a little more easily."""
_LOWEST_INHERITED_VAF = 0.3
_SHIFTED_VAF = 0.25
_SHIFTED_SHARE = 0.25
"""Copy number and alignment move some inherited variants off a half, where they are kept."""

_PEAK_VARIANTS = 6
_PEAK_OVER_SHOULDER = 2.5
_NOT_UNLIKE_GERMLINE = -1.0
_SOMATIC_BEYOND_DOUBT = -5.0
"""The log likelihood ratio of a spectrum that overrules the word that there was no normal."""

_DELETIONS_BY_CHANCE = 2
_INHERITED_DELETION_SHARE = {"coding": 0.025, "anywhere": 0.07}
"""One-base deletions are under 1% of inherited coding variants and about 4% of all; these allow
for rare variants, which are richer in them. In MSI-H tumours they are 10% to 30%."""


@dataclass(frozen=True, kw_only=True)
class Germline:
    """Masks over the variants.

    Attributes:
        common: Known in the population.
        likely: Set aside on VAF or kind alone.
        possible: All of those, and the others at an inherited VAF where no normal was subtracted.
        shifted: Other high variants, where they are few beside those set aside on their VAF.
        at_inherited_vaf: Those too, and any at an inherited VAF, with a normal or not, or
            with neither a VAF nor a normal.
    """

    common: Flags
    likely: Flags
    possible: Flags
    shifted: Flags
    at_inherited_vaf: Flags


def find_germline(variants: Variants, rows: Flags, sequenced: Sequenced) -> Germline:
    tumours = sequenced.call_set.tumours
    common = rows & _is_common(variants)
    rows = rows & ~common
    is_stated_somatic = variants.table["stated_somatic"].to_numpy()
    at_inherited_vaf = _has_inherited_vaf(variants)
    is_high = rows & at_inherited_vaf & ~is_stated_somatic

    is_declared = tumours["tumor_only"].to_numpy()
    evidence = _spectrum_evidence(variants, is_high, rows & ~is_high & ~np.isnan(variants.vaf))
    is_evident = _peaks_at_a_half(variants, rows) & (evidence > _NOT_UNLIKE_GERMLINE)
    lacks_normal = is_declared | (is_evident & ~tumours["matched_normal"].to_numpy())
    # In a pure tumour or a cell line, the tumour's own variants lie at a half too.
    is_mostly_inherited = (
        lacks_normal
        & (evidence > _SOMATIC_BEYOND_DOUBT)
        & ~_rich_in_deletions(variants, is_high, sequenced)
    )
    by_vaf = is_high & is_mostly_inherited[variants.tumour]

    # Without a VAF only the kind tells.
    is_unmeasured = (
        rows & np.isnan(variants.vaf) & is_declared[variants.tumour] & ~is_stated_somatic
    )
    could_mislead = ~_rich_in_deletions(variants, is_unmeasured, sequenced)
    by_kind = is_unmeasured & variants.is_indel & could_mislead[variants.tumour]

    possible = common | is_unmeasured | (is_high & lacks_normal[variants.tumour])
    shifted = rows & ~by_vaf & ~is_stated_somatic & (variants.vaf > _SHIFTED_VAF)
    are_few = variants.count(shifted) <= _SHIFTED_SHARE * variants.count(by_vaf | common)
    shifted &= are_few[variants.tumour]
    return Germline(
        common=common,
        likely=by_vaf | by_kind,
        possible=possible,
        shifted=shifted,
        at_inherited_vaf=at_inherited_vaf | shifted | is_unmeasured,
    )


def _is_common(variants: Variants) -> Flags:
    frequency = variants.table["population_af"].to_numpy()
    may_be_slippage = variants.has_class(*LOCUS_INDELS) & (
        frequency <= np.float32(_COMMON_SLIPPAGE)
    )
    return variants.table["looks_inherited"].to_numpy() & ~may_be_slippage


def _spread(variants: Variants, rows: slice) -> np.ndarray:
    """The sampling error of a heterozygous VAF."""
    return 0.5 / np.sqrt(variants.depth(rows))


def _has_inherited_vaf(variants: Variants) -> Flags:
    is_high = np.zeros(len(variants.vaf), bool)
    for some in row_slices(len(is_high)):
        lowest = _HETEROZYGOUS_VAF - 0.02 - 3 * _spread(variants, some)
        is_high[some] = variants.vaf[some] >= np.maximum(lowest, _LOWEST_INHERITED_VAF)
    return is_high


def _peaks_at_a_half(variants: Variants, rows: Flags) -> Flags:
    """Whether many variants lie within sampling error of a half, and far fewer just below."""
    distance = _HETEROZYGOUS_VAF - variants.vaf
    for some in row_slices(len(distance)):
        distance[some] /= _spread(variants, some).clip(0.02, 0.05)
    peak = variants.count(rows & (distance >= -2) & (distance <= 2))
    shoulder = variants.count(rows & (distance > 2) & (distance <= 6))
    return (peak >= _PEAK_VARIANTS) & (peak >= _PEAK_OVER_SHOULDER * shoulder)


def _spectrum_evidence(variants: Variants, suspects: Flags, own: Flags) -> np.ndarray:
    """The log likelihood ratio that the suspects are inherited, and not like the `own` variants."""
    somatic = variants.spectrum(own) + _SOMATIC_SPECTRUM_VARIANTS * _SOMATIC_SPECTRUM
    somatic /= somatic.sum(axis=1, keepdims=True)
    return (variants.spectrum(suspects) * np.log(GERMLINE_SPECTRUM / somatic)).sum(axis=1)


def _rich_in_deletions(variants: Variants, rows: Flags, sequenced: Sequenced) -> Flags:
    """Whether the marked variants hold more one-base deletions than inheritance brings."""
    is_mapped = sequenced.build != ""
    rows = rows & (sequenced.is_coding | ~is_mapped[variants.tumour])
    shares = _INHERITED_DELETION_SHARE
    share = np.where(is_mapped, shares["coding"], shares["anywhere"])
    deletions = variants.count(rows & variants.has_class("del1_c", "del1_t"))
    return deletions > _DELETIONS_BY_CHANCE + share * variants.count(rows)
