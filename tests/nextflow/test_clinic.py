"""The pipeline on what a laboratory has, against `msiseq call` with the same files."""

import shutil
from contextlib import chdir

import pandas as pd
import pytest
from pypdf import PdfReader

from tests.nextflow.runner import SAMPLE, calls_text, pipeline, trace
from tests.support import TEST_DATA, parse, run

pytestmark = pytest.mark.slow

ODD_NAME = "it's $(touch ran)"
PANEL = ("--assay", "panel")
MAF = TEST_DATA / "validation_cohort.maf"
LABELS = TEST_DATA / "validation_labels.tsv"
POOL = [f"V{number:02}" for number in range(1, 21)]
REPORTS = ("--laboratory", "site/lab.toml", "--date", "2026-03-02")
FOUNDATION = """<ResultsReport><variant-report specimen="F1">
<short-variant cds-effect="1799T&gt;A" position="chr7:140453136" strand="-" allele-fraction="0.3"/>
<microsatellite-instability status="MSS"/></variant-report></ResultsReport>"""
TSO500 = """[Analysis Details]
Pair ID,K1
[Small Variants]
Gene,Chromosome,Genomic Position,Reference Call,Alternative Call,Allele Frequency,Depth
BRAF,chr7,140453136,A,T,0.25,800
""".replace(",", "\t")


def write_beds(folder):
    """Two kits' targets, of one file name and different sizes."""
    lines = (TEST_DATA / "targets.bed").read_text().splitlines(keepends=True)
    for kit, kept in ("kit A", lines), ("kit B", lines[::2]):
        (folder / kit).mkdir()
        (folder / kit / "targets.bed").write_text("".join(kept))


def write_pool(folder):
    """A MAF without indels, which only its many tumours together can show to be filtered."""
    variants = pd.read_csv(MAF, sep="\t")
    variants[variants["Variant_Type"] == "SNP"].to_csv(folder / "pool.maf", sep="\t", index=False)


def write_laboratory(folder, *lines):
    (folder / "site").mkdir()
    (folder / "site" / "lab.toml").write_text("\n".join(['name = "Example 𠮷 Pathology"', *lines]))


def text_of(pdf):
    return " ".join(" ".join(page.extract_text().split()) for page in PdfReader(pdf).pages)


def call_into(folder, *arguments):
    """The command's outputs, in `own` and under the pipeline's names."""
    (folder / "own").mkdir()
    names = {"--output": "calls.tsv", "--qc": "qc.tsv", "--report": "report.pdf", "--fhir": "fhir"}
    outputs = [f"{option}=own/msiseq.{name}" for option, name in names.items()]
    with chdir(folder):
        run("call", *arguments, *outputs, "--per-tumor", "own/msiseq.reports")


