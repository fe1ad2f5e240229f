"""Windows' features, before and after reduction."""

from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from gearfault_core.arrays import Array, Floats
from gearfault_core.plots.style import Colours, finish, plain, translucent
from gearfault_core.sampling import subsample

MOST_POINTS = 2000


def entropy_figure(entropies: Mapping[str, Floats], labels: Array, colours: Colours) -> go.Figure:
    """A panel for each titled entropy: every class's mean against scale, in a band of one standard deviation."""
    figure = make_subplots(1, len(entropies), subplot_titles=list(entropies), horizontal_spacing=0.05)
    traces = []
    for panel, values in enumerate(entropies.values(), 1):
        scales = np.arange(1, values.shape[1] + 1)
        for name in sorted(set(labels)):
            of_class = values[labels == name]
            mean, spread = of_class.mean(axis=0), of_class.std(axis=0)
            shared = {"name": plain(name), "legendgroup": name, "xaxis": f"x{panel}", "yaxis": f"y{panel}"}
            band = {"x": np.r_[scales, scales[::-1]], "y": np.r_[mean + spread, (mean - spread)[::-1]]}
            band |= {"mode": "none", "fill": "toself", "fillcolor": translucent(colours[name], 0.18)}
            curve = {"x": scales, "y": mean, "mode": "lines+markers", "marker": {"size": 4, "color": colours[name]}}
            traces += [
                {**shared, **band, "hoverinfo": "skip", "showlegend": False},
                {**shared, **curve, "showlegend": panel == 1},
            ]
    figure.add_traces(traces)
    figure.update_xaxes(title="Scale").update_yaxes(title="Entropy (nats)", col=1)
    return finish(figure, 500)


def scatter_figure(points: Floats, labels: Array, names: Array, colours: Colours, dimensions: int) -> go.Figure:
    """The first two or three coordinates, with `names` on hover. A lone coordinate is spread at random."""
    rows = subsample(labels, MOST_POINTS)
    axes = [(f"Coordinate {i + 1}", column) for i, column in enumerate(points.T[:dimensions])]
    if len(axes) == 1:
        axes.append(("Random spread (no second coordinate)", np.random.default_rng(0).random(len(points))))
    figure = go.Figure()
    is_solid = len(axes) == 3
    for name in sorted(set(labels)):
        chosen = rows[labels[rows] == name]
        (figure.add_scatter3d if is_solid else figure.add_scatter)(
            **{letter: values[chosen] for letter, (_, values) in zip("xyz", axes, strict=False)},
            name=plain(name),
            text=[plain(text) for text in names[chosen]],
            hoverinfo="text+name",
            mode="markers",
            marker={"color": colours[name], "size": 3 if is_solid else 6, "opacity": 0.8},
        )
    titles = {f"{letter}axis": {"title": title} for letter, (title, _) in zip("xyz", axes, strict=False)}
    # From the default distance, a narrow panel cuts the axes off.
    camera = {"eye": {"x": 1.7, "y": 1.7, "z": 1.0}, "center": {"z": -0.15}}
    figure.update_layout({"scene": {**titles, "aspectmode": "cube", "camera": camera}} if is_solid else titles)
    return finish(figure, 460)
