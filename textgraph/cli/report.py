"""The command that writes the HTML report."""

from pathlib import Path
from typing import Annotated

from typer import Option

from textgraph.cli import options as o
from textgraph.cli.console import progress, say
from textgraph.core.errors import TextGraphError


def report(
    workdir: o.Workdir = o.WORKDIR,
    model: o.Trained = None,
    output: Annotated[Path, Option(metavar="FILE", help="An .html file.")] = Path("report.html"),
    device: o.Device = o.Devices.auto,
) -> None:
    """Write one offline page of a model's scores, mistakes, learning curves, maps and keywords."""
    from textgraph.corpus import check_output

    check_output(output)
    if output.suffix.lower() not in (".html", ".htm"):  # so that a slip cannot replace a corpus or a model
        raise TextGraphError(f"Cannot write {output}: the report is a web page. Give a name that ends in .html.")

    from textgraph.core.run import Run
    from textgraph.report import gather_contents, open_trained_build, write_page
    from textgraph.storage.workdir import Workdir

    built, trained = open_trained_build(Workdir(workdir), model)
    with progress() as shown:
        run = Run(trained.record.seed, o.checked(device), progress=shown)
        write_page(gather_contents(built, trained, run), output)
    say(f"Saved {output}. It holds texts from the corpus, so share it only with those who may read them.")
