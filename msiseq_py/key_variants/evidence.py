"""Each variant's gene and consequence, for `--evidence`."""

import numpy as np
import pandas as pd

from msiseq_py.columns import SAMPLE
from msiseq_py.genome.alleles import INDELS
from msiseq_py.genome.coding import MAPPED_BUILDS, SPLICE_SITE_BP, CodingMap, coding_map
from msiseq_py.genome.intervals import split_key
from msiseq_py.key_variants.genes import CODON_BP, Consequence
from msiseq_py.key_variants.search import find_hits
from msiseq_py.stats.factor import Factor

_NO_GENE = ("", "Unknown", "__UNKNOWN__", ".")


def gene_and_consequence(variants: pd.DataFrame, build: np.ndarray) -> pd.DataFrame:
    """`gene`, `consequence` and the key genes' `hgvs`, for each row of a variant table.

    The input's own annotation is kept; position fills the gaps. `build` is each tumour's.
    """
    gene = Factor.constant("", len(variants))
    consequence = Factor.constant("", len(variants))
    tumour = variants[SAMPLE].cat.codes.to_numpy()
    for name in MAPPED_BUILDS:
        if len(rows := np.flatnonzero((build == name)[tumour])):
            near, genes, consequences = _by_position(variants.iloc[rows], name)
            gene = gene.replace(rows[near], Factor.of(genes))
            consequence = consequence.replace(rows[near], Factor.of(consequences))

    # Filtered variants lie beside real ones, and must not be joined to them.
    counted = (variants["status"] == "counted").to_numpy()
    hits = find_hits(variants, counted, build) + find_hits(variants, ~counted, build)
    effects = {row: hit.effect for hit in hits if hit.effect for row in hit.rows}
    rows = np.array(list(effects), int)
    exact = Factor.of([effect.consequence.value for effect in effects.values()])
    changes = Factor.of([effect.change for effect in effects.values()])
    columns = {
        "gene": _own_or(variants, "gene", gene),
        "consequence": _own_or(variants, "consequence", consequence.replace(rows, exact)),
        "hgvs": Factor.constant("", len(variants)).replace(rows, changes),
    }
    return pd.DataFrame(
        {name: cells.categorical() for name, cells in columns.items()}, variants.index
    )


def _own_or(variants: pd.DataFrame, name: str, derived: Factor[str]) -> Factor[str]:
    if name not in variants:
        return derived
    own = Factor.of_categorical(variants[name])
    rows = np.flatnonzero(own.map(lambda cell: cell not in _NO_GENE))
    return derived.replace(rows, own[rows])


def _by_position(variants: pd.DataFrame, build: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows in or beside a coding exon, with their genes and what is known without sequence."""
    coding = coding_map(build)
    exon_beside = coding.locate(variants, SPLICE_SITE_BP)
    rows = np.flatnonzero(exon_beside >= 0)
    near = variants.iloc[rows]
    exon_around = coding.locate(near)
    exon = np.where(exon_around >= 0, exon_around, exon_beside[rows])
    return rows, coding.gene_names(exon), _consequences(near, _exon_bounds(coding).iloc[exon])


def _exon_bounds(coding: CodingMap) -> pd.DataFrame:
    """Each exon's start and end, and those of its gene's whole coding region."""
    exons = pd.DataFrame({"start": split_key(coding.starts)[1], "end": split_key(coding.ends)[1]})
    by_gene = exons.groupby(coding.exon_gene)
    return exons.assign(
        gene_start=by_gene["start"].transform("min"), gene_end=by_gene["end"].transform("max")
    )


def _consequences(variants: pd.DataFrame, exons: pd.DataFrame) -> np.ndarray:
    """For each variant and its exon, the first rule that applies."""
    start = variants["start"].to_numpy()
    end = variants["end"].to_numpy()

    def overlaps(first: pd.Series, last: pd.Series) -> np.ndarray:
        return (end > first.to_numpy()) & (start < last.to_numpy())

    is_in_gene = overlaps(exons["gene_start"], exons["gene_end"])
    reaches_site = overlaps(exons["start"] - SPLICE_SITE_BP, exons["end"] + SPLICE_SITE_BP)
    is_in_exon = (start >= exons["start"].to_numpy()) & (end <= exons["end"].to_numpy())
    alt_bp = variants["alt"].str.len().to_numpy()
    has_alleles = (variants["ref"] != "").to_numpy() | (alt_bp > 0)
    is_measured_indel = variants["kind"].isin(INDELS).to_numpy() & has_alleles
    rules = {
        "": ~is_in_gene,
        Consequence.SPLICE_REGION.value: ~reaches_site,
        Consequence.SPLICE_SITE.value: ~is_in_exon,
        Consequence.CODING.value: ~is_measured_indel,
        Consequence.INFRAME.value: (alt_bp - (end - start)) % CODON_BP == 0,
    }
    return np.select(list(rules.values()), list(rules), Consequence.FRAMESHIFT.value)
