import streamlit as st

from gearfault_core.data.dataset import Dataset
from gearfault_core.data.rates import rate_ratios
from gearfault_core.io.collect import NothingReadError
from gearfault_core.io.manifest import MANIFEST_NAME
from gearfault_core.plots.waveforms import waveform_figure
from pages._ui import reading, settings, show, sources, state, table


def load() -> state.Workspace | None:
    try:
        return state.workspace()
    except NothingReadError as error:
        st.error(show.safe(f"No recording was read. {error}"), icon=":material/error:")
        reading.inspector([], error.left_out)
        return None


def recordings(current: state.Workspace) -> None:
    st.subheader("Recordings")
    current = table.editor(current)
    dataset = current.dataset
    st.sidebar.markdown(f"**{dataset.description}**")
    show.warnings([*dataset.reading_warnings, *rate_ratios(dataset)[1]])
    if unlabelled := dataset.table["label"].eq("").sum():
        st.info(f"Type a label for each recording, or take it from the file names; {unlabelled:,} still lack one.")
    table.from_names(current)
    table.ask_for_rate(current)
    with st.container(horizontal=True, vertical_alignment="center"):
        show.download("Download as a manifest", lambda: dataset.table, MANIFEST_NAME)
        show.next_page("features")
    window = settings.window_in_use(dataset)
    checks(dataset, window)
    if not dataset.feature_names:
        waveforms(dataset, window)


def checks(dataset: Dataset, window: int) -> None:
    st.subheader("Measurement checks")
    found = dataset.checks(window)
    if found.empty:
        st.success(
            "No clipping, dead channel, missing value, time gap, short recording or duplicate.", icon=":material/check:"
        )
    else:
        st.caption(
            f"{found['path'].nunique():,} of {len(dataset):,} recordings need a look. Untick any in the table above."
        )
        show.table(found)


def waveforms(dataset: Dataset, window: int) -> None:
    st.subheader("Simulated waveforms" if dataset.simulated else "Waveforms")
    one_a_class = dataset.table.drop_duplicates("label").index[:4].tolist()
    left, right = st.columns([3, 1])
    rows = left.multiselect(
        "Recordings", dataset.table.index, one_a_class, dataset.table["path"].get, max_selections=10
    )
    span = right.segmented_control("Span", ["Whole", "One window"], default="Whole", required=True)
    if rows:
        show.chart(waveform_figure(dataset, rows, None if span == "Whole" else window), "waveforms")


st.title("Data")
st.caption(
    "Diagnose gearbox faults from vibration recordings: text, Excel, MATLAB, LabVIEW, WAV, UFF, Parquet or NumPy, "
    "or a zip of any. With none at hand, simulate some."
)
upload_tab, simulate_tab = st.tabs(["Upload", "Simulate"])
with simulate_tab:
    sources.simulator()
with upload_tab:
    folder_column, files_column = st.columns(2)
    with folder_column:
        sources.uploader("A folder", "directory", f"Labels come from its {MANIFEST_NAME}, else from its sub-folders.")
    with files_column:
        sources.uploader(
            "Or files, or a zip", True, "Labels come from a manifest, a column or the names, or are typed."
        )
    sources.upload_buttons()

with show.refusals():
    if workspace := load():
        with show.refusals():
            recordings(workspace)
        reading.inspector(workspace.loaded.recordings, workspace.loaded.left_out)
