"""Sequence logos as SVG."""

import base64
from collections.abc import Sequence
from html import escape

import numpy as np
import pandas as pd

from deepepi_core.charts.style import BLUE, GREEN, GREY, ORANGE, VERMILLION
from deepepi_core.interpret.sites import information

# Each letter fills a box of 10 by 10.
_GLYPHS = {
    "A": (GREEN, "M0 10 4 0H6L10 10H7.8L6.9 7.4H3.1L2.2 10ZM3.7 5.8H6.3L5 2Z"),
    "C": (BLUE, "M9.6 2.5A5 5 0 1 0 9.6 7.5L7.9 6.7A3.1 3.2 0 1 1 7.9 3.3Z"),
    "G": (ORANGE, "M9.6 2.5A5 5 0 1 0 10 6.6V4.8H5.4V6.4H8A3.1 3.2 0 1 1 7.9 3.3Z"),
    "T": (VERMILLION, "M0 0H10V1.8H6.1V10H3.9V1.8H0Z"),
}
LETTER_WIDTH = 14


def bits(matrix: np.ndarray) -> np.ndarray:
    """Base frequencies (width, 4) to letter heights."""
    return matrix * information(matrix)[:, None]


def _letters(heights: np.ndarray, left: float, baseline: float, scale: float) -> str:
    """Positive heights stack above the baseline and negative ones below, the tallest outermost."""
    paths = []
    for position, column in enumerate(heights * scale):
        above = below = baseline
        for base in np.argsort(np.abs(column)):
            size = abs(column[base])
            if size < 0.4:
                continue
            above, below, top = (
                (above - size, below, above - size) if column[base] > 0 else (above, below + size, below)
            )
            colour, outline = _GLYPHS["ACGT"[base]]
            place = f"matrix({(LETTER_WIDTH - 1) / 10} 0 0 {size / 10:.2f} {left + position * LETTER_WIDTH} {top:.1f})"
            paths.append(f'<path d="{outline}" fill="{colour}" transform="{place}"/>')
    return "".join(paths)


def _text(words: str, x: float, y: float, anchor: str = "start") -> str:
    style = f'fill="{GREY}" font-size="13" font-family="sans-serif" text-anchor="{anchor}"'
    return f'<text x="{x}" y="{y}" {style}>{escape(words)}</text>'


def _svg(content: str, width: float, height: float) -> str:
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} fill-rule="evenodd">{content}</svg>'


def logo_address(matrix: np.ndarray) -> str:
    """A small logo as a data address, for a table's cell."""
    svg = _svg(_letters(bits(matrix), 0, 60, 30), len(matrix) * LETTER_WIDTH, 60)
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


def _aligned_logos(rows: Sequence[tuple[str, np.ndarray, int]]) -> str:
    """Each row is a title, a matrix and the column at which it starts. A full letter is 2 bits."""
    leftmost = min(start for _, _, start in rows)
    content = "".join(
        _text(title, 0, number * 100 + 14)
        + _letters(bits(matrix), (start - leftmost) * LETTER_WIDTH, number * 100 + 92, 36)
        for number, (title, matrix, start) in enumerate(rows)
    )
    width = max(start - leftmost + len(matrix) for _, matrix, start in rows) * LETTER_WIDTH
    return _svg(content, max(width, 340), 100 * len(rows))


def match_logos(motif: pd.Series, database: pd.DataFrame | None) -> str:
    """A motif, over its match as Tomtom aligned them if the database holds that."""
    rows = [(f"{motif.motif_id}, from {motif.sites} sites", motif.matrix.reshape(-1, 4), 0)]
    for target in [] if database is None else database.loc[database["id"] == motif.match, "matrix"]:
        turned = motif.strand == "-"
        title = motif.match + (", reverse complement" if turned else "")
        rows.append((title, target[::-1, ::-1] if turned else target, -int(motif.offset)))
    return _aligned_logos(rows)


def effect_logo(heights: np.ndarray, first: str, last: str) -> str:
    """Signed letter heights (width, 4), between two labelled ends."""
    width, tallest = len(heights) * LETTER_WIDTH, max(float(np.abs(heights).max()), 1e-9)
    axis = f'<path d="M0 100H{width}" stroke="{GREY}" stroke-width="0.5"/>'
    labels = _text(first, 0, 196) + _text(last, width, 196, "end") + _text(f"Tallest letter: {tallest:.2g}", 0, 14)
    return _svg(axis + _letters(heights, 0, 100, 80 / tallest) + labels, width, 200)
