"""Two metrics that hold the stated territory against where a tumour's variants lie."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd

from msiseq_py.columns import DEFAULT_SIZE_MB, LARGEST_PANEL_MB, Assay
from msiseq_py.genome.build_inference import (
    DECISIVE,
    SAME_EXON_BP,
    SUGGESTIVE,
    cancer_map,
    chromosome_lengths,
    distinct_places,
    excess,
)
from msiseq_py.genome.coding import MAPPED_BUILDS, coding_map
from msiseq_py.genome.intervals import interval_key, split_key
from msiseq_py.genome.targets import BedTargets, Regions, coding_regions
from msiseq_py.stats.arrays import Floats, Indices
from msiseq_py.variants.placement import LONGEST_TOY_CONTIG_BP, Placement

KINDS = ("genome", "exome", "cancer panel")
_SITES_BY_KIND = np.array([[0.002, 0.028, 0.97], [0.07, 0.53, 0.4], [0.48, 0.12, 0.4]])
"""For each kind, its shares of sites at cancer genes' exons, at other exons, and elsewhere.
Captures are given many sites elsewhere, as in variants called without intervals."""
_NEAR_EXON_BP = 50
_DRIVERS = 3
"""So many of any tumour's sites may be in cancer genes by selection, and are no evidence."""

_LARGEST_EXOME_MB = 250.0
_LEAST_CODING_SHARE = 0.1
"""A BED with more coding bases than this aims at exons, and its other bases may report nothing."""
_LEAST_CANCER_SHARE = 0.25
"""With more of its coding bases in cancer genes, a BED's sites may look like a cancer panel's."""

_STAND_IN_BUILD = MAPPED_BUILDS[-1]
"""For other human builds, whose chromosomes hold the same genes at nearly the same places."""
_AUTOSOMES = 22

_CLUSTER_BP = 100_000
"""Variants this close may be one event, such as kataegis, or two hits in one driver gene."""
_SAME_EVENT_BP = 100
_WINDOWS_PER_PANEL_MB = 450
"""Windows of `_CLUSTER_BP`. The bundled panels behave as if they had 300 equal ones per Mb."""

_GAP_COUNTS = (1, 2, 4, 8, 16, 32)
"""How many empty stretches are tried; 32 covers an arm of every chromosome."""
_STEPS = 2**31


@dataclass(frozen=True, kw_only=True)
class Sites:
    """Variants of tumours that share a placement. `table` has `contig`, `start` and `is_counted`.

    `group` gives each one's tumour or file, from 0 to `count`.
    """

    table: pd.DataFrame
    group: Indices
    count: int
    placement: Placement
    is_pooled: bool = False

    def where(self, rows: np.ndarray) -> "Sites":
        table = self.table.iloc[rows].reset_index(drop=True)
        return replace(self, table=table, group=self.group[rows])

    def independent(self, cluster_bp: int = _CLUSTER_BP) -> "Sites":
        """One site of each cluster."""
        longest_bp = max((length for _, length in self.placement.contig_lengths), default=0)
        is_large = self.placement.is_human or longest_bp > LONGEST_TOY_CONTIG_BP
        contigs = self.table["contig"].cat.codes.to_numpy()
        window_bp = cluster_bp if is_large else _SAME_EVENT_BP
        starts = self.table["start"].to_numpy()
        return self.where(distinct_places(self.group, contigs, starts, window_bp))

    def keys(self, regions: Regions) -> np.ndarray:
        """Negative on a contig that `regions` lacks."""
        contigs = self.table["contig"].cat
        codes = regions.codes(contigs.categories)[contigs.codes.to_numpy()]
        return interval_key(codes, self.table["start"])

    def tally(self, classes: Indices, width: int) -> np.ndarray:
        cells = self.group * np.int64(width) + classes
        return np.bincount(cells, minlength=self.count * width).reshape(self.count, width)


