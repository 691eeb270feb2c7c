"""Converting intervals between hg19 and hg38."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from deepepi_core.data.download import fetch
from deepepi_core.data.registry import CHAINS
from deepepi_core.errors import DeepEPIError
from deepepi_core.genome.chromosomes import CHROMOSOMES, LENGTHS
from deepepi_core.genome.intervals import INTERVAL
from deepepi_core.progress import log

# The assemblies differ by small insertions and deletions all along, so "whole" allows this change in length.
LENGTH_TOLERANCE = 0.05


@cache
def _chain(path: Path) -> Any:
    from liftover import ChainFile

    return ChainFile(str(path), one_based=False)


def lift(intervals: pd.DataFrame, source: str, target: str) -> pd.DataFrame:
    """`chrom`, `start`, `end` and `flipped` in the target assembly.

    `chrom` is empty unless both ends map once, to one chromosome and strand, about as far apart as they were.
    """
    if source == target:
        return intervals[INTERVAL].assign(flipped=False)
    chain = _chain(fetch(CHAINS[source, target]))
    distinct = intervals[INTERVAL].drop_duplicates()
    lifted = []
    for chrom, start, end in zip(*(distinct[field].tolist() for field in INTERVAL), strict=True):
        result = ("", 0, 0, False)
        if chrom in LENGTHS[source]:
            first, last = chain.query(chrom, start), chain.query(chrom, end - 1)
            if len(first) == len(last) == 1 and first[0][::2] == last[0][::2] and first[0][0] in CHROMOSOMES:
                flipped = first[0][2] == "-"
                low, high = (last[0][1], first[0][1] + 1) if flipped else (first[0][1], last[0][1] + 1)
                if abs(high - low - (end - start)) <= LENGTH_TOLERANCE * (end - start):
                    result = (first[0][0], low, high, flipped)
        lifted.append(result)
    found = pd.DataFrame(lifted, columns=[*INTERVAL, "flipped"])
    found = found.astype({"chrom": "str", "start": np.int64, "end": np.int64, "flipped": bool})
    numbers = intervals.groupby(INTERVAL, sort=False).ngroup().to_numpy()
    return found.iloc[numbers].set_axis(intervals.index)


def lift_peaks(peaks: pd.DataFrame, assembly: str, name: str) -> pd.DataFrame:
    """The peaks in hg19, without those that do not lift."""
    beyond = peaks["summit"] > peaks["chrom"].map(LENGTHS[assembly])
    if beyond.any():
        first = peaks[beyond].iloc[0]
        raise DeepEPIError(
            f"{name}: {first.chrom}:{first.summit:,} is past the chromosome's end, so it is not {assembly}."
        )
    lifted = lift(peaks, assembly, "hg19")
    offset = np.where(lifted["flipped"], peaks["end"] - 1 - peaks["summit"], peaks["summit"] - peaks["start"])
    kept = lifted.assign(summit=lifted["start"] + offset, signal=peaks["signal"]).query("chrom != ''")
    if kept.empty:
        raise DeepEPIError(f"{name}: none of its peaks lifts from {assembly} to hg19.")
    if len(kept) < len(peaks):
        log.warning(
            "%s: %d of %d peaks do not lift whole to hg19 and are left out.", name, len(peaks) - len(kept), len(peaks)
        )
    return kept.drop(columns="flipped").reset_index(drop=True)
