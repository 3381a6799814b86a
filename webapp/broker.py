"""The embedded broker: a folder of message files for each queue."""

import hashlib
import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils.json import dumps, loads


class Channel(virtual.Channel):
    """kombu's own filesystem channel lets a reader see a half-written file, which stops the worker."""

    def _folder(self, queue: str) -> Path:
        client: Any = self.connection.client
        folder = Path(client.transport_options["folder"], queue)
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def _put(self, queue: str, message: dict[str, Any], **options: object) -> None:
        """A message only wakes a worker, so one that is already waiting is not queued twice."""
        folder = self._folder(queue)
        call = dumps([message["headers"]["task"], message["headers"]["eta"], message["body"]])
        name = hashlib.sha256(call.encode()).hexdigest()
        if not any(folder.glob(f"*-{name}.json")):
            draft = folder / f"{uuid.uuid4()}.draft"
            draft.write_text(dumps(message))
            draft.rename(folder / f"{time.time_ns()}-{name}.json")

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in sorted(self._folder(queue).glob("*.json")):
            try:
                payload = path.read_bytes()
                path.unlink()
                return loads(payload)
            except FileNotFoundError, ValueError:
                continue  # Another worker took it, or a power cut emptied it; the sweep sends it again.
        raise Empty

    def _size(self, queue: str) -> int:
        return len(list(self._folder(queue).glob("*.json")))


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.05
