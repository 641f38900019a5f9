"""Commands for getting better labels."""

from typing import Annotated

from typer import Option

from textgraph.cli import options as o


def suggest(
    count: Annotated[int, Option(min=1, max=5_000, metavar="N", help="Rows to label.")] = 50,
    output: o.Output = o.STDOUT,
    workdir: o.Workdir = o.WORKDIR,
    seed: o.Seed = 0,
) -> None:
    """Pick the unlabelled rows most worth labelling, as a spreadsheet to fill in and put in the corpus folder."""
    with o.project(workdir, seed=seed) as project:
        project.suggest(count, output=output)


def audit(output: o.Output = o.STDOUT, workdir: o.Workdir = o.WORKDIR, seed: o.Seed = 0) -> None:
    """List the labels most likely to be wrong, worst first, each with a suggestion."""
    with o.project(workdir, seed=seed) as project:
        project.audit(output=output)
