"""Answers and refusals. Every refusal is {"detail": the reason}."""

import json
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict

from textgraph.core.errors import TextGraphError
from textgraph.pages import Page

PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}


class Query(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


def refuse_clearly(app: FastAPI) -> None:
    app.add_exception_handler(RequestValidationError, _invalid)
    app.add_exception_handler(TextGraphError, lambda _, error: refusal(422, str(error)))
    # Starlette raises it again once this is sent, and uvicorn logs it.
    app.add_exception_handler(Exception, lambda *_: refusal(500, "The server failed. Its window shows the cause."))


def refusal(status: int, reason: str) -> Response:
    return as_json({"detail": reason}, status)


def as_json(value: object, status: int = 200) -> Response:
    """A lone surrogate in a corpus text becomes its JSON escape."""
    body = json.dumps(value, ensure_ascii=False).encode("utf-8", "backslashreplace")
    return Response(body, status, PRIVATE, "application/json")


def as_page(page: Page) -> Response:
    policy = {"Content-Security-Policy": f"{page.policy}; frame-ancestors 'none'"}
    return Response(page.html, headers=PRIVATE | policy, media_type="text/html")


def _invalid(request: Request, error: Any) -> Response:
    """Unlike FastAPI's own answer, this never echoes the input, which may be huge or impossible to write as JSON."""
    fault = error.errors()[0]
    if fault["type"] == "json_invalid":
        return refusal(400, f"The body is not valid JSON: {fault['ctx']['error']}, at character {fault['loc'][-1]}.")
    return refusal(422, f"{'.'.join(map(str, fault['loc'][1:]))[:200] or 'body'}: {fault['msg']}.")
