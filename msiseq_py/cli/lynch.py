"""`msiseq lynch`: test accuracy without a gold standard, and carrier risk."""

import csv
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from msiseq_py.cli.label_options import patient_options
from msiseq_py.cli.options import (
    INPUT_FILE,
    OUTPUT_FILE,
    Command,
    Number,
    output_option,
    plot_option,
    seed_option,
    write,
)
from msiseq_py.columns import SAMPLE, STATUS

if TYPE_CHECKING:
    import pandas as pd


@click.group()
def lynch() -> None:
    """Accuracy of MSI testing with no gold standard, and Lynch carrier risk."""


def _parse_strata(_ctx: click.Context, _option: Any, text: str | None) -> list[str] | None:
    if not text:
        return None
    return next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True))


def _parse_priors(
    _ctx: click.Context, _option: Any, texts: tuple[str, ...]
) -> dict[str, tuple[float, float]]:
    priors = {}
    for text in texts:
        name, _, shapes = text.rpartition("=")
        try:
            alpha, beta = map(float, shapes.split(","))
        except ValueError:
            raise click.BadParameter(f"write {text!r} like msi_sensitivity=25,4.") from None
        if (name := name.strip().casefold()) in priors:
            raise click.BadParameter(f"{name!r} has two priors. Give it one.")
        priors[name] = alpha, beta
    return priors


@lynch.command(cls=Command)
@click.argument("studies", type=INPUT_FILE, required=False)
@click.option(
    "--strata",
    metavar="NAME,NAME...",
    callback=_parse_strata,
    show_default="high,low",
    help="All strata, from highest carrier prevalence to lowest.",
)
@click.option(
    "--free-mutation-specificity",
    is_flag=True,
    help="Estimate the specificity of mutation analysis, which is otherwise 1.",
)
@click.option(
    "--prior",
    "priors",
    metavar="PARAMETER=A,B",
    multiple=True,
    callback=_parse_priors,
    help="A Beta(A, B) prior, such as msi_sensitivity=25,4. Repeatable.",
)
@click.option("--chains", type=click.IntRange(2, 1024), default=64, help="Number of chains.")
@click.option(
    "--draws",
    type=click.IntRange(min=10),
    show_default="1500, with longer runs where needed",
    help="Draws to keep of each chain.",
)
@seed_option
@output_option
@click.option("--imputed", type=OUTPUT_FILE, help="Write each study's imputed missing counts.")
@click.option("--genotypes", type=OUTPUT_FILE, help="Write the expected carriers and non-carriers.")
@click.option("--save-draws", type=OUTPUT_FILE, help="Write every draw, as a table.")
@click.option("--save-model", type=OUTPUT_FILE, help="Write the fit, for `lynch risk --model`.")
@click.option("--scope", help="The assays, tumours and genes of STUDIES, to quote with each risk.")
@plot_option("--plot", help="Plot posteriors and traces")
def fit(
    studies: str | None,
    output: str,
    imputed: str | None,
    genotypes: str | None,
    save_draws: str | None,
    save_model: str | None,
    plot: str | None,
    **settings: Any,
) -> None:
    """Estimate the accuracy of MSI testing and mutation analysis from STUDIES.

    STUDIES has one row a study and stratum, with the columns study, stratum, msi_pos_mut_pos,
    msi_pos_mut_neg, msi_neg_mut_pos, msi_neg_mut_neg, msi_pos_only, msi_neg_only, mut_pos_only and
    mut_neg_only. Without it, the 19 rows of Chen, Watson and Parmigiani (2005) are fitted.
    """
    from msiseq_py.lynch import fit_studies, read_studies

    result = fit_studies(None if studies is None else read_studies(studies), **settings)
    extras = {
        imputed: result.imputed_counts,
        genotypes: result.genotypes,
        save_draws: result.draws,
        save_model: result.estimates.to_json,
    }
    outputs: dict[Any, Any] = {output: result.summary}
    outputs |= {path: make() for path, make in extras.items() if path is not None}
    if plot:
        from msiseq_py.lynch.plot import plot_fit
        from msiseq_py.plot_style import render

        outputs[plot] = render(plot_fit(result), plot)
    write(outputs)


