import signal

import pytest
from django.core.cache import cache
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.support.browser", "tests.support.stack", "tests.support.tasks"]

# A run that is told to stop still ends the servers that it started.
signal.signal(signal.SIGTERM, signal.default_int_handler)

DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")


@pytest.fixture(autouse=True)
def nothing_left_by_earlier_tests(settings, tmp_path_factory):
    settings.MEDIA_ROOT = tmp_path_factory.mktemp("media")
    cache.clear()


@pytest.fixture(scope="session")
def scorer():
    """The shipped models, which the worker's tasks share. In float32 on any processor, to compare finely."""
    from moderation.tasks.scorer import loaded_scorer

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ml.encoders.loading.has_bfloat16", lambda: False)
        yield loaded_scorer()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Run in parallel, a file's tests stay together, and so do all that share the real processes."""
    for item in items:
        shares_processes = {"stack", "compose_stack", "either_stack"}.intersection(item.fixturenames)
        item.add_marker(pytest.mark.xdist_group("stack" if shares_processes else item.path.stem))
        if not shares_processes and (
            DATABASE_FIXTURES & {*item.fixturenames} or item.get_closest_marker("django_db")
        ):
            item.add_marker("database")
