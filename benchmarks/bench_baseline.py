"""Learning a baseline, and what it and the further outputs add to a call."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.harness import MSISEQ, SHARED, Result, time_command, time_function
from msiseq_py.baseline import learn_baseline
from msiseq_py.columns import SAMPLE
from msiseq_py.genome.territory import Territory

PANEL = "--assay=panel", "--panel=IMPACT468"


def run(work: Path) -> Iterator[Result]:
    variants = pd.read_csv(SHARED / "cohorts/msk_met.hg19.maf.gz", sep="\t", dtype=str)
    variants = variants[variants[SAMPLE].str.endswith("IM6")]
    names = variants[SAMPLE].unique()
    mafs = {size: work / f"{size}.maf" for size in (1, 20, 500, 5000)}
    for size, path in mafs.items():
        variants[variants[SAMPLE].isin(names[:size])].to_csv(path, sep="\t", index=False)

    for size, target in (20, ""), (5000, ""), (500, "within 5 s"):
        timing = time_command(MSISEQ, "baseline", mafs[size], *PANEL, "-o", work / "baseline.json")
        yield Result(f"`baseline`, {size:,} panels", timing, target=target)
    learn = partial(learn_baseline, mafs[500], Territory(assay="panel", panel="IMPACT468"))
    yield Result("`learn_baseline`, 500 panels", time_function(learn))

    for size in 1, 5000:
        call = MSISEQ, "call", mafs[size], *PANEL
        plain = time_command(*call, runs=7)
        for option, name, target in (
            ("--baseline", "baseline.json", "0.91"),
            ("--qc", "qc.tsv", ""),
            ("--fhir", f"fhir{size}", ""),
        ):
            timing = time_command(*call, option, work / name, runs=7 if target else 2)
            yield Result(f"`call {option}`, {size:,} panels", timing, "`call`", plain, target)
