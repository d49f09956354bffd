"""The first step of a call: what was sequenced for each tumour."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from msiseq_py.columns import DEFAULT_SIZE_MB, SAMPLE, Assay
from msiseq_py.errors import InputError, listing
from msiseq_py.features.territory_fit import Sites, territory_coverage, territory_mismatch
from msiseq_py.genome.coding import MAPPED_BUILDS, SPLICE_SITE_BP, coding_map
from msiseq_py.genome.intervals import interval_key
from msiseq_py.genome.panels import PANEL_NAMES
from msiseq_py.genome.targets import BedTargets, GeneTargets, Targets, assay_named, coding_regions
from msiseq_py.genome.territory import Territory
from msiseq_py.stats.arrays import Flags, Floats, Indices, row_slices
from msiseq_py.tables.join import NO_MATCH, match_tumours, unmatched_others
from msiseq_py.variants import CallSet
from msiseq_py.variants.placement import Placement, even_sample, tumours_by_placement

_SMALLEST_WHOLE_MB: dict[str, float] = {Assay.EXOME: 25.0, Assay.GENOME: 2000.0}
"""A stated size from which the assay is taken to hold all the coding exons."""


@dataclass(frozen=True, kw_only=True)
class Sequenced:
    """Each tumour's territory. The arrays follow the rows of `call_set.tumours`.

    Attributes:
        call_set: With a row for every tumour that the territory lists.
        territory: A name that is equal for equal targets, whatever their file is called.
        size_mb: NaN where nothing gives it.
        build: `GRCh37`, `GRCh38` or "".
        is_coding: For each row of `call_set.variants`, whether it touches a coding exon or a
            splice site. False where the build is "".
        coding_mb: The coding bases in the territory; NaN without a build, or with only the size
            of a panel or of a part.
        is_whole: An exome or a genome without targets.
        fit: The gates' metrics of the territory, and `looks_like`.
    """

    call_set: CallSet
    assay: Assay
    territory: np.ndarray
    size_mb: Floats
    build: np.ndarray
    is_coding: Flags
    coding_mb: Floats
    is_whole: Flags
    fit: pd.DataFrame

    @property
    def genome(self) -> list[str]:
        """Each tumour's build, mapped or not; "" if it is unknown."""
        return [each.build or each.other_build for each in _placements(self.call_set)]

    def take(self, call_set: CallSet, tumours: Indices, variants: Indices) -> "Sequenced":
        """The same findings for `call_set`, whose rows are these (maybe repeated) rows of ours."""
        return replace(
            self,
            call_set=call_set,
            territory=self.territory[tumours],
            size_mb=self.size_mb[tumours],
            build=self.build[tumours],
            is_coding=self.is_coding[variants],
            coding_mb=self.coding_mb[tumours],
            is_whole=self.is_whole[tumours],
            fit=self.fit.iloc[tumours].set_axis(call_set.tumours.index),
        )

    def pooled_fit(self, pools: Indices) -> pd.DataFrame:
        """As `fit`, from the sites of all the tumours that share a pool and a territory."""
        return _territory_fit(self.call_set, self.assay, self.size_mb, pools)

    def covers(self, gene: str, codons: range | None = None) -> Floats:
        """For each tumour, the share of a gene's coding bases in its territory; NaN if unknown.

        `codons`, counted from 1, narrow that to a part of the gene.
        """
        shares = np.where(self.is_whole, 1.0, np.nan)
        for placement, rows in tumours_by_placement(_placements(self.call_set)).items():
            targets = placement.targets
            if isinstance(targets, GeneTargets):
                shares[rows] = gene in targets.genes
            elif targets is not None and (build := placement.build or targets.build):
                starts, ends = coding_map(build).spans_of_codons(gene, codons)
                if len(starts):
                    held_bp = targets.regions.bp_within(starts, ends).sum()
                    shares[rows] = held_bp / (ends - starts).sum()
        return shares


