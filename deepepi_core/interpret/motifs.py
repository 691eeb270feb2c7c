"""A tower's motifs in a set of elements, and their names."""

import numpy as np
import pandas as pd

from deepepi_core.genome.dna import BASES
from deepepi_core.interpret.sites import filter_profiles, find_sites, information, matrix_of
from deepepi_core.interpret.tomtom import MOST_P_VALUE, compare, significant
from deepepi_core.models.deepepi.model import DeepEpiModel

LEAST_SITES = 5
_ASSAYED_WEIGHT = 2
"""On the logarithm of the p-value."""
_MATCH_TEXT = ["tf", "family", "alternatives", "match", "uniprot", "strand"]


def _consensus(matrix: np.ndarray) -> str:
    letters = [BASES[base] for base in matrix.argmax(axis=1)]
    return "".join(
        c if bits >= 0.8 else c.lower() if bits >= 0.15 else "n"
        for c, bits in zip(letters, information(matrix), strict=True)
    )


def _best_matches(
    matrices: list[np.ndarray], own: list[np.ndarray], database: pd.DataFrame, pretrained_on: list[str]
) -> pd.DataFrame:
    """Among a motif's significant matches, the name goes to the one that fits the filter's `own` matrix best.

    Noise then cannot call one filter SP1 in one cell line and SP2 in the next. A TF whose peaks the filters learned
    from goes before a relative that fits only a little better. A match that the filter itself does not fit is
    dropped: it comes from the repeats among its sites.
    """
    targets = database["matrix"].tolist()
    preference = compare(own, targets).set_index(["query", "target"])["p_value"].rename("preference")
    matches = significant(compare(matrices, targets)).join(preference, on=["query", "target"])
    matches = matches.join(database[["id", "tf", "family", "uniprot"]], on="target").rename(columns={"id": "match"})
    matches = matches[matches["preference"] < MOST_P_VALUE]
    # CTCFL, the germline's paralogue, binds CTCF's motif, so it names a filter only if nothing else does.
    weights = np.select([matches["tf"] == "CTCFL", matches["tf"].isin(pretrained_on)], [0, _ASSAYED_WEIGHT], 1)
    matches = matches.assign(preference=matches["preference"] ** weights)
    matches = matches.sort_values(["query", "preference", "p_value"]).drop_duplicates(["query", "tf"])
    others = matches.groupby("query")["tf"].agg(lambda names: ", ".join(names.iloc[1:]))
    best = matches.drop_duplicates("query").set_index("query").assign(alternatives=others).reindex(range(len(matrices)))
    return best[_MATCH_TEXT].astype("str").fillna("").join(best[["p_value", "e_value", "offset"]])


def find_motifs(model: DeepEpiModel, element: str, sequences: list[str], database: pd.DataFrame) -> pd.DataFrame:
    """One row for each filter. A filter with too few sites gets a flat matrix."""
    profiles = filter_profiles(model, element)
    sites = find_sites(model, element, sequences, profiles["threshold"].to_numpy())
    counts = sites.groupby("filter")["sequence"].agg(["size", "nunique"]).reindex(profiles.index, fill_value=0)
    enough = sites[sites["filter"].map(counts["size"]) >= LEAST_SITES]
    matrices = [
        matrix_of(enough[enough["filter"] == row.Index], sequences, row.first, row.width)
        for row in profiles.itertuples()
    ]
    pretrained_on = model.card.training["pretrained_on"].split()
    motifs = _best_matches(matrices, profiles["matrix"].tolist(), database, pretrained_on).assign(
        consensus=[_consensus(matrix) for matrix in matrices],
        sites=counts["size"],
        frequency=counts["nunique"] / len(sequences),
        sites_per_kb=counts["size"] / sum(map(len, sequences)) * 1000,
        matrix=[matrix.round(4).ravel() for matrix in matrices],
    )
    motifs = motifs.join(profiles.drop(columns="matrix")).rename_axis("filter").reset_index()
    motifs.insert(0, "motif_id", [f"{element[0].upper()}{number:03d}" for number in motifs["filter"]])
    motifs.insert(1, "element", element)
    return motifs


def named_sites(model: DeepEpiModel, motifs: pd.DataFrame, sequences: list[str]) -> pd.DataFrame:
    """The sites of one tower's named motifs, trimmed to `start` and `end` within each sequence.

    Where several filters find one TF at one place, the strongest stands for them.
    """
    motifs = motifs.set_index("filter").sort_index()
    sites = find_sites(model, motifs["element"].iloc[0], sequences, motifs["threshold"].to_numpy())
    sites = sites.join(motifs[["motif_id", "tf", "strand", "first", "width", "threshold"]], on="filter").query(
        "tf != ''"
    )
    start = sites["offset"] + sites["first"]
    sites = sites.assign(start=start, end=start + sites["width"]).sort_values(["sequence", "tf", "start"])
    same_place = (sites["start"] < sites["end"].shift()) & sites[["sequence", "tf"]].eq(
        sites[["sequence", "tf"]].shift()
    ).all(axis=1)
    best = sites.loc[(sites["response"] - sites["threshold"]).groupby((~same_place).cumsum()).idxmax()]
    columns = ["sequence", "bin", "start", "end", "tf", "strand", "motif_id", "response"]
    return best[columns].sort_values(["sequence", "start"], ignore_index=True)
