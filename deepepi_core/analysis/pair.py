"""One pair in detail. Each part is worked out when it is first asked for, so a page can draw the quick ones first."""

from functools import cached_property
from pathlib import Path

import pandas as pd

from deepepi_core.analysis.explanation import Element, Explanation, elements_read
from deepepi_core.analysis.locate import locate
from deepepi_core.analysis.predict import SEQUENCES, score_pairs
from deepepi_core.errors import DeepEPIError
from deepepi_core.genome.intervals import ELEMENTS, columns_of, distances
from deepepi_core.genome.sources import ExampleLocus
from deepepi_core.inputs.coordinates import match_region, parse_region
from deepepi_core.inputs.pairs import pairs_from_frame
from deepepi_core.models.catalog import open_model
from deepepi_core.models.contact.model import ContactModel
from deepepi_core.models.deepepi.model import DeepEpiModel
from deepepi_core.models.interface import Context, SequenceModel


def typed_pair(enhancer: str, promoter: str) -> pd.DataFrame:
    """From a region, and a region or a gene."""
    if not enhancer.strip() or not promoter.strip():
        raise DeepEPIError("Give an enhancer and a promoter.")
    row: dict[str, object] = dict(
        zip(("enhancer_chrom", "enhancer_start", "enhancer_end"), parse_region(enhancer), strict=True)
    )
    if ":" in promoter or match_region(promoter.strip()):
        row |= dict(zip(("promoter_chrom", "promoter_start", "promoter_end"), parse_region(promoter), strict=True))
    else:
        row["gene"] = promoter
    return pairs_from_frame(pd.DataFrame([row]))


class PairStudy:
    def __init__(self, pair: pd.DataFrame, contact: str | Path, sequence: str | Path, context: Context) -> None:
        self.given, self.context, self._names = pair, context, (sequence, contact)
        contact_model, sequence_model = (open_model(name, context.cell_line) for name in (contact, sequence))
        assert isinstance(contact_model, ContactModel) and isinstance(sequence_model, SequenceModel)
        self.contact_model, self.sequence_model = contact_model, sequence_model
        if SEQUENCES[0] in pair:
            self.pair, self.chrom, self.is_outside_example = pair[SEQUENCES], "", False
            self.summary = f"Your two sequences, scored as {context.cell_line}."
            return
        located = locate(pair, context)
        shown = located.shown.iloc[0]
        if not located.usable.iloc[0]:
            raise DeepEPIError(
                f"This pair cannot be scored: {shown.note.rstrip('?')}{'?' if '?' in shown.note else '.'}"
            )
        self.pair, self.chrom = located.hg19, located.hg19["promoter_chrom"].iloc[0]
        self.is_outside_example = not all(ExampleLocus().fetch(*self.pair[columns_of(end)].iloc[0]) for end in ELEMENTS)
        apart = distances(located.shown).iloc[0]
        facts = [
            f"Promoter of {shown.gene}" * bool(shown.gene),
            "on two chromosomes" if pd.isna(apart) else f"{apart:,} bp apart",
            context.label,
            context.assembly,
            shown.note,
        ]
        self.summary = " · ".join(filter(None, facts))

    @cached_property
    def contact(self) -> pd.Series:
        """`score` and `note`."""
        return self.contact_model.score(self.pair, self.context).iloc[0]

    @cached_property
    def contributions(self) -> pd.DataFrame | None:
        return None if self.contact.note else self.contact_model.contributions(self.pair, self.context.chromatin)

    @cached_property
    def sequence(self) -> pd.Series:
        return self.sequence_model.score(self.pair, self.context).iloc[0]

    @cached_property
    def elements(self) -> dict[str, Element]:
        """Empty if the sequence model gave no score."""
        return {} if self.sequence.note else elements_read(self.pair, self.sequence_model, self.context)

    @cached_property
    def explanation(self) -> Explanation | None:
        model = self.sequence_model
        if self.elements and isinstance(model, DeepEpiModel) and model.settings.transformer:
            return Explanation(model, self.elements, self.context.cell_line)
        return None

    @cached_property
    def result(self) -> pd.DataFrame:
        """The row that `deepepi predict` writes."""
        return score_pairs(self.given, self._names, self.context)
