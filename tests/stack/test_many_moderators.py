import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.stack.conftest import assert_nothing_lost, remarks, start_import, upload_state

MAKE_TOKENS = """
from moderation.actions.tokens import create_token
from moderation.models import Community, Role
busy = Community.objects.get(name="busy")
for number in range(20):
    print(create_token(None, f"moderator {number}", Role.MODERATOR, [busy]))
"""


def test_twenty_moderators_deciding_during_an_import_meet_no_error_and_decide_nothing_twice(
    either_stack, receiver
):
    site = either_stack
    thread = site.post_thread(remarks(8), id="contested", community="busy")
    receiver.open()
    receiver.subscribe(site, "busy")
    tokens = site.checkrail("shell", "--no-imports", "--command", MAKE_TOKENS).split()

    def moderate(number):
        comments = random.Random(number).sample(thread["comments"], k=8)
        body = {"action": ["keep", "remove"][number % 2]}
        return [
            site.api(comment["api_url"] + "decisions/", body, tokens[number]).status_code
            for comment in comments
        ]

    # Into the very thread that they are deciding, in twenty transactions.
    more = [{"id": f"more{number}", "text": "Agreed."} for number in range(400)]
    upload = start_import(site, [{"id": "contested", "community": "busy", "comments": more}])
    with ThreadPoolExecutor(20) as moderators:
        statuses = Counter(status for each in moderators.map(moderate, range(20)) for status in each)

    assert statuses == {201: 8, 409: 19 * 8}
    assert len(site.api("decisions/?community=busy").json()["results"]) == 8
    site.wait_until(lambda: upload_state(site, upload) == "done", "the import")
    assert site.api(thread["api_url"]).json()["comment_count"] == 408
    site.wait_until(lambda: len(receiver.events) == 8, "the webhooks")
    assert_nothing_lost(site)
    assert "deadlock" not in site.log.lower()
