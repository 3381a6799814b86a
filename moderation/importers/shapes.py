from collections.abc import Callable

from pydantic import Field

from ml.conversation import Text, Thread

OWN_SOURCE = "checkrail"
TABLE_SOURCE = "table"

OpenImage = Callable[[str], bytes | None]


class ImportedThread(Thread):
    # Ids mean something only within their source.
    source: Text = OWN_SOURCE
    # Names a thread that has no post, such as a chat channel. The models never read it.
    label: Text = ""
    expected_comments: int | None = None
    # A further part of the thread that came just before.
    continued: bool = Field(False, exclude=True)

    def references(self) -> list[str]:
        """Every image that the post or a comment names, as often as it is named."""
        return [*self.images, *(name for comment in self.comments for name in comment.images)]

    @classmethod
    def of(cls, thread: Thread) -> ImportedThread:
        return thread if isinstance(thread, cls) else cls.model_construct(**dict(thread))
