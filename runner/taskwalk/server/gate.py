"""Checks every request before any route sees it: its Host, its Origin, its token and its size."""

import hmac
import ipaddress
import re
import socket
from contextlib import suppress

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from taskwalk.server.service import Service, is_loopback

MEGABYTE = 1 << 20
LARGE = {"/internal/recorder/apk": 500 * MEGABYTE}
"""The paths whose bodies may be over a megabyte."""

# These are the same for every project, or have a key of their own.
_OPEN = re.compile(r"/(?:|docs|redoc|openapi\.json|favicon\.ico|(?:page|docs/assets|files)/.*)")
_HOST = re.compile(r"(?:\[([\da-f:.]+)\]|([\w.-]+?)\.?)(?::\d{1,5})?", re.ASCII)
# No page can send these to another site without asking it first.
_BODIES = re.compile(r"application/(?:json|octet-stream)\s*(?:;.*)?", re.IGNORECASE)
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "SAMEORIGIN",
    "Referrer-Policy": "same-origin",
}
_DOCS = "default-src 'self' 'unsafe-inline' data: blob:"


class Gate:
    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app, self._service = app, service
        self._is_public = not is_loopback(service.host)
        own = [socket.gethostname()] if self._is_public else []
        self._names = {name.lower() for name in (service.host, *service.names, *own)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        most = LARGE.get(scope["path"], MEGABYTE)
        try:
            self._check_caller(request)
            _check_body(request, most)
        except HTTPException as refusal:
            if scope["type"] == "websocket":
                await send({"type": "websocket.close", "code": 1008})  # The client gets a 403.
            else:
                headers = _HEADERS | dict(refusal.headers or {})
                answer = JSONResponse({"detail": refusal.detail}, refusal.status_code, headers)
                await answer(scope, receive, send)
            return
        size = 0

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > most:
                raise _too_large(most)
            return message

        async def headed(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if scope["path"] in ("/docs", "/redoc"):
                    headers["Content-Security-Policy"] = _DOCS
            await send(message)

        await self._app(scope, counted, headed)

    def _check_caller(self, request: HTTPConnection) -> None:
        headers, path = request.headers, request.scope["path"]
        host = ",".join(headers.getlist("host")).lower()
        if not self._is_own(host):
            raise HTTPException(
                403, "The server is not known by that name. Start it with --allow-host NAME."
            )
        is_open = request.scope.get("method") in ("GET", "HEAD") and _OPEN.fullmatch(path)
        origins = {origin.lower() for origin in headers.getlist("origin")}
        is_foreign = bool(origins - {f"http://{host}", f"https://{host}"})
        # A browser sends no Origin for a picture, a script or a link.
        is_embedded = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if is_foreign or (is_embedded and not is_open):
            raise HTTPException(403, "Pages of other sites may not use this server.")
        if self._service.token and not is_open and not self._has_token(request):
            raise HTTPException(
                401,
                "Send the server's token, as the header Authorization: Bearer TOKEN.",
                {"WWW-Authenticate": "Bearer"},
            )

    def _is_own(self, host: str) -> bool:
        """A name that an attacker's DNS points here is not."""
        if not (parts := _HOST.fullmatch(host)):
            return False
        name = parts[1] or parts[2]
        with suppress(ValueError):
            return ipaddress.ip_address(name).is_loopback or self._is_public or name in self._names
        return name == "localhost" or name in self._names

    def _has_token(self, request: HTTPConnection) -> bool:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            # A browser can't give a WebSocket a header.
            is_socket = request.scope["type"] == "websocket"
            given = request.query_params.get("token", "") if is_socket else ""
        sent = given.strip().encode(errors="replace")
        return hmac.compare_digest(sent, self._service.token.encode())


def _check_body(request: HTTPConnection, most: int) -> None:
    length = request.headers.get("content-length", "").lstrip("0")
    if length.isdecimal() and (len(length) > 12 or int(length) > most):
        raise _too_large(most)
    has_body = length or "transfer-encoding" in request.headers
    if has_body and not _BODIES.fullmatch(request.headers.get("content-type", "")):
        raise HTTPException(422, "Send the body with Content-Type: application/json.")


def _too_large(most: int) -> HTTPException:
    return HTTPException(413, f"The body is over the limit of {most // MEGABYTE} MB.")