def what_was_sequenced(call_set: CallSet, territory: Territory) -> Sequenced:
    """Give each tumour its size, and hold what was stated against the positions of its variants."""
    call_set, stated_mb = _stated_sizes(call_set, territory)
    placements = _placements(call_set)
    assays = _assays(call_set, Assay(territory.assay))
    size_mb = np.where(np.isnan(stated_mb), _usual_sizes(placements, assays), stated_mb)
    build = np.array([each.build for each in placements], object)
    has_targets = np.array([each.targets is not None for each in placements], bool)
    is_whole = ~has_targets & (size_mb >= assays.map(_SMALLEST_WHOLE_MB).to_numpy(float))
    return Sequenced(
        call_set=call_set,
        assay=Assay(territory.assay),
        territory=_territory_names(placements, assays, size_mb, is_whole),
        size_mb=size_mb,
        build=build,
        is_coding=_is_coding(call_set.variants, build),
        coding_mb=_coding_sizes(placements, is_whole),
        is_whole=is_whole,
        fit=_territory_fit(call_set, Assay(territory.assay), size_mb, np.arange(len(size_mb))),
    )


def _assays(call_set: CallSet, usual: Assay) -> pd.Series:
    """A column of panels may say of a tumour that it is an exome or a genome."""
    panels = call_set.tumours["panel"]
    return panels.map({each: assay_named(each) or usual for each in panels.unique()})


def _placements(call_set: CallSet) -> list[Placement]:
    """Tumours that were added after reading have none of their own."""
    unplaced = Placement()
    stored = call_set.tumours.get("placement", [None] * len(call_set.tumours))
    return [each if isinstance(each, Placement) else unplaced for each in stored]


def _stated_sizes(call_set: CallSet, territory: Territory) -> tuple[CallSet, Floats]:
    """The call set with the tumours that only `lengths` lists, and each one's size or NaN."""
    sizes = territory.own_sizes(call_set.tumours.index)
    if sizes is None:
        return call_set, np.full(len(call_set.tumours), territory.size_mb or np.nan)
    source = sizes.attrs["source"]
    names = call_set.tumours.index
    places = match_tumours(names, sizes.index, source)
    if len(unlisted := names[places == NO_MATCH]):
        cause = f"it has no length for {listing(unlisted)}"
        raise InputError(source, cause, "List every tumour, under the same name")
    spare = unmatched_others(sizes.index.tolist(), places)
    return call_set.with_tumours(sizes.index[spare]), sizes.to_numpy()[np.append(places, spare)]


def _usual_sizes(placements: list[Placement], assays: pd.Series) -> Floats:
    """The size of each tumour's targets, else of its assay."""
    size_mb = np.array(assays.map(DEFAULT_SIZE_MB), float)
    for placement, rows in tumours_by_placement(placements).items():
        if placement.targets is not None:
            size_mb[rows] = placement.targets.size_mb(placement.build)
    return size_mb


def _territory_names(
    placements: list[Placement], assays: pd.Series, size_mb: Floats, is_whole: Flags
) -> np.ndarray:
    sized = [f"{assay} of {size:.3g} Mb" for assay, size in zip(assays, size_mb, strict=True)]
    names = np.where(is_whole, assays.astype(str).to_numpy(object), np.array(sized, object))
    for placement, rows in tumours_by_placement(placements).items():
        if placement.targets is not None:
            names[rows] = _name_of(placement.targets)
    return np.where(np.isnan(size_mb), "", names)


def _name_of(targets: Targets) -> str:
    if isinstance(targets, BedTargets):
        regions = targets.regions
        content = np.append(regions.starts, regions.ends).astype("<i8").tobytes()
        return f"BED of {regions.size_mb:.3g} Mb ({hashlib.sha256(content).hexdigest()[:8]})"
    if targets.name in PANEL_NAMES:
        return targets.name
    content = " ".join(sorted(targets.genes)).encode()
    return f"{len(targets.genes)} genes ({hashlib.sha256(content).hexdigest()[:8]})"


