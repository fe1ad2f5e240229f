import streamlit as st

from gearfault_core.data.dataset import Dataset
from gearfault_core.data.windows import DEFAULT_WINDOW
from gearfault_core.io.manifest import MANIFEST_NAME
from gearfault_core.plots.waveforms import waveform_figure
from pages._ui import show, sources, state


def recordings_table(workspace: state.Workspace) -> state.Workspace:
    # The editor keeps edits apart from its input, so the input may change only when the editor starts anew.
    key = f"table-{workspace.load_id}"
    if key not in st.session_state:
        st.session_state.editor_input = workspace.table
    columns = {state.USE: st.column_config.CheckboxColumn("use", help="Untick to leave a recording out.")}
    edited = st.data_editor(
        st.session_state.editor_input,
        key=key,
        hide_index=True,
        disabled=["path"],
        column_config=columns,
        placeholder="",
    )
    return state.edit(workspace, edited)


def waveforms(dataset: Dataset) -> None:
    table = dataset.table
    one_a_class = table.drop_duplicates("label").index[:4].tolist()
    left, right = st.columns([3, 1])
    rows = left.multiselect("Recordings", table.index, one_a_class, table["path"].get, max_selections=10)
    span = right.segmented_control("Span", ["Whole", "One window"], default="Whole", required=True)
    if rows:
        samples = None if span == "Whole" else st.session_state.get("window", DEFAULT_WINDOW)
        show.chart(waveform_figure(dataset, rows, samples), "waveforms")


st.title("Data")
st.caption(
    "Diagnose gearbox faults from vibration recordings. Start with your own CSV or MATLAB files, or simulate some."
)
upload_tab, simulate_tab = st.tabs(["Upload", "Simulate"])
with simulate_tab:
    sources.simulator()
with upload_tab:
    folder_column, files_column = st.columns(2)
    with folder_column:
        sources.uploader("A folder", "directory", f"Labels come from its {MANIFEST_NAME}, else from its sub-folders.")
    with files_column:
        sources.uploader("Or single files", True, "Include a manifest, or type the labels into the table below.")
    sources.upload_buttons()

with show.refusals():
    if current := state.workspace():
        st.subheader("Recordings")
        dataset = recordings_table(current).dataset
        st.sidebar.markdown(f"**{dataset.description}**")
        show.warnings(dataset.warnings)
        if unlabelled := dataset.table["label"].eq("").sum():
            st.info(f"Type a label for each recording in the table; {unlabelled:,} still lack one.")
        with st.container(horizontal=True, vertical_alignment="center"):
            show.download("Download as a manifest", lambda: dataset.table, MANIFEST_NAME)
            show.next_page("features")
        st.subheader("Simulated waveforms" if dataset.simulated else "Waveforms")
        waveforms(dataset)
