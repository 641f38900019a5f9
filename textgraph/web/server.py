"""Classify and explain over HTTP."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from itertools import chain
from pathlib import Path
from threading import Semaphore
from typing import Annotated, Any

from fastapi import FastAPI, HTTPException, Response
from pydantic import BaseModel, ConfigDict, Field

from textgraph import __version__
from textgraph.analysis.explain import Explanation
from textgraph.core.jit import CORES
from textgraph.core.run import silent
from textgraph.corpus.limits import MAX_TEXT_CHARS
from textgraph.pages import render_page
from textgraph.project import Project
from textgraph.web.guard import Guard
from textgraph.web.replies import Query, as_json, as_page, refuse_clearly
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


def create_app(project: Project, max_bytes: int, max_texts: int, hosts: Collection[str] | None) -> FastAPI:
    """Answer only requests whose Host is one of `hosts`, unless that is None."""
    model, working = project.model, Semaphore(CORES)  # more at once would only use more memory
    answers = _Answers(project)
    aside = Worker(answers)
    app = FastAPI(
        title="textgraph", version=__version__, docs_url=None, redoc_url=None, responses={"4XX": {"model": Refusal}}
    )
    app.add_middleware(Guard, max_bytes=max_bytes, hosts=hosts)
    refuse_clearly(app)

    def answer(method: str, query: Query, texts: list[str]) -> Response:
        if max(map(len, texts), default=0) > _LONG_TEXT_CHARS:
            return as_json(aside.call(method, query))
        with working:
            return as_json(getattr(answers, method)(query))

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
        links = {"uses_links": model.uses_links, "link_columns": model.columns.links}
        return as_json({"status": "ok", "model": model.name, "classes": model.space.names, **links})

    def add_page(path: str, script: str, data: object) -> None:
        page = render_page(_ASSETS / script, [_ASSETS / "serve.css"], data, charts=False, served=True)
        app.add_route(path, lambda _: as_page(page), include_in_schema=False)

    add_page("/", "try.js", {"model": model.name, "classes": len(model.space)})
    add_page("/docs", "docs.js", app.openapi())
    return app


def warm(project: Project) -> None:
    """Load the dictionaries and compile the kernels, so that no request waits for them."""
    model = project.model
    project.note = None  # a remark on one request is of no use in the server's log
    project.run = replace(project.run, progress=silent)
    project.explain(" ".join(["预热 warming up", *model.space.names[:5]]), links=model.record.ids[:1])
