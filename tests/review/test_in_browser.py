"""The daily paths, in Chromium. `Hands` counts every key and click."""

import pytest
from playwright.sync_api import expect

from moderation.models import Case, CommentScore, Decision
from tests.factories import attach_image, make_comment, make_thread, make_user, score_thread
from tests.review.support import OFF_TOPIC, SPAM, THREAT, TOXIC, state_of
from tests.support.browser import assert_accessible
from tests.support.servers import wait_until

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


class Hands:
    def __init__(self, page):
        self.page, self.inputs = page, 0

    def press(self, *keys):
        for key in keys:
            self.inputs += 1
            self.page.keyboard.press(key)

    def tap(self, name):
        self.inputs += 1
        self.page.get_by_role("button", name=name).filter(visible=True).first.tap()

    def rests_on(self, comment):
        expect(self.page.locator(f"#comment-{comment.pk}[aria-current]")).to_be_in_viewport()

    def reads(self, message):
        expect(self.page.locator("#toast")).to_contain_text(message)


@pytest.fixture
def open_queue(page_for, moderator):
    def start(address="/", user=moderator, **options):
        page = page_for(user, **options)
        page.goto(address)
        return page, Hands(page)

    return start


def cases(community, *scores, **fields):
    return [make_comment(make_thread(community), scores=one, **fields) for one in scores]


def test_one_key_a_decision_and_none_to_see_the_parent_or_reach_the_next_case(open_queue, thread):
    parent = make_comment(thread, scores={})
    threat = make_comment(parent=parent, scores=THREAT)
    insult, spam, chat = cases(thread.community, TOXIC, SPAM, OFF_TOPIC)
    page, hands = open_queue()
    hands.rests_on(threat)
    expect(page.locator(f"#comment-{parent.pk}")).to_be_in_viewport()
    assert not page.locator("script[src*=plotly]").count()

    for key, following in (("1", insult), ("e", spam), ("s", chat)):
        hands.press(key)
        hands.rests_on(following)
    hands.press("f")
    expect(page.get_by_text("That was the last case")).to_be_visible()
    hands.reads("Kept.")
    assert [state_of(one) for one in (threat, insult, spam, chat)] == [
        "removed",
        "escalated",
        "waiting",
        "kept",
    ]
    assert (hands.inputs, threat.decisions.get().rule_number) == (4, 1)

    hands.press("u")
    hands.rests_on(chat)
    hands.press("k")
    hands.rests_on(spam)
    assert state_of(chat) == "waiting"


def test_a_crowded_case_comes_in_portions_and_the_list_refills_itself(open_queue, thread, monkeypatch):
    monkeypatch.setattr("moderation.views.review.case.COMMENTS_A_CASE", 1)
    monkeypatch.setattr("moderation.queries.queue.CASES_AT_ONCE", 1)
    first, second = (make_comment(thread, scores=TOXIC) for _ in range(2))
    calm = make_comment(make_thread(thread.community), scores={})
    spam = make_comment(calm.thread, scores=SPAM)
    page, hands = open_queue()
    for comment in (first, second):
        hands.rests_on(comment)
        hands.press("f")
    hands.rests_on(spam)
    page.get_by_role("button", name="1 unflagged comment").click()
    page.locator(f"#comment-{calm.pk}").click()
    hands.rests_on(calm)


def test_typing_decides_nothing_and_a_held_key_decides_once(open_queue, thread):
    first, second, _ = (make_comment(thread, scores=TOXIC) for _ in range(3))
    page, hands = open_queue()
    hands.press("m")
    page.keyboard.type("sad 123")
    hands.press("Enter", "Control+1")
    for _ in range(30):
        page.keyboard.down("f")
    page.keyboard.up("f")
    hands.reads("Kept.")
    hands.rests_on(second)
    assert list(Decision.objects.values_list("comment", "note")) == [(first.pk, "sad 123")]


def test_new_items_move_nothing_and_a_counter_offers_them(page_for, moderator, community):
    (spam,) = cases(community, SPAM)
    page = page_for(moderator)
    page.clock.install()
    page.goto("/")
    hands, watched = Hands(page), [page.locator(f"#comment-{spam.pk}"), page.locator(".entry")]
    boxes = [one.bounding_box() for one in watched]
    (threat,) = cases(community, THREAT)
    page.clock.fast_forward(6000)
    expect(page.get_by_role("button", name="Show 1 new")).to_be_visible()
    assert [one.bounding_box() for one in watched] == boxes
    hands.press("r")
    hands.rests_on(threat)


def test_bulk_decisions_take_a_preview_and_one_undo(open_queue, thread):
    copies = cases(thread.community, SPAM, SPAM, SPAM, text="Cheap boots, today only")
    chat = [make_comment(thread, scores=OFF_TOPIC) for _ in range(3)]
    page, hands = open_queue()
    hands.press("d")
    expect(page.get_by_role("dialog").get_by_role("checkbox")).to_have_count(3)
    hands.press("3", "Enter")
    hands.reads("Removed under rule 3: 3 comments.")
    hands.rests_on(chat[0])
    assert hands.inputs == 3

    hands.press("x", "j", "x", "e")
    expect(page.get_by_role("button", name="Apply to 2")).to_be_focused()
    hands.press("Enter")
    hands.reads("Escalated: 2 comments.")
    hands.press("u")
    hands.reads("Undid 2 decisions.")
    hands.rests_on(chat[0])
    hands.press("Shift+F")
    hands.reads("Kept: 3 comments.")
    assert [state_of(one) for one in copies + chat] == ["removed"] * 3 + ["kept"] * 3


