"""`msiseq report`, and the part of it that `msiseq call` shares."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, fields
from datetime import datetime
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from msiseq_py.cli.label_options import patient_options
from msiseq_py.cli.options import INPUT_FILE, OUTPUT_FILE, Command, plot_option, write
from msiseq_py.cli.variant_options import all_of

if TYPE_CHECKING:
    import pandas as pd


_FOLDER = click.Path(file_okay=False, readable=False)

laboratory_option = click.option(
    "--laboratory",
    type=INPUT_FILE,
    help="TOML with the laboratory's name, its address and the like, and its validation.",
)


@dataclass(frozen=True, kw_only=True)
class ReportOptions:
    """What `report_options` gathers."""

    reports: tuple[str, ...]
    per_tumor: str | None
    fhir: str | None
    multiqc: str | None
    laboratory: str | None
    date: datetime | None

    def __post_init__(self) -> None:
        if {self.per_tumor, self.fhir} & {"", "-"}:
            raise click.UsageError("--per-tumor and --fhir need the name of a folder.")
        if (self.laboratory or self.date) and not (self.draws or self.fhir):
            raise click.UsageError("--laboratory and --date are for a PDF, a PNG or --fhir.")

    @property
    def draws(self) -> bool:
        return bool(self.reports or self.per_tumor)

    @property
    def is_asked(self) -> bool:
        return bool(self.draws or self.fhir or self.multiqc)

    def write(self, calls: "pd.DataFrame", others: Mapping[Any, Any], **settings: Any) -> None:
        """Write the reports and the `others`, all or none. `settings` are those of `Report`."""
        from msiseq_py.report import Report, multiqc_section, read_laboratory
        from msiseq_py.report.folder import in_folder, made_folder

        report = Report(
            calls,
            laboratory=read_laboratory(self.laboratory) if self.laboratory else None,
            date=self.date.date().isoformat() if self.date else None,
            **settings,
        )
        outputs = dict(others)
        if self.multiqc:
            outputs[self.multiqc] = multiqc_section(report.calls)
        for path in self.reports:
            from msiseq_py.plot_style import figure_format  # It imports matplotlib.

            outputs[path] = report.render(figure_format(path))
        with ExitStack() as stack:
            for folder, files in (
                (self.per_tumor, report.tumour_files),
                (self.fhir, report.fhir_files),
            ):
                if folder:
                    outputs |= in_folder(Path(folder), files(), beside=outputs)
                    stack.enter_context(made_folder(Path(folder)))
            write(outputs)


_options = all_of(
    click.option(
        "--per-tumor",
        type=_FOLDER,
        metavar="FOLDER",
        help="Write one PDF a tumour here, each without the others' names.",
    ),
    click.option(
        "--fhir", type=_FOLDER, metavar="FOLDER", help="Write one FHIR R4 Bundle a tumour here."
    ),
    click.option(
        "--multiqc",
        type=OUTPUT_FILE,
        help="Write a table for MultiQC, which finds it if the name ends in _mqc.json.",
    ),
    laboratory_option,
    click.option(
        "--date",
        type=click.DateTime(["%Y-%m-%d"]),
        metavar="YYYY-MM-DD",
        help="The reports' date, where the patient sheet has no report_date.",
    ),
)


def report_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets `reporting`. It declares the reports' paths itself, as `report`."""

    @wraps(command)
    def gathered(report: tuple[str, ...] | str | None, **settings: Any) -> None:
        settings["reports"] = (report,) if isinstance(report, str) else report or ()
        own = {field.name: settings.pop(field.name) for field in fields(ReportOptions)}
        command(reporting=ReportOptions(**own), **settings)

    return _options(gathered)


@click.command(cls=Command)
@click.argument("calls", type=INPUT_FILE)
@plot_option("-o", "--output", "report", multiple=True, help="The report, or only its first page")
@report_options
@patient_options
@click.option(
    "--run-record",
    "run_records",
    type=INPUT_FILE,
    multiple=True,
    help="Read the inputs' checksums from the record of `call` or `features`. Repeatable.",
)
@click.option("--mirmmr", type=INPUT_FILE, help="The table of `mirmmr predict --explain`.")
@click.option("--lynch", type=INPUT_FILE, help="The table of `lynch risk`, in place of a stratum.")
@click.option("--model", type=INPUT_FILE, help="Your own model, if it made the calls.")
@click.option(
    "--tumor",
    "tumors",
    metavar="NAME",
    multiple=True,
    help="Give this tumour pages even in a large cohort; the folders get only these. Repeatable.",
)
def report(
    calls: str,
    reporting: ReportOptions,
    stated: dict[str, Any],
    run_records: tuple[str, ...],
    mirmmr: str | None,
    lynch: str | None,
    **settings: Any,
) -> None:
    """Draw a report on each tumour, and an overview of a cohort.

    CALLS is the table of `msiseq call` or `msiseq classify`. In the PDF of a large cohort, a
    Non-MSI-H tumour has pages only if it needs review or is named with --tumor.
    """
    if not reporting.is_asked:
        raise click.UsageError(
            "Give -o report.pdf, -o overview.png, --per-tumor FOLDER, --fhir FOLDER or "
            "--multiqc NAME_mqc.json."
        )
    from msiseq_py.report import read_calls, read_run_record
    from msiseq_py.tables.delimited import read_table

    reporting.write(
        read_calls(calls),
        {},
        run_records=[read_run_record(path) for path in run_records],
        mirmmr=read_table(mirmmr, required=["MIRMMR_score"]) if mirmmr else None,
        lynch=read_table(lynch, required=["carrier_probability"]) if lynch else None,
        **stated,
        **settings,
    )
