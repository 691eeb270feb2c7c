"""The Python interface. Tables go in and come out as DataFrames; unusable input raises `DeepEPIError`."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from deepepi_core.analysis.contexts import default_models, make_context
from deepepi_core.analysis.links import links_table
from deepepi_core.analysis.predict import SEQUENCES, score_pairs
from deepepi_core.errors import DeepEPIError
from deepepi_core.inputs.fasta import clean_sequence
from deepepi_core.inputs.pairs import pairs_from_frame, read_pairs
from deepepi_core.inputs.source import Source
from deepepi_core.inputs.variants import read_variants
from deepepi_core.interpret.lookup import interpretation_of, with_best_support
from deepepi_core.interpret.results import DEFAULT_TOP_CELLS
from deepepi_core.outputs.tables import save_table

__all__ = ["DeepEPIError", "links", "motifs", "predict", "save_table", "tf_pairs", "variants"]

File = str | Path
Peaks = Mapping[str, File]


def _names(models: File | Sequence[File] | None) -> Sequence[File]:
    return models.split(",") if isinstance(models, str) else [models] if isinstance(models, Path) else models or []


def predict(
    pairs: pd.DataFrame | File, cell_line: str | None = None, *, models: File | Sequence[File] | None = None,
    assembly: str = "hg19", genome: File | None = None, peaks: Peaks | None = None, ask_ucsc: bool = False,
) -> pd.DataFrame:  # fmt: skip
    """Score a file, or a table with coordinates, regions, genes, or `enhancer_sequence` and `promoter_sequence`."""
    context = make_context(cell_line, assembly, genome, peaks, ask_ucsc)
    if not isinstance(pairs, pd.DataFrame):
        return score_pairs(read_pairs(pairs), _names(models) or default_models(context), context)
    table = pairs.reset_index(drop=True)
    if set(SEQUENCES) <= set(table.columns):
        for column in SEQUENCES:
            cells = enumerate(table[column].fillna(""), 1)
            table[column] = pd.array(
                [clean_sequence(text, f"row {row}", Source(column, b"")) for row, text in cells], "str"
            )
    else:
        table = pairs_from_frame(table)
    return score_pairs(table, _names(models) or default_models(context), context).set_axis(pairs.index)


def links(
    query: str, cell_line: str | None = None, *, assembly: str = "hg19", peaks: Peaks | None = None,
    min_score: float = 0, model: File = "contact",
) -> pd.DataFrame:  # fmt: skip
    """The ranked links of a gene, a region or a position."""
    return links_table(query, model, make_context(cell_line, assembly, None, peaks), min_score)


def variants(
    variants: pd.DataFrame | File, cell_line: str | None = None, *, models: File | Sequence[File] | None = None,
    assembly: str = "hg19", genome: File | None = None, peaks: Peaks | None = None, most_links: int = 10,
) -> pd.DataFrame:  # fmt: skip
    """The effects of the variants in a VCF, or in a table with `chrom`, `pos` (from 1), `ref` and `alt`."""
    from deepepi_core.analysis.variants import variant_effects

    context = make_context(cell_line, assembly, genome, peaks)
    source: Source | File
    if isinstance(variants, pd.DataFrame):
        records = variants.rename(columns=lambda name: str(name).lower().lstrip("#"))
        text = records.reindex(columns=["chrom", "pos", "id", "ref", "alt"]).to_csv(
            sep="\t", index=False, header=False, na_rep="."
        )
        source = Source("the table", text.encode())
    else:
        source = variants
    table = read_variants(source, context.assembly)
    return pd.concat(
        variant_effects(table, _names(models) or default_models(context), context, most_links), ignore_index=True
    )


def motifs(
    cell_line: str | None = None, *, model: File = "deepepi", database: File | None = None, genome: File | None = None
) -> pd.DataFrame:
    """A network's motifs. `matrix` holds each one's base frequencies (width, 4), in the order A, C, G, T."""
    context = make_context(cell_line, genome=genome)
    table = interpretation_of(model, context, database).motif_table([context.cell_line])
    return table.assign(matrix=[m.reshape(-1, 4) for m in table["matrix"]]).drop(
        columns=["threshold", "first", "filter"]
    )


def tf_pairs(
    cell_line: str | None = None, *, model: File = "deepepi", database: File | None = None,
    genome: File | None = None, top_cells: int = DEFAULT_TOP_CELLS, biogrid: File | None = None,
) -> pd.DataFrame:  # fmt: skip
    """The TF pairs behind a network's attention. `biogrid` is a TAB3 file."""
    context = make_context(cell_line, genome=genome)
    found = interpretation_of(model, context, database, top_cells)
    return with_best_support(found, Path(biogrid) if biogrid else None).tf_pair_table([context.cell_line], top_cells)
