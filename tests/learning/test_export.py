import io
import json
import zipfile

import PIL.Image
import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ml.conversation import BEHAVIOURS, REASONS, TARGETS, Thread
from moderation.actions.labels import set_labels
from moderation.actions.threads import store_threads
from moderation.importers import read_files
from moderation.models import Attachment, AuditEntry, Comment, Label
from tests.factories import make_comment, make_community, make_thread


def export(*arguments):
    call_command("export_threads", *arguments, stdout=(printed := io.StringIO()))
    return [json.loads(line) for line in printed.getvalue().splitlines()]


def import_file(path, community):
    with read_files([path]) as reading:
        return store_threads(reading.threads(), community=community, open_image=reading.original_image)


def test_labels_are_printed_in_the_thread_format_and_unknown_ones_are_absent(mia, comment):
    set_labels(mia, comment, {"toxic": False, "spam": None, "harm": 0, "religion": True})
    set_labels(mia, comment.thread, {"collaborative": False, "questions": True})
    make_comment(comment.thread, scores={"spam": 0.99})

    [thread] = export()
    assert thread["labels"] == {"collaborative": False, "behaviours": {"questions": True}}
    assert [each.get("labels") for each in thread["comments"]] == [
        {"toxic": False, "harm": 0, "targets": {"religion": True}},
        None,
    ]


def test_export_can_be_narrowed_and_never_holds_the_examples(mia, community, comment):
    set_labels(mia, comment, {"spam": True})
    set_labels(mia, make_comment(make_thread(community, is_example=True)), {"spam": True})
    make_thread(community)
    make_thread(make_community())

    assert [len(export(*each)) for each in ([], ["--community", "hiking"], ["--labelled"])] == [3, 2, 1]


def test_an_unknown_community_is_named_beside_the_known_ones(community):
    with pytest.raises(CommandError, match=r"“hikng”.*hiking"):
        export("--community", "hikng")


def test_a_zip_never_overwrites_a_file(community, tmp_path):
    (precious := tmp_path / "out.zip").write_text("mine")
    with pytest.raises(CommandError, match="exists"):
        export("--zip", precious)
    assert precious.read_text() == "mine"


def test_queries_do_not_grow_with_threads(community, django_assert_max_num_queries):
    for _ in range(20):
        make_comment(make_thread(community))
    with django_assert_max_num_queries(5):
        assert len(export()) == 20


def some_of(names):
    return st.dictionaries(st.sampled_from(names), st.booleans(), min_size=1)


texts = st.text(
    st.characters(exclude_categories=["Cs"], exclude_characters="\0") | st.sampled_from("\r\n\x85\u2028 <&")
)
levels = st.integers(0, 3)
comment_labels = st.fixed_dictionaries(
    {"harm": levels | st.lists(levels, min_size=2, unique=True)},
    optional={
        **dict.fromkeys(REASONS, st.booleans()),
        "targets": some_of(TARGETS),
        "spans": st.just([[0, 1]]),
    },
)
thread_labels = st.fixed_dictionaries(
    {"collaborative": st.booleans()}, optional={"behaviours": some_of(BEHAVIOURS), "derails": st.booleans()}
)
comments = st.lists(st.fixed_dictionaries({"text": texts, "labels": comment_labels}), min_size=1, max_size=4)


@settings(max_examples=20, suppress_health_check=list(HealthCheck))
@given(comments=comments, labels=thread_labels, text=texts)
def test_labels_and_text_survive_the_round_trip_exactly(db, tmp_path, comments, labels, text):
    first, second = make_community(rules=()), make_community(rules=())
    given = tmp_path / f"{first.name}.json"
    given.write_text(
        json.dumps({"id": "t", "title": "A", "text": text, "labels": labels, "comments": comments})
    )
    import_file(given, first)
    export("--community", first.name, "--zip", archive := given.with_suffix(".zip"))
    import_file(archive, second)

    [thread] = export("--community", second.name)
    assert (thread.get("text", ""), thread["labels"]) == (text, labels)
    assert [{"text": each["text"], "labels": each["labels"]} for each in thread["comments"]] == comments


@pytest.fixture
def illustrated(community):
    def photo(reference):
        if reference != "lost.png":
            PIL.Image.effect_noise((40, 30), 60).save(file := io.BytesIO(), "JPEG")
            return file.getvalue()
        return None

    reply = {"id": "c", "text": "Mine", "images": ["b.jpg"], "labels": {"spam": True}}
    thread = Thread(id="t", title="Summit", images=["a.jpg", "lost.png"], comments=[reply])
    store_threads([thread], community=community, open_image=photo)


def test_a_downloaded_zip_brings_its_images_to_another_community(
    client, admin, community, illustrated, tmp_path
):
    client.force_login(admin)
    response = client.post(reverse("download_export", args=[community.pk]), {"format": "zip"})
    (archive := tmp_path / "export.zip").write_bytes(response.getvalue())
    assert zipfile.ZipFile(archive).testzip() is None
    assert AuditEntry.objects.filter(action="label.export", actor=admin).exists()

    import_file(archive, other := make_community())
    before, after = (
        list(Attachment.objects.filter(thread__community=each).values_list("comment__external_id", "image"))
        for each in (community, other)
    )
    assert before == after
    assert [image is None for _, image in after] == [False, True, False]


def test_importing_an_export_back_changes_nothing(community, illustrated, tmp_path):
    before = export(), list(Label.objects.values()), list(Comment.objects.values())
    export("--zip", archive := tmp_path / "export.zip")
    import_file(archive, community)
    assert (export(), list(Label.objects.values()), list(Comment.objects.values())) == before


def test_only_an_admin_downloads(client, mia, community):
    client.force_login(mia)
    assert client.post(reverse("download_export", args=[community.pk])).status_code == 403
