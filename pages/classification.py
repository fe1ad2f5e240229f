from dataclasses import replace
from typing import Any

import streamlit as st

from gearfault_core.diagnosis.methods import CLASSIFIERS, METHODS, QUICK_CLASSIFIER, Method
from gearfault_core.errors import listing
from gearfault_core.evaluation.compare import DEFAULT_REPEATS, RANKING_CAVEAT, compare_on
from gearfault_core.evaluation.splits import MAX_REPEATS, SplitSettings
from gearfault_core.plots.scores import confusion_figure, convergence_figure, ranking_figure
from gearfault_core.reduction.reducers import REAL_REDUCERS, REDUCERS
from pages._ui import settings, show, widgets
from pages._ui.cached import CachedRunner


def choose_method(chosen: settings.Analysis, method: Method) -> Method:
    steps: dict[str, dict[str, Any]] = {"features": chosen.feature_sets, "reducer": REDUCERS, "classifier": CLASSIFIERS}
    with st.container(horizontal=True):
        name = widgets.pick("Start from", list(METHODS), "method")
        # Keyed by the method, so that each starts from its own steps.
        features, reducer, classifier = (
            widgets.choose(step.capitalize(), registry, getattr(METHODS[name], step), f"{step}-{name}")
            for step, registry in steps.items()
        )
    return replace(method, features=features, reducer=reducer, classifier=classifier)


def one_method(chosen: settings.Analysis, split: SplitSettings, method: Method) -> None:
    method = choose_method(chosen, method)
    result = CachedRunner().evaluate(chosen.task(split), method)
    with st.container(horizontal=True):
        st.metric("Accuracy", f"{result.accuracy:.1%}", border=True, help="The share of test windows classed rightly.")
        st.metric("Macro F1", f"{result.macro_f1:.3f}", border=True, help="The mean of the classes' F1 scores.")
        st.metric("Chance", f"{result.chance:.1%}", border=True, help="Always answering with the commonest class.")
    tested = f"{result.test_windows:,} test windows from {chosen.dataset.description}"
    channels = f", channel {listing(result.channels, 2)}" if result.channels else ", with ready-made features"
    st.markdown("**Split:** " + show.safe(f"{result.split}. {tested}{channels}."))
    show.warnings(result.warnings)

    st.subheader("Confusion matrix")
    show.chart(confusion_figure(result), "confusion")
    st.subheader("By class")
    show.table(result.per_class)
    st.subheader("By fold")
    show.table(result.per_fold)
    if result.folds[0].convergence is not None:
        st.subheader("MPA convergence")
        st.caption("The best three-fold error inside each fold's training windows. The search stops at zero.")
        show.chart(convergence_figure(result), "convergence")


def ranking(chosen: settings.Analysis, split: SplitSettings, method: Method) -> None:
    with st.container(horizontal=True):
        features = widgets.choose_some("Feature sets", chosen.feature_sets, [method.features], "rank-features")
        classifiers = widgets.choose_some("Classifiers", CLASSIFIERS, [QUICK_CLASSIFIER], "rank-classifiers")
        hint = "Draws of the split. One that cannot differ, such as by load, is made once."
        repeats = widgets.number("Repeats", "repeats", DEFAULT_REPEATS, 1, MAX_REPEATS, hint)
    reducers = widgets.choose_some("Reducers", REDUCERS, REAL_REDUCERS, "rank-reducers")
    methods = method.combinations(features, reducers, classifiers)
    task = chosen.task(replace(split, repeats=repeats))
    label = f"Rank {len(methods):,} methods on {len(task.split.folds):,} folds"
    if not widgets.started(label, "rank", (*methods, *map(task.digest, task.split.folds))):
        return
    result = compare_on(task, methods, CachedRunner()).checked()
    st.markdown("**Split:** " + show.safe(f"{result.split}, of {chosen.dataset.description}."))
    st.caption(f"Bars and spread are one standard deviation between folds; dots are the folds. {RANKING_CAVEAT}")
    show.chart(ranking_figure(result), "ranking")
    show.table(result.table.drop(columns=["inter_class", "intra_class", "dimensions"]))
    show.download("Download the ranking", lambda: result.table.assign(split=result.split), "ranking.csv")
    show.warnings(result.warnings)


st.title("Classification")
with show.refusals():
    analysis = settings.analysis()
    views = {"One method": one_method, "Rank several": ranking}
    views[widgets.segments("Show", list(views), "classification-view")](analysis, *settings.split_and_method(analysis))
