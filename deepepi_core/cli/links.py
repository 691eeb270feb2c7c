from pathlib import Path

import click

from deepepi_core.cli import shared
from deepepi_core.errors import DeepEPIError


@click.command()
@click.argument("query", required=False)
@click.option("--all", "everything", is_flag=True, help="The whole cell type, in place of a QUERY.")
@shared.cell_line
@shared.assembly
@shared.peaks
@click.option("--min-score", type=click.FloatRange(0, 1), help="Leave out lower scores.  [default: 0; 0.02 with --all]")
@click.option("--model", default="contact", help="Your own contact model's folder.")
@shared.output
def links(
    query: str | None, everything: bool, cell_line: str | None, assembly: str, peaks: tuple[str, ...],
    min_score: float | None, model: str, output: Path | None,
) -> None:  # fmt: skip
    """Rank the links of a gene, a region or a position."""
    from deepepi_core.analysis import links as job

    if bool(query) == everything:
        raise DeepEPIError("Give a gene, a region or a position, or --all.")
    context = shared.context_of(cell_line, assembly, None, peaks)
    if query:
        shared.emit([job.links_table(query, model, context, min_score or 0)], output)
    else:
        shared.emit(job.all_links(model, context, job.GENOME_WIDE_LEAST if min_score is None else min_score), output)
