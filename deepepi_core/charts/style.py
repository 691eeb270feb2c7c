"""Colours that stay apart for colour-blind readers (Okabe and Ito's), on light and dark backgrounds."""

import altair as alt

BLUE, SKY, GREEN, ORANGE, VERMILLION, PINK, GREY = (
    "#0072B2",
    "#56B4E9",
    "#009E73",
    "#E69F00",
    "#D55E00",
    "#CC79A7",
    "#808894",
)
PALETTE = [BLUE, ORANGE, GREEN, PINK, VERMILLION, SKY, GREY]

AnyChart = alt.Chart | alt.LayerChart | alt.FacetChart

alt.data_transformers.disable_max_rows()
