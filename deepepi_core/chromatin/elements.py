"""Candidate enhancers and genes' promoters as intervals."""

import numpy as np
import pandas as pd

from deepepi_core.chromatin.chromatin import Chromatin
from deepepi_core.genome.chromosomes import off_axis, on_axis
from deepepi_core.genome.genes import genes
from deepepi_core.genome.intervals import distances, join_ends, pairs_within

ENHANCER_LENGTH = 500
PROMOTER_LENGTH = 1000


def windows(positions: pd.Series, length: int) -> pd.DataFrame:
    chroms, centres = off_axis(positions)
    start = (centres - length // 2).clip(min=0)
    return pd.DataFrame({"chrom": pd.array(chroms, dtype="str"), "start": start, "end": start + length})


def within(table: pd.DataFrame, chrom: str, start: int, end: int) -> pd.DataFrame:
    """The rows of a table sorted by `position` that lie in a region."""
    first, last = np.searchsorted(table["position"], on_axis(pd.Series([chrom] * 2), [max(start, 0), end]))
    return table.iloc[first:last]


def enhancer_intervals(enhancers: pd.DataFrame) -> pd.DataFrame:
    """Rows of `Chromatin.enhancers` as `chrom`, `start`, `end` and `activity`."""
    return windows(enhancers["position"], ENHANCER_LENGTH).assign(activity=enhancers["activity"].to_numpy())


def promoter_intervals(gene_numbers: pd.Series | list[int], chromatin: Chromatin) -> pd.DataFrame:
    """Each gene's active promoter, else a window about its annotated start: with `gene` and `active`."""
    chosen = genes().loc[gene_numbers]
    called = chromatin.promoters.set_index("gene")["position"].reindex(chosen.index)
    positions = called.where(called.notna(), on_axis(chosen["chrom"], chosen["tss"]))
    intervals = windows(positions, PROMOTER_LENGTH)
    return intervals.assign(gene=chosen["symbol"].to_numpy(), active=called.notna().to_numpy())


def pair_up(enhancers: pd.DataFrame, promoters: pd.DataFrame, distance: int) -> pd.DataFrame:
    """Every enhancer with every promoter within `distance`, with the other columns of both."""
    left, right = pairs_within(enhancers, promoters, distance)
    ends = enhancers.iloc[left].reset_index(drop=True), promoters.iloc[right].reset_index(drop=True)
    return pd.concat([join_ends(*ends), *(end.drop(columns=["chrom", "start", "end"]) for end in ends[::-1])], axis=1)


def candidate_pairs(chromatin: Chromatin, enhancers: pd.DataFrame, nearest: int, farthest: int) -> pd.DataFrame:
    """Rows of `Chromatin.enhancers`, each with every distinct active promoter in a range of distances."""
    promoters = windows(chromatin.promoters["position"].drop_duplicates(), PROMOTER_LENGTH)
    pairs = pair_up(windows(enhancers["position"], ENHANCER_LENGTH), promoters, farthest)
    return pairs[distances(pairs) >= nearest].reset_index(drop=True)
