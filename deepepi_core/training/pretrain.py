"""Pre-training the convolution filters to tell which ENCODE peaks a window lies under."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from deepepi_core.cell_lines import CELL_LINES
from deepepi_core.chromatin.tracks import sorted_summits
from deepepi_core.data import targetfinder
from deepepi_core.genome.chromosomes import LENGTHS, off_axis
from deepepi_core.genome.dna import encode
from deepepi_core.genome.genome import Genome
from deepepi_core.models.deepepi.backend import keras, tf
from deepepi_core.models.deepepi.settings import NetworkSettings
from deepepi_core.progress import log
from deepepi_core.training.checkpoints import resumable_epochs
from deepepi_core.training.splits import TRAINING_CHROMOSOMES

WINDOW = 200
MOST_WINDOWS = 300_000
BATCH = 128
ACTIVE_BINS = 0.015


def peak_windows(genome: Genome, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Fully known windows about the peaks of the training chromosomes: (windows, WINDOW), labels (windows, files)."""
    summits = []
    for line in CELL_LINES:
        for target in targetfinder.peak_files(line):
            if not target.startswith("H3K"):  # histone peaks are too wide to place a motif
                peaks = targetfinder.peaks(line, target)
                summits.append(sorted_summits(peaks[peaks["chrom"].isin(TRAINING_CHROMOSOMES)]))
    pooled = pd.Series(np.concatenate(summits))
    middles = pooled.groupby(pooled // WINDOW).median().to_numpy(dtype=np.int64)
    chroms, starts = off_axis(middles)
    starts = starts - WINDOW // 2
    sequences = [
        genome.read(chrom, start, start + WINDOW)[0] if 0 <= start <= LENGTHS["hg19"][chrom] - WINDOW else ""
        for chrom, start in zip(chroms.tolist(), starts.tolist(), strict=True)
    ]
    known = np.flatnonzero([bool(sequence) and "N" not in sequence for sequence in sequences])
    edges = middles[known] + np.array([[-WINDOW // 2], [WINDOW // 2]])
    labels = np.column_stack([np.diff(np.searchsorted(file, edges), axis=0)[0] > 0 for file in summits])
    # Windows under several peaks teach the most, so they are the last to be left out.
    kept = np.argsort(-labels.sum(axis=1) - 2 * np.random.default_rng(seed).random(len(known)))[:MOST_WINDOWS]
    return encode("".join(sequences[row] for row in known[kept])).reshape(-1, WINDOW), labels[kept]


def _both_strands(kernel: Any) -> Any:
    """Each filter followed by its reverse complement, so that a tower which reads one strand finds sites on both."""
    return tf.reshape(tf.stack([kernel, tf.reverse(kernel, (0, 1))], axis=3), (kernel.shape[0], 4, -1))


def _tower_weights(kernel: np.ndarray, windows: np.ndarray, pool: int) -> dict[str, np.ndarray]:
    # Centring the kernel over the bases makes plain one-hot input equal to the centred input that it learned from.
    kernel = kernel - kernel.mean(axis=1, keepdims=True)
    sample = tf.one_hot(windows[:: max(len(windows) // 4000, 1)], 4)
    bins = tf.nn.max_pool1d(tf.nn.conv1d(sample, kernel, 1, "VALID"), pool, pool, "VALID").numpy()
    # Only real sites pass ReLU, since the background of weak matches drowns them.
    bias = -np.quantile(bins, 1 - ACTIVE_BINS, axis=(0, 1))
    # With no positional encoding, the last two filters tell the transformer which element a bin is from.
    kernel = np.pad(kernel, [(0, 0), (0, 0), (0, 2)])
    biases = {"enhancer.bias": np.append(bias, [1, -1]), "promoter.bias": np.append(bias, [-1, 1])}
    return {"enhancer.kernel": kernel, "promoter.kernel": kernel} | biases


def pretrain_filters(
    windows: np.ndarray, labels: np.ndarray, settings: NetworkSettings, epochs: int, seed: int, checkpoint: Path
) -> dict[str, np.ndarray]:
    """Both towers' `ELEMENT.kernel` (width, 4, filters) and `ELEMENT.bias`, for one-hot input."""
    log.info("Pre-training the filters on %d windows and %d peak files", *labels.shape)
    keras.utils.set_random_seed(seed)
    width, motifs = settings.filter_width, settings.filters // 2 - 1
    kernel = keras.Variable(keras.random.normal((width, 4, motifs), stddev=0.01))
    bias = keras.Variable(np.zeros(motifs, dtype=np.float32))
    prior = np.clip(labels.mean(axis=0), 1e-4, 0.5)
    readout = keras.layers.Dense(labels.shape[1])
    readout.build((None, motifs))
    readout.bias.assign(np.log(prior / (1 - prior)))
    weights = [kernel, bias, *readout.weights]
    steps = -(-len(windows) // BATCH)
    optimizer = keras.optimizers.Adam(keras.optimizers.schedules.CosineDecay(5e-3, epochs * steps, alpha=0.05))
    optimizer.build(weights)

    @tf.function(reduce_retracing=True)
    def step(codes: Any, truth: Any) -> None:
        centred = tf.one_hot(codes, 4) - 0.25
        with tf.GradientTape() as tape:
            responses = tf.nn.conv1d(centred, _both_strands(kernel), 1, "VALID")
            strongest = tf.reduce_max(tf.reshape(tf.reduce_max(responses, axis=1), (-1, motifs, 2)), axis=2)
            logits = readout(tf.nn.relu(strongest + bias))
            loss = tf.reduce_mean(tf.nn.sigmoid_cross_entropy_with_logits(truth, logits))
            loss += 2e-6 * tf.reduce_sum(tf.abs(kernel))
        optimizer.apply(tape.gradient(loss, weights), weights)

    for epoch in resumable_epochs(checkpoint, epochs, [*weights, *optimizer.variables]):
        random = np.random.default_rng([seed, epoch])
        for rows in tqdm(np.array_split(random.permutation(len(windows)), steps), f"filters {epoch + 1}/{epochs}"):
            step(windows[rows], labels[rows].astype(np.float32))
    return _tower_weights(_both_strands(kernel).numpy(), windows, settings.pool)
