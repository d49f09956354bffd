"""From a patient's row to the likely defect, the Lynch risk, the next step and the review note.

`advise` is the one place where they are worked out. Every output only shows its columns.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from msiseq_py.advice.rules import Case, next_step, review
from msiseq_py.classify import as_scored
from msiseq_py.columns import REASON_CODE, STATUS
from msiseq_py.key_variants.features import MUTATIONS_PER_MB, TMB
from msiseq_py.lynch import risk
from msiseq_py.lynch.defect import load_defect_model, name_defects
from msiseq_py.lynch.figures import HIGH_RISK
from msiseq_py.lynch.findings import WITHOUT_BURDEN, Findings, read_findings
from msiseq_py.stats.arrays import Indices
from msiseq_py.tables.calls import (
    ADVICE_COLUMNS,
    LATER_ADVICE_COLUMNS,
    LIKELY_DEFECT,
    LYNCH_BASIS,
    LYNCH_INTERVAL,
    LYNCH_RISK,
    MSH2_MSH6_PROBABILITY,
    NEXT_STEP,
    REVIEW,
)
from msiseq_py.tables.fields import PRETEST, STRATUM
from msiseq_py.tables.labels import MSI_H
from msiseq_py.tables.patients import cells_of

Calculate = Callable[[pd.DataFrame, Indices, list[Findings]], pd.DataFrame]


def advise(calls: pd.DataFrame, calculate: Calculate = risk.calculate) -> pd.DataFrame:
    """The calls, which hold their patients' columns, with the advice. No row depends on another.

    Args:
        calculate: Gives the risks before any is withheld, for those who bring their own.
    """
    is_misleading = cells_of(calls, REASON_CODE).isin(WITHOUT_BURDEN)
    burdens = [name for name in (MUTATIONS_PER_MB, TMB) if name in calls]
    calls = calls.assign(**{name: calls[name].mask(is_misleading) for name in burdens})
    if LIKELY_DEFECT not in calls:
        calls = calls.assign(**_likely_defects(calls))
    rows, findings = read_findings(calls)
    risks = risk.withheld(calculate(calls, rows, findings), rows, findings)
    case_of_row, cases = _cases(rows, findings, risks)
    reviews = np.array(list(map(review, cases)), object)[case_of_row]
    scope = risks["scope"].to_numpy(object)
    is_withheld = np.isin(scope, [each for each in set(scope) if each.startswith(risk.WITHHELD)])
    reviews[is_withheld] = [
        f"{notes} The Lynch risk is withheld."
        if notes
        else f"The Lynch risk is withheld, as {why.removeprefix(risk.WITHHELD)}."
        for notes, why in zip(reviews[is_withheld], scope[is_withheld], strict=True)
    ]
    words = {
        NEXT_STEP: np.array(list(map(next_step, cases)), object)[case_of_row],
        LYNCH_BASIS: np.where(risk.has_starting_point(calls), _basis(risks), ""),
        REVIEW: reviews,
    }
    figures = zip((LYNCH_RISK, *LYNCH_INTERVAL), risks[risk.RISK].to_numpy(float).T, strict=True)
    texts = {name: pd.array(cells, dtype="str") for name, cells in words.items()}
    return _in_order(calls.assign(**dict(figures), **texts))


def _likely_defects(calls: pd.DataFrame) -> dict[str, np.ndarray]:
    is_unstable = (calls[STATUS] == MSI_H).to_numpy()
    probability = np.full(len(calls), np.nan)
    defect = np.full(len(calls), "", object)
    if is_unstable.any():
        scored = as_scored(calls[is_unstable])
        probability[is_unstable] = load_defect_model().probability(scored).round(4)
        defect[is_unstable] = name_defects(probability[is_unstable])
    return {LIKELY_DEFECT: defect, MSH2_MSH6_PROBABILITY: probability}


def _cases(
    rows: Indices, findings: list[Findings], risks: pd.DataFrame
) -> tuple[Indices, list[Case]]:
    """Each row's place in a list of the distinct cases."""
    figure = risks[risk.PROBABILITY].to_numpy(float)
    started = ((risks[PRETEST] >= risk.REFER_FROM) | (risks[STRATUM] == HIGH_RISK)).to_numpy()
    is_high = figure >= risk.REFER_FROM
    is_low = figure < risk.REFER_FROM
    kinds = ((rows * 2 + started) * 2 + is_high) * 2 + is_low
    _, first_rows, case_of_row = np.unique(kinds, return_index=True, return_inverse=True)
    return case_of_row, [
        Case(
            **{name: getattr(findings[rows[row]], name) for name in Findings.__dataclass_fields__},
            is_at_risk=is_high[row] or (started[row] and not is_low[row]),
            started_at_risk=started[row],
            has_low_figure=is_low[row],
        )
        for row in first_rows
    ]


def _basis(risks: pd.DataFrame) -> pd.Series:
    """What a figure rests on, or why there is none."""
    evidence = risks["evidence"].mask(risks["evidence"] == "", "no test result")
    basis = "Rests on: " + evidence + ". Scope: " + risks["scope"]
    return basis.where(risks[risk.PROBABILITY].notna(), risks["scope"])


def _in_order(table: pd.DataFrame) -> pd.DataFrame:
    early = [name for name in ADVICE_COLUMNS if name in table]
    others = list(table.columns.drop([*early, *LATER_ADVICE_COLUMNS]))
    at = others.index(REASON_CODE) if REASON_CODE in others else len(others)
    return table[[*others[:at], *early, *others[at:], *LATER_ADVICE_COLUMNS]]
