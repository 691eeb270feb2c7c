"""Quick questions to a sorted list of weighted positions."""

import numpy as np
import pandas as pd

from deepepi_core.genome.chromosomes import on_axis


def sorted_summits(peaks: pd.DataFrame) -> np.ndarray:
    return np.sort(on_axis(peaks["chrom"], peaks["summit"]))


def nearest(sorted_positions: np.ndarray, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The index of, and the distance to, the nearest of `sorted_positions`, which must not be empty."""
    right = np.searchsorted(sorted_positions, positions).clip(max=len(sorted_positions) - 1)
    left = (right - 1).clip(min=0)
    index = np.where(positions - sorted_positions[left] <= sorted_positions[right] - positions, left, right)
    return index, np.abs(sorted_positions[index] - positions)


def strength_near(track: pd.DataFrame, positions: np.ndarray, reach: int) -> np.ndarray:
    """The strength of the track's nearest point, or 0 if that is over `reach` away."""
    index, apart = nearest(track["position"].to_numpy(), positions)
    return track["strength"].to_numpy()[index] * (apart <= reach)


class RunningSum:
    """Sums of weights between positions.

    They are kept as whole millionths, so a sum does not depend on rounding in the rest of the genome.
    """

    def __init__(self, positions: np.ndarray, weights: np.ndarray) -> None:
        self.positions = positions
        self._totals = np.concatenate([[0], np.cumsum(np.round(weights * 1e6).astype(np.int64))])

    def upto(self, positions: np.ndarray) -> np.ndarray:
        return self._totals[np.searchsorted(self.positions, positions)]

    def between(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.abs(self.upto(second) - self.upto(first)) / 1e6
