"""Full-text search of comments, on the index that the search migration builds in each database."""

import re

from django.db import connection
from django.db.models import BooleanField, Case, F, Func, Q, Value, When
from django.db.models.expressions import RawSQL

TERM = re.compile(r'"([^"]+)"|(\S+)')
# Thai, Lao, Myanmar, Khmer, Japanese and Chinese put no spaces between words, so no index finds those.
UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")

SAMPLE = 2000
COMMON = 0.1

SQLITE = "SELECT rowid FROM comment_search WHERE comment_search MATCH %s"
POSTGRESQL = "SELECT id FROM moderation_comment WHERE comment_words(text) @@ ({})"
PHRASE = "(phraseto_tsquery('simple', comment_plain(%s))::text || %s)::tsquery"


def matching(query: str, via: str = "") -> Q:
    """Every word must occur. Quotes make a phrase, and a final * allows any ending.

    Filters comments, or rows that share their primary key and reach them `via` a relation.
    """
    condition, indexed = Q(), []
    for phrase, word in TERM.findall(query):
        term = phrase or word
        if UNSPACED.search(term) or not any(letter.isalnum() for letter in term):
            condition &= Q(**{f"{via}text__icontains": term})
        else:
            indexed.append((term, word.endswith("*")))
    if not indexed:
        return condition
    return condition & (_in_sqlite if connection.vendor == "sqlite" else _in_postgresql)(indexed)


def _in_postgresql(terms: list[tuple[str, bool]]) -> Q:
    parameters = [part for term, is_prefix in terms for part in (term, ":*" * is_prefix)]
    return Q(pk__in=RawSQL(POSTGRESQL.format(" && ".join([PHRASE] * len(terms))), parameters))


def _in_sqlite(terms: list[tuple[str, bool]]) -> Q:
    """A rare word is quickest listed whole, a common one checked row by row. SQLite cannot tell which."""
    query = " ".join('"' + term.replace('"', " ") + '"' + "*" * is_prefix for term, is_prefix in terms)
    start = f"(SELECT max(id) - {SAMPLE} FROM moderation_comment)"
    lately = f"{SQLITE} AND rowid > {start}"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT count(*) FROM ({lately})", [query])
        if cursor.fetchone()[0] < COMMON * SAMPLE:
            return Q(pk__in=RawSQL(SQLITE, [query]))
    check = f"EXISTS ({SQLITE % '%(expressions)s'})"
    one_row = Func(Value(query), F("pk"), template=check, arg_joiner=" AND rowid = ")
    # A check costs as much as listing a thousand rows, and most searches end among the latest comments.
    latest = When(pk__gt=RawSQL(start, []), then=Q(pk__in=RawSQL(lately, [query])))
    return Q(Case(latest, default=one_row, output_field=BooleanField()))
