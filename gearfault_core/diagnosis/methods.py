"""A method is a feature set, a reducer and a classifier. Some combinations have names."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from sklearn.pipeline import make_pipeline

from gearfault_core.arrays import Array
from gearfault_core.classify.discriminant import shrunk_lda
from gearfault_core.classify.softmax import Softmax
from gearfault_core.classify.svm import MPASVC, svm_pipeline
from gearfault_core.data.dataset import Dataset
from gearfault_core.errors import GearfaultError, check_integer, listing, look_up
from gearfault_core.features.sets import DEFAULT_FEATURES, FEATURE_SETS, READY_MADE, FeatureSettings
from gearfault_core.reduction.reducers import NO_REDUCER, REDUCERS, NamedReducer, ReducerSettings


@dataclass(frozen=True)
class Classifier:
    title: str
    build: Callable[["Method", NamedReducer], Any]
    """An unfitted pipeline that starts with the reducer, or an estimator whose `pipeline_` will."""


CLASSIFIERS = {
    "mpa-svm": Classifier("MPA-SVM", lambda m, reducer: MPASVC(m.population, m.iterations, m.seed, reducer=reducer)),
    "svm": Classifier("untuned SVM", lambda _, reducer: svm_pipeline(reducer)),
    "lda": Classifier("shrinkage LDA", lambda _, reducer: make_pipeline(reducer, shrunk_lda())),
    "softmax": Classifier("softmax", lambda _, reducer: make_pipeline(reducer, Softmax())),
}
QUICK_CLASSIFIER = "svm"
AUTO = "auto"
MAX_CLASSES = 100


@dataclass(frozen=True)
class Method:
    """The defaults are the RCMFDE paper's. `population`, `iterations` and `seed` are the MPA search's."""

    features: str = DEFAULT_FEATURES
    reducer: str = "siso"
    classifier: str = "mpa-svm"
    feature_settings: FeatureSettings = FeatureSettings()
    reducer_settings: ReducerSettings = ReducerSettings()
    population: int = 20
    iterations: int = 100
    seed: int = 0

    def __post_init__(self) -> None:
        if not self.is_auto:
            look_up("feature set", self.features, FEATURE_SETS)
            look_up("reducer", self.reducer, REDUCERS)
            look_up("classifier", self.classifier, CLASSIFIERS)
        check_integer("seed", self.seed, 0, 2**32 - 1)

    @property
    def is_auto(self) -> bool:
        """Whether it chooses its own steps."""
        return self.features == self.reducer == self.classifier == AUTO

    def suited_to(self, dataset: Dataset) -> "Method":
        """Ready-made features go straight to the reducer, in place of the method's own."""
        return replace(self, features=READY_MADE) if dataset.feature_names and not self.is_auto else self

    @property
    def titles(self) -> dict[str, str]:
        if self.is_auto:
            return {"features": AUTO, "reducer": REDUCERS[NO_REDUCER].title, "classifier": AUTO}
        return {
            "features": FEATURE_SETS[self.features].title + (", low-passed" if self.feature_settings.low_pass else ""),
            "reducer": REDUCERS[self.reducer].title,
            "classifier": CLASSIFIERS[self.classifier].title,
        }

    @property
    def title(self) -> str:
        return " + ".join(title for title in dict.fromkeys(self.titles.values()) if title != REDUCERS[NO_REDUCER].title)

    def build(self) -> Any:
        """An unfitted scikit-learn classifier of this method's features."""
        reducer = NamedReducer(self.reducer, self.reducer_settings, FEATURE_SETS[self.features].has_mixed_units)
        return CLASSIFIERS[self.classifier].build(self, reducer)

    def with_steps_of(self, other: "Method") -> "Method":
        """Under this method's settings."""
        return replace(self, features=other.features, reducer=other.reducer, classifier=other.classifier)

    def combinations(
        self, features: Iterable[str], reducers: Iterable[str], classifiers: Iterable[str]
    ) -> list["Method"]:
        """Every feature set with every reducer and classifier, under this method's settings."""
        parts = product(features, reducers, classifiers)
        return [replace(self, features=x, reducer=y, classifier=z) for x, y, z in parts]


DEFAULT_METHOD = AUTO
METHODS = {
    AUTO: Method(AUTO, AUTO, AUTO),
    "rcmfde-siso-svm": Method(),
    "mlda-softmax": Method("spectrum", "mlda", "softmax"),
}


def as_method(method: Method | str) -> Method:
    return look_up("method", method, METHODS) if isinstance(method, str) else method


def check_classes(labels: Array) -> None:
    classes = sorted(set(labels))
    if len(classes) < 2:
        raise GearfaultError(f"There is only one class, {listing(classes)}; add recordings with another label.")
    if len(classes) > MAX_CLASSES:
        raise GearfaultError(
            f"There are {len(classes):,} classes, and the limit is {MAX_CLASSES}; check the label column."
        )
