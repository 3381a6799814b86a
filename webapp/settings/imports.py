"""Importing."""

from ipaddress import ip_network

from django.core.exceptions import ImproperlyConfigured

from webapp.settings.environment import env

# Private networks from which linked images may be fetched, such as an intranet forum's.
try:
    IMAGE_NETWORKS = [
        str(ip_network(each.strip())) for each in env.list("CHECKRAIL_IMAGE_NETWORKS", default=[])
    ]
except ValueError as error:
    raise ImproperlyConfigured(f"CHECKRAIL_IMAGE_NETWORKS: {error}") from error
