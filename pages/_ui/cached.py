"""The core's slow calls, cached piece by piece: a bar can follow them, and a click loses one piece at most.

Keys are content digests. Streamlit's own hash samples large arrays, and would miss an edited recording.
"""

import numpy as np
import streamlit as st

from gearfault_core.arrays import Floats
from gearfault_core.data.windows import Windows
from gearfault_core.diagnosis.methods import Method
from gearfault_core.evaluation.result import Evaluation, FoldResult
from gearfault_core.evaluation.run import Task, embed_held_out, run_fold
from gearfault_core.evaluation.splits import Fold
from gearfault_core.features.sets import FEATURE_SETS, FeatureSettings
from pages._ui.show import progress

_cache = st.cache_data(show_spinner=False, max_size="200MB")


def features(windows: Windows, name: str, settings: FeatureSettings) -> Floats:
    batches = progress(windows.batches(), f"Computing {FEATURE_SETS[name].title}")
    return np.concatenate([_features(windows.digest, x.start, x.stop, name, settings, windows) for x in batches])


def embedding(task: Task, values: Floats, fold: Fold, method: Method) -> Floats:
    return _embedding(task.digest(fold), method, task, values, fold)


def evaluation(task: Task, method: Method) -> Evaluation:
    values = features(task.windows, method.features, method.feature_settings)
    folds = progress(task.split.folds, "Training and testing")
    return task.conclude(method, (_fold(task.digest(fold), method, task, values, fold) for fold in folds))


@_cache
def _features(digest: str, start: int, stop: int, name: str, settings: FeatureSettings, _windows: Windows) -> Floats:
    return FEATURE_SETS[name].compute(_windows.samples(range(start, stop)), settings)


@_cache
def _embedding(digest: str, method: Method, _task: Task, _values: Floats, _fold: Fold) -> Floats:
    return embed_held_out(_values, _task.labels, _fold, method)


@_cache
def _fold(digest: str, method: Method, _task: Task, _values: Floats, _fold: Fold) -> FoldResult:
    return run_fold(_values, _task.labels, _fold, method)