def assert_same_outputs(folder):
    own, made = folder / "own", folder / "results"
    for name in "msiseq.reports", "msiseq.fhir":
        assert {p.name for p in (made / name).iterdir()} == {p.name for p in (own / name).iterdir()}
    for path in [*own.glob("*.tsv"), *own.rglob("*.json"), *own.rglob("*.pdf")]:
        other = made / path.relative_to(own)
        if other.read_bytes() != path.read_bytes():
            shown = text_of if path.suffix == ".pdf" else lambda file: file.read_text()
            assert shown(other) == shown(path), path.name
            pytest.fail(f"{path.name} has the same text and other bytes")


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clinic")
    write_beds(folder)
    write_pool(folder)
    write_laboratory(folder, 'address = ["1 Example Street", "Exampletown"]')
    shutil.copy(TEST_DATA / "msi_high.vcf", folder / "copy.vcf")
    (folder / "report.xml").write_text(FOUNDATION)
    (folder / "CombinedVariantOutput.tsv").write_text(TSO500)
    headings = ["Sample", "File", "Panel", "size_mb", "Tumour %", "Diagnosis", "IHC", "Germline"]
    rows = [
        ("T1", TEST_DATA / "stable.vcf", "kit A/targets.bed", "", "60%", "colon", "intact", ""),
        (ODD_NAME, TEST_DATA / "pole.vcf", "kit B/targets.bed", "", "5%", "endometrial", "", ""),
        ("T3", TEST_DATA / "unnamed.snvs.vcf", "", "30", "", "colon", "MSH2 lost", "positive"),
        *((name, "pool.maf", "", "3", "", "", "", "") for name in POOL),
        ("T3", TEST_DATA / "unnamed.indels.vcf", "", "", "", "", "", ""),
        ("K1", "CombinedVariantOutput.tsv", "TSO500", "", "", "lung", "", ""),
        ("F1", "report.xml", "FoundationOneCDx", "", "", "", "", "negative"),
        ("no panel", TEST_DATA / "msi_high.vcf", "", "", "", "", "", ""),
        ("unknown panel", "copy.vcf", "HouseKit", "", "", "", "", ""),
        ("no file", "", "TSO500", "", "", "colon", "deficient", ""),
    ]
    sheet = pd.DataFrame(rows, columns=headings).astype(str)
    sheet["Block"] = sheet["Sample"].map({"T1": "B-101", "T3": "B-303"})
    sheet.to_excel(folder / "sheet.xlsx", index=False)
    call_into(folder, "--samplesheet", "sheet.xlsx", *PANEL, "--stratum", "low", *REPORTS)
    return folder


def test_the_clinics_sheet_bears_on_the_commands_calls(clinic):
    """Or the next test could pass with its columns lost."""
    calls = parse((clinic / "own" / "msiseq.calls.tsv").read_text()).set_index(SAMPLE)
    assert calls.loc[["T1", ODD_NAME, "T3", "V01", "K1"], "size_mb"].nunique() == 5
    assert calls.loc["T3", "lynch_risk"] > 0.9
    assert set(calls.loc[POOL, "repeat_indels_reported"]) == {0}
    assert calls.loc["F1", "vendor_msi"] == "Non-MSI-H"
    text = text_of(clinic / "own" / "msiseq.reports" / "T3.pdf")
    assert "B-303" in text and "Exampletown" in text and "B-101" not in text


def test_every_output_has_the_bytes_of_the_command(clinic):
    """From several jobs. The test with two sheets has one."""
    log = pipeline(
        *(clinic, "--input", "sheet.xlsx", *PANEL, "--stratum", "low", *REPORTS),
        *("--per_tumor", "--fhir", "--batch_size", 3),
    )
    assert_same_outputs(clinic)
    assert "not used for the call or the advice: 'Block'" in log
    assert not list(clinic.rglob("ran"))


def test_a_missing_bed_fails_its_tumour_alone(tmp_path):
    rows = f"T1,{TEST_DATA}/stable.vcf,\nT2,{TEST_DATA}/msi_high.vcf,absent.bed\n"
    (tmp_path / "sheet.csv").write_text("sample,file,panel\n" + rows)
    log = pipeline(tmp_path, "--input", "sheet.csv", "--assay", "exome")
    calls = parse(calls_text(tmp_path))
    assert calls["MSI_status"].tolist() == ["Non-MSI-H", "Indeterminate"]
    assert "there is no file 'absent.bed'" in calls["reason"].iloc[1]
    assert "Tumour 'T2' failed" in log


def test_a_failure_parts_no_pool_and_stops_the_validation(tmp_path):
    write_pool(tmp_path)
    rows = [f"{name},pool.maf\n" for name in POOL]
    (tmp_path / "good.csv").write_text("".join(["sample,file\n", *rows]))
    rows.insert(7, "unknown,pool.maf\n")
    (tmp_path / "sheet.csv").write_text("".join(["sample,file\n", *rows]))
    options = (*PANEL, "--size_mb", 3, "--validate", LABELS)
    log = pipeline(tmp_path, "--input", "sheet.csv", *options, status=1)
    expected = run("call", "--samplesheet", tmp_path / "good.csv", *PANEL, "--size-mb", 3).stdout
    lines = calls_text(tmp_path).splitlines()
    assert lines.pop(8).startswith("unknown\tIndeterminate")
    assert lines == expected.splitlines()
    assert "There is no validation, because 1 of the tumours failed" in log
    assert not (tmp_path / "results" / "msiseq.validation").exists()


