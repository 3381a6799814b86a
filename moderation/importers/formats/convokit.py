"""A ConvoKit corpus: utterances.jsonl, and conversations.json for the titles."""

from itertools import islice

from moderation.importers.formats.reddit import unescape
from moderation.importers.intake import Intake
from moderation.importers.links import images_in
from moderation.importers.records import Record, body, value, words

NAME = "ConvoKit"
SOURCE = "convokit"
TITLES = ("meta.title", "meta.page_title", "meta.op-title", "title", "page_title", "op-title")
# The rest of a corpus's folder, which says nothing that a moderator needs.
COMPANIONS = {"conversations.json", "speakers.json", "users.json", "corpus.json", "index.json"}


def recognises(record: Record) -> bool:
    return is_utterance(record) or any(words(entry, *TITLES) for entry in conversations(record))


def is_utterance(record: Record) -> bool:
    return bool({"conversation_id", "root"} & record.keys() and {"speaker", "user"} & record.keys())


def conversations(record: Record) -> list[Record]:
    entries = list(islice(record.values(), 10))
    return entries if all(isinstance(entry, dict) for entry in entries) else []


def read(record: Record, intake: Intake) -> None:
    if is_utterance(record):
        read_utterance(record, intake)
        return
    for name, entry in record.items():
        community = words(entry, "meta.subreddit", "subreddit")
        title, expected = words(entry, *TITLES), value(entry, "meta.num_comments", "num_comments")
        title = unescape(title) if community else title
        intake.post(
            entry, source=SOURCE, id=name, title=title, community=community, expected_comments=expected
        )


def read_utterance(record: Record, intake: Intake) -> None:
    root, community = words(record, "conversation_id", "root"), words(record, "meta.subreddit")
    text = body(record, "text")
    text = unescape(text) if text and community else text
    fields = {
        "id": words(record, "id"),
        "text": text,
        "images": images_in(text),
        "author": words(record, "speaker", "user", "speaker.id"),
        "created_at": record.get("timestamp"),
    }
    if fields["id"] == root:
        intake.post(record, source=SOURCE, community=community, **fields)
    else:
        thread = intake.post(record, source=SOURCE, id=root, community=community)
        parent, score = words(record, "reply-to", "reply_to"), value(record, "meta.score")
        intake.comment(record, thread, parent_id="" if parent == root else parent, score=score, **fields)
