"""Replaying convolution and pooling to find the subsequences behind a tower's bins."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from deepepi_core.genome.dna import decode, encode
from deepepi_core.models.deepepi.model import DeepEpiModel
from deepepi_core.models.deepepi.packing import ROW_BINS, pack_elements

SITE_CHANCE = 2e-4
"""A site is a response that this share of positions in random DNA reaches."""
LEAST_BITS = 0.15
SHORTEST_MOTIF = 6
_RANDOM_BASES = 1_500_000
_ROWS_AT_ONCE = 16


def _responses(model: DeepEpiModel, element: str, rows: np.ndarray) -> Iterator[np.ndarray]:
    """Block by block: (bins, positions in a bin, filters), before pooling and ReLU."""
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        responses = model.runner.activations(element, rows[first : first + _ROWS_AT_ONCE])
        yield responses.reshape(-1, model.settings.pool, model.settings.filters)


def find_sites(model: DeepEpiModel, element: str, sequences: Sequence[str], thresholds: np.ndarray) -> pd.DataFrame:
    """For each bin and filter that passes its threshold: `sequence` (its number), `bin`, `filter`, `response`, and
    the `offset` of the window that won the pooling."""
    rows, spans = pack_elements(sequences, model.settings)
    found = []
    for block, responses in enumerate(_responses(model, element, rows)):
        best = responses.max(axis=1)
        bins, filters = np.nonzero(best > thresholds)
        winners = responses[bins, :, filters].argmax(axis=1)
        found.append((bins + block * _ROWS_AT_ONCE * ROW_BINS, filters, best[bins, filters], winners))
    bins, filters, strengths, winners = map(np.concatenate, zip(*found, strict=True))
    number = np.searchsorted(spans[:, 0], bins, side="right") - 1
    bins = bins - spans[number, 0]
    offsets = bins * model.settings.pool + winners
    sites = {"sequence": number, "bin": bins, "filter": filters, "response": strengths, "offset": offsets}
    return pd.DataFrame(sites)[bins < spans[number, 1]].reset_index(drop=True)


def matrix_of(sites: pd.DataFrame, sequences: Sequence[str], first: int, width: int) -> np.ndarray:
    """Base frequencies (width, 4) over the sites' windows, from `first` bases into them."""
    starts = (sites["offset"] + first).tolist()
    text = "".join(
        sequences[n][start : start + width] for n, start in zip(sites["sequence"].tolist(), starts, strict=True)
    )
    counts = np.eye(5, 4)[encode(text).reshape(-1, width)].sum(axis=0) + 0.25
    return counts / counts.sum(axis=1, keepdims=True)


def information(matrix: np.ndarray) -> np.ndarray:
    """Bits at each position."""
    return 2 + (matrix * np.log2(np.maximum(matrix, 1e-9))).sum(axis=1)


@lru_cache(maxsize=4)
def filter_profiles(model: DeepEpiModel, element: str) -> pd.DataFrame:
    """What each filter finds in random DNA, which no cell line can bias.

    That gives its `threshold`, the informative part of its window (`first`, `width`) and that part's `matrix`.
    """
    settings = model.settings
    sequence = decode(np.random.default_rng(0).integers(4, size=_RANDOM_BASES, dtype=np.uint8))
    bins = np.concatenate(
        [block.max(axis=1) for block in _responses(model, element, pack_elements([sequence], settings)[0])]
    )
    thresholds = np.quantile(bins, 1 - SITE_CHANCE * settings.pool, axis=0)
    sites = find_sites(model, element, [sequence], thresholds)
    rows = []
    for number, threshold in enumerate(thresholds):
        matrix = matrix_of(sites[sites["filter"] == number], [sequence], 0, settings.bin_span - settings.pool + 1)
        bits = information(matrix)
        informative = np.flatnonzero(bits >= min(LEAST_BITS, np.sort(bits)[-SHORTEST_MOTIF]))
        first, last = informative[0], informative[-1] + 1
        rows.append(
            (
                max(threshold, 0),  # the network does not see what ReLU removes
                first,
                last - first,
                matrix[first:last],
            )
        )
    return pd.DataFrame(rows, columns=["threshold", "first", "width", "matrix"])
