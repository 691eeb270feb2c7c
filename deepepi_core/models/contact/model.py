"""The contact model in its folder: trees and a calibration for each fold of chromosomes."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier, Pool

from deepepi_core.chromatin.chromatin import Chromatin
from deepepi_core.chromatin.elements import candidate_pairs
from deepepi_core.genome.chromosomes import on_axis
from deepepi_core.genome.intervals import ELEMENTS, centres, distances, end_of
from deepepi_core.models.card import Card
from deepepi_core.models.contact.features import contact_features
from deepepi_core.models.contact.reach import FARTHEST, NEAREST, TOO_CLOSE
from deepepi_core.models.interface import Context, Model
from deepepi_core.models.trees import load_trees

_ROWS_AT_ONCE = 50_000
_REFERENCE_ENHANCERS = 1500
_TYPICAL_DISTANCE = 200_000


def features_of(pairs: pd.DataFrame, chromatin: Chromatin) -> pd.DataFrame:
    """Only the centres count, so a point, a peak and a window about it are alike."""
    ends = (on_axis(pairs[f"{element}_chrom"], centres(end_of(pairs, element))) for element in ELEMENTS)
    return contact_features(chromatin, next(ends), next(ends))


def log_odds(trees: CatBoostClassifier, features: pd.DataFrame) -> np.ndarray:
    return trees.predict(features, prediction_type="RawFormulaVal")


def calibration_terms(raw: np.ndarray, features: pd.DataFrame) -> np.ndarray:
    """(pairs, 3): the trees' log odds, the log of the distance, and their product.

    The trees learn from negatives that are matched on distance, so the fall of contact with distance is put back here.
    """
    reach = np.log(features["distance: bases"].to_numpy().clip(min=NEAREST) / _TYPICAL_DISTANCE)
    return np.column_stack([raw, reach, raw * reach])


def calibrated(trees: CatBoostClassifier, calibration: dict[str, Any], features: pd.DataFrame) -> np.ndarray:
    terms = calibration_terms(log_odds(trees, features), features)
    return 1 / (1 + np.exp(-(terms @ calibration["slopes"] + calibration["intercept"])))


class ContactModel(Model):
    def __init__(self, card: Card, folder: Path) -> None:
        self.card, self.folder = card, folder
        self.folds = card.settings["folds"]
        self.trees = [load_trees(folder / f"fold-{number}.cbm") for number in range(len(self.folds))]
        self._fold_of = {chrom: number for number, fold in enumerate(self.folds) for chrom in fold["chromosomes"]}

    def probabilities(self, pairs: pd.DataFrame, chromatin: Chromatin) -> np.ndarray:
        """From the fold that never saw each pair's chromosome, whatever the distance."""
        result = np.empty(len(pairs))
        for number, all_rows in pairs.groupby(pairs["enhancer_chrom"].map(self._fold_of)).indices.items():
            fold = self.folds[number]
            for rows in np.array_split(all_rows, -(-len(all_rows) // _ROWS_AT_ONCE)):
                result[rows] = calibrated(self.trees[number], fold, features_of(pairs.iloc[rows], chromatin))
        return result

    def score(self, pairs: pd.DataFrame, context: Context) -> pd.DataFrame:
        if "enhancer_chrom" not in pairs:
            return pd.DataFrame({"score": np.nan, "note": "it needs coordinates, not sequence"}, index=pairs.index)
        apart = distances(pairs).to_numpy(dtype=float, na_value=np.nan)
        reasons = ["", "the ends are on two chromosomes", f"the ends are over {FARTHEST // 10**6} Mb apart", TOO_CLOSE]
        reason = np.select([np.isnan(apart), apart > FARTHEST, apart < NEAREST], [1, 2, 3])
        scores = np.full(len(pairs), np.nan)
        scores[reason == 0] = self.probabilities(pairs[reason == 0], context.chromatin)
        result = pd.DataFrame({"score": scores, "note": pd.array(reasons, dtype="str")[reason]}, index=pairs.index)
        if context.is_new_type:
            result["percentile"] = self.percentiles(scores, context.chromatin)
        return result

    def percentiles(self, scores: np.ndarray, chromatin: Chromatin) -> np.ndarray:
        """Where scores stand among the cell type's own candidate pairs."""
        reference = _reference_scores(self, chromatin)
        return np.where(np.isnan(scores), np.nan, np.searchsorted(reference, scores) / max(len(reference), 1) * 100)

    def contributions(self, pair: pd.DataFrame, chromatin: Chromatin) -> pd.DataFrame:
        """How far each `group` of features moved one pair's `log_odds` from the training pairs' average."""
        number = self._fold_of[pair["enhancer_chrom"].iloc[0]]
        features = features_of(pair, chromatin)
        shares = self.trees[number].get_feature_importance(
            Pool(features), type="ShapValues", shap_mode="NoPreCalc", shap_calc_type="Approximate"
        )
        groups = features.columns.str.split(":").str[0].str.replace(r"competitors .*", "competitors", regex=True)
        slopes, average = self.folds[number]["slopes"], shares[:, -1]
        _, reach, product = calibration_terms(average, features)[0]
        moved = pd.Series(shares[0, :-1] * (slopes[0] + slopes[2] * reach)).groupby(groups).sum()
        moved["distance"] += slopes[1] * reach + slopes[2] * product
        return moved.rename_axis("group").reset_index(name="log_odds")


@lru_cache(maxsize=8)
def _reference_scores(model: ContactModel, chromatin: Chromatin) -> np.ndarray:
    sample = chromatin.enhancers.iloc[:: max(len(chromatin.enhancers) // _REFERENCE_ENHANCERS, 1)]
    return np.sort(model.probabilities(candidate_pairs(chromatin, sample, NEAREST, FARTHEST), chromatin))
