"""What the user says was sequenced."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from msiseq_py.columns import DEFAULT_SIZE_MB, SAMPLE, Assay
from msiseq_py.errors import UsageError, listing
from msiseq_py.genome.panels import bundled_panel
from msiseq_py.genome.targets import assay_named
from msiseq_py.io.streams import note_input
from msiseq_py.tables.delimited import Input, table_error
from msiseq_py.tables.fields import MAX_SIZE_MB, PANEL, SIZE
from msiseq_py.tables.join import match_tumours, name_key
from msiseq_py.tables.layout import is_summary_label
from msiseq_py.tables.sheets import FILE, Locator, Sheet, SheetLike, read_sheet

logger = logging.getLogger(__name__)


Panels = SheetLike
"""Each tumour's panel: a table, or panels by name."""


@dataclass(frozen=True)
class _SizesInSheet:
    """A patient sheet's sizes. Unlike a table of lengths, it may lack a tumour, and adds none."""

    sheet: Sheet
    otherwise_mb: float | None


Lengths = SheetLike | _SizesInSheet
"""Each tumour's size in Mb: a table, or sizes by name."""


@dataclass(frozen=True, kw_only=True)
class Territory:
    """The assay and its extent. Options that contradict each other are refused at once.

    Attributes:
        assay: `exome` (38 Mb), `genome` (2,860 Mb) or `panel`.
        size_mb: The territory of every tumour, in place of the assay's or the targets' size.
        lengths: Each tumour's own territory: `Tumor_Sample_Barcode` and `Sequence_Length` in Mb.
            A tumour that is listed here gets a row even if it has no variant.
        targets: A BED outside which variants do not count.
        panel: The name of a bundled panel, outside whose coding exons variants do not count.
        panels: Each tumour's own bundled name or BED: `Tumor_Sample_Barcode` and `panel`. It
            comes before a sample sheet's or a study's, and those before `panel` and `targets`.
    """

    assay: str
    size_mb: float | None = None
    lengths: Lengths | None = None
    targets: Input | None = None
    panel: str | None = None
    panels: Panels | None = None

    def __post_init__(self) -> None:
        if self.assay not in Assay.__members__.values():
            raise UsageError(f"--assay is one of {listing(Assay)}.")
        if self.size_mb is not None and not 0 < self.size_mb <= MAX_SIZE_MB:
            raise UsageError(f"--size-mb is a size in Mb, above 0 and at most {MAX_SIZE_MB:,}.")
        if self.size_mb is not None and self.lengths is not None:
            raise UsageError("Give --size-mb or --lengths, not both.")
        if self.panel is not None and self.assay != Assay.PANEL:
            raise UsageError(f"--panel goes with --assay panel, not {self.assay}.")

    @property
    def gives_a_size(self) -> bool:
        """If not, the inputs must: a sample sheet or a study can name each tumour's panel."""
        extents = self.size_mb, self.lengths, self.targets, self.panel, self.panels
        return self.assay in DEFAULT_SIZE_MB or any(each is not None for each in extents)

    def with_sheet(self, sheet: Sheet) -> "Territory":
        """With a patient sheet's panels and sizes, where no table of their own gives them."""
        territory = self
        # A sample sheet's panels are read with its files.
        if PANEL in sheet.columns and FILE not in sheet.columns and self.panels is None:
            territory = replace(territory, panels=sheet)
        if SIZE in sheet.columns and self.lengths is None:
            territory = replace(territory, size_mb=None, lengths=_SizesInSheet(sheet, self.size_mb))
        return territory

    def own_sizes(self, tumours: Collection[str] = ()) -> pd.Series | None:
        """`lengths` in Mb by tumour, or NaN. `tumours` are those that the variants name."""
        if self.lengths is None:
            return None
        if not isinstance(self.lengths, _SizesInSheet):
            return _listed_sizes(read_sheet(self.lengths, needs=SIZE), tumours)
        sheet = self.lengths.sheet
        places = match_tumours(tumours, sheet.tumours, str(sheet))
        sizes = sheet.by_tumour(SIZE).reset_index(drop=True).reindex(places).set_axis(list(tumours))
        return sizes.astype(float).fillna(self.lengths.otherwise_mb or np.nan)


def _listed_sizes(sheet: Sheet, tumours: Collection[str]) -> pd.Series:
    """`Total` is a tumour only if it is among `tumours`."""
    known = set(map(name_key, tumours))
    if totals := [
        name for name in sheet.tumours if is_summary_label(name) and name_key(name) not in known
    ]:
        logger.warning("%s: left out the row %s, as a summary.", sheet, listing(totals))
        sheet = replace(sheet, table=sheet.table[~sheet.table[SAMPLE].isin(totals)])
    if len(unsized := sheet.table[SAMPLE][sheet.by_row(SIZE).isna()]):
        cause = f"the length of {listing(unsized.iloc[:1])} is missing"
        remedy = "Give the sequenced territory in Mb, above 0"
        raise table_error(sheet.table, cause, remedy, unsized.index[0])
    return sheet.by_tumour(SIZE).astype(float)


def read_panels(panels: Panels) -> pd.Series:
    """By tumour, a bundled name, a BED's path, or "" where the cell is empty."""
    sheet = read_sheet(panels, needs=PANEL)
    locator = Locator(sheet)
    meanings: dict[str, str] = {}
    for line, written in sheet.by_row(PANEL).dropna().drop_duplicates().items():
        meaning = bundled_panel(written) or assay_named(written) or locator.find(written)
        if not meaning:
            cause = f"{listing([written])} is neither a bundled panel nor a file"
            raise table_error(sheet.table, cause, "Use a name of --panel, or give the BED", line)
        note_input(meaning)
        meanings[written] = meaning
    return sheet.by_tumour(PANEL).map(meanings).astype("str").fillna("")
