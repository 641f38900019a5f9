"""Commands for comparing models."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from textgraph.cli import options as o
from textgraph.cli.console import note, progress, say
from textgraph.core.recipe import DEFAULT, load_recipe, shipped


def models() -> None:
    """List the models that can be trained."""
    width = max(map(len, shipped()))
    say(f"{name:{width}}  {load_recipe(name).description}" for name in shipped())


def bench(
    dataset: Annotated[str, Argument(help="cora, citeseer, pubmed, nell or ppi.")],
    root: Annotated[Path, Option(metavar="DIR", help="Where PyG keeps the data set; for NELL, also a .npz file.")],
    model: o.RecipeName = DEFAULT,
    changes: o.Changes = None,
    runs: Annotated[int, Option(min=1, metavar="N", help="Seeds to average.")] = 10,
    epochs: Annotated[int | None, Option(min=1, metavar="N", help="Exactly this many, with no early stop.")] = None,
    split: Annotated[str, Option(metavar="NAME", help="public, paper (the model's own) or a paper's name.")] = "public",
    seed: o.Seed = 0,
    device: o.Device = o.Devices.auto,
    as_json: o.Json = False,
) -> None:
    """Score a model on a public graph benchmark."""
    recipe = load_recipe(model, tuple(changes or ()))

    from textgraph.bench import run_bench

    with progress() as report:
        result = run_bench(dataset, root, recipe, runs, epochs, split, device.value, seed, report)
    note(result["notes"])
    if as_json:
        say(json.dumps(result))
    else:
        say(
            "{model} on {dataset} ({split} split, {runs} runs): {metric} {accuracy_mean:.1f} ± {accuracy_std:.1f}, "
            "validation {validation_mean:.1f}".format(**result)
        )
