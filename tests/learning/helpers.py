from itertools import count

from ml.manifest import read_manifest
from ml.teaching import is_held_out
from moderation.actions.labels import set_labels
from moderation.models import Consensus, ModelVersion
from moderation.queries.guesses import Guess
from moderation.tasks.comparing import Judged, compare
from tests.factories import make_comment, make_thread

serial = count()


def standing(comment):
    found = Consensus.objects.filter(comment=comment).first()
    return found.answers if found else {}


def thread_id(held_out):
    return next(name for number in serial if is_held_out(name := f"thread{number}") == held_out)


def label_comments(user, community, training=30, held_out=10):
    for amount, side in ((training, False), (held_out, True)):
        thread = make_thread(community, external_id=thread_id(side))
        for _ in range(amount):
            set_labels(user, make_comment(thread), {"spam": False})


def judged(truth, current, candidate, thread=None, name="spam", comment=0):
    """One held-out answer, with each model's chance. The threshold is a half."""
    sides = ({name: Guess(chance >= 0.5, chance)} for chance in (current, candidate))
    return Judged(
        next(serial) if thread is None else thread, comment, {} if truth is None else {name: truth}, *sides
    )


def finished_version(community, items=None, **fields):
    """A version as training leaves it, for tests of what comes after."""
    fields = {
        "number": community.model_versions.count() + 1,
        "status": ModelVersion.Status.READY,
        "base_version": read_manifest().version,
        "comparison": compare(items or [judged(False, 0.9, 0.1)]).model_dump(mode="json"),
        "compared_with": community.model_versions.filter(active=True).first(),
        **fields,
    }
    return ModelVersion.objects.create(community=community, **fields)
