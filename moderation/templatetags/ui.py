"""Small parts that every page may use."""

import json
from datetime import UTC, datetime

from django import template
from django.core.serializers.json import DjangoJSONEncoder
from django.utils.html import format_html
from django.utils.safestring import SafeString

from moderation.charts import Figure
from moderation.queries.reasons import NAMES

register = template.Library()

TONES = {
    "threat": "danger solid",
    "harm": "danger",
    "toxic": "warning",
    "reported": "info",
    "edited": "info",
    "spam": "",
    "new_topic": "",
    "off_topic": "",
}


@register.filter
def when(moment: datetime | None, form: str = "date") -> SafeString:
    """In UTC until static/js/site.js rewrites it for the viewer's zone."""
    if not moment:
        return SafeString('<span class="muted">time unknown</span>')
    moment = moment.astimezone(UTC)
    exact, shown = moment.isoformat(timespec="seconds"), f"{moment:%d %b %Y, %H:%M} UTC"
    return format_html('<time datetime="{}" data-local="{}">{}</time>', exact, form, shown)


@register.filter
def ago(moment: datetime | None) -> SafeString:
    return when(moment, "ago")


@register.filter
def percent(chance: float | None) -> str:
    return f"{chance:.0%}" if isinstance(chance, int | float) else "–"


@register.filter
def likely(chance: float | None) -> str:
    """Rounding must not turn a model's guess into a certainty."""
    return percent(chance and min(chance, 0.99))


@register.filter
def named(key: str) -> str:
    return NAMES.get(key, key)


@register.simple_tag
def badge(key: str, chance: float | None = None) -> SafeString:
    text = named(key) if chance is None else f"{named(key)} {likely(chance)}"
    return format_html('<span class="badge {}">{}</span>', TONES.get(key, "outline"), text)


@register.simple_tag
def chart(figure: Figure, description: str, size: str = "") -> SafeString:
    """The description stands in for the chart in a screen reader, so give its figures."""
    data = json.dumps(figure, cls=DjangoJSONEncoder)
    return format_html(
        '<div class="chart {}" role="img" aria-label="{}" data-figure="{}"></div>', size, description, data
    )
