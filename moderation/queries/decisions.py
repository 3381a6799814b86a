from moderation.models import Comment, Decision


def stamp(comment: Comment, standing: Decision | None) -> str:
    """What a moderator saw. A page sends it back, so that nobody decides what changed under their eyes."""
    return f"{comment.edited_at.timestamp() if comment.edited_at else 0}/{standing.pk if standing else 0}"
