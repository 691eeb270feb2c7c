"""What a variant does to the links that it falls in."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from deepepi_core.analysis.alleles import motif_changes, place_variants, with_allele
from deepepi_core.analysis.links import for_output, ranked
from deepepi_core.analysis.locate import add_note
from deepepi_core.analysis.predict import open_models
from deepepi_core.chromatin.calls import PROMOTER_ZONE
from deepepi_core.chromatin.edits import edit_ctcf
from deepepi_core.chromatin.elements import (
    ENHANCER_LENGTH,
    PROMOTER_LENGTH,
    enhancer_intervals,
    pair_up,
    promoter_intervals,
)
from deepepi_core.chromatin.tracks import nearest
from deepepi_core.genome.chromosomes import on_axis
from deepepi_core.genome.elements import read_elements
from deepepi_core.genome.intervals import ELEMENTS, INTERVAL, PAIR, distances, pairs_within, resized
from deepepi_core.models.catalog import open_model
from deepepi_core.models.contact.reach import FARTHEST
from deepepi_core.models.interface import Context, Model, SequenceModel

DEFAULT_LINKS = 10
UNCALLED = "it lies in no called enhancer or promoter, so a window about it stands in"
VALIDATION = (
    "Checked against experiments: the links, with Hi-C loops, and the motifs, with ChIP-seq. Not checked: any change "
    "in a score, whether from a variant, from mutagenesis or from editing a CTCF site. Treat those as hypotheses."
)
_VARIANTS_AT_ONCE = 200
_ANCHOR_REACH = 30


def _candidate_links(placed: pd.DataFrame, context: Context) -> pd.DataFrame:
    """The pairs with an end that holds each `variant`; that end is its `element`."""
    chromatin = context.chromatin
    enhancers, promoters = (
        enhancer_intervals(chromatin.enhancers),
        promoter_intervals(chromatin.promoters["gene"], chromatin),
    )
    holders = []
    for called, length in ((enhancers, ENHANCER_LENGTH), (promoters, PROMOTER_LENGTH)):
        variants, rows = pairs_within(resized(placed, 1), called, length // 2 - 1)
        holders.append(called.iloc[rows].assign(variant=placed.index[variants], called=True))
    elsewhere = placed.drop(index=pd.concat(holders)["variant"])
    windows = resized(elsewhere[INTERVAL], ENHANCER_LENGTH).assign(variant=elsewhere.index, called=False)
    pairs = pd.concat(
        [
            pair_up(pd.concat([holders[0], windows]), promoters, FARTHEST).assign(element="enhancer"),
            pair_up(enhancers, holders[1], FARTHEST).assign(element="promoter"),
        ]
    )
    return pairs[distances(pairs) > PROMOTER_ZONE].reset_index(drop=True)


def _sequence_changes(
    links: pd.DataFrame, placed: pd.DataFrame, model: SequenceModel, context: Context
) -> pd.DataFrame:
    before = model.score(links[PAIR], context)
    scored = links[before["score"].notna()]
    sequences = {}
    for element in ELEMENTS:
        read = read_elements(scored[PAIR], element, model.reading, context.genome)
        sequences[f"{element}_sequence"] = [
            with_allele(sequence, start, placed.loc[variant]) if holder == element else sequence
            for sequence, start, variant, holder in zip(
                read["sequence"], read["start"], scored["variant"], scored["element"], strict=True
            )
        ]
    after = model.score(pd.DataFrame(sequences, index=scored.index, dtype="str"), context)
    return before.assign(change=after["score"] - before["score"])


def _contact_changes(links: pd.DataFrame, placed: pd.DataFrame, model: Model, context: Context) -> pd.DataFrame:
    """The model reads no sequence. A broken motif at a bound CTCF site moves it as if the site were deleted."""
    before = model.score(links[PAIR], context)[["score", "note"]]
    change = before["score"] * 0
    anchors = context.chromatin.anchors["position"].to_numpy()
    index, apart = nearest(anchors, on_axis(placed["chrom"], placed["start"]))
    broken = placed["motifs_broken"].str.contains(r"\bCTCFL?\b").to_numpy() & (apart <= _ANCHOR_REACH)
    for variant, anchor in zip(placed.index[broken], anchors[index[broken]], strict=True):
        rows = links["variant"] == variant
        edited = context.with_chromatin(edit_ctcf(context.chromatin, {anchor: "delete"}))
        change[rows] = model.score(links.loc[rows, PAIR], edited)["score"] - before["score"][rows]
    return before.assign(change=change)


def _effects(
    variants: pd.DataFrame, models: list[Model], ranker: Model, context: Context, most_links: int
) -> pd.DataFrame:
    placed = place_variants(variants, context)
    usable = placed[placed["note"] == ""]
    usable = usable.join(motif_changes(usable, models, context))
    candidates = _candidate_links(usable, context)
    links = ranked(candidates, ranker, context).join(candidates[["variant", "element", "called"]])
    # Near links come first in the ranking, and must not crowd out all the scored ones.
    links = links[links.groupby(["variant", links["contact_score"].isna()]).cumcount() < most_links].reset_index(
        drop=True
    )
    effects = links[["variant", "element", *PAIR, "gene"]].assign(note=np.where(links["called"], "", UNCALLED))
    effects["note"] = effects["note"].astype("str")
    for model in models:
        if isinstance(model, SequenceModel):
            found = _sequence_changes(links, usable, model, context)
        else:
            found = _contact_changes(links, usable, model, context)
        reasons = found.pop("note")
        effects["note"] = add_note(effects["note"], (f"{model.name}: " + reasons).where(reasons != "", ""))
        effects = effects.join(found.add_prefix(f"{model.name}_"))
    effects = for_output(effects, context.assembly).set_index("variant")
    result = variants.join(usable[["motifs_broken", "motifs_created"]]).join(effects)
    unlinked = placed["note"].replace("", "no candidate link within 2 Mb").reindex(result.index)
    result["note"] = result["note"].where(result["element"].notna(), unlinked.to_numpy())
    text = ["motifs_broken", "motifs_created", "element", "gene"]
    result[text] = result[text].astype("str").fillna("")
    result = result.assign(cell_line=context.label, assembly=context.assembly)
    return result[[*result.columns.drop("note"), "note"]].reset_index(drop=True)


def variant_effects(
    variants: pd.DataFrame, names: Sequence[str | Path], context: Context, most_links: int = DEFAULT_LINKS
) -> Iterator[pd.DataFrame]:
    """A row for each variant and each of its best links, or a single row with the reason why it has none."""
    models = open_models(names, context)
    ranker = next((model for model in models if model.name == "contact"), None) or open_model("contact", "")
    for first in range(0, len(variants), _VARIANTS_AT_ONCE):
        yield _effects(variants.iloc[first : first + _VARIANTS_AT_ONCE], models, ranker, context, most_links)
