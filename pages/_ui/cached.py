"""The core's slow calls, cached piece by piece: a bar can follow them, and a click loses one piece at most.

Keys are content digests. Streamlit's own hash samples large arrays, and would miss an edited recording.
"""

from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

from gearfault_core.arrays import Floats
from gearfault_core.data.windows import Windows
from gearfault_core.diagnosis.methods import Method
from gearfault_core.evaluation.result import FoldResult
from gearfault_core.evaluation.run import Runner
from gearfault_core.evaluation.splits import Fold
from gearfault_core.evaluation.task import Task
from gearfault_core.features.sets import FeatureSettings, batch_features
from pages._ui.show import progress

T = TypeVar("T")
_cache = st.cache_data(show_spinner=False, max_size="200MB")


def remembered(name: str, inputs: Hashable, work: Callable[[], T]) -> T:
    """This session's latest result under that name, worked out again whenever its inputs change."""
    latest = st.session_state.setdefault("remembered", {})
    if name not in latest or latest[name][0] != inputs:
        latest[name] = inputs, work()
    return latest[name][1]


class CachedRunner(Runner):
    def __init__(self) -> None:
        super().__init__(progress)

    def feature_batch(self, windows: Windows, batch: range, name: str, settings: FeatureSettings) -> Floats:
        return _features(windows.digest, batch.start, batch.stop, name, settings, windows)

    def fold(self, task: Task, features: Floats, fold: Fold, method: Method) -> FoldResult:
        return _fold(task.digest(fold), method, task, features, fold)


@_cache
def _features(digest: str, start: int, stop: int, name: str, settings: FeatureSettings, _windows: Windows) -> Floats:
    return batch_features(_windows, range(start, stop), name, settings)


@_cache
def _fold(digest: str, method: Method, _task: Task, _values: Floats, _fold: Fold) -> FoldResult:
    return Runner().fold(_task, _values, _fold, method)
