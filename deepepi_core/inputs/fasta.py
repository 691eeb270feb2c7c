"""Sequences pasted or uploaded as FASTA, or as bare letters."""

import io
import re

import pandas as pd

from deepepi_core import limits
from deepepi_core.genome.dna import normalise
from deepepi_core.inputs.source import Source, SourceLike, as_source

_NOT_SEQUENCE = re.compile(r"[\s\d\-.*/]")
_NOT_IUPAC = re.compile(r"[^ACGTURYSWKMBDHVNX]")


def clean_sequence(letters: str, name: str, source: Source) -> str:
    letters = _NOT_SEQUENCE.sub("", letters).upper()
    if len(letters) > limits.SEQUENCE_BASES:
        raise source.error(f"{name[:40]!r} is over the limit of {limits.SEQUENCE_BASES:,} bases.")
    ambiguous = len(re.findall("[RYSWKMBDHV]", letters))
    if (stray := _NOT_IUPAC.search(letters)) or ambiguous > len(letters) / 2:
        found = f"it holds {stray[0]!r}" if stray else "most of its letters are no bases"
        raise source.error(f"{name[:40]!r} is not DNA: {found}. Protein sequence cannot be scored.")
    return normalise(letters)


def read_sequences(source: SourceLike) -> pd.DataFrame:
    """The `name` and `sequence` (in A, C, G, T and N) of each record."""
    from Bio.SeqIO.FastaIO import SimpleFastaParser

    source = as_source(source)
    text = "".join(line.lstrip(" \t") for line in source.lines() if not line.startswith((";", "#")))
    if not text.strip():
        raise source.error("it is empty.")
    if not text.lstrip().startswith(">"):
        first_record = text.find("\n>")
        is_title = first_record >= 0 and _NOT_IUPAC.search(_NOT_SEQUENCE.sub("", text[:first_record]).upper())
        text = text[first_record + 1 :] if is_title else ">sequence\n" + text
    records: list[tuple[str, str]] = []
    for name, letters in SimpleFastaParser(io.StringIO(text)):
        records.append((name.strip() or f"sequence {len(records) + 1}", clean_sequence(letters, name, source)))
        if len(records) > source.most_rows:
            raise source.error(f"it has more than the limit of {source.most_rows:,} sequences. Split it.")
    return pd.DataFrame(records, columns=["name", "sequence"])


def read_sequence_pairs(enhancers: SourceLike, promoters: SourceLike) -> pd.DataFrame:
    """Pair two files record by record, or a single record with each of the other file's."""
    first, second = read_sequences(enhancers), read_sequences(promoters)
    if len(first) != len(second) and 1 not in (len(first), len(second)):
        raise as_source(promoters).error(
            f"it has {len(second)} sequences for {len(first)} enhancers. Give as many of each, or one of either."
        )
    first, second = first.add_prefix("enhancer_"), second.add_prefix("promoter_")
    return first.join(second) if len(first) == len(second) else first.merge(second, how="cross")
