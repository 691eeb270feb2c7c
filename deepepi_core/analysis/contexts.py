"""From what the user chose to the context of a score."""

from collections.abc import Mapping
from pathlib import Path

from deepepi_core.cell_lines import parse_cell_line
from deepepi_core.genome.chromosomes import parse_assembly
from deepepi_core.genome.sources import open_genome_file
from deepepi_core.inputs.source import SourceLike
from deepepi_core.models.catalog import DEFAULT_MODELS
from deepepi_core.models.interface import Context


def make_context(
    cell_line: str | None,
    assembly: str = "hg19",
    genome: str | Path | None = None,
    peaks: Mapping[str, SourceLike] | None = None,
    ask_ucsc: bool = False,
) -> Context:
    assembly, chromatin = parse_assembly(assembly), None
    line = parse_cell_line(cell_line) if cell_line else ""
    if genome:  # refuse a wrong genome before any work is done
        open_genome_file(Path(genome).expanduser())
    if peaks:
        from deepepi_core.chromatin.build import read_cell_type

        chromatin = read_cell_type(peaks, assembly)
    return Context(line, assembly, chromatin, genome, ask_ucsc)


def default_models(context: Context) -> tuple[str, ...]:
    """The sequence models exist only for the bundled lines."""
    return ("contact",) if context.is_new_type and not context.is_bundled_line else DEFAULT_MODELS
