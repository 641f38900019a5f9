"""Checks on who asks, and on a request's type and size, made before anything parses it."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from secrets import compare_digest
from urllib.parse import urlsplit

from fastapi import HTTPException, Response
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from textgraph.web.replies import refusal


@dataclass
class Guard:
    app: ASGIApp
    max_bytes: int
    hosts: Collection[str] | None
    token: str | None = None  # if given, all but the page at / needs it, and no other origin is answered
    max_upload_bytes: int = 0  # of a PUT

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers, size = Headers(scope=scope), 0
        limit = self.max_upload_bytes if scope["method"] == "PUT" else self.max_bytes
        if refused := self._check_sender(scope["path"], headers) or _check_body(scope["method"], headers, limit):
            return await refused(scope, receive, send)

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > limit:  # a chunked body declares no length
                raise HTTPException(413, _too_large(limit))
            return message

        return await self.app(scope, counted, send)

    def _check_sender(self, path: str, headers: Headers) -> Response | None:
        host = headers.get("host", "")
        if self.hosts is not None and _host_name(host) not in self.hosts:
            return refusal(400, "This server does not answer to that Host. Use localhost, or see --allow-host.")
        if self.token is None:
            return None
        if headers.get("origin") not in (None, f"http://{host}"):
            return refusal(403, "Only the app's own page may use it.")
        offered = headers.get("authorization", "").encode()
        if path != "/" and not compare_digest(offered, f"Bearer {self.token}".encode()):
            return refusal(401, "Open the whole address that the textgraph window shows. It changes at each start.")
        return None


def _check_body(method: str, headers: Headers, limit: int) -> Response | None:
    if int(headers.get("content-length", 0)) > limit:
        return refusal(413, _too_large(limit))
    if method == "POST" and headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        return refusal(415, "Send JSON, with the header Content-Type: application/json.")
    return None


def _too_large(limit: int) -> str:
    return f"The request is over the limit of {limit:,} bytes. Send fewer texts at once."


def _host_name(header: str) -> str | None:
    with suppress(ValueError):
        return urlsplit(f"//{header}").hostname
    return None
