"""Tell GRCh37 from GRCh38, and both from any other genome, by positions alone."""

import math
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from msiseq_py.genome.builds import CHROMOSOME_BP
from msiseq_py.genome.coding import (
    CHROMOSOMES,
    MAPPED_BUILDS,
    SPLICE_SITE_BP,
    CodingMap,
    chromosome_codes,
    coding_map,
)
from msiseq_py.genome.intervals import interval_key
from msiseq_py.genome.panels import cancer_genes
from msiseq_py.stats.arrays import Floats, Indices
from msiseq_py.stats.factor import Factor

DECISIVE = math.log(10_000)
"""Minus the log of a p value. Enough to refuse a file, or withhold its calls."""

SUGGESTIVE = math.log(100)
"""Enough for what costs little if wrong. Chance reaches it less often, as the bounds are loose."""

_CODING_BY_CHANCE = 0.08
"""An exon of one build lies in an exon of the other 4% of the time, and twice that on the most
crowded chromosomes."""
_CANCER_GENE_BY_CHANCE = 0.005
"""The same for the bundled panels' genes, which hold a sixteenth of the coding bases."""
_BEYOND_DOUBT = 2 * DECISIVE
"""Enough to refuse a file of thousands of tumours for one of them."""
_LEAD = 4
"""The right build's exons hold at least this many times more positions than the other's."""

_PAST_THE_END = 3
"""So many positions past one build's chromosomes, and none past the other's, tell a genome's build.
A quarter of a per cent of either build lies past the other's ends, and as much of T2T past both."""
_MOST_PAST_THE_END = 0.05
_POSITIONS_OF_A_GENOME = 200

_INTERVALS_TRIED = 20_000

SAME_EXON_BP = 1000
"""Positions this close mostly lie in one exon, so that one says what all of them do."""


@cache
def cancer_map(build: str) -> CodingMap:
    """The exons of the genes that any bundled panel holds."""
    return coding_map(build).of_genes(cancer_genes())


def chromosome_lengths(build: str) -> dict[str, int]:
    return dict(zip(CHROMOSOMES, CHROMOSOME_BP[build], strict=True))


def builds_shown(
    groups: Indices, chromosomes: np.ndarray, positions: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each of `count` groups, the build that its positions show or "", and if decisively.

    Exons tell the build of a panel or an exome, and the chromosomes' ends that of a genome.
    Each position should be an independent one: see `distinct_places`.
    """
    rows = np.flatnonzero(chromosomes >= 0)
    # Searches are several times faster in order.
    rows = rows[np.argsort(interval_key(chromosomes[rows], positions[rows]))]
    groups = groups[rows]
    chromosomes = chromosomes[rows]
    positions = positions[rows]
    by_exons = _evidence_of_exons(groups, interval_key(chromosomes, positions), count)
    by_ends = _shown_by_ends(groups, chromosomes, positions, count)
    builds = np.select(
        [*(by_exons >= SUGGESTIVE), *by_ends], [*MAPPED_BUILDS, *MAPPED_BUILDS], default=""
    )
    return builds.astype(object), by_exons.max(axis=0) >= _BEYOND_DOUBT


def distinct_places(
    groups: Indices, chromosomes: np.ndarray, positions: np.ndarray, window_bp: int
) -> Indices:
    """The first row of each group in each window. Neighbours, as in a hotspot, tell nothing new."""
    contigs = int(chromosomes.max(initial=0)) + 2
    windows = interval_key(groups.astype(np.int64) * contigs + chromosomes, positions // window_bp)
    return np.sort(np.unique(windows, return_index=True)[1])


def build_of_intervals(contig: Factor[str], start: np.ndarray, end: np.ndarray) -> str:
    """The build of a BED of targets or repeats, or "" unless its positions leave no doubt."""
    step = max(1, len(start) // _INTERVALS_TRIED)
    chromosomes = chromosome_codes(contig.values)[contig.codes[::step]]
    middles = (start[::step].astype(np.int64) + end[::step]) // 2
    one_group = np.zeros(len(middles), np.intp)
    rows = distinct_places(one_group, chromosomes, middles, SAME_EXON_BP)
    builds, is_decisive = builds_shown(one_group[rows], chromosomes[rows], middles[rows], 1)
    return str(builds[0]) if is_decisive[0] or len(rows) >= _POSITIONS_OF_A_GENOME else ""


def _evidence_of_exons(groups: Indices, keys: np.ndarray, count: int) -> Floats:
    """Minus the log p-value, a row for each build. A position coding in both speaks for neither."""

    def tally(is_hit: np.ndarray) -> np.ndarray:
        return np.array([np.bincount(groups, row, count) for row in is_hit])

    def within(maps: list[CodingMap]) -> np.ndarray:
        return np.array([each.exon_at(keys, keys + 1, SPLICE_SITE_BP) >= 0 for each in maps])

    is_coding = within([coding_map(build) for build in MAPPED_BUILDS])
    in_cancer_gene = within([cancer_map(build) for build in MAPPED_BUILDS])
    tries = np.bincount(groups, ~is_coding.all(axis=0), count)
    coding = tally(is_coding & ~is_coding[::-1])
    in_cancer_genes = tally(in_cancer_gene & ~is_coding[::-1])
    evidence = np.maximum(
        excess(coding, tries, _CODING_BY_CHANCE),
        excess(in_cancer_genes, tries, _CANCER_GENE_BY_CHANCE),
    )
    return np.where(coding >= _LEAD * coding[::-1], evidence, 0.0)


def _shown_by_ends(
    groups: Indices, chromosomes: np.ndarray, positions: np.ndarray, count: int
) -> np.ndarray:
    """A row for each build: whether the positions fit in its chromosomes and not the other's."""
    lengths = np.array([CHROMOSOME_BP[build] for build in MAPPED_BUILDS])
    is_past = positions >= lengths[:, chromosomes]
    past = np.array([np.bincount(groups, row, count) for row in is_past])
    totals = np.bincount(groups, minlength=count)
    outgrows = (past >= _PAST_THE_END) & (past <= _MOST_PAST_THE_END * totals)
    return (past == 0) & outgrows[::-1] & (totals >= _POSITIONS_OF_A_GENOME)


def _times_log_ratio(count: ArrayLike, expected: ArrayLike) -> Floats:
    """`count * log(count / expected)`, which is 0 for a count of 0."""
    tiny = np.finfo(float).eps
    return np.asarray(count) * np.log(np.maximum(count, tiny) / np.maximum(expected, tiny))


def excess(hits: np.ndarray, tries: np.ndarray, chance: ArrayLike) -> Floats:
    """The significance of so many hits or more, by Chernoff's bound on the binomial tail.

    >>> excess(np.array([4, 0]), np.array([4, 4]), 0.1).round(1)  # 0.1 ** 4 is exp(-9.2).
    array([9.2, 0. ])
    """
    expected = tries * np.asarray(chance)
    significance = _times_log_ratio(hits, expected) + _times_log_ratio(
        tries - hits, tries - expected
    )
    return np.where(hits > expected, significance, 0.0)
