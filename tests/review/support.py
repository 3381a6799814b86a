import re
from html import unescape

from django.utils.html import strip_tags

from moderation.models import CaseItem, Comment, Decision
from moderation.queries.decisions import stamp

TOXIC, SPAM, OFF_TOPIC, THREAT = {"toxic": 0.99}, {"spam": 0.99}, {"off_topic": 0.99}, {"harm": 3}


def seen(comment):
    """The comment as a page opened now would name it."""
    standing = Decision.objects.filter(comment=comment, standing=True).first()
    return f"{comment.pk}:{stamp(Comment.objects.get(pk=comment.pk), standing)}"


def send(client, comments, decision="keep", **fields):
    named = [one if isinstance(one, str) else seen(one) for one in comments]
    return client.post("/decisions/", {"comment": named, "decision": decision, **fields})


def state_of(comment):
    return CaseItem.objects.filter(pk=comment.pk).values_list("state", flat=True).first()


def listed(client, **filters):
    return [comment.text for comment in client.get("/", filters).context["listing"].comments]


def shown(response):
    return [int(pk) for pk in re.findall(r'id="comment-(\d+)"', response.text)]


def words_of(response):
    return " ".join(unescape(strip_tags(response.text)).split())
