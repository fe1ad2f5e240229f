"""A trained method, and its verdicts on new recordings."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from gearfault_core.arrays import Floats
from gearfault_core.classify.calibration import probabilities
from gearfault_core.classify.novelty import Novelty
from gearfault_core.data.cutting import cut_windows
from gearfault_core.data.dataset import Dataset
from gearfault_core.data.rates import Sampling
from gearfault_core.data.review import by_message
from gearfault_core.data.windows import Windows
from gearfault_core.diagnosis.steps import Step, apply_steps
from gearfault_core.errors import GearfaultError, listing
from gearfault_core.features.sets import FeatureSettings, extract_features
from gearfault_core.work import Progress, one_blas_thread, silent

UNKNOWN = "unknown"
_SPEED_MARGIN = 1.02


@dataclass(frozen=True)
class Inputs:
    """What a model must be given, and how it makes features of that."""

    window: int
    channels: tuple[str, ...]
    """Empty if the training recordings named theirs differently."""
    channel_count: int
    sampling: Sampling | None
    """None if the training recordings' rate was unknown."""
    shaft_rpm: tuple[float, float] | None
    """The range that was trained on."""
    feature_names: tuple[str, ...]
    """Of ready-made features."""
    features: tuple[str, ...]
    """The feature sets that the classifier takes, side by side."""
    novelty_features: tuple[str, ...]
    settings: FeatureSettings


@dataclass(frozen=True, eq=False)
class Diagnosis:
    recordings: pd.DataFrame
    """In the data's order: `path`, `verdict`, `confidence`, `nearest` (the likeliest class, even of an unknown one),
    `runner_up`, `runner_up_confidence`, `novelty` (unknown above 1) and `windows`."""
    windows: pd.DataFrame
    """Along time: `recording` (its row above), `start_sample`, `start_s`, `verdict` and `confidence`."""
    probabilities: pd.DataFrame
    """For each of those windows, a column for each class."""
    warnings: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    classes: tuple[str, ...]
    inputs: Inputs
    steps: tuple[Step, ...]
    sharpness: tuple[float, float]
    """Calibrates a window's scores, and then a recording's mean of those."""
    novelty: Novelty
    about: dict[str, Any]
    """For people: `method`, `data`, `simulated`, `validation`, `validation_accuracy`, `reason` and `warnings`."""

    def __repr__(self) -> str:
        return f"Model({self.about['method']}, classes={list(self.classes)})"

    def diagnose(self, dataset: Dataset, *, progress: Progress = silent) -> Diagnosis:
        """A verdict for each recording. Labels in the data are ignored."""
        if not isinstance(dataset, Dataset):
            raise GearfaultError("Give the data as a Dataset, such as load_dataset(path) returns.")
        inputs, windows = self.inputs, self._cut(dataset)
        names = dict.fromkeys(inputs.features + inputs.novelty_features)
        values = {name: extract_features(windows, name, inputs.settings, progress=progress) for name in names}
        with one_blas_thread():
            scores = apply_steps(self.steps, np.hstack([values[name] for name in inputs.features]))
        chances = probabilities(scores, self.sharpness[0])
        general = np.hstack([values[name] for name in inputs.novelty_features])
        edges = np.searchsorted(windows.recording, np.arange(len(dataset) + 1))
        rows = (self._verdict(chances[a:b], general[a:b]) for a, b in pairwise(edges))
        verdicts = pd.DataFrame(rows).assign(windows=np.diff(edges))
        verdicts.insert(0, "path", dataset.table["path"])
        along = {
            "recording": windows.recording,
            "start_sample": windows.start,
            "start_s": windows.start / (windows.sample_rate_hz or np.nan),
            "verdict": np.array(self.classes, dtype=object)[chances.argmax(axis=1)],
            "confidence": chances.max(axis=1),
        }
        warnings = (*windows.dataset.warnings, *windows.warnings, *self._warnings(dataset))
        return Diagnosis(verdicts, pd.DataFrame(along), pd.DataFrame(chances, columns=self.classes), warnings)

    def _cut(self, dataset: Dataset) -> Windows:
        inputs = self.inputs
        if bool(inputs.feature_names) != bool(dataset.feature_names):
            kinds = ("ready-made features", "signals")[:: 1 if inputs.feature_names else -1]
            raise GearfaultError(
                f"The model was trained on {kinds[0]}, and this data is {kinds[1]}; give the same kind."
            )
        if inputs.channels and not inputs.feature_names:
            try:
                dataset = dataset.with_default_channel(*inputs.channels)
            except GearfaultError as error:
                raise GearfaultError(f"The model needs the channel {listing(inputs.channels)}. {error}") from error
        windows = cut_windows(dataset, inputs.window, for_model=inputs)
        if windows.channel_count != inputs.channel_count:
            raise GearfaultError(
                f"The model needs {inputs.channel_count} channels, not {windows.channel_count}; choose them."
            )
        return windows

    def _verdict(self, chances: Floats, general: Floats) -> dict[str, object]:
        if not len(chances):  # it had no usable window, as a warning says
            return {"verdict": UNKNOWN, "confidence": 0.0}
        overall = probabilities(np.log(chances.mean(axis=0)), self.sharpness[1])
        best, second = np.argsort(-overall, kind="stable")[:2]
        novelty = self.novelty.distance(general) / self.novelty.limit
        return {
            "verdict": self.classes[best] if novelty <= 1 else UNKNOWN,
            "confidence": overall[best] if novelty <= 1 else 0.0,
            "nearest": self.classes[best],
            "runner_up": self.classes[second],
            "runner_up_confidence": overall[second] if novelty <= 1 else 0.0,
            "novelty": novelty,
        }

    def _warnings(self, dataset: Dataset) -> Iterator[str]:
        if self.inputs.shaft_rpm and "shaft_rpm" in dataset.table:
            low, high = self.inputs.shaft_rpm
            trained = f"{low:,.6g} rpm" if low == high else f"{low:,.6g} to {high:,.6g} rpm"
            yield from by_message(
                (path, f"{rpm:,.6g} rpm is outside the speeds trained on, {trained}, so the verdict is less sure.")
                for path, rpm in zip(dataset.table["path"], dataset.table["shaft_rpm"], strict=True)
                if rpm < low / _SPEED_MARGIN or rpm > high * _SPEED_MARGIN
            )
        if (
            self.inputs.sampling is None
            and not self.inputs.feature_names
            and dataset.table["sample_rate_hz"].notna().any()
        ):
            yield "The model's sample rate is unknown, so these recordings are taken to have the same."
        if self.about["simulated"] and not dataset.simulated:
            yield "The model was trained on simulated data, so its verdicts say little about a real machine."
