"""Epochs that survive an interruption."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from deepepi_core.models.arrays import load_arrays, save_arrays
from deepepi_core.progress import log


def resumable_epochs(checkpoint: Path, epochs: int, variables: Sequence[Any]) -> Iterator[int]:
    """Yield the epochs still to run, restoring `variables` first and saving them after each epoch."""
    finished = 0
    if checkpoint.exists():
        saved = load_arrays(checkpoint)
        finished = int(saved["finished"])
        for number, variable in enumerate(variables):
            variable.assign(saved[str(number)])
        log.info("%s: resuming after epoch %d", checkpoint.stem, finished)
    for epoch in range(finished, epochs):
        yield epoch
        state = {str(number): variable.numpy() for number, variable in enumerate(variables)}
        save_arrays(checkpoint, state | {"finished": epoch + 1})


def remembered(path: Path, compute: Callable[[], dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
    """The result of a step, which an interrupted run does not repeat."""
    if not path.exists():
        save_arrays(path, compute())
    return load_arrays(path)
