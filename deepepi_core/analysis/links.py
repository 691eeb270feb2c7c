"""Which promoters an enhancer touches, and which enhancers touch a gene."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from deepepi_core import limits
from deepepi_core.analysis.locate import in_assembly, with_gaps
from deepepi_core.chromatin.calls import PROMOTER_ZONE
from deepepi_core.chromatin.chromatin import Chromatin
from deepepi_core.chromatin.elements import enhancer_intervals, pair_up, promoter_intervals, within
from deepepi_core.errors import DeepEPIError
from deepepi_core.genome.chromosomes import CHROMOSOMES, LENGTHS
from deepepi_core.genome.genes import find_gene, genes
from deepepi_core.genome.intervals import INTERVAL, PAIR, distances, region_text
from deepepi_core.genome.lift import lift
from deepepi_core.inputs.coordinates import match_region, parse_region
from deepepi_core.models.catalog import open_model
from deepepi_core.models.contact.reach import FARTHEST, TOO_CLOSE
from deepepi_core.models.interface import Context, Model

GENOME_WIDE_LEAST = 0.02
ELEMENT_SIZED = 5000
"""A region up to this long is taken as one element."""


@dataclass(frozen=True)
class Query:
    """A gene or a region, in hg19."""

    title: str
    chrom: str
    start: int
    end: int
    gene: int | None = None


def parse_query(text: str, assembly: str) -> Query:
    text = text.strip()
    if not text:
        raise DeepEPIError("Give a gene, a region or a position.")
    if ":" not in text and not match_region(text):
        number = find_gene(text)
        gene = genes().loc[number]
        return Query(gene.symbol, gene.chrom, int(gene.tss), int(gene.tss) + 1, number)
    chrom, start, end = parse_region(text)
    title = region_text(chrom, start, end)
    if end > LENGTHS[assembly].get(chrom, 0):
        raise DeepEPIError(f"{title} is not on chromosome 1-22, X or Y of {assembly}.")
    if end - start > limits.LOCUS_BASES:
        raise DeepEPIError(
            f"{title} is over the limit of {limits.LOCUS_BASES // 10**6} Mb. Export the whole cell line instead."
        )
    lifted = lift(pd.DataFrame([(chrom, start, end)], columns=INTERVAL), assembly, "hg19").iloc[0]
    if not lifted.chrom:
        raise DeepEPIError(f"{title} does not lift whole from {assembly} to hg19. Try a gene or a smaller region.")
    return Query(title, lifted.chrom, int(lifted.start), int(lifted.end))


def _elements_in(chromatin: Chromatin, chrom: str, start: int, end: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    enhancers, promoters = (within(table, chrom, start, end) for table in (chromatin.enhancers, chromatin.promoters))
    return enhancer_intervals(enhancers), promoter_intervals(promoters["gene"], chromatin)


def pairs_of(query: Query, chromatin: Chromatin) -> pd.DataFrame:
    """The candidate pairs with an end in the query."""
    around = _elements_in(chromatin, query.chrom, query.start - FARTHEST, query.end + FARTHEST)
    if query.gene is not None:
        enhancers, promoters = around[0][:0], promoter_intervals([query.gene], chromatin)
    elif query.end - query.start > ELEMENT_SIZED:
        enhancers, promoters = _elements_in(chromatin, query.chrom, query.start, query.end)
    else:
        near, promoters = _elements_in(chromatin, query.chrom, query.start - 500, query.end + 500)
        itself = {"chrom": query.chrom, "start": query.start, "end": query.end, "activity": near["activity"].max()}
        enhancers = pd.DataFrame([itself])
    pairs = pd.concat([pair_up(enhancers, around[1], FARTHEST), pair_up(around[0], promoters, FARTHEST)])
    return pairs[distances(pairs) > PROMOTER_ZONE].drop_duplicates([*PAIR, "gene"], ignore_index=True)


def ranked(pairs: pd.DataFrame, model: Model, context: Context) -> pd.DataFrame:
    """Scored links in hg19: those too close for loop calls first, by activity over distance, then the rest by score."""
    scored = model.score(pairs, context)
    links = pairs[[*PAIR, "gene"]].assign(distance=distances(pairs), cell_line=context.chromatin.name, assembly="hg19")
    links = links.join(scored.drop(columns="note").add_prefix("contact_"))
    links = links.assign(activity=pairs["activity"], note=scored["note"])
    close = (links["note"] == TOO_CLOSE).to_numpy()
    pull = links["activity"].fillna(1) / links["distance"].astype(float)
    return links.iloc[np.lexsort((-np.where(close, pull, links["contact_score"]), ~close))]


def at_least(links: pd.DataFrame, score: float) -> pd.DataFrame:
    """Links too close to score are always kept."""
    return links[~(links["contact_score"] < score)]


def for_output(links: pd.DataFrame, assembly: str) -> pd.DataFrame:
    shown = with_gaps(in_assembly(links, assembly))
    return shown.assign(assembly=assembly, distance=distances(shown)).reset_index(drop=True)


def contact_model(name: str | Path, context: Context) -> Model:
    model = open_model(name, context.cell_line)
    if model.name != "contact":
        raise DeepEPIError("Links are ranked by a contact model, and this model reads sequence.")
    return model


def links_table(text: str, model: str | Path, context: Context, least_score: float = 0) -> pd.DataFrame:
    pairs = pairs_of(parse_query(text, context.assembly), context.chromatin)
    return for_output(at_least(ranked(pairs, contact_model(model, context), context), least_score), context.assembly)


def all_links(model: str | Path, context: Context, least_score: float) -> Iterator[pd.DataFrame]:
    """A whole cell type's links, one chromosome at a time."""
    for chrom in CHROMOSOMES:
        pairs = pair_up(*_elements_in(context.chromatin, chrom, 0, LENGTHS["hg19"][chrom]), FARTHEST)
        links = ranked(pairs, contact_model(model, context), context)
        yield for_output(at_least(links, least_score), context.assembly)
