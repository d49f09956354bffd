"""The options of `msiseq features` that workflows rely on."""

import json

import pytest

from msiseq_py import InputError
from msiseq_py.tables.sheets import read_samplesheet
from tests.support import TEST_DATA, parse, run, run_table
from tests.variants.builders import write

FEATURES = ("features", "--assay", "exome")


def test_keep_going_turns_bad_input_into_an_indeterminate_row(tmp_path):
    (tmp_path / "bad.vcf").write_text("not variants\n")
    arguments = (*FEATURES, "--sample", "T1", tmp_path / "bad.vcf")
    error = run(*arguments, status=1).stderr.removeprefix("Error: ").strip(".\n")
    (call,) = run_table("classify", "-", stdin=run(*arguments, "--keep-going").stdout).itertuples()
    assert (call.Tumor_Sample_Barcode, call.MSI_status) == ("T1", "Indeterminate")
    assert f"failed: {error}" in call.reason


def test_keep_going_changes_nothing_for_good_input():
    arguments = (*FEATURES, "--sample", "T1", TEST_DATA / "stable.vcf")
    assert run(*arguments, "--keep-going").stdout == run(*arguments).stdout


@pytest.mark.parametrize("options", [(), ("--sample", "T1", "--assay", "panel")])
def test_keep_going_does_not_hide_bad_usage(options):
    run(*FEATURES, "--keep-going", *options, TEST_DATA / "stable.vcf", status=2)


def test_a_sheets_paths_are_read_as_written(tmp_path):
    lines = "\ufeffRun 7\r", "Sample;SNVs;Indels\r", "007;s3://b/s.vcf;i.vcf\r", "\r", "T2;;\r"
    rows = [(row["tumour"], row["path"]) for row in sheet_rows(tmp_path, *lines)]
    assert rows == [("007", "s3://b/s.vcf"), ("007", "i.vcf"), ("T2", None)]


def test_in_a_batch_each_bad_tumour_fails_alone(tmp_path):
    write(tmp_path / "bad.vcf", ["not variants"])
    good = [f"A,{TEST_DATA / 'stable.vcf'}", f"pole,{TEST_DATA / 'cohort.maf'}"]
    mixed = [f"two,{TEST_DATA / name}" for name in ("pole.vcf", "msi_high.vcf")]
    rows = ["bad,bad.vcf", good[0], "gone,gone.vcf", *mixed, good[1]]
    sheet = write(tmp_path / "sheet.csv", ["sample,file", *rows])
    sides = "--evidence", tmp_path / "evidence.tsv", "--run-record", tmp_path / "run.json"
    batch = run(*FEATURES, "--samplesheet", sheet, "--keep-going", *sides).stdout
    evidence = (tmp_path / "evidence.tsv").read_text()
    accounting = json.loads((tmp_path / "run.json").read_text())["accounting"]

    failed = parse(batch).set_index("Tumor_Sample_Barcode")["missing_code"] == "failed"
    assert list(failed.items()) == [
        *(("bad", True), ("A", False), ("gone", True), ("two", True), ("pole", False))
    ]
    assert [each["records_read"] == 0 for each in accounting] == failed.tolist()
    assert accounting[1]["inputs"] == [str(TEST_DATA / "stable.vcf")]
    alone = run(*FEATURES, "--samplesheet", write(sheet, ["sample,file", *good]), *sides).stdout
    assert set(alone.splitlines()) < set(batch.splitlines())
    assert (tmp_path / "evidence.tsv").read_text() == evidence


def test_in_a_batch_each_tumour_gets_the_row_that_it_gets_alone(tmp_path):
    files = {
        "pole": "pole.vcf",
        "copy": "msi_high.vcf",
        "stable": "cohort.maf",
        "ghost": "cohort.maf",
    }
    rows = [f"{name},{TEST_DATA / file}" for name, file in files.items()]

    def printed_rows(rows, *options, status=0):
        sheet = write(tmp_path / "sheet.csv", ["sample,file", *rows])
        return run(*FEATURES, "--samplesheet", sheet, *options, status=status).stdout.splitlines()

    alone = [printed_rows([row], "--keep-going")[1] for row in rows]
    assert printed_rows(rows, "--keep-going")[1:] == alone
    assert ["failed: " in row for row in alone] == [False, False, False, True]


