"""Classify and explain over HTTP. It needs the `serve` extra."""

import errno
import ipaddress
import json
import socket
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, dataclass
from threading import Semaphore
from typing import Annotated, Any
from urllib.parse import urlsplit

import uvicorn
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from textgraph import __version__
from textgraph.analysis.explain import Explanation
from textgraph.core.errors import TextGraphError
from textgraph.core.jit import CORES
from textgraph.corpus.limits import MAX_TEXT_CHARS
from textgraph.project import Project

Text = Annotated[str, Field(max_length=MAX_TEXT_CHARS)]
Ids = Annotated[list[Text], Field(fail_fast=True)]


class _Query(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class ClassifyQuery(_Query):
    model_config = ConfigDict(json_schema_extra={"examples": [{"texts": ["5号楼电梯坏了"]}]})
    texts: list[Text] = Field(fail_fast=True)
    links: Annotated[list[Ids], Field(fail_fast=True)] | None = Field(None, description="Each text's corpus ids.")
    top_k: int | None = Field(None, ge=1, description="Add the runners-up, for this many classes in all.")


class ExplainQuery(_Query):
    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "5号楼电梯坏了"}]})
    text: Text
    links: Ids = Field([], description="The corpus ids that it links to.")
    top: int = Field(5, ge=1, le=100, description="Words and corpus texts to name.")


class Result(BaseModel):
    """The columns that `textgraph classify` adds. Lists are joined with "|"."""

    predicted: str
    confidence: float
    review: str
    keywords: str
    safe_label: str | None = None
    alternatives: str | None = None


class Classified(BaseModel):
    results: list[Result]


class Health(BaseModel):
    status: str
    model: str
    classes: list[str]
    uses_links: bool


class Refusal(BaseModel):
    detail: str


def create_app(project: Project, max_bytes: int, max_texts: int, hosts: Collection[str] | None) -> FastAPI:
    """Answer only requests whose Host is one of `hosts`, unless that is None."""
    model, working = project.model, Semaphore(CORES)  # more at once would only use more memory
    app = FastAPI(title="textgraph", version=__version__, redoc_url=None, responses={"4XX": {"model": Refusal}})
    app.add_middleware(_Guard, max_bytes=max_bytes, hosts=hosts)
    app.add_exception_handler(RequestValidationError, _invalid)
    app.add_exception_handler(TextGraphError, lambda _, error: _refusal(422, str(error)))

    @app.post("/classify", response_model=Classified)
    def classify(query: ClassifyQuery) -> Response:
        """Label each text. A text's result does not depend on the others."""
        if len(query.texts) > max_texts:
            raise HTTPException(413, f"The request has {len(query.texts):,} texts; the limit is {max_texts:,}.")
        with working:
            columns = model.columns_for(project.predict(query.texts, query.links), query.top_k)
        columns["confidence"] = columns["confidence"].tolist()
        return _json({"results": [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]})

    @app.post("/explain", response_model=Explanation)
    def explain(query: ExplainQuery) -> Response:
        """Give a text's label, and the words, corpus texts and graphs that decided it."""
        with working:
            return _json(asdict(project.explain(query.text, links=query.links, top=query.top)))

    @app.get("/health", response_model=Health)
    async def health() -> Response:
        """Name the model. It answers even while every worker is busy."""
        return _json(
            {"status": "ok", "model": model.name, "classes": model.space.names, "uses_links": model.uses_links}
        )

    return app


def warm(project: Project) -> None:
    """Load the dictionaries and compile the kernels, so that no request waits for them."""
    model = project.model
    project.note = None  # a remark on one request is of no use in the server's log
    project.explain(" ".join(["预热 warming up", *model.space.names[:5]]), links=model.record.ids[:1])


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise TextGraphError(f"Port {port} is in use on {host}. Choose another with --port.") from error
        raise TextGraphError(f"Cannot listen on {host}, port {port}: {error}. Check --host and --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each small reply waits for an ACK
    return listener


def url_of(listener: socket.socket) -> str:
    address, port = listener.getsockname()[:2]
    return f"http://{f'[{address}]' if ':' in address else address}:{port}"


def is_loopback(address: str) -> bool:
    return ipaddress.ip_address(address).is_loopback


def trusted_hosts(address: str, name: str, allowed: Collection[str]) -> set[str] | None:
    """On loopback, refuse other names: a web page could point its own at 127.0.0.1 and read the corpus."""
    if not (allowed or is_loopback(address)):
        return None
    return {host.lower() for host in ("localhost", "127.0.0.1", "::1", address, name, *allowed)}


def run(app: FastAPI, listener: socket.socket) -> None:
    config = uvicorn.Config(app, log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=10)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


@dataclass
class _Guard:
    """Checks a request's host, type and size before anything parses it."""

    app: ASGIApp
    max_bytes: int
    hosts: Collection[str] | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        if refusal := self._check(scope["method"], Headers(scope=scope)):
            return await refusal(scope, receive, send)
        size = 0

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > self.max_bytes:  # a chunked body declares no length
                raise HTTPException(413, self._too_large)
            return message

        return await self.app(scope, counted, send)

    def _check(self, method: str, headers: Headers) -> Response | None:
        if self.hosts is not None and _host_name(headers.get("host", "")) not in self.hosts:
            return _refusal(400, "This server does not answer to that Host. Use localhost, or see --allow-host.")
        if int(headers.get("content-length", 0)) > self.max_bytes:
            return _refusal(413, self._too_large)
        if method == "POST" and headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
            return _refusal(415, "Send JSON, with the header Content-Type: application/json.")
        return None

    @property
    def _too_large(self) -> str:
        return f"The request is over the limit of {self.max_bytes:,} bytes. Send fewer texts at once."


def _host_name(header: str) -> str | None:
    with suppress(ValueError):
        return urlsplit(f"//{header}").hostname
    return None


def _invalid(request: Request, error: Any) -> Response:
    """Unlike FastAPI's own answer, this never echoes the input, which may be huge or impossible to write as JSON."""
    fault = error.errors()[0]
    if fault["type"] == "json_invalid":
        return _refusal(400, f"The body is not valid JSON: {fault['ctx']['error']}, at character {fault['loc'][-1]}.")
    return _refusal(422, f"{'.'.join(map(str, fault['loc'][1:]))[:200] or 'body'}: {fault['msg']}.")


def _refusal(status: int, reason: str) -> Response:
    return _json({"detail": reason}, status)


def _json(value: object, status: int = 200) -> Response:
    """A lone surrogate in a corpus text becomes its JSON escape."""
    body = json.dumps(value, ensure_ascii=False).encode("utf-8", "backslashreplace")
    return Response(body, status, media_type="application/json")
