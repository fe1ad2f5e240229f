from dataclasses import replace
from typing import Any

import streamlit as st

from gearfault_core.diagnosis.methods import CLASSIFIERS, METHODS, QUICK_CLASSIFIER, Method
from gearfault_core.diagnosis.trust import healthy_class
from gearfault_core.errors import listing
from gearfault_core.evaluation.compare import DEFAULT_REPEATS, RANKING_CAVEAT, compare_on
from gearfault_core.evaluation.result import Evaluation
from gearfault_core.evaluation.splits import MAX_REPEATS, SplitSettings
from gearfault_core.evaluation.task import Task
from gearfault_core.plots.scores import confusion_figure, convergence_figure, ranking_figure
from gearfault_core.reduction.reducers import REAL_REDUCERS, REDUCERS
from pages._ui import settings, show, widgets
from pages._ui.cached import CachedRunner


def scores(result: Evaluation) -> None:
    low, high = result.interval
    shares: dict[str, tuple[Any, str]] = {
        "Accuracy": (result.accuracy, "The share of test windows classed rightly."),
        "Chance": (result.chance, "Always answering with the commonest class."),
        "On random windows": (result.random_accuracy, "The RCMFDE paper's split, for contrast. It overstates."),
        "Missed faults": (result.missed_faults, "Faulty windows that were called healthy."),
        "False alarms": (result.false_alarms, "Healthy windows that were called faulty."),
    }
    with st.container(horizontal=True):
        for name, (share, hint) in shares.items():
            if share is not None:
                st.metric(name, f"{share:.1%}", border=True, help=hint)
    st.markdown(
        f"Counting {result.test_recordings:,} test recordings, the accuracy lies between **{low:.0%} and {high:.0%}** "
        f"with 95% confidence. Macro F1 is {result.macro_f1:.3f}."
    )


def one_method(chosen: settings.Analysis, split: SplitSettings, method: Method) -> None:
    task = chosen.task(split)
    with st.container(horizontal=True):
        method, classes = settings.named_method(chosen, method), sorted(set(task.labels))
        found = healthy_class(task.labels, None)
        healthy = found or st.selectbox(
            "Healthy class", classes, None, key="healthy", placeholder="None", persist_state="session"
        )
    result = CachedRunner().assess(task, method, healthy)
    scores(result)
    tested = f"{result.test_windows:,} test windows from {chosen.dataset.description}"
    channels = f", channel {listing(result.channels, 2)}" if result.channels else ", with ready-made features"
    st.markdown("**Split:** " + show.safe(f"{result.split}. {tested}{channels}."))
    show.warnings(result.warnings)

    st.subheader("Confusion matrix")
    show.chart(confusion_figure(result), "confusion")
    st.subheader("By class")
    show.table(result.per_class)
    st.subheader("By recording")
    show.table(result.per_recording.sort_values("accuracy", kind="stable"))
    st.subheader("By fold")
    show.table(result.per_fold.drop(columns="reason", errors="ignore"))
    if method.is_auto:
        st.subheader("What auto chose, and why")
        st.markdown(
            "\n".join(
                f"- {show.safe(f'{x.name}: {x.choice.title}. {x.choice.reason}')}" for x in result.folds if x.choice
            )
        )
    if result.folds[0].convergence is not None:
        st.subheader("MPA convergence")
        st.caption("The best three-fold error inside each fold's training windows. The search stops at zero.")
        show.chart(convergence_figure(result), "convergence")
    show.next_page("diagnose")


def beside_the_papers(chosen: settings.Analysis, split: SplitSettings, method: Method) -> None:
    rank(chosen.task(split), [method.with_steps_of(named) for named in METHODS.values()])


def several(chosen: settings.Analysis, split: SplitSettings, method: Method) -> None:
    with st.container(horizontal=True):
        features = widgets.choose_some("Feature sets", chosen.feature_sets, [method.features], "rank-features")
        classifiers = widgets.choose_some("Classifiers", CLASSIFIERS, [QUICK_CLASSIFIER], "rank-classifiers")
        hint = "Draws of the split. One that cannot differ, such as by load, is made once."
        repeats = widgets.number("Repeats", "repeats", DEFAULT_REPEATS, 1, MAX_REPEATS, hint)
    reducers = widgets.choose_some("Reducers", REDUCERS, REAL_REDUCERS, "rank-reducers")
    rank(chosen.task(replace(split, repeats=repeats)), method.combinations(features, reducers, classifiers))


def rank(task: Task, methods: list[Method]) -> None:
    label = f"Rank {len(methods):,} methods on {len(task.split.folds):,} folds"
    if not widgets.started(label, "rank", (*methods, *map(task.digest, task.split.folds))):
        return
    result = compare_on(task, methods, CachedRunner()).checked()
    st.markdown("**Split:** " + show.safe(f"{result.split}, of {task.windows.dataset.description}."))
    st.caption(f"Bars and spread are one standard deviation between folds; dots are the folds. {RANKING_CAVEAT}")
    show.chart(ranking_figure(result), "ranking")
    show.table(result.table.drop(columns=["inter_class", "intra_class", "dimensions"]))
    show.download("Download the ranking", lambda: result.table.assign(split=result.split), "ranking.csv")
    show.warnings(result.warnings)


st.title("Classification")
with show.refusals():
    analysis = settings.analysis()
    views = {"One method": one_method, "Beside the papers": beside_the_papers, "Rank several": several}
    views[widgets.segments("Show", list(views), "classification-view")](analysis, *settings.split_and_method(analysis))
