"""A column with few distinct values, so that Python code runs once a value and not once a row."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike

T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)
_USUAL_DISTINCT_VALUES = 1 << 10
"""pandas would otherwise size its hash table for every row to differ."""


def factorize(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Many columns hold one value throughout, and need no hash table."""
    if (numbers == numbers[:1]).all():
        return np.zeros(len(numbers), np.intp), numbers[:1]
    return pd.factorize(numbers, size_hint=_USUAL_DISTINCT_VALUES)


def _code_type(count: int) -> DTypeLike:
    return np.int8 if count < 127 else np.int16 if count < 32_767 else np.int32


@dataclass(frozen=True)
class Factor(Generic[T]):
    """Row `i` holds `values[codes[i]]`. Unlike a Categorical it costs nothing to build."""

    codes: np.ndarray
    values: list[T]

    @staticmethod
    def of(texts: Sequence[str] | np.ndarray) -> "Factor[str]":
        codes, values = pd.factorize(np.asarray(texts, dtype=object))
        return Factor(codes, values.tolist())

    @staticmethod
    def of_categorical(column: pd.Series) -> "Factor[str]":
        return Factor(column.cat.codes.to_numpy(), column.cat.categories.tolist())

    @staticmethod
    def of_integers(numbers: np.ndarray) -> "Factor[int]":
        """For small numbers from zero up, which serve as their own codes."""
        return Factor(numbers, list(range(numbers.max(initial=0) + 1)))

    @staticmethod
    def constant(value: U, length: int) -> "Factor[U]":
        return Factor(np.zeros(length, np.int8), [value])

    @staticmethod
    def concatenate(parts: Sequence["Factor[U]"]) -> "Factor[U]":
        index: dict[U, int] = {}
        maps = [[index.setdefault(value, len(index)) for value in part.values] for part in parts]
        kind = _code_type(len(index))
        codes = [
            np.array(new, kind).take(part.codes) for new, part in zip(maps, parts, strict=True)
        ]
        return Factor(np.concatenate(codes), list(index))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: np.ndarray | slice) -> "Factor[T]":
        return Factor(self.codes[rows], self.values)

    def at(self, row: int) -> T:
        return self.values[self.codes[row]]

    def tolist(self) -> list[T]:
        return [self.values[code] for code in self.codes.tolist()]

    def map(self, function: Callable[[T], Any], dtype: DTypeLike = bool) -> np.ndarray:
        """`function` of every row."""
        results = np.fromiter(map(function, self.values), dtype, len(self.values))
        return results.repeat(len(self)) if len(results) == 1 else results.take(self.codes)

    def recode(self, function: Callable[[T], U]) -> "Factor[U]":
        """`function` of every row, with equal results under one code."""
        values = list(map(function, self.values))
        recoded = Factor(self.codes, values)
        return recoded if len(set(values)) == len(values) else Factor.concatenate([recoded])

    def compact(self) -> "Factor[T]":
        """The same rows, with only the values in use, in order of appearance."""
        codes, used = factorize(self.codes)
        return Factor(codes, [self.values[code] for code in used.tolist()])

    def combine(self, *others: "Factor[Any]") -> "Factor[tuple[Any, ...]]":
        """Each row's values in all the columns, as a tuple."""
        codes = self.codes
        values: list[tuple[Any, ...]] = [(value,) for value in self.values]
        for other in others:
            if len(other.values) == 1:
                values = [(*row, other.values[0]) for row in values]
                continue
            width = max(len(other.values), 1)
            codes, pairs = factorize(codes.astype(np.int64) * width + other.codes)
            values = [(*values[at // width], other.values[at % width]) for at in pairs.tolist()]
        return Factor(codes, values)

    def replace(self, rows: np.ndarray | slice, new: "Factor[T]") -> "Factor[T]":
        joined = Factor.concatenate([self, new])
        joined.codes[: len(self)][rows] = joined.codes[len(self) :]
        return joined[: len(self)]

    def groups(self) -> dict[T, np.ndarray]:
        """The rows of each value in use."""
        order = np.argsort(self.codes, kind="stable")
        ends = np.cumsum(np.bincount(self.codes, minlength=len(self.values)))
        parts = zip(self.values, np.split(order, ends[:-1]), strict=False)
        return {value: rows for value, rows in parts if len(rows)}

    def categorical(self) -> pd.Categorical:
        words = list(map(str, self.values))  # Enum members become plain text.
        return pd.Categorical.from_codes(self.codes, pd.Index(words, dtype="str"))
