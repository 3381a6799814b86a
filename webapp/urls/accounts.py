from django.contrib.auth.views import LogoutView
from django.urls import path

from moderation.views import accounts, links

urlpatterns = [
    path("login/", accounts.sign_in, name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("account/", accounts.account, name="account"),
    path("join/<slug:secret>/", links.join, name="join"),
    path("reset/<slug:secret>/", links.reset_password, name="reset_password"),
]
