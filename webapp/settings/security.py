"""Secrets, hosts, HTTPS and the content security policy."""

from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from django.utils.csp import CSP

from webapp.settings.environment import env, stored_secret_key

SECRET_KEY = env("CHECKRAIL_SECRET_KEY", default="") or stored_secret_key()

# The address that people type, where it is not the one that the server listens on.
PUBLIC_URL = env("CHECKRAIL_URL", default="").rstrip("/")
public = urlsplit(PUBLIC_URL)
if PUBLIC_URL and (public.scheme not in ("http", "https") or not public.hostname or public.path):
    raise ImproperlyConfigured("CHECKRAIL_URL must look like https://moderation.example.org, with no path.")

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("CHECKRAIL_ALLOWED_HOSTS", default=[])]
if public.hostname:
    ALLOWED_HOSTS.append(public.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]

# Only this peer is believed when it says which client and scheme a request came with.
TRUSTED_PROXY = env("CHECKRAIL_TRUSTED_PROXY", default="127.0.0.1" if PUBLIC_URL else "")
METRICS_TOKEN = env("CHECKRAIL_METRICS_TOKEN", default="")

if public.scheme == "https":
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = public.netloc
    SECURE_REDIRECT_EXEMPT = ["^(healthz|readyz|metrics)$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# plotly.js adds an empty style element and fills it through the CSS object model.
EMPTY_STYLE = "'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='"
SECURE_CSP = {
    "default-src": [CSP.NONE],
    "script-src": [CSP.SELF],
    "style-src": [CSP.SELF, EMPTY_STYLE],
    "img-src": [CSP.SELF, "data:", "blob:"],
    "font-src": [CSP.SELF],
    "connect-src": [CSP.SELF],
    "form-action": [CSP.SELF],
    "base-uri": [CSP.NONE],
    "frame-ancestors": [CSP.NONE],
}
