"""Array types, sums in little memory, and the two transformations that every logistic fit needs."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]

MAX_LOG_ODDS = 300.0
"""Log odds are capped here before `exp`, which keeps their squares finite too."""
_ROWS_AT_ONCE = 1 << 18


def row_slices(count: int, at_once: int = _ROWS_AT_ONCE) -> list[slice]:
    """For work whose steps would otherwise each hold an array as long as the whole table."""
    return [slice(at, at + at_once) for at in range(0, count, at_once)]


def count_codes(codes: np.ndarray, width: int) -> np.ndarray:
    """As `np.bincount`, which would first copy all the codes as 64-bit numbers."""
    counts = np.zeros(width, np.int64)
    for rows in row_slices(len(codes), max(width, _ROWS_AT_ONCE)):
        counts += np.bincount(codes[rows], minlength=width)
    return counts


def sigmoid(log_odds: Floats) -> Floats:
    """The logistic function, without overflow."""
    return 1 / (1 + np.exp(np.minimum(-log_odds, MAX_LOG_ODDS)))


class Design:
    """Predictors standardised for fitting, after a column of ones, each row signed by its class.

    With that sign, `coefficients @ signed` is each tumour's log odds of the *wrong* class.
    """

    def __init__(self, x: Floats, y: Flags) -> None:
        # The median keeps a column distinct from the intercept in subsets that lack its outliers.
        self.centre = np.median(x, axis=0)
        self.scale = np.where(np.ptp(x, axis=0) > 0, x.std(axis=0), 1.0)
        self.standardised = np.vstack([np.ones(len(x)), ((x - self.centre) / self.scale).T])
        self.standardised = np.ascontiguousarray(self.standardised)
        self.signed = self.standardised * np.where(y, -1.0, 1.0)

    def in_original_units(self, coefficients: Floats) -> Floats:
        """Coefficients (intercept first, along the last axis) for the predictors as given."""
        slopes = coefficients[..., 1:] / self.scale
        intercept = coefficients[..., :1] - (slopes @ self.centre)[..., None]
        return np.concatenate([intercept, slopes], axis=-1)
