from django.contrib.auth.models import User
from django.db.models import QuerySet
from pydantic import BaseModel, Field
from rest_framework.response import Response
from rest_framework.views import APIView

from ml.conversation import Text
from moderation import access
from moderation.api.errors import validated
from moderation.api.paging import Paging
from moderation.models import Community


class CommunityPaging(Paging):
    community: Text = Field("", description="Only the community with this name.")


class Endpoint(APIView):
    @property
    def actor(self) -> User:
        return access.signed_in(self.request)

    @property
    def root(self) -> str:
        return self.request.build_absolute_uri("/").rstrip("/")

    def query[Model: BaseModel](self, shape: type[Model]) -> Model:
        return validated(shape, self.request.query_params.dict())

    def body[Model: BaseModel](self, shape: type[Model]) -> Model:
        return validated(shape, self.request.data)

    def communities(self, name: str) -> QuerySet[Community]:
        visible = access.communities(self.actor)
        return visible.filter(name=name) if name else visible


def reply(shape: BaseModel, created: bool = False) -> Response:
    return Response(shape, status=201 if created else 200)
