from copy import deepcopy
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command

from ml.tree import reply_tree
from moderation.actions import threads as storing
from moderation.actions.decisions import decide
from moderation.importers import read_thread
from moderation.models import AuditEntry, CaseItem, Comment, Community, Decision, Thread
from tests.factories import conversation, make_user, score_comment
from tests.imports import exports
from tests.imports.support import as_lines, read, run_import

pytestmark = pytest.mark.django_db


def thread_of(*comments, **post):
    return {"id": "t1", "title": "Summit", **post, "comments": list(comments)}


def waiting():
    return set(Comment.objects.filter(scoring=Comment.Scoring.WAITING).values_list("external_id", flat=True))


def keep(comment, note=""):
    user = make_user(community=comment.thread.community)
    return decide(user, [comment], Decision.Verdict.KEEP, note=note).made


def test_comments_load_in_any_order_with_missing_parents_and_loops(write):
    pairs = [("c2", "c1"), ("c1", None), ("c3", "gone"), ("c4", "c5"), ("c5", "c4")]
    report = run_import(write(thread_of(*({"id": a, "parent_id": b, "text": "Hi"} for a, b in pairs))))
    stored = conversation(Thread.objects.get())
    assert reply_tree(stored).parents == [1, None, None, 4, None]
    assert stored.comments[2].parent_id == "gone"
    assert "c5 of thread t1 was its own ancestor" in report["problems"][0]["cause"]


def test_a_comment_without_an_author_loads_and_one_without_text_is_listed_by_line(write):
    report = run_import(
        write('{"comments": [\n{"author": null, "text": "Still here"},\n{"author": "ben"}\n]}')
    )
    assert Comment.objects.get().text == "Still here"
    assert (report["read"], report["comments"], report["skipped"]) == (2, 1, 1)
    assert report["problems"] == [
        {"file": "export1", "line": 3, "cause": "The comment has no text.", "skipped": True}
    ]


@pytest.mark.parametrize("spelling", [" Café au lait ", "Café\xa0au lait", "Cafe\u0301 au lait"])
def test_a_comment_without_an_id_is_found_again_however_the_file_was_saved(write, spelling):
    for text in ("Café au lait", spelling):
        run_import(write(thread_of({"author": "ana", "text": text})))
    assert Comment.objects.count() == 1


def test_importing_again_keeps_a_decision_and_an_edit_reopens_it(write):
    run_import(write(exports.OWN))
    for comment in Comment.objects.all():
        score_comment(comment, toxic=0.99)
    keep(Comment.objects.get(external_id="c1"))

    again = run_import(write(exports.OWN))
    assert (again["new_comments"], again["unchanged_comments"], waiting()) == (0, 2, set())
    assert Decision.objects.get().standing
    assert AuditEntry.objects.filter(action="threads.imported").count() == 1

    edited = deepcopy(exports.OWN)
    edited["comments"][0]["text"] = "Which trail, you clown?"
    assert run_import(write(edited))["updated_comments"] == 1
    comment = Comment.objects.get(external_id="c1")
    assert (waiting(), comment.item.state) == ({"c1", "c2"}, CaseItem.State.WAITING)
    assert [earlier.text for earlier in comment.earlier_texts.all()] == ["Which trail?"]


@pytest.mark.parametrize("text", ["nice try \ud83d", "a\u0000b"], ids=["surrogate", "nul"])
def test_characters_that_databases_refuse_are_stored_and_decidable(write, text):
    comment = {"id": text, "text": text, "author": text, "created_at": text, "images": [text]}
    run_import(write(thread_of(comment, community=text, title=text)))
    assert len(Comment.objects.get().text) == len(text)
    assert keep(Comment.objects.get(), note=text)


def test_a_time_that_cannot_be_read_is_unknown_and_reported(write):
    report = run_import(write(thread_of({"text": "Hi", "created_at": "last Tuesday"})))
    assert (Comment.objects.get().created_at, report["skipped"]) == (None, 0)
    assert "“last Tuesday” is not a date" in report["problems"][0]["cause"]
    assert keep(Comment.objects.get())


def test_times_keep_their_order_across_a_change_of_clocks(write, settings):
    settings.TIME_ZONE = "Asia/Kolkata"
    reply = {"text": "Reply", "created_at": "2026-11-01T01:10:00-05:00"}
    run_import(write(thread_of(reply, {"text": "Parent", "created_at": "2026-11-01T01:50:00-04:00"})))
    first, second = Comment.objects.order_by("created_at")
    assert (first.text, second.created_at - first.created_at) == ("Parent", timedelta(minutes=20))


