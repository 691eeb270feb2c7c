"""DNA2Vec: vectors of 6-mers, and filters that start from what the one-hot filters know."""

from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from deepepi_core.genome.dna import BASES, kmer_numbers
from deepepi_core.models.deepepi.settings import DNA2VEC_DIMENSIONS
from deepepi_core.models.kmers import sentences_of

K = 6
_FITTING_BASES = 30_000


def learn_word_vectors(sequences: Sequence[str], seed: int) -> np.ndarray:
    """Skip-gram vectors in alphabetical order, then zeros for unknown words: (4**6 + 1, 100)."""
    from gensim.models import Word2Vec

    sentences = [words for sequence in sequences for words in sentences_of(sequence, K)]
    model = Word2Vec(
        sentences, vector_size=DNA2VEC_DIMENSIONS, window=5, sg=1, min_count=1, sample=0, epochs=2, workers=1, seed=seed
    )
    words = ["".join(letters) for letters in product(BASES, repeat=K)]
    vectors = np.zeros((len(words) + 1, DNA2VEC_DIMENSIONS), dtype=np.float32)
    seen = [number for number, word in enumerate(words) if word in model.wv]
    learned = model.wv[[words[number] for number in seen]]
    vectors[seen] = learned - learned.mean(axis=0)
    return vectors


def translate_kernel(kernel: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """The kernel over word vectors (width, 100, filters) that best imitates a one-hot kernel (width, 4, filters)."""
    # No single word's vector gives away its bases, but the six words that hold a base together do.
    codes = np.random.default_rng(0).integers(4, size=_FITTING_BASES, dtype=np.uint8)
    holders = sliding_window_view(vectors[kmer_numbers(codes, K)], K, axis=0).transpose(0, 2, 1)
    bases = np.eye(4)[codes[K - 1 :][: len(holders)]] - 0.25
    to_base = np.linalg.lstsq(holders.reshape(len(holders), -1), bases, rcond=None)[0].reshape(K, -1, 4)
    translated = np.zeros((len(kernel), vectors.shape[1], kernel.shape[2]))
    for before, weights in enumerate(to_base[::-1]):
        translated[: len(kernel) - before] += np.einsum("db,wbf->wdf", weights, kernel[before:])
    return translated
