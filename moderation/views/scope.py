from dataclasses import dataclass

from django.http import Http404, HttpRequest

from moderation import access
from moderation.models import Community, Role


@dataclass(frozen=True)
class Scope:
    """The communities that a page covers: the one in `?community=`, or else all of the user's."""

    offered: list[Community]
    chosen: Community | None

    @property
    def shown(self) -> list[Community]:
        return [self.chosen] if self.chosen else self.offered


def scope_of(request: HttpRequest, role: Role = Role.VIEWER) -> Scope:
    offered = list(access.communities(access.signed_in(request), role))
    wanted = request.GET.get("community")
    chosen = next((community for community in offered if str(community.pk) == wanted), None)
    if wanted and chosen is None:
        raise Http404
    return Scope(offered, chosen)
