import ssl
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import unquote

import pytest

from tests.imports.support import as_bytes, picture
from tests.support.certificates import self_signed


@pytest.fixture
def write(tmp_path):
    """Writes a file whose name, unless one is given, says nothing of its format."""
    numbers = count(1)

    def write(content, name=None):
        path = tmp_path / (name or f"export{next(numbers)}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
        return path

    return write


class ImageHost(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        location = {"/loop": "/loop"}.get(self.path) or unquote(self.path.partition("/go?to=")[2])
        with suppress(OSError):
            self.send_response(302 if location else 404 if "gone" in self.path else 200)
            self.send_header("Location", location)
            self.end_headers()
            for _ in range(100 if "slow" in self.path else 0):
                self.wfile.write(b".")
                time.sleep(0.02)
            self.wfile.write(b"<html>" if "page" in self.path else picture())

    def log_message(self, *args):
        pass


@contextmanager
def hosting_images(tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), ImageHost) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def image_host():
    """A server of our own on the loopback address, which the guard refuses unless it is allowed."""
    with hosting_images() as server:
        yield server


@pytest.fixture
def secure_image_host(tmp_path):
    tls, files = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), self_signed(tmp_path)
    tls.load_cert_chain(*files)
    with hosting_images(tls) as server:
        server.certificate = files[0]
        yield server
