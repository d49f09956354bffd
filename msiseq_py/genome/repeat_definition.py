"""The one definition of "in a repeat".

A repeat is a perfect run of at least 5 copies of one base, or 4 copies of a 2-4 base unit. An
indel is in a repeat if it adds or removes whole copies of that repeat's unit, which does not
depend on where in the run it is written. A substitution is in a repeat if its reference base is.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from msiseq_py.stats.arrays import row_slices

MIN_COPIES = {1: 5, 2: 4, 3: 4, 4: 4}
MIN_REPEAT_BP = {unit_bp: unit_bp * copies for unit_bp, copies in MIN_COPIES.items()}
MAX_SLIDE_BP = 10_000
"""Repeats are followed this far in each direction."""

NO_BASE = 0
"""What a `Bases` gives past the ends of what it knows."""

_OUT_OF_REACH_BP = 1 << 30
_FIRST_BEYOND_ASCII = 128
_MAX_WINDOW_BP = 1024
_BASES_AT_ONCE = 1 << 21
_REACH = max(MIN_REPEAT_BP.values()) - 1
_ROWS_AT_ONCE = 1 << 14


class Bases(Protocol):
    def windows(self, starts: np.ndarray, width: int) -> np.ndarray:
        """Upper-case ASCII codes of `width` bases from each start, a row a start."""


def is_base(codes: np.ndarray) -> np.ndarray:
    return (codes == ord("A")) | (codes == ord("C")) | (codes == ord("G")) | (codes == ord("T"))


def min_repeat_bp(unit: str) -> int:
    """The shortest run of `unit` that is a repeat; out of reach for other units."""
    return _OUT_OF_REACH_BP if "N" in unit else MIN_REPEAT_BP.get(len(unit), _OUT_OF_REACH_BP)


def unmatched_codes(count: int) -> np.ndarray:
    """Stand-ins for unknown bases, which equal no base and not each other."""
    return np.arange(_FIRST_BEYOND_ASCII, _FIRST_BEYOND_ASCII + count, dtype=np.uint8)


def repeat_starts(bases: np.ndarray, unit_bp: int) -> np.ndarray:
    """For each index along the first axis, whether a repeat of the least length starts there.

    Runs of N, and units that are themselves repeats, are left for the caller to drop.
    """
    matches = bases[unit_bp:] == bases[:-unit_bp]
    needed = MIN_REPEAT_BP[unit_bp] - unit_bp
    covered = 1
    while covered < needed:
        step = min(covered, needed - covered)
        matches = matches[step:] & matches[:-step]
        covered += step
    return matches


def in_repeat(sequence: Bases, positions: np.ndarray) -> np.ndarray:
    """Whether the base at each position lies in a repeat."""
    found = np.zeros(len(positions), bool)
    unmatched = unmatched_codes(2 * _REACH + 1)[:, None]
    for rows in row_slices(len(positions), _ROWS_AT_ONCE):
        window = sequence.windows(positions[rows] - _REACH, 2 * _REACH + 1).T.copy()
        np.copyto(window, unmatched, where=~is_base(window))
        for unit_bp, length in MIN_REPEAT_BP.items():
            near = window[_REACH - length + 1 : _REACH + length]
            found[rows] |= repeat_starts(near, unit_bp).any(axis=0)
    return found


@dataclass(frozen=True)
class Motifs:
    """A sequence for each row, as a slice of one array of ASCII codes."""

    codes: np.ndarray
    offsets: np.ndarray
    lengths: np.ndarray

    @staticmethod
    def of(texts: Sequence[str], rows: np.ndarray) -> "Motifs":
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        codes = np.frombuffer("".join(texts).encode("ascii", "replace"), np.uint8)
        return Motifs(codes, (np.cumsum(lengths) - lengths)[rows], lengths[rows])

    def __getitem__(self, rows: np.ndarray) -> "Motifs":
        return Motifs(self.codes, self.offsets[rows], self.lengths[rows])

    def cycled(self, steps: np.ndarray) -> np.ndarray:
        """Each motif's base at `steps` from its start, going round it as often as needed."""
        return self.codes[self.offsets[:, None] + steps % self.lengths[:, None]]


def matching_bases(
    sequence: Bases, edges: np.ndarray, motifs: Motifs, *, leftwards: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """How far each motif goes on repeating from its edge, and whether the sequence ran out."""
    matched = np.zeros(len(edges), np.int64)
    ran_out = np.zeros(len(edges), bool)
    rows = np.arange(len(edges))
    done = 0
    width = 2  # Most runs end at once, so the windows start narrow and widen.
    while len(rows) and done < MAX_SLIDE_BP:
        steps = np.arange(done, done + width)
        if leftwards:
            found = sequence.windows(edges[rows] - done - width, width)[:, ::-1]
        else:
            found = sequence.windows(edges[rows] + done, width)
        differs = found != motifs[rows].cycled(-1 - steps if leftwards else steps)
        first = differs.argmax(axis=1)
        each = np.arange(len(rows))
        stopped = differs[each, first]
        matched[rows] += np.where(stopped, first, width)
        ran_out[rows] = stopped & (found[each, first] == NO_BASE)
        rows = rows[~stopped]
        done += width
        width = min(4 * width, _MAX_WINDOW_BP, max(1, _BASES_AT_ONCE // (len(rows) + 1)))
    return np.minimum(matched, MAX_SLIDE_BP), ran_out
