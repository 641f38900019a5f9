"""How often unflagged rows are right, when some classes have no labels. FOLDER is laid out as tasks.py says.

    python benchmarks/review.py FOLDER residents headlines [--labels few random suggested all] [--missing 0 0.25 0.5]
    python benchmarks/review.py FOLDER residents --missing 0.25 --absent
    python benchmarks/review.py FOLDER letters cities --labels few --missing 0 --check 0 200

The missing classes are drawn afresh for each draw. Their rows stay in the corpus unless `--absent` is given, and among
the new texts always, where they count as wrong. `suggested` takes as many labels as `few`, in two rounds of `suggest`.
With `--check`, the rows that `textgraph check` draws get their true labels, even of a missing class.
"""

import argparse
import json
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from tasks import Task

from textgraph.analysis.check import draw_check
from textgraph.analysis.suggest import suggest
from textgraph.analysis.verdicts import Quality
from textgraph.core.checks import Checks
from textgraph.core.recipe import load_recipe
from textgraph.core.run import Run
from textgraph.pipeline.train import train


def given_labels(task: Task, kind: str, draw: int, missing: set[str]) -> list[str]:
    truth = task.known.label.mask(task.known.label.isin(missing), "")
    if kind != "suggested":
        return truth.where(np.array(task.labels(kind, draw)) != "", "").tolist()
    labels, count = pd.Series("", truth.index), sum(map(bool, task.labels("few", draw)))
    for _ in range(2):
        rows = suggest(task.labelled(labels.tolist()), count // 2, Run(draw))
        labels[rows] = truth[rows]
    return labels.tolist()


def measure(
    task: Task, kind: str, share: float, check: int, draw: int, options: argparse.Namespace
) -> dict[str, float]:
    missing = set(pd.Series(sorted({*task.known.label, *task.new.label})).sample(frac=share, random_state=draw))
    if options.absent:
        task = replace(task, known=task.known[~task.known.label.isin(missing)].reset_index(drop=True))
    labels = given_labels(task, kind, draw, missing)
    checked = draw_check(task.labelled(labels), check, draw).rows
    for row in checked:
        labels[row] = task.known.label[row]
    checks = Checks(checked, np.ones(len(checked), int), np.ones(len(checked), bool))
    model = train(replace(task.labelled(labels, checked), checks=checks), load_recipe(options.model), Run())
    found, new = model.predict(task.new.text.tolist(), task.new_links), ~task.new.label.isin(labels).to_numpy()
    right, passed = task.new.label.to_numpy() == found.labels, np.array(found.review) == ""
    quality = Quality.of(model)
    return {
        "known_accuracy": right[~new].mean(),
        "margin_covers": abs(quality.accuracy - 100 * right[~new].mean()) <= round(quality.margin),
        "accepted": passed.mean(),
        "accepted_right": right[passed].mean() if passed.any() else np.nan,
        "new": new.mean(),
        "new_estimated": model.record.novelty.mean(),
        "new_passed": passed[new].mean() if new.any() else np.nan,
        "new_auroc": roc_auc_score(new, -found.confidence) if new.any() else np.nan,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--labels", nargs="+", default=["few", "all"])
    parser.add_argument("--missing", nargs="+", type=float, default=[0, 0.25])
    parser.add_argument("--check", nargs="+", type=int, default=[0], help="rows that are checked at random")
    parser.add_argument("--absent", action="store_true", help="for corpora with no links")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--dev", action="store_true")
    options = parser.parse_args()
    for name in options.sets:
        task = Task.load(options.folder / name, options.dev)
        for kind, share, check in product(options.labels, options.missing, options.check):
            draws = range(1, options.draws + 1) if kind != "all" or share else [0]
            runs = 100 * pd.DataFrame([measure(task, kind, share, check, draw, options) for draw in draws], dtype=float)
            figures = runs.mean().round(1).to_dict() | {"worst_right": round(runs.accepted_right.min(), 1)}
            print(json.dumps({"set": name, "labels": kind, "missing": share, "check": check, **figures}), flush=True)


if __name__ == "__main__":
    main()
