"""The fast path through a network: each distinct element once, and pairs batched by their number of bins."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from deepepi_core.genome.intervals import ELEMENTS
from deepepi_core.models.deepepi.backend import tf
from deepepi_core.models.deepepi.network import Network
from deepepi_core.models.deepepi.packing import merge_blank_bins, pack_elements, pack_pairs

ROWS_PER_BATCH = 32
CELLS_PER_BATCH = 300_000
PAIRS_PER_ROUND = 2000
_WORKERS = ThreadPoolExecutor(min((os.cpu_count() or 1) + 1, 8))


def batches_by_size(bin_counts: np.ndarray) -> Iterator[np.ndarray]:
    order = np.argsort(-bin_counts, kind="stable")
    done = 0
    while done < len(order):
        size = min(max(CELLS_PER_BATCH // int(bin_counts[order[done]]) ** 2, 1), 128)
        yield order[done : done + size]
        done += size


class Runner:
    def __init__(self, network: Network) -> None:
        self.network, self.settings = network, network.settings
        words = [tf.TensorSpec((None, None), tf.int32)]
        bins = [tf.TensorSpec((None, None, self.settings.filters)), tf.TensorSpec((None, None))]
        self._towers = {name: tf.function(partial(network.tower, name), words, autograph=False) for name in ELEMENTS}
        self._activations = {
            name: tf.function(partial(network.activations, name), words, autograph=False) for name in ELEMENTS
        }
        self._logits = tf.function(lambda *inputs: network.head(*inputs)["logit"], bins, autograph=False)
        self._head = tf.function(lambda *inputs: network.head(*inputs), bins, autograph=False)

    def trace(self) -> None:
        """Build the graphs now, which their first calls would otherwise wait for."""
        for function in (*self._towers.values(), *self._activations.values(), self._logits, self._head):
            function.get_concrete_function()

    def bins(self, element: str, sequences: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """A table of bins (bins, filters), and each sequence's span in it (sequences, 2)."""
        numbers, distinct = pd.factorize(np.array(sequences, dtype=object))
        rows, spans = pack_elements(distinct.tolist(), self.settings)
        batches = (rows[first : first + ROWS_PER_BATCH] for first in range(0, len(rows), ROWS_PER_BATCH))
        table = np.concatenate(list(_WORKERS.map(lambda batch: self._towers[element](batch).numpy(), batches)))
        return table.reshape(-1, self.settings.filters), spans[numbers]

    def activations(self, element: str, rows: np.ndarray) -> np.ndarray:
        """Rows of words to each filter's response at each position, end to end: (positions, filters)."""
        return self._activations[element](rows).numpy().reshape(-1, self.settings.filters)

    def pair_bins(self, enhancers: Sequence[str], promoters: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """One table of bins, and each pair's two spans in it (pairs, 2, 2)."""
        (first, first_spans), (second, second_spans) = (
            self.bins("enhancer", enhancers),
            self.bins("promoter", promoters),
        )
        return np.concatenate([first, second]), np.stack(
            [first_spans, second_spans + np.array([len(first), 0])], axis=1
        )

    def logits_of_bins(self, bins: np.ndarray, copies: np.ndarray) -> np.ndarray:
        return self._logits(bins.astype(np.float32, copy=False), copies.astype(np.float32)).numpy()

    def logits(self, table: np.ndarray, spans: np.ndarray) -> np.ndarray:
        result, kept, copies = np.empty(len(spans)), np.arange(len(table)), np.ones(len(table))
        if self.settings.attention_pooling:
            blanks = np.maximum([layer.bias.numpy() for layer in self.network.convolutions.values()], 0)
            kept, copies, spans = merge_blank_bins(table, spans, blanks)

        def run(batch: np.ndarray) -> None:
            rows = pack_pairs(spans[batch], self.settings)
            result[batch] = self.logits_of_bins(table[kept[rows]], copies[rows] * (rows >= 0))

        list(_WORKERS.map(run, batches_by_size(spans[:, :, 1].sum(axis=1))))
        return result

    def scores(self, enhancers: Sequence[str], promoters: Sequence[str]) -> np.ndarray:
        result = np.empty(len(enhancers))
        # Rounds bound the memory; pairs that share a promoter fall in the same one.
        order = np.argsort(pd.factorize(np.array(promoters, dtype=object))[0], kind="stable")
        for first in range(0, len(order), PAIRS_PER_ROUND):
            rows = order[first : first + PAIRS_PER_ROUND]
            result[rows] = self.logits(*self.pair_bins([enhancers[r] for r in rows], [promoters[r] for r in rows]))
        return expit(result)

    def outputs(self, table: np.ndarray, spans: np.ndarray) -> dict[str, Any]:
        """The head's outputs for one pair's spans (2, 2), over its real bins only."""
        rows = pack_pairs(spans[None], self.settings)
        found = {name: value.numpy()[0] for name, value in self._head(table[rows], np.float32(rows >= 0)).items()}
        if "attention" in found and (rows < 0).any():
            found["attention"] = found["attention"][:, rows[0] >= 0][:, :, rows[0] >= 0]
        return found
