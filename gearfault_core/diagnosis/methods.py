"""A method is a feature set, a reducer and a classifier. Some combinations have names."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gearfault_core.classify.svm import MPASVC, svm_pipeline
from gearfault_core.errors import check_integer, look_up
from gearfault_core.features.sets import DEFAULT_FEATURES, FEATURE_SETS, FeatureSettings
from gearfault_core.reduction.reducers import NO_REDUCER, REDUCERS, NamedReducer


@dataclass(frozen=True)
class Classifier:
    title: str
    build: Callable[["Method"], Any]
    """An unfitted estimator, the method's reducer included."""


CLASSIFIERS = {
    "mpa-svm": Classifier("MPA-SVM", lambda m: MPASVC(m.population, m.iterations, m.seed, reducer=m.build_reducer())),
    "svm": Classifier("untuned SVM", lambda m: svm_pipeline(m.build_reducer())),
}


@dataclass(frozen=True)
class Method:
    """The defaults are the RCMFDE paper's. For `dimensions` and `neighbours`, see `NamedReducer`."""

    features: str = DEFAULT_FEATURES
    reducer: str = "siso"
    classifier: str = "mpa-svm"
    feature_settings: FeatureSettings = FeatureSettings()
    dimensions: int | None = None
    neighbours: int | None = None
    population: int = 20
    iterations: int = 100
    seed: int = 0

    def __post_init__(self) -> None:
        look_up("feature set", self.features, FEATURE_SETS)
        look_up("reducer", self.reducer, REDUCERS)
        look_up("classifier", self.classifier, CLASSIFIERS)
        check_integer("seed", self.seed, 0, 2**32 - 1)

    @property
    def title(self) -> str:
        reducer = [] if self.reducer == NO_REDUCER else [REDUCERS[self.reducer].title]
        return " + ".join([FEATURE_SETS[self.features].title, *reducer, CLASSIFIERS[self.classifier].title])

    def build_reducer(self) -> NamedReducer:
        return NamedReducer(self.reducer, self.dimensions, self.neighbours)

    def build(self) -> Any:
        """An unfitted scikit-learn classifier of this method's features."""
        return CLASSIFIERS[self.classifier].build(self)


DEFAULT_METHOD = "rcmfde-siso-svm"
METHODS = {DEFAULT_METHOD: Method()}
