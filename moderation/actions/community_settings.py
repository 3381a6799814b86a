from collections.abc import Collection, Mapping

from django.contrib.auth.models import User
from django.db import transaction

from ml.manifest import read_manifest
from moderation.actions.audit import record
from moderation.actions.locks import lock_community
from moderation.actions.reflagging import reflag_community
from moderation.models import Community, Rule
from moderation.queries.reasons import MODEL_REASONS, NAMES
from moderation.queries.thresholds import thresholds_for


@transaction.atomic
def set_rules(actor: User, community: Community, rules: Mapping[int, tuple[str, str]]) -> None:
    """Each number gives a title and an implied label. A blank title frees the number."""
    old = {rule.number: (rule.title, rule.implied_label) for rule in lock_community(community).rules.all()}
    for number, (title, label) in rules.items():
        if title and old.get(number) != (title, label):
            fields = {"title": title, "implied_label": label}
            Rule.objects.update_or_create(community=community, number=number, defaults=fields)
            implies = f", which implies {NAMES[label].lower()}" if label else ""
            record(actor, community, "rule.set", f"Set rule {number} to “{title}”{implies}")
        elif not title and number in old:
            community.rules.filter(number=number).delete()
            record(actor, community, "rule.deleted", f"Deleted rule {number}, “{old[number][0]}”")


@transaction.atomic
def set_intake(
    actor: User, community: Community, muted: Collection[str], trusted: Collection[str], fetch_images: bool
) -> None:
    community = lock_community(community)
    switched = set(muted) ^ set(community.muted_reasons)
    for reason in sorted(switched):
        summary = f"Switched the reason {NAMES[reason].lower()} {'off' if reason in muted else 'on'}"
        record(actor, community, "reason.switched", summary)
    retrusted = set(trusted) ^ set(community.trusted_authors)
    for author in sorted(retrusted):
        summary = f"{'Trusted' if author in trusted else 'Stopped trusting'} {author}"
        record(actor, community, "trust.changed", summary, author=author)
    if fetch_images != community.fetch_images:
        summary = f"Switched fetching of linked images {'on' if fetch_images else 'off'}"
        record(actor, community, "fetching.switched", summary)

    community.muted_reasons = [reason for reason in MODEL_REASONS if reason in muted]
    community.trusted_authors = sorted(set(trusted), key=str.casefold)
    community.fetch_images = fetch_images
    community.save(update_fields=["muted_reasons", "trusted_authors", "fetch_images"])
    if switched or retrusted:
        reflag_community(community)


@transaction.atomic
def move_threshold(actor: User, community: Community, name: str, value: float | None) -> None:
    """None returns to the model's own threshold, and follows it through later releases."""
    community = lock_community(community)
    if value == community.thresholds.get(name):
        return
    before = thresholds_for(community)[name]
    community.thresholds.pop(name, None)
    if value is not None:
        community.thresholds[name] = value
    community.save(update_fields=["thresholds"])
    after = read_manifest().thresholds[name] if value is None else value
    summary = f"Moved the {NAMES.get(name, name).lower()} threshold from {before:.1%} to {after:.1%}"
    record(actor, community, "threshold.moved", summary, threshold=name, before=before, after=after)
    reflag_community(community)
