"""Maps of TFs by cell line, and of TF pairs."""

from typing import Any

import altair as alt
import pandas as pd

from deepepi_core.charts.style import VERMILLION, AnyChart

_ALL_LABELS: dict[str, Any] = {"labelOverlap": False, "labelFlush": False, "labelLimit": 120}


def frequency_heatmap(tfs: pd.DataFrame) -> alt.Chart:
    """Shaded against each TF's own mean, which is what brings out a lineage's factors."""
    table = tfs[["tf", "cell_line", "frequency", "sites_per_kb"]].dropna()
    table = table.assign(relative=table["sites_per_kb"] / table.groupby("tf")["sites_per_kb"].transform("mean"))
    order = (
        table.sort_values("relative", ascending=False)
        .drop_duplicates("tf")
        .sort_values("cell_line", kind="stable")["tf"]
    )
    scale = alt.Scale(scheme="blueorange", domain=[0, 1, 2], clamp=True)
    return (
        alt.Chart(table, height=120 + 17 * len(order))
        .mark_rect()
        .encode(
            alt.X("cell_line:N", title=None, axis=alt.Axis(orient="top", labelAngle=0, **_ALL_LABELS)),
            alt.Y("tf:N", title=None, sort=order.tolist(), axis=alt.Axis(**_ALL_LABELS)),
            alt.Color("relative:Q", scale=scale, title=["Sites per kb,", "against the", "TF's mean"]),
            tooltip=[
                "tf",
                "cell_line",
                alt.Tooltip("frequency", format=".0%", title="share of elements"),
                alt.Tooltip("sites_per_kb", format=".2f"),
            ],
        )
    )


def tf_pair_map(pairs: pd.DataFrame) -> AnyChart:
    """The paper's Figure 5."""
    table = pairs.drop_duplicates(["enhancer_tf", "promoter_tf"])[
        ["enhancer_tf", "promoter_tf", "cell_line_count", "cell_lines", "biogrid"]
    ]
    axes = (
        alt.X(
            "promoter_tf:N", title="Promoter TF", axis=alt.Axis(labelAngle=-90, labelOverlap="greedy", labelFlush=False)
        ),
        alt.Y("enhancer_tf:N", title="Enhancer TF", axis=alt.Axis(**_ALL_LABELS)),
    )
    shade = alt.Color(
        "cell_line_count:O",
        scale=alt.Scale(scheme="blues", domain=[1, 2, 3, 4, 5, 6]),
        legend=alt.Legend(title="Cell lines", orient="top", titleOrient="left"),
    )
    click = alt.selection_point("pair", fields=["enhancer_tf", "promoter_tf"])
    cells = (
        alt.Chart(table)
        .mark_rect(cursor="pointer")
        .encode(*axes, shade, tooltip=["enhancer_tf", "promoter_tf", "cell_lines", "biogrid"])
    )
    outlines = (
        alt.Chart(table[table["biogrid"] == "direct"])
        .mark_rect(filled=False, stroke=VERMILLION, strokeWidth=2)
        .encode(*axes)
    )
    return alt.layer(cells.add_params(click), outlines).properties(height=170 + 16 * table["enhancer_tf"].nunique())
