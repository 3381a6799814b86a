"""The database, and where images and other files are kept."""

from typing import Any

from django.core.exceptions import ImproperlyConfigured

from webapp.settings.environment import DATA, env

database: dict[str, Any]
if database_url := env("CHECKRAIL_DATABASE_URL", default=""):
    if not database_url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("CHECKRAIL_DATABASE_URL must start with postgresql://, or be unset.")
    database = env.db_url_config(database_url)
    database["OPTIONS"] = {"connect_timeout": 5, **database.get("OPTIONS", {})}
else:
    database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA / "checkrail.sqlite3",
        "OPTIONS": {
            # A deferred transaction that turns to writing fails at once, whatever the timeout.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
        },
        "TEST": {"NAME": DATA / "test.sqlite3"},
    }
DATABASES = {"default": {**database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}

MEDIA_ROOT = DATA / "media"
files: dict[str, Any] = {"BACKEND": "django.core.files.storage.FileSystemStorage"}
if bucket := env("CHECKRAIL_S3_BUCKET", default=""):
    # boto3 reads the credentials, the region and the endpoint from its own AWS_* variables.
    files = {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": {"bucket_name": bucket}}
STORAGES = {
    "default": files,
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
