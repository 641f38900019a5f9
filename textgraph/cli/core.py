"""The main commands: build, train, classify and keywords."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from textgraph.cli import options as o
from textgraph.cli.console import note, progress, say
from textgraph.core.recipe import DEFAULT, load_recipe


def build(
    corpus: Annotated[Path, Argument(help="A table, or a folder of tables and documents.")],
    workdir: o.Workdir = o.WORKDIR,
    encoder: Annotated[str | None, Option(metavar="NAME|DIR", help="Also use a sentence-transformers model.")] = None,
    tokenizer: o.TokenizerName = o.Tokenizers.jieba,
    ltp_model: o.LtpModel = None,
    text_column: o.TextColumn = None,
    label_column: o.LabelColumn = None,
    id_column: o.IdColumn = None,
    sheet: o.Sheet = None,
    seed: o.Seed = 0,
    device: o.Device = o.Devices.auto,
    scheduler: o.Scheduler = None,
) -> None:
    """Turn a corpus into tokens, features and graphs. It needs no labels."""
    from textgraph.corpus import read_corpus

    found = read_corpus(corpus, o.columns(text_column, label_column, id_column, sheet))
    say(found.notes)

    from textgraph.core.run import Run
    from textgraph.pipeline import build as building
    from textgraph.pipeline.labels import classes_of
    from textgraph.pipeline.summary import describe_build
    from textgraph.storage.workdir import Workdir

    classes_of(["|".join(labels) for labels in set(found.labels)])
    folder = Workdir(workdir)
    folder.create()
    chosen, earlier = (
        building.BuildOptions(*o.tokenizer_choice(tokenizer, ltp_model), encoder, scheduler),
        folder.earlier_build(),
    )
    with progress() as report:
        built = building.build(found, chosen, Run(seed, o.checked(device), progress=report), earlier)
        built.origin = str(corpus.resolve())
        folder.save_build(built)
    if earlier and built.analysis is earlier.analysis:
        say("The texts and links are unchanged, so their tokens, features and graphs were reused.")
    say(describe_build(built))
    sheet_to_fill = (corpus if corpus.is_dir() else Path()) / "to_label.xlsx"
    following = "train" if any(built.labels) else f"suggest --output {sheet_to_fill}"
    say(f"Saved the build in {workdir}. Next: textgraph {following}")


def train(
    model: o.RecipeName = DEFAULT,
    workdir: o.Workdir = o.WORKDIR,
    changes: o.Changes = None,
    seed: o.Seed = 0,
    device: o.Device = o.Devices.auto,
) -> None:
    """Train a model on the build, and report its held-out scores beside a linear baseline's."""
    recipe = load_recipe(model, tuple(changes or ()))

    from textgraph import store
    from textgraph.core.run import Run
    from textgraph.pipeline import train as training
    from textgraph.pipeline.summary import describe_training
    from textgraph.storage.workdir import Workdir

    folder = Workdir(workdir)
    stamp, built = store.stamp(folder.build_file), folder.load_build()
    with progress() as report:
        trained = training.train(built, recipe, Run(seed, o.checked(device), progress=report))
        trained.record.build = stamp
        path = folder.save_model(trained)
    say(describe_training(trained))
    say(f"Saved {path}. It has learnt from every label.")


def classify(
    file: Annotated[Path, Argument(help="A table, a document or a folder.")],
    workdir: o.Workdir = o.WORKDIR,
    model: o.Trained = None,
    links: o.Links = None,
    output: o.Output = None,
    top_k: Annotated[int | None, Option(min=1, metavar="K", help="Add the runners-up, for K classes in all.")] = None,
    text_column: o.TextColumn = None,
    id_column: o.IdColumn = None,
    sheet: o.Sheet = None,
    device: o.Device = o.Devices.auto,
    scheduler: o.Scheduler = None,
) -> None:
    """Return each row with its label, a confidence, a reason to review it, and its keywords."""
    from textgraph.corpus import open_rows, open_writer
    from textgraph.pipeline import classify as classifying
    from textgraph.pipeline.new_links import NewLinks

    trained = o.open_model(workdir, model)
    rows = open_rows(file, o.columns(text_column, None, id_column, sheet), trained.columns, classifying.BATCH_ROWS)
    joined = NewLinks(links, rows, trained) if links else None
    added = ["predicted", "confidence", "review", "keywords", *(["alternatives"] if top_k else [])]
    total = doubted = 0
    with open_writer(output, rows.header, added, [file, *([links] if links else [])]) as writer, progress() as report:
        for batch, said in classifying.classify(trained, rows, joined, o.checked(device), scheduler):
            extra = [trained.alternatives(said, top_k - 1)] if top_k else []
            writer.write(batch.cells, [said.labels, said.confidence.tolist(), said.review, said.keywords, *extra])
            total, doubted = total + len(said.review), doubted + len(said.review) - said.review.count("")
            report("Classifying", batch.progress)
    note(dict.fromkeys(rows.notes))
    if joined:
        note(joined.summary())
    note(f"Classified {total:,} rows with {trained.name}; {doubted:,} need review.")


def keywords(
    file: Annotated[Path, Argument(help="A table, a document or a folder.")],
    top: Annotated[int, Option(min=1, max=1_000, metavar="N", help="Keywords for each text.")] = 5,
    output: o.Output = None,
    tokenizer: o.TokenizerName = o.Tokenizers.jieba,
    ltp_model: o.LtpModel = None,
    text_column: o.TextColumn = None,
    sheet: o.Sheet = None,
) -> None:
    """Return each row with its key phrases. It needs no work folder."""
    from textgraph.corpus import open_rows, open_writer
    from textgraph.pipeline.keywords import key_phrases
    from textgraph.text import Tokenizer

    backend, ltp_name = o.tokenizer_choice(tokenizer, ltp_model)
    rows = open_rows(file, o.columns(text_column, None, None, sheet), batch_rows=2_000)
    with open_writer(output, rows.header, ["keywords"], [file]) as writer, progress() as report:
        for batch, phrases in key_phrases(rows, Tokenizer(backend, ltp_model=ltp_name), top, report):
            writer.write(batch.cells, [phrases])
    note(dict.fromkeys(rows.notes))
