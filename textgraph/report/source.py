"""Open a model with the build that it was trained on, which holds the texts."""

from textgraph.core.errors import TextGraphError
from textgraph.pipeline.build import Build
from textgraph.pipeline.model import Model
from textgraph.storage.workdir import Workdir


def open_trained_build(folder: Workdir, choice: str | None) -> tuple[Build, Model]:
    model = folder.load_model(choice)
    if not folder.build_file.is_file():
        raise TextGraphError(
            f"The report needs the corpus's texts, but there is no build in {folder.path}. "
            "Run `textgraph build CORPUS`, then train again."
        )
    build = folder.load_build()
    if not folder.is_current(model):  # after loading, in case another command has just replaced the build
        raise TextGraphError(
            f"{model.name} was not trained on the build that is now in {folder.path}, so the report would not match "
            "its texts. Run `textgraph train` to train again."
        )
    return build, model
