"""The one place that converts between forms of DNA sequence."""

import numpy as np
from numpy.typing import NDArray

BASES = "ACGT"
UNKNOWN = 4

_CODES = np.full(256, UNKNOWN, dtype=np.uint8)
_CODES[list(b"ACGTUacgtu")] = [0, 1, 2, 3, 3] * 2
_LETTERS = np.frombuffer(b"ACGTN", dtype=np.uint8)
_COMPLEMENTS = np.array([3, 2, 1, 0, UNKNOWN], dtype=np.uint8)

Codes = NDArray[np.uint8]


def encode(sequence: str) -> Codes:
    """A, C, G and T (or U) in either case become 0 to 3; ambiguous IUPAC codes become `UNKNOWN`."""
    return _CODES[np.frombuffer(sequence.encode("ascii", "replace"), dtype=np.uint8)]


def decode(codes: Codes) -> str:
    return _LETTERS[codes].tobytes().decode()


def normalise(sequence: str) -> str:
    """The sequence in the letters A, C, G, T and N."""
    return decode(encode(sequence))


def reverse_complement(codes: Codes) -> Codes:
    return _COMPLEMENTS[codes[..., ::-1]]


def gc_share(sequence: str) -> float:
    return (sequence.count("G") + sequence.count("C")) / max(len(sequence), 1)


def kmer_numbers(codes: Codes, k: int) -> NDArray[np.int32]:
    """Number each overlapping k-mer in alphabetical order; one with an unknown base gets 4**k. Shape (length-k+1,)."""
    count = max(len(codes) - k + 1, 0)
    numbers = np.zeros(count, dtype=np.int32)
    unknown = np.zeros(count, dtype=bool)
    for offset in range(k):
        column = codes[offset : offset + count]
        numbers = numbers * 4 + column
        unknown |= column == UNKNOWN
    numbers[unknown] = 4**k
    return numbers