def territory_mismatch(sites: Sites, size_mb: Floats) -> tuple[Floats, np.ndarray]:
    """The log10 odds of the likeliest kind of territory over those that fit the stated one.

    Returns that kind too. Sites outside the targets are evidence like the others.
    """
    placement = sites.placement
    targets = placement.targets
    build = placement.build or (targets.build if isinstance(targets, BedTargets) else "")
    if build:
        likelihoods = _likelihoods_by_exon(sites.independent(), build)
    elif placement.is_human and not isinstance(targets, BedTargets):
        likelihoods = _likelihoods_by_chromosome(sites.independent())
        likelihoods[:, KINDS.index("cancer panel")] -= _too_scattered_for_a_panel(sites, size_mb)
    else:
        return np.full(sites.count, np.nan), np.full(sites.count, "", object)
    if isinstance(targets, BedTargets):
        fits = np.tile(_kinds_that_hold(targets, placement), (sites.count, 1))
    else:
        by_size = np.select([size_mb > _LARGEST_EXOME_MB, size_mb >= LARGEST_PANEL_MB], [0, 1], 2)
        fits = by_size[:, None] == np.arange(len(KINDS))
    stated = np.where(fits, likelihoods, -np.inf).max(axis=1)
    mismatch = likelihoods.max(axis=1) - stated
    return mismatch.round(2), np.array(KINDS, object)[likelihoods.argmax(axis=1)]


def _likelihoods_by_exon(sites: Sites, build: str) -> Floats:
    keys = sites.keys(coding_regions(build))
    in_cancer_gene = cancer_map(build).exon_at(keys, keys + 1, _NEAR_EXON_BP) >= 0
    in_any_gene = coding_map(build).exon_at(keys, keys + 1, _NEAR_EXON_BP) >= 0
    counts = sites.tally(np.select([in_cancer_gene, in_any_gene], [0, 1], 2), 3)
    counts[:, 0] = (counts[:, 0] - _DRIVERS).clip(min=0)
    return counts @ np.log10(_SITES_BY_KIND).T


def _likelihoods_by_chromosome(sites: Sites) -> Floats:
    """On any human build, chromosome 19 has 7% of the coding bases but 2% of all the bases."""
    kinds = [_regions_of(kind, _STAND_IN_BUILD) for kind in KINDS]
    shares = np.array([regions.contig_shares()[:_AUTOSOMES] for regions in kinds])
    chromosomes, _ = split_key(sites.keys(kinds[0]))
    rows = np.flatnonzero((chromosomes >= 0) & (chromosomes < _AUTOSOMES))
    counts = sites.where(rows).tally(chromosomes[rows], _AUTOSOMES)
    return counts @ np.log10(shares / shares.sum(axis=1, keepdims=True)).T


