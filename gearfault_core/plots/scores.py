"""An evaluation's results."""

import numpy as np
import plotly.graph_objects as go

from gearfault_core.evaluation.result import Evaluation
from gearfault_core.plots.style import finish, plain


def confusion_figure(result: Evaluation) -> go.Figure:
    """Counts of windows, shaded by their share of the true class."""
    counts = result.confusion.to_numpy()
    names = [plain(name) for name in result.confusion.index]
    heatmap = go.Heatmap(
        z=counts / np.maximum(counts.sum(axis=1, keepdims=True), 1),
        text=counts.astype(str).tolist(),
        texttemplate="%{text}",
        textfont={"size": 14} if len(names) <= 12 else None,
        hovertemplate="%{text} windows, %{z:.1%} of the true class<extra></extra>",
        colorscale="Blues",
        zmin=0,
        zmax=1,
        showscale=False,
        xgap=2,
        ygap=2,
    )
    # Ticks by position: on a category axis, labels such as 007 would be read as numbers.
    ticks = {"tickvals": list(range(len(names))), "ticktext": names, "showgrid": False, "zeroline": False}
    slant = -45 if sum(map(len, names)) > 30 else 0  # left to itself, Plotly drops names that run off the edge
    figure = go.Figure(heatmap).update_xaxes(title="Predicted class", tickangle=slant, **ticks)
    figure.update_yaxes(title="True class", autorange="reversed", **ticks)
    return finish(figure, min(900, 300 + 32 * len(names)))


def convergence_figure(result: Evaluation) -> go.Figure:
    """Each fold's best validation error after each iteration of the search."""
    curves = {fold.name: fold.convergence for fold in result.folds if fold.convergence is not None}
    figure = go.Figure()
    for name, errors in curves.items():
        figure.add_scatter(x=np.arange(1, len(errors) + 1), y=errors, name=plain(name), mode="lines", line_shape="hv")
    top = max(0.01, *(errors.max() for errors in curves.values()))
    figure.update_yaxes(title="Validation error", tickformat=".1%", range=[-0.05 * top, 1.1 * top])
    return finish(figure.update_xaxes(title="Iteration"), 340)
