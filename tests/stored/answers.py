"""What a work folder answers, through documented interfaces alone, so that any release can be asked."""

import csv
from dataclasses import asdict
from pathlib import Path

from textgraph import TextGraphClassifier

SAMPLES = Path(__file__).parents[2] / "corpora"
ODD_TEXTS = [
    "",
    "zzqx",
    "翠湖电梯故障",
    "垃圾 bin",
    "電梯壞了！",
    "Ｎ９５口罩，请打 13800138000",
    "the of",
    "c++ query",
]


def sample(name):
    with (SAMPLES / name / "docs.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def model_names(folder):
    return sorted(path.stem.removeprefix("textgraph-model-") for path in folder.glob("textgraph-model-*"))


def answers(folder, name, texts, links):
    classifier = TextGraphClassifier.load(folder, name, device="cpu")
    found = classifier.classify(texts, links=links)
    explained = [asdict(classifier.explain(texts[row], links=links[row], top=2)) for row in (-2, -1)]
    return {
        "classes": classifier.classes_.tolist(),
        "labels": found.labels,
        "review": found.review,
        "keywords": found.keywords,
        "confidence": found.confidence.round(5).tolist(),
        "probabilities": found.probabilities.round(5).tolist(),
        "explained": explained,
        "edges": {graph: data.num_edges for graph, data in classifier.graphs().items()},
    }
