"""The attention between one pair's bins."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from deepepi_core.errors import DeepEPIError
from deepepi_core.interpret.support import TF_PAIR
from deepepi_core.models.deepepi.model import DeepEpiModel

DIRECTIONS = ("enhancer to promoter", "promoter to enhancer", "both")


@dataclass(frozen=True)
class Attention:
    weights: np.ndarray
    """(heads, from bin, to bin), the enhancer's bins first. Each row adds up to 1."""
    pooling: np.ndarray
    """(bins,): each bin's share in the final decision."""
    enhancer_bins: int

    def between(self, direction: str = "both", head: int | None = None) -> np.ndarray:
        """(enhancer bins, promoter bins), for one head or the mean of all."""
        weights = self.weights.mean(axis=0) if head is None else self.weights[head]
        split = self.enhancer_bins
        forward, backward = weights[:split, split:], weights[split:, :split].T
        return (forward, backward, (forward + backward) / 2)[DIRECTIONS.index(direction)]

    def pooling_of(self, element: str) -> np.ndarray:
        return np.split(self.pooling, [self.enhancer_bins])[element == "promoter"]


def attention_of(model: DeepEpiModel, table: np.ndarray, spans: np.ndarray) -> Attention:
    """From a table of bins and one pair's spans in it."""
    if not model.settings.transformer:
        raise DeepEPIError("This network has no transformer block, and so no attention.")
    outputs = model.runner.outputs(table, spans)
    count = int(spans[:, 1].sum())
    return Attention(outputs["attention"], outputs.get("pooling", np.full(count, 1 / count)), int(spans[0, 1]))


def pair_attention(model: DeepEpiModel, enhancer: str, promoter: str) -> Attention:
    table, spans = model.runner.pair_bins([enhancer], [promoter])
    return attention_of(model, table, spans[0])


def credited_cells(between: np.ndarray, enhancer_sites: pd.DataFrame, promoter_sites: pd.DataFrame) -> pd.DataFrame:
    """For each TF pair with sites in one pair of elements: its strongest cell's `attention` and `rank` (from 1).

    Attention is in multiples of the mean cell's, so that pairs of different sizes compare.
    """
    ranks = (-between).ravel().argsort(kind="stable").argsort().reshape(between.shape) + 1
    first, second = np.indices((len(enhancer_sites), len(promoter_sites))).reshape(2, -1)
    cell = enhancer_sites["bin"].to_numpy()[first], promoter_sites["bin"].to_numpy()[second]
    cells = pd.DataFrame(
        {
            "enhancer_tf": enhancer_sites["tf"].array.take(first),
            "promoter_tf": promoter_sites["tf"].array.take(second),
            "attention": between[cell] / between.mean(),
            "rank": ranks[cell],
            "share_of_best": between[cell] / between.max(),
        }
    )
    return cells.sort_values("rank", kind="stable").drop_duplicates(TF_PAIR, ignore_index=True)
