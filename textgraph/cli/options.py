"""Options that several commands share, and opening what they name."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from textgraph.cli.console import note

if TYPE_CHECKING:
    from textgraph.corpus import Columns
    from textgraph.pipeline.model import Model


class Devices(StrEnum):
    auto = "auto"
    cpu = "cpu"
    cuda = "cuda"


class Tokenizers(StrEnum):
    jieba = "jieba"
    ltp = "ltp"


WORKDIR = Path(".textgraph")
Workdir = Annotated[Path, Option(metavar="DIR", help="The work folder.")]
Trained = Annotated[str | None, Option("--model", metavar="NAME|FILE", help="A trained model. [default: the last]")]
RecipeName = Annotated[str, Option("--model", metavar="NAME|RECIPE", help="See `textgraph models`, or a TOML file.")]
Changes = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change the recipe: model.layers=16.")]
Output = Annotated[Path | None, Option(metavar="FILE", help="A .csv, .tsv, .xlsx or .jsonl file.")]
Links = Annotated[Path | None, Option(metavar="FILE", help="Links between the new rows and the corpus.")]
Seed = Annotated[int, Option(min=0, max=2**31 - 1, metavar="N", help="The same seed gives the same result.")]
Device = Annotated[Devices, Option(help="Where torch models and the encoder run.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Work on this Dask cluster.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
TextColumn = Annotated[list[str] | None, Option(metavar="NAME", help="The text's column; repeat it for several.")]
LabelColumn = Annotated[str | None, Option(metavar="NAME", help="The labels' column.")]
IdColumn = Annotated[str | None, Option(metavar="NAME", help="The ids' column.")]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The workbook's sheet.")]
TokenizerName = Annotated[Tokenizers, Option("--tokenizer", help="What cuts Chinese into words.")]
LtpModel = Annotated[
    str | None, Option(metavar="NAME|DIR", help="The model for --tokenizer ltp. [default: LTP/legacy]")
]


def columns(text: list[str] | None, label: str | None, identifier: str | None, sheet: str | None) -> "Columns":
    from textgraph.corpus import Columns

    return Columns(tuple(text or ()), label, identifier, sheet)


def tokenizer_choice(tokenizer: Tokenizers, ltp_model: str | None) -> tuple[str, str]:
    """Naming an LTP model chooses LTP."""
    from textgraph.text import Tokenizer

    return ("ltp", ltp_model) if ltp_model else (tokenizer.value, Tokenizer.ltp_model)


def checked(device: Devices) -> str:
    """Refuse a GPU that isn't there, even for a model that would not have used it."""
    if device == Devices.cuda:
        from textgraph.core.devices import choose_device

        choose_device(device.value)
    return device.value


def open_model(workdir: Path, choice: str | None) -> "Model":
    from textgraph.storage import workdir as folders

    folder = folders.Workdir(workdir)
    model = folder.load_model(choice)
    if folder.build_file.exists() and not folder.is_current(model):
        note(f"Note: {model.name} was trained on an earlier build, and uses that one. Train again to use the new one.")
    return model
