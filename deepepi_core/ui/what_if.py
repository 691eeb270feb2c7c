"""Deleting or inverting CTCF sites on the Locus page."""

import pandas as pd
import streamlit as st

from deepepi_core.analysis.links import Query, at_least, for_output, pairs_of, ranked
from deepepi_core.analysis.locus import locus_tracks
from deepepi_core.analysis.variants import VALIDATION
from deepepi_core.charts.locus import lines_chart, locus_chart
from deepepi_core.chromatin.edits import edit_ctcf
from deepepi_core.genome.intervals import centres
from deepepi_core.models.interface import Context, Model
from deepepi_core.ui.links import link_table
from deepepi_core.ui.widgets import figure, table_downloads

_POINTS = {"+": "points right", "-": "points left", "?": "direction unknown"}


def what_if_view(query: Query, before: pd.DataFrame, least: float, model: Model, context: Context, flank: int) -> None:
    tracks = locus_tracks(query, context, flank)
    sites = tracks.ctcf.assign(at=centres(tracks.ctcf)).set_index("position")
    sites = sites.iloc[(sites["at"] - tracks.centre).abs().argsort()]
    labels = {
        row.Index: f"{row.chrom}:{row.at:,} · {_POINTS[row.strand]} · strength {row.strength:.2f}"
        for row in sites.itertuples()
    }
    left, right = st.columns(2)
    deleted = left.multiselect(
        "Delete CTCF sites", list(labels), format_func=labels.__getitem__, placeholder="Nearest first"
    )
    inverted = right.multiselect(
        "Invert CTCF sites",
        sites.index[sites["strand"] != "?"].tolist(),
        format_func=labels.__getitem__,
        placeholder="Nearest first",
    )
    st.caption(VALIDATION)
    edits = dict.fromkeys(inverted, "invert") | dict.fromkeys(deleted, "delete")
    edited = context.with_chromatin(edit_ctcf(context.chromatin, edits))
    after = ranked(pairs_of(query, edited.chromatin), model, edited) if edits else before
    shown = {
        name: for_output(at_least(links, least), context.assembly)
        for name, links in (("Before", before), ("After", after))
    }
    if not edits:
        figure(locus_chart(shown["Before"], tracks), "what-if")
        return
    figure(lines_chart(shown, tracks).properties(height=360), "what-if")
    changes = before.assign(contact_change=after["contact_score"] - before["contact_score"]).dropna(
        subset="contact_change"
    )
    changes = for_output(changes.sort_values("contact_change", key=abs, ascending=False), context.assembly)
    link_table(changes, f"what if {edits}")
    table_downloads(changes, "ctcf-what-if")
