"""Plotly figures as plain data. A colour is a CSS variable, which static/js/charts.js resolves."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

from ml.conversation import BEHAVIOURS, HORIZONS
from moderation.queries.reasons import NAMES

Figure = dict[str, Any]

PERCENT_AXIS = {"range": [0, 1.04], "tickformat": ".0%", "dtick": 0.25, "ticklabelstandoff": 4}
AGAINST_COLLABORATION = ("rudeness", "controversy")


def label(text: str) -> str:
    """Plotly renders markup and links in labels, and fills in %{fields}."""
    return escape(text, quote=False).replace("%", "&#37;")


def figure(*traces: Mapping[str, Any], **layout: Any) -> Figure:
    return {"data": list(traces), "layout": layout}


def behaviour_bars(behaviours: Mapping[str, float]) -> Figure:
    names = [name for name in BEHAVIOURS if name in behaviours]
    colours = [f"var(--series-{2 if name in AGAINST_COLLABORATION else 1})" for name in names]
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": [NAMES[name] for name in names],
        "x": [round(behaviours[name], 4) for name in names],
        "marker": {"color": colours, "cornerradius": 2},
        "texttemplate": "%{x:.0%}",
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    return figure(
        bars,
        xaxis={"range": [0, 1.14], "tickvals": [0, 0.5, 1], "showticklabels": False},
        yaxis={"autorange": "reversed", "ticksuffix": "  ", "dtick": 1},
        bargap=0.42,
    )


def forecast_lines(
    steps: Sequence[tuple[str, Mapping[str, float] | None]], first: int = 1, here: int | None = None
) -> Figure:
    """Each step is a comment's author and forecast, from the top of a branch down."""
    dashes = dict(zip(HORIZONS, ("dot", "dash", "solid"), strict=True))
    lines = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": str(horizon),
            "x": list(range(first, first + len(steps))),
            "y": [forecast and round(forecast[str(horizon)], 4) for _, forecast in steps],
            "text": [label(author) for author, _ in steps],
            "line": {"dash": dashes[horizon], "width": 2},
            "marker": {"size": 6},
            "hovertemplate": f"%{{y:.0%}} within {horizon} after %{{text}}<extra></extra>",
        }
        for horizon in HORIZONS
    ]
    xaxis = {
        "title": {"text": "Comment along the branch", "font": {"size": 11}, "standoff": 6},
        "dtick": max(1, len(steps) // 6),
        "range": [first - 0.4, first + len(steps) - 0.6],
        "showgrid": False,
    }
    cursor = {"type": "line", "x0": here, "x1": here, "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    shapes = [cursor | {"line": {"color": "var(--accent-soft)", "width": 14}, "opacity": 1}] if here else []
    return figure(*lines, xaxis=xaxis, yaxis=PERCENT_AXIS, shapes=shapes, hovermode="x unified")
