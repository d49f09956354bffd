"""The pages of `validation.pdf` after the signed one.

Their headings are the performance characteristics of 42 CFR 493.1253(b)(2), in that order.
"""

import math
import platform
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any

import pandas as pd

from msiseq_py.columns import PROBABILITY, SAMPLE, STATUS
from msiseq_py.features.tallies import read_tallies
from msiseq_py.key_variants.cell import KEY_GENES, KeyVariants, key_variants_of
from msiseq_py.report.blocks import Block, Heading, Plot, Section, SmallPrint, Table, Text
from msiseq_py.report.first_page import readable
from msiseq_py.report.laboratory import Laboratory
from msiseq_py.report.signed_page import (
    dilution_limits,
    observed_limit,
    replicate_agreement,
    signed_page,
)
from msiseq_py.report.validation_plots import SCALE_WORDS, plot_dilution, plot_probabilities
from msiseq_py.report.wording import (
    amount,
    capitalised,
    counted,
    level,
    percent,
    sentence,
    share,
)
from msiseq_py.tables.labels import INDETERMINATE, MSI_H, NON_MSI_H
from msiseq_py.validate import Validation
from msiseq_py.validate.design import Role
from msiseq_py.validate.dilution import ASSUMED_DEPTH, FOUND_SHARE, REAL, SIMULATED
from msiseq_py.validate.performance import NO_CALL, TRUTH

_MOST_ROWS = 500
_LIBRARIES = ("numpy", "pandas", "scikit-learn", "cyvcf2", "pysam")
_GUIDELINES = (
    "Headings: 42 CFR 493.1253(b)(2). Agreement and predictive values: Jennings et al., J Mol "
    "Diagn 2017;19:341. Review and approval: Roy et al., J Mol Diagn 2018;20:4."
)


def validation_sections(study: Validation, laboratory: Laboratory | None) -> list[Section]:
    return [
        Section("Summary", [signed_page(study, laboratory)]),
        Section("Accuracy", [*_accuracy(study), *_groups(study), *_precision(study)]),
        Section("Analytical sensitivity", list(_limit_of_detection(study))),
        Section("Specificity and range", [*_specificity(study), *_reportable_range(study)]),
        Section("Discordant and undecided tumours", list(_discordant(study))),
        Section("Versions and checksums", list(_provenance(study))),
    ]


def _accuracy(study: Validation) -> Iterator[Block]:
    specimens = study.specimens
    yield Heading("Accuracy")
    yield Text(
        "Each call is that of msiseq call with the same options. A specimen counts once: "
        "replicates and dilutions do not. Shares are of confident calls, with Wilson's interval."
    )
    if out_of_fold := int(specimens["fold"].count()):
        yield Text(
            f"The model was fitted on {out_of_fold:,} of these tumours or on their patients. Each "
            "of those was judged out-of-fold: by the same learner, fitted without its patient."
        )
    statuses = (MSI_H, NON_MSI_H, INDETERMINATE)
    rows = []
    for truth, word in study.labels.words.items():
        calls = specimens[STATUS][specimens[TRUTH] == truth]
        rows.append([word, *(f"{(calls == status).sum():,}" for status in statuses)])
    yield Table(["Reference method", *(f"Called {status}" for status in statuses)], rows)
    yield SmallPrint(
        f"Predictive values hold where {(specimens[TRUTH] == MSI_H).mean():.1%} of tumours are "
        f"{study.labels.words[MSI_H]}, as here. The reference method errs too, so a discordant "
        "call need not be wrong."
    )
    yield Text(_tumours_needed(study))
    yield Plot(plot_probabilities(specimens, study.labels.words))


def _tumours_needed(study: Validation) -> str:
    def number(name: str) -> str:
        more = study.measures[f"more_{name}_tumours_needed"]["value"]
        return "an unknown number of" if math.isnan(more) else f"{more:,.0f}"

    words = study.labels.words
    return (
        f"For intervals at most {100 * study.options.target_width:g} percentage points wide, "
        f"sensitivity needs {number('msi_h')} more {words[MSI_H]} tumours and specificity "
        f"{number('stable')} more {words[NON_MSI_H]} ones, if they fare as these did."
    )


