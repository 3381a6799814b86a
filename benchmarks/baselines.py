"""The plain methods that the models must beat, fitted on train and measured on test.

python -m benchmarks.baselines CORPUS
"""

import argparse
import math
import re
from pathlib import Path

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from ml.conversation import Thread
from ml.training.corpus import read_split
from ml.training.targets import is_derailed


def content_words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower())) - ENGLISH_STOP_WORDS


def word_overlap(test: list[Thread]) -> float:
    pairs = [
        (truth, not content_words(comment.text) & content_words(f"{thread.title} {thread.text}"))
        for thread in test
        for comment in thread.comments
        if (truth := is_derailed(comment)) is not None
    ]
    return f1_score(*zip(*pairs, strict=True))


def collaboration(threads: list[Thread]) -> tuple[list[str], list[bool]]:
    labels = [bool(thread.labels and thread.labels.collaborative) for thread in threads]
    return [" ".join(comment.text for comment in thread.comments) for thread in threads], labels


def lengths(texts: list[str]) -> list[list[float]]:
    return [[math.log1p(len(text))] for text in texts]


def harm_levels(threads: list[Thread]) -> tuple[list[str], list[int]]:
    comments = (comment for thread in threads for comment in thread.comments)
    pairs = [
        (each.text, each.labels.harm)
        for each in comments
        if each.labels and isinstance(each.labels.harm, int)
    ]
    return [text for text, _ in pairs], [level for _, level in pairs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    (comma, threads), (comma_test, threads_test) = (
        [source.threads for source in read_split(corpus, split, ["comma", "threads"])]
        for split in ("train", "test")
    )
    print(f"derailed, word overlap: F1 {word_overlap(threads_test):.3f}")

    svm = make_pipeline(TfidfVectorizer(sublinear_tf=True, min_df=2), LinearSVC(class_weight="balanced"))
    texts, truth = collaboration(threads_test)
    given = svm.fit(*collaboration(threads)).predict(texts)
    print(f"collaborative, bag-of-words SVM: macro-F1 {f1_score(truth, given, average='macro'):.3f}")

    texts, labels = collaboration(threads)
    given = (
        LogisticRegression(class_weight="balanced")
        .fit(lengths(texts), labels)
        .predict(lengths(collaboration(threads_test)[0]))
    )
    print(f"collaborative, length alone: macro-F1 {f1_score(truth, given, average='macro'):.3f}")

    grams = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True, min_df=2)
    linear = make_pipeline(
        grams,
        OneVsRestClassifier(LogisticRegression(alpha=1 / 3, class_weight="balanced", max_iter=300)),
    )
    texts, levels = harm_levels(comma_test)
    given = linear.fit(*harm_levels(comma)).predict(texts)
    for average in ("micro", "macro"):
        print(f"harm level, character n-grams: {average}-F1 {f1_score(levels, given, average=average):.3f}")


if __name__ == "__main__":
    main()
