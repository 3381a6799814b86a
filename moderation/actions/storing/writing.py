from ml.conversation import CommentLabels, ThreadLabels
from moderation.actions.cases import update_cases
from moderation.actions.labels import import_labels, outdate_labels
from moderation.actions.storing.attachments import store_attachments
from moderation.actions.storing.batch import Part
from moderation.actions.storing.comments import store_comments
from moderation.actions.storing.posts import store_posts
from moderation.actions.storing.staleness import outdate_changed
from moderation.wake import wake, wake_scoring

FETCH_IMAGES = "moderation.tasks.images.fetch_images"


def write(parts: list[Part], examples: bool, live: bool) -> None:
    store_posts(parts, examples)
    store_comments(parts)
    store_attachments(parts)
    outdate_changed(parts)
    for part in parts:
        if part.edited:
            outdate_labels(part.row, part.edited)
        labels: dict[int | None, CommentLabels | ThreadLabels | None] = {None: part.thread.labels}
        labels |= {part.pks[comment.id]: comment.labels for comment in part.thread.comments if comment.labels}
        if any(labels.values()):
            import_labels(part.row, labels)
    if stale := [pk for part in parts for pk in part.stale]:
        update_cases(stale)
    if any(part.added or part.stale or part.post_changed for part in parts):
        wake_scoring([pk for part in parts for pk in part.added | part.stale] if live else ())
    if any(arrival.wanted for part in parts for arrival in part.arrivals.values()):
        wake(FETCH_IMAGES)
