from django.template.defaultfilters import pluralize

from moderation.models import Comment, Community, ModelVersion
from moderation.queries.comparison import Change, Comparison, Contest
from moderation.queries.model_versions import active_version
from moderation.queries.questions import QUESTIONS
from moderation.queries.reasons import NAMES


def label_title(name: str) -> str:
    return NAMES.get(name) or QUESTIONS[name].title


def contests_by_title(comparison: Comparison) -> list[tuple[str, Contest]]:
    """Less the labels that nobody gave and neither model flagged."""
    order = list(QUESTIONS)
    order[order.index("harm") : order.index("harm") + 1] = ["hostile", "harm", "threat"]
    contests = ((name, comparison.by_label[name]) for name in order if name in comparison.by_label)
    return [(label_title(name), each) for name, each in contests if each.has_cases]


def changed_comments(community: Community, comparison: Comparison) -> list[tuple[Comment, Change]]:
    """Less those erased since."""
    kept = Comment.objects.filter(thread__community=community, deleted=False).select_related("thread")
    comments = kept.in_bulk([change.comment for change in comparison.changes])
    return [(comments[change.comment], change) for change in comparison.changes if change.comment in comments]


def warnings_against(version: ModelVersion) -> list[str]:
    """Why an admin should think twice before promoting it."""
    comparison = Comparison.model_validate(version.comparison)
    warnings = []
    if not comparison.overall.answers:
        warnings.append("The models could judge none of the held-out labels, so nothing shows that it helps.")
    if (added := comparison.overall.errors_added) > 0:
        warnings.append(f"It makes {added} more error{pluralize(added)} on the held-out threads.")
    if worse := comparison.worse_labels:
        warnings.append(f"It looks worse at: {', '.join(label_title(name).lower() for name in worse)}.")
    if lost := comparison.threats_lost:
        warnings.append(f"It stops flagging {lost} threat{pluralize(lost)} that no label has cleared.")
    if version.compared_with != active_version(version.community_id):
        warnings.append(
            "It was compared with a model that is no longer in use. Retrain for a fresh comparison."
        )
    return warnings
