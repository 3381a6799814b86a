"""Requests to addresses that users chose, kept away from this server's own network."""

import socket
import ssl
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import quote, urljoin, urlsplit

PORTS = {"http": 80, "https": 443}
REDIRECTS = frozenset({301, 302, 303, 307, 308})
GLOBAL_UNICAST = ip_network("2000::/3")
NAT64 = ip_network("64:ff9b::/96")


class NetworkError(Exception):
    pass


class Refused(NetworkError):
    """Nothing was sent."""


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    complete: bool  # False where the body went on past the limit
    location: str = ""


@dataclass(frozen=True)
class Target:
    secure: bool
    host: str
    port: int
    path: str
    addresses: list[str]


def is_allowed(address: str, allowed: Sequence[str] = ()) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        # These forms carry an IPv4 address, which is where the packets end up.
        ip = ip.ipv4_mapped or ip.sixtofour or (IPv4Address(ip.packed[-4:]) if ip in NAT64 else ip)
    if any(ip in ip_network(network) for network in allowed):
        return True
    return ip.is_global and not ip.is_multicast and (ip.version == 4 or ip in GLOBAL_UNICAST)


def check_url(url: str, allowed: Sequence[str] = ()) -> Target:
    try:
        parts = urlsplit(url)
        if parts.scheme not in PORTS or not parts.hostname:
            raise Refused("The address must start with http:// or https:// and name a host.")
        host, port = parts.hostname.encode("idna").decode(), parts.port or PORTS[parts.scheme]
        path = quote((parts.path or "/") + (f"?{parts.query}" if parts.query else ""), "%/?=&:@!$'()*+,;")
        addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    except ValueError as error:
        raise Refused("The address is not a valid URL.") from error
    except OSError as error:
        raise NetworkError(f"The host {host} could not be found.") from error
    if not all(is_allowed(address, allowed) for address in addresses):
        raise Refused(f"{host} is a private address.")
    return Target(parts.scheme == "https", host, port, path, addresses)


def request(
    url: str,
    *,
    method: str = "GET",
    body: bytes | None = None,
    headers: Mapping[str, str] | None = None,
    seconds: float = 10,
    max_bytes: int = 65_536,
    redirects: int = 0,
    allowed: Sequence[str] = (),
) -> Reply:
    """`seconds` covers the whole exchange. Every redirect is checked as the first address was."""
    deadline = time.monotonic() + seconds
    while True:
        target = check_url(url, allowed)
        try:
            reply = exchange(target, method, body, headers or {}, deadline, max_bytes)
            url = urljoin(url, reply.location)
        except (OSError, HTTPException, ValueError) as error:
            if time.monotonic() < deadline:
                cause = getattr(error, "strerror", None) or "its answer could not be read"
                raise NetworkError(f"The request to {target.host} failed: {cause}.") from error
        if time.monotonic() >= deadline:
            raise NetworkError(f"{target.host} did not answer within {seconds:g} seconds.")
        if not (redirects and reply.status in REDIRECTS and reply.location):
            return reply
        redirects -= 1


def exchange(
    target: Target, method: str, body: bytes | None, headers: Mapping[str, str], deadline: float, limit: int
) -> Reply:
    with ExitStack() as stack:
        link = stack.enter_context(connect(target, deadline))
        # A socket's timeout starts again with every byte, so a trickle would never trip it.
        timer = threading.Timer(deadline - time.monotonic(), hang_up, [stack.enter_context(link.dup())])
        timer.start()
        stack.callback(timer.cancel)
        if target.secure:
            link = ssl.create_default_context().wrap_socket(link, server_hostname=target.host)
        connection = (HTTPSConnection if target.secure else HTTPConnection)(target.host, target.port)
        connection.sock = link
        stack.callback(connection.close)
        connection.request(method, target.path, body, {"User-Agent": "Checkrail", **headers})
        response = stack.enter_context(connection.getresponse())
        content = response.read(limit + 1)
        location = response.getheader("Location", "")
        return Reply(response.status, content[:limit], len(content) <= limit, location)


def connect(target: Target, deadline: float) -> socket.socket:
    """Dials the addresses that were checked: a second look-up could answer differently."""
    for address in target.addresses[:-1]:
        with suppress(OSError):
            link = socket.create_connection((address, target.port), (deadline - time.monotonic()) / 2)
            link.settimeout(deadline - time.monotonic())
            return link
    return socket.create_connection((target.addresses[-1], target.port), deadline - time.monotonic())


def hang_up(link: socket.socket) -> None:
    with suppress(OSError):
        link.shutdown(socket.SHUT_RDWR)
