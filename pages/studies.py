from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from gearfault_core.plots.studies import chart_figure
from gearfault_core.studies.catalogue import STUDIES, Study, run_study
from gearfault_core.studies.result import StudyResult
from pages._ui import settings, show, widgets
from pages._ui.cached import CachedRunner, remembered


def choose_data(name: str, study: Study) -> tuple[dict[str, Any], Hashable]:
    """`run_study`'s keywords, and a key that changes with them."""
    if not study.stand_in:
        return {}, None
    if widgets.segments("Run it on", ["A simulated stand-in", "The data in use"], "source") == "A simulated stand-in":
        st.caption(f"The paper's recordings are not public. In their place: {study.stand_in.description}.")
        return {}, None
    chosen = settings.analysis()
    split, method = settings.split_and_method(chosen)
    task = chosen.task(split)
    is_joint = name == "entropy-search" and task.windows.channel_count > 1
    if is_joint and widgets.switch("Multivariate RCMFDE", "joint", "One entropy of all channels, not one of each."):
        method = replace(method, features="mvrcmfde")
    keywords = {"dataset": chosen.dataset, "window": chosen.window, "label": chosen.label, "split": split}
    return {**keywords, "method": method}, (
        method,
        split,
        chosen.dataset.description,
        *map(task.digest, task.split.folds),
    )


def present(result: StudyResult) -> None:
    st.markdown(f"**Data:** {result.data}.")
    for number, section in enumerate(result.sections, 1):
        st.subheader(section.title)
        for place, chart in enumerate(section.charts):
            show.chart(chart_figure(chart), f"study-{number}-{place}")
        show.tables_by_split(section.table)
        st.caption(section.note)
        file_name = f"{'simulated-' * result.simulated}{result.name}-{number}.csv"
        show.download("Download the table", section.table.copy, file_name)
    show.warnings(result.warnings)


st.title("Studies")
with show.refusals():
    name = widgets.choose("Experiment", STUDIES, next(iter(STUDIES)), "study")
    st.info(STUDIES[name].claim, icon=":material/menu_book:")
    keywords, inputs = choose_data(name, STUDIES[name])
    if widgets.started("Run the study", "run-study", (name, inputs)):
        present(remembered(f"study {name}", inputs, partial(run_study, name, **keywords, progress=CachedRunner())))
