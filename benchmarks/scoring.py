"""All three models beside Detoxify (unitary/toxic-bert) alone, on the same comments in the same run.

python -m benchmarks.scoring THREADS.jsonl [--comments 1000]
"""

import argparse
import random
import statistics
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from ml.conversation import Comment, Thread
from ml.encoders.loading import has_bfloat16
from ml.encoders.tokens import batches_by_tokens
from ml.explain import explain
from ml.scorer import Scorer
from ml.training.corpus import read_threads

PEER = "unitary/toxic-bert"
PEER_BATCH = 16
EXPLAINED_TOKENS = range(45, 56)


def sample(path: Path, comments: int) -> list[Thread]:
    threads, chosen = read_threads(path), []
    for thread in random.Random(0).sample(threads, len(threads)):
        if comments > 0:
            chosen.append(thread)
            comments -= len(thread.comments)
    return chosen


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


@torch.inference_mode()
def peer_seconds(texts: list[str], device: torch.device, fastest: bool) -> float:
    """At its fastest it has batches by tokens, and half precision where that is native, else int8."""
    tokenizer = AutoTokenizer.from_pretrained(PEER)
    model = AutoModelForSequenceClassification.from_pretrained(PEER).to(device)
    if fastest and (device.type == "cuda" or has_bfloat16()):
        model = model.bfloat16()
    elif fastest:
        warnings.simplefilter("ignore")  # it is deprecated, and still the quickest to hand
        model = torch.ao.quantization.quantize_dynamic(model, {torch.nn.Linear})

    def score(texts: list[str]) -> None:
        ids = sorted(tokenizer(texts, truncation=True).input_ids, key=len)
        batches = [range(len(ids))[start : start + PEER_BATCH] for start in range(0, len(ids), PEER_BATCH)]
        if fastest:
            batches = batches_by_tokens([*map(len, ids)], 65_536 if device.type == "cuda" else 512)
        for rows in batches:
            batch = tokenizer.pad({"input_ids": [ids[row] for row in rows]}, return_tensors="pt")
            model(**batch.to(device)).logits.sigmoid().tolist()

    score(["A first call is slow."])
    return seconds(lambda: score(texts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("threads", type=Path)
    parser.add_argument("--comments", type=int, default=1000)
    options = parser.parse_args()
    threads = sample(options.threads, options.comments)
    texts = [comment.text for thread in threads for comment in thread.comments]

    scorer = Scorer()
    scorer.score([Thread(comments=[Comment(text="A first call is slow, you idiot.")])])
    ours = seconds(lambda: list(scorer.stream(threads)))
    print(f"Checkrail: {len(texts) / ours:.1f} comments a second")
    typical = [
        text
        for text in texts
        if len(scorer.reader.encoder.tokenize(tuple(text.split())).ids) in EXPLAINED_TOKENS
    ]
    lone = [Thread(comments=[Comment(id="c", text=text)]) for text in typical[:15]]
    if times := [seconds(lambda each=each: explain(scorer, each, "c", ["toxic"])) for each in lone]:
        print(f"Explaining 50 tokens: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")
    for form, fastest in (("float32, sorted batches of 16", False), ("at its fastest", True)):
        theirs = peer_seconds(texts, scorer.device, fastest)
        print(f"{PEER}, {form}: {len(texts) / theirs:.1f} a second, a ratio of {theirs / ours:.1f}")


if __name__ == "__main__":
    main()
