import streamlit as st

from gearfault_core.arrays import Array
from gearfault_core.data.cutting import cut_windows
from gearfault_core.data.windows import Windows
from gearfault_core.features.separation import separation
from gearfault_core.features.sets import (
    ENTROPIES,
    FEATURE_SETS,
    READY_MADE,
    FeatureSettings,
    available_features,
    by_channel,
    feature_table,
)
from gearfault_core.plots.features import bands_figure, entropy_figure, profile_figure, spectrum_figure
from gearfault_core.plots.filters import response_figure
from gearfault_core.plots.style import colours_for
from pages._ui import settings, show
from pages._ui.cached import CachedRunner


def what_separates(windows: Windows, labels: Array, chosen: FeatureSettings, channel: int) -> None:
    if len(set(labels)) < 2:
        return
    st.subheader("What separates the classes")
    st.caption("Separation is the share of a feature's variance that lies between the classes, from 0 to 1.")
    with show.refusals():
        features = {
            name: CachedRunner().features(windows, name, chosen) for name in available_features(windows, chosen)
        }
        table = separation(windows, features, labels, chosen)
        if "log-spectrum" in features:
            bands = table["separation"][table["set"] == FEATURE_SETS["log-spectrum"].title].to_numpy()
            show.chart(bands_figure(bands.reshape(windows.channel_count, -1)[channel], windows.sample_rate_hz), "bands")
        show.table(table.sort_values("separation", ascending=False, kind="stable"))


def of_signals(windows: Windows, labels: Array, chosen: FeatureSettings) -> None:
    dataset, runner, colours = windows.dataset, CachedRunner(), colours_for(labels)
    features, channel = {name: runner.features(windows, name, chosen) for name in ENTROPIES}, 0
    if windows.channel_count > 1:
        with show.refusals():  # too many patterns for it leave the others to be drawn
            features["mvrcmfde"] = runner.features(windows, "mvrcmfde", chosen)
        channel = st.selectbox("Channel shown", range(windows.channel_count), 0, dataset.channels[0].__getitem__)

    st.caption(
        f"Entropy against scale, for {len(windows):,} windows from {dataset.description}. Lines are class means, "
        "and bands one standard deviation either side. Classes differ where their bands part."
    )
    entropies = {
        FEATURE_SETS[name].title: by_channel(windows, name, values)[:, 0 if FEATURE_SETS[name].is_joint else channel]
        for name, values in features.items()
    }
    show.chart(entropy_figure(entropies, labels, colours), "entropy")
    show.warnings(dataset.warnings + windows.warnings)
    with st.container(horizontal=True, vertical_alignment="center"):
        file_name = "simulated-features.csv" if dataset.simulated else "features.csv"
        show.download("Download the features", lambda: feature_table(windows, features), file_name)
        show.next_page("reduction")

    what_separates(windows, labels, chosen, channel)
    st.subheader("Spectrum")
    spectra = by_channel(windows, "spectrum", runner.features(windows, "spectrum", chosen))[:, channel]
    line_hz = windows.sample_rate_hz and windows.sample_rate_hz / windows.length
    show.chart(spectrum_figure(spectra, labels, line_hz, colours), "spectrum")
    if chosen.low_pass:
        st.subheader("Low-pass response")
        show.chart(response_figure(chosen.low_pass, windows.sample_rate_hz), "response")


def ready_made(windows: Windows, labels: Array, chosen: FeatureSettings) -> None:
    st.caption(
        f"{len(windows):,} rows of {windows.length:,} ready-made features, which go straight to reduction. Lines are "
        "class means, and bands one standard deviation either side."
    )
    values = CachedRunner().features(windows, READY_MADE, chosen)
    show.chart(profile_figure(values, windows.dataset.feature_names, labels, colours_for(labels)), "profile")
    show.warnings(windows.dataset.warnings + windows.warnings)
    what_separates(windows, labels, chosen, 0)
    show.next_page("reduction")


st.title("Features")
with show.refusals():
    analysis = settings.analysis()
    cut = cut_windows(analysis.dataset, analysis.window)
    view = ready_made if analysis.dataset.feature_names else of_signals
    view(cut, cut.categories(analysis.label, blank="no label"), analysis.features)
