"""The cost and accuracy of a model with very many classes and few rows of each.

    python benchmarks/many_classes.py DOCS.csv [--classes 1000] [--models fast]

DOCS.csv has a `text` column of long texts, such as abstracts. Each text is a class, and is cut into four: three parts
are labelled rows, and the other is a test row.
"""

import argparse
import csv
import json
import tempfile
from pathlib import Path

from processes import TEXTGRAPH, timed
from speed import write

PARTS = 4


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def lay_out(texts: list[str], folder: Path) -> tuple[Path, Path]:
    known, new = [], []
    for number, text in enumerate(texts):
        for part in range(PARTS):
            row = [text[part * len(text) // PARTS : (part + 1) * len(text) // PARTS], f"C{number}"]
            (new if part == number % PARTS else known).append(row)
    return write(folder / "docs.csv", ["text", "label"], known), write(folder / "new.csv", ["text", "label"], new)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("docs", type=Path)
    parser.add_argument("--classes", type=int, default=1_000)
    parser.add_argument("--models", nargs="+", default=["fast"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        known, new = lay_out([row["text"] for row in read(options.docs)[: options.classes]], Path(scratch))
        workdir, output = Path(scratch, "work"), Path(scratch, "out.csv")
        built = timed(*TEXTGRAPH, "build", known, "--workdir", workdir)
        for model in options.models:
            trained = timed(*TEXTGRAPH, "train", "--model", model, "--workdir", workdir)
            timed(*TEXTGRAPH, "classify", new, "--workdir", workdir, "--output", output)
            right = [row["predicted"] == row["label"] for row in read(output)]
            figures = {
                "fit_s": built.seconds + trained.seconds,
                "fit_cpu_s": built.cpu_seconds + trained.cpu_seconds,
                "fit_mb": max(built.megabytes, trained.megabytes),
                "file_mb": (workdir / f"textgraph-model-{model}.safetensors").stat().st_size / 1e6,
                "accuracy": 100 * sum(right) / len(right),
            }
            print(json.dumps({"model": model} | {name: round(value, 1) for name, value in figures.items()}), flush=True)


if __name__ == "__main__":
    main()
