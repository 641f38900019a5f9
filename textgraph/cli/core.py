"""The main commands: build, train, classify and keywords."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from textgraph.cli import options as o
from textgraph.cli.console import say
from textgraph.core.recipe import DEFAULT


def build(
    corpus: Annotated[Path, Argument(help="A table, or a folder of tables and documents.")],
    workdir: o.Workdir = o.WORKDIR,
    encoder: Annotated[
        str | None, Option(metavar="auto|NAME|DIR", help="Also use a pretrained model; auto picks one, and none stops.")
    ] = None,
    tokenizer: o.TokenizerName = o.Tokenizers.jieba,
    ltp_model: o.LtpModel = None,
    text_column: o.TextColumn = None,
    label_column: o.LabelColumn = None,
    link_column: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Relate rows that share a value here, such as an author; repeatable."),
    ] = None,
    id_column: o.IdColumn = None,
    date_column: Annotated[str | None, Option(metavar="NAME", help="When each text was written.")] = None,
    vote_column: Annotated[list[str] | None, Option(metavar="NAME", help="Counts of votes; repeatable.")] = None,
    sheet: o.Sheet = None,
    header_rows: o.HeaderRows = None,
    encoding: o.Encoding = None,
    forget: Annotated[bool, Option("--forget", help="Drop the choices that the folder remembers.")] = False,
    seed: o.Seed = 0,
    device: o.Device = o.Devices.auto,
    scheduler: o.Scheduler = None,
) -> None:
    """Turn a corpus into tokens, features and graphs. It needs no labels.

    A folder remembers your columns, sheets, encodings and encoder, in its textgraph.toml.
    An empty name, as in --label-column=, says that there is no such column.
    """
    columns = o.columns(text_column, label_column, id_column, sheet, encoding, header_rows)
    columns.update({"link_column": link_column, "date_column": date_column, "vote_column": vote_column})
    with o.project(workdir, tell=say, seed=seed, device=device, scheduler=scheduler) as project:
        summary = project.build(
            corpus, encoder=encoder, tokenizer=tokenizer.value, ltp_model=ltp_model, forget=forget, **columns
        )
    say(summary)
    sheet_to_fill = (corpus if corpus.is_dir() else Path()) / "to_label.xlsx"
    following = "train" if len(project.built.labels.space) else f"suggest --output {sheet_to_fill}"
    say(f"Saved the build in {workdir}. Next: textgraph {following}")


def train(
    model: o.RecipeName = DEFAULT,
    workdir: o.Workdir = o.WORKDIR,
    changes: o.Changes = None,
    precision: Annotated[float, Option(metavar="SHARE", help="How often a row with no review must be right.")] = 0.95,
    fine_tune: Annotated[
        bool | None, Option(help="Also train the encoder. [default: on a GPU, with 1,000 labels]", show_default=False)
    ] = None,
    seed: o.Seed = 0,
    device: o.Device = o.Devices.auto,
) -> None:
    """Train a model on the build, and report its held-out scores beside a linear baseline's."""
    tuning = [] if fine_tune is None else [f"model.fine_tune={str(fine_tune).lower()}"]
    with o.project(workdir, seed=seed, device=device) as project:
        summary = project.train(model, [*(changes or ()), *tuning], precision=precision)
    say([summary, f"Saved {project.model.name} in {workdir}. It has learnt from every label."])


def classify(
    file: Annotated[Path, Argument(help="A table, a document or a folder.")],
    workdir: o.Workdir = o.WORKDIR,
    model: o.Trained = None,
    links: o.Links = None,
    output: o.Output = o.STDOUT,
    top_k: Annotated[int | None, Option(min=1, metavar="K", help="Add the runners-up, for K classes in all.")] = None,
    text_column: o.TextColumn = None,
    id_column: o.IdColumn = None,
    sheet: o.Sheet = None,
    header_rows: o.HeaderRows = None,
    encoding: o.Encoding = None,
    device: o.Device = o.Devices.auto,
    scheduler: o.Scheduler = None,
) -> None:
    """Return each row with its label, a confidence, a reason to review it, and its keywords."""
    columns = o.columns(text_column, None, id_column, sheet, encoding, header_rows)
    with o.project(workdir, model, device=device, scheduler=scheduler) as project:
        project.classify(file, output=output, links=links, top_k=top_k, **columns)


def keywords(
    file: Annotated[Path, Argument(help="A table, a document or a folder.")],
    top: Annotated[int, Option(min=1, max=1_000, metavar="N", help="Keywords for each text.")] = 5,
    output: o.Output = o.STDOUT,
    tokenizer: o.TokenizerName = o.Tokenizers.jieba,
    ltp_model: o.LtpModel = None,
    text_column: o.TextColumn = None,
    sheet: o.Sheet = None,
    header_rows: o.HeaderRows = None,
    encoding: o.Encoding = None,
) -> None:
    """Return each row with its key phrases. It needs no work folder."""
    columns = o.columns(text_column, None, None, sheet, encoding, header_rows)
    with o.project(o.WORKDIR) as project:
        project.keywords(file, output=output, top=top, tokenizer=tokenizer.value, ltp_model=ltp_model, **columns)
