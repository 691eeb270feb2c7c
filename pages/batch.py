import streamlit as st

from deepepi_core.ui.shell import begin

begin("Batch", "Score a whole list. Your own columns and your row order are kept.")

from deepepi_core.cell_lines import CELL_LINES
from deepepi_core.models.catalog import DEFAULT_MODELS, TITLES
from deepepi_core.ui.batch import batch_input, batch_result, run_batch
from deepepi_core.ui.sidebar import current_context, model_of
from deepepi_core.ui.widgets import KEPT, shown_errors

context = current_context(ask_ucsc=True)
with shown_errors():  # an earlier result stays on the page
    pairs = batch_input(context)
    left, right = st.columns(2)
    kinds = left.multiselect(
        "Models", list(TITLES), DEFAULT_MODELS, format_func=TITLES.__getitem__, key="batch models", **KEPT
    )
    lines = right.multiselect(
        "Cell lines", CELL_LINES, key="batch lines", placeholder=f"{context.cell_line}, as in the sidebar", **KEPT
    )
    if pairs is not None:
        run_batch(pairs, [model_of(kind) for kind in kinds], lines or [context.cell_line], context)

if "batch result" in st.session_state:
    batch_result(st.session_state["batch result"])
