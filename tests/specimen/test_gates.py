"""The table of gates, `--qc`, and one tumour alone on another laboratory's assay."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from msiseq_py import InputError, call_tumours, classify_tumours, compute_features
from msiseq_py.classify import qc_table
from msiseq_py.columns import SAMPLE
from msiseq_py.gates import GATES
from msiseq_py.retrain import retrain_model
from tests.specimen.panels import (
    AGEING,
    MMR_LOSS,
    PANEL,
    as_maf,
    call,
    deletions,
    in_gene,
    snvs,
    stable,
    unstable,
)
from tests.support import ROOT, TEST_DATA, parse, run, run_table, shared

ON_PANEL = "--assay", "panel", "--panel", PANEL


def test_the_docs_show_the_table_of_the_code():
    page = (ROOT / "docs" / "gates.md").read_text()
    rows = [line for line in page.splitlines() if line.startswith("| `")]
    expected = []
    for gate in GATES:
        side = "at least" if gate.is_minimum else "at most"
        limit = gate.source if isinstance(gate.threshold, str) else f"{gate.threshold:g}"
        source = "" if isinstance(gate.threshold, str) else f": {gate.source}"
        cells = f"`{gate.name}`", gate.metric, f"{side} {limit}{source}"
        cells += (f"{gate.withholds}, as `{gate.reason}`",)
        expected.append(f"| {' | '.join(cells)} |")
    assert rows == expected, "\n".join(expected)
    assert len(GATES) <= 15


def test_qc_has_every_gate_and_fails_exactly_the_tumours_with_no_call(tmp_path):
    calls = run_table("call", TEST_DATA / "impact468.maf", *ON_PANEL, "--qc", tmp_path / "qc.tsv")
    qc = parse((tmp_path / "qc.tsv").read_text())
    assert list(qc) == [SAMPLE, "gate", "value", "threshold", "result"]
    assert qc["gate"].tolist() == [gate.name for gate in GATES] * len(calls)
    failed = qc[qc["result"] == "fail"]
    assert set(failed[SAMPLE]) == set(calls.query("MSI_status == 'Indeterminate'")[SAMPLE]) != set()
    is_minimum = qc["gate"].map({gate.name: gate.is_minimum for gate in GATES})
    is_within = (qc["value"] >= qc["threshold"]).where(is_minimum, qc["value"] <= qc["threshold"])
    assert (is_within == (qc["result"] == "pass"))[qc["result"].notna()].all()


def test_classify_writes_the_qc_of_call(tmp_path):
    maf = TEST_DATA / "impact468.maf"
    run("call", maf, *ON_PANEL, "--qc", tmp_path / "a.tsv")
    run("classify", "-", "--qc", tmp_path / "b.tsv", stdin=run("features", maf, *ON_PANEL).stdout)
    assert (tmp_path / "a.tsv").read_text() == (tmp_path / "b.tsv").read_text()


def test_the_reason_names_every_failed_gate():
    features = compute_features(as_maf(stable(0.05)), assay="panel", panel=PANEL).assign(purity=0.1)
    assert qc_table(features).query("result == 'fail'")["gate"].tolist()[:2] == [
        *("purity", "tumour_vaf")
    ]
    reason = classify_tumours(features)["reason"].item()
    assert "purity is 10%" in reason
    assert "its VAF is" in reason


@pytest.mark.parametrize("gene", ["DNMT3A", "TET2", "JAK2"])
@pytest.mark.parametrize("vaf", [0.2, None])
def test_a_blood_clone_is_no_sign_of_tumour(gene, vaf):
    assert call(in_gene(gene, vaf))["reason_code"] == "little_tumour"
    assert call(in_gene("KRAS", vaf))["MSI_status"] == "Non-MSI-H"


def test_one_high_variant_does_not_vouch_for_a_plasma_sample():
    assert call(stable(0.01), in_gene("TP53", 0.3))["reason_code"] == "little_tumour"


@pytest.mark.parametrize("sites", [4, 8, 20])
def test_noisy_homopolymers_make_no_tumour_unstable(sites):
    row = call(stable(), deletions(sites, 0.2))
    assert row["MSI_status"] == "Indeterminate"
    assert "--baseline" in row["reason"]


@settings(max_examples=20)
@given(st.floats(0.02, 0.25), st.integers(5, 20), st.floats(0.1, 1.5), st.booleans())
def test_leaving_indels_out_makes_no_tumour_stable(vaf, count, times, failed):
    indels = deletions(count, vaf, FILTER="slippage" if failed and vaf > 0.15 else "PASS")
    assert call(snvs(AGEING, 0.3, times=times), indels)["MSI_status"] != "Non-MSI-H"


def test_a_sensitive_pipelines_many_indels_are_no_slippage():
    assert call(snvs(MMR_LOSS, 0.25), deletions(16, 0.25))["MSI_status"] == "MSI-H"


def test_a_low_vaf_raises_the_probability():
    assert call(stable(0.08))["MSI_probability"] > 2 * call(stable(0.3))["MSI_probability"]


def test_a_retrained_model_knows_its_panel_and_its_tumours():
    kinds = {f"T{n}": unstable if n % 2 else stable for n in range(8)}
    maf = pd.concat(as_maf(kind(), name=name) for name, kind in kinds.items())
    labels = pd.DataFrame({SAMPLE: list(kinds), "MSI": ["MSS", "MSI-H"] * 4})
    features = compute_features(maf, assay="panel", panel=PANEL)
    model = retrain_model(features, labels, folds=2).model
    assert set(classify_tumours(features, model=model)["in_training"]) == {"Yes"}
    with pytest.raises(InputError, match=r"'IMPACT505'.*is for 'IMPACT468'"):
        call_tumours(maf, assay="panel", panel="IMPACT505", model=model)
    with pytest.raises(InputError, match=r"'GRCh37'.*is for 'GRCh38'"):
        classify_tumours(features.assign(build="GRCh37"), model=model)


def test_no_tumour_of_constitutional_deficiency_is_stable():
    calls = run_table("call", shared("outside", "cmmrd.hg38.maf.gz"), "--assay", "exome")
    statuses = calls["MSI_status"].value_counts()
    assert "Non-MSI-H" not in statuses
    assert statuses["MSI-H"] >= 12


def test_a_breast_panel_with_non_coding_variants_gets_its_calls():
    maf, bed = (shared("outside", f"metabric.hg19.{kind}.gz") for kind in ("maf", "bed"))
    statuses = run_table("call", maf, "--assay", "panel", "--targets", bed)["MSI_status"]
    assert (statuses == "Indeterminate").mean() <= 0.08
    assert (statuses == "MSI-H").sum() <= 2


@pytest.mark.parametrize(
    ("name", "status"), [("little-tumour", "Indeterminate"), ("stable", "Non-MSI-H")]
)
def test_tumour_only_panels_of_other_laboratories(name, status):
    vcf = shared("cases", f"{name}-no-normal.vcf")
    assert run_table("call", vcf, "--assay=panel", "--panel=TSO500")["MSI_status"].item() == status


@pytest.mark.parametrize(
    ("name", "status"),
    [("little-tumour-no-normal.vcf", "Indeterminate"), ("stable-no-normal.vcf", "Non-MSI-H")],
)
def test_without_a_normal_only_enough_tumour_is_called_stable(name, status):
    calls = run_table("call", shared("cases", name), "--assay=panel", "--panel=TSO500")
    assert calls["MSI_status"].tolist() == [status]
