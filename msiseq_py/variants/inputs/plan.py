"""Which files to read, and what the user, a sample sheet or a study says of their tumours."""

import logging
import math
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from msiseq_py.errors import InputError, UsageError, listing
from msiseq_py.genome.panels import bundled_panel
from msiseq_py.genome.targets import GENE_LIST_PREFIX
from msiseq_py.io.sniffing import VARIANTS, content_of
from msiseq_py.io.streams import Source, note_input, source_name
from msiseq_py.tables.cbioportal.study import Study, is_study, read_study
from msiseq_py.tables.join import NO_MATCH, match_tumours
from msiseq_py.tables.sheets import Locator, read_samplesheet
from msiseq_py.variants.options import Reading

logger = logging.getLogger(__name__)


_ALWAYS_VARIANTS = re.compile(r"\.(vcf|bcf|maf)(\.(b?gz|bz2|xz|zip|7z|zst|xlsx?))?$", re.IGNORECASE)
"""Taken unseen, so that one which cannot be read stops the run and no tumour is lost."""
_NAMES_INTERVALS = re.compile(r"\.(bed|interval_list|txt|[ct]sv|xlsx)(\.gz)?$", re.IGNORECASE)
_BACKUP = re.compile(r"\.(bak|orig|tmp)(\.gz)?$|~$", re.IGNORECASE)
_COMPANION = re.compile(r"\.(bam|bai|cram|crai|f(ast)?[aq]|fai|tbi|csi|idx|md5)(\.gz)?$", re.I)
_HIDDEN = (".", "~$", "__MACOSX")


@dataclass
class Stated:
    """What is known of a tumour from outside its variant files.

    Attributes:
        panel: A panel's name, a BED's path or a list of genes, or empty.
        matched_normal: The user says that a normal was subtracted.
        files: The paths of its variant files.
    """

    panel: str = ""
    purity: float = math.nan
    matched_normal: bool = False
    files: tuple[str, ...] = ()


@dataclass
class PlannedInput:
    """A file to read.

    Attributes:
        name: What messages call it: its path, or a label.
        tumours: The names that the user gave to its variants.
        study_samples: The sequenced samples of the study that it belongs to.
    """

    source: Source
    name: str
    reading: Reading
    tumours: list[str] = field(default_factory=list)
    study_samples: Sequence[str] = ()


