import streamlit as st

from deepepi_core.ui.shell import begin

begin("Predict", "Do this enhancer and this promoter touch? The scores are of Hi-C contact, which is not regulation.")

from deepepi_core.analysis.explanation import fasta_text
from deepepi_core.analysis.pair import PairStudy
from deepepi_core.genome.genome import may_ask_ucsc
from deepepi_core.models.catalog import TITLES
from deepepi_core.outputs.report import pair_report
from deepepi_core.outputs.tables import table_bytes
from deepepi_core.ui import pair_details
from deepepi_core.ui.pair_input import pair_input
from deepepi_core.ui.pair_scores import contact_card, sequence_card
from deepepi_core.ui.sidebar import current_context, model_of
from deepepi_core.ui.widgets import IN_URL, plain, remembered, save_button

context = current_context(ask_ucsc=True)
pair = pair_input(context)
summary = st.container()
left, right = st.columns(2, border=True)
with right:
    st.markdown("**Sequence** · from DNA :gray-badge[Shows the motifs]")
    kind = st.segmented_control(
        "Sequence model", ["deepepi", "dna2vec", "ep2vec"], default="deepepi", required=True, key="model",
        format_func=lambda name: TITLES[name].split()[-1], label_visibility="collapsed", **IN_URL,
    )  # fmt: skip
models = model_of("contact"), model_of(kind)
study = remembered(
    "pair", (pair.to_json(), models, context, context.genome.names), lambda: PairStudy(pair, *models, context)
)
summary.markdown(plain(study.summary))
if may_ask_ucsc(context.genome) and study.is_outside_example:
    summary.caption(
        "With no hg19 on this machine, these coordinates are sent to UCSC for their sequence. The Data page can turn "
        "that off."
    )

with left:
    contact_card(study.contact, study.contributions, study.contact_model, context)
with right, st.spinner("Starting the network"):
    sequence_card(study.sequence, study.elements, study.chrom, study.sequence_model, context)

with st.container(horizontal=True):
    save_button("Report (HTML)", lambda: pair_report(study), "deepepi-report.html")
    save_button("Scores", lambda: table_bytes(study.result), "scores.tsv")
    if study.elements:
        save_button("Sequences", lambda: fasta_text(study.elements), "sequences.fa")

if study.explanation:
    views = {
        "Attention": pair_details.attention_view,
        "TF pairs": pair_details.tf_pairs_view,
        "Mutagenesis": pair_details.mutagenesis_view,
    }
    for tab, view in zip(st.tabs(list(views), key="detail", on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with tab:
                view(study.explanation)
elif study.elements and kind == "ep2vec":
    pair_details.kmer_attention_view(study.sequence_model, study.elements)
