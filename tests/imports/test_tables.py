from datetime import datetime
from io import BytesIO

import pytest
from openpyxl import Workbook

from moderation.importers import Unreadable
from moderation.importers.tables.reader import EVERY_TABLE, Tables
from tests.imports.support import outline, read

CLEAN = """id,parent_id,author,created_at,text
1,,ana,2026-03-04 10:00,"Wet, windy; ""fine""
really"
2,1,bén,2026-03-14 11:30,Agreed
"""


def workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.create_sheet("Empty")
    book.create_sheet("Notes", 0).append(["Exported from the forum in March."])
    book.save(buffer := BytesIO())
    return buffer.getvalue()


def with_delimiter(delimiter):
    return CLEAN.replace(",", delimiter).replace(f"Wet{delimiter}", "Wet,")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "sep=;\n" + with_delimiter(";"),
        with_delimiter("\t").encode("utf-16"),
        CLEAN.replace("id,parent_id,author,created_at,text", "ID, Parent ID, AUTHOR, Created At, Text"),
        "Comments,,,,\nExported in March, by us\n\n" + CLEAN + ",,,,\n\n",
        CLEAN.replace("2026-03-04", "04/03/2026").replace("2026-03-14", "14/03/2026"),
        CLEAN.replace("2026-03-04", "3/4/26").replace("2026-03-14", "3/14/26"),
        CLEAN.replace("2,1,", "2,1.0,"),
        workbook(
            ["Comments"],
            [],
            ["id", "parent_id", "author", "created_at", "text"],
            [1, None, "ana", datetime(2026, 3, 4, 10), 'Wet, windy; "fine"\nreally'],
            [2, 1, "bén", datetime(2026, 3, 14, 11, 30), "Agreed"],
        ),
    ],
    ids=["bom", "crlf", "cr", "semicolons", "tabs", "case", "title", "uk", "us", "pandas", "xlsx"],
)
def test_a_table_saved_another_way_gives_the_clean_files_result(write, content):
    (clean,), _ = read(write(CLEAN))
    (other,), findings = read(write(content))
    assert outline(clean) == [("1", "", "ana", 'Wet, windy; "fine"\nreally'), ("2", "1", "bén", "Agreed")]
    assert (other.id, other.comments, findings.skipped) == (clean.id, clean.comments, 0)


@pytest.mark.parametrize(
    "content",
    [
        "comment\nGood walk, bad boots\nSo true!\n",
        "Good walk, bad boots\nSo true!\n",
        "Nr;Wer;Beitrag\n1;ana;Good walk, bad boots\n2;ben;So true!\n",
        "1\tGood walk, bad boots\n2\tSo true!\n",
        'comments,body\n12,"Good walk, bad boots"\n3,So true!\n',
    ],
)
def test_a_plain_text_column_needs_no_mapping(write, content):
    (thread,), _ = read(write(content))
    assert [comment.text for comment in thread.comments] == ["Good walk, bad boots", "So true!"]
    assert thread.flat


def test_quotation_marks_in_an_unquoted_tsv_are_kept(write):
    (thread,), _ = read(write('author\ttext\nana\t"Fine" she said\n'))
    assert thread.comments[0].text == '"Fine" she said'


def test_two_likely_columns_are_a_question_that_a_mapping_answers(write):
    path = write("left,right\nIt rained all day.,Il a plu sans cesse.\n")
    with pytest.raises(Unreadable, match="which column holds the comments' text: “left”, “right”"):
        read(path)
    (thread,), _ = read(path, tables=Tables({EVERY_TABLE: {"text": "RIGHT"}}))
    assert thread.comments[0].text == "Il a plu sans cesse."


def test_dates_that_could_go_either_way_are_a_question(write):
    path = write("date,text\n01/02/2026,Hello\n")
    with pytest.raises(Unreadable, match="line 2: The date “01/02/2026” could be day first or month first"):
        read(path)
    (thread,), _ = read(path, tables=Tables(dates="day-first"))
    assert thread.comments[0].created_at.month == 2


def test_rows_that_would_be_garbled_are_skipped_with_their_lines(write):
    (thread,), findings = read(write('author,text\nana,"Two\nlines"\nben,\ncho,Wet, windy\ndev,Fine\n'))
    assert [comment.author for comment in thread.comments] == ["ana", "dev"]
    assert [problem.line for problem in findings.problems] == [4, 5]


def test_a_row_of_totals_makes_no_thread(write):
    threads, findings = read(write("post_id,likes,text\np1,−2,Hello\nTotal,-2,\n"))
    assert ([thread.comments[0].score for thread in threads], findings.skipped) == ([-2], 1)


def test_a_quotation_mark_that_is_never_closed_does_not_swallow_the_rest(write):
    with pytest.raises(Unreadable, match="line 2: A quotation mark"):
        read(write('author,text\nana,"Open\nben,Fine\n'))


@pytest.mark.parametrize("order", [1, -1])
def test_a_table_of_posts_joins_a_table_of_comments(write, order):
    posts = write("title,body,id\nMaps,Paper or phone?,p1\nBoots,,p2\n")
    comments = write("post_id,comment\np2,Leather\np1,Paper\n")
    threads, _ = read(*[posts, comments][::order])
    assert sorted((one.title, one.text, one.flat, one.comments[0].text) for one in threads) == [
        ("Boots", "", True, "Leather"),
        ("Maps", "Paper or phone?", True, "Paper"),
    ]


def test_a_chat_saved_newest_first_is_turned_round_and_keeps_its_id_as_it_grows(write):
    rows = (
        '"ben";"09-Jan-20 12:12 AM";"Second";"https://c.example/a.png,https://c.example/attachments/log";\n'
    )
    rows += '"ana";"08-Jan-20 12:12 AM";"First";"";\n'
    header = "Author;Date;Content;Attachments;\n"
    (thread,), _ = read(write(header + rows))
    (grown,), _ = read(write(header + '"cho";"10-Jan-20 12:12 AM";"Third";"";\n' + rows))
    assert [(one.text, one.images) for one in thread.comments] == [
        ("First", []),
        ("Second", ["https://c.example/a.png"]),
    ]
    assert (grown.id, grown.comments[:2]) == (thread.id, thread.comments)


def test_a_chat_message_with_no_words_keeps_its_place(write):
    (thread,), findings = read(write("Author,Date,Content,Attachments\nana,2026-01-01,,\n"))
    assert ([comment.text for comment in thread.comments], findings.skipped) == ([""], 0)


def test_a_parent_given_as_a_name_is_not_taken_for_an_id(write):
    (thread,), _ = read(write("id,author,parent,text\nk1,ana,,Hi\nk2,ben,ana,Hello\n"))
    assert (thread.flat, thread.comments[1].parent_id) == (True, "")
