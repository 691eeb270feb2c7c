"""Lists of intervals: BED3 up to narrowPeak and broadPeak, or one region a line."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from deepepi_core import limits
from deepepi_core.genome.chromosomes import CHROMOSOMES
from deepepi_core.genome.intervals import centres
from deepepi_core.inputs.layout import unlabelled_ends
from deepepi_core.inputs.pairs import intervals_in, user_columns
from deepepi_core.inputs.source import SourceLike, as_source
from deepepi_core.inputs.tables import Table, naming_lines, read_table


def _stream(table: Table) -> Iterator[tuple[pd.DataFrame, pd.DataFrame]]:
    ends = unlabelled_ends(table)
    if not ends:
        raise table.source.error("no chromosome, start and end columns were found.")
    for cells in table.chunks():
        with naming_lines(table.source):
            yield intervals_in(cells, ends[0]), user_columns(cells, ends[0])


def read_intervals(source: SourceLike) -> pd.DataFrame:
    """`chrom`, `start` and `end`, then the other columns as text."""
    chunks = (
        intervals.join(extra.rename(columns={name: f"input_{name}" for name in intervals}))
        for intervals, extra in _stream(read_table(as_source(source)))
    )
    return pd.concat(chunks, ignore_index=True)


def _numbers(cells: pd.Series) -> pd.Series:
    text = cells.str.strip().str.replace(",", ".")
    return text.where(text.str.fullmatch(r"-?\d+\.?\d*([eE][-+]?\d+)?")).astype("float64[pyarrow]").astype(float)


def read_peaks(source: SourceLike) -> pd.DataFrame:
    """`chrom`, `start`, `end`, `summit` and `signal` of the peaks on the 24 chromosomes.

    The signal is the first of signalValue, score and a numeric name that varies, else the peak's width.
    """
    source = as_source(source)
    table = read_table(replace(source, most_rows=min(source.most_rows, limits.PEAKS)))
    named = table.find("signalvalue", "signal", "foldenrichment", "foldchange", "score") if table.has_header else None
    signal_names = [named] if named else [table.names[column] for column in (6, 4, 3) if column < len(table.names)]
    offset_name = table.find("peak") or (table.names[9] if len(table.names) == 10 and not table.has_header else None)
    chunks = [
        intervals.join(extra.filter(items=[*signal_names, offset_name]).apply(_numbers))
        for intervals, extra in _stream(table)
    ]
    peaks = pd.concat(chunks, ignore_index=True)
    peaks = peaks[peaks["chrom"].isin(CHROMOSOMES)].reset_index(drop=True)
    if peaks.empty:
        raise source.error("none of its peaks is on a human chromosome.")
    width = peaks["end"] - peaks["start"]
    varied = [name for name in signal_names if name in peaks and peaks[name].notna().mean() > 0.9]
    signal = next((peaks[name] for name in varied if peaks[name].nunique() > 1), width)
    offset = peaks[offset_name] if offset_name in peaks else pd.Series(np.nan, index=peaks.index)
    summit = (peaks["start"] + offset).where(offset.between(0, width), centres(peaks)).astype(np.int64)
    return peaks[["chrom", "start", "end"]].assign(summit=summit, signal=signal.fillna(0).astype(float))
