"""Files in, threads out. Everything is read and checked before the first thread is given."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PurePosixPath

from moderation.importers import pictures
from moderation.importers.files import ZIP, File, blaming, files_in
from moderation.importers.findings import Empty, Findings, Problem, Unreadable, Unrecognised
from moderation.importers.folders import Folder, last_name
from moderation.importers.formats import checkrail, convokit
from moderation.importers.intake import Intake
from moderation.importers.json_files import read_json
from moderation.importers.links import is_data_uri, is_link
from moderation.importers.shapes import ImportedThread
from moderation.importers.spool import Spool
from moderation.importers.tables.reader import Tables
from moderation.importers.xml_files import read_xml

Progress = Callable[[float], None]


class Reading:
    def __init__(self, spool: Spool, only: Iterable[str], tables: Tables) -> None:
        self.spool, self.tables = spool, tables
        self.only = frozenset(name.strip().removeprefix("r/").casefold() for name in only)
        self.findings = Findings()
        self.formats: dict[str, str] = {}
        self.places: dict[str, tuple[Folder, str]] = {}

    def threads(self, most_comments: int | None = None) -> Iterator[ImportedThread]:
        """A thread with more than `most_comments` comes in parts, one after another."""
        for number, post in self.spool.posts():
            if not self.only or post.community.casefold() in self.only:
                comments = self.spool.comments(number, post)
                yield post.model_copy(update={"comments": list(islice(comments, most_comments))})
                while more := list(islice(comments, most_comments)):
                    yield post.model_copy(update={"comments": more, "continued": True})

    def original_image(self, reference: str) -> bytes | None:
        folder, name = self.places.get(reference, (None, ""))
        if folder is None:
            return None
        # A browser uploads files without their folders, so a name that only one image has is enough.
        last = last_name(name)
        return folder.read(name) or (folder.read(last) if self.last_names[last] == 1 else None)

    @cached_property
    def last_names(self) -> Counter[str]:
        return Counter(last_name(name) for name in {name for _, name in self.places.values()})

    def open_image(self, reference: str) -> bytes | None:
        """The image as it would be stored, so that a file scores the same with or without importing."""
        with suppress(pictures.BadImage):
            if is_data_uri(reference):
                return pictures.clean(pictures.from_data_uri(reference)).content
            if original := self.original_image(reference):
                return pictures.clean(original).content
        return None

    def locate(self, folder: Folder, name: str) -> str:
        """Files in two folders may each name a photo.jpg, so the later one gets a number."""
        if is_link(name) or is_data_uri(name):
            return name
        reference, number = name, 1
        while self.places.setdefault(reference, (folder, name)) != (folder, name):
            reference = f"{name} ({(number := number + 1)})"
        return reference

    def read(self, file: File) -> None:
        intake = Intake(self.spool, self.findings, file.name, self.only)
        intake.locate = lambda name: self.locate(file.folder, name)
        start = file.head.translate(None, b"\0\xef\xbb\xbf\xfe\xff").lstrip()
        try:
            if not start:
                raise Unrecognised("The file is empty.")
            if start.startswith((b"{", b"[")):
                self.formats[file.name] = read_json(file, intake)
            elif start.startswith(b"<"):
                self.formats[file.name] = read_xml(file, intake)
            else:
                self.formats[file.name] = self.tables.read(file, intake, is_workbook=start.startswith(ZIP))
        except Unrecognised as error:
            if PurePosixPath(file.name).name in convokit.COMPANIONS and self.tables.among_several:
                return
            if file.named_by_user and not (isinstance(error, Empty) and self.tables.among_several):
                raise
            self.findings.add(Problem(file.name, None, f"Not read. {error.cause}"))


@contextmanager
def read_files(
    paths: Sequence[Path | str],
    *,
    only: Iterable[str] = (),
    tables: Tables | None = None,
    progress: Progress = lambda done: None,
) -> Iterator[Reading]:
    """`only` keeps the threads of the communities it names. Raises Unreadable."""
    with ExitStack() as stack:
        reading = Reading(stack.enter_context(closing(Spool())), only, tables or Tables())
        files = [file for path in paths for file in files_in(Path(path), stack)]
        reading.tables.among_several = len(files) > 1
        total, done = sum(file.size for file in files) or 1, 0

        def on_read(before: int, size: int, position: int) -> None:
            progress((before + min(position, size)) / total)

        for file in files:
            file.on_read = partial(on_read, done, file.size)
            with blaming(file.name):
                reading.read(file)
            done += file.size
        for step in reading.spool.afterwards:
            step()
        if not reading.formats:
            names = ", ".join(Path(path).name for path in paths[:5])
            raise Unreadable("There are no threads or comments in a format that Checkrail reads.", file=names)
        yield reading


def read_thread(record: object) -> tuple[ImportedThread, Findings]:
    """One thread in our own format, already parsed, under the same rules as a file.

    A problem's `line` is its comment's place in the list, counting from 1.
    """
    if not isinstance(record, dict):
        raise Unreadable("A thread is a JSON object.")
    with closing(Spool()) as spool:
        reading = Reading(spool, (), Tables())
        rows = record.get("comments")
        places = {id(row): place for place, row in enumerate(rows if isinstance(rows, list) else [], 1)}
        checkrail.read(record, Intake(spool, reading.findings, line_of=lambda row: places.get(id(row))))
        for thread in reading.threads():
            return thread, reading.findings
        raise Unreadable(reading.findings.problems[-1].cause)
