"""Count variants into the columns of `columns.ALL_COUNTS`, and turn counts into rates."""

from dataclasses import dataclass
from enum import IntEnum
from itertools import product, starmap

import numpy as np
import pandas as pd

from msiseq_py.columns import (
    ALL_COUNTS,
    COUNTS,
    INDEL_COUNTS,
    PAPER_FEATURES,
    SAMPLE,
    SUBGERMLINE_COUNTS,
    UNDAMAGED_TRANSVERSIONS,
)
from msiseq_py.features.grouped import Variants
from msiseq_py.features.sequenced import Sequenced
from msiseq_py.features.specimen import Specimen
from msiseq_py.features.tallies import read_tallies
from msiseq_py.genome.alleles import DELETION, INSERTION, MNV, SNV
from msiseq_py.genome.loci import LOCUS_INDELS, LONG_RUN_BP, Catalogue, keys_of_indels
from msiseq_py.stats.arrays import Flags, count_codes

_SHORTEST_RUN_BP = 5


class _Repeat(IntEnum):
    NONE = 0
    SHORTEST = 1
    LONGER = 2


class _Place(IntEnum):
    ELSEWHERE = 0
    CODING = 1
    LOCUS = 2


@dataclass(frozen=True)
class VariantCounter:
    """Each variant's kind, and a row for each kind with 1 in the `ALL_COUNTS` that it adds to."""

    variants: Variants
    kinds: np.ndarray
    adds_to: np.ndarray

    @classmethod
    def of(cls, specimen: Specimen, sequenced: Sequenced, catalogue: Catalogue) -> "VariantCounter":
        variants = specimen.variants
        classes = variants.table["change_class"].cat
        repeat_bp = variants.table["repeat_bp"].to_numpy()
        repeat = (repeat_bp > 0).astype(np.int16) + (repeat_bp > _SHORTEST_RUN_BP)
        place = sequenced.is_coding.astype(np.int16) + is_at_locus(variants, sequenced, catalogue)
        kinds = (classes.codes.to_numpy(np.int16) * len(_Repeat) + repeat) * len(_Place) + place
        kinds = 2 * kinds + specimen.at_inherited_vaf
        traits = product(classes.categories, _Repeat, _Place, (False, True))
        adds_to = [[name in names for name in ALL_COUNTS] for names in starmap(_counts_of, traits)]
        return cls(variants, kinds, np.array(adds_to, float).reshape(-1, len(ALL_COUNTS)))

    def count(self, rows: Flags) -> pd.DataFrame:
        """The counts of the marked rows, for every tumour."""
        tumours = self.variants.table[SAMPLE].cat.categories
        in_use = np.flatnonzero(count_codes(self.kinds[rows], len(self.adds_to)))
        places = np.zeros(len(self.adds_to), np.int16)
        places[in_use] = np.arange(len(in_use))
        tally = self.variants.tally(rows, places[self.kinds], len(in_use))
        return pd.DataFrame(tally.astype(float) @ self.adds_to[in_use], tumours, list(ALL_COUNTS))


def is_at_locus(variants: Variants, sequenced: Sequenced, catalogue: Catalogue) -> Flags:
    """Coding indels of one or two bases at a catalogued locus, or in a run known to be long."""
    candidates = variants.has_class(*LOCUS_INDELS) & sequenced.is_coding
    found = candidates & (variants.table["repeat_bp"].to_numpy() >= LONG_RUN_BP)
    for build, loci in catalogue.items():
        rows = np.flatnonzero(candidates & (sequenced.build == build)[variants.tumour])
        if len(rows):
            found[rows] |= loci.hold(keys_of_indels(variants.table.iloc[rows]))
    return found


def _counts_of(
    change_class: str, repeat: _Repeat, place: _Place, at_germline_vaf: bool
) -> set[str]:
    kind = change_class[:3]
    names = {change_class}
    if change_class in INDEL_COUNTS or kind in (DELETION, INSERTION):
        names.add("indel_count")
    if kind in (SNV, MNV):
        names.add(f"{kind}_count")
    if not at_germline_vaf:
        names.update(name for name, own in SUBGERMLINE_COUNTS.items() if change_class in own)
    if repeat is not _Repeat.NONE:
        names.add(f"repeat_{kind}_count")
        run = "5" if repeat is _Repeat.SHORTEST else "6plus"
        names.add(f"{change_class}_run{'5plus' if kind == INSERTION else run}")
    if place is _Place.ELSEWHERE:
        return names
    if place is _Place.LOCUS:
        names.add(f"locus_{kind}_count")
    elif change_class.startswith(("del1_", "ins1_")):
        names.add(f"off_locus_{kind}1_count")
    if change_class in ("del2", "ins2"):
        names.add("coding_indel2_count")
    if kind == SNV:
        names.add("coding_snv_count")
    if change_class in UNDAMAGED_TRANSVERSIONS:
        names.add("coding_undamaged_transversion_count")
    return names


def with_rates(counts: pd.DataFrame) -> pd.DataFrame:
    """Add or replace the nine features, from the total and repeat counts and `size_mb`."""
    total = {".sns": counts["snv_count"], ".ind": counts["indel_count"]}
    in_repeats = {
        ".sns": counts["repeat_snv_count"],
        ".ind": counts["repeat_del_count"] + counts["repeat_ins_count"],
    }
    total[""] = total[".sns"] + total[".ind"]
    in_repeats[""] = in_repeats[".sns"] + in_repeats[".ind"]
    rates = {}
    for kind in total:
        rates[f"T{kind}"] = total[kind] / counts["size_mb"]
        rates[f"S{kind}"] = in_repeats[kind] / counts["size_mb"]
        rates[f"ratio{kind}"] = in_repeats[kind] / np.maximum(total[kind], 1)
    return counts.assign(**rates)


def with_counts_added(features: pd.DataFrame, added: pd.DataFrame) -> pd.DataFrame:
    """The features with other counts, and the rates that follow from them."""
    counts = (features[added.columns] + added.to_numpy()).clip(lower=0)
    return with_rates(features.assign(**{name: counts[name] for name in added.columns}))


def kept_features(features: pd.DataFrame) -> pd.DataFrame:
    """The features of the kept variants alone. Applied twice, it takes nothing more."""
    rows = (features["doubtful_counts"] != "").to_numpy()
    if rows.any():
        doubted = features[rows]
        kept = with_counts_added(doubted, -read_tallies(doubted["doubtful_counts"], COUNTS))
        changed = {name: features[name].to_numpy(copy=True) for name in (*COUNTS, *PAPER_FEATURES)}
        for name, values in changed.items():
            values[rows] = kept[name]
        features = features.assign(**changed, doubtful_counts="")
    # A stored table does not tell its substitutions by VAF, so all of them stand in.
    by_class = {
        name: sum(features[each] for each in own) for name, own in SUBGERMLINE_COUNTS.items()
    }
    return features.assign(**{name: features[name].fillna(own) for name, own in by_class.items()})
