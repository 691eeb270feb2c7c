"""In-silico mutagenesis: the change in the score for every substitution."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
from scipy.special import expit

from deepepi_core.genome.dna import BASES
from deepepi_core.genome.intervals import ELEMENTS
from deepepi_core.models.deepepi.model import DeepEpiModel
from deepepi_core.models.deepepi.packing import pack_pairs
from deepepi_core.models.deepepi.runner import batches_by_size


def mutagenesis(model: DeepEpiModel, enhancer: str, promoter: str) -> pd.DataFrame:
    """`element`, `offset`, `ref`, `alt` and the score's `change`. Only the bins that a base reaches are recomputed."""
    settings, runner = model.settings, model.runner
    table, spans = runner.pair_bins([enhancer], [promoter])
    rows = pack_pairs(spans, settings)[0]
    bins, before = table[rows], expit(runner.logits(table, spans)[0])
    reach = -(-settings.bin_span // settings.pool)
    results = []
    for element, sequence, (first_row, count) in zip(ELEMENTS, (enhancer, promoter), spans[0], strict=True):
        touched = min(reach, count)
        read = sequence[: (count - 1) * settings.pool + settings.bin_span]
        mutants = [(offset, ref, alt) for offset, ref in enumerate(read) for alt in BASES if alt != ref]
        firsts = np.array([offset // settings.pool - reach + 1 for offset, _, _ in mutants]).clip(0, count - touched)
        length = (touched - 1) * settings.pool + settings.bin_span
        windows = [
            sequence[start:offset] + alt + sequence[offset + 1 : start + length]
            for (offset, _, alt), start in zip(mutants, firsts * settings.pool, strict=True)
        ]
        new_bins, new_spans = runner.bins(element, windows)
        slots = np.flatnonzero(rows == first_row)[0] + firsts[:, None] + np.arange(touched)
        replacements = new_bins[new_spans[:, :1] + np.arange(touched)]

        def rescore(
            batch: np.ndarray, slots: np.ndarray = slots, replacements: np.ndarray = replacements
        ) -> np.ndarray:
            changed = np.repeat(bins[None], len(batch), axis=0)
            changed[np.arange(len(batch))[:, None], slots[batch]] = replacements[batch]
            return runner.logits_of_bins(changed, np.repeat(rows[None] >= 0, len(batch), axis=0))

        with ThreadPoolExecutor(4) as workers:
            logits = np.concatenate(list(workers.map(rescore, batches_by_size(np.full(len(mutants), len(rows))))))
        found = pd.DataFrame(mutants, columns=["offset", "ref", "alt"])
        results.append(found.assign(element=element, change=expit(logits.astype(float)) - before))
    return pd.concat(results, ignore_index=True)[["element", "offset", "ref", "alt", "change"]]
