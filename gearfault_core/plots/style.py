"""What all figures share: the classes' colours, safe text and the layout."""

import html
from collections.abc import Iterable, Mapping
from itertools import cycle

import plotly.graph_objects as go
from plotly.colors import hex_to_rgb, qualitative

# Okabe and Ito's colours for colour-blind readers come first, less the black and yellow that one theme loses.
_PALETTE = (
    *("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#8C8C8C", "#7B4FD0", "#A6A11B"),
    *qualitative.Alphabet,
)
ACCENT = _PALETTE[0]
GUIDE = {"dash": "dot", "width": 1, "color": "#8C8C8C"}
Colours = Mapping[str, str]


def colours_for(names: Iterable[str]) -> dict[str, str]:
    """Give it all of a data set's classes, so that each has one colour in every figure."""
    return dict(zip(sorted(set(names)), cycle(_PALETTE), strict=False))


def translucent(colour: str, opacity: float) -> str:
    return "rgba({}, {}, {}, {})".format(*hex_to_rgb(colour), opacity)


def plain(text: str) -> str:
    """Plotly would render tags in a user's text."""
    return html.escape(text, quote=False)


def heading(name: str) -> str:
    """A column's code name as a title. A paper's symbol keeps its case."""
    words = name.replace("_", " ").replace("f1", "F1")
    return words if len(name) == 1 else words[0].upper() + words[1:]


def finish(figure: go.Figure, height: int) -> go.Figure:
    return figure.update_layout(
        height=height,
        margin={"l": 10, "r": 10, "t": 30, "b": 10},
        legend={"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "itemsizing": "constant"},
        hoverlabel={"namelength": -1},
    )
