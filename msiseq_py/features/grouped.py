"""The columns of a variant table that the specimen's rules read, and sums over each tumour."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from msiseq_py.columns import SAMPLE, SUBSTITUTION_COUNTS
from msiseq_py.genome.alleles import DELETION, INDELS, INSERTION, SNV
from msiseq_py.stats.arrays import Flags, Floats, count_codes

_USUAL_DEPTH = 100


@dataclass(frozen=True)
class Variants:
    """Masks have an entry for each row of `table`, and sums one for each tumour."""

    table: pd.DataFrame

    @cached_property
    def tumour(self) -> np.ndarray:
        return self.table[SAMPLE].cat.codes.to_numpy()

    @cached_property
    def tumour_count(self) -> int:
        return len(self.table[SAMPLE].cat.categories)

    @cached_property
    def vaf(self) -> np.ndarray:
        return self.table["vaf"].to_numpy()

    def depth(self, rows: np.ndarray | slice) -> np.ndarray:
        """For the sampling error of a VAF, so a usual one where the input gives none."""
        stated = self.table["depth"].to_numpy()[rows]
        return np.where(np.isnan(stated), _USUAL_DEPTH, stated).clip(1)

    @property
    def is_snv(self) -> Flags:
        return self._is_in("kind", [SNV])

    @property
    def is_indel(self) -> Flags:
        return self._is_in("kind", INDELS)

    @property
    def is_plain_indel(self) -> Flags:
        """Without the complex changes, which a filter of indels often lets through."""
        return self._is_in("kind", [DELETION, INSERTION])

    def has_class(self, *classes: str) -> Flags:
        return self._is_in("change_class", classes)

    def has_status(self, *statuses: str) -> Flags:
        return self._is_in("status", statuses)

    def _is_in(self, column: str, values: Sequence[str]) -> Flags:
        cells = self.table[column].cat
        codes = cells.codes.to_numpy()
        found = np.zeros(len(codes), bool)
        for code in np.flatnonzero(cells.categories.isin(values)).tolist():
            found |= codes == code  # A few comparisons of bytes are quicker than one look-up.
        return found

    def count(self, rows: Flags) -> np.ndarray:
        if self.tumour_count == 1:  # One genome has millions of rows.
            return np.array([np.count_nonzero(rows)])
        return count_codes(self.tumour[rows], self.tumour_count)

    def tally(self, rows: Flags, codes: np.ndarray, width: int) -> np.ndarray:
        """How many marked rows of each tumour have each of `width` codes."""
        cells = codes[rows]
        if self.tumour_count > 1:
            cells = self.tumour[rows].astype(np.int64) * width + cells
        shape = (self.tumour_count, width)
        return count_codes(cells, math.prod(shape)).reshape(shape)

    def spectrum(self, rows: Flags) -> np.ndarray:
        """A row a tumour, with its marked substitutions in the order of `SUBSTITUTION_COUNTS`."""
        codes = self._substitution_class
        return self.tally(rows & (codes >= 0), codes, len(SUBSTITUTION_COUNTS))

    @cached_property
    def _substitution_class(self) -> np.ndarray:
        classes = self.table["change_class"].cat
        places = pd.Index(SUBSTITUTION_COUNTS).get_indexer(classes.categories).astype(np.int8)
        return places.take(classes.codes.to_numpy())

    def vaf_quantiles(
        self, rows: Flags, levels: Sequence[float], *, nearest: bool = False
    ) -> Floats:
        """A row a tumour and a column a level; NaN where no marked variant has a VAF.

        With `nearest`, each is one variant's VAF, and not one between two.
        """
        measured = rows & ~np.isnan(self.vaf)
        ordered = self.vaf[measured]
        ordered /= 2
        if self.tumour_count > 1:
            # Half a VAF is below 1, so one sort orders the variants by tumour and then by VAF.
            ordered = np.add(ordered, self.tumour[measured], dtype=float)
        ordered.sort()
        sizes = self.count(measured)
        tumours = np.flatnonzero(sizes)
        first = (np.cumsum(sizes) - sizes)[tumours, None]
        rank = (sizes[tumours, None] - 1) * np.asarray(levels)
        place = first + (rank.round() if nearest else rank)
        below = ordered[np.floor(place).astype(int)].astype(float)
        above = ordered[np.ceil(place).astype(int)].astype(float)
        quantiles = np.full((self.tumour_count, len(levels)), np.nan)
        quantiles[tumours] = 2 * (below + (above - below) * (place % 1) - tumours[:, None])
        return quantiles.round(6)

    def median_vaf(self, rows: Flags) -> Floats:
        return self.vaf_quantiles(rows, [0.5])[:, 0]
