"""Repeat context, and a check of the REF alleles, from a reference FASTA."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from msiseq_py.genome.builds import contig_key
from msiseq_py.genome.fasta import Contig, Fasta
from msiseq_py.genome.intervals import bridged_spans
from msiseq_py.genome.microsatellites import RunSurvey
from msiseq_py.genome.repeat_definition import NO_BASE
from msiseq_py.runtime import ordered_map
from msiseq_py.stats.arrays import row_slices
from msiseq_py.variants.context.annotator import Annotator
from msiseq_py.variants.records import Records, Status

_ROWS_AT_ONCE = 1 << 15
_FLANK_BP = 64
"""Fetched on each side of a variant at first; few repeats are longer."""
_BRIDGED_BP = 600
"""Reading through a gap of this length takes as long as a second fetch."""


def annotate_from_reference(
    records: Records, fasta: Fasta, threads: int, survey: RunSurvey
) -> None:
    """Annotate the counted rows on the reference's contigs, and skip those that contradict it.

    `survey` sees its contigs on the way, as a FASTA without an index is read only once.
    """
    annotator = Annotator(records)
    counted = records.counted
    by_contig = records.contig.groups()
    wanted = by_contig.keys() | survey.contigs

    def batches() -> Iterator[tuple[Contig, np.ndarray]]:
        for contig in fasta.contigs(lambda name: contig_key(name) in wanted):
            survey.visit(contig)
            rows = by_contig.pop(contig_key(contig.name), np.zeros(0, np.intp))
            rows = rows[counted[rows]]
            rows = rows[np.argsort(records.start[rows], kind="stable")]
            for batch in row_slices(len(rows), _ROWS_AT_ONCE):
                yield contig, rows[batch]

    def annotate(batch: tuple[Contig, np.ndarray]) -> None:
        contig, rows = batch
        starts = records.start[rows].astype(np.int64)
        sequence = Excerpt(contig, starts - _FLANK_BP, starts + _FLANK_BP)
        fits = annotator.ref_matches(sequence, rows, starts) & (starts <= contig.length)
        records.status[rows[~fits]] = Status.REF_MISMATCH
        annotator.from_sequence(sequence, rows[fits], starts[fits])

    list(ordered_map(annotate, batches(), threads, share_memory=True))
    annotator.finish()


class Excerpt:
    """Stretches of a contig, fetched once and read many times. They may reach past its ends."""

    def __init__(self, contig: Contig, starts: np.ndarray, ends: np.ndarray) -> None:
        self._contig = contig
        starts, ends = bridged_spans(
            starts.clip(0, contig.length), ends.clip(0, contig.length), _BRIDGED_BP
        )
        bases = contig.fetch(starts.tolist(), ends.tolist())
        self._text = np.frombuffer(bases.upper(), np.uint8)
        self._starts = starts
        self._ends = ends
        self._shifts = np.cumsum(ends - starts) - ends

    def windows(self, starts: np.ndarray, width: int) -> np.ndarray:
        """`width` upper-case bases from each start, and `NO_BASE` for positions off the contig.

        What the excerpt lacks, as the far end of a long repeat, is fetched.
        """
        stretch = np.searchsorted(self._starts, starts, side="right") - 1
        is_held = (stretch >= 0) & (starts + width <= self._ends[stretch])
        places = starts + self._shifts[stretch]
        if is_held.all():
            return self._windows_at(places, width)
        bases = np.empty((len(starts), width), np.uint8)
        bases[is_held] = self._windows_at(places[is_held], width)
        lacking = starts[~is_held]
        further = Excerpt(self._contig, lacking, lacking + width)
        bases[~is_held] = further._bases_at(lacking[:, None] + np.arange(width))
        return bases

    def _windows_at(self, places: np.ndarray, width: int) -> np.ndarray:
        """numpy copies each window twice as fast as one item than as a row of bytes."""
        if not len(places):
            return np.empty((0, width), np.uint8)
        items = sliding_window_view(self._text, width).view(f"V{width}")[:, 0]
        return items[places].view(np.uint8).reshape(-1, width)

    def _bases_at(self, positions: np.ndarray) -> np.ndarray:
        exists = (positions >= 0) & (positions < self._contig.length)
        stretch = np.searchsorted(self._starts, positions[exists], side="right") - 1
        bases = np.full(positions.shape, NO_BASE, np.uint8)
        bases[exists] = self._text[positions[exists] + self._shifts[stretch]]
        return bases
