"""The app's page, and the requests that it makes."""

import os
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal, cast

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse
from pydantic import Field

from textgraph.arguments import ColumnOptions, as_columns
from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.columns.choices import Choices
from textgraph.corpus.writing.choices_file import table_entry
from textgraph.features.encoder_choice import AUTO
from textgraph.pages import render_page
from textgraph.remembering import FolderMemory
from textgraph.report.page import SUMMARY_STYLE, summary_page
from textgraph.web.app import cards, uploads
from textgraph.web.app.desk import Desk
from textgraph.web.app.jobs import Jobs
from textgraph.web.app.learner import Learner
from textgraph.web.guard import Guard
from textgraph.web.replies import PRIVATE, Query, as_json, as_page, refuse_clearly

_ASSETS = Path(__file__).parent / "assets"
_MAX_BYTES = 2 * limits.MEGABYTE
Level = Literal["incidents", "themes"]


class Next(Query):
    queue: Literal["suggested", "check", "flagged", "doubted"]
    skipped: list[str] = []
    key: str | None = None  # this row instead, as after an undo


class Labelling(Query):
    ids: list[str] = Field(min_length=1)  # the page sends keys, since an id may have passed to another text
    labels: list[str] = Field(min_length=1)
    source: Literal["correction", "check"] = "correction"


class CheckDraw(Query):
    count: int


class Undo(Query):
    step: int


class Lost(Query):
    restore: bool


class ClassEdit(Query):
    action: Literal["add", "describe", "rename", "merge"]
    name: str
    value: Annotated[str, Field(max_length=2_000)] = ""


class ColumnChoice(Query):
    text_column: list[str] = []
    label_column: list[str] = []
    id_column: str | None = None
    header_rows: int | None = Field(None, strict=False)
    sheet: str | None = None
    encoding: str | None = None


class TableChoice(ColumnChoice):
    date_column: str | None = None
    vote_column: list[str] = []
    file: str | None = None  # by default, every table that has the columns


class Classifying(Query):
    format: Literal["xlsx", "csv"]
    columns: ColumnChoice


class Switch(Query):
    on: bool


class Removal(Query):
    name: str


def create_app(desk: Desk, learner: Learner, jobs: Jobs, token: str) -> FastAPI:
    app = FastAPI(openapi_url=None)
    hosts, most = {"127.0.0.1", "localhost"}, uploads.MAX_UPLOAD_BYTES
    app.add_middleware(Guard, max_bytes=_MAX_BYTES, hosts=hosts, token=token, max_upload_bytes=most)
    refuse_clearly(app)
    settings, styles = {"suffixes": uploads.SUFFIXES, "max_upload": most}, [SUMMARY_STYLE, _ASSETS / "app.css"]
    page = render_page(_ASSETS / "main.js", styles, settings, charts=True, served=True)
    app.add_route("/", lambda _: as_page(page))
    _add_folder(app, desk, learner)
    _add_labelling(app, desk)
    _add_findings(app, desk)
    _add_classifying(app, desk, jobs)
    return app


def _add_folder(app: FastAPI, desk: Desk, learner: Learner) -> None:
    @app.get("/status")
    def status() -> Response:
        busy, version, view = learner.busy, desk.version, desk.latest
        corpus = view and {
            "rows": len(view.labelled),
            "labelled": int(desk.labelled(view).sum()),
            "several": bool(view.built.labels.several.any()),
            "quality": view.quality,
        }
        folder = {"name": desk.folder.name, "folder": f"{desk.folder}{os.sep}", "lost": len(desk.lost)}
        work = {key: getattr(learner, key) for key in ("step", "done", "remark", "fault", "untrained", "curve")}
        return as_json({"version": version, "busy": busy, "corpus": corpus} | folder | work)

    @app.get("/files")
    def files() -> Response:
        listed = [{"name": name, "size": size} for name, size, _ in uploads.visible_files(desk.folder)]
        chosen, encoder = {}, None
        with suppress(TextGraphError):  # the round's fault tells of a mistake in the file
            choices = Choices.load(desk.folder)
            chosen, encoder = {name: table_entry(columns) for name, columns in choices.tables.items()}, choices.encoder
        return as_json({"files": listed, "notes": learner.notes, "columns": chosen, "encoder": encoder})

    @app.put("/files")
    async def add_file(name: str, request: Request) -> Response:
        return as_json({"name": (await uploads.receive(desk.folder, name, request.stream())).name})

    @app.post("/files/remove")
    def remove_file(query: Removal) -> None:
        uploads.set_aside(desk.folder, query.name)

    @app.post("/encoder")
    def switch_encoder(query: Switch) -> None:
        FolderMemory(desk.folder, lambda _: None).add_settings((), AUTO if query.on else None)

    @app.post("/columns")
    def choose_columns(query: TableChoice) -> None:
        memory = FolderMemory(desk.folder, lambda _: None)
        options = as_columns(cast(ColumnOptions, query.model_dump(exclude_defaults=True, exclude={"file"})))
        if query.file:
            memory.replace_table(query.file, options)
        else:
            memory.add_columns(options)


