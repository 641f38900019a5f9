"""Rounds of building, suggesting and training, begun whenever the corpus folder changes, in a process of their own."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from threading import Event, Thread
from typing import Any

from textgraph.core.errors import TextGraphError, describe
from textgraph.core.recipe import INTERACTIVE
from textgraph.core.run import Progress, silent
from textgraph.corpus.columns.choices import FILE_NAME as CHOICES_FILE
from textgraph.corpus.columns.outputs import ROW_KEY
from textgraph.project import Project
from textgraph.web.app.desk import Desk
from textgraph.web.app.uploads import visible_files
from textgraph.web.app.view import View
from textgraph.web.worker import Worker

_QUEUE_ROWS = 100
_IS_REMARK = -1.0  # in place of the share done: this is a remark on the step, such as how long it will take
_POLL_SECONDS = 0.7  # the folder must stay as it is for this long, so that files dropped together are read together
_CURVE_GROWTH = 1.25  # the learning curve is measured again once the labels have changed by this factor


@dataclass
class Steps:
    """The work of a round. It runs in the worker."""

    work: Path
    progress: Progress = silent
    notes: list[str] = field(default_factory=list)

    @cached_property
    def _project(self) -> Project:
        project = Project(self.work, device="cpu", progress=self.progress, note=self.notes.append)
        project.run = replace(project.run, hold_out_all=True)  # so that every label is checked, as by `audit`
        project.run = replace(project.run, note=lambda remark: self.progress(remark, _IS_REMARK))
        return project

    def build(self) -> list[str]:
        self.notes.clear()
        self._project.build(self.work.parent)
        return self.notes

    def suggest(self) -> list[str]:
        with suppress(TextGraphError):  # nothing is left to label
            return list(self._project.suggest(_QUEUE_ROWS)[ROW_KEY])  # type: ignore[index]
        return []

    def train(self) -> str:
        """Return why there is no model, if there is none."""
        try:
            self._project.built.labels.check_trainable()
        except TextGraphError:
            return ""
        try:
            self._project.train(INTERACTIVE)
        except TextGraphError as error:
            return str(error)
        return ""

    def curve(self) -> dict[str, Any] | None:
        from textgraph.report.learning import learning_curves

        curves = learning_curves(self._project.built, self._project.model, self._project.run)
        return asdict(curves) if curves else None


class Learner:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._worker = desk, Worker(Steps(desk.work))
        self._stopped = Event()
        self._finished: object = None  # what the last round read
        self._curve_labels = 0
        self.step, self.done, self.remark = "", 0.0, ""
        self.notes: list[str] = []
        self.fault = ""  # why the files could not be read
        self.untrained = ""  # why no model could be trained
        self.curve: dict[str, Any] | None = None

    @contextmanager
    def running(self) -> Iterator["Learner"]:
        with suppress(TextGraphError):  # the first run has no build
            self._desk.resume(View(self._desk.work))
        Thread(target=self._watch, daemon=True).start()
        try:
            yield self
        finally:
            self._stopped.set()

    @property
    def busy(self) -> bool:
        return self._finished != self._inputs()

    def _inputs(self) -> list[Any]:
        return visible_files(self._desk.folder)

    def _watch(self) -> None:
        seen = self._inputs()
        while not self._stopped.wait(_POLL_SECONDS):
            before, seen = seen, self._inputs()
            if seen == before and seen != self._finished:
                try:
                    self._round() if any(name != CHOICES_FILE for name, *_ in seen) else self._clear()
                except Exception as error:
                    self.fault = describe(error)
                    if not isinstance(error, TextGraphError):
                        logging.getLogger(__name__).exception("A round of training failed")
                self._finished, self.step = seen, ""

    def _clear(self) -> None:
        self.fault, self.notes = "", []
        self._desk.adopt(None, self._desk.clock)

    def _round(self) -> None:
        desk, read_at = self._desk, self._desk.clock
        self._show("Reading the files", 0)
        self.notes, self.fault = self._call("build"), ""
        desk.look_for_lost()
        desk.suggested = self._call("suggest")
        if desk.latest is None or desk.latest.model is None:  # labelling need not wait for a model
            desk.adopt(View(desk.work), read_at)
        self.untrained = self._call("train")
        desk.adopt(view := View(desk.work), read_at)
        labels = int(view.labelled.sum())
        if not (view.quality and view.quality["accuracy"] is not None):
            self.curve, self._curve_labels = None, 0
        elif not self._curve_labels / _CURVE_GROWTH < labels < self._curve_labels * _CURVE_GROWTH:
            self.curve, self._curve_labels = self._call("curve"), labels

    def _call(self, step: str, *arguments: object) -> Any:
        return self._worker.call(step, *arguments, progress=self._show)

    def _show(self, step: str, done: float) -> None:
        if done == _IS_REMARK:
            self.remark = step
        else:
            self.remark = self.remark if step in ("", self.step) else ""
            self.step, self.done = step or self.step, done
