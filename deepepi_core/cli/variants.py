import re
from pathlib import Path

import click

from deepepi_core.cli import shared


@click.command()
@click.argument("vcf")
@shared.cell_line
@shared.models
@shared.assembly
@shared.genome
@shared.peaks
@click.option(
    "--links", type=click.IntRange(1), default=10, help="The most links for a variant, of the near and of the scored."
)
@shared.output
def variants(
    vcf: str, cell_line: str | None, models: str | None, assembly: str, genome: Path | None, peaks: tuple[str, ...],
    links: int, output: Path | None,
) -> None:  # fmt: skip
    """Report the effects of the variants in a VCF, or of one typed as "chr22:20766400 G>A"."""
    from deepepi_core.analysis.contexts import default_models
    from deepepi_core.analysis.variants import VALIDATION, variant_effects
    from deepepi_core.inputs.source import Source
    from deepepi_core.inputs.variants import read_variants

    context = shared.context_of(cell_line, assembly, genome, peaks)
    typed = re.search(r"\d.*[ACGT]\W+[ACGT,]+$", vcf, re.IGNORECASE) and not Path(vcf).exists()
    table = read_variants(Source("the typed variant", vcf.encode()) if typed else vcf, context.assembly)
    shared.emit(variant_effects(table, shared.listed(models) or default_models(context), context, links), output, [vcf])
    click.echo(VALIDATION, err=True)
