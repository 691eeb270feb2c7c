import streamlit as st

from deepepi_core.ui.shell import begin

begin("Variants", "The links that a variant falls in, the motifs that it breaks or creates, and how the scores change.")

import pandas as pd

from deepepi_core import limits
from deepepi_core.analysis.example import EXAMPLE_VARIANTS
from deepepi_core.analysis.variants import VALIDATION, variant_effects
from deepepi_core.inputs.variants import read_variants
from deepepi_core.models.catalog import DEFAULT_MODELS, TITLES
from deepepi_core.ui.links import link_table
from deepepi_core.ui.sidebar import current_context, model_of
from deepepi_core.ui.widgets import KEPT, download_offer, remembered, table_downloads, text_or_file

context = current_context()
left, right = st.columns([2, 1])
with left:
    help_text = f"One a line, like the example, or a VCF; up to {limits.APP_VARIANTS}. They never leave this machine."
    source = text_or_file(
        f"Variants ({context.assembly})", f"variants {context.assembly}", EXAMPLE_VARIANTS[context.assembly], help_text
    )
with right:
    kinds = st.multiselect(
        "Models", list(TITLES), DEFAULT_MODELS, format_func=TITLES.__getitem__, key="variant models", **KEPT
    )
    st.caption(VALIDATION)
if source is None:
    st.info("Type a variant, or upload a VCF.")
    st.stop()

models = [model_of(kind) for kind in kinds]
variants = read_variants(source, context.assembly, limits.APP_VARIANTS)
with st.spinner("Scoring both alleles"):
    inputs = source, models, context, context.genome.names
    effects = remembered(
        "variants", inputs, lambda: pd.concat(variant_effects(variants, models, context), ignore_index=True)
    )
effects = effects.assign(
    variant=effects["chrom"] + ":" + effects["pos"].astype(str) + " " + effects["ref"] + ">" + effects["alt"]
)

st.subheader("Motifs", anchor=False)
overview = effects.drop_duplicates("variant")
overview = overview.assign(note=overview["note"].where(overview["element"] == "", ""))
columns = {
    "variant": "Variant",
    "element": "Lies in",
    "motifs_broken": "Breaks",
    "motifs_created": "Creates",
    "note": "Not scored because",
}
st.dataframe(overview[list(columns)].rename(columns=columns), hide_index=True)
if effects["note"].str.contains("no sequence").any():
    download_offer("hg19")

linked = effects[effects["element"] != ""]
if len(linked):
    st.subheader("Links", anchor=False)
    link_table(linked, "variant links", {"variant": "Variant"})
table_downloads(effects.drop(columns="variant"), "variant-effects")
