"""The ways to get recordings into the session."""

from typing import Any, Literal

import streamlit as st

from gearfault_core.io.datasets import dataset_from_uploads
from gearfault_core.io.readers import READERS
from gearfault_core.simulate.fleet import RANGES, Simulation, simulate_dataset
from pages._ui import show, state

_SIMULATION_FIELDS = {
    "shaft_rpm": ("Input speed (rpm)", 100.0),
    "severity": ("Fault severity", 0.25),
    "snr_db": ("Signal-to-noise ratio (dB)", 5.0),
    "sample_rate_hz": ("Sample rate (Hz)", 1000.0),
    "duration_s": ("Duration (s)", 1.0),
    "machines": ("Machines", 1),
    "runs": ("Runs of each state", 1),
    "seed": ("Seed", 1),
}


def uploader(label: str, kind: Literal["directory", True], hint: str) -> None:
    key = f"upload-{kind}"
    files = st.file_uploader(label, list(READERS), accept_multiple_files=kind, key=key, help=hint)
    # The box is empty again after a page change, which must not unload the data.
    file_ids = [file.file_id for file in files]
    if files and file_ids != st.session_state.get(f"{key}-loaded"):
        with show.refusals():
            state.load(dataset_from_uploads([(x.name, x.getvalue()) for x in files], progress=show.progress))
            st.session_state[f"{key}-loaded"] = file_ids


def simulator() -> None:
    with st.form("simulation", border=False):
        st.caption("A simulated two-stage planetary gearbox: healthy, three bearing faults and four sun gear faults.")
        columns = st.columns(4)
        values: dict[str, Any] = {}
        for place, (name, (label, step)) in enumerate(_SIMULATION_FIELDS.items()):
            values[name] = columns[place % 4].number_input(
                label,
                *RANGES[name],
                getattr(Simulation(), name),
                step,
                format="%g" if isinstance(step, float) else None,
                key=f"simulation-{name}",
                persist_state="session",
            )
        if st.form_submit_button("Simulate", type="primary"):
            with show.refusals():
                state.load(simulate_dataset(Simulation(**values), progress=show.progress))
