"""The three forms in which a batch can be given."""

from collections.abc import Iterator

import pandas as pd

from deepepi_core.analysis.pairing import pair_with_genes
from deepepi_core.errors import DeepEPIError
from deepepi_core.inputs.fasta import read_sequence_pairs
from deepepi_core.inputs.gene_lists import read_gene_names
from deepepi_core.inputs.pairs import stream_pairs
from deepepi_core.inputs.peaks import read_intervals
from deepepi_core.inputs.source import SourceLike, as_source
from deepepi_core.inputs.tables import CHUNK_ROWS

_MOST_PAIRED = 10_000_000


def in_chunks(table: pd.DataFrame, rows: int) -> Iterator[pd.DataFrame]:
    return (table.iloc[first : first + rows] for first in range(0, len(table), rows))


def read_batch(
    first: SourceLike,
    assembly: str,
    genes: SourceLike | None = None,
    within: int = 0,
    promoters: SourceLike | None = None,
) -> Iterator[pd.DataFrame]:
    """Chunks of pairs: from a list of pairs, from enhancers and `genes`, or from two FASTA files."""
    if genes and promoters:
        raise DeepEPIError("Give either a list of genes or a FASTA of promoters.")
    if promoters:
        return in_chunks(read_sequence_pairs(first, promoters), CHUNK_ROWS)
    if genes:
        source = as_source(first)
        most = min(source.most_rows, _MOST_PAIRED)
        return in_chunks(
            pair_with_genes(read_intervals(source), read_gene_names(genes), within, assembly, most), CHUNK_ROWS
        )
    return stream_pairs(first)
