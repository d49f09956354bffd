"""The look that every figure shares, and its way into reproducible PDF or PNG bytes."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import matplotlib

from msiseq_py.errors import UsageError
from msiseq_py.io.streams import Source
from msiseq_py.tables.labels import INDETERMINATE, MSI_H, NON_MSI_H

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's colours. Markers and dashes repeat each distinction for print in grey.
BLUE = "#0072B2"
VERMILION = "#D55E00"
GREEN = "#009E73"
ORANGE = "#E69F00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
YELLOW = "#F0E442"

INK = "#222222"
DARK_GREY = "#555555"
GREY = "#777777"
LIGHT_GREY = "#CCCCCC"

SERIES_COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY)
SERIES_DASHES = ("-", "--", "-.", ":")
STATUS_COLOURS = {MSI_H: VERMILION, NON_MSI_H: BLUE, INDETERMINATE: INK}
STATUS_MARKERS = {MSI_H: "^", NON_MSI_H: "o", INDETERMINATE: "s"}
STATUS_FILLS = STATUS_COLOURS | {INDETERMINATE: YELLOW}
STATUS_TINTS = {MSI_H: "#FBE9DC", NON_MSI_H: "#E8F3FA", INDETERMINATE: "#DDDDDD"}
FONT = "DejaVu Sans"  # Matplotlib ships it, so every machine gives the same bytes.

_SETTINGS: Any = {
    "font.family": FONT,
    "font.size": 9,
    "text.parse_math": False,  # A `$` in a sample name is text.
    "text.hinting": "no_hinting",  # Text is then as wide in a PNG as in a PDF.
    "text.color": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titlesize": 10,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # TrueType keeps the text selectable.
    "savefig.dpi": 150,
}


@contextmanager
def house_style() -> Iterator[None]:
    """Figures are both built and rendered inside this block; it also serves as a decorator."""
    with matplotlib.rc_context(matplotlib.rcParamsDefault), matplotlib.rc_context(_SETTINGS):
        yield


def figure_format(path: Source) -> str:
    """`pdf` or `png`, from the name of the output."""
    suffix = Path(path).suffix.lower().lstrip(".")
    if suffix not in ("pdf", "png"):
        raise UsageError(f"The name {os.fspath(path)!r} must end in .pdf or .png.")
    return suffix


@house_style()
def render(figure: "Figure", path: Source) -> bytes:
    """In the format that `path` names. The same figure gives the same bytes."""
    content = io.BytesIO()
    file_format = figure_format(path)
    metadata = {"pdf": {"Creator": "msiseq", "CreationDate": None}, "png": {"Software": "msiseq"}}
    figure.savefig(content, format=file_format, metadata=metadata[file_format])
    return content.getvalue()
