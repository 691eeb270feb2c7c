"""The three ways to give Predict a pair."""

import pandas as pd
import streamlit as st

from deepepi_core.analysis.example import EXAMPLE_ENHANCERS, EXAMPLE_GENE, example_fasta
from deepepi_core.analysis.links import for_output, parse_query, ranked
from deepepi_core.analysis.locus import enhancers_near
from deepepi_core.analysis.pair import typed_pair
from deepepi_core.chromatin.calls import PROMOTER_ZONE
from deepepi_core.chromatin.elements import pair_up, promoter_intervals
from deepepi_core.errors import DeepEPIError
from deepepi_core.genome.genes import find_gene
from deepepi_core.genome.intervals import ELEMENTS
from deepepi_core.inputs.fasta import read_sequence_pairs
from deepepi_core.models.catalog import open_model
from deepepi_core.models.interface import Context
from deepepi_core.ui.links import region_of
from deepepi_core.ui.sidebar import model_of
from deepepi_core.ui.widgets import IN_URL, text_or_file

SELECT_REACH = 1_000_000


def _coordinates(context: Context) -> pd.DataFrame:
    left, right = st.columns(2)
    if context.assembly != "hg19" and "enhancer" not in st.query_params and "enhancer" not in st.session_state:
        st.session_state["enhancer"] = EXAMPLE_ENHANCERS[context.assembly]
    enhancer = left.text_input(
        f"Enhancer ({context.assembly})",
        EXAMPLE_ENHANCERS["hg19"],
        key="enhancer",
        help="A region or a position, as a genome browser shows it.",
        **IN_URL,
    )
    promoter = right.text_input(
        f"Promoter ({context.assembly}) or gene",
        EXAMPLE_GENE,
        key="promoter",
        help="A gene stands for its active promoter in this cell line.",
        **IN_URL,
    )
    return typed_pair(enhancer, promoter)


def _selection(context: Context) -> pd.DataFrame:
    left, right = st.columns([1, 2])
    name = left.text_input("Gene", EXAMPLE_GENE, key="gene", help="A symbol or an Ensembl id.", **IN_URL)
    promoter = promoter_intervals([find_gene(name)], context.chromatin)
    pairs = pair_up(
        enhancers_near(parse_query(name, context.assembly), context, SELECT_REACH), promoter, 2 * SELECT_REACH
    )
    links = for_output(ranked(pairs, open_model(model_of("contact"), context.cell_line), context), context.assembly)
    links = links[links["distance"].gt(PROMOTER_ZONE).fillna(False)]
    if links.empty:
        raise DeepEPIError(
            f"{context.chromatin.name} has no candidate enhancer within 1 Mb of this gene. Give coordinates instead."
        )
    labels = {
        region_of(row, "enhancer"): f"{row.distance / 1000:,.0f} kb away · "
        + (row.note or f"contact {row.contact_score:.3f}")
        for _, row in links.iterrows()
    }
    best = int(links["contact_score"].fillna(-1).argmax())
    enhancer = right.selectbox(
        f"Candidate enhancer ({context.assembly})",
        list(labels),
        best,
        lambda region: f"{region} · {labels[region]}",
        key="candidate",
        **IN_URL,
    )
    return typed_pair(enhancer, name)


def _sequences() -> pd.DataFrame:
    sources = []
    for column, element in zip(st.columns(2), ELEMENTS, strict=True):
        with column:
            sources.append(
                text_or_file(
                    f"{element.capitalize()} sequence",
                    f"{element} sequence",
                    example_fasta(element),
                    "FASTA or bare letters. It never leaves this machine.",
                )
            )
    if sources[0] is None or sources[1] is None:
        raise DeepEPIError("Give an enhancer's and a promoter's sequence.")
    pairs = read_sequence_pairs(sources[0], sources[1])
    if len(pairs) > 1:
        raise DeepEPIError("Give one sequence of each here. The Batch page takes several.")
    return pairs


def pair_input(context: Context) -> pd.DataFrame:
    way = st.segmented_control(
        "Input",
        ["Coordinates", "Select", "Sequences"],
        default="Coordinates",
        required=True,
        key="way",
        label_visibility="collapsed",
        **IN_URL,
    )
    if way == "Sequences":
        return _sequences()
    return _selection(context) if way == "Select" else _coordinates(context)
