"""Full-text search of comments, on the index that the search migration builds in each database."""

import re

from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL

TERM = re.compile(r'"([^"]+)"|(\S+)')
# Thai, Lao, Myanmar, Khmer, Japanese and Chinese put no spaces between words, so no index finds those.
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")

SQLITE = "SELECT rowid FROM comment_search WHERE comment_search MATCH %s"
POSTGRESQL = "SELECT id FROM moderation_comment WHERE comment_words(text) @@ ({})"
PHRASE = "(phraseto_tsquery('simple', comment_plain(%s))::text || %s)::tsquery"


def matching(query: str, via: str = "") -> Q:
    """Every word must occur. Quotes make a phrase, and a final * allows any ending."""
    condition, indexed = Q(), []
    for phrase, word in TERM.findall(query):
        term = phrase or word
        if UNSPACED.search(term) or not any(letter.isalnum() for letter in term):
            condition &= Q(**{f"{via}text__icontains": term})
        else:
            indexed.append((term, word.endswith("*")))
    return condition & Q(**{f"{via}pk__in": _index_lookup(indexed)}) if indexed else condition


def _index_lookup(terms: list[tuple[str, bool]]) -> RawSQL:
    if connection.vendor == "sqlite":
        phrases = ('"' + term.replace('"', " ") + '"' + "*" * is_prefix for term, is_prefix in terms)
        return RawSQL(SQLITE, [" ".join(phrases)])
    parameters = [part for term, is_prefix in terms for part in (term, ":*" * is_prefix)]
    return RawSQL(POSTGRESQL.format(" && ".join([PHRASE] * len(terms))), parameters)
