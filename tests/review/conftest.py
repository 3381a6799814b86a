import pytest

from tests.factories import make_community, make_thread, make_user


@pytest.fixture
def community(db):
    return make_community()


@pytest.fixture
def thread(community):
    return make_thread(community)


@pytest.fixture
def moderator(community):
    return make_user("mira", community)


@pytest.fixture
def client(client, moderator):
    client.force_login(moderator)
    return client