def _groups(study: Validation) -> Iterator[Block]:
    names = ["sensitivity", "specificity", "no_call_rate"]
    for column, table in study.groups.groupby("column", sort=False):
        rows = [
            [str(group), *map(share, own.set_index("measure").loc[names].to_dict("records"))]
            for group, own in table.groupby("group", sort=False)
        ]
        yield Heading(f"Accuracy by {column}")
        yield from _table(("", "Sensitivity", "Specificity", "No-call rate"), rows, "groups.tsv")


def _precision(study: Validation) -> Iterator[Block]:
    yield Heading("Precision: agreement between replicates")
    yield Text(replicate_agreement(study))
    sets = study.replicates.sort_values("agree", kind="stable")
    rows = sets[["specimen", "samples", "calls", "agree"]].to_numpy().tolist()
    yield from _table(("Specimen", "Samples", "Calls", "Agree"), rows, "replicates.tsv")


def _limit_of_detection(study: Validation) -> Iterator[Block]:
    yield Heading("Analytical sensitivity: limit of detection")
    yield Text(observed_limit(study))
    yield Text(
        "In a dilution series, the limit is the lowest level at which, and at all above it, "
        f"{FOUND_SHARE:.0%} are called MSI-H. A withheld call counts as not found."
    )
    if REAL not in set(study.dilution["series"]):
        yield Text("The labels mark no real dilution series of an MSI-H tumour.")
    yield from _dilutions(study, REAL)
    yield Text(_how_simulated(study))
    yield from _dilutions(study, SIMULATED)


def _dilutions(study: Validation, series: str) -> Iterator[Block]:
    steps = study.dilution[study.dilution["series"] == series]
    if len(steps):
        yield Plot(plot_dilution(steps))
    limits = dilution_limits(study)
    for scale, own in steps.groupby("scale", sort=False):
        yield Text(capitalised(limits[series, str(scale)]))
        header = [capitalised(SCALE_WORDS[str(scale)]), "Trials", "Called MSI-H"]
        header += ["Withheld", "Wrong", "Reported VAF"]
        yield from _table(header, list(map(_dilution_row, own.to_dict("records"))), "dilution.tsv")


def _dilution_row(step: dict[Any, Any]) -> list[str]:
    interval = {"lower": step["called_lower"], "upper": step["called_upper"]}
    return [
        level(step["level"]),
        f"{step['trials']:,}",
        share({"value": step["called"], "n": step["tumours"], **interval}),
        f"{step['withheld']:.1%}",
        f"{step['wrong']:.1%}",
        "" if math.isnan(step["reported_vaf"]) else f"{step['reported_vaf']:.1%}",
    ]


def _how_simulated(study: Validation) -> str:
    if study.floor is None or SIMULATED not in set(study.dilution["series"]):
        return "Nothing could be simulated: no MSI-H tumour was both found and had VAFs."
    step = study.dilution.iloc[-1]
    draws = counted(step["trials"] / step["tumours"], "time")
    text = (
        "What follows is simulated: no DNA was diluted or sequenced. Each MSI-H tumour that was "
        f"found undiluted had its reads resampled {draws} "
        f"at each lower level, and counts as found at each higher one. "
        f"Variants left under a VAF of {level(study.floor.vaf)} or under "
        f"{counted(study.floor.reads, 'read')} were dropped, and the tumour was called again. A "
        "real caller also misses variants above its floor, so the real limit may be higher."
    )
    if not study.has_depths:
        text += f" The variants state no depth, so {ASSUMED_DEPTH} reads were assumed."
    return text


def _specificity(study: Validation) -> Iterator[Block]:
    specimens = study.specimens
    yield Heading("Analytical specificity and interferences")
    yield Text(
        f"{study.agreement.false_positives:,} of {(specimens[TRUTH] == NON_MSI_H).sum():,} "
        f"{study.labels.words[NON_MSI_H]} tumours were called MSI-H. No interfering substance was "
        "added. Variants that look like DNA damage, PCR slippage, assay noise or inherited ones "
        "are set aside before a tumour is scored."
    )
    rows = []
    for kind, set_aside in read_tallies(specimens["set_aside"]).items():
        met = specimens[set_aside.to_numpy() > 0]
        withheld = (met[STATUS] == INDETERMINATE).sum()
        wrong = (met[STATUS] != met[TRUTH]).sum() - withheld
        rows.append((str(kind), f"{len(met):,}", f"{wrong:,}", f"{withheld:,}"))
    if rows:
        yield Table(("Set aside", "Tumours", "Discordant", "Undecided"), rows)
    else:
        yield Text("No tumour had such variants, so the study shows nothing of their effect.")