def test_colleagues_are_steered_apart_and_the_slower_sees_who_decided(open_queue, community):
    first, second, third = cases(community, THREAT, TOXIC, SPAM)
    page, mira = open_queue()
    page.wait_for_load_state("networkidle")
    other_page, noor = open_queue(user=make_user("noor", community))
    noor.rests_on(second)
    other_page.wait_for_load_state("networkidle")
    mira.press("f")
    mira.rests_on(third)

    mira.press("p")
    expect(page.get_by_text("noor has this case open")).to_be_visible()
    noor.press("2")
    noor.reads("Removed under rule 2.")
    mira.press("f")
    mira.reads("noor has already removed that comment under rule 2.")
    assert (state_of(first), second.decisions.count()) == ("kept", 1)


def test_leaving_the_queue_ends_the_claim(open_queue, community):
    cases(community, THREAT)
    page, _ = open_queue()
    claimed = Case.objects.exclude(claimed_by=None)
    # Or the claim, still on its way, could arrive after its own release.
    wait_until(claimed.exists, "the claim", 30)
    page.goto("/threads/")
    wait_until(lambda: not claimed.exists(), "the claim to end", 30)


def test_a_decision_that_cannot_be_sent_says_so_and_keeps_its_note(open_queue, thread, console_errors):
    first, _ = (make_comment(thread, scores=TOXIC) for _ in range(2))
    page, hands = open_queue()
    page.route("**/decisions/", lambda route: route.abort())
    page.get_by_label("Note for the next decision").fill("Third warning")
    hands.press("Enter", "1")
    hands.reads("Not saved.")
    hands.press("k")
    expect(page.get_by_label("Note for the next decision")).to_have_value("Third warning")
    expect(page.locator(f"#comment-{first.pk}")).to_have_attribute("data-state", "waiting")
    assert len(console_errors) == 1
    console_errors.clear()


def test_on_a_phone_one_tap_decides_and_an_image_stays_blurred_until_asked(open_queue, community):
    insult, spam = cases(community, TOXIC, SPAM, text="هذه صورة جميلة")
    attach_image(insult.thread, insult)
    page, hands = open_queue(**PHONE, color_scheme="dark")
    expect(page.locator(".prose p")).to_have_css("direction", "rtl")
    expect(page.locator(".picture img")).not_to_have_css("filter", "none")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert_accessible(page)
    hands.tap("Reveal")
    expect(page.locator(".picture img")).to_have_css("filter", "none")
    hands.tap("Remove under rule 1")
    hands.rests_on(spam)
    hands.reads("Removed under rule 1.")
    assert hands.inputs == 2


def test_the_thread_page_shows_charts_local_times_and_words_as_they_arrive(open_queue, thread):
    text = "👩🏽‍🚒🎉 you absolute clown\r\nbye"
    comment = make_comment(thread, text, scores=TOXIC, created_at="2026-11-01T09:30:00Z")
    score_thread(thread)
    page, hands = open_queue(f"/threads/{thread.pk}/", timezone_id="Asia/Kolkata", locale="en-GB")
    expect(page.locator(".comment time")).to_have_text("1 Nov 2026, 15:00")
    expect(page.locator(".about .chart.drawn .bars .point")).to_have_count(9)
    expect(page.locator(".details .chart.drawn .scatterlayer .trace")).to_have_count(3)

    CommentScore.objects.update(explanation={"toxic": [[10, 18, 0.5], [19, 24, 0.9]]})
    expect(page.locator(".comment mark")).to_have_text(["absolute", "clown"])
    expect(page.locator(".details mark")).to_have_text(["absolute", "clown"])
    assert_accessible(page)

    hands.press("l", "1")
    expect(page.locator("#label-dialog [name=harm][value='1']")).to_be_checked()
    hands.press("Escape", "?")
    expect(page.get_by_role("dialog", name="Keys and images")).to_be_visible()
    assert state_of(comment) == "waiting"


def test_keys_reveal_an_image_move_through_context_search_and_open_the_thread(open_queue, thread):
    parent = make_comment(thread, scores={})
    insult = make_comment(parent=parent, scores=TOXIC, author="cho")
    make_comment(make_thread(thread.community), scores=SPAM, author="cho")
    attach_image(thread, insult)
    page, hands = open_queue()
    hands.press("v")
    expect(page.locator(".picture img")).to_have_css("filter", "none")
    hands.press("Shift+K")
    hands.rests_on(parent)
    hands.press("Shift+J", "a")
    expect(page.get_by_role("dialog").get_by_role("checkbox")).to_have_count(2)
    hands.press("Escape", "Shift+L")
    expect(page.locator("#label-dialog")).to_contain_text("Collaborative")
    hands.press("Escape", "/")
    expect(page.locator("[name=q]")).to_be_focused()
    hands.press("Escape", "o")
    page.wait_for_url(f"**/threads/{thread.pk}/?comment={insult.pk}")
    hands.rests_on(insult)
    assert not Decision.objects.exists()


def test_another_threads_threat_comes_before_the_rest_of_this_case(open_queue, thread):
    first, chat = (make_comment(thread, scores=one) for one in (THREAT, OFF_TOPIC))
    (second,) = cases(thread.community, THREAT)
    _, hands = open_queue()
    for comment, key in ((first, "f"), (second, "f"), (chat, "e")):
        hands.rests_on(comment)
        hands.press(key)
    hands.reads("Escalated.")
    assert [state_of(one) for one in (first, second, chat)] == ["kept", "kept", "escalated"]
