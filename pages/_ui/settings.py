"""The settings that the analysis pages share, in the sidebar. They keep their values from page to page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from gearfault_core.data.dataset import Dataset
from gearfault_core.data.windows import DEFAULT_WINDOW
from gearfault_core.diagnosis.methods import Method
from gearfault_core.errors import GearfaultError
from gearfault_core.evaluation.run import Task, prepare_task
from gearfault_core.evaluation.splits import COLUMN_SPLITS, SPLITS, SplitSettings
from gearfault_core.features.entropy import MAX_CLASSES, MAX_M, MAX_SCALES
from gearfault_core.features.sets import FeatureSettings
from gearfault_core.reduction.reducers import MAX_DIMENSIONS
from pages._ui import state

_AS_IN_TABLE = "As in the table"


@dataclass(frozen=True)
class Analysis:
    dataset: Dataset
    window: int
    label: str
    features: FeatureSettings


def choose(label: str, registry: Mapping[str, Any], default: str, key: str) -> str:
    """One of a registry's names, shown by title."""
    names = list(registry)
    return st.selectbox(
        label, names, names.index(default), lambda name: registry[name].title, key, persist_state="session"
    )


def pick(label: str, options: Sequence[str], key: str) -> str:
    return st.selectbox(label, options, key=key, persist_state="session")


def whole_number(label: str, key: str, default: int | None, low: int, high: int | None, hint: str) -> Any:
    """With no default, an empty box means automatic."""
    return st.number_input(
        label, low, high, default, key=key, help=hint, placeholder="Automatic", persist_state="session"
    )


def analysis() -> Analysis:
    """The data in use and how to cut it. Without data, the page ends here with the way to get some."""
    workspace = state.workspace()
    if workspace is None:
        st.info("There are no recordings yet. Upload some, or simulate a gearbox.", icon=":material/info:")
        st.page_link("pages/data.py", label="Go to Data", icon=":material/arrow_forward:")
        st.stop()
    dataset, defaults = workspace.dataset, FeatureSettings()
    with st.sidebar:
        st.markdown(f"**{dataset.description}**")
        if len(dataset.common_channels) > 1:
            channel = pick("Channel", [_AS_IN_TABLE, *dataset.common_channels], f"channel-{workspace.load_id}")
            dataset = dataset if channel == _AS_IN_TABLE else dataset.with_channel(channel)
        label = pick("Classes from", list(dict.fromkeys(["label", *dataset.grouping_columns])), "label")
        window = whole_number("Window (samples)", "window", DEFAULT_WINDOW, 2, None, "Each window is one example.")
        with st.expander("Entropy settings"):
            features = FeatureSettings(
                m=whole_number("Dimension m", "m", defaults.m, 2, MAX_M, "Members of a pattern in RCMFDE and MFDE."),
                c=whole_number("Classes c", "c", defaults.c, 2, MAX_CLASSES, "Amplitude levels in RCMFDE and MFDE."),
                delay=whole_number("Delay", "delay", defaults.delay, 1, None, "Steps between a pattern's members."),
                scales=whole_number("Scales", "scales", defaults.scales, 1, MAX_SCALES, "One feature for each."),
                mpe_m=whole_number("MPE's m", "mpe_m", defaults.mpe_m, 2, MAX_M, "Members of a pattern in MPE."),
            )
    return Analysis(dataset, window, label, features)


def split_and_reduction(chosen: Analysis) -> tuple[Task, Method]:
    """The split windows, and the paper's method under the sidebar's settings."""
    with st.sidebar:
        kind = choose("Split", SPLITS, "auto", "split")
        columns = [name for name in chosen.dataset.grouping_columns if name != chosen.label]
        column = pick("Column to split by", columns, "column") if kind in COLUMN_SPLITS else None
        with st.expander("Reduction and seed"):
            hint = "Automatic is 5, or the classes less one if that is more."
            dimensions = whole_number("Dimensions", "dimensions", None, 1, MAX_DIMENSIONS, hint)
            hint = "Automatic is the paper's: 53 for S-Isomap, 38 for Isomap."
            neighbours = whole_number("Neighbours", "neighbours", None, 1, None, hint)
            seed = whole_number("Seed", "seed", 0, 0, 2**32 - 1, "For the split and the search.")
    if kind in COLUMN_SPLITS and not columns:
        raise GearfaultError("No column tells the recordings apart; fill in load or shaft_rpm on the Data page.")
    split = SplitSettings(kind, column, seed)
    task = prepare_task(chosen.dataset, window=chosen.window, label=chosen.label, split=split)
    return task, Method(feature_settings=chosen.features, dimensions=dimensions, neighbours=neighbours, seed=seed)
