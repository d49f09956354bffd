"""`msiseq compare`: any scores and yes/no results, against a truth or against each other."""

from typing import Any

import click

from msiseq_py.cli.label_options import join_options, msi_h_label_option
from msiseq_py.cli.options import (
    INPUT_FILE,
    OUTPUT_FILE,
    Command,
    group_option,
    output_option,
    plot_option,
    roc_plot_option,
    score_plot_option,
    seed_option,
    write,
)


def _parse_cutoffs(_ctx: click.Context, _option: Any, texts: tuple[str, ...]) -> dict[str, float]:
    cutoffs = {}
    for text in texts:
        name, _, number = text.rpartition("=")
        try:
            cutoffs[name.strip()] = float(number if name else "")
        except ValueError:
            raise click.BadParameter(f"write {text!r} like msisensor=3.5.") from None
    return cutoffs


@click.command(cls=Command)
@click.argument("tables", metavar="TABLE...", type=INPUT_FILE, nargs=-1, required=True)
@click.option("--truth", metavar="COLUMN", help="The column of known statuses.")
@msi_h_label_option
@click.option(
    "--strata",
    metavar="COLUMN",
    help="Take neither of two tests as the truth, using groups that differ in prevalence.",
)
@click.option(
    "--column",
    "columns",
    metavar="COLUMN",
    multiple=True,
    show_default="every column of numbers or labels",
    help="A method to compare. Repeatable.",
)
@click.option(
    "--cutoff",
    "cutoffs",
    metavar="COLUMN=NUMBER",
    multiple=True,
    callback=_parse_cutoffs,
    show_default="the highest sensitivity + specificity",
    help="Call a score MSI-H at or above this. Repeatable.",
)
@click.option(
    "--lower-is-positive",
    metavar="COLUMN",
    multiple=True,
    help="In this column a low score, or no, means MSI-H. Repeatable.",
)
@click.option(
    "--id-column",
    "id_columns",
    metavar="COLUMN",
    multiple=True,
    show_default="Tumor_Sample_Barcode, else the first",
    help="The column that names the tumours. Repeatable, for tables that differ.",
)
@join_options
@group_option
@seed_option
@output_option
@click.option("--discordant", type=OUTPUT_FILE, help="Write the tumours to review.")
@click.option("--curves", type=OUTPUT_FILE, help="Write the points of the ROC curves.")
@roc_plot_option
@score_plot_option
@plot_option("--pairs-plot", help="Plot pairwise discordance")
def compare(
    tables: tuple[str, ...],
    truth: str | None,
    msi_h_label: str | None,
    strata: str | None,
    columns: tuple[str, ...],
    group: str | None,
    seed: int,
    output: str,
    discordant: str | None,
    curves: str | None,
    roc_plot: str | None,
    score_plot: str | None,
    pairs_plot: str | None,
    **settings: Any,
) -> None:
    """Compare scores and yes/no results: AUC, cutoff, sensitivity and specificity.

    Each TABLE has a row a tumour, and several are joined by tumour. With --strata, two yes/no
    columns are compared with neither as the truth (a --truth column counts as one of the two).
    """
    from msiseq_py.compare import compare_methods, compare_without_truth
    from msiseq_py.tables.delimited import read_table

    has_plots = roc_plot or score_plot or pairs_plot
    if strata and (has_plots or discordant or curves or group):
        raise click.UsageError("Plots, lists and --group need a truth, so leave --strata out.")
    if strata and msi_h_label:
        raise click.UsageError("With --strata, turn a column round with --lower-is-positive.")
    results = [read_table(table) for table in tables]
    if strata:
        tests = (truth, *columns) if truth and columns else columns
        rates = compare_without_truth(results, strata=strata, columns=tests, seed=seed, **settings)
        write({output: rates})
        return
    if not truth:
        raise click.UsageError("Give --truth COLUMN, or --strata COLUMN where there is no truth.")
    comparison = compare_methods(
        results, truth=truth, msi_h_label=msi_h_label, columns=columns, group=group, **settings
    )
    outputs: dict[Any, Any] = {output: comparison.summary}
    if discordant is not None:
        outputs[discordant] = comparison.discordant
    if curves:
        outputs[curves] = comparison.curves
    if has_plots:
        from msiseq_py.compare.plot import plot_pairs, plot_roc, plot_scores
        from msiseq_py.plot_style import render

        plots = (roc_plot, plot_roc), (score_plot, plot_scores), (pairs_plot, plot_pairs)
        outputs |= {path: render(draw(comparison), path) for path, draw in plots if path}
    write(outputs)
