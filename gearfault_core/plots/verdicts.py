"""A diagnosis along time."""

import plotly.graph_objects as go

from gearfault_core.diagnosis.model import Diagnosis
from gearfault_core.plots.style import colours_for, finish, plain

_MOST_POINTS = 1000


def timeline_figure(diagnosis: Diagnosis, recording: int) -> go.Figure:
    """Each class's probability in each window; of a long recording, in runs of windows."""
    windows = diagnosis.windows[diagnosis.windows["recording"] == recording]
    in_seconds = windows["start_s"].notna().all()
    runs = (windows.index - windows.index.min()) // (len(windows) // _MOST_POINTS + 1)
    starts = windows["start_s" if in_seconds else "start_sample"].groupby(runs).first()
    chances = diagnosis.probabilities.loc[windows.index].groupby(runs).mean()
    figure, colours = go.Figure(), colours_for(chances.columns)
    for name in chances:
        figure.add_scatter(x=starts, y=chances[name], name=plain(name), mode="lines+markers", line_color=colours[name])
    figure.update_yaxes(title="Probability", range=[-0.03, 1.03], tickformat=".0%")
    return finish(figure.update_xaxes(title="Time (s)" if in_seconds else "Sample"), 380)
