"""Where settings come from: CHECKRAIL_* variables and the data folder."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import environ
from platformdirs import user_data_path

env = environ.Env()

DATA = Path(env("CHECKRAIL_DATA", default="") or user_data_path("checkrail")).expanduser().absolute()
DATA.mkdir(mode=0o700, parents=True, exist_ok=True)


def stored_secret_key() -> str:
    path = DATA / "secret-key"
    if not path.exists():
        # Of several processes starting at once only one can link its key, and all read that one whole.
        with tempfile.NamedTemporaryFile("w", dir=DATA) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            os.link(draft.name, path)
    return path.read_text().strip()
