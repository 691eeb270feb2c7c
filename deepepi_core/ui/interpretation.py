"""The motif and TF-pair tables of whichever network is in use."""

import streamlit as st

from deepepi_core.interpret.lookup import interpretation_of, stored_interpretation
from deepepi_core.interpret.results import Interpretation
from deepepi_core.models.interface import Context
from deepepi_core.ui.sidebar import model_of


def current_interpretation() -> Interpretation:
    """For the user's own network, the page waits until they ask for the computation."""
    line = st.session_state["cell_line"]
    model = model_of("dna2vec") if "dna2vec" in st.session_state["own models"] else model_of("deepepi")
    if stored := stored_interpretation(model, line):
        return stored
    st.info("Your model's motifs have not been found yet. That takes a few minutes, once, and needs hg19 and HOCOMOCO.")
    if not st.button("Find its motifs and TF pairs", type="primary"):
        st.stop()
    with st.spinner("Finding motifs"):
        interpretation_of(model, Context(line))
    st.rerun()
