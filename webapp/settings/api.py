"""The REST API and webhooks."""

from ipaddress import ip_network

from webapp.settings.environment import env

API_REQUESTS_PER_MINUTE = env.int("CHECKRAIL_API_REQUESTS_PER_MINUTE", default=6000)
API_MAX_BODY_BYTES = 32 * 1024 * 1024
WEBHOOK_NETWORKS = [
    str(ip_network(network.strip())) for network in env.list("CHECKRAIL_WEBHOOK_NETWORKS", default=[])
]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["moderation.api.authentication.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["moderation.api.limits.TokenRate"],
    "DEFAULT_PARSER_CLASSES": ["moderation.api.limits.JsonBody"],
    "DEFAULT_RENDERER_CLASSES": ["moderation.api.rendering.ShapeRenderer"],
    "DEFAULT_SCHEMA_CLASS": "moderation.api.schema.Schema",
    "EXCEPTION_HANDLER": "moderation.api.errors.error_reply",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Checkrail API",
    "DESCRIPTION": "Send a community's threads and comments; read scores, the queue and decisions.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
    "POSTPROCESSING_HOOKS": [],
}
