"""nginx, with the very block that the operator's guide gives, in front of a real server."""

import re
import socket
from contextlib import suppress
from pathlib import Path

import requests

from tests.support.certificates import self_signed
from tests.support.programs import program
from tests.support.servers import Server
from tests.support.site import ROOT
from tests.support.stack import ADMIN, Stack

TEMPORARY = "".join(f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))


class Nginx(Server):
    def __init__(self, upstream):
        self.upstream = upstream

    def prepare(self):
        folder = Path(self.folder)
        self.certificate, _ = self_signed(folder)
        block = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/operating.md").read_text(), re.DOTALL)[1]
        block = block.replace("443", f"127.0.0.1:{self.port}").replace("8000", str(self.upstream))
        block = block.replace("/etc/ssl/checkrail", self.folder)
        head = "daemon off; master_process off; pid nginx.pid; events {}"
        (folder / "nginx.conf").write_text(f"{head} http {{ access_log off; {TEMPORARY} {block} }}")

    def command(self):
        return [program("nginx"), "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"]

    def answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


def test_signing_in_through_an_https_proxy(tmp_path):
    site = Stack(tmp_path, {"web": ["checkrail", "serve", "--web-only", "--port", "{port}"]})
    with Nginx(site.port) as proxy:
        public = site.env["CHECKRAIL_URL"] = f"https://localhost:{proxy.port}"
        with site:
            browser = requests.Session()
            browser.verify, browser.trust_env = proxy.certificate, False

            def submit(url, **fields):
                browser.get(url)
                fields["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
                return browser.post(url, fields, headers={"Origin": public, "X-Forwarded-For": "made up"})

            link = re.search(rf"{public}/join/\S+", site.log)[0]
            submit(f"{public}/login/", username="nobody", password="a secret typed by mistake")
            queue = submit(link, username="admin", password1=ADMIN["password"], password2=ADMIN["password"])
            assert (queue.status_code, queue.url) == (200, f"{public}/")
            assert all(
                cookie.secure for cookie in browser.cookies if cookie.name in ("sessionid", "csrftoken")
            )
            assert "max-age" in queue.headers["Strict-Transport-Security"]
            assert site.sql("SELECT ip_address FROM axes_accessattempt") == [("127.0.0.1",)]

            direct = requests.get(f"{site.url}/login/", allow_redirects=False)
            assert direct.headers["Location"] == f"{public}/login/"
            assert requests.get(f"{site.url}/readyz", allow_redirects=False).status_code == 200
            assert "no issues (0 silenced)" in site.checkrail("check", "--deploy", "--fail-level", "WARNING")
            assert "a secret typed" not in site.log
