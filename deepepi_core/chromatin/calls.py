"""Calling active promoters and candidate enhancers from peaks."""

import numpy as np
import pandas as pd

from deepepi_core.chromatin.tracks import nearest, sorted_summits, strength_near
from deepepi_core.genome.chromosomes import on_axis
from deepepi_core.genome.genes import genes

ACTIVE = 0.3
MOST_ENHANCERS = 50_000
ENHANCER_SPACING = 1500
PROMOTER_ZONE = 2500
_GRID = 50


def _snapped(positions: np.ndarray, summits: np.ndarray, reach: int) -> np.ndarray:
    index, apart = nearest(summits, positions)
    return np.where(apart <= reach, summits[index] // _GRID * _GRID, positions)


def call_promoters(peaks: dict[str, pd.DataFrame], tracks: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """The start site in use, for each gene that has one.

    That is the annotated start if it is marked, moved to a POLR2A or accessibility summit within 1 kb. Failing that,
    it is the first strong H3K4me3 inside a coding gene that is no other gene's start. With no mark of activity, every
    coding gene's annotated start counts.
    """
    table = genes()
    named = table["coding"] | (table["ensembl"] != "")
    tss = on_axis(table["chrom"], table["tss"])
    mark = next((mark for mark in ("H3K4me3", "H3K27ac", "POLR2A", "accessibility") if mark in tracks), None)
    if mark is None:
        return pd.DataFrame({"position": tss, "gene": table.index})[table["coding"]].sort_values("position")
    track = tracks[mark]
    downstream = np.where(table["strand"] == "+", 1, -1)
    active = np.maximum(*(strength_near(track, tss + downstream * shift, 1000) for shift in (0, 1000))) >= ACTIVE
    positions = tss
    if mark == "H3K4me3":
        strong = track["position"][track["strength"] >= 0.6].to_numpy()
        strong = strong[nearest(np.sort(tss[active]), strong)[1] > 2 * PROMOTER_ZONE] if active.any() else strong
        if len(strong):
            first = strong[(np.searchsorted(strong, tss) - (downstream < 0)).clip(0, len(strong) - 1)]
            into_gene = (first - tss) * downstream
            inner = ~active & table["coding"].to_numpy() & (into_gene > 0) & (into_gene < table["end"] - table["start"])
            positions, active = np.where(inner, first, tss), active | inner
    if sharp := next((mark for mark in ("accessibility", "POLR2A") if mark in peaks), None):
        positions = _snapped(positions, sorted_summits(peaks[sharp]), 1000)
    called = pd.DataFrame({"position": positions, "gene": table.index})[np.asarray(active & named)]
    return called.sort_values(["position", "gene"], ignore_index=True)


def call_enhancers(
    peaks: dict[str, pd.DataFrame], tracks: dict[str, pd.DataFrame], promoters: pd.DataFrame
) -> pd.DataFrame | None:
    """Accessible sites under H3K27ac (or either alone), away from promoters; None with neither mark.

    Activity is the geometric mean of the marks' strengths, as in the activity-by-contact model.
    """
    marks = [mark for mark in ("accessibility", "H3K27ac") if mark in peaks]
    if not marks:
        return None
    positions = np.unique(sorted_summits(peaks[marks[0]]) // _GRID * _GRID)
    activity = np.prod([strength_near(tracks[mark], positions, 1000) for mark in marks], axis=0) ** (1 / len(marks))
    coding = genes().query("coding")
    starts = np.sort(np.concatenate([on_axis(coding["chrom"], coding["tss"]), promoters["position"]]))
    keep = nearest(starts, positions)[1] > PROMOTER_ZONE
    return strongest_apart(pd.DataFrame({"position": positions, "activity": activity.round(2)})[keep])


def strongest_apart(candidates: pd.DataFrame) -> pd.DataFrame:
    """The most active candidates, without those that have a more active neighbour."""
    candidates = candidates[candidates["activity"] > 0.05].sort_values(["position", "activity"])
    keep = pd.Series(True, index=candidates.index)
    for step in (-3, -2, -1, 1, 2, 3):
        other = candidates.shift(step)
        stronger = (
            other["activity"] >= candidates["activity"] if step > 0 else other["activity"] > candidates["activity"]
        )
        keep &= ~(stronger & ((other["position"] - candidates["position"]).abs() < ENHANCER_SPACING))
    return candidates[keep].nlargest(MOST_ENHANCERS, "activity").sort_values("position", ignore_index=True)
