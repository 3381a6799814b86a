"""The product's settings, on a scratch data folder so that no run touches real data or another run."""

import atexit
import os
import shutil
import tempfile

scratch = os.environ["CHECKRAIL_DATA"] = tempfile.mkdtemp(prefix="checkrail-test-")
atexit.register(shutil.rmtree, scratch, ignore_errors=True)
os.environ["CHECKRAIL_DATABASE_URL"] = os.environ.get("CHECKRAIL_TEST_DATABASE_URL", "")
for name in ("CHECKRAIL_REDIS_URL", "CHECKRAIL_S3_BUCKET", "CHECKRAIL_URL"):
    os.environ.pop(name, None)
# Playwright keeps an event loop running in the test's thread, which Django mistakes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from webapp.settings import *  # noqa: E402, F403
from webapp.settings import DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Spares every test client a scan of all static files.
DATABASES["default"]["CONN_MAX_AGE"] = 0
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
