"""Logs that are safe to hand to anyone: they name code and ids, never a comment's text or a secret."""

import logging
import traceback

from django.http import HttpRequest


def describe(error: BaseException) -> str:
    """Where each error in the chain was raised, without its message, which often quotes the input."""
    parts: list[str] = []
    summary: traceback.TracebackException | None = traceback.TracebackException.from_exception(error)
    cause: BaseException | None = error
    while summary and cause:
        parts.insert(0, "".join(summary.stack.format()) + type(cause).__qualname__)
        summary = summary.__cause__ or summary.__context__
        cause = cause.__cause__ or cause.__context__
    return "Traceback (most recent call last):\n" + "\n  which led to:\n".join(parts)


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = f"{self.formatTime(record)} {record.levelname} {record.name}: {self.summary(record)}"
        error = record.exc_info[1] if record.exc_info else None
        return f"{line}\n{describe(error)}" if error else line

    def summary(self, record: logging.LogRecord) -> str:
        request = getattr(record, "request", None)
        if isinstance(request, HttpRequest) and record.name != "django.security.DisallowedHost":
            # A path can hold a one-time link's token, so the route stands in for it.
            route = f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"
            return f"{request.method} {route} answered {getattr(record, 'status_code', 'with an error')}"
        if record.name == "celery.app.trace" and record.exc_info and isinstance(record.args, dict):
            return f"Task {record.args.get('name')} failed"
        return record.getMessage()
