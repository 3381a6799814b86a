"""What people call their columns, best name first."""

import re

FIELDS = {
    "text": "Comment text",
    "author": "Author",
    "created_at": "Time",
    "id": "Comment id",
    "parent_id": "Parent's id",
    "score": "Votes",
    "images": "Images",
    "thread": "Thread id",
    "title": "Post title",
    "post_text": "Post text",
    "url": "Post address",
    "community": "Community",
}

SPELLINGS = {
    "text": """commenttext commentbody commentcontent comment textoriginal messagetext message body text
        content comments fulltext textdisplay reply review tweet comentario comentarios comentário commentaire
        kommentar commento komentar komentarz yorum reactie комментарий текст texto texte testo mensaje
        nachricht 评论 评论内容 評論 留言 コメント 댓글 تعليق التعليق टिप्पणी মন্তব্য ความคิดเห็น""",
    "author": """commentauthor author authorname authordisplayname username user commenter screenname nickname
        handle sender from name authorid userid userids autor auteur autore usuario benutzer nutzer
        utilisateur автор 作者 用户 用户名 投稿者 작성자""",
    "created_at": """commentcreatedutc commentdategmt commentdate commenttime commenttimestamp createdat
        createdutc publishedat timestamp timestamps datetime createdtime created published postedat date time
        fecha datum data tanggal zeit дата 时间 日期 日時""",
    "id": "commentid cid messageid replyid id",
    "parent_id": "parentid parentcommentid commentparent replytoid inreplytoid inreplyto replyto parent",
    "score": "commentscore score votes upvotes ups likes likecount likescount points",
    "images": "images image attachments attachment imageurl imageurls photo",
    "thread": """threadid postid submissionid linkid videoid topicid conversationid articleid discussionid
        commentpostid thread""",
    "title": """posttitle threadtitle submissiontitle videotitle articletitle topictitle title titel titre
        título""",
    "post_text": "posttext postbody postcontent selftext",
    "url": "posturl threadurl videourl articleurl url link",
    "community": "community subreddit forum",
}
NAMES = {field: spellings.split() for field, spellings in SPELLINGS.items()}
FIELD_BY_NAME = {name: field for field, names in NAMES.items() for name in names}


def plain(header: str) -> str:
    return re.sub(r"[\s_.:()\"-]+", "", header.casefold())


def field_named(header: str) -> str | None:
    return FIELD_BY_NAME.get(plain(header))
