"""Times the API's reads on a large database of made-up comments and scores.

python -m benchmarks.api_lists [--comments 1000000] [--keep FOLDER]
"""

from functools import partial
from unittest.mock import patch

from django.test import Client

from benchmarks.pages import main, time_requests


def measure(runs: int) -> None:
    from benchmarks.large_database import RARE_WORD
    from moderation.actions.tokens import create_token
    from moderation.models import Community, Role, Thread

    wide, latest = Thread.objects.get(external_id="wide"), Thread.objects.latest("pk")
    paths = [
        "threads/",
        "threads/?community=small",
        "threads/?id=wide",
        f"threads/{latest.pk}/",
        f"threads/{wide.pk}/?limit=100",
        f"threads/{wide.pk}/",
        f"threads/{wide.pk}/comments/",
        f"comments/{wide.comments.latest('pk').pk}/",
        "queue/",
        "queue/?community=small",
        "queue/?reason=spam&harm=3&target=caste",
        f"queue/?q={RARE_WORD}",
        "queue/?state=removed",
        "decisions/",
        "decisions/?community=small",
        "decisions/?since=2999-01-01T00:00:00Z",
    ]
    token = create_token(None, "benchmark", Role.VIEWER, list(Community.objects.all()))
    with patch("django.test.Client", partial(Client, HTTP_AUTHORIZATION=f"Bearer {token}")):
        time_requests({path: (f"/api/v1/{path}", None) for path in paths}, runs)


if __name__ == "__main__":
    main(measure)
