"""Remove the evidence that `explain` names, and as much at random, and see what the label loses.

python benchmarks/faithfulness.py DOCS.csv [--model dgat] [--rows 300] [--top 3] [--draws 5]

DOCS.csv has `text`, `label` and `split`. The model learns from the rows whose split is `train`, and explains
some of those whose split is `test`. Words are deleted from the real text, which is then classified afresh.
"""

import argparse
import csv
import json
import random
import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from textgraph import TextGraphClassifier
from textgraph.analysis.explain import Explainer
from textgraph.analysis.occlusion import without_edges
from textgraph.features.words import is_content
from textgraph.pipeline.model import Model


def without_words(text: str, words: list[str]) -> str:
    for word in sorted(words, key=len, reverse=True):
        pattern = rf"(?<![a-z]){re.escape(word)}(?![a-z])" if word.isascii() else re.escape(word)
        text = re.sub(pattern, " ", text, flags=re.IGNORECASE)
    return text


def trials(model: Model, text: str, top: int, draws: int, rng: random.Random) -> dict[str, np.ndarray]:
    """For each kind of evidence, class probabilities: whole, without the named, then without each random draw."""
    found, results = Explainer(model)(text, top=top), {}
    if named := [word.word for word in found.words]:
        tokens = model.stages.tokenizer([text])
        pool = [tokens.words[word] for word in np.unique(tokens.ids[is_content(tokens)])]
        removals = [[], named, *(rng.sample(pool, min(len(named), len(pool))) for _ in range(draws))]
        results["words"] = model.predict([without_words(text, words) for words in removals]).probabilities
    if rows := [model.position(neighbour.id) for neighbour in found.neighbours]:
        node = model.featurise([text]).nodes
        senders = sorted({row for graph in node.edges.values() for row in graph.indices.tolist()})
        cuts = [[], rows, *(rng.sample(senders, len(rows)) for _ in range(draws))]
        logits = model.scorer.logits(without_edges(node, [((), cut) for cut in cuts]))
        results["neighbours"] = model.calibration(logits).probabilities
    return results


def summary(results: list[np.ndarray]) -> dict[str, object]:
    """Mean falls in the label's probability, in points, and the percentage of labels that change."""
    chances = np.stack(results)  # texts x removals x classes
    label = chances[:, 0].argmax(1)
    own = chances[np.arange(len(chances)), :, label]
    measures = {"fall": own[:, :1] - own, "changed": chances.argmax(2) != label[:, None]}
    return {"texts": len(chances)} | {
        name: {"named": round(100 * values[:, 1].mean(), 2), "random": round(100 * values[:, 2:].mean(), 2)}
        for name, values in measures.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("docs", type=Path)
    parser.add_argument("--model", default="dgat")
    parser.add_argument("--rows", type=int, default=300)
    parser.add_argument("--top", type=int, default=3)
    parser.add_argument("--draws", type=int, default=5)
    options = parser.parse_args()
    with options.docs.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    train, test = ([row for row in rows if row["split"] == split] for split in ("train", "test"))
    fitted = TextGraphClassifier(options.model).fit([row["text"] for row in train], [row["label"] for row in train])
    rng, results = random.Random(0), defaultdict(list)
    for row in rng.sample(test, min(options.rows, len(test))):
        for kind, chances in trials(fitted.project_.model, row["text"], options.top, options.draws, rng).items():
            results[kind].append(chances)
    print(json.dumps({"model": options.model} | {kind: summary(found) for kind, found in results.items()}))


if __name__ == "__main__":
    main()
