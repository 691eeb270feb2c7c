"""The genome-browser view: arcs over genes, enhancers and CTCF sites."""

import altair as alt
import numpy as np
import pandas as pd

from deepepi_core.analysis.locus import Tracks
from deepepi_core.charts.style import GREEN, GREY, ORANGE, PINK, SKY, VERMILLION, AnyChart
from deepepi_core.genome.intervals import ELEMENTS, centres, end_of

MOST_ARCS = 80
_GENE_LANES = 4
_ARROWS = {"+": "triangle-right", "-": "triangle-left", "?": "circle"}
_ANGLES = np.linspace(0, np.pi, 21)


def _arc_points(links: pd.DataFrame, tracks: Tracks, base: float, height: float) -> pd.DataFrame:
    """Half ellipses on the line y = base, the longer the higher."""
    links = links[(links["enhancer_chrom"] == tracks.chrom) & (links["promoter_chrom"] == tracks.chrom)]
    first, second = (centres(end_of(links, element)).to_numpy(dtype=float)[:, None] for element in ELEMENTS)
    rise = np.sqrt(np.abs(second - first) / (tracks.end - tracks.start) * 1.6).clip(0.08, 1) * height
    points = links.filter(items=["gene", "contact_score", "cell_line"]).iloc[
        np.repeat(np.arange(len(links)), len(_ANGLES))
    ]
    return points.assign(
        arc=[f"{base} {number}" for number in np.repeat(np.arange(len(links)), len(_ANGLES))],
        x=((first + second) / 2 + (second - first) / 2 * np.cos(_ANGLES)).ravel(),
        y=(base + rise * np.sin(_ANGLES)).ravel(),
    ).reset_index(drop=True)


