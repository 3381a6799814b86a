from django.contrib.auth.models import User
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from moderation.actions.tokens import note_token_use
from moderation.models import Token


class BearerToken(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        live = Token.objects.filter(revoked_at=None, account__is_active=True).select_related("account")
        token = live.filter(digest=Token.digest_of(key)).first()
        if token is None:
            raise AuthenticationFailed("This token is unknown or has been revoked.")
        note_token_use(token)
        return token.account, token
