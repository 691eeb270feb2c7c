"""Known motifs among the k-mers that EP2vec weights most."""

from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import binom, false_discovery_control

from deepepi_core.genome.dna import encode, kmer_numbers
from deepepi_core.interpret.sites import information
from deepepi_core.models.ep2vec.model import Ep2vecModel

CORE_SHARE = 0.2
"""A k-mer fits a motif if it is at least this share as likely as the best k-mer of the motif's core."""


def _fitting_kmers(matrix: np.ndarray, kmers: np.ndarray) -> np.ndarray:
    k = kmers.shape[1]
    first = np.convolve(information(matrix), np.ones(k), "valid").argmax()
    core = matrix[first : first + k]
    chances = np.maximum(*(strand[np.arange(k), kmers].prod(axis=1) for strand in (core, core[::-1, ::-1])))
    return chances >= CORE_SHARE * chances.max()


def enriched_in_top_kmers(
    model: Ep2vecModel, element: str, sequences: list[str], database: pd.DataFrame
) -> pd.DataFrame:
    """For each TF: how many elements' top k-mer fits its motif, against a k-mer drawn from each element at random."""
    k, paragraphs = model.settings.k, model.paragraphs[element]
    top, background = np.zeros(4**k + 1), np.zeros(4**k + 1)
    for sequence, vector in zip(sequences, paragraphs.vectors(sequences), strict=True):
        weights = paragraphs.attention(sequence, vector)
        numbers = kmer_numbers(encode(sequence), k)[weights["offset"]]
        top[numbers[weights["weight"].argmax()]] += 1
        background += np.bincount(numbers, minlength=len(top)) / len(numbers)
    usable = database[database["matrix"].map(len) >= k]
    kmers = np.array(list(product(range(4), repeat=k)))
    fits = np.array([_fitting_kmers(matrix, kmers) for matrix in usable["matrix"]])
    observed, expected = fits @ top[:-1], fits @ background[:-1]
    p_values = binom.sf(observed - 1, len(sequences), expected / len(sequences))
    table = usable[["tf", "id", "family"]].rename(columns={"id": "match"}).assign(
        element=element, elements=observed.astype(int), expected=expected,
        enrichment=(observed + 0.5) / (expected + 0.5), p_value=p_values, fdr=false_discovery_control(p_values),
    )  # fmt: skip
    return table.sort_values("p_value").drop_duplicates("tf").query("fdr < 0.05")
