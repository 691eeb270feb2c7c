"""The choices that carry across pages: cell line, assembly, and the user's own peaks or model."""

from pathlib import Path

import streamlit as st

from deepepi_core.analysis.example import EXAMPLE_ENHANCERS
from deepepi_core.cell_lines import CELL_LINES, DESCRIPTIONS
from deepepi_core.chromatin.marks import MARKS
from deepepi_core.data.download import place_of
from deepepi_core.data.registry import CHAIN_LICENCE, DOWNLOADS
from deepepi_core.errors import DeepEPIError
from deepepi_core.genome.chromosomes import ASSEMBLIES
from deepepi_core.inputs.source import uploaded
from deepepi_core.models.card import read_card
from deepepi_core.models.catalog import TITLES, model_folder
from deepepi_core.models.interface import Context
from deepepi_core.ui.widgets import IN_URL, download_offer, plain, remembered

_MARK_LABELS = {"cohesin": "Cohesin (RAD21 or SMC3)", "accessibility": "Accessibility (DNase or ATAC)"}


def _carry_example_over() -> None:
    if st.session_state.get("enhancer") in EXAMPLE_ENHANCERS.values():
        st.session_state["enhancer"] = EXAMPLE_ENHANCERS[st.session_state["assembly"]]


def _chains_missing() -> bool:
    return st.session_state["assembly"] != "hg19" and place_of(DOWNLOADS["chains"]) == "not on disk"


def _own_cell_type() -> None:
    st.caption("Peak files as BED, narrowPeak or broadPeak, in the assembly chosen above. Only CTCF is required.")
    files = {mark: st.file_uploader(_MARK_LABELS.get(mark, mark), key=f"peaks {mark}") for mark in MARKS}
    given = {mark: file for mark, file in files.items() if file}
    st.session_state["chromatin"], st.session_state["peaks problem"] = None, ""
    if given and not _chains_missing():
        from deepepi_core.chromatin.build import read_cell_type

        sources = {mark: uploaded(file.name, file.getvalue()) for mark, file in given.items()}
        inputs = [file.file_id for file in given.values()], st.session_state["assembly"]
        try:
            with st.spinner("Reading the peaks"):
                st.session_state["chromatin"] = remembered("peaks", inputs, lambda: read_cell_type(sources, inputs[1]))
        except DeepEPIError as error:
            st.session_state["peaks problem"] = str(error)
            st.error(plain(str(error)))


def _own_model() -> None:
    folder = st.text_input(
        "Model folder",
        key="model folder",
        help="A folder written by `deepepi train`. It replaces the bundled model of its kind.",
    )
    st.session_state["own models"], st.session_state["model problem"] = {}, ""
    if folder.strip():
        path = Path(folder.strip().strip('"')).expanduser().resolve()
        try:
            kind = read_card(model_folder(path, st.session_state["cell_line"])).model
            st.session_state["own models"] = {kind: path}
            st.caption(f"Your {TITLES.get(kind, 'model')} is in use.")
        except DeepEPIError as error:
            st.session_state["model problem"] = str(error)


def sidebar() -> None:
    # A jump from another page is applied here, before the widgets that it sets exist.
    st.session_state.update({key: value for key, value in st.session_state.pop("jump", {}).items() if value})
    with st.sidebar:
        st.selectbox("Cell line", CELL_LINES, CELL_LINES.index("K562"), key="cell_line", **IN_URL)
        st.caption(DESCRIPTIONS[st.session_state["cell_line"]].capitalize())
        st.radio(
            "Assembly",
            ASSEMBLIES,
            key="assembly",
            horizontal=True,
            on_change=_carry_example_over,
            help="Of all coordinates that you give and get. It is never guessed.",
            **IN_URL,
        )
        with st.expander("Your own cell type"):
            _own_cell_type()
        if st.session_state["chromatin"]:
            st.success("Contact scores use your peaks.")
        with st.expander("Your own model"):
            _own_model()


def model_of(kind: str) -> str | Path:
    """The user's own model of this kind, else the bundled one."""
    if st.session_state["model problem"]:
        raise DeepEPIError(st.session_state["model problem"])
    return st.session_state["own models"].get(kind, kind)


def current_context(ask_ucsc: bool = False) -> Context:
    """For a page that takes coordinates. It stops the page while the choices cannot be honoured."""
    if _chains_missing():
        st.info("hg38 needs UCSC's conversion files, a small download. " + CHAIN_LICENCE)
        download_offer("chains", "Accept and download")
        st.stop()
    if st.session_state["peaks problem"]:  # a bundled line's scores must not pass for the user's own
        raise DeepEPIError(st.session_state["peaks problem"])
    allowed = ask_ucsc and st.session_state.get("ask ucsc", True)
    return Context(
        st.session_state["cell_line"], st.session_state["assembly"], st.session_state["chromatin"], ask_ucsc=allowed
    )