def test_a_failed_run_still_writes_the_files_that_were_asked_for(tmp_path):
    sides = "--evidence", tmp_path / "evidence.tsv", "--run-record", tmp_path / "run.json"
    run(*FEATURES, "--sample", "T1", write(tmp_path / "bad.vcf", ["x"]), "--keep-going", *sides)
    evidence = (tmp_path / "evidence.tsv").read_text()
    record = json.loads((tmp_path / "run.json").read_text())
    assert [each["path"] for each in record["inputs"]] == [str(tmp_path / "bad.vcf")]
    assert record["accounting"][0]["missing_evidence"].startswith("failed: ")
    run(*FEATURES, TEST_DATA / "stable.vcf", *sides)
    assert evidence.splitlines() == (tmp_path / "evidence.tsv").read_text().splitlines()[:1]


def sheet_rows(tmp_path, *lines):
    return list(map(vars, read_samplesheet(write(tmp_path / "sheet.csv", lines))))


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("purity", ["0.3", "1", "NA"]),
        ("Tumour content", ["30%", "100 %", ""]),
        ("Purity (%)", ["30", "100", "-"]),
        ("cellularity", ["0,3", "100%", ""]),
        ("Tumor cell content", ["20-40%", "~100%", "not assessed"]),
        ("purity", [">30", "100", "n.d."]),
        ("purity", ["<0.6", "1", "high"]),
    ],
)
def test_purity_as_people_write_it(tmp_path, heading, cells):
    rows = [f"T{at};x.vcf;{cell}" for at, cell in enumerate(cells)]
    found = sheet_rows(tmp_path, f"sample;file;{heading}", *rows)
    assert [row["purity"] for row in found] == [0.3, 1, None]


@pytest.mark.parametrize(
    ("heading", "cells", "cause"),
    [
        ("purity", ["0.5", "30"], "fraction or a percentage"),
        ("purity_pct", ["0.5", "0.3"], "fraction or a percentage"),
        ("purity", ["2 of 3", "5%"], "not a number"),
        ("purity", ["130", "30"], "not from 0 to 100%"),
        ("purity", ["0.5", "0.3"], "two purities"),
        ("panel", ["IMPACT341", "TSO500"], "two panels"),
    ],
)
def test_unclear_purities_and_panels_are_refused(tmp_path, heading, cells, cause):
    rows = [f"T1,x.vcf,{cell}" for cell in cells]
    with pytest.raises(InputError, match=cause):
        sheet_rows(tmp_path, f"sample,file,{heading}", *rows)


def test_columns_that_only_look_like_a_purity_or_a_panel_are_left_alone(tmp_path):
    (row,) = sheet_rows(tmp_path, "sample,file,parity,DNA purity,panel size", "T1,x.vcf,2,1.8,38")
    assert (row["purity"], row["panel"]) == (None, "")
    (row,) = sheet_rows(tmp_path, "sample,file,cellularity,purity", "T1,x.vcf,60,0.4")
    assert row["purity"] == 0.4


def test_a_total_is_no_tumour_unless_it_has_a_file(tmp_path):
    found = sheet_rows(tmp_path, "sample,file", "T1,a.vcf", "Sum,b.vcf", "Total,2 files")
    assert [row["tumour"] for row in found] == ["T1", "Sum"]
    lengths = write(tmp_path / "l.csv", ["sample,size_mb", "stable,30", "Total:,30"])
    assert len(run_table(*FEATURES, TEST_DATA / "stable.vcf", "--lengths", lengths)) == 1


@pytest.mark.parametrize("assay", ["exome", "panel"])
def test_a_sheets_bed_that_is_not_there_is_never_taken_for_the_whole_assay(tmp_path, assay):
    sheet = write(
        tmp_path / "s.csv", ["sample,file,panel", f"A,{TEST_DATA / 'stable.vcf'},kit.bed"]
    )
    result = run("features", f"--assay={assay}", "--samplesheet", sheet, status=1)
    assert "s.csv:2: there is no file 'kit.bed'" in result.stderr
