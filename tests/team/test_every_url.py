"""Finds every address of the site and tries it as each kind of visitor.

Reading takes a viewer and writing a moderator, unless a table here says otherwise. So a new page is covered
as soon as it is routed.
"""

import re
from urllib.parse import urlencode

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver

from moderation.actions.tokens import create_token
from moderation.models import Role
from tests.factories import make_community, make_user
from tests.team.furnished import PRIVATE, Furnished

SIGNED_OUT, OUTSIDER, SITE_ADMIN = -1, 0, Role.ADMIN + 1

PUBLIC = "login/|join/.*|reset/.*|healthz|readyz|metrics|api/v1/schema/|api/v1/"
# Routes as patterns, with # for a number; the first match counts.
TO_READ = {
    SITE_ADMIN: "people/|import/#/.*",
    Role.ADMIN: ".*/erase/|connections/.+|labelling/export/",
    Role.MODERATOR: "audit.*|import/.*",
    Role.VIEWER: ".*",
}
TO_WRITE = {
    SITE_ADMIN: "people/(#/)?|communities/|import/#/.*",
    Role.ADMIN: "communities/#/(|team/|thresholds/|export/|retrain/.*)"
    "|(members|invitations|people|notes|models|connections)/.*|.*/erase/|.*/settle/",
    Role.VIEWER: "account/|logout/|queue/blur/",
    Role.MODERATOR: ".*",
}
# These touch only the visitor's own account or communities, whichever those are.
OWN_AFFAIRS = "account/|logout/|queue/blur/|import/examples/.*"
# Pages that only read, whatever the method.
NO_FORM = "watch/|collaborative/|overview/|audit.*|images/.*|.*/thresholds/preview/"
# Not a community's data: sessions, failed sign-ins, a token's last use, and a reader's wish for explanations.
HOUSEKEEPING = re.compile(r'\w+ (\w+ )*"(django_session|axes_\w+|moderation_job|moderation_token)"')


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield re.sub(r"<int:\w+>", "#", prefix + str(pattern.pattern)), pattern.callback


def requests(site):
    for route, view in routes():
        path = "/" + re.sub(r"([\w-]+)/#", lambda named: f"{named[1]}/{site.objects[named[1]].pk}", route)
        path = re.sub("<.*?>", "unknown", path)
        if endpoint := getattr(view, "cls", None):
            for method in ("get", "post", "patch", "put", "delete"):
                if hasattr(endpoint, method):
                    body = (
                        {}
                        if method == "get"
                        else {"data": site.json(route), "content_type": "application/json"}
                    )
                    yield route, method, path, body
            continue
        *vague, named = site.queries()
        for query in [named] if "#" in route or route.startswith("author/") else [*vague, named]:
            yield route, "get", f"{path}?{urlencode(query)}", {}
        yield route, "post", f"{path}?{urlencode(named)}", {"data": site.form(route)}


def visitor(level, site):
    """A browser's client, and a program's."""
    browser = Client(raise_request_exception=False)
    if level == SIGNED_OUT:
        return browser, browser
    role = Role(level) if level in Role.values else Role.ADMIN
    communities = {OUTSIDER: [make_community()], SITE_ADMIN: []}.get(level, [site.community])
    browser.force_login(make_user(community=communities[0], role=role) if communities else site.site_admin)
    token = create_token(None, "walker", role, communities)
    return browser, Client(raise_request_exception=False, headers={"Authorization": f"Bearer {token}"})


def attempt(client, method, path, body):
    """The reply, its text and whether anything was written. The database is left as it was."""
    cookies = client.cookies.output(header="")
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        response = getattr(client, method)(path, **body)
        text = response.getvalue().decode(errors="replace")
        transaction.set_rollback(True)
    client.cookies.clear()
    for cookie in cookies.splitlines():
        client.cookies.load(cookie)
    writes = [query["sql"] for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
    return response, text, any(not HOUSEKEEPING.match(sql) for sql in writes)


def fault(level, route, method, response, text, wrote):
    status = response.status_code
    table = TO_READ if method == "get" or re.fullmatch(NO_FORM, route) else TO_WRITE
    needed = next(role for role, pattern in table.items() if re.fullmatch(pattern, route))
    public = re.fullmatch(PUBLIC, route)
    if status >= 500:
        return "failed"
    if level < Role.VIEWER and PRIVATE in text:
        return "leaked"
    if (
        level == SIGNED_OUT
        and not public
        and status != 401
        and not response.get("Location", "").startswith("/login/")
    ):
        return "needs no sign-in"
    if level >= needed:
        return "was refused" if status in (401, 403, 404) and not public else None
    if wrote and not (level != SIGNED_OUT and re.fullmatch(OWN_AFFAIRS, route)):
        return "wrote"
    refusals = (404, 405) if level == OUTSIDER and needed < SITE_ADMIN else (403, 404, 405)
    return "was not refused" if level > SIGNED_OUT and "#" in route and status not in refusals else None


@pytest.mark.parametrize(
    "level",
    [SIGNED_OUT, OUTSIDER, *Role, SITE_ADMIN],
    ids=["signed out", "admin of another community", "viewer", "moderator", "admin", "site admin"],
)
def test_every_address_gives_each_visitor_their_due_and_no_more(level, db):
    site = Furnished()
    browser, program = visitor(level, site)
    faults, seen, changed = [], set(), set()
    for route, method, path, body in requests(site):
        is_api = route.startswith("api/") and route != "api/v1/docs/"
        response, text, wrote = attempt(program if is_api else browser, method, path, body)
        if found := fault(level, route, method, response, text, wrote):
            faults.append(f"{method.upper()} {path} {found} ({response.status_code})")
        if PRIVATE in text:
            seen.add(route)
        if wrote:
            changed.add(route)
    assert not faults, "\n".join(faults)
    if level == SITE_ADMIN:
        # The walk would prove nothing if its requests could neither show nor change anything.
        assert seen >= {"", "threads/#/", "watch/", "author/", "audit.csv", "api/v1/queue/"}
        assert changed >= {"decisions/", "communities/#/", "connections/", "import/paste/", "api/v1/threads/"}
