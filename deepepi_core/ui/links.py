"""Tables of pairs whose rows open on Predict."""

from typing import Any

import pandas as pd
import streamlit as st

from deepepi_core.cell_lines import CELL_LINES
from deepepi_core.genome.intervals import ELEMENTS, columns_of, region_text
from deepepi_core.models.catalog import TITLES
from deepepi_core.ui.shell import open_on_predict
from deepepi_core.ui.widgets import clickable_table

MOST_SHOWN = 5000
CONTACT_HELP = (
    "The chance that the two ends lie in the anchors of one Hi-C loop. Most candidate pairs score under 0.001."
)


def score_columns() -> dict[str, Any]:
    columns = {
        f"{name}_score": st.column_config.NumberColumn(f"{title} score", format="%.3f")
        for name, title in TITLES.items()
    }
    return columns | {
        "contact_score": st.column_config.NumberColumn("Contact score", format="%.4f", help=CONTACT_HELP),
        "contact_percentile": st.column_config.NumberColumn("Percentile", format="%.1f"),
    }


def region_of(row: pd.Series, element: str) -> str:
    chrom, start, end = row[columns_of(element)]
    return region_text(chrom, int(start), int(end)) if isinstance(chrom, str) and chrom else ""


def open_row(row: pd.Series | None) -> None:
    if row is not None and "enhancer_chrom" in row and region_of(row, "enhancer"):
        enhancer, promoter = (region_of(row, element) for element in ELEMENTS)
        line = row["cell_line"] if row["cell_line"] in CELL_LINES else None
        open_on_predict(enhancer, promoter or row["gene"], line, row["assembly"])


def link_table(links: pd.DataFrame, key: str, leading: dict[str, str] | None = None) -> None:
    changes = {
        f"{name}_change": st.column_config.NumberColumn(f"{title} change", format="%+.4f")
        for name, title in TITLES.items()
    }
    configs = score_columns() | changes
    scores = {name: configs[name] for name in sorted(configs, key=lambda name: (name.split("_")[0], "change" in name))}
    columns = (leading or {}) | {
        "gene": "Gene",
        "enhancer": "Enhancer",
        "distance": st.column_config.NumberColumn("Distance (bp)", format="localized"),
    }
    columns |= scores | {
        "activity": st.column_config.NumberColumn(
            "Activity", format="%.2f", help="Accessibility and H3K27ac, from 0 to 1."
        ),
        "note": "Note",
    }
    shown = links.head(MOST_SHOWN)
    st.caption(
        "Click a row to open it on Predict."
        + (f" The first {MOST_SHOWN:,} are shown." if len(links) > MOST_SHOWN else "")
    )
    regions = [region_text(*ends) if ends[0] else "" for ends in shown[columns_of("enhancer")].to_numpy().tolist()]
    open_row(clickable_table(shown.assign(enhancer=regions), key, columns))
