import io
import json
import os
import random
import subprocess
import sys
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from ml.conversation import BEHAVIOURS, REASONS, Comment, CommentLabels, Thread, ThreadLabels
from ml.training import images, pipeline
from ml.training.targets import hazard_rows
from ml.tree import reply_tree
from tests.ml.threads import ANSWER, INSULT, SPAM, STRAY, photo, thread_of

REASON_OF = {ANSWER: None, INSULT: "toxic", SPAM: "spam", STRAY: "off_topic"}


def labelled_thread(texts):
    collaborative = texts.count(ANSWER) > 2
    labels = ThreadLabels(collaborative=collaborative, behaviours=dict.fromkeys(BEHAVIOURS, collaborative))
    thread = thread_of(*texts, chained=True, labels=labels)
    for comment in thread.comments:
        comment.labels = CommentLabels(**{reason: reason == REASON_OF[comment.text] for reason in REASONS})
    return thread


@pytest.fixture
def corpus(tmp_path):
    rng = random.Random(0)
    (folder := tmp_path / "corpus" / "bikes").mkdir(parents=True)
    for split, count in (("train", 30), ("dev", 20), ("test", 12)):
        threads = [labelled_thread(rng.choices(list(REASON_OF), [5, 1, 1, 1], k=4)) for _ in range(count)]
        (folder / f"{split}.jsonl").write_text("\n".join(thread.model_dump_json() for thread in threads))
    return folder.parent


def test_score_prints_a_line_per_thread_and_makes_no_database(tmp_path):
    (tmp_path / "flower.jpg").write_bytes(photo("flower.jpg"))
    thread = {"id": "t1", "images": ["flower.jpg"], "comments": [{"id": "c1", "text": INSULT}, {"text": ""}]}
    (tmp_path / "thread.json").write_text(json.dumps(thread))
    done = subprocess.run(
        [sys.executable, "manage.py", "score", tmp_path / "thread.json", "--explain"],
        env=os.environ
        | {"CHECKRAIL_DATA": str(tmp_path / "data"), "DJANGO_SETTINGS_MODULE": "webapp.settings"},
        capture_output=True,
        check=True,
    )
    [line] = done.stdout.splitlines()
    insult, empty = json.loads(line)["comments"]
    assert set(insult["explanation"]) == set(insult["flags"]) >= {"toxic"}
    assert insult["off_topic"] == round(insult["off_topic"], 4) > 0
    assert empty["toxic"] is None
    assert not (tmp_path / "data").exists()


def test_a_stopped_training_resumes_to_the_same_bundle_and_it_has_learnt(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(pipeline, "CONCEPTS", ["a flower", "a temple", "a bicycle"])
    monkeypatch.setattr(images, "MOST_TITLES", 0)
    written = pipeline.written_set()
    monkeypatch.setattr(pipeline, "written_set", lambda: replace(written, threads=written.threads[::150]))

    def train(name):
        call_command("train", corpus, "--out", tmp_path / name, "--work", tmp_path / f"{name}-work")
        return (tmp_path / name / "manifest.json").read_text()

    def stop(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as interrupted, pytest.raises(KeyboardInterrupt):
        interrupted.setattr(pipeline, "train_drail", stop)
        train("resumed")
    assert train("resumed") == train("whole")

    call_command("evaluate", corpus, "--json", "--bundle", tmp_path / "whole", stdout=(out := io.StringIO()))
    figures = {row["measure"]: row["value"] for row in map(json.loads, out.getvalue().splitlines())}
    assert figures["derailed: AUC"] > 0.95
    assert "collaborative: macro-F1" in figures


def test_a_bad_corpus_is_named_with_its_line(corpus):
    with (corpus / "bikes" / "test.jsonl").open("a") as file:
        file.write('\n{"comments": [{"text": "x", "labels": {"harm": 7}}]}')
    with pytest.raises(CommandError, match=r"test.jsonl, line 13: comments.0.labels.harm"):
        call_command("evaluate", corpus)
    with pytest.raises(CommandError, match="holds no other"):
        call_command("evaluate", corpus, "--split", "other")


def test_the_forecast_learns_nothing_from_past_where_a_thread_was_cut():
    thread = labelled_thread([ANSWER, ANSWER, INSULT, ANSWER])
    rows = [[value for value in row if value == value] for row in hazard_rows(thread, reply_tree(thread))]
    assert rows == [[0, 1], [1], [0], []]
    unlabelled = Thread(flat=True, comments=[Comment(text="a"), Comment(text="b")])
    assert all(value != value for row in hazard_rows(unlabelled, reply_tree(unlabelled)) for value in row)
