"""A method is a feature set, a reducer and a classifier. Some combinations have names."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from sklearn.pipeline import make_pipeline

from gearfault_core.classify.softmax import Softmax
from gearfault_core.classify.svm import MPASVC, svm_pipeline
from gearfault_core.errors import check_integer, look_up
from gearfault_core.features.sets import DEFAULT_FEATURES, FEATURE_SETS, FeatureSettings
from gearfault_core.reduction.reducers import NO_REDUCER, REDUCERS, NamedReducer, ReducerSettings


@dataclass(frozen=True)
class Classifier:
    title: str
    build: Callable[["Method", NamedReducer], Any]
    """An unfitted pipeline that starts with the reducer, or an estimator whose `pipeline_` will."""


CLASSIFIERS = {
    "mpa-svm": Classifier("MPA-SVM", lambda m, reducer: MPASVC(m.population, m.iterations, m.seed, reducer=reducer)),
    "svm": Classifier("untuned SVM", lambda _, reducer: svm_pipeline(reducer)),
    "softmax": Classifier("softmax", lambda _, reducer: make_pipeline(reducer, Softmax())),
}
QUICK_CLASSIFIER = "svm"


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
        look_up("feature set", self.features, FEATURE_SETS)
        look_up("reducer", self.reducer, REDUCERS)
        look_up("classifier", self.classifier, CLASSIFIERS)
        check_integer("seed", self.seed, 0, 2**32 - 1)

    @property
    def titles(self) -> dict[str, str]:
        return {
            "features": FEATURE_SETS[self.features].title + (", low-passed" if self.feature_settings.low_pass else ""),
            "reducer": REDUCERS[self.reducer].title,
            "classifier": CLASSIFIERS[self.classifier].title,
        }

    @property
    def title(self) -> str:
        return " + ".join(title for title in self.titles.values() if title != REDUCERS[NO_REDUCER].title)

    def build(self) -> Any:
        """An unfitted scikit-learn classifier of this method's features."""
        reducer = NamedReducer(self.reducer, self.reducer_settings, FEATURE_SETS[self.features].has_mixed_units)
        return CLASSIFIERS[self.classifier].build(self, reducer)

    def combinations(
        self, features: Iterable[str], reducers: Iterable[str], classifiers: Iterable[str]
    ) -> list["Method"]:
        """Every feature set with every reducer and classifier, under this method's settings."""
        parts = product(features, reducers, classifiers)
        return [replace(self, features=x, reducer=y, classifier=z) for x, y, z in parts]


DEFAULT_METHOD = "rcmfde-siso-svm"
METHODS = {DEFAULT_METHOD: Method(), "mlda-softmax": Method("spectrum", "mlda", "softmax")}


def as_method(method: Method | str) -> Method:
    return look_up("method", method, METHODS) if isinstance(method, str) else method
