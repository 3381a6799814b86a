"""A small file of each format, written for these tests. Each holds data that must never be stored."""

SECRETS = ("ana@example.com", "203.0.113.9", "s3ssion")


def listing(*things):
    return {"kind": "Listing", "data": {"modhash": "s3ssion", "children": list(things)}}


def reddit_comment(name, parent, body, *replies, **more):
    data = {"id": name, "link_id": "t3_p1", "parent_id": parent, "subreddit": "hiking", "author": "ben"}
    data |= {"body": body, "created_utc": 1767225600.0, "replies": listing(*replies) if replies else ""}
    return {"kind": "t1", "data": data | more}


REDDIT_POST = {
    "id": "p1",
    "subreddit": "hiking",
    "title": "Wind &amp; rain",
    "selftext": "",
    "author": "ana",
    "created_utc": "1767222000",
    "num_comments": 1655,
    "permalink": "/r/hiking/comments/p1/",
    "url": "https://www.reddit.com/gallery/p1",
    "gallery_data": {"items": [{"media_id": "b"}, {"media_id": "a"}, {"media_id": "raw"}]},
    "media_metadata": {
        "a": {"s": {"u": "https://i.example/a.jpg?w=1&amp;s=2"}},
        "b": {"s": {"gif": "https://i.example/b.gif"}},
        "raw": {"status": "unprocessed"},
    },
}
MORE = {"kind": "more", "data": {"id": "_", "count": 0}}
REDDIT = [
    listing({"kind": "t3", "data": REDDIT_POST}),
    listing(reddit_comment("c1", "t3_p1", "&gt; *wet*", reddit_comment("c2", "t1_c1", "[deleted]", MORE))),
]


def discourse_post(number, cooked, parent=None, **more):
    post = {"id": 900 + number, "topic_id": 57, "post_number": number, "reply_to_post_number": parent}
    return post | {"username": "ben", "cooked": cooked, "created_at": "2026-01-01T00:00:00-05:00"} | more


DISCOURSE = {
    "id": 57,
    "title": "Boots",
    "posts_count": 40,
    "post_stream": {
        "posts": [
            discourse_post(
                1,
                '<p>Look <img class="emoji" src="/e.png" alt=":wave:"></p><a class="lightbox" '
                'href="//cdn.example/big.jpg"><img src="/small.jpg"><div class="meta">big.jpg 2 MB</div></a>',
            ),
            discourse_post(2, "<p>Nice</p>", 1, score=619.8, actions_summary=[{"id": 2, "count": 3}]),
            discourse_post(3, "<aside><div class=title>ben:</div><blockquote>Nice</blockquote></aside>No", 2),
            discourse_post(4, "", post_type=3),
        ]
    },
}

DISCORD = {
    "guild": {"id": "1", "name": "Walkers"},
    "channel": {"id": "2", "type": "GuildTextChat", "name": "general"},
    "messages": [
        {"id": "10", "type": "Default", "content": "hi", "author": {"name": "ana", "nickname": "Ana"}},
        {"id": "11", "type": "GuildMemberJoin", "content": "Joined the server.", "author": {"name": "ben"}},
        {
            "id": "12",
            "type": "Reply",
            "content": "",
            "author": {"name": "ben"},
            "reference": {"messageId": "10", "channelId": "2"},
            "attachments": [{"url": "chat_Files\\map.png"}, {"url": "https://cdn.example/notes.pdf"}],
        },
    ],
}

DISQUS = """<?xml version="1.0"?>
<disqus xmlns="http://disqus.com" xmlns:dsq="http://disqus.com/disqus-internals">
<thread dsq:id="9"><title>Nobody came</title></thread>
<post dsq:id="1"><id/><message><![CDATA[<p>See <a href="https://up.example/a.png">https://up.ex...</a></p>]]></message>
<author><name>Ana</name><email>ana@example.com</email></author><ipAddress>203.0.113.9</ipAddress>
<thread dsq:id="7"/></post>
<post dsq:id="2"><message/><isDeleted>true</isDeleted><thread dsq:id="7"/><parent dsq:id="1"/></post>
<thread dsq:id="7"><forum>walks</forum><title>Maps</title></thread>
</disqus>"""

WORDPRESS = """<?xml version="1.0"?>
<rss xmlns:wp="http://wordpress.org/export/1.2/" xmlns:content="http://purl.org/rss/1.0/modules/content/"
 xmlns:excerpt="http://wordpress.org/export/1.2/excerpt/"><channel><link>https://walks.example</link>
<item><title>Draft</title><wp:post_id>4</wp:post_id><wp:status>draft</wp:status></item>
<item><title>Maps</title><wp:post_id>5</wp:post_id><excerpt:encoded>Short</excerpt:encoded>
<content:encoded><![CDATA[One

Two]]></content:encoded>
<wp:comment><wp:comment_id>1</wp:comment_id><wp:comment_author>Ana &amp;amp; Co</wp:comment_author>
<wp:comment_author_email>ana@example.com</wp:comment_author_email>
<wp:comment_author_IP>203.0.113.9</wp:comment_author_IP><wp:comment_parent>0</wp:comment_parent>
<wp:comment_date_gmt>0000-00-00 00:00:00</wp:comment_date_gmt>
<wp:comment_content>I &lt;3 it</wp:comment_content></wp:comment>
<wp:comment><wp:comment_id>2</wp:comment_id><wp:comment_parent>1</wp:comment_parent>
<wp:comment_content>Same</wp:comment_content></wp:comment>
<wp:comment><wp:comment_id>3</wp:comment_id><wp:comment_type>pingback</wp:comment_type></wp:comment>
</item></channel></rss>"""

