"""An upload's steps: read, previewed, perhaps corrected and read again, then imported."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage

from ml.conversation import storable
from moderation.models import Community, Upload
from moderation.wake import wake

RUN_UPLOAD = "moderation.tasks.uploads.run_upload"


def start_upload(user: User, files: Sequence[File[Any]]) -> Upload:
    names: list[str] = []
    for number, file in enumerate(files, 1):
        name = str(storable(file.name)).encode()[-240:].decode(errors="ignore")
        names.append(f"{number} {name}" if name in names else name)
    stored = [default_storage.save(f"uploads/{uuid4().hex}", file) for file in files]
    upload = Upload.objects.create(by=user, names=names, files=stored)
    wake(RUN_UPLOAD, upload.pk)
    return upload


def correct_upload(upload: Upload, columns: dict[str, dict[str, str]], dates: str, only: list[str]) -> None:
    send_to_worker(upload, state=Upload.State.READING, columns=columns, dates=dates, only=only)


def confirm_upload(upload: Upload, community: Community | None, fetch_images: bool) -> None:
    """The audit row is written with the threads."""
    send_to_worker(upload, state=Upload.State.IMPORTING, community=community, fetch_images=fetch_images)


def send_to_worker(upload: Upload, **fields: object) -> None:
    undecided = Upload.objects.filter(pk=upload.pk, state__in=Upload.UNDECIDED)
    if undecided.update(worker="", attempts=0, progress=0, error="", **fields):
        wake(RUN_UPLOAD, upload.pk)


def end_upload(upload: Upload, state: str, **fields: object) -> None:
    """The raw files may hold e-mail addresses and tokens, so they go however the upload ends."""
    unfinished = Upload.objects.filter(pk=upload.pk, state__in=Upload.BUSY + Upload.UNDECIDED)
    unfinished.update(state=state, preview={}, columns={}, worker="", **fields)
    delete_files(upload)


def delete_files(upload: Upload) -> None:
    for name in upload.files:
        default_storage.delete(name)
    shutil.rmtree(working_folder(upload), ignore_errors=True)
    Upload.objects.filter(pk=upload.pk).update(files=[])


def working_folder(upload: Upload) -> Path:
    """Named after the upload, so that what a killed worker left there is found again."""
    return Path(settings.DATA) / "reading" / str(upload.pk)
