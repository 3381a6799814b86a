"""Rows for tests. Scores made here stand in for the worker's, in tests of what comes after scoring."""

from io import BytesIO
from itertools import count

import PIL.Image
from django.contrib.auth.models import User
from django.core.files.base import ContentFile

from ml.conversation import BEHAVIOURS, TARGETS
from moderation.actions.cases import update_cases
from moderation.models import (
    Attachment,
    Comment,
    CommentScore,
    Community,
    Image,
    Membership,
    Role,
    Rule,
    Thread,
    ThreadScore,
)
from moderation.queries.conversations import conversations

serial = count(1)


def make_community(name=None, rules=("Be civil", "Stay on topic", "No spam"), **fields):
    community = Community.objects.create(name=name or f"community{next(serial)}", **fields)
    for number, title in enumerate(rules, 1):
        Rule.objects.create(community=community, number=number, title=title)
    return community


def make_user(name=None, community=None, role=Role.MODERATOR, **fields):
    user = User.objects.create_user(name or f"user{next(serial)}", **fields)
    if community:
        Membership.objects.create(user=user, community=community, role=role)
    return user


def make_thread(community=None, title="Finally made it up here", **fields):
    fields = {"source": "checkrail", "external_id": f"t{next(serial)}", "author": "ana", **fields}
    return Thread.objects.create(community=community or make_community(), title=title, **fields)


def make_comment(thread=None, text="Which trail did you take?", parent=None, scores=None, **fields):
    """`scores={}` scores it as calm, `scores={"toxic": 0.99}` queues it, and None leaves it waiting."""
    thread = thread or (parent.thread if parent else make_thread())
    fields = {"external_id": f"c{next(serial)}", "author": "ben", "position": thread.comment_count, **fields}
    comment = Comment.objects.create(
        thread=thread, text=text, parent_external_id=parent.external_id if parent else "", **fields
    )
    thread.comment_count += 1
    thread.save(update_fields=["comment_count"])
    if scores is not None:
        score_comment(comment, **scores)
    return comment


def score_fields(harm=0, targets=None, **scores):
    calm = {"derailed": 0.02, "off_topic": 0.01, "new_topic": 0.01, "spam": 0.01, "toxic": 0.01}
    return {
        "model": "test",
        **calm,
        "harm_levels": [0.997 if level == harm else 0.001 for level in range(4)],
        "targets": dict.fromkeys(TARGETS, 0.01) | (targets or {}),
        "forecast": {"1": 0.02, "3": 0.04, "5": 0.05},
        "attack_forecast": 0.01,
        **scores,
    }


def score_comment(comment, **scores):
    """Takes any column of CommentScore, and `harm` as a level."""
    score, _ = CommentScore.objects.update_or_create(comment=comment, defaults=score_fields(**scores))
    comment.scoring = Comment.Scoring.SCORED
    comment.save(update_fields=["scoring"])
    update_cases([comment.pk])
    return score


def score_thread(thread, collaborative=0.5, behaviours=None, **fields):
    behaviours = dict.fromkeys(BEHAVIOURS, 0.3) | (behaviours or {})
    defaults = {"model": "test", "collaborative": collaborative, "behaviours": behaviours, **fields}
    return ThreadScore.objects.update_or_create(thread=thread, defaults=defaults)[0]


def attach_image(thread, comment=None, caption="a mountain"):
    PIL.Image.new("RGB", (64, 48), "steelblue").save(picture := BytesIO(), "PNG")
    name = f"{next(serial)}.png"
    image = Image.objects.create(
        digest=name,
        file=ContentFile(picture.getvalue(), name),
        thumbnail=ContentFile(picture.getvalue(), name),
        width=64,
        height=48,
        caption=caption,
    )
    return Attachment.objects.create(thread=thread, comment=comment, reference=name, image=image)


def conversation(thread):
    return next(conversations([thread]))