YOUTUBE = {
    "items": [
        {
            "kind": "youtube#commentThread",
            "snippet": {
                "videoId": "v1",
                "topLevelComment": {"id": "a", "snippet": {"textDisplay": "It&#39;s<br>good\ufeff"}},
            },
            "replies": {"comments": [{"id": "a.b", "snippet": {"textOriginal": "1 < 2"}}]},
        }
    ]
}
YTDLP = {
    "id": "v1",
    "extractor_key": "Youtube",
    "title": "Ridge walk",
    "http_headers": {"Cookie": "s3ssion"},
    "comments": [
        {"id": "x", "parent": "root", "text": "First", "author": "@ana", "timestamp": 1767225600},
        {"id": "x.y", "parent": "x", "html": "<b>Second</b>"},
    ],
}


def status(name, parent, content, **more):
    return {"id": name, "in_reply_to_id": parent, "content": content, "account": {"acct": "ben"}} | more


MENTION = '<a class="mention" href="https://m.example/@ana">@<span>ana</span></a>'
MASTODON = {
    "ancestors": [],
    "descendants": [
        status("2", "1", f"<p>{MENTION} hello</p>", spoiler_text="Food"),
        status("3", "2", "<p>Again</p>"),
        status("4", "2", "<p>s3ssion</p>", visibility="direct"),
    ],
}


def skeet(name, text, parent=None, **more):
    reply = {"reply": {"parent": {"uri": f"at://d/p/{parent}"}, "root": {"uri": "at://d/p/1"}}}
    record = {"text": text, **(reply if parent else {})}
    return {"post": {"uri": f"at://d/p/{name}", "record": record, "author": {"handle": "ben"}, **more}}


BLUESKY = {
    "thread": skeet(2, "Middle", 1, embed={"external": {"uri": "https://shop.example"}})
    | {
        "parent": skeet(1, "Top", embed={"images": [{"fullsize": "https://cdn.example/x@jpeg"}]}),
        "replies": [skeet(3, "Last", 2), {"blocked": True}],
    }
}

LEMMY_POST = {"id": 5, "name": "Maps", "ap_id": "https://l.example/post/8", "url": "https://l.example/a.webp"}
LEMMY = {
    "comments": [
        {"comment": {"id": 1, "path": "0.1", "content": "Top"}, "post": LEMMY_POST},
        {"comment": {"id": 2, "path": "0.1.2", "content": "", "removed": True}, "post": LEMMY_POST},
    ]
}

HACKERNEWS = {
    "id": 1,
    "type": "story",
    "author": "ana",
    "title": "Maps",
    "children": [
        {"id": 2, "author": "ben", "text": "One<p>It&#x27;s two", "children": [{"id": 3, "text": None}]}
    ],
}

ISSUE_URL = "https://api.github.com/repos/walks/maps/issues/3"
GITHUB_ISSUE = {"url": ISSUE_URL, "comments_url": "", "number": 3, "title": "Crash", "comments": 2}
GITHUB = [
    {"issue_url": ISSUE_URL, "id": 7, "body": "![log](https://files.example/1)", "user": {"login": "ben"}}
]
GH_COMMAND = {
    "title": "Crash",
    "comments": [
        {
            "id": "IC_k",
            "url": "https://github.com/walks/maps/issues/3#issuecomment-7",
            "authorAssociation": "NONE",
            "author": {"login": "ben"},
            "body": "![log](https://files.example/1)",
        }
    ],
}

CONVOKIT = [
    {"id": "p", "conversation_id": "p", "speaker": "ana", "text": "Opening", "reply-to": None},
    {"id": "a", "conversation_id": "p", "speaker": "ben", "text": "One", "reply-to": "p"},
    {"id": "b", "root": "p", "user": "cho", "text": "Two", "reply_to": "a"},
]

OWN = {
    "id": "t1",
    "title": "Summit",
    "email": "ana@example.com",
    "comments": [
        {"id": "c1", "author": "ben", "text": "Which trail?", "ip": "203.0.113.9"},
        {"id": "c2", "parent_id": "c1", "author": "ana", "text": "North.", "labels": {"spam": False}},
    ],
}
TABLE = "id,Author,Email,Comment\n1,ana,ana@example.com,Lovely\n"

JSON_EXPORTS = [REDDIT, [REDDIT_POST], DISCOURSE, DISCORD, YOUTUBE, YTDLP, MASTODON, BLUESKY, LEMMY]
JSON_EXPORTS += [HACKERNEWS, GITHUB, GITHUB_ISSUE, GH_COMMAND, CONVOKIT, OWN]
EXPORTS = [*JSON_EXPORTS, DISQUS, WORDPRESS, TABLE]
