"""The feature table's columns for the advice: burden, key variants and the coding spectrum."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from msiseq_py.columns import CAUSE_COUNTS, INDEL_COUNTS, SAMPLE
from msiseq_py.genome.alleles import Kind
from msiseq_py.genome.coding import MAPPED_BUILDS
from msiseq_py.key_variants.cell import (
    KEY_GENES,
    KEY_VARIANTS,
    UNCERTAIN_VARIANTS,
    UNKNOWN,
    KeyVariants,
)
from msiseq_py.key_variants.search import find_hits
from msiseq_py.key_variants.significance import CODONS_THAT_MATTER, listed_variants
from msiseq_py.stats.arrays import Flags, Floats, count_codes
from msiseq_py.variants import CallSet
from msiseq_py.variants.consequences import ProteinEffect

TMB = "TMB"
MUTATIONS_PER_MB = "mutations_per_mb"

C_T, TRANSVERSIONS, INDELS = CAUSE_COUNTS
CLASSES_OF_COUNT = {
    C_T: ("snv_c_t",),
    TRANSVERSIONS: ("snv_c_a", "snv_c_g", "snv_t_a", "snv_t_g"),
    INDELS: INDEL_COUNTS,
}
"""They are counted in coding sequence, where a genome looks like an exome."""

MIN_ANNOTATED_SHARE = 0.9
"""Of a tumour's coding variants. With fewer, `TMB` would be understated."""
MIN_COVERED_SHARE = 0.9
"""Of a gene's coding bases. Designs often leave out a few, such as PMS2's last exon."""
_NO_SEQUENCE_CHANGE = (Kind.SYMBOLIC, Kind.MALFORMED, Kind.NO_CHANGE)

Covers = Callable[[str, range | None], ArrayLike]
"""Each tumour's covered share of a gene, or of some of its codons; NaN where unknown."""


def cause_features(
    call_set: CallSet,
    kept: Flags,
    may_be_germline: Flags,
    is_noise: Flags,
    build: np.ndarray,
    coding_mb: Floats,
    is_coding: Flags,
    covers: Covers,
) -> pd.DataFrame:
    """A row for each tumour: the two burdens, the two lists of variants, and `CAUSE_COUNTS`.

    Args:
        kept: The variants that are taken as the tumour's own.
        may_be_germline: These are listed with a mark, whether kept or not.
        is_noise: Those at a baseline's noisy sites, which are listed all the same.
        build, coding_mb: Each tumour's.
        is_coding: For each variant.
    """
    variants = call_set.variants
    tumour = variants[SAMPLE].cat.codes.to_numpy()
    is_placed = np.isin(build, MAPPED_BUILDS)
    is_real = kept | may_be_germline | is_noise
    is_clear = _above_artefacts(variants, (variants["status"] == "counted").to_numpy() & ~is_real)

    def count(rows: Flags) -> np.ndarray:
        return count_codes(tumour[rows], len(build))

    # An empty call set is more often a failed run than a tumour without mutations.
    coverage = _coverage(covers, is_placed & (count(is_real) > 0))
    key = [str(each) for each in coverage]
    uncertain = [""] * len(key)
    hits = find_hits(variants, is_real | _uncounted_but_real(variants, is_clear), build)
    for row, own_key, own_uncertain in listed_variants(call_set, hits, may_be_germline, coverage):
        key[row] = str(own_key)
        uncertain[row] = str(own_uncertain)
    columns = {
        KEY_VARIANTS: pd.array(key, dtype="str"),
        UNCERTAIN_VARIANTS: pd.array(uncertain, dtype="str"),
    }
    burdens = _burdens(variants, kept, is_coding | ~is_placed[tumour], coding_mb, count)
    is_comparable = kept & is_coding & is_clear
    spectrum = {
        name: count(is_comparable & variants["change_class"].isin(classes).to_numpy())
        for name, classes in CLASSES_OF_COUNT.items()
    }
    spectrum = {name: np.where(is_placed, counts, np.nan) for name, counts in spectrum.items()}
    return pd.DataFrame(columns | burdens | spectrum, call_set.tumours.index)


def _above_artefacts(variants: pd.DataFrame, is_artefact: Flags) -> Flags:
    """The variants with a higher VAF than any of their tumour's artefacts.

    Setting low-VAF C>T or indels aside takes real ones with it, which bends the spectrum unless
    the low-VAF variants of the other classes go too.
    """
    tumours = variants[SAMPLE].cat
    tumour = tumours.codes.to_numpy()
    vaf = variants["vaf"].to_numpy()
    highest = np.full(len(tumours.categories), -1, vaf.dtype)
    np.fmax.at(highest, tumour[is_artefact], vaf[is_artefact])
    return ~(vaf <= highest[tumour])


def _uncounted_but_real(variants: pd.DataFrame, is_clear_of_artefacts: Flags) -> Flags:
    """They say nothing of MSI, but a splice variant beside a target, or a germline row, matters."""
    is_off_target = (variants["status"] == "off_target").to_numpy() & is_clear_of_artefacts
    is_germline = variants["stated_germline"].to_numpy()
    if is_germline.any():
        is_germline = is_germline & ~variants["kind"].isin(_NO_SEQUENCE_CHANGE).to_numpy()
    return is_off_target | is_germline


def _burdens(
    variants: pd.DataFrame,
    kept: Flags,
    may_be_coding: Flags,
    coding_mb: Floats,
    count: Callable[[Flags], np.ndarray],
) -> dict[str, Floats]:
    """Per coding Mb: all kept variants, and those that the input calls non-synonymous."""
    coding_mb = np.where(coding_mb > 0, coding_mb, np.nan)
    effect = variants["protein_effect"].to_numpy()
    is_annotated = effect != ProteinEffect.UNKNOWN.value
    annotated = count(kept & is_annotated)
    unannotated = count(kept & ~is_annotated & may_be_coding)
    is_known = (annotated > 0) & (annotated >= MIN_ANNOTATED_SHARE * (annotated + unannotated))
    nonsynonymous = count(kept & (effect == ProteinEffect.NONSYNONYMOUS.value))
    return {
        TMB: np.where(is_known, nonsynonymous / coding_mb, np.nan).round(2),
        MUTATIONS_PER_MB: (count(kept & may_be_coding) / coding_mb).round(2),
    }


def _coverage(covers: Covers, is_assessed: Flags) -> list[KeyVariants]:
    """For each tumour, the result if it has no key variant."""
    shares = np.array([covers(gene, CODONS_THAT_MATTER.get(gene)) for gene in KEY_GENES], float)
    patterns, pattern_of_tumour = np.unique(
        np.nan_to_num(shares, nan=-1), axis=1, return_inverse=True
    )
    genes = np.array(KEY_GENES, object)
    distinct = [
        KeyVariants(
            not_covered=tuple(genes[share == 0]),
            partly_covered=tuple(genes[(share > 0) & (share < MIN_COVERED_SHARE)]),
            coverage_known=bool((share >= 0).all()),
        )
        for share in patterns.T
    ]
    return [
        distinct[pattern] if assessed else UNKNOWN
        for pattern, assessed in zip(pattern_of_tumour.ravel(), is_assessed, strict=True)
    ]
