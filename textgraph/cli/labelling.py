"""Commands for getting better labels."""

from pathlib import Path
from typing import Annotated

from typer import Option

from textgraph.cli import options as o
from textgraph.cli.console import note, progress
from textgraph.core.errors import TextGraphError


def suggest(
    count: Annotated[int, Option(min=1, max=5_000, metavar="N", help="Rows to label.")] = 50,
    output: o.Output = None,
    workdir: o.Workdir = o.WORKDIR,
    seed: o.Seed = 0,
) -> None:
    """Pick the unlabelled rows most worth labelling, as a spreadsheet to fill in and put in the corpus folder."""
    from textgraph.analysis import suggest as suggesting
    from textgraph.core.run import Run
    from textgraph.corpus import excerpt, open_writer
    from textgraph.storage.workdir import Workdir

    if output and output.exists():
        raise TextGraphError(f"{output} exists, and may hold labels that someone typed. Choose a new name.")
    built = Workdir(workdir).load_build()
    with open_writer(output, ["id", "text", "label"], []) as writer, progress() as report:
        rows = suggesting.suggest(built, count, Run(seed, progress=report))
        writer.write([[built.ids[row], excerpt(built.texts[row]), ""] for row in rows], [])
    note(
        f"Chose {len(rows):,} rows. Fill in their labels, keep the file in one folder with the corpus, and build that."
    )


def audit(output: o.Output = None, workdir: o.Workdir = o.WORKDIR, seed: o.Seed = 0) -> None:
    """List the labels most likely to be wrong, worst first, each with a suggestion."""
    from textgraph.analysis import audit as auditing
    from textgraph.core.run import Run
    from textgraph.corpus import excerpt, open_writer
    from textgraph.storage.workdir import Workdir

    built = Workdir(workdir).load_build()
    added = ["suggested", "label_chance", "confidence"]
    inputs = [Path(built.origin)] if built.origin else []
    with open_writer(output, ["id", "text", "label"], added, inputs) as writer, progress() as report:
        doubts = auditing.audit(built, Run(seed, progress=report))
        cells = [[built.ids[row], excerpt(built.texts[row]), built.labels[row]] for row in doubts.rows]
        writer.write(cells, [doubts.suggested, doubts.label_chance.tolist(), doubts.confidence.tolist()])
    note(f"Checked {doubts.checked:,} labels, and disputes {len(doubts.rows):,}. Those at the top are the surest.")
