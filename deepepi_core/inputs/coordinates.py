"""Numbers and regions as people type them, converted to 0-based, half-open intervals."""

import re

import numpy as np
import pandas as pd

from deepepi_core.errors import DeepEPIError
from deepepi_core.genome.chromosomes import CHROMOSOMES, standard_chromosome

_GROUPED = r"\d{1,3}(?:[,'’_ \u00a0\u202f]\d{3})+|\d{1,3}(?:\.\d{3}){2,}"
_PLAIN = r"\d+(?:\.\d+)?(?:[eE]\+?\d+)?"
_NUMBER = rf"(?:(?:{_GROUPED})(?!\d)(?:\.0+)?|{_PLAIN})"
_DASH = r"(?:[-\u2010-\u2015\u2212]+|\.{2,3}|to)"
_CHROM = r"[A-Za-z0-9][\w.]*"
_COLON_REGION = rf"(?:([^|\s]+)\|)?({_CHROM})\s*:\s*({_NUMBER})(?:(?:\s*{_DASH}\s*|\s+|:)({_NUMBER}))?"
_BED_REGION = rf"()({_CHROM}?)[\s_-]+({_NUMBER})(?:\s*{_DASH}\s*|[\s_]+)({_NUMBER})"
_REGIONS = [re.compile(pattern + r"(?:\s*\([-+]\)|:[-+])?") for pattern in (_COLON_REGION, _BED_REGION)]
_NUMBER_CELL = re.compile(rf"-?{_NUMBER}|\d+,\d+")
# In a line split on spaces, a region stays in one piece.
LOOSE_CELL = re.compile(
    rf'"[^"]*"|(?:[^|\s]+\|)?{_CHROM}\s*:\s*{_NUMBER}(?:(?:\s*{_DASH}\s*|\s+(?![\w.]+\s*:)){_NUMBER})?(?![^\s,;])'
    rf"|\d{{1,3}}(?:,\d{{3}})+(?![^\s,;])|[^\s,;]+"
)
_LARGEST = 10**12


class BadCellError(DeepEPIError):
    """A cell that cannot be read. `row` is its index label, which for a file is its line."""

    def __init__(self, row: int, cause: str) -> None:
        super().__init__(cause)
        self.row = row


def is_number(text: str) -> bool:
    return bool(_NUMBER_CELL.fullmatch(text))


def is_chromosome(text: str) -> bool:
    return standard_chromosome(text) in CHROMOSOMES or bool(re.fullmatch(r"(?i)chr(m|mt|\w+_\w+)|mt", text))


def match_region(text: str) -> re.Match[str] | None:
    match = _REGIONS[0].fullmatch(text)
    if match is None and (match := _REGIONS[1].fullmatch(text)) and not is_chromosome(match[2]):
        return None
    return match


def is_region(text: str) -> bool:
    match = match_region(text)
    return match is not None and is_chromosome(match[2])


def _position(text: str, row: int) -> int:
    if re.fullmatch(r"\d\.\d\dE\+\d\d", text):
        raise BadCellError(row, f"{text!r} was rounded by a spreadsheet. Save the column as whole numbers.")
    if re.fullmatch(r"\d{1,3}\.\d{3}", text):
        raise BadCellError(row, f"{text!r} could be a decimal or thousands. Write it without the point.")
    if grouped := re.fullmatch(rf"({_GROUPED})(?:[.,]0+)?", text):
        value = float(re.sub(r"\D", "", grouped[1]))
    elif re.fullmatch(rf"\+?{_PLAIN}", text.replace(",", ".")):
        value = float(text.replace(",", "."))
    else:
        raise BadCellError(row, f"{text[:40]!r} is not a position." if text else "a position is missing.")
    if not value.is_integer() or value >= _LARGEST:
        raise BadCellError(row, f"{text[:40]!r} is not a whole number of bases on a chromosome.")
    return int(value)


def parse_positions(cells: pd.Series) -> pd.Series:
    plain = cells.str.fullmatch(r"[0-9]{1,12}").to_numpy(dtype=bool)
    positions = np.zeros(len(cells), dtype=np.int64)
    positions[plain] = cells[plain].astype("int64[pyarrow]").to_numpy(dtype=np.int64)
    others = cells[~plain]
    positions[~plain] = [_position(text, row) for row, text in zip(others.index, others.tolist(), strict=True)]
    return pd.Series(positions, index=cells.index)


def parse_intervals(
    chroms: pd.Series, starts: pd.Series, ends: pd.Series, one_based: pd.Series | int = 0
) -> pd.DataFrame:
    """Swapped ends are put in order, and an interval of no length becomes the one base at its start."""
    if (chroms == "").any():
        raise BadCellError((chroms == "").idxmax(), "a chromosome is missing.")
    first, second = parse_positions(starts), parse_positions(ends)
    start = (np.minimum(first, second) - one_based).clip(lower=0)
    names = chroms.map({name: standard_chromosome(name) for name in chroms.unique()}).astype("str")
    return pd.DataFrame({"chrom": names, "start": start, "end": np.maximum(np.maximum(first, second), start + 1)})


def parse_regions(cells: pd.Series) -> pd.DataFrame:
    """`chr1:101-200` and `chr1:101` count from 1; `chr1 100 200` and `K562|chr1:100-200` are BED numbers."""
    distinct = cells.drop_duplicates()
    fields = []
    for row, text in zip(distinct.index, distinct.tolist(), strict=True):
        match = match_region(text)
        if match is None:
            raise BadCellError(row, f"{text[:60]!r} is not a region such as chr22:20,766,001-20,766,500.")
        fields.append((match[2], match[3], match[4] or match[3], match[1] is None))
    chroms, starts, ends, typed = (
        pd.Series([field[column] for field in fields], index=distinct.index, dtype=kind)
        for column, kind in enumerate(["str", "str", "str", "int64"])
    )
    intervals = parse_intervals(chroms, starts, ends, typed)
    return intervals.iloc[pd.Index(distinct).get_indexer(pd.Index(cells))].set_axis(cells.index)


def parse_region(text: str) -> tuple[str, int, int]:
    chrom, start, end = parse_regions(pd.Series([text.strip()], dtype="str")).iloc[0]
    return chrom, int(start), int(end)
