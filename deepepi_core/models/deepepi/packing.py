"""Laying elements and pairs out so that the network wastes no work on padding."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from deepepi_core.genome.dna import encode, kmer_numbers
from deepepi_core.genome.intervals import ranges
from deepepi_core.models.deepepi.settings import NetworkSettings

ROW_BINS = 64


def pack_elements(sequences: Sequence[str], settings: NetworkSettings) -> tuple[np.ndarray, np.ndarray]:
    """Join sequences end to end, each starting on a bin's edge, and fold them into overlapping rows.

    Returns the rows of words (rows, length), of which a tower makes `ROW_BINS` bins each, and each sequence's span
    among all those bins (sequences, 2) as its first bin and its number of bins.
    """
    pool = settings.pool
    slots = np.array([-(-len(sequence) // pool) for sequence in sequences], dtype=np.int64)
    spans = np.column_stack([np.cumsum(slots) - slots, [settings.bin_count(len(text)) for text in sequences]])
    row_count = max(-(-int(slots.sum()) // ROW_BINS), 1)
    strip = "".join(text.ljust(slot * pool, "N") for text, slot in zip(sequences, slots, strict=True))
    strip = strip.ljust(row_count * ROW_BINS * pool + settings.bin_span - pool, "N")
    words = kmer_numbers(encode(strip), settings.word_length)
    rows = sliding_window_view(words, ROW_BINS * pool + settings.filter_width - 1)[:: ROW_BINS * pool]
    return rows, spans.astype(np.int64)


def merge_blank_bins(
    table: np.ndarray, spans: np.ndarray, blanks: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Let one bin stand for all of an element's bins in which no filter fires. They are alike, so no score changes.

    `blanks` (elements, filters) is such a bin of each tower. Returns the rows of `table` that are kept, how many
    copies each stands for, and `spans` (..., 2) among those rows.
    """
    elements, numbers = np.unique(spans.reshape(-1, 2), axis=0, return_inverse=True)
    rows, owners = ranges(*elements.T), np.repeat(np.arange(len(elements)), elements[:, 1])
    blank = np.flatnonzero(np.any([(table == one).all(axis=1) for one in blanks], axis=0)[rows])
    _, firsts, counts = np.unique(owners[blank], return_index=True, return_counts=True)
    copies = np.ones(len(rows), dtype=np.float32)
    copies[blank], copies[blank[firsts]] = 0, counts
    kept = copies > 0
    sizes = np.bincount(owners[kept])
    merged = np.column_stack([np.cumsum(sizes) - sizes, sizes])
    return rows[kept], copies[kept], merged[numbers.ravel()].reshape(spans.shape)


def pack_pairs(spans: np.ndarray, settings: NetworkSettings) -> np.ndarray:
    """Each pair's bins as row numbers in a table of bins, the enhancer's first, with -1 for padding.

    `spans` (pairs, 2, 2) holds the enhancer's and the promoter's span. With no positional encoding the two can lie
    back to back; only the fully connected ablation needs the full frame. Returns (pairs, bins).
    """
    (enhancer_first, enhancer_count), (promoter_first, promoter_count) = spans.transpose(1, 2, 0)[..., None]
    if settings.attention_pooling:
        promoter_at, width = enhancer_count, int((enhancer_count + promoter_count).max())
    else:
        promoter_at = settings.frame_bins("enhancer")
        width = promoter_at + settings.frame_bins("promoter")
    slot = np.arange(width)
    in_promoter = (slot >= promoter_at) & (slot < promoter_at + promoter_count)
    rows = np.where(in_promoter, promoter_first + slot - promoter_at, -1)
    return np.where(slot < enhancer_count, enhancer_first + slot, rows)
