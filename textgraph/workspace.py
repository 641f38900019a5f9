"""What every command shares: the build and the model, opened when first needed, and where notes and rows go."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from textgraph.analysis.known import trained_on
from textgraph.arguments import as_run
from textgraph.core.errors import TextGraphError
from textgraph.core.run import FINISHED, Progress, silent, unheard
from textgraph.corpus import Form, excerpt
from textgraph.corpus.writing.base import Part
from textgraph.pipeline.build import Build
from textgraph.pipeline.model import Model
from textgraph.storage import sealing
from textgraph.storage.workdir import PREVIOUS, Workdir
from textgraph.tables import STANDARD_OUTPUT, Place, as_frame, corpus_cells, corpus_header, write_table

if TYPE_CHECKING:
    from pandas import DataFrame

Work = Callable[[], tuple[Sequence[int], list[Any], str]]


class Workspace:
    """The state of a `Project`, which describes the arguments."""

    def __init__(
        self,
        workdir: Place | None = ".textgraph",
        model: Place | None = None,
        *,
        seed: int = 0,
        device: str = "auto",
        scheduler: str | None = None,
        progress: Progress = silent,
        note: Callable[[str], None] | None = None,
    ) -> None:
        self.run = replace(as_run(seed, device, progress), note=note or unheard)
        self.scheduler, self.note = scheduler, note
        self.folder = None if workdir is None else Workdir(Path(workdir))
        self._choice = None if model is None else str(model)
        self._previous: Model | None = None  # where there is no folder to keep it

    @cached_property
    def built(self) -> Build:
        if self.folder is None:
            raise TextGraphError("There is no corpus here. Build one, or load the work folder that a model came from.")
        return self.folder.load_build()

    @cached_property
    def model(self) -> Model:
        model = self._open_model(self._choice)
        if (
            self.folder
            and self.folder.build_file.exists()
            and model.record.build_stamp
            and not self.folder.is_current(model)
            and self._choice != PREVIOUS
        ):
            self._tell(
                f"Note: {model.name} was trained on an earlier build, and uses that one. Train again to use this one."
            )
        if model.seal and model.shared_values:
            self._tell(f"Note: the link columns are not used. {model.key_advice}")
        return model

    def model_file(self) -> Path | None:
        """The file that `model` would be opened from now, if there is one."""
        with suppress(TextGraphError):
            return self.folder.find_model(self._choice) if self.folder else Path(self._choice) if self._choice else None
        return None

    def reopened(self) -> Self:
        """The same project, with its build and model still to be read from their files."""
        workdir, run = self.folder.path if self.folder else None, self.run
        return type(self)(workdir, self._choice, seed=run.seed, device=run.device, scheduler=self.scheduler)

    def save(self, path: Place) -> None:
        """Write the model alone to a .safetensors file, or a work folder, which has the corpus's texts too."""
        if Path(path).suffix == ".safetensors":
            sealing.save_model(self.model, Path(path))
            return
        folder = Workdir(Path(path))
        if built := self._own_build():
            folder.save_build(built)
            self.model.record.build_stamp = built.stamp
        folder.save_model(self.model)

    @classmethod
    def load(cls, path: Place, model: str | None = None, **options: Any) -> Self:
        """Bring a model's file, or a work folder's model and the build that it was trained on, into memory."""
        stored, project = cls(path, model) if Path(path).is_dir() else cls(None, path), cls(None, **options)
        project.model = stored.model
        if built := stored._own_build():
            project.built = built
        return project

    @property
    def _any_build(self) -> Build | None:
        with suppress(TextGraphError):
            return self.built
        return None

    def _any_model(self) -> Model | None:
        trained = self._choice or "model" in vars(self) or (self.folder and self.folder.model_names())
        return self.model if trained else None

    def _own_build(self) -> Build | None:
        """The build that the model was trained on, if it is still here."""
        built = self._any_build
        return built if built and trained_on(self.model, built) else None

    def _open_model(self, choice: str | None) -> Model:
        if self.folder:
            return self.folder.load_model(choice)
        if choice == PREVIOUS and self._previous:
            return self._previous
        if choice in (None, PREVIOUS):
            raise TextGraphError(f"There is no {choice or 'trained'} model here. Call `train` first.")
        return sealing.load_model(Path(str(choice)))

    def _tell(self, *lines: str) -> None:
        if self.note:
            for line in filter(None, lines):
                self.note(line)

    def _corpus_table(
        self,
        output: Place | None,
        added: list[str],
        work: Work,
        form: Form | None = None,
    ) -> "DataFrame | None":
        """`work` gives some corpus rows, their added columns, and a remark."""
        with_others = str(output) != STANDARD_OUTPUT  # a terminal has no room for the user's other columns

        def parts() -> Iterator[Part]:
            rows, columns, remark = work()
            yield corpus_cells(self.built, rows, with_others), columns
            self._tell(remark)

        return self._table(output, corpus_header(self.built, added, with_others), added, parts(), form=form)

    def _sheet_to_label(self, output: Place | None, added: list[str], work: Work) -> "DataFrame | None":
        """The same with a blank `label` to fill in. Even a machine's label is left out, or it would pass for typing."""
        if output not in (None, STANDARD_OUTPUT) and Path(str(output)).exists():
            raise TextGraphError(f"{output} exists, and may hold labels that someone typed. Choose a new name.")
        built = self.built

        def parts() -> Iterator[Part]:
            rows, columns, remark = work()
            yield [[built.ids[row], excerpt(built.texts[row]), ""] for row in rows], columns
            self._tell(remark)

        form = Form(built.labels.space.nodes, column="label")
        return self._table(output, ["id", "text", "label"], added, parts(), form=form)

    def _table(
        self,
        output: Place | None,
        header: list[str],
        added: list[str],
        parts: Iterable[Part],
        *inputs: Any,
        form: Form | None = None,
    ) -> "DataFrame | None":
        def finishing() -> Iterator[Part]:
            yield from parts
            self.run.progress(FINISHED, 1)  # a table for a terminal is drawn where the bar was

        if output is None:
            return as_frame(header, added, finishing(), *inputs[:1])
        write_table(output, header, added, finishing(), [*paths_among(*inputs), *self._origin()], form)
        return None

    def _origin(self) -> list[Path]:
        """The file or folder that the build was made from, if there is one."""
        return self.folder.corpus() if self.folder else paths_among(self._any_build and self.built.origin)


def paths_among(*sources: object) -> list[Path]:
    return [Path(source) for source in sources if isinstance(source, str | PathLike) and source]
