"""From peak lists to summary tracks and oriented CTCF anchors.

Strength comes from rank alone, counted from the top. Deeper sequencing or a laxer peak caller adds weak peaks at the
bottom, and so changes little.
"""

import numpy as np
import pandas as pd

from deepepi_core.chromatin.tracks import nearest
from deepepi_core.genome.chromosomes import on_axis
from deepepi_core.genome.intervals import ranges

BIN = 1000
LEVELS = 100
MOTIF_REACH = 100
_LONGEST_PEAK = 20_000
# The rank at which a bin is half as strong as the best.
_HALF_RANK = {"CTCF": 15_000, "cohesin": 15_000, "accessibility": 30_000, "POLR2A": 10_000}
_HISTONE_HALF_RANK = 30_000


def strength_by_rank(signal: np.ndarray, mark: str) -> np.ndarray:
    """From 1 for the strongest towards 0, in `LEVELS` steps."""
    relative = pd.Series(-signal).rank().to_numpy() / _HALF_RANK.get(mark, _HISTONE_HALF_RANK)
    return np.round(LEVELS / (1 + relative**1.5)) / LEVELS


def binned(peaks: pd.DataFrame, mark: str) -> pd.DataFrame:
    """The `position` (on the genome-wide axis) and `strength` of each 1 kb bin that has signal."""
    summits = on_axis(peaks["chrom"], peaks["summit"])
    if mark.startswith("H3"):  # histone peaks spread their signal over their width
        start = np.maximum(on_axis(peaks["chrom"], peaks["start"]), summits - _LONGEST_PEAK // 2)
        end = np.minimum(on_axis(peaks["chrom"], peaks["end"]), summits + _LONGEST_PEAK // 2)
        counts = (end - 1) // BIN - start // BIN + 1
        peak = np.repeat(np.arange(len(peaks)), counts)
        bins = ranges(start // BIN, counts)
        covered = np.minimum(end[peak], (bins + 1) * BIN) - np.maximum(start[peak], bins * BIN)
        signal = peaks["signal"].rank().to_numpy()[peak] ** 2 * covered
    else:
        bins, signal = summits // BIN, peaks["signal"].to_numpy()
    best = pd.Series(signal).groupby(bins).max()
    track = pd.DataFrame({"position": best.index * BIN + BIN // 2, "strength": strength_by_rank(best.to_numpy(), mark)})
    return track[track["strength"] > 0].reset_index(drop=True)


def ctcf_anchors(peaks: pd.DataFrame, motifs: pd.DataFrame) -> pd.DataFrame:
    """One anchor for each bound kilobase: `position`, `strength`, `strand` (1, -1, or 0 if unknown) and `motif`.

    `motifs` has `position`, `strand` and `motif` (its score), sorted by position.
    """
    summits = pd.DataFrame({"position": on_axis(peaks["chrom"], peaks["summit"]), "signal": peaks["signal"]})
    index, apart = nearest(motifs["position"].to_numpy(), summits["position"].to_numpy())
    reach = np.maximum((peaks["end"] - peaks["start"]).to_numpy() // 2, MOTIF_REACH).clip(max=5 * MOTIF_REACH)
    found = apart <= reach
    anchors = summits.assign(
        position=np.where(found, motifs["position"].to_numpy()[index], summits["position"] // 50 * 50),
        strand=motifs["strand"].to_numpy()[index] * found,
        motif=motifs["motif"].to_numpy()[index] * found,
    )
    anchors = anchors.sort_values(["signal", "position"], ascending=False).drop_duplicates("position")
    anchors["strength"] = strength_by_rank(anchors.pop("signal").to_numpy(), "CTCF")
    return anchors[anchors["strength"] > 0].sort_values("position", ignore_index=True)
