"""Sequences as sentences of k-mers, for gensim."""

LONGEST_SENTENCE = 10_000
"""gensim ignores what follows."""


def words_of(sequence: str, k: int, stride: int = 1) -> list[str]:
    return [sequence[start : start + k] for start in range(0, len(sequence) - k + 1, stride)]


def sentences_of(sequence: str, k: int, stride: int = 1) -> list[list[str]]:
    words = words_of(sequence, k, stride)
    return [words[first : first + LONGEST_SENTENCE] for first in range(0, len(words), LONGEST_SENTENCE)]
