"""All three models beside Detoxify (unitary/toxic-bert) alone, on the same comments in the same run.

python -m benchmarks.scoring THREADS.jsonl [--comments 1500]
"""

import argparse
import random
import resource
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from ml.conversation import Comment, Thread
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
def peer_seconds(texts: list[str], device: torch.device) -> float:
    tokenizer = AutoTokenizer.from_pretrained(PEER)
    model = AutoModelForSequenceClassification.from_pretrained(PEER).to(device)

    def score(texts: list[str]) -> None:
        ordered = sorted(texts, key=lambda text: len(tokenizer.tokenize(text)))
        for start in range(0, len(ordered), PEER_BATCH):
            batch = tokenizer(
                ordered[start : start + PEER_BATCH], padding=True, truncation=True, return_tensors="pt"
            )
            model(**batch.to(device)).logits.sigmoid().tolist()

    score(["A first call is slow."])
    return seconds(lambda: score(texts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("threads", type=Path)
    parser.add_argument("--comments", type=int, default=1500)
    options = parser.parse_args()
    threads = sample(options.threads, options.comments)
    texts = [comment.text for thread in threads for comment in thread.comments]

    scorer = Scorer()
    scorer.score([Thread(comments=[Comment(text="A first call is slow.")])])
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
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB", flush=True)
    theirs = peer_seconds(texts, scorer.device)
    print(f"{PEER}: {len(texts) / theirs:.1f} comments a second\nRatio: {theirs / ours:.1f}")


if __name__ == "__main__":
    main()
