import json
import shutil

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.bundle import load_bundle
from ml.conversation import Thread
from ml.encoders.sources import SOURCES
from ml.explain import explain
from ml.manifest import SHIPPED, BundleError
from ml.scorer import Scorer
from ml.staging import POST
from tests.ml.threads import ANSWER, INSULT, SPAM, STRAY, THREAT, judged, numbers, photo, thread_of


def test_what_a_comment_is_batched_with_changes_nothing(scorer):
    crowd = [thread_of(ANSWER * times, SPAM) for times in range(1, 8)]
    among = scorer.score([*crowd, thread_of(INSULT)])[-1].comments[0]
    assert numbers(among) == pytest.approx(numbers(judged(scorer, INSULT)[0]), abs=1e-4)


def test_a_reply_scored_from_its_parents_state_scores_as_in_the_whole_thread(scorer):
    thread = thread_of(ANSWER, INSULT, "[deleted]", STRAY, THREAT, chained=True, images=["flower.jpg"])
    [whole] = scorer.score([thread], photo)
    states = {POST: whole.state} | {comment.id: comment.state for comment in whole.comments}
    for at in (3, 4):
        pair = thread.model_copy(update={"comments": thread.comments[at - 1 : at + 1]})
        known = {name: states[name] for name in (POST, f"c{at - 1}")}
        [reply] = scorer.score([pair], photo, [known])[0].comments
        assert numbers(reply) == pytest.approx(numbers(whole.comments[at]), abs=2e-3)
    assert scorer.score([thread], known=[states])[0].behaviours == pytest.approx(whole.behaviours, abs=2e-3)


@settings(max_examples=25)
@given(st.lists(st.text(max_size=60), max_size=4), st.text(max_size=20), st.booleans())
def test_any_text_gives_probabilities_or_nulls(scorer, texts, title, flat):
    comments = judged(scorer, *texts, title=title, text="", flat=flat)
    assert len(comments) == len(texts)
    for scores in comments:
        assert scores.derailed is None or all(value is None or 0 <= value <= 1 for value in numbers(scores))


def test_threads_without_comments_are_scored_as_empty(scorer):
    assert [result.comments for result in scorer.score([Thread(), thread_of()])] == [[], []]
    assert scorer.score([Thread()])[0].collaborative is None


def test_running_out_of_memory_shrinks_the_batch(scorer, monkeypatch):
    texts = [f"{ANSWER} Tip number {number}." for number in range(40)]
    expected = [scores.toxic for scores in judged(scorer, *texts)]
    encode = scorer.reader.encode

    def small_device(tokens):
        if tokens.ids.numel() > 300:
            raise torch.OutOfMemoryError
        return encode(tokens)

    monkeypatch.setattr(scorer.reader, "encode", small_device)
    monkeypatch.setattr(scorer.reader, "batch_tokens", 4096)
    assert [scores.toxic for scores in judged(scorer, *texts)] == pytest.approx(expected, abs=1e-4)
    assert scorer.reader.batch_tokens == 256


def test_products_in_bfloat16_move_no_probability_far(scorer, monkeypatch):
    def scores(has_bfloat16):
        monkeypatch.setattr("ml.encoders.loading.has_bfloat16", lambda: has_bfloat16)
        return [value for each in judged(scorer, ANSWER, INSULT, STRAY, THREAT) for value in numbers(each)]

    fast, exact = scores(True), scores(False)
    assert fast != exact
    assert fast == pytest.approx(exact, abs=0.02)


def test_half_precision_as_on_a_gpu_moves_no_probability_far(scorer, monkeypatch):
    monkeypatch.setattr("ml.encoders.bert.precision", lambda device: torch.float16)
    half = Scorer()
    found = judged(half, ANSWER, THREAT, "tujhe jaan se maar dunga")
    assert explain(half, thread_of("You clown"), "c0", ["toxic"]).words["toxic"][1][2] > 0
    monkeypatch.undo()
    for ours, exact in zip(found, judged(scorer, ANSWER, THREAT, "tujhe jaan se maar dunga"), strict=True):
        assert numbers(ours) == pytest.approx(numbers(exact), abs=0.02)


def test_a_caption_says_what_the_image_shows(scorer):
    assert "flower" in scorer.caption(photo("flower.jpg"))
    assert scorer.caption(b"not an image") == ""


def test_the_shipped_bundle_is_small_and_holds_no_pickle():
    assert sorted(path.name for path in SHIPPED.iterdir()) == ["manifest.json", "weights.safetensors"]
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 25_000_000


def test_damaged_weights_and_newer_formats_are_refused(tmp_path):
    folder = shutil.copytree(SHIPPED, tmp_path / "bundle")
    (folder / "weights.safetensors").write_bytes(b"cut short")
    with pytest.raises(BundleError, match="damaged"):
        load_bundle(folder)
    (folder / "manifest.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(BundleError, match="format 99"):
        load_bundle(folder)


def test_an_encoder_from_a_folder_must_be_the_one_trained_on(scorer, tmp_path, monkeypatch):
    source, expected = SOURCES["english"], scorer.manifest.encoders["english"]
    folder = shutil.copytree(source.folder(), tmp_path / "all-MiniLM-L6-v2")
    monkeypatch.setenv("CHECKRAIL_ENCODERS", str(tmp_path))
    assert source.folder(expected) == folder
    (folder / "model.safetensors").write_bytes(b"other weights")
    with pytest.raises(BundleError, match="not those of sentence-transformers/all-MiniLM-L6-v2"):
        source.folder(expected)
    with pytest.raises(BundleError, match="is missing"):
        SOURCES["vision"].folder()
