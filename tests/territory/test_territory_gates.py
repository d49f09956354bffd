"""What is stated of a territory, held against the positions of the calls."""

import numpy as np
import pandas as pd
import pytest

from msiseq_py.genome.panels import panel_genes
from tests.support import TEST_DATA, run_table, shared
from tests.territory.simulated import (
    bed_of,
    coding_calls,
    contradictions,
    genome_calls,
    on,
    on_another_assembly,
    random_genes,
    sequenced,
)

IMPACT = panel_genes("IMPACT468")
EXOME = coding_calls(900)
PANEL = coding_calls(60, IMPACT)
GENOME = genome_calls(4000)
CUSTOM_GENES = random_genes(300)
CUSTOM = coding_calls(40, CUSTOM_GENES)
T2T_EXOME = on_another_assembly(EXOME)
T2T_QUIET_EXOME = on_another_assembly(coding_calls(150))
T2T_PANEL = on_another_assembly(coding_calls(600, IMPACT))


@pytest.mark.parametrize(
    ("calls", "assay", "extent"),
    [
        pytest.param(EXOME, "exome", {}, id="exome"),
        pytest.param(on(EXOME, *range(1, 23)), "exome", {}, id="exome-without-x-and-y"),
        pytest.param(EXOME.head(3), "exome", {}, id="exome-with-three-calls"),
        pytest.param(EXOME, "panel", {"targets": bed_of(IMPACT)}, id="exome-cut-by-a-bed"),
        pytest.param(PANEL, "panel", {"size_mb": 1.1}, id="panel-by-size"),
        pytest.param(PANEL, "panel", {"panel": "IMPACT410"}, id="earlier-version-of-the-panel"),
        pytest.param(CUSTOM, "panel", {"targets": bed_of(CUSTOM_GENES)}, id="custom-panel"),
        pytest.param(GENOME, "genome", {}, id="genome"),
        pytest.param(GENOME, "exome", {"targets": bed_of(random_genes(3000))}, id="genome-cut"),
        pytest.param(T2T_EXOME, "exome", {}, id="exome-without-a-map"),
        pytest.param(T2T_PANEL, "panel", {"panel": "IMPACT468"}, id="panel-without-a-map"),
        pytest.param(T2T_PANEL, "panel", {"size_mb": 0.5}, id="understated-without-a-map"),
        pytest.param(on_another_assembly(GENOME), "genome", {}, id="genome-without-a-map"),
    ],
)
def test_a_true_statement_stands(calls, assay, extent):
    assert contradictions(calls, assay, **extent) == [""]


@pytest.mark.parametrize(
    ("calls", "assay", "extent", "finding"),
    [
        (PANEL, "exome", {}, "(cancer panel)"),
        (PANEL, "panel", {"size_mb": 12}, "(cancer panel)"),
        (PANEL, "panel", {"targets": bed_of(CUSTOM_GENES)}, "(cancer panel)"),
        (PANEL, "genome", {}, "(cancer panel)"),
        (EXOME, "panel", {"size_mb": 1.1}, "(exome)"),
        (EXOME, "exome", {"size_mb": 1.1}, "(exome)"),
        (EXOME, "panel", {"panel": "TSO500"}, "(exome)"),
        (EXOME, "exome", {"size_mb": 2860}, "(exome)"),
        (EXOME, "genome", {}, "(exome)"),
        (GENOME, "exome", {}, "(genome)"),
        (GENOME, "genome", {"size_mb": 38}, "(genome)"),
        (on(EXOME, 20), "exome", {}, "keep to about"),
        (on(EXOME, *range(1, 23, 2)), "exome", {}, "keep to about"),
        (on(PANEL, 1, 2, 3, 4), "panel", {"panel": "IMPACT468"}, "keep to about"),
        (on(PANEL, 1, 2, 3, 4), "panel", {"size_mb": 1.1}, "keep to about"),
        (on(GENOME, 1, 2), "genome", {}, "keep to about"),
        (EXOME[EXOME["Start_Position"] < 40_000_000], "exome", {}, "keep to about"),
        (on(T2T_EXOME, 20), "exome", {}, "keep to about"),
        (T2T_EXOME, "genome", {}, "(exome)"),
        (T2T_QUIET_EXOME, "panel", {"size_mb": 1.1}, "(exome)"),
        (T2T_QUIET_EXOME, "panel", {"panel": "TSO500"}, "(exome)"),
        (on_another_assembly(GENOME), "exome", {}, "(genome)"),
        (on_another_assembly(EXOME), "exome", {"targets": bed_of(random_genes(9000))}, "(genome)"),
    ],
)
def test_one_tumours_variants_contradict_a_false_statement(calls, assay, extent, finding):
    [words] = contradictions(calls, assay, **extent)
    assert finding in words
    assert "--" in words  # It says what to pass.


