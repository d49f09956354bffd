"""Apply the files that give positions a meaning: a reference, a list of repeats, and targets."""

import logging
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from msiseq_py.errors import InputError, listing
from msiseq_py.genome.build_inference import build_of_intervals
from msiseq_py.genome.builds import build_of_lengths, contig_key
from msiseq_py.genome.coding import CHROMOSOMES, MAPPED_BUILDS, SPLICE_SITE_BP
from msiseq_py.genome.fasta import open_fasta
from msiseq_py.genome.intervals import interval_key, reach
from msiseq_py.genome.microsatellites import RunSurvey, barren_by_repeats, is_barren_by_catalogue
from msiseq_py.genome.targets import BedTargets, Targets
from msiseq_py.io.streams import Source
from msiseq_py.stats.arrays import Flags, row_slices
from msiseq_py.stats.factor import Factor
from msiseq_py.tables.delimited import Input
from msiseq_py.variants import checks
from msiseq_py.variants.context.listed import annotate_from_repeats, repeats_near
from msiseq_py.variants.context.reference import annotate_from_reference
from msiseq_py.variants.notes import Notes, all_notes, note_where
from msiseq_py.variants.placement import Placement, tumours_by_placement
from msiseq_py.variants.records import UNKNOWN, Records, Status, VariantFile

logger = logging.getLogger(__name__)


@dataclass
class PlacedRecords:
    """The records of a run, and each tumour's placement. The methods change both.

    The codes of `records.tumour` are places in `names` and in `placements`.
    """

    records: Records
    files: list[VariantFile]
    names: pd.Index
    placements: list[Placement]

    def apply_reference(self, reference: Source, threads: int) -> None:
        survey = RunSurvey(self._beds())
        with open_fasta(reference) as fasta:
            annotate_from_reference(self.records, fasta, threads, survey)
        source = fasta.file.name
        lengths = {contig_key(name): length for name, length in fasta.lengths.items()}
        self._check_build(build_of_lengths(lengths) or "", source)
        checks.check_reference(self.files, self.records, lengths, source)
        self._mark_barren(survey.barren())
        # The reference describes a genome of which nothing else is known.
        listed = tuple(lengths.items())
        self.placements = [
            each if each.is_human or each.contig_lengths else replace(each, contig_lengths=listed)
            for each in self.placements
        ]
        self.apply_targets(has_sequence=True)
        checks.check_contigs(self.records, lengths, source)

    def apply_repeats(self, repeats: Input) -> list[Notes]:
        """A list is not used for a tumour that it does not fit, whose indels it would miss."""
        listed, sample = repeats_near(
            repeats, self.records, [bed.intervals for bed in self._beds()]
        )
        own_build = build_of_intervals(sample.contig, sample.start, sample.end)
        build = self._check_build(own_build, listed.source)
        checks.check_intervals(self.files, build, listed.contig, listed.start, listed.source)
        checks.check_are_repeats(sample)
        fit = annotate_from_repeats(self.records, listed)
        checks.check_listed_bases(self.records, fit, listed.source)
        self._mark_barren(barren_by_repeats(self._beds(), listed))
        self.apply_targets(has_sequence=True)
        checks.check_contigs(self.records, listed.contig.values, listed.source)
        is_uncovered, misses_repeats = checks.misfits_of_list(self.records, fit, listed.source)
        misses_repeats &= [not own_build or each.build != own_build for each in self.placements]
        self.records.repeat_bp[(is_uncovered | misses_repeats)[self.records.tumour.codes]] = UNKNOWN
        return all_notes(
            note_where(
                is_uncovered, "the repeats cover little of its territory, and were not used"
            ),
            note_where(
                misses_repeats, "its indels miss the listed repeats, which may be of another build"
            ),
        )

    def apply_targets(self, *, has_sequence: bool = False) -> None:
        for bed in self._beds():
            build = self._check_build(bed.build, bed.name, bed)
            served = set(self.names[[each.targets is bed for each in self.placements]])
            files = [file for file in self.files if not served.isdisjoint(file.tumours)]
            contig = Factor.of(bed.intervals["contig"].to_numpy())
            checks.check_intervals(
                files, build, contig, bed.intervals["start"].to_numpy(), bed.name
            )
            if not has_sequence and build in MAPPED_BUILDS and is_barren_by_catalogue(bed, build):
                self._mark_barren({bed})
        aims = [Placement(targets=each.targets, build=each.build) for each in self.placements]
        for aim, tumours in tumours_by_placement(aims).items():
            if aim.targets is not None:
                is_served = np.isin(np.arange(len(aims)), tumours)[self.records.tumour.codes]
                _keep_to_targets(self.records, is_served, aim.targets, aim.build)

    def _beds(self) -> list[BedTargets]:
        targets = dict.fromkeys(each.targets for each in self.placements)
        return [each for each in targets if isinstance(each, BedTargets)]

    def _check_build(self, build: str, source: str, bed: BedTargets | None = None) -> str:
        """Hold a file to the tumours that it serves, and return their build if one is known."""
        builds = {
            placement.build or placement.other_build: name
            for placement, name in zip(self.placements, self.names, strict=True)
            if bed is None or placement.targets is bed
        }
        checks.check_same_build(builds, build, source)
        return max(builds, default="")

    def _mark_barren(self, beds: set[BedTargets]) -> None:
        self.placements = [
            replace(each, lacks_microsatellites=True) if each.targets in beds else each
            for each in self.placements
        ]


def _keep_to_targets(records: Records, is_served: Flags, targets: Targets, build: str) -> None:
    """A named panel counts its coding exons and their splice sites.

    How far laboratories report into the introns differs, and the homopolymers there would swell
    the indel count.
    """
    regions = targets.on(build)
    rows = np.flatnonzero(is_served & records.counted)
    if regions is None or not len(rows):
        return
    margin_bp = SPLICE_SITE_BP
    if isinstance(targets, BedTargets):
        margin_bp = 0
        _require_shared_contigs(targets, records.contig[rows].compact().values)
    codes = regions.codes(records.contig.values)
    kept = 0
    for batch in row_slices(len(rows)):
        some = rows[batch]
        ref_bp = records.change[some].map(lambda change: change.ref_bp, np.int64)
        spans = reach(records.start[some].astype(np.int64), ref_bp, records.slide_bp[some])
        starts, ends = (interval_key(codes[records.contig.codes[some]], side) for side in spans)
        is_inside = regions.touch(starts - margin_bp, ends + margin_bp)
        records.status[some[~is_inside]] = Status.OFF_TARGET
        kept += int(is_inside.sum())
    within = f"{kept:,} of {len(rows):,} variants lie within %s."
    if kept < len(rows) / 2:
        logger.warning(f"Only {within} Check that these are this assay's targets.", targets.name)
    else:
        logger.info(within, targets.name)


def _require_shared_contigs(bed: BedTargets, contigs: list[str]) -> None:
    own = bed.intervals["contig"].unique()
    # A few variants can all miss a small panel's chromosomes.
    are_chromosomes = not set(own).isdisjoint(CHROMOSOMES) and set(contigs) <= set(CHROMOSOMES)
    if set(own).isdisjoint(contigs) and not are_chromosomes:
        cause = f"its contigs ({listing(own)}) are not those of the variants ({listing(contigs)})"
        raise InputError(bed.name, cause, checks.SAME_BUILD)
