from dataclasses import replace

import streamlit as st

from gearfault_core.diagnosis.methods import CLASSIFIERS, QUICK_CLASSIFIER
from gearfault_core.evaluation.compare import compare_on
from gearfault_core.evaluation.result import FoldResult
from gearfault_core.evaluation.task import Task
from gearfault_core.plots.features import MOST_POINTS, scatter_figure
from gearfault_core.plots.masses import coefficient_figure, mass_figure
from gearfault_core.plots.style import colours_for
from gearfault_core.reduction.reducers import REAL_REDUCERS
from pages._ui import settings, show, widgets
from pages._ui.cached import CachedRunner


def masses(task: Task, result: FoldResult) -> None:
    if not (found := result.masses):
        return
    coefficient, outliers = result.fitted["distance_coefficient"], found.windows[found.is_outlier]
    st.subheader("MLDA's masses")
    st.caption(
        f"A training window's mass is the number of windows within {coefficient:g} times the mean distance, itself "
        f"included. Outliers have no neighbour, and are drawn as crosses: {len(outliers):,} of {len(found.windows):,}."
    )
    left, right = st.columns([3, 2])
    with left:
        show.chart(mass_figure(found, task.labels, task.windows.categories("path"), colours_for(task.labels)), "masses")
    if found.validation_accuracy:
        with right:
            show.chart(coefficient_figure(found, coefficient), "coefficients")
    if len(outliers):
        with st.expander("The outliers"):
            show.table(task.windows.describe().iloc[outliers][["path", "start_sample"]])


st.title("Reduction")
with show.refusals():
    chosen, runner = settings.analysis(), CachedRunner()
    split, method = settings.split_and_method(chosen)
    task = chosen.task(split)
    folds = {fold.name: fold for fold in task.split.folds}
    with st.container(horizontal=True):
        features = widgets.choose("Features", chosen.feature_sets, method.features, "reduction-features")
        classifier = widgets.choose("Classifier", CLASSIFIERS, QUICK_CLASSIFIER, "reduction-classifier")
        fold = folds[widgets.pick("Fold", list(folds), "fold")]
        columns = list(dict.fromkeys([chosen.label, *chosen.dataset.grouping_columns]))
        colour_by = widgets.pick("Colour by", columns, f"colour-{chosen.label}")
        dimensions = 2 if widgets.segments("View", ["2-D", "3-D"], "view") == "2-D" else 3
    runner.features(task.windows, features, method.feature_settings)  # a refusal is said once, not eight times
    one_fold = replace(task, split=replace(task.split, folds=(fold,)))
    comparison = compare_on(one_fold, method.combinations([features], REAL_REDUCERS, [classifier]), runner).checked()
    fitted = next(x.evaluation for x in comparison.outcomes if x.evaluation).folds[0].fitted

    drawn = f" ({MOST_POINTS:,} are drawn)" if len(fold.test) > MOST_POINTS else ""
    st.caption(
        show.safe(
            f"Points and scores are of {len(fold.test):,} held-out windows{drawn} from {chosen.dataset.description}, "
            f"placed by methods fitted on {len(fold.train):,} others. Split: {task.split.name}. The spacing ratio is "
            "the distance between classes over that within them; compare it at equal dimensions. The training "
            f"windows' intrinsic dimension is {fitted['intrinsic_dimension']:.1f}."
        )
    )
    show.table(comparison.table.drop(columns=["rank", "features", "classifier", "spread", "macro_f1"]))
    show.warnings(task.warnings)

    groups = task.windows.categories(colour_by, blank="unknown")
    paths = task.windows.categories("path")[fold.test]
    panels = [panel for _ in REAL_REDUCERS[::2] for panel in st.columns(2)]
    for outcome, panel in zip(comparison.outcomes, panels, strict=False):
        with panel.container(border=True):
            st.markdown(f"**{outcome.method.titles['reducer']}**")
            if outcome.evaluation:
                points = outcome.evaluation.folds[0].coordinates
                figure = scatter_figure(points, groups[fold.test], paths, colours_for(groups), dimensions)
                show.chart(figure, outcome.method.reducer)
            else:
                st.error(show.safe(outcome.problem), icon=":material/error:")
    for outcome in comparison.outcomes:
        if outcome.evaluation:
            masses(task, outcome.evaluation.folds[0])
    show.next_page("classification")
