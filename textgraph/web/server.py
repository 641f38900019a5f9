"""Classify and explain over HTTP."""

import asyncio
from collections.abc import Collection
from dataclasses import asdict, dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path
from threading import Semaphore
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Response
from pydantic import BaseModel, ConfigDict, Field

from textgraph import __version__
from textgraph.analysis.explain import Explanation
from textgraph.core.jit import CORES
from textgraph.corpus.limits import MAX_TEXT_CHARS
from textgraph.pages import render_page
from textgraph.project import Project
from textgraph.web.guard import Guard
from textgraph.web.replies import Query, as_json, as_page, refuse_clearly
from textgraph.web.served import Served
from textgraph.web.worker import Worker

_ASSETS = Path(__file__).parent / "assets"
_LONG_TEXT_CHARS = 50_000  # reading one text holds Python's lock throughout, so a longer one goes to another process

Text = Annotated[str, Field(max_length=MAX_TEXT_CHARS)]
Strings = Annotated[list[Text], Field(fail_fast=True)]


class ClassifyQuery(Query):
    model_config = ConfigDict(json_schema_extra={"examples": [{"texts": ["5号楼电梯坏了"]}]})
    texts: list[Text] = Field(fail_fast=True)
    links: Annotated[list[Strings], Field(fail_fast=True)] | None = Field(None, description="Each text's corpus ids.")
    values: dict[Text, Strings] = Field({}, description="By link column, each text's cell.")
    top_k: int | None = Field(None, ge=1, description="Add the runners-up, for this many classes in all.")


class ExplainQuery(Query):
    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "5号楼电梯坏了"}]})
    text: Text
    links: Strings = Field([], description="The corpus ids that it links to.")
    values: dict[Text, Text] = Field({}, description="By link column, its cell.")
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
    stamp: str | None  # the checksum of the model's file
    saved_at: str | None
    classes: list[str]
    uses_links: bool
    link_columns: list[str]


class Refusal(BaseModel):
    detail: str


@dataclass
class _Answers:
    project: Project

    def classify(self, query: ClassifyQuery) -> dict[str, Any]:
        predictions = self.project.predict(query.texts, query.links, query.values)
        columns = self.project.model.columns_for(predictions, query.top_k)
        columns["confidence"] = columns["confidence"].tolist()
        return {"results": [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]}

    def explain(self, query: ExplainQuery) -> dict[str, Any]:
        return asdict(self.project.explain(query.text, links=query.links, values=query.values, top=query.top))


def create_app(served: Served, max_bytes: int, max_texts: int, hosts: Collection[str] | None) -> FastAPI:
    """Answer only requests whose Host is one of `hosts`, unless that is None."""
    working = Semaphore(CORES)  # more at once would only use more memory
    aside_for = lru_cache(maxsize=1)(lambda project: Worker(_Answers(project)))
    app = FastAPI(
        title="textgraph", version=__version__, docs_url=None, redoc_url=None, responses={"4XX": {"model": Refusal}}
    )
    app.add_middleware(Guard, max_bytes=max_bytes, hosts=hosts)
    refuse_clearly(app)

    def answer(method: str, query: Query, texts: list[str]) -> Response:
        current = served.current().project
        if max(map(len, texts), default=0) > _LONG_TEXT_CHARS:
            return as_json(aside_for(current).call(method, query))
        with working:
            return as_json(getattr(_Answers(current), method)(query))

    @app.post("/classify", response_model=Classified)
    def classify(query: ClassifyQuery) -> Response:
        """Label each text. A text's result does not depend on the others."""
        if len(query.texts) > max_texts:
            raise HTTPException(413, f"The request has {len(query.texts):,} texts; the limit is {max_texts:,}.")
        return answer("classify", query, [*query.texts, *chain(*query.values.values())])

    @app.post("/explain", response_model=Explanation)
    def explain(query: ExplainQuery) -> Response:
        """Give a text's label, and the words, corpus texts and graphs that decided it."""
        return answer("explain", query, [query.text, *query.values.values()])

    @app.get("/health", response_model=Health)
    async def health() -> Response:
        """Name the model. It answers even while every worker is busy."""
        return as_json((await asyncio.to_thread(served.current) if served.is_outdated() else served.loaded).health())

    def page(script: str, data: object) -> Response:
        return as_page(render_page(_ASSETS / script, [_ASSETS / "serve.css"], data, charts=False, served=True))

    def front_page(_: object) -> Response:
        model = served.current().project.model
        return page("try.js", {"model": model.name, "classes": len(model.space)})

    app.add_route("/", front_page, include_in_schema=False)
    app.add_route("/docs", lambda _: page("docs.js", app.openapi()), include_in_schema=False)
    return app
