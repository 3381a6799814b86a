import logging

import pytest
from celery import shared_task
from django.urls import resolve

from webapp.logs import DiscreetFormatter

PRIVATE = "what the comment said"


def logged(caplog):
    return "\n".join(map(DiscreetFormatter().format, caplog.records))


def test_an_error_is_logged_by_place_and_kind_without_its_message(caplog):
    try:
        try:
            int(PRIVATE)
        except ValueError as error:
            raise RuntimeError(PRIVATE) from error
    except RuntimeError:
        logging.getLogger("moderation").exception("Comment %d could not be scored.", 7)
    text = logged(caplog)
    assert (
        "Comment 7" in text
        and "test_logs.py" in text
        and text.index("ValueError") < text.rindex("RuntimeError")
    )
    assert PRIVATE not in text


@pytest.mark.django_db
def test_a_failed_request_is_logged_by_its_route_and_not_its_link(client, caplog, monkeypatch):
    path = "/join/the-links-secret/"
    monkeypatch.setattr("moderation.views.links.live_invitation", lambda secret: {}[secret])
    client.raise_request_exception = False
    assert client.get(path).status_code == 500
    assert f"GET /{resolve(path).route} answered 500" in logged(caplog)
    assert "the-links-secret" not in logged(caplog)


def test_a_failed_task_is_logged_without_what_celery_quotes(caplog):
    @shared_task
    def failing():
        raise ValueError(PRIVATE)

    failing.apply()
    assert "failing failed" in logged(caplog) and PRIVATE not in logged(caplog)
