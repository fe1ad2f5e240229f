"""The table of recordings, and the ways to fill it in."""

import pandas as pd
import streamlit as st

from gearfault_core.data.dataset import READ_AS
from gearfault_core.data.names import NAME_PARTS, telling_parts
from gearfault_core.errors import listing
from gearfault_core.io.options import RATE_RANGE_HZ
from pages._ui import show, state


def editor(workspace: state.Workspace) -> state.Workspace:
    # The editor keeps edits apart from its input, so the input may change only when the editor starts anew.
    key = f"table-{workspace.load_id}-{workspace.revision}"
    if key not in st.session_state:
        st.session_state.editor_input = workspace.table
    columns = {state.USE: st.column_config.CheckboxColumn("use", help="Untick to leave a recording out.")}
    edited = st.data_editor(
        st.session_state.editor_input,
        key=key,
        hide_index=True,
        disabled=["path", READ_AS],
        column_config=columns | ({"channel": None} if workspace.loaded.recordings[0].row_length else {}),
        placeholder="",
    )
    return state.edit(workspace, edited)


def ask_for_rate(workspace: state.Workspace) -> None:
    rates_hz = workspace.table["sample_rate_hz"]
    if not rates_hz.isna().any() or workspace.loaded.feature_names:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = f"Sample rate of the {rates_hz.isna().sum():,} without one (Hz)"
        hint = "Entropy needs none. Filters and axes in Hz or seconds do, and so does mixing rates."
        rate_hz = st.number_input(label, *RATE_RANGE_HZ, None, 100.0, "%g", help=hint, placeholder="Unknown", width=320)
        filled = (workspace, "sample_rate_hz", rates_hz.fillna(rate_hz or float("nan")))
        st.button("Set the rate", on_click=state.fill, args=filled, disabled=rate_hz is None)


def from_names(workspace: state.Workspace) -> None:
    table = workspace.table
    is_unlabelled = bool(workspace.loaded.table["label"].eq("").any())
    panel = st.expander(
        "Labels from file names", expanded=is_unlabelled, key=f"names-{workspace.load_id}", on_change="rerun"
    )
    if not panel.open or not (parts := telling_parts(table["path"].tolist())):
        return
    with panel:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            part = st.selectbox(
                "Part of the name",
                parts,
                format_func=lambda x: f"{NAME_PARTS[x].title}: {listing(dict.fromkeys(parts[x]), 3)}",
            )
            column = st.selectbox("Goes into", ["label", "load", "machine"], width=160)
            st.button("Fill in", on_click=state.fill, args=(workspace, column, parts[part]))
        groups = pd.DataFrame({"value": parts[part], "path": table["path"]}).groupby("value", sort=False)["path"]
        show.table(groups.agg(recordings="size", such_as="first").reset_index())
