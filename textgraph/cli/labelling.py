"""Commands for getting better labels, and finding classes that have none."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from textgraph.cli import options as o
from textgraph.cli.console import say


def suggest(
    count: Annotated[int, Option(min=1, max=5_000, metavar="N", help="Rows to label.")] = 50,
    output: o.Output = o.STDOUT,
    workdir: o.Workdir = o.WORKDIR,
    seed: o.Seed = 0,
) -> None:
    """Pick the unlabelled rows most worth labelling, as a spreadsheet to fill in and put in the corpus folder."""
    with o.project(workdir, seed=seed) as project:
        project.suggest(count, output=output)


def check(
    count: Annotated[int, Option(min=1, max=5_000, metavar="N", help="Rows to draw.")] = 200,
    output: o.Output = o.STDOUT,
    workdir: o.Workdir = o.WORKDIR,
    seed: o.Seed = 0,
) -> None:
    """Draw unlabelled rows at random for you to label. They measure the model, and set which rows need no review."""
    with o.project(workdir, seed=seed) as project:
        project.check(count, output=output)


def audit(output: o.Output = o.STDOUT, workdir: o.Workdir = o.WORKDIR, seed: o.Seed = 0) -> None:
    """List the labels most likely to be wrong, worst first, each with a suggestion."""
    with o.project(workdir, seed=seed) as project:
        project.audit(output=output)


class Levels(StrEnum):
    incidents = "incidents"
    themes = "themes"


def discover(
    level: Annotated[Levels, Option(help="Single matters, or groups the size of a class.")] = Levels.incidents,
    top: Annotated[int, Option(min=1, metavar="N", help="Groups to print.")] = 20,
    output: Annotated[Path | None, Option(metavar="FILE", help="Write every row with its group.")] = None,
    workdir: o.Workdir = o.WORKDIR,
    model: o.Trained = None,
    seed: o.Seed = 0,
    as_json: o.Json = False,
) -> None:
    """Find groups of texts about one thing, and mark those that no known class covers. It needs no labels."""
    with o.project(workdir, model, seed=seed) as project:
        found = project.discover(level.value, output=output)
    say(json.dumps(found.summary(top)) if as_json else found.lines(top))
