"""The model that the server answers with, which is replaced when a new one is trained."""

import logging
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from threading import Lock
from typing import Any

from textgraph.core.errors import TextGraphError
from textgraph.core.run import silent, unheard
from textgraph.project import Project
from textgraph.storage import files


@dataclass(frozen=True)
class Loaded:
    project: Project
    stamp: str | None  # the checksum of the model's file, if it has one
    saved_at: str | None

    def health(self) -> dict[str, Any]:
        model = self.project.model
        return {
            "status": "ok",
            "model": model.name,
            "stamp": self.stamp,
            "saved_at": self.saved_at,
            "classes": model.space.names,
            "uses_links": model.uses_links,
            "link_columns": model.columns.links,
        }


class Served:
    """It loads the project's model at once, and again whenever that model's file changes."""

    def __init__(self, project: Project) -> None:
        self._loading = Lock()
        self.loaded = _load(project)
        self._tried = self.loaded.stamp

    def is_outdated(self) -> bool:
        return _stamp(self.loaded.project.model_file()) not in (self._tried, None)

    def current(self) -> Loaded:
        """The first request to see a new model loads it. Meanwhile, the others are answered by the old one."""
        if self.is_outdated() and self._loading.acquire(blocking=False):
            try:
                self._tried = _stamp(self.loaded.project.model_file())
                self.loaded = _load(self.loaded.project.reopened())
            except TextGraphError as error:
                logging.getLogger(__name__).error("The new model is not served. %s", error)
            finally:
                self._loading.release()
        return self.loaded


def _load(project: Project) -> Loaded:
    """Also load the dictionaries and the kernels, so that no later request waits for them."""
    stamp, saved_at = _stamp(file := project.model_file()), None
    if file and stamp:
        saved_at = datetime.fromtimestamp(file.stat().st_mtime, UTC).isoformat(timespec="seconds")
    model = project.model
    project.note = None  # a remark on one request is of no use in the server's log
    project.run = replace(project.run, progress=silent, note=unheard)
    project.explain(" ".join(["预热 warming up", *model.space.names[:5]]), links=model.record.ids[:1])
    return Loaded(project, stamp, saved_at)


def _stamp(file: Path | None) -> str | None:
    return (files.stamp(file) or None) if file else None
