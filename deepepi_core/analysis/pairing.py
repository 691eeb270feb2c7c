"""Pairing a list of enhancers with a list of genes."""

import pandas as pd

from deepepi_core import limits
from deepepi_core.analysis.locate import resolve_genes
from deepepi_core.errors import DeepEPIError
from deepepi_core.genome.chromosomes import on_axis
from deepepi_core.genome.genes import genes
from deepepi_core.genome.intervals import INTERVAL, centres, columns_of, pairs_within
from deepepi_core.genome.lift import lift
from deepepi_core.inputs.pairs import PAIR_COLUMNS
from deepepi_core.progress import log


def pair_with_genes(
    enhancers: pd.DataFrame, gene_names: list[str], distance: int, assembly: str, most_rows: int = limits.APP_ROWS
) -> pd.DataFrame:
    """Each enhancer with every listed gene that starts within `distance`.

    Nothing is dropped: an enhancer with no such gene, and an unknown gene, get a row with the reason.
    """
    numbers, unknown = resolve_genes(gene_names)
    names = {number: name for name, number in numbers.items()}
    chosen = genes().loc[list(names)]
    starts = pd.DataFrame({"chrom": chosen["chrom"], "start": chosen["tss"], "end": chosen["tss"] + 1})
    lifted = lift(enhancers, assembly, "hg19")
    axis = pd.Index(on_axis(starts["chrom"], starts["start"])).sort_values()
    middles = on_axis(lifted["chrom"], centres(lifted))
    if (axis.searchsorted(middles + distance, "right") - axis.searchsorted(middles - distance)).sum() > most_rows:
        raise DeepEPIError(f"These lists make more than the limit of {most_rows:,} pairs. Choose a shorter distance.")
    left, right = pairs_within(lifted, starts, distance)
    partners = pd.Series(chosen.index[right].map(names), index=enhancers.index[left], name="gene", dtype="str")
    pairs = enhancers.rename(columns=dict(zip(INTERVAL, columns_of("enhancer"), strict=True))).join(partners)
    alone = pd.Series(f"no listed gene starts within {distance:,} bp", index=lifted.index).where(
        lifted["chrom"] != "", ""
    )
    pairs["note"] = alone.reindex(pairs.index).where(pairs["gene"].isna(), "")
    if unpaired := len(chosen) - len(set(right)):
        log.warning("%d of the genes have no enhancer within %s bp.", unpaired, f"{distance:,}")
    pairs = pd.concat([pairs, pd.DataFrame({"gene": list(unknown)}, dtype="str")], ignore_index=True)
    pairs = pairs.reindex(columns=[*PAIR_COLUMNS, *enhancers.columns.drop(INTERVAL)])
    edges = [name for name in PAIR_COLUMNS if name.endswith(("_start", "_end"))]
    text = pairs.columns.drop(edges)
    pairs[edges], pairs[text] = pairs[edges].fillna(0).astype("int64"), pairs[text].astype("str").fillna("")
    return pairs
