"""Write a table as TSV or JSON, in which users' text stays text."""

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

from msiseq_py.io.streams import Source
from msiseq_py.stats.arrays import row_slices

# A spreadsheet would run these as formulas; a leading apostrophe keeps them text. A sign alone,
# or before a plain number, is none.
FORMULA = r"'*(?:=|@.|[-+](?!\Z|[\d.]+(?:[eE][-+]?\d+)?\Z|inf\Z))"
_NEEDS_CARE = re.compile(rf'^{FORMULA}|^"|[\t\r\n]')
_ROWS_AT_ONCE = 25_000


def is_json(path: Source) -> bool:
    return os.fspath(path).lower().removesuffix(".gz").endswith(".json")


def format_json(table: pd.DataFrame) -> Iterator[bytes]:
    """A list with an object for each row, in which the TSV's empty cells are null."""
    yield b"["
    for batch in row_slices(len(table), _ROWS_AT_ONCE):
        members = [_members(cells) for _, cells in table.iloc[batch].items()]
        rows = ",".join("\n{" + ", ".join(row) + "}" for row in zip(*members, strict=True))
        yield (f",{rows}" if batch.start else rows).encode()
    yield b"\n]\n"


def _members(cells: pd.Series) -> list[str]:
    """Each distinct value is written once, with the TSV's digits."""
    codes, values = pd.factorize(cells.mask(cells.isin(["", np.inf, -np.inf])))
    form = _float_form(values) if values.dtype.kind == "f" else partial(json.dumps, default=float)
    texts = [*map(form, values.tolist()), "null"]
    return (f"{json.dumps(cells.name)}: " + np.array(texts, object))[codes].tolist()


def format_as_named(table: pd.DataFrame, path: Source) -> Iterator[bytes]:
    """JSON if the file's name says so, and else TSV."""
    return format_json(table) if is_json(path) else format_table(table)


def format_table(table: pd.DataFrame) -> Iterator[bytes]:
    """A table as TSV, in pieces for `write_outputs`: ten significant digits, missing as empty."""
    yield _encode(["\t".join(_cell(str(name)) for name in table.columns)])
    for batch in row_slices(len(table), _ROWS_AT_ONCE):
        columns = [_format_column(cells) for _, cells in table.iloc[batch].items()]
        yield _encode(list(map("\t".join, zip(*columns, strict=True))))


def _float_form(values: pd.Index) -> Callable[[float], str]:
    return ("{:.6g}" if values.dtype == np.float32 else "{:.10g}").format


def _encode(lines: Sequence[str]) -> bytes:
    return ("\n".join(lines) + "\n").encode(errors="replace")


def _format_column(cells: pd.Series) -> list[str]:
    # Formatting each distinct value once is several times faster than DataFrame.to_csv.
    codes, values = pd.factorize(cells)
    if values.dtype.kind == "f":
        texts = list(map(_float_form(values), values.tolist()))
    elif values.dtype.kind in "iu":
        texts = list(map(str, values.tolist()))
    else:
        texts = [_cell(value) for value in values.tolist()]
    return np.array([*texts, ""], dtype=object)[codes].tolist()


def _cell(value: object) -> str:
    text = f"{value:.10g}" if isinstance(value, float) else str(value)
    if not _NEEDS_CARE.search(text):
        return text
    if re.match(FORMULA, text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if re.search(r'^"|[\t\r\n]', text) else text