def _add_labelling(app: FastAPI, desk: Desk) -> None:
    @app.post("/next")
    def next_text(query: Next) -> Response:
        view = desk.view
        row, left = desk.waiting(view, query.queue, query.skipped)
        row = row if query.key is None else view.row(query.key)
        return as_json(
            {"card": None if row is None else cards.card(desk, view, row, blind=query.queue == "check"), "left": left}
        )

    @app.get("/reasons")
    def reasons(key: str) -> Response:
        view = desk.view
        return as_json(cards.reasons(desk, view, view.row(key)))

    @app.post("/label")
    def label(query: Labelling) -> Response:
        return as_json({"step": desk.label(dict.fromkeys(query.ids, query.labels), query.source)})

    @app.post("/check")
    def draw_check(query: CheckDraw) -> None:
        desk.draw_check(query.count)

    @app.post("/undo")
    def undo(query: Undo) -> None:
        desk.undo(query.step)

    @app.post("/lost")
    def settle_lost(query: Lost) -> None:
        desk.settle_lost(query.restore)

    @app.get("/classes")
    def classes() -> Response:
        return as_json(cards.class_list(desk, desk.view))

    @app.post("/classes")
    def edit_class(query: ClassEdit) -> Response:
        method = "merge_classes" if query.action == "merge" else f"{query.action}_class"
        desk.edit_classes(lambda project: getattr(project, method)(query.name, query.value))
        return as_json({"name": desk.classes.spell(query.name)})


def _add_findings(app: FastAPI, desk: Desk) -> None:
    @app.get("/groups")
    def groups(level: Level, search: str = "", start: int = 0) -> Response:
        return as_json(cards.groups(desk.view, level, search, start))

    @app.get("/members")
    def members(level: Level, example: str) -> Response:
        return as_json(cards.members(desk, desk.view, level, example))

    @app.get("/summary")
    def summary() -> Response:
        return as_json(asdict(desk.view.summarise()))

    @app.get("/summary.html")
    def saved_summary() -> Response:
        return as_page(summary_page(desk.view.summarise()))


def _add_classifying(app: FastAPI, desk: Desk, jobs: Jobs) -> None:
    @app.put("/jobs")
    async def add_job(name: str, request: Request) -> Response:
        key, job = jobs.create()
        job.source = await uploads.receive(job.folder, name, request.stream())
        return as_json({"job": key})

    @app.post("/jobs/{key}")
    def start_job(key: str, query: Classifying) -> None:
        if (view := desk.view).model is None:
            raise TextGraphError("There is no model yet. Label some texts of at least two classes.")
        jobs[key].start(view.built, view.model, query.format, query.columns.model_dump(exclude_defaults=True))

    @app.get("/jobs/{key}")
    def job_status(key: str) -> Response:
        job = jobs[key]
        state = {name: getattr(job, name) for name in ("running", "done", "notes", "fault")}
        return as_json(state | {"result": job.result and job.result.name, "folder": f"{job.folder}{os.sep}"})

    @app.get("/jobs/{key}/result")
    def job_result(key: str) -> Response:
        if (result := jobs[key].result) is None:
            raise TextGraphError("That file is no longer here. Choose it again.")
        return FileResponse(result, headers=PRIVATE, media_type="application/octet-stream")
