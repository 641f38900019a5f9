"""Commands that put a trained model to work: explain, evaluate, export and serve."""

import json
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from textgraph.cli import options as o
from textgraph.cli.console import note, progress, say
from textgraph.core.errors import TextGraphError, require

if TYPE_CHECKING:
    from textgraph.analysis.explain import Explainer


def explain(
    text: Annotated[str | None, Argument(help="The text to explain.")] = None,
    file: Annotated[Path | None, Option(metavar="PATH", help="Explain this txt, md, docx or pdf file.")] = None,
    link: Annotated[list[str] | None, Option(metavar="ID", help="A corpus row that it links to; repeatable.")] = None,
    top: Annotated[int, Option(min=1, max=100, metavar="N", help="Words and corpus texts to name.")] = 5,
    workdir: o.Workdir = o.WORKDIR,
    model: o.Trained = None,
    device: o.Device = o.Devices.auto,
    as_json: o.Json = False,
) -> None:
    """Show a text's label, and the words, corpus texts and graphs that decided it."""
    if (text is None) == (file is None):
        raise TextGraphError('Give either a text, as in: textgraph explain "TEXT", or a document with --file.')

    from textgraph.analysis.explain import describe_explanation
    from textgraph.pipeline.new_links import unused_links

    whole = _document(file) if file else str(text)
    explainer = _open_explainer(workdir, model, device)
    found = explainer(whole, link or (), top)
    if link and not explainer.model.uses_links:
        note(unused_links(explainer.model))
    if any(row.text is None for row in found.neighbours):
        note(f"Note: some corpus texts are not shown, since {workdir} has no build that holds them.")
    say(json.dumps(asdict(found)) if as_json else describe_explanation(found))


def evaluate(
    file: Annotated[Path, Argument(help="A labelled table, or a folder with a subfolder for each class.")],
    workdir: o.Workdir = o.WORKDIR,
    model: o.Trained = None,
    links: o.Links = None,
    text_column: o.TextColumn = None,
    label_column: o.LabelColumn = None,
    id_column: o.IdColumn = None,
    sheet: o.Sheet = None,
    device: o.Device = o.Devices.auto,
    scheduler: o.Scheduler = None,
    as_json: o.Json = False,
) -> None:
    """Score a model on labelled texts: accuracy, and each class's precision, recall and F1."""
    from textgraph.analysis import evaluate as evaluating
    from textgraph.corpus import open_rows
    from textgraph.corpus.columns import listing
    from textgraph.pipeline.classify import BATCH_ROWS, classify
    from textgraph.pipeline.new_links import NewLinks

    trained = o.open_model(workdir, model)
    rows = open_rows(file, o.columns(text_column, label_column, id_column, sheet), trained.columns, BATCH_ROWS)
    if rows.columns.label is None and not file.is_dir():
        raise TextGraphError(
            f"{file} needs one column of true labels, but has {listing(rows.header)}. Name it with --label-column."
        )
    joined = NewLinks(links, rows, trained) if links else None
    with progress() as report:
        found = evaluating.evaluate(trained, classify(trained, rows, joined, o.checked(device), scheduler), report)
    note(dict.fromkeys(rows.notes))
    if joined:
        note(joined.summary())
    say(json.dumps(asdict(found)) if as_json else evaluating.describe_evaluation(found))


def export(
    output: Annotated[Path, Option(metavar="FILE", help="Graphs as .graphml or .gexf; embeddings as .npy.")],
    graph: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this graph, such as knn or keyword-topic; repeatable.")
    ] = None,
    embedding: Annotated[str | None, Option(metavar="NAME", help="For .npy: topics, lsa or encoder.")] = None,
    workdir: o.Workdir = o.WORKDIR,
    model: o.Trained = None,
) -> None:
    """Write the corpus's graphs for Gephi, or its embeddings. It needs only a build."""
    from textgraph.analysis import export as exporting
    from textgraph.corpus import check_output
    from textgraph.storage.workdir import Workdir

    suffix, folder = output.suffix.lower(), Workdir(workdir)
    if suffix not in (*exporting.GRAPH_WRITERS, ".npy"):
        raise TextGraphError(f"Cannot tell what to write to {output}. End its name with .graphml, .gexf or .npy.")
    if (graph or model) if suffix == ".npy" else embedding:
        raise TextGraphError("--graph and --model are for a .graphml or .gexf file, and --embedding for a .npy file.")
    own_files = [file for file in workdir.glob("textgraph-*") if file.suffix.lower() != suffix]
    check_output(output, [*own_files, *([Path(model)] if model and Path(model).is_file() else [])])
    built = folder.load_build()
    if suffix == ".npy":
        vectors = exporting.embeddings(built, embedding)
        exporting.write_embeddings(vectors, output)
        say(f"Wrote {len(vectors):,} rows of {vectors.shape[1]:,} numbers to {output}, in the corpus's order.")
        return
    trained = o.open_model(workdir, model) if model or folder.model_names() else None
    network = exporting.network(built, trained, graph or ())
    exporting.write_network(network, output)
    say(f"Wrote {len(network):,} nodes and {network.number_of_edges():,} edges to {output}.")


def serve(
    workdir: o.Workdir = o.WORKDIR,
    model: o.Trained = None,
    host: Annotated[str, Option(metavar="ADDRESS", help="Where to listen. There is no login.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65_535, metavar="N", help="0 takes any free port.")] = 8000,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="Also answer to this Host, as behind a proxy; repeatable.")
    ] = None,
    max_bytes: Annotated[int, Option(min=1, metavar="N", help="The largest request.")] = 8 * 2**20,
    max_texts: Annotated[int, Option(min=1, metavar="N", help="The most texts in one request.")] = 10_000,
    device: o.Device = o.Devices.auto,
) -> None:
    """Classify and explain over HTTP."""
    for module in "fastapi", "uvicorn":
        require(module, "serve")

    from textgraph.web import server

    explainer = _open_explainer(workdir, model, device)
    server.warm(explainer)
    with server.listen(host, port) as listener:
        hosts = server.trusted_hosts(listener.getsockname()[0], host, allow_host or ())
        app, url = server.create_app(explainer, max_bytes, max_texts, hosts), server.url_of(listener)
        if not server.is_loopback(listener.getsockname()[0]):
            note("Note: whoever can reach this address can read corpus texts through /explain.")
        note(f"Serving {explainer.model.name} at {url} (try it at {url}/docs). Ctrl+C stops it.")
        server.run(app, listener)


def _document(path: Path) -> str:
    from textgraph.corpus import open_rows

    texts = list(islice((text for batch in open_rows(path) for text in batch.texts), 2))
    if len(texts) != 1:
        raise TextGraphError(f"{path} must hold exactly one text to explain. For many, use `textgraph classify`.")
    return texts[0]


def _open_explainer(workdir: Path, choice: str | None, device: o.Devices) -> "Explainer":
    from textgraph.analysis.explain import Explainer
    from textgraph.analysis.known import corpus_texts
    from textgraph.storage.workdir import Workdir

    model = o.open_model(workdir, choice)
    return Explainer(model, corpus_texts(model, Workdir(workdir).earlier_build()), o.checked(device))
