import json
from io import BytesIO, StringIO
from zipfile import ZIP_DEFLATED, ZipFile

import PIL.Image
from django.core.management import call_command

from moderation.importers import read_files


def picture(kind="PNG", size=(40, 30), colour="teal", **options):
    PIL.Image.new("RGB", size, colour).save(buffer := BytesIO(), kind, **options)
    return buffer.getvalue()


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content, indent=1)).encode()


def as_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def zipped(members):
    with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, as_bytes(content))
    return buffer.getvalue()


def read(*paths, **options):
    with read_files(paths, **options) as reading:
        return list(reading.threads()), reading.findings


def outline(thread):
    return [(comment.id, comment.parent_id, comment.author, comment.text) for comment in thread.comments]


def run_import(*arguments):
    call_command("import_threads", *arguments, "--json", stdout=(output := StringIO()))
    return json.loads(output.getvalue())
