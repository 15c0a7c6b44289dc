"""The server's socket and connections, and the links that it prints."""

import asyncio
import os
import re
import secrets
import socket
import time
from collections.abc import Callable, Sequence
from ipaddress import ip_address
from typing import cast
from urllib.parse import quote

import psutil
import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from hazari_ai._base.checks import check_range, quoted
from hazari_ai._base.errors import OptionError
from hazari_ai._base.running import thread_count
from hazari_ai._web.app import build_app
from hazari_ai._web.guard import Access, is_loopback
from hazari_ai._web.offer import Offer
from hazari_ai._web.work import Work

MAX_TRAININGS = 10_000
IDLE_SECONDS = 10
# macOS lets a process open 256 files. Several batches of connections can be accepted before the
# first of them is counted, so these two must leave room below that.
MAX_CONNECTIONS, _ACCEPTED_AT_ONCE = 180, 8


def access_for(host: str, wants_token: bool, origins: Sequence[str] = ()) -> Access:
    """Anything but loopback can be reached by others, and so always gets a token."""
    token = os.environ.get("HAZARI_TOKEN", "").strip() or None
    if token and not re.fullmatch("[!-~]+", token):
        raise OptionError("HAZARI_TOKEN must be ASCII with no spaces, since it goes in a header")
    if not token and (wants_token or not is_loopback(host)):
        token = secrets.token_urlsafe(16)
    return Access(host, token, tuple(map(_read_origin, origins)))


def _read_origin(text: str) -> str:
    """An origin as browsers send it: in lower case, with no path and no default port."""
    origin = text.lower().removesuffix("/")
    if not re.fullmatch(r"[a-z][a-z\d+.-]*://([a-z\d_.-]+|\[::1\])(:\d+)?", origin):
        raise OptionError(
            f"--allow-origin needs a scheme and a host with no path, such as http://localhost:5173,"
            f" not {quoted(text)}"
        )
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


def listen(host: str, port: int) -> socket.socket:
    check_range("port", port, 0, 65_535)
    if not host:  # A socket would take an empty name for every address.
        raise OptionError("--host needs a name or an address, such as 127.0.0.1")
    try:
        listener = socket.create_server((host, port), family=_family(host))
    except (OSError, TypeError, ValueError) as error:
        cause = error.__context__ or error  # `create_server` hides the kind of the error.
        is_refused = isinstance(cause, OSError) and not isinstance(cause, socket.gaierror)
        reason = str(getattr(cause, "strerror", cause)).lower() if is_refused else "no such host"
        raise OptionError(
            f"cannot listen on port {port} of {quoted(host)}: {reason}; "
            "choose another with --port or --host"
        ) from None
    # Otherwise each answer's body would wait 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _family(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET


def links(address: str, port: int, token: str | None) -> list[str]:
    """A server that listens on every address gets a link for each that a phone could reach."""
    is_everywhere = ip_address(address).is_unspecified
    addresses = _own_addresses(_family(address)) if is_everywhere else [address]
    hosts = (f"[{each}]" if ":" in each else each for each in addresses)
    query = f"?token={quote(token)}" if token else ""
    return [f"http://{host}:{port}/{query}" for host in hosts]


def _own_addresses(family: socket.AddressFamily) -> list[str]:
    """The addresses of the adapters that are up, with the likeliest to be reached first."""
    down = [name for name, adapter in psutil.net_if_stats().items() if not adapter.isup]
    held = [each for name, own in psutil.net_if_addrs().items() if name not in down for each in own]
    found = [each.address for each in held if each.family == family and "%" not in each.address]
    return sorted(found, key=lambda each: (is_loopback(each), ip_address(each).is_link_local))


class _Connection(H11Protocol):
    """Closes idle connections and bounds their number, which uvicorn itself does not.

    It builds on h11, because httptools drops the body of a request that offers HTTP/2.
    """

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_waiting()
        if len(self.connections) > MAX_CONNECTIONS:
            connections = cast(set[_Connection], self.connections)
            idle = [each for each in connections if not each._is_being_answered]
            longest_idle = min(idle, key=lambda each: each._waiting_since)
            connections.remove(longest_idle)
            longest_idle.transport.abort()

    def on_response_complete(self) -> None:
        self._timer.cancel()
        self._start_waiting()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        super().connection_lost(exc)

    @property
    def _is_being_answered(self) -> bool:
        return self.cycle is not None and not (self.cycle.more_body or self.cycle.response_started)

    def _start_waiting(self) -> None:
        self._waiting_since = time.monotonic()
        self._timer = self.loop.call_later(IDLE_SECONDS, self._close_unless_asked)

    def _close_unless_asked(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.abort()


class Server(uvicorn.Server):
    def __init__(
        self, offer: Offer, access: Access, max_trainings: int, threads: int | None
    ) -> None:
        self.work = Work(check_range("max-trainings", max_trainings, 0, MAX_TRAININGS))
        app = build_app(offer, access, self.work, thread_count(threads))
        # With no log of requests, the token in a link is written nowhere.
        config = uvicorn.Config(
            app,
            http=_Connection,
            backlog=_ACCEPTED_AT_ONCE,
            lifespan="off",
            ws="none",
            log_config=None,
            log_level="error",
            access_log=False,
        )
        super().__init__(config)
        self._when_ready: Callable[[], object] = lambda: None

    def serve_on(self, listener: socket.socket, when_ready: Callable[[], object]) -> None:
        """Answer requests until Ctrl-C, or until `should_exit` is set."""
        self._when_ready = when_ready
        # On Windows the default loop stops listening if a caller hangs up while being accepted.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self.serve([listener]))

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        for listener in sockets or ():
            listener.listen(socket.SOMAXCONN)  # asyncio cut the backlog to `_ACCEPTED_AT_ONCE`.
        self._when_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.work.closing.set()  # Otherwise uvicorn would wait for all the work under way.
        await super().shutdown(sockets)