def _own_figure(flag: str, what: str) -> Callable[[Any], Any]:
    return click.option(flag, type=Number(0, 1, min_open=True), help=f"Your own {what}.")


@lynch.command(cls=Command)
@click.argument("calls", type=INPUT_FILE, required=False)
@click.option("--msi", metavar="RESULT", help="One person's MSI-H, Non-MSI-H or Indeterminate.")
@click.option(
    "--germline",
    type=click.Choice(["positive", "negative"], case_sensitive=False),
    help="That person's result in mutation analysis, if any.",
)
@click.option(
    "--ihc", metavar="RESULT", help="That tumour's IHC, such as 'MSH2/MSH6 lost' or intact."
)
@click.option(
    "--braf",
    type=click.Choice(["positive", "negative"], case_sensitive=False),
    help="Whether that tumour has BRAF V600E.",
)
@click.option(
    "--mlh1-methylation",
    type=click.Choice(["methylated", "unmethylated"], case_sensitive=False),
    help="That tumour's MLH1 promoter.",
)
@click.option("--sample", metavar="NAME", show_default="person", help="That person's name.")
@patient_options
@click.option(
    "--model",
    type=INPUT_FILE,
    show_default="the bundled fit",
    help="A fit from `lynch fit --save-model`.",
)
@_own_figure("--msi-sensitivity", "MSI assay's share of carriers that test MSI-H")
@_own_figure("--msi-specificity", "MSI assay's share of non-carriers that do not")
@_own_figure("--mutation-sensitivity", "germline assay's sensitivity; today's find about 0.89")
@_own_figure("--mutation-specificity", "germline assay's specificity")
@output_option
def risk(
    calls: str | None,
    msi: str | None,
    germline: str | None,
    ihc: str | None,
    braf: str | None,
    mlh1_methylation: str | None,
    sample: str | None,
    stated: dict[str, Any],
    model: str | None,
    output: str,
    **own_figures: float | None,
) -> None:
    """Give the probability that a person has Lynch syndrome.

    Describe one person with --msi, or give CALLS: the table of `msiseq call`, or any with
    Tumor_Sample_Barcode, MSI_status and columns of a patient sheet. A row's own values outweigh
    the options.

    The bundled figures cover colorectal and endometrial cancer. Other types get no risk.
    """
    from msiseq_py.lynch import AssayAccuracy, carrier_risk, load_estimates, read_people

    results = {"germline": germline, "IHC": ihc, "BRAF": braf, "MLH1_methylation": mlh1_methylation}
    if calls is None:
        people = _one_person(sample or "person", msi, results)
    elif msi or sample or any(results.values()):
        raise click.UsageError(
            "--msi, --germline, --ihc, --braf, --mlh1-methylation and --sample describe one "
            "person. With CALLS, use its columns."
        )
    else:
        people = read_people(calls)
    estimates = load_estimates(model) if model else None
    accuracy = AssayAccuracy(**own_figures)
    risks = carrier_risk(people, estimates=estimates, accuracy=accuracy, **stated)
    write({output: risks})


def _one_person(name: str, msi: str | None, results: dict[str, str | None]) -> "pd.DataFrame":
    import pandas as pd

    from msiseq_py.tables.ihc import REMEDY, parse_staining
    from msiseq_py.tables.labels import label_value

    if not msi:
        raise click.UsageError("Give --msi for one person, or a table of calls.")
    if label_value(msi) is None or msi == "-":
        raise click.UsageError(f"--msi is {msi!r}. Give MSI-H, Non-MSI-H or Indeterminate.")
    if parse_staining(results["IHC"] or "") is None:
        raise click.UsageError(f"--ihc is {results['IHC']!r}, which is no clear result. {REMEDY}.")
    given = {column: result for column, result in results.items() if result}
    return pd.DataFrame([{SAMPLE: name, STATUS: msi, **given}])