@pytest.mark.parametrize("genes", [IMPACT, CUSTOM_GENES], ids=["cancer-genes", "other-genes"])
def test_a_file_shows_what_its_tumours_have_too_few_variants_for(genes):
    cohort = coding_calls(2000, genes, tumours=400)
    assert all(contradictions(cohort, "exome"))
    assert contradictions(cohort.query("Tumor_Sample_Barcode == 't0'"), "exome") == [""]


def test_an_exome_among_a_few_panels_is_withheld_and_the_panels_are_not():
    panels = coding_calls(100, IMPACT, tumours=10)
    mixed = pd.concat([panels, EXOME.assign(Tumor_Sample_Barcode="exome")])
    found = contradictions(mixed, "panel", size_mb=1.1)
    assert list(map(bool, found)) == [False] * 10 + [True]


def test_one_contig_of_the_toy_genome_gets_no_call(tmp_path):
    name = "msi_high.vcf"
    lines = (TEST_DATA / name).read_text().splitlines(keepends=True)
    kept = [line for line in lines if line.startswith(("#", "Hugo")) or "chr1\t" in line]
    (tmp_path / name).write_text("".join(kept))
    calls = run_table("call", tmp_path / name, "--assay=exome")
    assert set(calls["MSI_status"]) == {"Indeterminate"}
    assert set(calls["reason_code"]) == {"part_of_territory"}


def test_a_contradicted_territory_gives_no_burden():
    arguments = "call", TEST_DATA / "exomes.maf", "--assay=exome"
    rightly = run_table(*arguments)
    wrongly = run_table(*arguments, "--size-mb=1.1")
    is_contradicted = wrongly["reason_code"] == "wrong_territory"
    burdens = ["TMB", "mutations_per_mb"]
    assert is_contradicted.any()
    assert rightly.loc[is_contradicted, burdens].notna().all(axis=None)
    assert wrongly.loc[is_contradicted, burdens].isna().all(axis=None)


@pytest.mark.parametrize("each", [3, 12, 80])
def test_chance_fails_the_coverage_gate_less_often_than_once_in_a_hundred(each):
    fit = sequenced(coding_calls(1000 * each, tumours=1000), "exome").fit
    assert (fit["territory_coverage"] < 0.75).mean() <= 0.01


@pytest.mark.parametrize(
    ("name", "assay", "extent"),
    [
        ("cohorts/mc3_esca.hg19.maf.gz", "exome", {}),
        ("cohorts/gdc_kirp.hg38.maf.gz", "exome", {}),
        ("cohorts/msk_impact.hg19.maf.gz", "panel", {"panel": "IMPACT410"}),
        ("callers/tcga-legacy.laml.maf.gz", "exome", {}),
    ],
)
def test_real_cohorts_lose_at_most_half_a_point(name, assay, extent):
    assert np.mean(list(map(bool, contradictions(shared(name), assay, **extent)))) <= 0.005


@pytest.mark.parametrize(
    "arguments",
    [("exomes.maf", "--assay=exome"), ("impact468.maf", "--assay=panel", "--panel=IMPACT468")],
)
def test_the_example_cohorts_get_their_calls(arguments):
    calls = run_table("call", TEST_DATA / arguments[0], *arguments[1:])
    assert calls["MSI_status"].tolist() == [
        *("Non-MSI-H", "MSI-H", "MSI-H", "Non-MSI-H", "Non-MSI-H", "Indeterminate")
    ]
    assert set(calls["build"]) == {"GRCh38"}
