import shutil

import pytest
from celery import current_app
from django.conf import settings
from kombu import Queue

from moderation.queries.workers import QUEUES


@pytest.fixture
def run_tasks(transactional_db):
    """Does a worker's job in this process: runs what the broker holds, until it is empty.

    Call it with the names of the queues to serve, or none for all. It returns the names of the tasks run.
    """
    shutil.rmtree(settings.DATA / "broker", ignore_errors=True)
    current_app.loader.import_default_modules()

    def run(*queues, limit=1000):
        names = []
        with current_app.connection_for_read() as connection:
            sources = [Queue(name)(connection.default_channel) for name in queues or QUEUES]
            while len(names) < limit:
                message = next(filter(None, (source.get(no_ack=True) for source in sources)), None)
                if not message:
                    break
                names.append(message.headers["task"])
                args, kwargs, _ = message.decode()
                current_app.tasks[names[-1]](*args, **kwargs)
        return names

    return run
