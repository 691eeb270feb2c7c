"""What surrounds every page: navigation, the sidebar and the handling of errors."""

import threading
from functools import cache

import streamlit as st

from deepepi_core.paths import APP_ROOT, ASSETS
from deepepi_core.ui.sidebar import sidebar
from deepepi_core.ui.widgets import shown_errors

PAGES = {
    "predict": ("Predict", "target"),
    "locus": ("Locus", "conversion_path"),
    "batch": ("Batch", "table_rows"),
    "variants": ("Variants", "genetics"),
    "motifs": ("Motifs", "match_case"),
    "tf_pairs": ("TF pairs", "join_inner"),
    "accuracy": ("Accuracy", "fact_check"),
    "data": ("Data", "database"),
}


def page(name: str) -> st.Page:
    title, icon = PAGES[name]
    return st.Page(APP_ROOT / "pages" / f"{name}.py", title=title, icon=f":material/{icon}:", default=name == "predict")


@cache
def _warm_up_once() -> None:
    from deepepi_core.analysis.warm_up import warm_up

    threading.Thread(target=warm_up, daemon=True).start()


def navigate() -> None:
    st.set_page_config(page_icon="🧬", layout="wide")  # a Material icon here would be fetched from Google
    st.logo(ASSETS / "logo.svg", size="large")
    st.session_state["navigated"] = True
    current = st.navigation([page(name) for name in PAGES])
    st.set_page_config(page_title=f"{current.title} · DeepEPI")
    st.html("<style>.stMainBlockContainer{padding-top:3.5rem;max-width:80rem}</style>")
    with shown_errors():
        sidebar()
        current.run()
    if st.runtime.exists():
        _warm_up_once()


def begin(title: str, purpose: str) -> None:
    """Start a page. A link opened on a cold server reaches the page's file before app.py has run."""
    if "navigated" not in st.session_state:
        navigate()
        st.stop()
    st.title(title, anchor=False)
    st.caption(purpose)


def open_on_predict(enhancer: str, promoter: str, cell_line: str | None = None, assembly: str | None = None) -> None:
    st.session_state["jump"] = {
        "way": "Coordinates",
        "enhancer": enhancer,
        "promoter": promoter,
        "cell_line": cell_line,
        "assembly": assembly,
    }
    st.switch_page(page("predict"))
