"""One specimen: which variants are its own, whether they are whole, and how much tumour shows."""

from dataclasses import dataclass

import numpy as np

from msiseq_py.columns import SetAside
from msiseq_py.features.artefacts import DEAMINATION, OXIDATION, damaged_bases, slipped_indels
from msiseq_py.features.baseline import Baseline
from msiseq_py.features.germline import find_germline
from msiseq_py.features.grouped import Variants
from msiseq_py.features.sequenced import Sequenced
from msiseq_py.genome.coding import MAPPED_BUILDS, SPLICE_SITE_BP, coding_map
from msiseq_py.stats.arrays import Flags, Floats

_LOW_VAF = 0.1
_LOW_SHARE_OF_MEDIAN = 0.5
"""A failed indel under both of these is most likely the noise that its filter is for."""
_LEAST_SHARE_OF_USUAL_VAF = 0.25
"""Few real indels have less of the VAF that a baseline leads one to expect of them."""


BLOOD_CLONE_GENES = (
    *("DNMT3A", "TET2", "ASXL1", "PPM1D", "JAK2", "SF3B1"),
    *("SRSF2", "U2AF1", "CBL", "GNB1", "CHEK2"),
)
"""Clonal haematopoiesis mutates these, so their variants are no sign of tumour."""

_USUAL_FLOOR = 0.05
_HIGHEST_ASSUMED_FLOOR = 0.08
"""Callers report little under 5%. Some cut higher, but few variants cannot show where."""
_MOST_TIMES_MEDIAN = 1.5
"""A variant far above the others may be inherited, from the blood, or on an amplified allele."""
_VARIANTS_THAT_SHOW_A_LEVEL = 2

_FEW_LOST_INDELS = 3
_INDELS_WITHOUT_SNV = 5


@dataclass(frozen=True, kw_only=True)
class Specimen:
    """Masks over the rows of the variant table.

    Attributes:
        counted: Passing somatic variants within the territory.
        set_aside: Those of them that are judged not to be the tumour's, by kind.
        kept: The others.
        may_be_germline: Counted variants, kept or not, that nothing shows to be somatic.
        unsure: Indels that are left out and may yet be the tumour's.
        shifted, at_inherited_vaf: As in `Germline`.
    """

    variants: Variants
    counted: Flags
    set_aside: dict[SetAside, Flags]
    kept: Flags
    may_be_germline: Flags
    unsure: Flags
    shifted: Flags
    at_inherited_vaf: Flags


def examine_specimen(sequenced: Sequenced, baseline: Baseline | None = None) -> Specimen:
    variants = Variants(sequenced.call_set.variants)
    counted = variants.has_status("counted")
    # Variants under the user's limits are judged too: they may be artefacts, or the tumour's.
    is_cut = variants.has_status("low_vaf", "low_depth")
    noise = np.zeros_like(counted) if baseline is None else baseline.is_noise(variants)
    indel_vaf_ratio = None if baseline is None else baseline.indel_vaf_ratio
    remaining = (counted | is_cut) & ~noise
    deaminated = damaged_bases(variants, remaining, DEAMINATION)
    oxidised = damaged_bases(variants, remaining, OXIDATION)
    remaining &= ~deaminated & ~oxidised
    germline = find_germline(variants, remaining, sequenced)
    remaining &= ~germline.common & ~germline.likely
    slipped = slipped_indels(variants, remaining, indel_vaf_ratio or 1)
    remaining &= ~slipped
    kept = remaining & counted
    found = {
        SetAside.DEAMINATION: deaminated,
        SetAside.OXIDATION: oxidised,
        SetAside.SLIPPAGE: slipped,
        SetAside.GERMLINE: germline.common | germline.likely,
        SetAside.ASSAY_NOISE: noise,
    }
    unsure = germline.likely | (remaining & is_cut) | (_failed_indels(variants, kept) & ~noise)
    unsure |= _may_not_be_slippage(variants, slipped, kept, indel_vaf_ratio)
    for rows in (*found.values(), germline.possible):
        rows &= counted
    return Specimen(
        variants=variants,
        counted=counted,
        set_aside=found,
        kept=kept,
        may_be_germline=germline.possible,
        unsure=unsure & variants.is_indel,
        shifted=germline.shifted,
        at_inherited_vaf=germline.at_inherited_vaf,
    )


