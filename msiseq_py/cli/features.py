"""`msiseq features`, and the part of it that `msiseq call` shares."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import click

from msiseq_py.cli.baseline import baseline_option
from msiseq_py.cli.label_options import specimen_options
from msiseq_py.cli.options import (
    OUTPUT_FILE,
    Command,
    output_option,
    threads_option,
    write,
)
from msiseq_py.cli.run_record import Recording, recording, run_record_option
from msiseq_py.cli.variant_options import all_of, context_options, input_options, territory_options

if TYPE_CHECKING:
    import pandas as pd

    from msiseq_py.features.run import FeatureRun
    from msiseq_py.tables.patients import Patients
    from msiseq_py.variants import ReadOptions

feature_options = all_of(
    territory_options,
    baseline_option,
    context_options,
    output_option,
    click.option(
        "--evidence",
        type=OUTPUT_FILE,
        help="Also write each variant with its repeat annotation, whether it counted, and why.",
    ),
    run_record_option,
    threads_option,
    input_options,
)


@dataclass
class FeatureFiles:
    """The feature table, and the side outputs that were asked for.

    There is one run, unless `--keep-going` had to take the batch apart.
    """

    table: "pd.DataFrame"
    runs: "list[FeatureRun]"
    evidence_path: str | None
    recording: Recording
    patients: "Patients"

    def record(self, models: Mapping[str, str]) -> dict[str, Any]:
        """What `--run-record` writes."""
        from msiseq_py.features.run_record import accounting

        return self.recording.record(models, accounting=accounting(self.table, self.runs))

    def side_outputs(self, models: Mapping[str, str]) -> dict[Any, Any]:
        import pandas as pd

        from msiseq_py.features.keep_going import evidence_of_nothing
        from msiseq_py.features.run_record import format_record

        outputs: dict[Any, Any] = {}
        if self.evidence_path is not None:
            tables = [run.evidence() for run in self.runs] or [evidence_of_nothing()]
            outputs[self.evidence_path] = pd.concat(tables)
        if self.recording.path is not None:
            outputs[self.recording.path] = format_record(self.record(models))
        return outputs


def features_with_side_files(
    *,
    evidence: str | None,
    run_record: str | None,
    options: "ReadOptions",
    stated: Mapping[str, Any],
    keep_going: bool = False,
    checksums: bool = False,
    **settings: Any,
) -> FeatureFiles:
    """With `checksums`, the inputs' are taken even where no run record is asked for."""
    from msiseq_py.call import read_sheets
    from msiseq_py.features import run_features
    from msiseq_py.features.keep_going import run_batch

    def run(chosen: "ReadOptions") -> "FeatureRun":
        return run_features(options=chosen, **settings)

    options = replace(options, annotations=options.annotations or evidence is not None)
    with recording(run_record, always=checksums) as recorded:
        recorded.spare_if_large(settings["reference"])
        settings["territory"], options, patients = read_sheets(
            settings["inputs"], settings["territory"], options, **stated
        )
        if keep_going:
            batch = run_batch(run, options)
            return FeatureFiles(
                patients.fill(batch.table()), batch.runs, evidence, recorded, patients
            )
        whole = run(options)
        return FeatureFiles(patients.fill(whole.table), [whole], evidence, recorded, patients)


@click.command(cls=Command)
@feature_options
@specimen_options
@click.option(
    "--keep-going",
    is_flag=True,
    help="With --sample or --samplesheet: give a tumour with bad input a row that says why, "
    "which is called Indeterminate.",
)
def features(output: str, **settings: Any) -> None:
    """Count each tumour's somatic variants into one row of features.

    INPUT is any mix of VCF, BCF and MAF files, plain or compressed, folders of them and
    cBioPortal studies; - is standard input.
    """

    run = features_with_side_files(**settings)
    write({output: run.table, **run.side_outputs({})})
