import streamlit as st

from gearfault_core.data.windows import cut_windows
from gearfault_core.features.sets import FEATURE_SETS, feature_table
from gearfault_core.plots.features import entropy_figure
from gearfault_core.plots.style import colours_for
from pages._ui import cached, settings, show

st.title("Features")
with show.refusals():
    chosen = settings.analysis()
    dataset = chosen.dataset
    windows = cut_windows(dataset, chosen.window)
    features = {name: cached.features(windows, name, chosen.features) for name in FEATURE_SETS}
    labels = windows.categories(chosen.label, blank="no label")

    st.caption(
        f"Entropy against scale, for {len(windows):,} windows from {dataset.description}. Lines are class means, "
        "and bands one standard deviation either side. Classes differ where their bands part."
    )
    entropies = {FEATURE_SETS[name].title: values for name, values in features.items()}
    show.chart(entropy_figure(entropies, labels, colours_for(labels)), "entropy")
    show.warnings(dataset.warnings + windows.warnings)
    with st.container(horizontal=True, vertical_alignment="center"):
        file_name = "simulated-features.csv" if dataset.simulated else "features.csv"
        show.download("Download the features", lambda: feature_table(windows, features), file_name)
        show.next_page("reduction")
