"""A community with one of everything that an address can name, and requests that would change it."""

import json

from moderation.actions.decisions import decide
from moderation.actions.invitations import invite
from moderation.actions.labels import set_labels
from moderation.actions.notes import add_note
from moderation.actions.tokens import create_token
from moderation.models import (
    Decision,
    Delivery,
    Invitation,
    LabelRequest,
    ModelVersion,
    Report,
    Role,
    Token,
    Upload,
    Webhook,
)
from moderation.queries.decisions import stamp
from moderation.tasks.outlooks import refresh_outlooks
from tests.factories import attach_image, make_comment, make_community, make_thread, make_user, score_thread

# Every text of the community holds this word, so that a leak shows in any reply.
PRIVATE = "zanzibar"


class Furnished:
    def __init__(self):
        self.community = community = make_community(f"{PRIVATE}-talk", rules=[f"No {PRIVATE}"])
        self.site_admin = boss = make_user(is_superuser=True)
        self.colleague = make_user(f"{PRIVATE}-colleague", community)
        Webhook.objects.create(
            community=community, url=f"https://{PRIVATE}.invalid/", events=Webhook.Event.values
        )
        thread = make_thread(community, PRIVATE, author=f"{PRIVATE}-poster")
        score_thread(thread, 0.99)
        self.comment = make_comment(thread, f"{PRIVATE} words", scores={"toxic": 0.99})
        make_comment(thread, f"{PRIVATE} tension", scores={"forecast": dict.fromkeys("135", 0.99)})
        decided = make_comment(thread, f"{PRIVATE} spam", scores={"spam": 0.99})
        [self.decision] = decide(self.colleague, [decided], Decision.Verdict.KEEP, note=PRIVATE).made
        set_labels(self.colleague, self.comment, {"toxic": True})
        Report.objects.create(comment=self.comment, key="1", reason=PRIVATE)
        Delivery.objects.update(state=Delivery.State.FAILED)
        invite(boss, community, Role.VIEWER, PRIVATE)
        create_token(boss, PRIVATE, Role.VIEWER, [community])
        refresh_outlooks()
        second_opinion = LabelRequest.Purpose.SECOND_OPINION
        # By the word that stands before the number in an address.
        self.objects = {
            "communities": community,
            "threads": thread,
            "comments": self.comment,
            "decisions": self.decision,
            "images": attach_image(thread, caption=PRIVATE).image,
            "people": self.colleague,
            "members": self.colleague.memberships.get(),
            "invitations": Invitation.objects.get(),
            "notes": add_note(boss, community, "ben", PRIVATE),
            "import": Upload.objects.create(by=boss, community=community, names=[PRIVATE], state="failed"),
            "requests": LabelRequest.objects.create(
                community=community, comment=self.comment, purpose=second_opinion
            ),
            "models": ModelVersion.objects.create(community=community, number=1),
            "tokens": Token.objects.get(),
            "webhooks": Webhook.objects.get(),
            "deliveries": Delivery.objects.first(),
        }

    def queries(self):
        """Addresses are tried bare, and naming the community's things."""
        named = {"comment": self.comment.pk, "have": self.comment.thread_id, "name": "ben", "author": "ben"}
        return [{}, named, named | {"community": self.community.pk}]

    def form(self, route):
        """One body for all forms, each of which takes the fields that it knows."""
        return {
            **dict.fromkeys(["community", "token-communities"], self.community.pk),
            **dict.fromkeys(["title_1", "text", "comments"], "Changed"),
            "comment": f"{self.comment.pk}:{stamp(self.comment, None)}"
            if route == "decisions/"
            else self.comment.pk,
            "decision": self.decision.pk if route == "decisions/undo/" else "keep",
            **{"name": "toxic", "percent": 12, "role": Role.VIEWER, "change": "suspend", "make_token": ""},
            **{"confirmation": "erase", "skip": "", "days": 7, "count": 20, "spam": "true"},
            **{"token-name": "Changed", "token-role": Role.VIEWER, "collaborative": "true"},
        }

    def json(self, route):
        bodies = {
            "threads": {"community": self.community.name, "comments": [{"text": "Changed"}]},
            "comments": {"text": "Changed"},
            "decisions": {"action": "keep"},
            "reports": {"reason": "Changed"},
            "labels": {"spam": True} if "comments" in route else {"collaborative": True},
        }
        return json.dumps(bodies.get(route.split("/")[-2], {}))
