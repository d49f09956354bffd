"""What a released version wrote from test-data/ still opens, and gives the same numbers.

The files in each folder are that release's own output. Never write them again.
"""

import json
from pathlib import Path

import pandas as pd
import pytest

from msiseq_py.columns import RETIRED_FEATURES
from msiseq_py.report import read_calls
from tests.support import TEST_DATA, parse, run, run_table

STORED = Path(__file__).parent / "0.1.0"
LATER = [path for path in sorted(STORED.parent.glob("0.*")) if path != STORED]
each_later_release = pytest.mark.parametrize("folder", LATER, ids=lambda path: path.name)


def stored(name, folder=STORED):
    return parse((folder / name).read_text())


def assert_holds(table, expected):
    pd.testing.assert_frame_equal(table[expected.columns], expected, check_dtype=False)


@pytest.mark.parametrize("learner", ["default", "tree", "logistic", "forest", "naive-bayes"])
def test_a_retrained_model_gives_its_calls(learner):
    (model,) = STORED.glob(f"{learner}.json*")
    calls = run_table("classify", STORED / "features.tsv", "--model", model)
    assert_holds(calls, stored(f"{learner}.calls.tsv"))


@pytest.mark.parametrize("name", ["features.tsv", "tumour_only_features.tsv"])
def test_a_feature_table_opens_whole(name):
    assert_holds(run_table("classify", STORED / name), stored(name))


def test_calls_are_reported_and_classified_as_they_were(tmp_path):
    expected = stored("calls.tsv")
    calls = read_calls(STORED / "calls.tsv")
    assert calls["MSI_probability"].tolist() == expected["MSI_probability"].tolist()
    run("report", STORED / "calls.tsv", "-o", tmp_path / "report.pdf")
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    again = run_table("classify", STORED / "calls.tsv")
    assert_holds(again, expected[["MSI_status", "Likely_POLE_deficiency", "MSI_status_2015"]])


def test_a_repeats_file_gives_its_counts():
    options = "--assay", "exome", "--repeats", STORED / "repeats.bed.gz"
    features = run_table("features", TEST_DATA / "cohort.maf", *options)
    assert_holds(features, stored("calls.tsv").filter(regex="^repeat_|_run"))


def test_a_run_record_has_no_field_that_a_new_one_lacks(tmp_path):
    options = "--assay", "exome", "--run-record", tmp_path / "run.json"
    run("call", TEST_DATA / "cohort.maf", *options)
    old, new = (json.loads((folder / "run.json").read_text()) for folder in (STORED, tmp_path))
    assert old.keys() <= new.keys()
    assert old["accounting"][0].keys() <= new["accounting"][0].keys()


def test_a_mirmmr_model_gives_its_scores():
    predictors, model = STORED / "mirmmr.predictors.tsv", STORED / "mirmmr.json"
    scores = run_table("mirmmr", "predict", predictors, "--model", model)
    assert_holds(scores, stored("mirmmr.scores.tsv"))


def test_a_lynch_fit_gives_its_risk():
    person = "--msi", "MSI-H", "--stratum", "high"
    risk = run_table("lynch", "risk", *person, "--model", STORED / "lynch.json.gz")
    assert_holds(risk, stored("lynch.risk.tsv").select_dtypes("number"))


@each_later_release
def test_a_later_model_gives_its_calls_and_its_no_calls(folder):
    calls = run_table("classify", folder / "features.tsv", "--model", folder / "default.json")
    expected = stored("default.calls.tsv", folder)
    assert (expected["MSI_status"] == "Indeterminate").sum() >= 3
    assert_holds(calls, expected)


@each_later_release
@pytest.mark.parametrize("name", ["panels.features.tsv", "panels.calls.tsv"])
def test_a_later_table_opens_whole_and_its_no_calls_stand(folder, name):
    calls = run_table("classify", folder / name)
    decided = ["MSI_status", "reason_code", "mutations_per_mb"]  # Some no-calls withhold the rate.
    assert_holds(
        calls, stored("panels.features.tsv", folder).drop(columns=decided, errors="ignore")
    )
    assert_holds(calls, stored("panels.calls.tsv", folder).filter(decided))


@each_later_release
def test_later_calls_are_reported_with_their_run_record(folder, tmp_path):
    record = "--run-record", folder / "run.json"
    run("report", folder / "calls.tsv", *record, "--per-tumor", tmp_path / "exomes")
    run("report", folder / "panels.calls.tsv", "--per-tumor", tmp_path / "panels")
    assert len(list(tmp_path.glob("*/*.pdf"))) == 3 + len(stored("panels.calls.tsv", folder))


@each_later_release
def test_released_columns_keep_their_places(folder):
    old = stored("calls.tsv", folder).columns
    new = run_table("call", TEST_DATA / "cohort.maf", "--assay", "exome").columns
    assert {was for was, now in zip(old, new, strict=False) if was != now} <= set(RETIRED_FEATURES)


def test_a_baseline_sets_aside_what_it_did():
    folder = STORED.parent / "0.3.0"
    options = "--assay=panel", "--size-mb=3", "--baseline", folder / "baseline.json"
    features = run_table("features", TEST_DATA / "last_quarter.maf", *options)
    assert features["set_aside"].str.contains("assay_noise").any()
    assert_holds(features, stored("baseline.features.tsv", folder))