def _reportable_range(study: Validation) -> Iterator[Block]:
    is_withheld = study.specimens[STATUS] == INDETERMINATE
    called = study.specimens[~is_withheld]
    yield Heading("Reportable range")
    yield Text(
        f"The result is {MSI_H}, {NON_MSI_H} or {INDETERMINATE}. The study speaks only for "
        "specimens like those that it gave a confident call:"
    )
    quantities = {
        "Territory (Mb)": called["size_mb"],
        "Substitutions per Mb": called["T.sns"],
        "Indels per Mb": called["T.ind"],
        "Median VAF (%)": 100 * called["median_vaf"],
        "Stated tumour fraction (%)": 100 * called["tumor_fraction"],
    }
    rows = [
        [name, *map(amount, values.quantile([0, 0.05, 0.5, 0.95, 1]))]
        for name, values in quantities.items()
        if values.notna().any()
    ]
    yield from _table(("", "Lowest", "5th centile", "Median", "95th centile", "Highest"), rows)
    words = study.labels.words
    rows = [
        [readable(str(code)), *(f"{(truth == each).sum():,}" for each in words)]
        for code, truth in study.specimens[is_withheld].groupby("reason_code")[TRUTH]
    ]
    yield from _table(("Reason for no call", *words.values()), rows)
    yield Heading("Reference interval")
    yield Text(f"A tumour with intact mismatch repair is expected to be {NON_MSI_H}.")


def _discordant(study: Validation) -> Iterator[Block]:
    table = study.discordant.replace({TRUTH: study.labels.words})
    is_undecided = table["outcome"] == NO_CALL
    header = ("Tumour", "Reference", "Call", "Evidence", "Reason")
    for kind, part in (("Discordant", table[~is_undecided]), ("Undecided", table[is_undecided])):
        yield Heading(f"{kind} tumours: {len(part):,}")
        rows = list(map(_discordant_row, part.to_dict("records"), key_variants_of(part)))
        yield from _table(header, rows, "discordant.tsv")


def _discordant_row(row: dict[Any, Any], key: KeyVariants) -> list[str]:
    evidence = [counted(row["indel_count"], "indel"), counted(row["snv_count"], "substitution")]
    if pd.notna(row["median_vaf"]):
        evidence.append(f"median VAF {row['median_vaf']:.0%}")
    if pd.notna(row["tumor_fraction"]):
        evidence.append(f"tumour fraction {row['tumor_fraction']:.0%}")
    if pd.notna(row[PROBABILITY]):
        evidence.append(f"probability of MSI-H {percent(row[PROBABILITY])}")
    evidence += map(str, key.damaging(*KEY_GENES))
    name = row[SAMPLE] if row["role"] == Role.SPECIMEN else f"{row[SAMPLE]} ({row['role']})"
    return [name, row[TRUTH], row[STATUS], ", ".join(evidence), sentence(row["reason"])]


def _provenance(study: Validation) -> Iterator[Block]:
    record = study.record
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    yield Heading("Versions, options and checksums")
    yield Text(f"msiseq {record['version']}, Python {platform.python_version()}, {libraries}.")
    options = [
        (name, ", ".join(map(str, value)) if isinstance(value, list) else str(value))
        for name, value in record["options"].items()
        if name != "inputs" and value not in (None, [], "") and value is not False
    ]
    yield Table(("Option", "Value"), options)
    inputs = [(each["path"], each["sha256"]) for each in record["inputs"]]
    yield from _table(("Input", "SHA-256"), inputs, "run.json")
    fitted_on = [pair for each in study.models for pair in each.training.get("inputs", {}).items()]
    yield from _table(("The model was fitted on", "SHA-256"), fitted_on)
    yield SmallPrint(_GUIDELINES)


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], file: str = "") -> Iterator[Block]:
    """Nothing if it has no rows. `file` holds those of a table that is too long."""
    if rows:
        yield Table(header, rows[:_MOST_ROWS])
    if len(rows) > _MOST_ROWS:
        yield SmallPrint(f"{len(rows) - _MOST_ROWS:,} more are in {file}.")
