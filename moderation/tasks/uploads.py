import logging
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import cast

from celery import shared_task
from django.core.files.storage import default_storage
from django.db.models import F, QuerySet
from django.utils import timezone

from moderation.actions.importing import import_reading
from moderation.actions.uploads import RUN_UPLOAD, delete_files, end_upload, working_folder
from moderation.importers import Unreadable, read_files
from moderation.importers.survey import Survey
from moderation.importers.tables.reader import Tables, Undecided
from moderation.importers.times import DateOrder
from moderation.models import Upload
from moderation.queries.workers import living_workers
from moderation.right_of_way import importing
from moderation.tasks.heartbeat import worker_name
from moderation.wake import wake

log = logging.getLogger(__name__)

MOST_ATTEMPTS = 3
UNCONFIRMED_FOR = timedelta(hours=24)
READING_SHARE = 0.35
TRY_AGAIN = "Whatever was imported is kept, and uploading the files again adds only the rest."


class Stopped(BaseException):
    """The user discarded the upload. No reader may mistake this for a fault in the file."""


def unclaimed() -> QuerySet[Upload]:
    return Upload.objects.filter(state__in=Upload.BUSY).exclude(worker__in=living_workers().values("name"))


@shared_task
def run_upload(pk: int) -> None:
    if not unclaimed().filter(pk=pk).update(worker=worker_name(), attempts=F("attempts") + 1):
        return
    upload = Upload.objects.get(pk=pk)
    if upload.attempts > MOST_ATTEMPTS:
        error = f"The worker stopped {MOST_ATTEMPTS} times, perhaps for want of memory. {TRY_AGAIN}"
        end_upload(upload, Upload.State.FAILED, error=error)
        return
    tables = Tables(upload.columns, cast(DateOrder | None, upload.dates or None))
    try:
        with importing(), local_copies(upload) as paths:
            (preview if upload.state == Upload.State.READING else store)(upload, paths, tables)
    except Stopped:
        return
    except Undecided as error:
        found = {"tables": [asdict(table) for table in tables.seen]}
        ours(upload).update(state=Upload.State.QUESTION, error=str(error), preview=found, report={})
    except Unreadable as error:
        end_upload(upload, Upload.State.FAILED, error=f"{error} Nothing was imported.")
    except Exception:
        log.exception("Upload %d failed.", pk)
        end_upload(upload, Upload.State.FAILED, error=f"Something went wrong; the log says what. {TRY_AGAIN}")


def preview(upload: Upload, paths: list[Path], tables: Tables) -> None:
    with read_files(paths, only=upload.only, tables=tables, progress=reporter(upload, 0, 0.9)) as reading:
        survey = Survey(reading).finish()
    found = survey.preview() | {"tables": [asdict(table) for table in tables.seen]}
    ours(upload).update(state=Upload.State.PREVIEW, report=survey.report(), preview=found)


def store(upload: Upload, paths: list[Path], tables: Tables) -> None:
    progress = reporter(upload, 0, READING_SHARE)
    with read_files(paths, only=upload.only, tables=tables, progress=progress) as reading:
        report, stored = import_reading(
            reading,
            community=upload.community,
            actor=upload.by,
            origin=f"upload {upload.pk}",
            fetch_images=upload.fetch_images,
            progress=reporter(upload, READING_SHARE, 1),
        )
    end_upload(upload, Upload.State.DONE, report=report | {"first_threads": stored.thread_ids[:10]})


def ours(upload: Upload) -> QuerySet[Upload]:
    return Upload.objects.filter(pk=upload.pk, state=upload.state, worker=worker_name())


def reporter(upload: Upload, start: float, end: float) -> Callable[[float], None]:
    last = 0.0

    def report(done: float) -> None:
        nonlocal last
        if time.monotonic() - last > 0.5:
            last = time.monotonic()
            if not ours(upload).update(progress=start + (end - start) * done):
                raise Stopped

    return report


@contextmanager
def local_copies(upload: Upload) -> Iterator[list[Path]]:
    """Storage may be remote, and images are found beside their thread file by name."""
    folder = working_folder(upload)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        for name, stored in zip(upload.names, upload.files, strict=True):
            with default_storage.open(stored) as source, (folder / name).open("wb") as copy:
                shutil.copyfileobj(source, copy)
        yield [folder / name for name in upload.names]
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def wake_overdue() -> None:
    for pk in unclaimed().values_list("pk", flat=True):
        wake(RUN_UPLOAD, pk)
    forgotten = timezone.now() - UNCONFIRMED_FOR
    for upload in Upload.objects.filter(state__in=Upload.UNDECIDED, created_at__lt=forgotten):
        end_upload(upload, Upload.State.DISCARDED)
    for upload in Upload.objects.exclude(state__in=Upload.BUSY + Upload.UNDECIDED).exclude(files=[]):
        delete_files(upload)
