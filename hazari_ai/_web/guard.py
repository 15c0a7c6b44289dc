"""Who may ask, and how a request is refused.

A request must name our own host, come from an allowed site, carry any token, and have a small body.
"""

import asyncio
import json
import socket
from collections.abc import Mapping
from dataclasses import dataclass
from ipaddress import ip_address
from secrets import compare_digest
from typing import Any
from urllib.parse import urlsplit

from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from hazari_ai._base.checks import quoted
from hazari_ai._export.package import MEDIA_TYPES, PAGE

MAX_BODY = 16_384  # bytes; the longest position takes about 2,000
BODY_SECONDS = 10
WRONG_INPUT, BUSY = 422, 429
APP_PATHS = {"/": PAGE} | {f"/{name}": name for name in MEDIA_TYPES}  # These need no token.
_EMULATOR_HOST = "10.0.2.2"  # An Android emulator reaches its computer's loopback by this address.


class RefusedError(Exception):
    """A request that is turned away for some other reason than what its fields say."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def json_reply(
    data: Mapping[str, Any], status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(json.dumps(data, allow_nan=False) + "\n", status, headers, "application/json")


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    hints = {401: {"WWW-Authenticate": "Bearer"}, BUSY: {"Retry-After": "1"}}.get(status)
    return json_reply({"error": " ".join(message.splitlines())}, status, headers or hints)


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"  # as it was given to listen on
    token: str | None = None
    origins: tuple[str, ...] = ()  # the other sites whose pages may call, and our proxies

    def knows(self, name: str) -> bool:
        """Whether a request may use this name for our host.

        Another site could otherwise point a name of its own at us, and so pass for our page.
        """
        proxies = (urlsplit(origin).hostname for origin in self.origins)
        if is_loopback(name) or name in (self.host.lower(), _EMULATOR_HOST, *proxies):
            return True
        own = socket.gethostname().lower()
        return not is_loopback(self.host) and (_is_address(name) or name in (own, f"{own}.local"))

    def admits(self, request: Request) -> bool:
        """Whether a request carries the token, if there is one."""
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        given = bearer if scheme.lower() == "bearer" else request.query_params.get("token", "")
        return not self.token or compare_digest(given.encode(errors="replace"), self.token.encode())


def is_loopback(host: str) -> bool:
    return host.lower() == "localhost" or (_is_address(host) and ip_address(host).is_loopback)


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def guards(access: Access) -> list[Middleware]:
    """A browser asks whether it may call before it sends a token, so CORS comes first."""
    cross_origin = Middleware(
        CORSMiddleware,
        allow_origins=access.origins,
        allow_methods=["GET", "POST"],
        allow_headers=["*"],
        expose_headers=["Retry-After"],
    )
    guard = Middleware(Guard, access=access)
    return [cross_origin, guard] if access.origins else [guard]


@dataclass(frozen=True)
class Guard:
    """Middleware that checks the headers of every request."""

    app: ASGIApp
    access: Access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, answer = Request(scope), self.app
        try:
            _check_host(request, self.access)
            _check_site(request, self.access)
            _check_token(request, self.access)
        except RefusedError as error:
            answer = refusal(error.status, str(error))
        await answer(scope, receive, send)


def _check_host(request: Request, access: Access) -> None:
    host = request.headers.get("host", "")
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        name = ""
    if not access.knows(name):
        raise RefusedError(
            403,
            f"this server is not {quoted(host)}; use the address that it printed, "
            "or give a proxy's address with --allow-origin",
        )


def _check_site(request: Request, access: Access) -> None:
    """Browsers say which site a request comes from. Another site may only link to the page."""
    headers, host = request.headers, request.headers["host"].lower()
    origin, site = headers.get("origin", "").lower(), headers.get("sec-fetch-site")
    # A proxy may rewrite the host, but the browser still knows that the page is our own.
    if origin in access.origins or site == "same-origin":
        return
    is_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
    is_foreign = site in ("cross-site", "same-site") and not is_link
    if is_foreign or origin not in ("", f"http://{host}", f"https://{host}"):
        raise RefusedError(
            403, "this server takes no requests from other sites' pages without --allow-origin"
        )


def _check_token(request: Request, access: Access) -> None:
    if request.scope["path"] not in APP_PATHS and not access.admits(request):
        raise RefusedError(
            401,
            "this server needs its token: open the link that it printed, "
            "or send the header 'Authorization: Bearer TOKEN'",
        )


async def read_body(request: Request) -> bytes:
    body, declared = b"", int(request.headers.get("content-length", 0))
    _check_size(declared)
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for part in request.stream():
                _check_size(len(body := body + part))
    except TimeoutError:
        raise RefusedError(408, f"the body did not arrive within {BODY_SECONDS} seconds") from None
    except ClientDisconnect:
        raise RefusedError(400, "the caller hung up") from None
    # Another site's form can send other types without the browser asking us first.
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if body and kind != "application/json":
        raise RefusedError(415, "send JSON, with the header 'Content-Type: application/json'")
    return body


def _check_size(size: int) -> None:
    if size > MAX_BODY:
        raise RefusedError(413, f"the body is too large; the limit is {MAX_BODY:,} bytes")
