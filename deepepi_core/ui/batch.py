"""The input, the run and the result of the Batch page."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd
import streamlit as st

from deepepi_core import limits
from deepepi_core.analysis.batch import in_chunks, read_batch
from deepepi_core.analysis.example import EXAMPLE_GENE, example_fasta, example_table
from deepepi_core.analysis.predict import score_chunks
from deepepi_core.charts.accuracy import score_histogram
from deepepi_core.errors import DeepEPIError
from deepepi_core.genome.genome import may_ask_ucsc
from deepepi_core.inputs.pairs import describe_pairs
from deepepi_core.models.catalog import TITLES
from deepepi_core.models.interface import Context
from deepepi_core.outputs.tables import FORMATS
from deepepi_core.ui.links import open_row, score_columns
from deepepi_core.ui.widgets import KEPT, clickable_table, figure, plain, remembered, table_downloads, text_or_file

PAIRS, LISTS, FASTA = "Pairs", "Enhancers and genes", "Two FASTA files"
_PREVIEW_ROWS = 5
_PAGE_ROWS = 10_000


def batch_input(context: Context) -> pd.DataFrame | None:
    form = st.segmented_control(
        "Input",
        [PAIRS, LISTS, FASTA],
        default=PAIRS,
        required=True,
        key="batch form",
        label_visibility="collapsed",
        **KEPT,
    )
    assembly, second, within = context.assembly, None, 0
    if form == PAIRS:
        help_text = (
            "BEDPE, a table or spreadsheet with a header, or two regions a line. A gene can stand for a promoter."
        )
        first = text_or_file(f"Pairs ({assembly})", f"batch pairs {assembly}", example_table(assembly), help_text)
    else:
        left, right = st.columns(2)
        with left:
            if form == LISTS:
                first = text_or_file(
                    f"Enhancers ({assembly})",
                    f"batch enhancers {assembly}",
                    example_table(assembly, genes=False),
                    "BED, or one region a line.",
                )
            else:
                first = text_or_file(
                    "Enhancers",
                    "batch enhancer fasta",
                    example_fasta("enhancer"),
                    "Paired in order, or one with all of the other file.",
                )
        with right:
            label, example = (
                ("Genes", f"{EXAMPLE_GENE}\nMED15") if form == LISTS else ("Promoters", example_fasta("promoter"))
            )
            second = text_or_file(label, f"batch {label}", example)
        if form == LISTS:
            within = 1000 * st.number_input(
                "Pair them within (kb)", 1, 2000, 1000, key="batch within", width=220, **KEPT
            )
    if first is None or (form != PAIRS and second is None):
        st.info("Paste or upload your input above.")
        return None

    def read() -> tuple[pd.DataFrame, str]:
        chunks = read_batch(
            first, assembly, second if form == LISTS else None, within, second if form == FASTA else None
        )
        return pd.concat(chunks, ignore_index=True), describe_pairs(first) if form == PAIRS else ""

    with st.spinner("Reading"):
        pairs, layout = remembered("batch input", (form, first, second, within, assembly), read)
    counted = "" if form == FASTA else f"Shown 0-based, as {assembly}."
    st.markdown(f"**{len(pairs):,} pairs understood.** {plain(layout)} {counted}")
    preview = pairs.head(_PREVIEW_ROWS)
    st.dataframe(preview.loc[:, ~preview.isin(["", 0]).all()], hide_index=True)
    return pairs


def run_batch(pairs: pd.DataFrame, models: Sequence[str | Path], lines: list[str], context: Context) -> None:
    context = replace(context, ask_ucsc=context.ask_ucsc and 2 * len(pairs) <= limits.UCSC_ELEMENTS)
    if len(pairs) * len(lines) > limits.APP_ROWS:
        raise DeepEPIError(
            f"That makes more than the limit of {limits.APP_ROWS:,} results. Choose fewer lines, or use the command "
            "line."
        )
    reads_sequence = set(models) != {"contact"}
    if reads_sequence and may_ask_ucsc(context.genome) and "enhancer_chrom" in pairs:
        st.caption(
            "With no hg19 on this machine, coordinates outside the example locus are sent to UCSC for their sequence."
        )
    if not st.button("Score", type="primary", icon=":material/play_arrow:"):
        return
    bar, results = st.progress(0.0, "Scoring"), []
    chunks = in_chunks(pairs, 2000 if reads_sequence else 20_000)
    for result in score_chunks(chunks, models, [replace(context, cell_line=line) for line in lines]):
        results.append(result)
        bar.progress(sum(map(len, results)) / (len(pairs) * len(lines)), "Scoring")
    bar.empty()
    st.session_state["batch result"] = pd.concat(results, ignore_index=True)


def batch_result(result: pd.DataFrame) -> None:
    st.header("Result", anchor=False, divider="gray")
    scores = {f"{name}_score": f"{title} score" for name, title in TITLES.items() if f"{name}_score" in result}
    unscored = result[result[list(scores)].isna().any(axis=1)]
    st.markdown(f"{len(result):,} rows, of which {len(unscored):,} lack a score from at least one model.")
    name = "deepepi-batch" + (f"-{result['assembly'].iloc[0]}" if "assembly" in result else "")
    table_downloads(result, name, FORMATS if "enhancer_chrom" in result else None)
    rows, spread, reasons = st.tabs(["Rows", "Distribution", "Not scored"], key="batch view", on_change="rerun")
    if rows.open:
        with rows:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                by = st.selectbox(
                    "Order",
                    ["input", *scores],
                    format_func=lambda column: scores.get(column, "As given"),
                    key="batch order",
                    width=240,
                    **KEPT,
                )
                column = next(iter(scores)) if by == "input" else by
                least = st.number_input(
                    f"Least {scores[column].lower()}", 0.0, 1.0, 0.0, 0.01, key="batch least", width=240, **KEPT
                )
                shown = result[~(result[column] < least)]
                shown = shown if by == "input" else shown.sort_values(by, ascending=False)
                pages = -(-len(shown) // _PAGE_ROWS)
                page = st.number_input(f"Page of {pages}", 1, pages, width=160) if pages > 1 else 1
            leading = [
                name for name in ("gene", *scores, "contact_percentile", "distance", "cell_line") if name in result
            ]
            columns = {name: name for name in (*leading, *result.columns)} | score_columns()
            if "enhancer_chrom" in result:
                st.caption("Click a row to open it on Predict.")
            open_row(
                clickable_table(
                    shown[(page - 1) * _PAGE_ROWS : page * _PAGE_ROWS],
                    f"batch rows {id(result)} {by} {least} {page}",
                    columns,
                )
            )
    if spread.open:
        for place, (column, title) in zip(spread.columns(len(scores)), scores.items(), strict=True):
            with place:
                figure(score_histogram(result[column], title), f"{column}-distribution")
    if reasons.open:
        with reasons:
            if unscored.empty:
                st.success("Every row has every score.")
            else:
                st.dataframe(
                    unscored["note"].value_counts().head(50).rename_axis("Reason").reset_index(name="Rows"),
                    hide_index=True,
                )
                st.dataframe(
                    unscored[["note", *result.columns.drop("note")]], hide_index=True, lazy=True, placeholder=""
                )
                table_downloads(unscored, "deepepi-not-scored")
