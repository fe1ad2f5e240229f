"""A study's charts."""

import plotly.graph_objects as go

from gearfault_core.plots.curves import curves_figure, panel_grid
from gearfault_core.plots.style import colours_for, heading, plain
from gearfault_core.studies.result import Chart

_UNITS = {"entropy": "Entropy (nats)", "spread": "Standard deviation (nats)"}


def chart_figure(chart: Chart) -> go.Figure:
    data, colours = chart.data, colours_for(chart.data[chart.colour])
    is_accuracy = chart.y.endswith("accuracy")
    if chart.kind == "line":
        columns = (chart.x, chart.y, chart.colour, chart.panel, chart.spread)
        figure = curves_figure(data, *columns, colours, shared_y=is_accuracy)
    else:
        panels = dict(list(data.groupby(chart.panel, sort=False)))
        figure = panel_grid(list(panels), 2, shared_y=is_accuracy)
        for place, rows in enumerate(panels.values(), 1):
            for name, group in rows.groupby(chart.colour, sort=chart.kind == "scatter"):
                trace = {"x": group[chart.x], "y": group[chart.y], "xaxis": f"x{place}", "yaxis": f"y{place}"}
                trace |= {"name": plain(name), "legendgroup": name, "marker_color": colours[name]}
                if chart.kind == "bar":
                    errors = {"array": group[chart.spread]} if chart.spread else None
                    figure.add_bar(**trace, error_y=errors, showlegend=False)
                else:
                    figure.add_scatter(**trace, mode="markers", marker_size=4, showlegend=place == 1)
    figure.update_xaxes(title=heading(chart.x), type="linear" if data[chart.x].dtype.kind in "if" else "category")
    if is_accuracy:
        figure.update_yaxes(tickformat=".0%", range=[0, 1.05] if chart.y == "accuracy" else None)
    figure.update_yaxes(title=_UNITS.get(chart.y, heading(chart.y)), col=1)
    return figure.update_layout(barmode="overlay", legend_title=heading(chart.colour))
