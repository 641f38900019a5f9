"""Commands that put a build or a model to work: explain, similar, evaluate, export and report."""

import json
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from textgraph.cli import options as o
from textgraph.cli.console import say
from textgraph.core.errors import TextGraphError


def explain(
    text: Annotated[str | None, Argument(help="The text to explain.")] = None,
    file: Annotated[Path | None, Option(metavar="PATH", help="Explain this txt, md, docx or pdf file.")] = None,
    link: Annotated[list[str] | None, Option(metavar="ID", help="A corpus row that it links to; repeatable.")] = None,
    value: Annotated[list[str] | None, Option(metavar="COLUMN=VALUE", help="Its cell in a link column.")] = None,
    top: Annotated[int, Option(min=1, max=100, metavar="N", help="Words and corpus texts to name.")] = 5,
    encoding: o.Encoding = None,
    workdir: o.Workdir = o.WORKDIR,
    model: o.Trained = None,
    device: o.Device = o.Devices.auto,
    as_json: o.Json = False,
) -> None:
    """Show a text's label, and the words, corpus texts and graphs that decided it."""
    if (text is None) == (file is None):
        raise TextGraphError('Give either a text, as in: textgraph explain "TEXT", or a document with --file.')

    from textgraph.analysis.explain import describe_explanation

    whole = _document(file, encoding) if file else str(text)
    with o.project(workdir, model, device=device) as project:
        found = project.explain(
            whole, links=link or (), values=dict(pair.partition("=")[::2] for pair in value or ()), top=top
        )
    say(json.dumps(asdict(found)) if as_json else describe_explanation(found))


def similar(
    text: Annotated[str | None, Argument(help="The text to find others like.")] = None,
    identifier: Annotated[str | None, Option("--id", metavar="ID", help="Start from this corpus row instead.")] = None,
    top: Annotated[int, Option(min=1, max=100_000, metavar="N", help="Rows to list.")] = 10,
    output: o.Output = o.STDOUT,
    workdir: o.Workdir = o.WORKDIR,
    device: o.Device = o.Devices.auto,
) -> None:
    """List the corpus rows nearest to a text or to a row. It needs only a build."""
    with o.project(workdir, device=device) as project:
        project.similar(text, id=identifier, top=top, output=output)


def evaluate(
    file: Annotated[Path, Argument(help="A labelled table, or a folder with a subfolder for each class.")],
    workdir: o.Workdir = o.WORKDIR,
    model: o.Trained = None,
    against: Annotated[
        str | None, Option(metavar="NAME|FILE", help="Another model to show beside it, such as previous.")
    ] = None,
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Save the wrong rows or, with --against, those that changed.")
    ] = None,
    links: o.Links = None,
    text_column: o.TextColumn = None,
    label_column: o.LabelColumn = None,
    id_column: o.IdColumn = None,
    sheet: o.Sheet = None,
    header_rows: o.HeaderRows = None,
    encoding: o.Encoding = None,
    device: o.Device = o.Devices.auto,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Score a model on labelled texts: accuracy, and each class's precision, recall and F1."""
    from textgraph.analysis.evaluate import describe_evaluation

    columns = o.columns(text_column, label_column, id_column, sheet, encoding, header_rows)
    with o.project(workdir, model, device=device, scheduler=scheduler) as project:
        found = project.evaluate(file, against=against, output=output, links=links, **columns)
    say(json.dumps(asdict(found)) if as_json else describe_evaluation(found))


def export(
    output: Annotated[
        Path, Option(metavar="FILE", help="Graphs: .graphml, .gexf. Embeddings: .npy. Model: .safetensors.")
    ],
    graph: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this graph, such as knn or keyword-topic; repeatable.")
    ] = None,
    embedding: Annotated[str | None, Option(metavar="NAME", help="For .npy: topics, lsa or encoder.")] = None,
    workdir: o.Workdir = o.WORKDIR,
    model: o.Trained = None,
) -> None:
    """Write the corpus's graphs for Gephi, its embeddings, or a small model to hand over."""
    with o.project(workdir, model) as project:
        say(project.export(output, graphs=graph or (), embedding=embedding))


def report(
    workdir: o.Workdir = o.WORKDIR,
    model: o.Trained = None,
    output: Annotated[Path, Option(metavar="FILE", help="An .html file.")] = Path("report.html"),
    device: o.Device = o.Devices.auto,
) -> None:
    """Write one offline page of a model's scores, mistakes, learning curves, maps and keywords."""
    with o.project(workdir, model, device=device) as project:
        project.report(output)
    say(f"Saved {output}. It holds texts from the corpus, so share it only with those who may read them.")


def _document(path: Path, encoding: str | None) -> str:
    from textgraph.corpus import Columns, open_rows

    texts = list(islice((text for batch in open_rows(path, Columns(encoding=encoding)) for text in batch.texts), 2))
    if len(texts) != 1:
        raise TextGraphError(f"{path} must hold exactly one text to explain. For many, use `textgraph classify`.")
    return texts[0]