def _too_scattered_for_a_panel(sites: Sites, size_mb: Floats) -> Floats:
    """Minus log10 of the chance that so few pairs of a panel's variants share a window."""
    apart = sites.independent(_SAME_EVENT_BP)
    windows = [apart.group, apart.table["contig"].cat.codes, apart.table["start"] // _CLUSTER_BP]
    earlier_in_window = apart.table.groupby(windows).cumcount()
    sharing = np.bincount(apart.group, earlier_in_window, sites.count)
    counts = np.bincount(apart.group, minlength=sites.count)
    pairs = counts * (counts - 1) / 2
    window_count = _WINDOWS_PER_PANEL_MB * size_mb.clip(min=1)
    return excess(pairs - sharing, pairs, 1 - 1 / window_count) / np.log(10)


def _kinds_that_hold(bed: BedTargets, placement: Placement) -> list[bool]:
    """A BED may be laid over a wider assay, but not over a narrower one."""
    build = placement.build or bed.build
    coding_bp = bed.regions.intersection(coding_regions(build)).size_bp
    cancer_bp = bed.regions.intersection(_regions_of("cancer panel", build)).size_bp
    aims_at_exons = coding_bp >= _LEAST_CODING_SHARE * bed.regions.size_bp
    # On another assembly than the BED's, any variants lie like a genome's.
    may_be_genome = bool(placement.build) or not aims_at_exons
    return [may_be_genome, aims_at_exons, cancer_bp >= _LEAST_CANCER_SHARE * max(coding_bp, 1)]


def territory_coverage(sites: Sites, assay: Assay, size_mb: Floats) -> Floats:
    """The share of its territory that each group's counted sites keep to; 1 unless shown less."""
    coverage = np.full(sites.count, np.nan)
    sites = sites.where(np.flatnonzero(sites.table["is_counted"]))
    is_small = size_mb < LARGEST_PANEL_MB
    for rows in (is_small, ~is_small):
        if not rows.any():
            continue
        extent = _extent(sites.placement, assay, is_small=rows is is_small)
        if extent is None:
            continue
        regions, whole_mb = extent
        # Many tumours hit each gene of a list again and again, as they do a small panel's drivers.
        is_by_exon = sites.is_pooled and regions.size_mb >= LARGEST_PANEL_MB
        apart = sites.independent(SAME_EXON_BP if is_by_exon else _CLUSTER_BP)
        keys = apart.keys(regions)
        places = regions.bp_before(keys[keys >= 0]) / regions.size_bp
        bar = DECISIVE if sites.is_pooled else SUGGESTIVE
        covered = _share_beside_gaps(apart.group[keys >= 0], places, sites.count, bar)
        stated_share = 1 if whole_mb is None else (size_mb / whole_mb).clip(max=1)
        coverage[rows] = (covered / stated_share).clip(max=1)[rows]
    return coverage.round(3)


def _extent(
    placement: Placement, assay: Assay, *, is_small: bool
) -> tuple[Regions, float | None] | None:
    """Where the sites should be spread, and its size if a stated size may be a part of it."""
    build = placement.build
    if placement.targets is not None:
        regions = placement.targets.on(build)
        if regions is None:
            return None
        coding = regions.intersection(coding_regions(build)) if build else regions
        return coding if coding.size_bp >= _LEAST_CODING_SHARE * regions.size_bp else regions, None
    if placement.is_human:
        kind = "genome" if assay is Assay.GENOME else "cancer panel" if is_small else "exome"
        regions = _regions_of(kind, build or _STAND_IN_BUILD)
        return regions, regions.size_mb
    lengths = dict(placement.contig_lengths)
    if not any(lengths.values()):
        return None
    return Regions.of_contigs(lengths), DEFAULT_SIZE_MB.get(assay, DEFAULT_SIZE_MB[Assay.EXOME])


@cache
def _regions_of(kind: str, build: str) -> Regions:
    if kind == "genome":
        return Regions.of_contigs(chromosome_lengths(build))
    return coding_regions(build) if kind == "exome" else Regions.of_exons(cancer_map(build))


def _share_beside_gaps(groups: Indices, places: Floats, count: int, bar: float) -> Floats:
    """What is left of a ring beside stretches without a place, where chance would not leave them.

    Any k of the n stretches between uniform places add up to g only if at most k - 1 of n - 1
    places fall within g, and there are n choose k ways to pick them.
    """
    sizes = np.bincount(groups, minlength=count)
    firsts = np.cumsum(sizes) - sizes
    gaps_before = np.append(0, _gaps_longest_first(groups, places).cumsum())
    log_factorial = np.append(0, np.log(np.arange(1, max(sizes.max(), *_GAP_COUNTS) + 1)).cumsum())
    covered = np.ones(count)
    for longest in _GAP_COUNTS:
        rows = np.flatnonzero(sizes > 2 * longest)
        total = sizes[rows]
        rest = 1 - (gaps_before[firsts[rows] + longest] - gaps_before[firsts[rows]])
        ways = log_factorial[total] - log_factorial[longest] - log_factorial[total - longest]
        evidence = excess(total - longest, total - 1, rest) - ways - np.log(len(_GAP_COUNTS))
        usual_rest = 1 - longest / total * (1 + np.log(total / longest))
        shown = np.where(evidence >= bar, rest / usual_rest, 1)
        covered[rows] = np.minimum(covered[rows], shown)
    return covered


def _gaps_longest_first(groups: Indices, places: Floats) -> Floats:
    """Group by group, the stretches between neighbours on a ring of length 1."""
    groups, places = _sorted_within(groups, places)
    firsts = np.flatnonzero(np.diff(groups, prepend=-1))
    lasts = np.flatnonzero(np.diff(groups, append=-1))
    gaps = np.diff(places, append=0)
    gaps[lasts] = places[firsts] + 1 - places[lasts]
    return 1 - _sorted_within(groups, 1 - gaps)[1]


def _sorted_within(groups: Indices, fractions: Floats) -> tuple[Indices, Floats]:
    """Both by group, and within it by the fraction. One sort of keys is far faster than lexsort."""
    groups, steps = split_key(np.sort(interval_key(groups, fractions * _STEPS)))
    return groups, steps / _STEPS
