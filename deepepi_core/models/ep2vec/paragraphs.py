"""Paragraph vectors of DNA sequences."""

import copy
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from gensim.models.doc2vec import Doc2Vec, TaggedDocument
from gensim.models.doc2vec_inner import train_document_dm
from scipy.special import softmax

from deepepi_core.models.ep2vec.settings import Ep2vecSettings
from deepepi_core.models.kmers import sentences_of, words_of


def _untrained(settings: Ep2vecSettings, seed: int = 0) -> Doc2Vec:
    # One worker and an unsorted vocabulary make the result the same on every run.
    return Doc2Vec(
        vector_size=settings.dimensions, window=settings.window, epochs=settings.epochs, dm=1, dm_mean=1, hs=1,
        negative=0, sample=0, min_count=1, alpha=0.05, workers=1, sorted_vocab=0, seed=seed,
    )  # fmt: skip


def learn_paragraphs(sequences: Sequence[str], settings: Ep2vecSettings, seed: int) -> dict[str, np.ndarray]:
    """The arrays from which `Paragraphs` is built."""
    documents = [
        TaggedDocument(words, [number])
        for number, sequence in enumerate(sequences)
        for words in sentences_of(sequence, settings.k, settings.stride)
    ]
    model = _untrained(settings, seed)
    model.build_vocab(documents)
    model.train(documents, total_examples=len(documents), epochs=settings.epochs)
    return {
        "words": np.array(model.wv.index_to_key, dtype=np.bytes_),
        "counts": model.wv.expandos["count"],
        "word_vectors": model.wv.vectors.astype(np.float16),
        "output_vectors": model.syn1.astype(np.float16),
    }


class Paragraphs:
    def __init__(self, arrays: dict[str, np.ndarray], settings: Ep2vecSettings) -> None:
        self.settings, self._model = settings, _untrained(settings)
        self._model.build_vocab_from_freq(
            dict(zip(arrays["words"].astype(str).tolist(), arrays["counts"].tolist(), strict=True))
        )
        self._model.wv.vectors = arrays["word_vectors"].astype(np.float32)
        self._model.syn1 = arrays["output_vectors"].astype(np.float32)

    def vector(self, sequence: str) -> np.ndarray:
        """As gensim's `infer_vector`, but from zero and a fixed seed, so that only the sequence decides the result."""
        model = copy.copy(self._model)
        model.random = np.random.RandomState(0)
        vector = np.zeros((1, self.settings.dimensions), dtype=np.float32)
        scratch = np.zeros((2, self.settings.dimensions), dtype=np.float32)  # gensim frees its own too early
        sentences = sentences_of(sequence, self.settings.k, self.settings.stride)
        for rate in np.linspace(model.alpha, 0, self.settings.epochs, endpoint=False):
            for words in sentences:
                train_document_dm(
                    model, words, [0], rate, *scratch, learn_words=False, learn_hidden=False, doctag_vectors=vector,
                    doctags_lockf=np.ones(1, dtype=np.float32),
                )  # fmt: skip
        return vector[0]

    def vectors(self, sequences: Sequence[str]) -> np.ndarray:
        """(sequences, dimensions)."""
        numbers, distinct = pd.factorize(np.array(sequences, dtype=object))
        with ThreadPoolExecutor(2) as workers:
            return np.array(list(workers.map(self.vector, distinct)))[numbers]

    def attention(self, sequence: str, vector: np.ndarray) -> pd.DataFrame:
        """Each k-mer's `offset` and `weight`: the softmax of its vector's likeness to the sequence's `vector`."""
        words = words_of(sequence, self.settings.k, self.settings.stride)
        rows = np.array([self._model.wv.key_to_index.get(word, -1) for word in words])
        products = self._model.wv.vectors @ vector
        # Unscaled, the products are so large that one k-mer takes all the weight.
        likeness = np.where(rows >= 0, products[rows] / (products.std() + 1e-9), -np.inf)
        offsets = np.arange(len(words)) * self.settings.stride
        return pd.DataFrame({"offset": offsets, "kmer": words, "weight": softmax(likeness)})
