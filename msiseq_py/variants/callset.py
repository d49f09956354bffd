"""The one variant table that every format becomes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from msiseq_py.columns import SAMPLE, Context
from msiseq_py.genome.alleles import DELETION, INSERTION, change_class, repeat_unit
from msiseq_py.stats.factor import Factor
from msiseq_py.variants.consequences import CLINVAR_CLASSES
from msiseq_py.variants.inputs.plan import Stated
from msiseq_py.variants.notes import Note
from msiseq_py.variants.records import (
    FLANK_TOO_SHORT,
    STATUS_NAMES,
    UNKNOWN,
    Records,
    TumourInFile,
    VariantFile,
)

_MAX_FILES_AS_HALVES = 4
"""Two callers' pairs. Among more files an empty one is a shard, not a missing half."""
_TUMOUR_COLUMNS = {
    **dict.fromkeys(["tumor_only", "splits_types", "matched_normal"], "bool"),
    **dict.fromkeys(["context", "panel", "vendor_msi", "vendor_msi_detail"], "str"),
    **{"absent_records": "int", "purity": "float", "notes": "object", "files": "object"},
}


@dataclass(frozen=True)
class CallSet:
    """Variants and their tumours, as `read_variants` returns them.

    Attributes:
        variants: A row for each tumour and alternative allele; docs/python.md has the columns.
        tumours: A row for each tumour, even one with no variant, indexed by name.
        targets: The merged target intervals, if the variants were kept to some.
    """

    variants: pd.DataFrame
    tumours: pd.DataFrame
    targets: pd.DataFrame | None

    @staticmethod
    def empty() -> "CallSet":
        variants = variant_table(Records.empty(), annotations=False)
        return CallSet(variants, tumour_table([], {}, Context.NONE), None)

    @property
    def counted(self) -> pd.DataFrame:
        """The variants that count."""
        return self.variants[self.variants["status"] == "counted"]

    def with_tumours(self, names: Iterable[str]) -> "CallSet":
        """The same variants, and a row for those of `names` that have none."""
        added = [name for name in names if name not in self.tumours.index]
        if not added:
            return self
        tumours = pd.concat(
            [self.tumours, tumour_table([], {name: Stated() for name in added}, Context.INPUT)]
        )
        variants = self.variants.assign(**{SAMPLE: self.variants[SAMPLE].cat.add_categories(added)})
        return CallSet(variants, tumours, self.targets)

    def evidence(self) -> pd.DataFrame:
        """Each variant with its repeat annotation and whether it counted, one-based as in a MAF."""
        variants = self.variants
        is_insertion = variants["kind"] == INSERTION
        ref, alt = (Factor.of_categorical(variants[name]) for name in ("ref", "alt"))
        unit = ref.combine(alt).recode(lambda pair: "" if all(pair) else repeat_unit("".join(pair)))
        unit_bp = unit.map(len, int)
        is_measured = (variants["repeat_bp"] > 1) & variants["kind"].isin([DELETION, INSERTION])
        return pd.DataFrame(
            {
                SAMPLE: variants[SAMPLE],
                "file": variants["file"],
                "line": variants["line"],
                "Chromosome": variants["contig"],
                "Start_Position": variants["start"].where(is_insertion, variants["start"] + 1),
                "End_Position": variants["end"].mask(is_insertion, variants["end"] + 1),
                "ref": ref.recode(lambda allele: allele or "-").categorical(),
                "alt": alt.recode(lambda allele: allele or "-").categorical(),
                "kind": variants["kind"],
                "vaf": variants["vaf"],
                "depth": variants["depth"],
                "in_repeat": _repeat_verdicts(variants["repeat_bp"].to_numpy()),
                "repeat_unit": pd.Series(unit.categorical(), variants.index).where(is_measured),
                "repeat_copies": (variants["repeat_bp"] // unit_bp.clip(1)).where(is_measured),
                "counted": pd.Categorical.from_codes(
                    (variants["status"] == "counted").astype(np.int8), pd.Index(["No", "Yes"])
                ),
                "status": variants["status"],
            }
        )


def _repeat_verdicts(repeat_bp: np.ndarray) -> pd.Categorical:
    verdicts = {
        "": repeat_bp == UNKNOWN,
        "No": repeat_bp == 0,
        "Yes": repeat_bp > 0,
        "flank_too_short": repeat_bp == FLANK_TOO_SHORT,
    }
    codes = np.select(list(verdicts.values()), list(range(len(verdicts))))
    return Factor(codes, list(verdicts)).categorical()


def variant_table(records: Records, *, annotations: bool) -> pd.DataFrame:
    change = records.change
    columns = {
        SAMPLE: records.tumour.categorical(),
        "contig": records.contig.categorical(),
        "start": records.start,
        "end": records.start + change.map(lambda each: each.ref_bp, np.int32),
        "ref": change.recode(lambda each: each.ref).categorical(),
        "alt": change.recode(lambda each: each.alt).categorical(),
        "kind": change.recode(lambda each: each.kind).categorical(),
        "change_class": change.recode(change_class).categorical(),
        "status": Factor(records.status.view(np.int8), STATUS_NAMES).categorical(),
        "vaf": records.vaf,
        "depth": records.depth,
        "looks_inherited": records.looks_inherited,
        "stated_germline": records.stated_germline,
        "stated_somatic": records.stated_somatic,
        "phase_set": _phase_sets(records),
        "clinvar": Factor(records.clinvar, CLINVAR_CLASSES).categorical(),
        "population_af": records.population_af,
        "protein_effect": records.protein_effect,
        "in_repeat": pd.arrays.BooleanArray(records.repeat_bp > 0, records.repeat_bp < 0),
        "repeat_bp": records.repeat_bp,
        "slide_bp": records.slide_bp,
        "file": records.file.categorical(),
        "line": records.line,
        "opens_record": records.opens_record,
    }
    if annotations:
        columns["gene"] = records.annotation.recode(lambda each: each[0]).categorical()
        columns["consequence"] = records.annotation.recode(lambda each: each[1]).categorical()
        columns["cadd"] = records.annotation.map(lambda each: each[2], float)
        columns["other_genes"] = records.annotation.recode(lambda each: each[3]).categorical()
    return pd.DataFrame(columns, copy=False)


def _phase_sets(records: Records) -> np.ndarray:
    rows = np.flatnonzero(records.haplotype.map(bool))
    scopes = records.file[rows], records.tumour[rows], records.contig[rows]
    sets = records.haplotype[rows].combine(*scopes)
    numbers = np.full(len(records), -1, np.int32 if len(rows) else np.int8)
    numbers[rows] = sets.codes
    return numbers


def tumour_table(
    files: Sequence[VariantFile], names: Mapping[str, Stated], context: Context
) -> pd.DataFrame:
    """What the files and the user say of each tumour. `context` is the run's source."""
    parts: dict[str, list[TumourInFile]] = {name: [] for name in names}
    has_empty_file: set[str] = set()
    for file in files:
        has_empty_file |= file.tumours.keys() - file.records.tumour.compact().values
        for name, tumour in file.tumours.items():
            parts[name].append(tumour)
    rows = [
        _from_files(own, context, name in has_empty_file) | vars(names[name])
        for name, own in parts.items()
    ]
    index = pd.Index(list(names), dtype="str", name=SAMPLE)
    return pd.DataFrame(rows, index, list(_TUMOUR_COLUMNS)).astype(_TUMOUR_COLUMNS)


def _from_files(
    parts: list[TumourInFile], context: Context, has_empty_file: bool
) -> dict[str, object]:
    has_empty_half = 1 < len(parts) <= _MAX_FILES_AS_HALVES and has_empty_file
    has_context = context != Context.INPUT or any(part.has_context for part in parts)
    vendor = next((part for part in parts if part.vendor_msi_detail), TumourInFile())
    return {
        "tumor_only": any(part.tumor_only for part in parts),
        "splits_types": has_empty_half or all(part.splits_types for part in parts),
        "context": context if has_context else Context.NONE,
        "absent_records": sum(part.absent_records for part in parts),
        "notes": tuple(dict.fromkeys(Note(text) for part in parts for text in part.notes)),
        "vendor_msi": vendor.vendor_msi,
        "vendor_msi_detail": vendor.vendor_msi_detail,
    }
