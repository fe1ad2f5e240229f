from dataclasses import replace

import streamlit as st

from gearfault_core.features.sets import FEATURE_SETS
from gearfault_core.plots.features import MOST_POINTS, scatter_figure
from gearfault_core.plots.style import colours_for
from gearfault_core.reduction.reducers import NO_REDUCER, REDUCERS
from pages._ui import cached, settings, show

st.title("Reduction")
with show.refusals():
    chosen = settings.analysis()
    task, method = settings.split_and_reduction(chosen)
    folds = {fold.name: fold for fold in task.split.folds}
    with st.container(horizontal=True):
        method = replace(method, features=settings.choose("Features", FEATURE_SETS, method.features, "features"))
        fold = folds[settings.pick("Fold", list(folds), "fold")]
        columns = list(dict.fromkeys([chosen.label, *chosen.dataset.grouping_columns]))
        colour_by = settings.pick("Colour by", columns, f"colour-{chosen.label}")
        view = st.segmented_control(
            "View", ["2-D", "3-D"], default="2-D", required=True, key="view", persist_state="session"
        )
    drawn = f" ({MOST_POINTS:,} are drawn)" if len(fold.test) > MOST_POINTS else ""
    st.caption(
        show.safe(
            f"Each point is one of {len(fold.test):,} held-out windows{drawn} from {chosen.dataset.description}, "
            f"placed by a method fitted on {len(fold.train):,} others. Split: {task.split.name}."
        )
    )

    values = cached.features(task.windows, method.features, method.feature_settings)
    groups = task.windows.categories(colour_by, blank="unknown")
    paths = task.windows.categories("path")[fold.test]
    names = [name for name in REDUCERS if name != NO_REDUCER]
    panels = [panel for _ in names[::2] for panel in st.columns(2)]
    for name, panel in zip(show.progress(names, "Reducing"), panels, strict=False):
        with panel.container(border=True), show.refusals():
            st.markdown(f"**{REDUCERS[name].title}**")
            points = cached.embedding(task, values, fold, replace(method, reducer=name))
            figure = scatter_figure(points, groups[fold.test], paths, colours_for(groups), 2 if view == "2-D" else 3)
            show.chart(figure, name)
    show.warnings(task.warnings)
    show.next_page("classification")
