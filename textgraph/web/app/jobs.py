"""Uploaded files being classified, and their results."""

import logging
import secrets
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from threading import Thread
from typing import Any

from textgraph.core.errors import TextGraphError, describe
from textgraph.pipeline.build import Build
from textgraph.pipeline.model import Model
from textgraph.project import Project

_KEPT_JOBS = 5


@dataclass
class Job:
    folder: Path
    source: Path | None = None
    result: Path | None = None
    running: bool = False
    done: float = 0.0
    notes: list[str] = field(default_factory=list)
    fault: str = ""

    def start(self, built: Build, model: Model, suffix: str, columns: dict[str, Any]) -> None:
        if self.source and not self.running:
            self.running, self.done, self.notes, self.fault, self.result = True, 0.0, [], "", None
            Thread(target=self._classify, args=(self.source, built, model, suffix, columns), daemon=True).start()

    def _classify(self, source: Path, built: Build, model: Model, suffix: str, columns: dict[str, Any]) -> None:
        project = Project(None, device="cpu", progress=self._show, note=self.notes.append)
        project.built, project.model = built, model  # the build leads to the folder's choices of columns
        output = source.with_name(f"{source.stem}-classified.{suffix}")
        try:
            project.classify(source, output=output, **columns)
            self.result = output
        except Exception as error:
            self.fault = describe(error)
            if not isinstance(error, TextGraphError):
                logging.getLogger(__name__).exception("Classifying failed")
        self.running = False

    def _show(self, step: str, done: float) -> None:
        self.done = float(done)


class Jobs:
    """Only the last few are kept, and none from an earlier run."""

    def __init__(self, folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)
        self._folder, self._jobs = folder, dict[str, Job]()

    def create(self) -> tuple[str, Job]:
        for old in [key for key, job in self._jobs.items() if not job.running][:-_KEPT_JOBS]:
            shutil.rmtree(self._jobs.pop(old).folder, ignore_errors=True)
        key = secrets.token_hex(8)
        job = self._jobs[key] = Job(self._folder / key)
        job.folder.mkdir(parents=True)
        return key, job

    def __getitem__(self, key: str) -> Job:
        if key not in self._jobs:
            raise TextGraphError("That file is no longer here. Choose it again.")
        return self._jobs[key]
