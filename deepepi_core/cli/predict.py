import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from deepepi_core import limits
from deepepi_core.cli import shared
from deepepi_core.errors import DeepEPIError

if TYPE_CHECKING:
    import pandas as pd


def _counted(results: "Iterable[pd.DataFrame]") -> "Iterator[pd.DataFrame]":
    rows = incomplete = 0
    for result in results:
        rows += len(result)
        incomplete += result.filter(regex=r"^(deepepi|dna2vec|ep2vec|contact)_score$").isna().any(axis=1).sum()
        yield result
        click.echo(f"{rows:,} rows done; {incomplete:,} lack a score (see the note column)", err=True)


@click.command()
@click.argument("pairs")
@shared.cell_lines
@shared.models
@shared.assembly
@shared.genome
@shared.peaks
@click.option("--genes", help="A list of genes. PAIRS is then a list of enhancers, to pair with them.")
@click.option("--within", type=click.IntRange(1), default=1_000_000, help="With --genes: the greatest distance in bp.")
@click.option("--promoters", help="A FASTA of promoters. PAIRS is then a FASTA of enhancers.")
@shared.output
def predict(
    pairs: str, cell_line: str | None, models: str | None, assembly: str, genome: Path | None, peaks: tuple[str, ...],
    genes: str | None, within: int, promoters: str | None, output: Path | None,
) -> None:  # fmt: skip
    """Score a file of enhancer-promoter pairs (- for standard input)."""
    from deepepi_core.analysis.batch import read_batch
    from deepepi_core.analysis.contexts import default_models
    from deepepi_core.analysis.predict import score_chunks

    # Batches already run side by side, and splitting each over the cores as well only slows them.
    os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")
    lines = shared.line_names(cell_line)
    if not (lines or peaks or models):
        raise DeepEPIError("Give --cell-line, or your own cell type's --peaks.")
    context = shared.context_of(lines[0] if lines else None, assembly, genome, peaks)
    chunks = read_batch(pairs, context.assembly, genes, within, promoters)
    first = next(chunks)
    few = 2 * len(first) <= limits.UCSC_ELEMENTS
    contexts = [replace(context, cell_line=line, ask_ucsc=few) for line in lines or [""]]
    results = score_chunks(chain([first], chunks), shared.listed(models) or default_models(context), contexts)
    shared.emit(_counted(results), output, (pairs, genes, promoters))
