"""The heatmap of enhancer bins by promoter bins, with pooling weights and motif sites along its edges."""

import altair as alt
import pandas as pd

from deepepi_core.analysis.explanation import Explanation
from deepepi_core.charts.style import GREY, PINK, VERMILLION, AnyChart

# The margins are drawn in data units, as shares of each axis, so that the figure is one view that fits any width.
_POOLING_MARGIN = 0.09
_SITE_MARGIN = {"enhancer": 0.2, "promoter": 0.13}
_MOST_LABELS = 22
_AXIS = {"promoter": "x", "enhancer": "y"}


def _labelled(sites: pd.DataFrame, spacing: float) -> pd.DataFrame:
    """The strongest sites whose labels do not collide."""
    kept: list[int] = []
    for row in sites.sort_values("score", ascending=False).itertuples():
        if all(abs(row.middle - sites["middle"][other]) > spacing for other in kept):
            kept.append(row.Index)
    return sites.loc[kept]


def attention_heatmap(explanation: Explanation, direction: str, head: int | None) -> AnyChart:
    pool = explanation.model.settings.pool
    bins = {name: explanation.bins(name) for name in _AXIS}
    for table in bins.values():  # bins overlap, so each is drawn over the middle of what it reads
        table["low"] = (table["start"] + table["end"] - pool) / 2
        table["high"] = table["low"] + pool
    limits = {name: (int(table["start"].min()), int(table["end"].max())) for name, table in bins.items()}
    sizes = {name: high - low for name, (low, high) in limits.items()}
    other = {"enhancer": "promoter", "promoter": "enhancer"}

    def channel(name: str) -> alt.X | alt.Y:
        (low, high), size = limits[name], sizes[name]
        domain = [float(low - size * _SITE_MARGIN[name]), float(high + size * _POOLING_MARGIN)]
        step = next(step for step in (20, 50, 100, 200, 500, 1000) if size <= 6 * step)
        ticks = list(range(-(-low // step) * step, high, step))
        return (alt.X if name == "promoter" else alt.Y)(
            f"{_AXIS[name]}:Q",
            scale=alt.Scale(domain=domain, nice=False),
            axis=alt.Axis(values=ticks, format=",d", grid=False, labelOverlap=True),
            title=explanation.elements[name].axis_title,
        )

    def boxes(table: pd.DataFrame) -> alt.Chart:
        return alt.Chart(table).encode(channel("promoter"), channel("enhancer"), x2="x2:Q", y2="y2:Q")

    cells = explanation.cells(direction, head)[["enhancer_bin", "promoter_bin", "attention"]]
    for name, axis in _AXIS.items():
        cells[axis], cells[f"{axis}2"] = (bins[name][edge].to_numpy()[cells[f"{name}_bin"]] for edge in ("low", "high"))
    click = alt.selection_point("cell", fields=["enhancer_bin", "promoter_bin"])
    colour = alt.Color(
        "attention:Q",
        scale=alt.Scale(scheme="viridis"),
        legend=alt.Legend(title="Attention", format=".2~g", orient="top", titleOrient="left", tickCount=3),
    )
    tips = ["enhancer_bin:Q", "promoter_bin:Q", alt.Tooltip("attention:Q", format=".3g")]
    layers = [
        boxes(cells)
        .mark_rect(cursor="pointer", aria=False, strokeWidth=2)
        .encode(
            color=colour, tooltip=tips, stroke=alt.condition(click, alt.value(VERMILLION), alt.value(None), empty=False)
        )
        .add_params(click)
    ]

    bars, marks, names = [], [], []
    tallest, sites = explanation.attention.pooling.max(), explanation.site_table()
    for name, axis in _AXIS.items():
        across, (low, high), size = _AXIS[other[name]], limits[other[name]], sizes[other[name]]
        table = bins[name]
        reach = high + size * _POOLING_MARGIN * table["pooling"] / tallest
        bars.append(
            pd.DataFrame(
                {
                    axis: table["low"],
                    f"{axis}2": table["high"],
                    across: high,
                    f"{across}2": reach,
                    "pooling weight": table["pooling"],
                }
            )
        )
        own = sites[sites["element"] == name]
        own = own.assign(
            **{axis: own["start"], f"{axis}2": own["end"], across: low, f"{across}2": low - size * 0.015},
            middle=(own["start"] + own["end"]) / 2,
        )
        marks.append(own[["x", "x2", "y", "y2", "tf", "strand"]])
        chosen_names = _labelled(own, sizes[name] / _MOST_LABELS)
        names.append(pd.DataFrame({axis: chosen_names["middle"], across: low - size * 0.025, "tf": chosen_names["tf"]}))
    layers.append(
        boxes(pd.concat(bars)).mark_rect(color=GREY).encode(tooltip=alt.Tooltip("pooling weight:Q", format=".3g"))
    )
    if len(sites):
        layers.append(boxes(pd.concat(marks)).mark_rect(color=PINK, opacity=0.7).encode(tooltip=["tf:N", "strand:N"]))
        for table, angle in zip(names, (270, 0), strict=True):
            text = alt.Chart(table).mark_text(angle=angle, align="right", baseline="middle", color=GREY, fontSize=11)
            layers.append(text.encode(x="x:Q", y="y:Q", text="tf:N"))
    return alt.layer(*layers).properties(height=540)
