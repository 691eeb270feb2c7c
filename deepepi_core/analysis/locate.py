"""From pairs as the user gave them to pairs in hg19, and back."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from deepepi_core.chromatin.elements import promoter_intervals
from deepepi_core.chromatin.tracks import nearest
from deepepi_core.errors import DeepEPIError
from deepepi_core.genome.chromosomes import ASSEMBLIES, LENGTHS, on_axis
from deepepi_core.genome.genes import UnknownGeneError, find_gene, genes
from deepepi_core.genome.intervals import ELEMENTS, INTERVAL, PAIR, centres, columns_of, end_of
from deepepi_core.genome.lift import lift
from deepepi_core.models.interface import Context

GENE_REACH = 2000
_SUGGESTIONS = 20


@dataclass(frozen=True)
class Located:
    """Both tables have every row of the input."""

    shown: pd.DataFrame
    """In the user's assembly, with each gene's promoter filled in, and with `gene` and `note`."""
    hg19: pd.DataFrame
    usable: pd.Series
    """The rows that have both ends in hg19."""


def add_note(notes: pd.Series, more: pd.Series) -> pd.Series:
    return (notes + "; " + more).where((notes != "") & (more != ""), notes + more)


def _notes(where: pd.Series, text: str | pd.Series) -> pd.Series:
    return pd.Series(text, index=where.index, dtype="str").where(where, "")


def resolve_genes(names: list[str]) -> tuple[dict[str, int], dict[str, str]]:
    """The number of each name's gene, and the reason for each name that has none."""
    numbers: dict[str, int] = {}
    problems: dict[str, str] = {}
    for name in names:
        try:
            numbers[name] = find_gene(name, suggest=len(problems) < _SUGGESTIONS)  # suggesting is slow
        except UnknownGeneError as error:
            problems[name] = str(error)
    return numbers, problems


def _genes_at(promoters: pd.DataFrame, context: Context) -> np.ndarray:
    """The gene whose active promoter, or else whose start, lies at each interval."""
    table = genes()
    coding = table[table["coding"]]
    starts = pd.DataFrame({"position": on_axis(coding["chrom"], coding["tss"]), "gene": coding.index})
    middles = on_axis(promoters["chrom"], centres(promoters))
    numbers = np.full(len(promoters), -1)
    for sites in (starts.sort_values("position"), context.chromatin.promoters):
        if len(sites):
            index, apart = nearest(sites["position"].to_numpy(), middles)
            numbers = np.where(apart <= GENE_REACH, sites["gene"].to_numpy()[index], numbers)
    return table["symbol"].array.take(numbers, allow_fill=True, fill_value="")


def _check_stated_assembly(pairs: pd.DataFrame, assembly: str) -> None:
    if "input_assembly" in pairs:
        other = {str(name).strip().lower() for name in pairs["input_assembly"].unique()} & set(ASSEMBLIES) - {assembly}
        if other:
            stated = other.pop()
            raise DeepEPIError(f"The input's assembly column says {stated}, but {assembly} is chosen. Choose {stated}.")


def locate(pairs: pd.DataFrame, context: Context) -> Located:
    assembly = context.assembly
    _check_stated_assembly(pairs, assembly)
    shown, hg19, notes = pairs.copy(), pairs[PAIR].copy(), pairs["note"]
    for element in ELEMENTS:
        ends = end_of(pairs, element)
        given, lengths = ends["chrom"] != "", ends["chrom"].map(LENGTHS[assembly])
        lifted = lift(ends, assembly, "hg19")
        hg19[columns_of(element)] = lifted[INTERVAL]
        problems = _notes(given & (lifted["chrom"] == ""), f"the {element} does not lift whole to hg19")
        problems = problems.mask(ends["end"] > lengths, f"the {element} is past the chromosome's end in {assembly}")
        problems = problems.mask(given & lengths.isna(), f"the {element} is not on chromosome 1-22, X or Y")
        notes = add_note(notes, problems)

    by_gene = pairs["promoter_chrom"] == ""
    numbers, unknown = resolve_genes([name for name in pairs.loc[by_gene, "gene"].unique() if name])
    notes = add_note(notes, _notes(by_gene, pairs["gene"].map(unknown).astype("str").fillna("")))
    usable = notes == ""
    found = by_gene & pairs["gene"].isin(list(numbers))
    if found.any():
        promoters = promoter_intervals(pairs.loc[found, "gene"].map(numbers), context.chromatin)
        promoters = promoters.set_axis(pairs.index[found])
        visible = lift(promoters, "hg19", assembly)
        for field, column in zip(INTERVAL, columns_of("promoter"), strict=True):
            hg19.loc[found, column], shown.loc[found, column] = promoters[field], visible[field]
        shown.loc[found, "gene"] = promoters["gene"]
        for where, text in (
            (~promoters["active"], "no active promoter was called, so the annotated start is used"),
            (visible["chrom"] == "", f"the promoter does not lift whole to {assembly}"),
        ):
            notes = add_note(notes, _notes(where, text).reindex(pairs.index, fill_value=""))
    unnamed = usable & (shown["gene"] == "")
    if unnamed.any() and (context.own_chromatin or context.is_bundled_line):
        shown.loc[unnamed, "gene"] = _genes_at(end_of(hg19[unnamed], "promoter"), context)
    return Located(shown.assign(note=notes), hg19, usable)


def in_assembly(pairs: pd.DataFrame, assembly: str) -> pd.DataFrame:
    """hg19 pairs with a `note`, in the user's assembly. An end that does not lift is left empty."""
    if assembly == "hg19":
        return pairs
    pairs = pairs.copy()
    for element in ELEMENTS:
        lifted = lift(end_of(pairs, element), "hg19", assembly)
        pairs[columns_of(element)] = lifted[INTERVAL]
        problems = _notes(lifted["chrom"] == "", f"the {element} does not lift whole to {assembly}")
        pairs["note"] = add_note(pairs["note"], problems)
    return pairs


def with_gaps(pairs: pd.DataFrame) -> pd.DataFrame:
    """Missing values, not zeros, for an end that has no place."""
    edges = {
        f"{element}_{edge}": pairs[f"{element}_{edge}"].astype("Int64").where(pairs[f"{element}_chrom"] != "")
        for element in ELEMENTS
        for edge in ("start", "end")
    }
    return pairs.assign(**edges)
