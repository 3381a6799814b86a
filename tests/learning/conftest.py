import pytest

from moderation.models import Role
from tests.factories import make_comment, make_community, make_thread, make_user


@pytest.fixture
def community(db):
    return make_community("hiking")


@pytest.fixture
def mia(community):
    return make_user("mia", community)


@pytest.fixture
def noor(community):
    return make_user("noor", community)


@pytest.fixture
def admin(community):
    return make_user("ada", community, Role.ADMIN)


@pytest.fixture
def comment(community):
    return make_comment(make_thread(community), "Cheap boots at my shop", scores={"toxic": 0.99})
