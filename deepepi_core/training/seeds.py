"""Starting points for the filters: the words that are most enriched under each file's peaks."""

from itertools import product

import numpy as np
from scipy.sparse import csr_array

from deepepi_core.genome.dna import kmer_numbers, reverse_complement

WORD = 7
_SHARED = 5
"""Two seeds may not have a stretch this long in common."""
_MOST_PEAKS = 10_000
_CLEAR_SURPLUS = 5
"""In standard deviations."""


def word_counts(windows: np.ndarray, length: int) -> csr_array:
    """How often each word lies in each window, on either strand: (windows, 4**length)."""
    count, width = windows.shape
    strands = np.stack([windows, reverse_complement(windows)], axis=1)
    numbers = kmer_numbers(np.append(strands.ravel(), np.zeros(length - 1, dtype=np.uint8)), length)
    numbers = numbers.reshape(count, 2, width)[:, :, : width - length + 1].reshape(count, -1)
    starts = np.arange(count + 1) * numbers.shape[1]
    return csr_array((np.ones(numbers.size, dtype=np.float32), numbers.ravel(), starts), shape=(count, 4**length))


def enriched_words(windows: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """(count, WORD): unlike words, each far commoner in the middle of some file's windows than at their edges."""
    words = np.array(list(product(range(4), repeat=WORD)), dtype=np.uint8)
    quarter, surpluses = windows.shape[1] // 4, []
    for under_peak in labels.T:
        own = windows[under_peak][:_MOST_PEAKS]
        middle = word_counts(own[:, quarter:-quarter], WORD).sum(axis=0) + 1
        edges = sum(word_counts(part, WORD).sum(axis=0) for part in (own[:, :quarter], own[:, -quarter:])) + 1
        surpluses.append((middle - edges * middle.sum() / np.sum(edges)) / np.sqrt(middle + edges))
    # Each file's best words come first. By surplus alone, CTCF and a few others would take most places.
    surplus = np.array(surpluses)
    merit = (surplus / np.maximum(surplus.max(axis=1, keepdims=True), _CLEAR_SURPLUS)).max(axis=0)
    chosen: list[np.ndarray] = []
    taken: set[int] = set()
    for word in words[np.argsort(-merit, kind="stable")]:
        stretches = {*kmer_numbers(word, _SHARED), *kmer_numbers(reverse_complement(word), _SHARED)}
        if taken.isdisjoint(stretches) and len(chosen) < count:
            chosen.append(word)
            taken |= stretches
    return np.array(chosen)