class Plan:
    """A file is read once, however often it is named, unless the column or the label differs.

    Attributes:
        listed: The tumours that get a row even if no file holds them.
        sheet_names: Those of all the sample sheet's rows, even if only some are read.
    """

    def __init__(self, sources: Sequence[Source], options: Reading) -> None:
        if options.label and len(options.label) != len(sources):
            raise UsageError(f"Give --label once for each of the {len(sources)} inputs.")
        if not sources and options.samplesheet is None:
            raise UsageError("Give at least one VCF or MAF, or --samplesheet.")
        self.listed: dict[str, Stated] = {}
        self.sheet_names: set[str] = set()
        self.is_batch = options.only is not None
        self._options = options
        self._inputs: dict[tuple[Path, str], PlannedInput] = {}
        self._in_sheet: set[Path] = set()
        self._folders: dict[str, list[str]] = {}
        self._studies: dict[str, Study] = {}
        if options.samplesheet is not None:
            self._add_sheet(options.samplesheet, sources)
        self._add_arguments(sources)
        self.inputs = list(self._inputs.values())
        for planned in self.inputs:
            note_input(planned.source)
            if self.is_batch and not planned.tumours:
                raise UsageError(f"With --keep-going, the sample sheet must list {planned.name!r}.")
            for sample in planned.study_samples:
                self.listed.setdefault(sample, Stated())

    def _add_sheet(self, sheet: Source, arguments: Sequence[Source]) -> None:
        locator = Locator(sheet, [os.fspath(each) for each in arguments])
        for row in read_samplesheet(sheet):
            self.sheet_names.add(row.tumour)
            panel_file = locator.find(row.panel) if row.panel else None
            path = locator.find(row.path) if row.path else None
            for found in filter(None, (panel_file, path)):
                note_input(found)
                self._in_sheet.add(Path(found).resolve())
            if self._options.only is not None and row.tumour not in self._options.only:
                continue
            is_bed = panel_file is not None and not Path(panel_file).is_dir()
            self.listed[row.tumour] = Stated(
                panel=str(panel_file) if is_bed else row.panel,
                purity=math.nan if row.purity is None else row.purity,
            )
            lacks_bed = panel_file is None and _NAMES_INTERVALS.search(row.panel)
            if lacks_bed or (row.path and path is None):
                cause = f"there is no file {listing([row.panel if lacks_bed else row.path])}"
                raise InputError(sheet, cause, "Give its path from the sheet's folder", row.line)
            if path is not None:
                self._add_row(path, row.tumour, row.tumor_column)

    def _add_row(self, path: str, tumour: str, column: str) -> None:
        reading = replace(self._options, tumor_column=(column,)) if column else self._options
        for file in self._files_in(path) if Path(path).is_dir() else [path]:
            key = Path(file).resolve(), column
            self._in_sheet.add(key[0])
            self._inputs.setdefault(key, PlannedInput(file, file, reading)).tumours.append(tumour)

    def _add_arguments(self, sources: Sequence[Source]) -> None:
        sample = self._options.sample
        if sample is not None:
            self.listed[sample] = Stated()
        for source, label in zip(sources, self._options.label or [""] * len(sources), strict=True):
            given = os.fspath(source)
            if label and Path(given).is_dir():
                raise UsageError(f"--label names a file, and {given!r} is a folder.")
            files: Sequence[Source] = self._files_in(given) if Path(given).is_dir() else [source]
            for file in files:
                if (path := Path(file).resolve()) not in self._in_sheet:
                    planned = PlannedInput(file, label or source_name(file), self._options)
                    self._inputs.setdefault((path, label), planned)
                    if sample is not None:
                        planned.tumours.append(sample)
                    elif given in self._studies:
                        planned.study_samples = self._studies[given].sequenced

    def _files_in(self, folder: str) -> list[str]:
        if folder not in self._folders and is_study(folder):
            self._studies[folder] = read_study(folder)
            self._folders[folder] = list(map(str, self._studies[folder].mutation_files))
        elif folder not in self._folders:
            self._folders[folder] = variant_files_in(folder)
        return self._folders[folder]

    def add_from_studies(self, tumours: dict[str, Stated]) -> None:
        """Fill in each tumour's panel and purity, where no sample sheet did."""
        for study in self._studies.values():
            samples = list(dict.fromkeys([*study.sequenced, *study.panels, *study.purities]))
            places = match_tumours(tumours, samples, "the study", tcga_barcodes=True)
            files = set(map(str, study.mutation_files))
            gene_lists = {
                name: GENE_LIST_PREFIX + " ".join(genes)
                for name, genes in study.genes.items()
                if bundled_panel(name) is None
            }
            for stated, at in zip(tumours.values(), places.tolist(), strict=True):
                if at == NO_MATCH and files.isdisjoint(stated.files):
                    continue
                sample = "" if at == NO_MATCH else samples[at]
                panel = study.panels.get(sample, study.common_panel)
                stated.panel = stated.panel or gene_lists.get(panel, panel)
                if math.isnan(stated.purity):
                    stated.purity = study.purities.get(sample, math.nan)


def variant_files_in(folder: str) -> list[str]:
    """Those of all its subfolders too, in order of their paths. A warning names the others."""
    found: list[str] = []
    skipped: list[str] = []
    seen = set()
    for parent, subfolders, names in os.walk(folder, onerror=_refuse, followlinks=True):
        if (place := Path(parent).resolve()) in seen:  # Links can form a loop.
            subfolders.clear()
            continue
        seen.add(place)
        subfolders[:] = [name for name in sorted(subfolders) if not name.startswith(_HIDDEN)]
        for name in sorted(names):
            path = Path(parent, name)
            if _ALWAYS_VARIANTS.search(name) and not name.startswith(_HIDDEN):
                found.append(str(path))
            elif not name.startswith(_HIDDEN) and not _COMPANION.search(name):
                is_read = (
                    path.is_file() and not _BACKUP.search(name) and content_of(path) == VARIANTS
                )
                (found if is_read else skipped).append(str(path))
    if skipped:
        names = [os.path.relpath(path, folder) for path in skipped]
        logger.warning("%s: skipped %s, as no variant files.", folder, listing(names, len(names)))
    if not found:
        raise InputError(folder, "the folder holds no VCF, MAF or kit's report", "Check the path")
    return found


def _refuse(error: OSError) -> None:
    raise InputError(error.filename, str(error.strerror).lower(), "Check its permissions")
