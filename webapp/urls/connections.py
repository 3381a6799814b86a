from django.urls import path

from moderation.views import connections, webhooks

urlpatterns = [
    path("connections/", connections.connections, name="connections"),
    path("connections/tokens/<int:pk>/revoke/", connections.revoke_token, name="revoke_token"),
    path("connections/webhooks/<int:pk>/", webhooks.webhook, name="webhook"),
    path("connections/webhooks/<int:pk>/remove/", webhooks.remove_webhook, name="remove_webhook"),
    path("connections/webhooks/<int:pk>/secret/", webhooks.replace_secret, name="replace_secret"),
    path("connections/webhooks/<int:pk>/resend/", webhooks.resend_undelivered, name="resend_undelivered"),
    path("connections/deliveries/<int:pk>/resend/", webhooks.resend, name="resend"),
]
