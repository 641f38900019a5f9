"""Options that several commands share, and the project that they open."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from textgraph.cli.console import note, progress

if TYPE_CHECKING:
    from textgraph.arguments import ColumnOptions
    from textgraph.project import Project


class Devices(StrEnum):
    auto = "auto"
    cpu = "cpu"
    cuda = "cuda"


class Tokenizers(StrEnum):
    jieba = "jieba"
    ltp = "ltp"


WORKDIR = Path(".textgraph")
Workdir = Annotated[Path, Option(metavar="DIR", help="The work folder.")]
Trained = Annotated[
    str | None, Option("--model", metavar="NAME|FILE", help="A trained model, or previous. [default: the last]")
]
RecipeName = Annotated[str, Option("--model", metavar="NAME|RECIPE", help="See `textgraph models`, or a TOML file.")]
Changes = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change the recipe: model.layers=16.")]
STDOUT = Path("-")
Output = Annotated[Path, Option(metavar="FILE", help="A .csv, .tsv, .xlsx or .jsonl file.", show_default=False)]
Links = Annotated[Path | None, Option(metavar="FILE", help="Links between the new rows and the corpus.")]
Seed = Annotated[int, Option(min=0, max=2**31 - 1, metavar="N", help="The same seed gives the same result.")]
Device = Annotated[Devices, Option(help="Where torch models and the encoder run.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Work on this Dask cluster.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
TextColumn = Annotated[list[str] | None, Option(metavar="NAME", help="The text's column; repeat it for several.")]
LabelColumn = Annotated[
    list[str] | None, Option(metavar="NAME", help="The labels' column; repeat it for a tree's levels, top first.")
]
Encoding = Annotated[str | None, Option(metavar="NAME", help="The text files' encoding, such as gbk or big5.")]
IdColumn = Annotated[str | None, Option(metavar="NAME", help="The ids' column.")]
HeaderRows = Annotated[
    int | None, Option(min=0, metavar="N", help="The rows above the texts, titles included; 0 for no header.")
]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The workbook's sheet.")]
TokenizerName = Annotated[Tokenizers, Option("--tokenizer", help="What cuts Chinese into words.")]
LtpModel = Annotated[
    str | None, Option(metavar="NAME|DIR", help="The model for --tokenizer ltp. [default: LTP/legacy]")
]


@contextmanager
def project(
    workdir: Path, model: str | None = None, tell: Callable[[str], None] = note, **options: Any
) -> Iterator["Project"]:
    """A project that shows its progress and its notes."""
    from textgraph.project import Project

    with progress() as report:
        yield Project(workdir, model, progress=report, note=tell, **options)


def columns(
    text: list[str] | None,
    label: list[str] | None,
    identifier: str | None,
    sheet: str | None,
    encoding: str | None,
    header_rows: int | None,
) -> "ColumnOptions":
    return {
        "text_column": text,
        "label_column": label,
        "id_column": identifier,
        "sheet": sheet,
        "encoding": encoding,
        "header_rows": header_rows,
    }
