import pytest
from django.test import Client

from moderation.models import Role
from tests.factories import make_community, make_user


@pytest.fixture
def community(db):
    return make_community("hiking")


@pytest.fixture
def admin(community):
    return make_user("ada", community, Role.ADMIN)


@pytest.fixture
def moderator(community):
    return make_user("mo", community)


@pytest.fixture
def as_user():
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in
