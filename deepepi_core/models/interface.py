"""What every model offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from deepepi_core.cell_lines import CELL_LINES
from deepepi_core.chromatin.chromatin import Chromatin, bundled_chromatin
from deepepi_core.errors import DeepEPIError
from deepepi_core.genome.elements import Reading, read_elements
from deepepi_core.genome.genome import Genome, open_genome
from deepepi_core.genome.intervals import ELEMENTS
from deepepi_core.models.card import Card


@dataclass(frozen=True)
class Context:
    """Everything that a score depends on besides the pair and the model."""

    cell_line: str
    """Empty where only the user's own peaks or model are in use."""
    assembly: str = "hg19"
    """Of the coordinates that go in and come out."""
    own_chromatin: Chromatin | None = None
    genome_path: str | Path | None = None
    ask_ucsc: bool = False

    @property
    def is_bundled_line(self) -> bool:
        return self.cell_line in CELL_LINES

    @property
    def chromatin(self) -> Chromatin:
        if self.own_chromatin is None and not self.is_bundled_line:
            raise DeepEPIError("Choose a cell line, or give your own cell type's peaks.")
        return self.own_chromatin or bundled_chromatin(self.cell_line)

    @property
    def label(self) -> str:
        """What results call the cell type."""
        if self.own_chromatin is None or self.own_chromatin.bundled:
            return self.cell_line
        return (
            f"{self.own_chromatin.name} (sequence as {self.cell_line})" if self.cell_line else self.own_chromatin.name
        )

    @property
    def is_new_type(self) -> bool:
        return self.own_chromatin is not None and not self.own_chromatin.bundled

    def with_chromatin(self, chromatin: Chromatin) -> "Context":
        return replace(self, own_chromatin=chromatin)

    @cached_property
    def genome(self) -> Genome:
        return open_genome(self.genome_path, self.ask_ucsc)


class Model(ABC):
    card: Card
    folder: Path

    @property
    def name(self) -> str:
        return self.card.model

    @abstractmethod
    def score(self, pairs: pd.DataFrame, context: Context) -> pd.DataFrame:
        """`score` and `note` (the reason for a missing score) for each pair in hg19, and perhaps `percentile`."""


class SequenceModel(Model):
    reading: Reading

    @abstractmethod
    def score_sequences(self, enhancers: list[str], promoters: list[str], cell_line: str) -> np.ndarray: ...

    def score(self, pairs: pd.DataFrame, context: Context) -> pd.DataFrame:
        enhancers, promoters = (read_elements(pairs, element, self.reading, context.genome) for element in ELEMENTS)
        notes = enhancers["problem"].where(enhancers["problem"] != "", promoters["problem"])
        usable = (notes == "").to_numpy()
        scores = np.full(len(pairs), np.nan)
        if usable.any():
            sequences = (table["sequence"][usable].tolist() for table in (enhancers, promoters))
            scores[usable] = self.score_sequences(next(sequences), next(sequences), context.cell_line)
        return pd.DataFrame({"score": scores, "note": notes.astype("str")}, index=pairs.index)