def test_every_format_imports_once_however_often_it_comes(write):
    files = [
        *map(write, exports.EXPORTS),
        write({"comments": [{"text": "lol"}] * 2}),
        write("text\nha\nha\n"),
    ]
    run_import(*files)
    before = list(Comment.objects.order_by("pk").values()), list(Thread.objects.order_by("pk").values())
    report = run_import(*files)
    assert (report["new_threads"], report["new_comments"], report["updated_comments"]) == (0, 0, 0)
    assert (
        list(Comment.objects.order_by("pk").values()),
        list(Thread.objects.order_by("pk").values()),
    ) == before


@pytest.mark.parametrize(
    "contents",
    [
        (exports.HACKERNEWS, {"id": 1, "comments": [{"id": 2, "text": "Ours"}]}),
        (exports.WORDPRESS, exports.WORDPRESS.replace("walks.example", "runs.example")),
        (exports.DISCOURSE, exports.DISCOURSE | {"title": "Cars", "created_at": "2020-01-01"}),
        ("id,text\n1,Boots\n", "id,text\n1,Cars\n"),
        ("post_id,id,author,text\n1,1,ana,Boots\n", "post_id,id,author,text\n1,1,ben,Cars\n"),
    ],
    ids=["formats", "blogs", "forums", "tables", "numbered tables"],
)
def test_equal_ids_from_different_sources_do_not_collide(write, contents):
    files = list(map(write, contents))
    for file in files * 2:
        report = run_import(file, "--community", "one")
        assert report["updated_comments"] == 0
    assert Thread.objects.count() == 2
    assert Comment.objects.count() == sum(len(read(file)[0][0].comments) for file in files)


def test_a_post_or_a_parent_that_comes_later_has_its_replies_rescored(write):
    parent, reply, other = (
        exports.reddit_comment(name, above, "Hi")["data"]
        for name, above in [("c1", "t3_p1"), ("c2", "t1_c1"), ("c3", "t3_p1")]
    )
    run_import(write(as_lines(reply, other)))
    Comment.objects.update(scoring=Comment.Scoring.SCORED)
    run_import(write(as_lines(parent)))
    assert waiting() == {"c1", "c2"}
    run_import(write(as_lines(exports.REDDIT_POST)))
    assert (waiting(), Thread.objects.get().title) == ({"c1", "c2", "c3"}, "Wind & rain")


def test_an_earlier_page_of_a_chat_goes_before_the_later_one(write):
    for days in ([3, 4], [1, 2, 5]):
        messages = [{"id": day, "content": "Hi", "timestamp": f"2026-01-0{day}"} for day in days]
        Comment.objects.update(scoring=Comment.Scoring.SCORED)
        run_import(write(exports.DISCORD | {"messages": messages}))
    assert [comment.id for comment in conversation(Thread.objects.get()).comments] == list("12345")
    assert waiting() >= set("1235")


def test_an_interrupted_import_is_completed_by_the_next(write, monkeypatch):
    monkeypatch.setattr(storing, "BATCH", 2)
    path = write({"comments": [{"text": "Same"}] * 5})

    def power_cut(stored):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        storing.store_threads(read(path)[0], progress=power_cut)
    assert run_import(path)["new_comments"] == 3
    assert sorted(Comment.objects.values_list("position", flat=True)) == [0, 1, 2, 3, 4]
    assert Thread.objects.get().comment_count == 5


def test_one_unreadable_file_or_a_dry_run_stores_nothing(write):
    with pytest.raises(CommandError, match="export2, line 1: The JSON is broken"):
        run_import(write(exports.OWN), write("{oops"), "--community", "new")
    report = run_import(write(exports.REDDIT), "--dry-run", "--community", "new")
    assert [report[key] for key in ("threads", "comments", "images", "skipped")] == [1, 2, 2, 0]
    assert not Community.objects.exists()


def test_the_command_says_when_the_export_is_partial(write, capsys):
    call_command("import_threads", write(exports.REDDIT))
    assert "partial: it holds 2 of 1,655 comments" in capsys.readouterr().out


def test_the_command_takes_a_tables_columns_and_refuses_one_that_is_not_there(write):
    path = write("who,text\nana,Hello\n")
    with pytest.raises(CommandError, match="No table has a column named “whom”"):
        run_import(path, "--column", "author=whom")
    run_import(path, "--column", "author=who")
    assert Comment.objects.get().author == "ana"


def test_many_threads_take_no_more_queries_than_a_few(django_assert_max_num_queries):
    threads = [read_thread(thread_of({"text": "Hi"}, id=number))[0] for number in range(50)]
    community = Community.objects.create(name="walks")
    for _ in range(2):
        with django_assert_max_num_queries(12):
            storing.store_threads(threads, community=community)
    assert Comment.objects.count() == 50
