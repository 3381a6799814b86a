import pytest

from moderation.tasks.scorer import loaded_scorer


@pytest.fixture(scope="session")
def scorer():
    return loaded_scorer()
