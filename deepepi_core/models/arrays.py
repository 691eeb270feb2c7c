"""Named arrays on disk, free of pickles."""

from pathlib import Path
from typing import Any

import numpy as np

from deepepi_core.atomic import atomic_path


def save_arrays(path: Path, arrays: dict[str, Any]) -> None:
    with atomic_path(path) as scratch:
        np.savez_compressed(scratch, **arrays)


def load_arrays(path: Path) -> dict[str, np.ndarray]:
    with np.load(path, allow_pickle=False) as arrays:
        return dict(arrays)
