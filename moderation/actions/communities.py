from django.contrib.auth.models import User
from django.db import transaction

from moderation.actions.audit import record
from moderation.models import Community, Rule

# So that the number keys decide from the first minute. An admin rewrites them in the settings.
STARTING_RULES = (
    ("Be civil: no insults or personal attacks", "toxic"),
    ("No threats or calls to violence", "threat"),
    ("No hate toward a group", "harm"),
    ("No spam or advertising", "spam"),
    ("Stay on topic", "off_topic"),
    ("Start a new thread for a new subject", "new_topic"),
    ("No private information", ""),
    ("No sexual or graphic content", ""),
    ("Other", ""),
)
DEFAULT_NAME = "General"


@transaction.atomic
def ensure_community(name: str, actor: User | None = None) -> Community:
    """Raises ValidationError for a name that cannot be stored. The caller checks who may create one."""
    name = name.strip() or DEFAULT_NAME
    Community(name=name).clean_fields()
    community, created = Community.objects.get_or_create(name=name)
    if created:
        Rule.objects.bulk_create(
            Rule(community=community, number=number, title=title, implied_label=label)
            for number, (title, label) in enumerate(STARTING_RULES, 1)
        )
        record(actor, community, "community.created", f"Created the community {name}")
    return community
