"""Placing variants on hg19, and the motifs that their alleles break or create."""

import re

import numpy as np
import pandas as pd

from deepepi_core.cell_lines import CELL_LINES
from deepepi_core.genome.chromosomes import LENGTHS
from deepepi_core.genome.dna import decode, encode, reverse_complement
from deepepi_core.genome.elements import HOW_TO_GET_SEQUENCE
from deepepi_core.genome.lift import lift
from deepepi_core.interpret.lookup import stored_interpretation
from deepepi_core.interpret.sites import find_sites
from deepepi_core.models.catalog import open_model
from deepepi_core.models.deepepi.model import DeepEpiModel
from deepepi_core.models.interface import Context, Model

LONGEST_ALLELE = 50
LEAST_LOSS = 0.15
"""A site breaks if it loses this share of its response, so that a slip across the threshold does not count."""
_FLANK = 80


def _problem(variant: pd.Series, context: Context) -> str:
    other = "hg38" if context.assembly == "hg19" else "hg19"
    if not re.fullmatch("[ACGT]+", variant.alt) or max(len(variant.ref), len(variant.alt)) > LONGEST_ALLELE:
        return f"only substitutions and indels of up to {LONGEST_ALLELE} plain bases are scored"
    if not variant.chrom:
        return "it does not lift to hg19"
    if variant.start < 0 or variant.end > LENGTHS["hg19"].get(variant.chrom, 0):
        return f"it is not on chromosome 1-22, X or Y of {context.assembly}; are the positions {other}?"
    found = context.genome.read(variant.chrom, variant.start, variant.end)[0]
    if not found or "N" in found:
        return f"no sequence here: {HOW_TO_GET_SEQUENCE}"
    if found != variant.ref:
        return f"REF disagrees with hg19, which has {found} here; are the positions {other}, or REF and ALT swapped?"
    return ""


def place_variants(variants: pd.DataFrame, context: Context) -> pd.DataFrame:
    """`chrom`, `start`, `end`, `ref` and `alt` on hg19's plus strand, and a `note` for a variant that is refused."""
    start = variants["pos"] - 1
    placed = lift(
        variants[["chrom"]].assign(start=start, end=start + variants["ref"].str.len()), context.assembly, "hg19"
    )
    for allele in ("ref", "alt"):
        opposite = variants[allele].map(lambda bases: decode(reverse_complement(encode(bases))))
        placed[allele] = variants[allele].mask(placed["flipped"], opposite)
    return placed.assign(note=pd.array([_problem(variant, context) for _, variant in placed.iterrows()], dtype="str"))


def with_allele(sequence: str, sequence_start: int, variant: pd.Series) -> str:
    """The sequence with as much of the variant as lies in it."""
    offset = variant.start - sequence_start
    inside = variant.alt[max(-offset, 0) :] if offset + len(variant.ref) > 0 and offset < len(sequence) else ""
    if offset + len(variant.ref) > len(sequence):
        inside = inside[: max(len(sequence) - offset, 0)]
    return sequence[: max(offset, 0)] + inside + sequence[max(offset + len(variant.ref), 0) :]


def motif_changes(placed: pd.DataFrame, models: list[Model], context: Context) -> pd.DataFrame:
    """`motifs_broken` and `motifs_created`: the TFs with a site over the variant in one allele only."""
    changes = pd.DataFrame({"motifs_broken": "", "motifs_created": ""}, index=placed.index, dtype="str")
    if placed.empty:
        return changes
    line = context.cell_line if context.is_bundled_line else CELL_LINES[0]
    named = [
        (m, stored_interpretation(m.folder, context.cell_line), context.cell_line)
        for m in models
        if isinstance(m, DeepEpiModel)
    ]
    model, found, line = next(
        (choice for choice in named if choice[1]),
        (open_model("deepepi", line), stored_interpretation("deepepi", line), line),
    )
    assert found is not None and isinstance(model, DeepEpiModel)
    motifs = found.motifs.query("cell_line == @line and element == 'promoter'").set_index("filter")
    alleles: list[list[str]] = [[], []]
    for _, variant in placed.iterrows():
        start, end = max(variant.start - _FLANK, 0), min(variant.end + _FLANK, LENGTHS["hg19"][variant.chrom])
        reference = context.genome.read(variant.chrom, start, end)[0] or variant.ref.center(end - start, "N")
        alleles[0].append(reference)
        alleles[1].append(with_allele(reference, start, variant))
    # Responses are compared without the bias, from which the threshold is not free.
    bias = model.weights["promoter.bias"].astype(float)
    floors = motifs["threshold"].to_numpy() - bias
    strengths = []
    for allele, sequences in zip(("ref", "alt"), alleles, strict=True):
        sites = find_sites(model, "promoter", sequences, floors * 0.5 + bias).join(
            motifs[["first", "width"]], on="filter"
        )
        site_start, length = sites["offset"] + sites["first"], placed[allele].str.len().to_numpy()[sites["sequence"]]
        over = sites[(site_start < _FLANK + length) & (site_start + sites["width"] > _FLANK)]
        strength = np.zeros((len(placed), len(motifs)))
        np.maximum.at(strength, (over["sequence"], over["filter"]), over["response"] - bias[over["filter"]])
        strengths.append(strength)
    for column, (had, has) in zip(changes.columns, (strengths, strengths[::-1]), strict=True):
        lost = (had > floors) & (has < had * (1 - LEAST_LOSS))
        changes[column] = [", ".join(sorted(set(motifs["tf"][row]) - {""})) for row in lost]
    return changes
