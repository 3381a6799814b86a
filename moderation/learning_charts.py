from collections.abc import Sequence

from moderation.charts import PERCENT_AXIS, Figure, figure
from moderation.queries.comparison import Contest


def loss_curve(losses: Sequence[float]) -> Figure:
    line = {
        "type": "scatter",
        "mode": "lines",
        "y": list(losses),
        "hovertemplate": "%{y:.3f}<extra></extra>",
    }
    return figure(
        line,
        xaxis={"title": {"text": "Course of training"}, "showgrid": False, "showticklabels": False},
        yaxis={"title": {"text": "Loss"}, "rangemode": "tozero"},
    )


def precision_recall_curves(contest: Contest) -> Figure:
    """The best precision at each recall, and a mark where the threshold puts the model."""
    traces: list[dict[str, object]] = []
    for name, side, colour, dash, symbol in (
        ("Before", contest.current, "var(--series-5)", "dash", "diamond"),
        ("Candidate", contest.candidate, "var(--series-1)", "solid", "circle"),
    ):
        shared = {"type": "scatter", "name": name, "hovertemplate": "Recall %{x:.0%}, precision %{y:.0%}"}
        points = sorted(point for point in side.curve if point[0])
        points.insert(0, (0, points[0][1]))
        line = {"color": colour, "dash": dash, "shape": "vh", "width": 2}
        marker = {"color": colour, "symbol": symbol, "size": 9}
        traces += [
            {
                **shared,
                "mode": "lines",
                "x": [x for x, _ in points],
                "y": [y for _, y in points],
                "line": line,
            },
            {**shared, "x": [side.recall], "y": [side.precision], "marker": marker, "showlegend": False},
        ]
    return figure(
        *traces,
        xaxis={**PERCENT_AXIS, "title": {"text": "Recall"}},
        yaxis={**PERCENT_AXIS, "title": {"text": "Precision"}},
        legend={"xref": "paper"},
    )
