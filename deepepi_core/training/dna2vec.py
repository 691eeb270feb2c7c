"""DNA2Vec: vectors of 6-mers, and filters that start from what the one-hot filters know."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from deepepi_core.genome.dna import BASES
from deepepi_core.models.deepepi.settings import DNA2VEC_DIMENSIONS
from deepepi_core.models.kmers import sentences_of

K = 6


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
    width = len(kernel)
    letters = np.eye(4)[np.array(list(product(range(4), repeat=K)))] - 0.25
    translated = np.zeros((width, vectors.shape[1], kernel.shape[2]))
    readers = np.minimum(np.arange(width) + 1, K)[:, None, None]  # how many words hold each base
    for offset in range(K):
        to_letter = np.linalg.lstsq(vectors[:-1], letters[:, offset], rcond=None)[0]
        translated[: width - offset] += np.einsum("db,wbf->wdf", to_letter, (kernel / readers)[offset:])
    return translated