def _territory_fit(
    call_set: CallSet, usual: Assay, size_mb: Floats, pools: Indices
) -> pd.DataFrame:
    mismatch = np.full(len(size_mb), np.nan)
    coverage = np.full(len(size_mb), np.nan)
    looks_like = np.full(len(size_mb), "", object)
    for rows, assay, sites in _sites_by_territory(call_set, usual, size_mb):
        pool, names = pd.factorize(pools[rows])
        pooled = replace(
            sites, group=pool[sites.group], count=len(names), is_pooled=len(names) < len(rows)
        )
        pool_mb = np.bincount(pool, size_mb[rows]) / np.bincount(pool)
        odds, kinds = territory_mismatch(pooled, pool_mb)
        mismatch[rows] = odds[pool]
        looks_like[rows] = kinds[pool]
        coverage[rows] = territory_coverage(pooled, assay, pool_mb)[pool]
    has_microsatellites = [
        float(not each.lacks_microsatellites) if isinstance(each.targets, BedTargets) else np.nan
        for each in _placements(call_set)
    ]
    metrics = {
        "territory_mismatch": mismatch,
        "looks_like": looks_like,
        "territory_coverage": coverage,
        "microsatellites_in_targets": has_microsatellites,
    }
    return pd.DataFrame(metrics, call_set.tumours.index)


def _sites_by_territory(
    call_set: CallSet, usual: Assay, size_mb: Floats
) -> Iterator[tuple[Indices, Assay, Sites]]:
    """The tumours with variants and a size, in groups of one assay and placement."""
    variants = call_set.variants
    tumour = variants[SAMPLE].cat.codes.to_numpy()
    rows = even_sample(tumour, variants["status"].isin(["counted", "off_target"]).to_numpy())
    rows = rows[~np.isnan(size_mb)[tumour[rows]]]
    # In order of position, searches in the map are several times faster.
    contigs = variants["contig"].cat.codes.to_numpy()[rows]
    rows = rows[np.argsort(interval_key(contigs, variants["start"].to_numpy()[rows]), stable=True)]
    stated = list(zip(_assays(call_set, usual), _placements(call_set), strict=True))
    numbers = {pair: number for number, pair in enumerate(dict.fromkeys(stated))}
    territory = np.array([numbers[pair] for pair in stated], np.intp)[tumour[rows]]
    for _, own in pd.Series(rows).groupby(territory):
        tumours, group = np.unique(tumour[own].astype(np.intp), return_inverse=True)
        assay, placement = stated[tumours[0]]
        table = variants[["contig", "start", "status"]].iloc[own].reset_index(drop=True)
        table = table.assign(is_counted=table["status"] == "counted")
        sites = Sites(table=table, group=group, count=len(tumours), placement=placement)
        yield tumours, Assay(assay), sites


def _is_coding(variants: pd.DataFrame, build: np.ndarray) -> Flags:
    is_coding = np.zeros(len(variants), bool)
    tumour = variants[SAMPLE].cat.codes.to_numpy()
    places = variants[["contig", "start", "end", "slide_bp"]]
    for name in set(build).intersection(MAPPED_BUILDS):
        is_on_build = (build == name)[tumour]
        for rows in row_slices(len(variants)):
            exons = coding_map(name).locate(places.iloc[rows], SPLICE_SITE_BP)
            is_coding[rows] |= is_on_build[rows] & (exons >= 0)
    return is_coding


def _coding_sizes(placements: list[Placement], is_whole: Flags) -> Floats:
    coding_mb = np.full(len(placements), np.nan)
    for placement, rows in tumours_by_placement(placements).items():
        if not placement.build:
            continue
        coding = coding_regions(placement.build)
        if regions := placement.targets and placement.targets.on(placement.build):
            coding_mb[rows] = regions.intersection(coding).size_mb
        else:
            coding_mb[rows[is_whole[rows]]] = coding.size_mb
    return coding_mb
