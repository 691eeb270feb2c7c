"""Matching motifs against a database with Tomtom."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from deepepi_core.interpret.sites import information

MOST_E_VALUE = 0.07
MOST_P_VALUE = 1e-4
_LEAST_TOTAL_BITS = 2.0


def compare(queries: Sequence[np.ndarray], targets: Sequence[np.ndarray]) -> pd.DataFrame:
    """`query`, `target`, `p_value`, `e_value`, `offset` and `strand` for every pair of matrices (width, 4).

    Flat queries, on which memelite gives nonsense, are left out.
    """
    from memelite import tomtom

    numbers = np.flatnonzero([information(matrix).sum() >= _LEAST_TOTAL_BITS for matrix in queries])
    p_values = offsets = strands = np.empty(0)
    if len(numbers):
        p_values, _, offsets, _, strands = tomtom([queries[n].T for n in numbers.tolist()], [m.T for m in targets])
    return pd.DataFrame(
        {
            "query": np.repeat(numbers, len(targets)),
            "target": np.tile(np.arange(len(targets)), len(numbers)),
            "p_value": p_values.ravel(),
            "e_value": p_values.ravel() * len(targets),
            "offset": offsets.ravel().astype(int),
            "strand": np.where(strands.ravel() == 1, "-", "+"),
        }
    )


def significant(matches: pd.DataFrame) -> pd.DataFrame:
    return matches[(matches["e_value"] < MOST_E_VALUE) & (matches["p_value"] < MOST_P_VALUE)]