def _drawn(links: pd.DataFrame) -> pd.DataFrame:
    """The best scored links, last so that they lie on top, and the first of the near ones."""
    near = links["contact_score"].isna()
    return pd.concat([links[near].head(MOST_ARCS // 4), links[~near].nlargest(MOST_ARCS, "contact_score")[::-1]])


def _axes(tracks: Tracks, rows: dict[float, str], low: float, high: float) -> tuple[alt.X, alt.Y]:
    label = " : ".join(f"abs(datum.value - {y}) < 0.001 ? '{name}'" for y, name in rows.items()) + " : ''"
    x_scale = alt.Scale(domain=[tracks.start, tracks.end], nice=False)
    return (
        alt.X(
            "x:Q",
            scale=x_scale,
            title=f"{tracks.chrom} ({tracks.assembly})",
            axis=alt.Axis(format=",d", tickCount=5, grid=False, labelOverlap=True, labelSeparation=10),
        ),
        alt.Y(
            "y:Q",
            scale=alt.Scale(domain=[low, high], nice=False),
            title=None,
            axis=alt.Axis(
                values=list(rows), labelExpr=label, grid=False, ticks=False, domain=False, labelOverlap=False
            ),
        ),
    )


def _arc_layers(points: pd.DataFrame, axes: tuple[alt.X, alt.Y]) -> list[alt.Chart]:
    scored = points["contact_score"].notna()
    top = max(float(points["contact_score"].max()), 0.1) if scored.any() else 0.1
    shade = alt.Color(
        "contact_score:Q",
        scale=alt.Scale(domain=[0, top], range=["rgba(30,135,200,0.3)", "rgba(30,135,200,1)"]),
        legend=alt.Legend(title="Contact score", orient="top", titleOrient="left", tickCount=3),
    )
    width = alt.StrokeWidth("contact_score:Q", scale=alt.Scale(domain=[0, top], range=[0.7, 3]), legend=None)
    tips = ["gene:N", alt.Tooltip("contact_score:Q", format=".3f", title="contact score")]
    return [
        alt.Chart(points[~scored])
        .mark_line(color=ORANGE, strokeDash=[3, 2], strokeWidth=1.2, clip=True)
        .encode(*axes, detail="arc:N", tooltip="gene:N"),
        alt.Chart(points[scored]).mark_line(clip=True).encode(*axes, shade, width, detail="arc:N", tooltip=tips),
    ]


def _gene_lanes(tracks: Tracks) -> pd.DataFrame:
    """Each gene in the first lane with room for its name; where there is none, it goes without."""
    letter = (tracks.end - tracks.start) / 110
    free, rows = [-np.inf] * _GENE_LANES, []
    table = tracks.genes.assign(x=tracks.genes["start"].clip(lower=tracks.start)).sort_values("x")
    for gene in table.itertuples():
        lane = next((lane for lane, end in enumerate(free) if end < gene.x), None)
        label = "" if lane is None else f"{gene.symbol} →" if gene.strand == "+" else f"← {gene.symbol}"
        lane = int(np.argmin(free)) if lane is None else lane
        free[lane] = max(free[lane], gene.end + letter, gene.x + letter * (len(label) + 1))
        rows.append((gene.x, gene.end, -2.3 - 0.75 * lane, gene.symbol, label))
    return pd.DataFrame(rows, columns=["x", "x2", "y", "gene", "label"])


def locus_chart(links: pd.DataFrame, tracks: Tracks) -> AnyChart:
    rows = {2.5: "Predicted", -0.4: "Enhancers", -1.2: "CTCF", -3.2: "Genes"}
    if tracks.loops is not None:
        rows[-6.3] = "Hi-C loops"
    axes = _axes(tracks, rows, -5.2 if tracks.loops is None else -7.5, 5.2)
    enhancers = tracks.enhancers.assign(x=centres(tracks.enhancers), y=-0.4)[["x", "y", "activity"]]
    ctcf = tracks.ctcf.assign(x=centres(tracks.ctcf), y=-1.2)[["x", "y", "strand", "strength"]]
    arrows = alt.Shape("strand:N", scale=alt.Scale(domain=list(_ARROWS), range=list(_ARROWS.values())), legend=None)
    fill = alt.Fill("strand:N", scale=alt.Scale(domain=list(_ARROWS), range=[VERMILLION, SKY, GREY]), legend=None)
    size = alt.Size("strength:Q", scale=alt.Scale(domain=[0, 1], range=[10, 130]), legend=None)
    genes = alt.Chart(_gene_lanes(tracks)).encode(*axes, tooltip="gene:N")
    layers = [
        alt.Chart(pd.DataFrame({"x": [tracks.centre]}))
        .mark_rule(color=GREY, opacity=0.4, clip=True)
        .encode(axes[0])
        .add_params(alt.selection_interval("zoom", bind="scales", encodings=["x"], zoom="wheel![event.shiftKey]")),
        *_arc_layers(_arc_points(_drawn(links), tracks, 0, 5), axes),
        alt.Chart(enhancers)
        .mark_tick(color=GREEN, orient="vertical", thickness=2, size=14, opacity=1, clip=True)
        .encode(*axes, tooltip=[alt.Tooltip("x:Q", format=",d", title="position"), "activity:Q"]),
        alt.Chart(ctcf)
        .mark_point(strokeWidth=0, opacity=0.9, clip=True)
        .encode(
            *axes,
            arrows,
            fill,
            size,
            tooltip=[alt.Tooltip("x:Q", format=",d", title="position"), "strand:N", "strength:Q"],
        ),
        genes.mark_rule(color=GREY, strokeWidth=3, clip=True).encode(x2="x2:Q"),
        genes.mark_text(color=GREY, align="left", dy=9, fontSize=11, clip=True).encode(text="label:N"),
    ]
    if tracks.loops is not None:
        layers.append(
            alt.Chart(_arc_points(tracks.loops, tracks, -5.4, -2))
            .mark_line(color=PINK, strokeWidth=1.5, clip=True)
            .encode(*axes, detail="arc:N")
        )
    return alt.layer(*layers).properties(height=500)


def lines_chart(links: dict[str, pd.DataFrame], tracks: Tracks) -> AnyChart:
    """The same locus in several cell lines, a row of arcs each."""
    points = pd.concat(_arc_points(_drawn(table), tracks, -row, 0.9) for row, table in enumerate(links.values()))
    axes = _axes(tracks, {0.3 - row: line for row, line in enumerate(links)}, 0.9 - len(links), 1)
    return alt.layer(*_arc_layers(points, axes)).properties(height=500)
