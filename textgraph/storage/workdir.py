"""The work folder. Each build and model is one whole file, replaced atomically, so commands need no lock."""

import shutil
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from textgraph.core.atomic import replacing, write_error
from textgraph.core.errors import TextGraphError
from textgraph.pipeline.build import Build
from textgraph.pipeline.embedding import CHECKPOINT_PREFIX
from textgraph.pipeline.model import Model
from textgraph.storage import files, sealing

PREVIOUS = "previous"  # names the model that the last training replaced
_MODEL_PREFIX, _SUFFIX = "textgraph-model-", ".safetensors"
_ABANDONED_SECONDS = 3_600


@dataclass(frozen=True)
class Workdir:
    path: Path

    @property
    def build_file(self) -> Path:
        return self.path / f"textgraph-build{_SUFFIX}"

    @property
    def _latest_file(self) -> Path:
        return self.path / "textgraph-latest"

    @property
    def previous_file(self) -> Path:
        return self.path / f"textgraph-{PREVIOUS}{_SUFFIX}"

    def model_file(self, name: str) -> Path:
        return self.path / f"{_MODEL_PREFIX}{name}{_SUFFIX}"

    def model_names(self) -> list[str]:
        return sorted(file.stem.removeprefix(_MODEL_PREFIX) for file in self.path.glob(f"{_MODEL_PREFIX}*{_SUFFIX}"))

    def own_files(self) -> list[Path]:
        return [
            file
            for file in (
                self.build_file,
                self._latest_file,
                self.previous_file,
                *map(self.model_file, self.model_names()),
                *self.path.glob(f"{sealing.KEY_PREFIX}*"),
            )
            if file.is_file()
        ]

    def corpus(self) -> list[Path]:
        """The file or folder that the build was made from, if any."""
        origin = files.peek(self.build_file, "origin")
        return [Path(origin)] if origin and isinstance(origin, str) else []

    def create(self) -> None:
        """Make the folder, keep it and its files to their owner, and clear away what killed commands left."""
        try:
            self.path.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise write_error(self.path, error) from error
        with suppress(OSError):  # another user's, or on a disk that has no permissions
            for file in self.own_files():
                file.chmod(0o600)
            if all(file.name.lstrip(".").startswith("textgraph-") for file in self.path.iterdir()):
                self.path.chmod(0o700)  # a folder that has other uses keeps its permissions
        for file in self.path.glob(".textgraph-*.partial*"):
            with suppress(OSError):
                if time.time() - file.stat().st_mtime > _ABANDONED_SECONDS:
                    file.unlink()

    def save_build(self, build: Build) -> None:
        self.create()
        build.stamp = files.save(build, self.build_file)
        for file in self.path.glob(f"{CHECKPOINT_PREFIX}*"):
            file.unlink(missing_ok=True)

    def load_build(self) -> Build:
        if not self.build_file.is_file():
            raise TextGraphError(
                f"There is no build in {self.path}. Run `textgraph build CORPUS` first, or give its --workdir."
            )
        stamp, build = files.stamp(self.build_file), files.load(self.build_file, Build)
        build.stamp = stamp
        return build

    def save_model(self, model: Model) -> Path:
        """Keep its namesake as the previous model or, if it has none, the one that was trained last."""
        self.create()
        with ExitStack() as both_or_neither:
            with suppress(TextGraphError):  # there is none
                replaced = self.find_model(model.name if model.name in self.model_names() else None)
                _duplicate(replaced, both_or_neither.enter_context(replacing(self.previous_file, private=True)))
            sealing.save_model(model, self.model_file(model.name))
        with replacing(self._latest_file, private=True) as scratch:
            scratch.write_text(model.name, "utf-8")
        return self.model_file(model.name)

    def load_model(self, choice: str | None = None) -> Model:
        """Open a model by its name, its recipe's file or its own file. With no choice, open the one trained last."""
        return sealing.load_model(self.find_model(choice), self.path)

    def is_current(self, model: Model) -> bool:
        """Whether the model was trained on the build that is here now."""
        return model.record.build_stamp == files.stamp(self.build_file)

    def find_model(self, choice: str | None) -> Path:
        names = self.model_names()
        if choice is not None and choice not in names:
            if choice == PREVIOUS:
                if not self.previous_file.is_file():
                    raise TextGraphError(f"{self.path} has no previous model. One is kept when you train again.")
                return self.previous_file
            if choice.endswith(".toml"):
                choice = Path(choice).stem
            elif Path(choice).is_file():
                return Path(choice)
        if not names:
            raise TextGraphError(
                f"There is no trained model in {self.path}. Run `textgraph train` first, or give its --workdir."
            )
        if choice is None and self._latest_file.is_file():
            choice = self._latest_file.read_text("utf-8", "replace").strip()
        if choice is None:
            return max(map(self.model_file, names), key=lambda file: file.stat().st_mtime)
        if choice not in names:
            raise TextGraphError(
                f"{self.path} has no trained model {choice!r}. Choose {', '.join(names)}, or train it."
            )
        return self.model_file(choice)


def _duplicate(file: Path, scratch: Path) -> None:
    """No saved file is ever changed in place, so a second name for it does as well as a copy."""
    with suppress(OSError):  # the disk has no hard links
        if not file.stat().st_mode & 0o077:  # a link shares its permissions, and a file of format 1 is not private
            scratch.unlink()
            file.touch()  # or its new name would look abandoned
            scratch.hardlink_to(file.resolve())
            return
    scratch.touch(0o600)
    with file.open("rb") as source, scratch.open("wb") as target:  # `copyfile` blames the source
        shutil.copyfileobj(source, target)
