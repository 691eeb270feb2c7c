"""Small pieces that the pages have in common."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from deepepi_core.data.download import fetch_all
from deepepi_core.data.registry import DOWNLOADS
from deepepi_core.errors import DeepEPIError
from deepepi_core.inputs.source import Source, uploaded
from deepepi_core.outputs.tables import FORMATS, TRACK_FORMATS, table_bytes

Result = TypeVar("Result")
IN_URL: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}
"""For a widget whose value the address restores."""
KEPT: dict[str, Any] = {"persist_state": "session"}
"""For a widget whose value survives a change of page."""


def plain(text: str) -> str:
    """Text that Markdown shows as it is. The invisible joiner keeps addresses from turning into links."""
    return re.sub(
        r"([!-/:-@\[-`{-~])", r"\\\1", re.sub(r"(://|www\.|@)", "\u2060".join(["", r"\1", ""]), " ".join(text.split()))
    )


@contextmanager
def shown_errors() -> Iterator[None]:
    """Show a message for the user in place, and go on with the rest of the page."""
    try:
        yield
    except DeepEPIError as error:
        message = str(error)
        st.error(
            plain(message[:1].upper() + message[1:] if message.startswith("unknown") else message),
            icon=":material/error:",
        )


def remembered(name: str, inputs: object, compute: Callable[[], Result]) -> Result:
    """This visitor's last result, if its inputs are unchanged. Nothing is shared between visitors."""
    key = f"remembered {name}"
    if key not in st.session_state or st.session_state[key][0] != inputs:
        st.session_state[key] = (inputs, compute())
    return st.session_state[key][1]


def text_or_file(label: str, key: str, example: str = "", help: str | None = None) -> Source | None:
    """A file, if one is uploaded, takes the place of the text."""
    text = st.text_area(label, example, key=key, height=130, help=help, **KEPT)
    file = st.file_uploader(f"{label}: file", key=f"{key} file", label_visibility="collapsed")
    if file:
        return uploaded(file.name, file.getvalue())
    return uploaded(label, text) if text and text.strip() else None


def save_button(label: str, make: Callable[[], bytes | str], file_name: str) -> None:
    """The file is made only when it is asked for."""
    st.download_button(label, make, file_name, key=f"save {file_name}", on_click="ignore", icon=":material/download:")


def table_downloads(
    table: pd.DataFrame | Callable[[], Iterable[pd.DataFrame]], stem: str, forms: Iterable[str] | None = None
) -> None:
    """A row of buttons, one for each format."""

    def make(form: str) -> bytes:
        return table_bytes(table() if callable(table) else table, form)

    with st.container(horizontal=True):
        for form in forms or [form for form in FORMATS if form not in TRACK_FORMATS]:
            save_button(FORMATS[form], partial(make, form), f"{stem}.{form}")


def figure(chart: Any, stem: str, selection: str | None = None, key: str = "") -> list[dict[str, Any]]:
    """Draw a chart or an SVG with its exports, and return the points clicked in its `selection`."""
    from deepepi_core.charts.export import as_png, as_svg

    clicked = []
    if isinstance(chart, str):
        st.image(chart)
    elif selection:
        clicked = st.altair_chart(
            chart, width="stretch", key=key or stem, on_select="rerun", selection_mode=selection
        ).selection[selection]
    else:
        st.altair_chart(chart, width="stretch")
    with st.container(horizontal=True, horizontal_alignment="right"):
        for suffix, convert in (("svg", as_svg), ("png", as_png)):
            name = f"{stem}.{suffix}"
            st.download_button(
                suffix.upper(),
                partial(convert, chart),
                name,
                key=f"save {name}",
                on_click="ignore",
                type="tertiary",
                icon=":material/image:",
            )
    return list(clicked)


def clickable_table(
    table: pd.DataFrame, key: str, columns: dict[str, Any] | None = None, **options: Any
) -> pd.Series | None:
    """Show a table, and return the row that was clicked. With `columns`, only those are shown."""
    shown = table[[name for name in columns if name in table]] if columns else table
    event = st.dataframe(
        shown,
        column_config=columns,
        hide_index=True,
        key=key,
        on_select="rerun",
        selection_mode="single-cell",
        placeholder="",
        **options,
    )
    rows = [row for row, _ in event.selection.cells if row < len(table)]
    return table.iloc[rows[0]] if rows else None


def download_offer(name: str, label: str = "") -> None:
    """A button that fetches one of the outside files, with a progress bar."""
    download = DOWNLOADS[name]
    if st.button(
        label or f"Download {download.title} ({download.megabytes} MB)",
        key=f"get {name}",
        icon=":material/cloud_download:",
    ):
        bar = st.progress(0.0, download.title)
        try:
            fetch_all(download, bar.progress)
        finally:
            bar.empty()
        st.rerun()