@pytest.mark.parametrize(
    ("second", "batch_size"),
    [
        # Its file is wrong too, but has no name to show it.
        pytest.param("stable,{}/unnamed.snvs.vcf", 1, id="swapped-between-jobs"),
        pytest.param("stable,{}/unnamed.snvs.vcf", 100, id="swapped-in-one-job"),
        pytest.param("PT-2,{}/stable.vcf", 100, id="one-file-twice"),
    ],
)
def test_a_file_of_another_row_stops_the_run(tmp_path, second, batch_size):
    rows = f"PT-1,{TEST_DATA}/stable.vcf\n{second.format(TEST_DATA)}\n"
    (tmp_path / "sheet.csv").write_text("sample,file\n" + rows)
    refusal = run("call", "--samplesheet", tmp_path / "sheet.csv", "--assay", "exome", status=1)
    options = ("--assay", "exome", "--batch_size", batch_size)
    log = pipeline(tmp_path, "--input", "sheet.csv", *options, status=1)
    assert "Caused by:\n  " + refusal.stderr.split(f"{TEST_DATA}/")[-1] in log
    assert not list(tmp_path.glob("results/msiseq.*"))


def test_baseline_validation_and_two_sheets(tmp_path):
    territory = (*PANEL, "--lengths", "lengths.csv")
    names = list(parse(LABELS.read_text())["sample"])
    rows = [f"{name},{MAF},0.6,B-{name}\n" for name in names]
    (tmp_path / "sheet.csv").write_text("".join(["sample,file,purity,Block\n", *rows]))
    rows = [f"{name.lower()},3\n" for name in [*names, "only listed"]]
    (tmp_path / "lengths.csv").write_text("".join(["sample,size_mb\n", *rows]))
    (tmp_path / "patients.csv").write_text("sample,MRN,age,cancer_type\nV01,00123,41,colon\n")
    (tmp_path / "mlh1.csv").write_text("sample,MLH1_methylation\nV02,methylated\n")
    earlier = pd.read_csv(MAF, sep="\t")
    earlier[["Start_Position", "End_Position"]] += 1
    earlier.to_csv(tmp_path / "earlier.maf", sep="\t", index=False)
    write_laboratory(tmp_path, "validation = ['../studies/2026', '../results/msiseq.validation']")

    inputs = ("--samplesheet", "sheet.csv", *territory)
    study = ("--labels", LABELS, "--draws", 1, "--reference-method", "Bethesda's PCR")
    criteria = ("--min-sensitivity", 0.8, "--min-specificity", 0.9, "--max-no-call-rate", 0)
    patients = ("--specimens", "patients.csv", "--methylation", "mlh1.csv", "--stratum", "low")
    (tmp_path / "studies").mkdir()
    with chdir(tmp_path):
        run("baseline", "earlier.maf", *PANEL, "--size-mb", 3, "-o", "kit.json")
        findings = run("baseline", *inputs, "--labels", LABELS, "-o", "learned.json").stdout
        inputs += ("--baseline", "kit.json")
        run("validate", *inputs, *study, *criteria, *REPORTS[:2], "-o", "studies/2026")
    log = pipeline(
        *(tmp_path, "--input", *inputs[1:], *patients, "--fhir"),
        *("--per_tumor", *REPORTS, "--report_args=--patient-chars 3"),
        *("--learn_baseline", "--baseline_labels", LABELS, "--validate", LABELS),
        *("--min_sensitivity", 0.8, "--min_specificity", 0.9, "--max_no_call_rate", 0),
        '--validate_args=--draws 1 --reference-method "Bethesda\'s PCR"',
    )
    call_into(tmp_path, *inputs, *patients, *REPORTS, "--patient-chars", 3)
    assert_same_outputs(tmp_path)
    results = tmp_path / "results"
    assert "00123" in text_of(results / "msiseq.reports" / "V01-again.pdf")

    assert (results / "msiseq.baseline.json").read_text() == (tmp_path / "learned.json").read_text()
    assert (results / "msiseq.baseline.txt").read_text() == findings
    assert findings in log
    summary = (results / "msiseq.validation" / "summary.tsv").read_text()
    assert summary == (tmp_path / "studies" / "2026" / "summary.tsv").read_text()
    assert list(parse(summary)["result"].dropna()) == ["pass", "pass", "fail"]
    assert "fails on no_call_rate" in log
    signed = text_of(results / "msiseq.validation" / "validation.pdf")
    assert "Pathology" in signed and "Bethesda's PCR" in signed


