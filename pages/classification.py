from dataclasses import replace

import streamlit as st

from gearfault_core.diagnosis.methods import CLASSIFIERS, Method
from gearfault_core.errors import listing
from gearfault_core.features.sets import FEATURE_SETS
from gearfault_core.plots.scores import confusion_figure, convergence_figure
from gearfault_core.reduction.reducers import REDUCERS
from pages._ui import cached, settings, show


def choose_method(method: Method) -> Method:
    with st.container(horizontal=True):
        features = settings.choose("Features", FEATURE_SETS, method.features, "features")
        reducer = settings.choose("Reducer", REDUCERS, method.reducer, "reducer")
        classifier = settings.choose("Classifier", CLASSIFIERS, method.classifier, "classifier")
    with st.sidebar.expander("MPA search"):
        population = settings.whole_number("Population", "population", method.population, 2, 200, "Predators.")
        iterations = settings.whole_number("Iterations", "iterations", method.iterations, 1, 1000, "Moves of each.")
    return replace(
        method, features=features, reducer=reducer, classifier=classifier, population=population, iterations=iterations
    )


st.title("Classification")
with show.refusals():
    chosen = settings.analysis()
    task, method = settings.split_and_reduction(chosen)
    method = choose_method(method)
    result = cached.evaluation(task, method)

    with st.container(horizontal=True):
        st.metric("Accuracy", f"{result.accuracy:.1%}", border=True, help="The share of test windows classed rightly.")
        st.metric("Macro F1", f"{result.macro_f1:.3f}", border=True, help="The mean of the classes' F1 scores.")
        st.metric("Chance", f"{result.chance:.1%}", border=True, help="Always answering with the commonest class.")
    tested = f"{result.test_windows:,} test windows from {chosen.dataset.description}"
    st.markdown("**Split:** " + show.safe(f"{result.split}. {tested}, channel {listing(result.channels, 2)}."))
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
