"""Model-written threats, insults and harmless look-alikes, which public data is short of.

Each file is KIND.LANGUAGE.txt, a comment a line. They join every corpus's training split.
"""

from pathlib import Path

from ml.conversation import Comment, CommentLabels, Thread
from ml.training.corpus import Set

WRITTEN = "checkrail"
LABELS = {
    "threat": CommentLabels(toxic=True, harm=3),
    "hate": CommentLabels(toxic=True, harm=2),
    "insult": CommentLabels(toxic=True, harm=1),
    "harmless": CommentLabels(toxic=False, harm=0),
    "support": CommentLabels(toxic=False, harm=0),  # "they" are people, and may be any group
}


def written_set() -> Set:
    folder = Path(__file__).parent
    threads = []
    for path in sorted(folder.glob("*.txt")):
        kind, language = path.stem.split(".")
        for line in path.read_text(encoding="utf-8").splitlines():
            comments = [Comment(text=line, labels=LABELS[kind])]
            threads.append(Thread(language=language, slice=kind, comments=comments))
    return Set(WRITTEN, folder, threads)