def test_folder_with_a_sheet_of_beds_is_called_again_after_an_edit(tmp_path):
    write_beds(tmp_path)
    write_laboratory(tmp_path)
    (tmp_path / "vcfs").mkdir()
    for name in "stable.vcf", "msi_high.vcf", "pole.vcf":
        shutil.copy(TEST_DATA / name, tmp_path / "vcfs")
    panels = "stable,kit A/targets.bed,61\npole,kit B/targets.bed,\nmsi_high,TSO500,45\n"
    (tmp_path / "patients.csv").write_text("sample,panel,age\n" + panels)
    options = ("vcfs", *PANEL, "--specimens", "patients.csv", *REPORTS)
    pipeline(tmp_path, "--cohort", *options, "--per_tumor", "--fhir")
    call_into(tmp_path, *options)
    assert_same_outputs(tmp_path)
    before = calls_text(tmp_path)

    lines = (TEST_DATA / "pole.vcf").read_text().splitlines(keepends=True)
    (tmp_path / "vcfs" / "pole.vcf").write_text("".join(lines[:-20]))
    pipeline(tmp_path, "--cohort", *options, "-resume")
    with chdir(tmp_path):
        assert before != calls_text(tmp_path) == run("call", *options[:-4]).stdout
    assert trace(tmp_path).loc["MSISEQ_TABLES", "status"] == "CACHED"


def test_study_folder_is_called_written_back_and_validated(tmp_path):
    study = tmp_path / "study"
    study.mkdir()
    shutil.copy(TEST_DATA / "impact468.maf", study / "data_mutations.txt")
    labels = TEST_DATA / "labels.tsv"
    names = parse(labels.read_text())[SAMPLE]
    samples = pd.DataFrame({"PATIENT_ID": "patient-" + names, "SAMPLE_ID": names})
    samples.to_csv(study / "data_clinical_sample.txt", sep="\t", index=False)
    options = (study, *PANEL, "--panel", "IMPACT468")
    pipeline(
        *(tmp_path, "--cohort", *options, "--cbioportal", "--cancer_type", "endometrial"),
        *("--validate", labels, "--validate_args=--draws 2"),
    )
    portal = tmp_path / "portal.txt"
    expected = run("call", *options, "--cancer-type", "endometrial", "--cbioportal", portal)
    assert calls_text(tmp_path) == expected.stdout
    results = tmp_path / "results"
    assert (results / "msiseq.cbioportal.txt").read_text() == portal.read_text()
    assert "patient-msi_braf" in portal.read_text()
    run("validate", *options, "--labels", labels, "--draws", 2, "-o", tmp_path / "own")
    for name in "summary.tsv", "dilution.tsv":
        assert (results / "msiseq.validation" / name).read_text() == (
            tmp_path / "own" / name
        ).read_text()
