"""The full-text index. SQLite drops a table's triggers when a migration rebuilds it: repeat TRIGGERS then."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

ADD = "INSERT INTO comment_search (rowid, text) VALUES (new.id, new.text);"
DROP = "INSERT INTO comment_search (comment_search, rowid, text) VALUES ('delete', old.id, old.text);"
TRIGGERS = [
    f"CREATE TRIGGER comment_added AFTER INSERT ON moderation_comment BEGIN {ADD} END",
    f"CREATE TRIGGER comment_deleted AFTER DELETE ON moderation_comment BEGIN {DROP} END",
    "CREATE TRIGGER comment_edited AFTER UPDATE OF text ON moderation_comment"
    f" WHEN old.text <> new.text BEGIN {DROP} {ADD} END",
]
STATEMENTS = {
    "sqlite": [
        # Without M*, the vowel signs of Indic scripts would split words.
        "CREATE VIRTUAL TABLE comment_search USING fts5(text, content=moderation_comment, content_rowid=id,"
        " columnsize=0, tokenize=\"unicode61 remove_diacritics 0 categories 'L* N* M*'\")",
        "INSERT INTO comment_search (comment_search) VALUES ('rebuild')",
        *TRIGGERS,
    ],
    "postgresql": [
        # PostgreSQL's parser would keep an address whole and skip whatever looks like a tag.
        "CREATE FUNCTION comment_plain(text) RETURNS text IMMUTABLE PARALLEL SAFE"
        r" RETURN regexp_replace($1, '[!-/:-@[-`{-~\u2000-\u206f]+', ' ', 'g')",
        "CREATE FUNCTION comment_words(text) RETURNS tsvector IMMUTABLE PARALLEL SAFE"
        " RETURN to_tsvector('simple', comment_plain($1))",
        "CREATE INDEX comment_search ON moderation_comment USING gin (comment_words(text))",
    ],
}


def build(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in STATEMENTS[editor.connection.vendor]:
        editor.execute(statement, None)


class Migration(migrations.Migration):
    dependencies = [("moderation", "0001_initial")]
    operations = [migrations.RunPython(build)]
