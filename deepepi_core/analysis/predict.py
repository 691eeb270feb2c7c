"""Scoring a table of pairs."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pandas as pd

from deepepi_core.analysis.locate import Located, add_note, locate, with_gaps
from deepepi_core.errors import DeepEPIError
from deepepi_core.genome.intervals import PAIR, distances
from deepepi_core.inputs.pairs import PAIR_COLUMNS
from deepepi_core.models.catalog import open_model
from deepepi_core.models.interface import Context, Model

SEQUENCES = ["enhancer_sequence", "promoter_sequence"]


def open_models(names: Sequence[str | Path], context: Context) -> list[Model]:
    models = [open_model(name, context.cell_line) for name in dict.fromkeys(names)]
    if not models:
        raise DeepEPIError("Choose at least one model.")
    if len({model.name for model in models}) < len(models):
        raise DeepEPIError("Two of the models are of one kind, and would share a column. Run them one at a time.")
    return models


def add_scores(result: pd.DataFrame, usable: pd.DataFrame, models: Sequence[Model], context: Context) -> pd.DataFrame:
    """Append each model's columns for the `usable` rows, and then `note`."""
    notes = result["note"]
    result = result.drop(columns="note")
    for model in models:
        scored = model.score(usable, context).reindex(result.index)
        reasons = scored.pop("note").astype("str").fillna("")
        notes = add_note(notes, (f"{model.name}: " + reasons).where(reasons != "", ""))
        result = result.join(scored.add_prefix(f"{model.name}_"))
    return result.assign(note=notes)


def score_located(located: Located, models: Sequence[Model], context: Context) -> pd.DataFrame:
    shown = with_gaps(located.shown)
    result = shown[[*PAIR, "gene", "note"]].assign(
        distance=distances(shown), cell_line=context.label, assembly=context.assembly
    )
    extra = shown.drop(columns=[*PAIR_COLUMNS, "input_assembly"], errors="ignore")
    return add_scores(result, located.hg19[located.usable], models, context).join(extra)


def score_pairs(pairs: pd.DataFrame, names: Sequence[str | Path], context: Context) -> pd.DataFrame:
    """One row of results for each row of pairs, or of sequences, in order."""
    models = open_models(names, context)
    if SEQUENCES[0] in pairs:
        result = pairs.drop(columns=SEQUENCES).assign(cell_line=context.label, note="")
        return add_scores(result, pairs[SEQUENCES], models, context)
    return score_located(locate(pairs, context), models, context)


def score_chunks(
    chunks: Iterable[pd.DataFrame], names: Sequence[str | Path], contexts: Sequence[Context]
) -> Iterator[pd.DataFrame]:
    """With several contexts, each input row gives one row for each, side by side."""
    for pairs in chunks:
        results = [score_pairs(pairs.reset_index(drop=True), names, context) for context in contexts]
        yield pd.concat(results).sort_index(kind="stable").reset_index(drop=True)