def _failed_indels(variants: Variants, kept: Flags) -> Flags:
    """Indels that failed a filter, though they are neither low in VAF nor in the normal."""
    failed = variants.has_status("filtered") & variants.is_indel
    failed &= ~variants.table["looks_inherited"].to_numpy()
    if not failed.any():
        return failed
    low_under = np.fmin(_LOW_SHARE_OF_MEDIAN * variants.median_vaf(kept), _LOW_VAF)
    return failed & ~(variants.vaf < low_under[variants.tumour])


def _may_not_be_slippage(
    variants: Variants, slipped: Flags, kept: Flags, indel_vaf_ratio: float | None
) -> Flags:
    """An aligner can lose most of a real indel's reads, unless a baseline shows otherwise."""
    if indel_vaf_ratio is None or not slipped.any():
        return slipped
    least_vaf = _LEAST_SHARE_OF_USUAL_VAF * indel_vaf_ratio * variants.median_vaf(kept)
    return slipped & ~(variants.vaf < least_vaf[variants.tumour])


def completeness(specimen: Specimen, is_split: Flags, malformed: np.ndarray) -> Floats:
    """`is_split` marks the tumours whose caller writes substitutions and indels apart."""
    variants = specimen.variants
    snvs = variants.count(specimen.counted & variants.is_snv)
    indels = variants.count(specimen.counted & variants.is_indel)
    lost = malformed + variants.count(variants.has_status("not_assessed") & variants.is_indel)
    share = np.where(lost < _FEW_LOST_INDELS, 1, indels / np.maximum(indels + lost, 1))
    has_both = (variants.count(variants.is_snv) > 0) & (variants.count(variants.is_indel) > 0)
    lacks_half = (is_split & ~has_both) | ((snvs == 0) & (indels >= _INDELS_WITHOUT_SNV))
    return np.where(snvs + indels == 0, np.nan, np.where(lacks_half, 0, share).round(3))


def tumour_vaf(specimen: Specimen, sequenced: Sequenced) -> Floats:
    """The ninth decile of VAF; 0 if no variant shows tumour, and NaN if none has a VAF."""
    variants = specimen.variants
    shows_tumour = specimen.kept & ~_in_blood_clone_genes(specimen, sequenced)
    surely = shows_tumour & ~specimen.shifted
    are_enough = variants.count(surely) >= _VARIANTS_THAT_SHOW_A_LEVEL
    shows_tumour = np.where(are_enough[variants.tumour], surely, shows_tumour)
    median, upper = variants.vaf_quantiles(shows_tumour, [0.5, 0.9], nearest=True).T
    vaf = np.minimum(upper, _MOST_TIMES_MEDIAN * median)
    return np.where(variants.count(shows_tumour) == 0, 0, vaf.round(4))


def vaf_floor(specimen: Specimen, baseline: Baseline | None) -> Floats:
    """The VAF that a variant needs to be reported: the baseline's, or as the tumour's suggest."""
    if baseline is not None and baseline.vaf_floor is not None:
        for_indels = baseline.vaf_floor / (baseline.indel_vaf_ratio or 1)
        return np.full(specimen.variants.tumour_count, round(max(for_indels, _USUAL_FLOOR), 4))
    lowest = specimen.variants.vaf_quantiles(specimen.counted, [0])[:, 0]
    return np.nan_to_num(lowest).clip(_USUAL_FLOOR, _HIGHEST_ASSUMED_FLOOR).round(4)


def _in_blood_clone_genes(specimen: Specimen, sequenced: Sequenced) -> Flags:
    variants = specimen.variants
    found = np.zeros_like(specimen.kept)
    for build in set(sequenced.build).intersection(MAPPED_BUILDS):
        rows = np.flatnonzero(specimen.kept & sequenced.is_coding)
        rows = rows[sequenced.build[variants.tumour[rows]] == build]
        places = variants.table[["contig", "start", "end"]].iloc[rows]
        genes = coding_map(build).of_genes(BLOOD_CLONE_GENES)
        found[rows] = genes.locate(places, SPLICE_SITE_BP) >= 0
    return found
