"""How time and memory grow with the corpus, and with the file to classify. The texts are generated.

    python benchmarks/scale.py [--rows 10000 100000 1000000] [--new 100000 5000000] [--models fast dgat]

A text is 12 made-up Chinese words. Their ranks follow Zipf's law with no upper limit, so the vocabulary keeps growing
as real text's does. A third of a text's words come from its class's own order of them.
One row in a hundred is labelled.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
from processes import TEXTGRAPH, apart, timed

CLASSES, WORDS_A_TEXT, BLOCK, SAMPLE = 10, 12, 10_000, 2_000


def generate(path: Path, rows: int, seed: int) -> None:
    """Words are drawn from jieba's dictionary, so that the tokeniser finds them again."""
    import jieba

    entries = [line.split()[:2] for line in jieba.get_dict_file().read().decode().splitlines()]
    words = np.array([word for word, _ in sorted(entries, key=lambda entry: -int(entry[1])) if len(word) > 1], object)
    random = np.random.default_rng(seed)
    with path.open("w", encoding="utf-8") as file:
        file.write("text,label\n")
        for start in range(0, rows, BLOCK):
            classes = random.integers(CLASSES, size=min(BLOCK, rows - start))
            ranks = (20 * random.pareto(0.45, (len(classes), WORDS_A_TEXT))).clip(0, 1e15).astype(np.int64)
            ranks = np.where(random.random(ranks.shape) < 1 / 3, 100 + ranks * CLASSES + classes[:, None], ranks)
            texts = words[ranks % len(words)].sum(1)
            labels = [f"class {number}" if row % 100 == 0 else "" for row, number in enumerate(classes)]
            file.writelines(f"{text},{label}\n" for text, label in zip(texts, labels, strict=True))


def inspect(workdir: Path) -> dict[str, float]:
    """The vocabulary's size, and the KNN index's recall of the exact 15 neighbours of some rows."""
    from textgraph.graphs.neighbours import index_of, search
    from textgraph.storage.workdir import Workdir

    index = Workdir(workdir).load_build().analysis.linkers["knn"].index
    queries = index.keys[:SAMPLE]
    found, exact = (search(one, queries, 15, skip_self=True) for one in (index, index_of(index.keys, 10**9)))
    floors = np.repeat([exact[[row]].data.min(initial=1) for row in range(exact.shape[0])], np.diff(found.indptr))
    return {"words": index.keys.shape[1], "recall": round(float((found.data >= floors - 1e-6).sum() / exact.nnz), 3)}


def measure(step: str, *arguments: object, workdir: Path) -> dict[str, float]:
    seconds, megabytes, cpu = timed(*TEXTGRAPH, step, *arguments, "--workdir", workdir)
    return {f"{step}_s": round(seconds, 1), f"{step}_cpu_s": round(cpu, 1), f"{step}_mb": round(megabytes)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", nargs="+", type=int, default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--new", nargs="*", type=int, default=[100_000, 5_000_000], help="on the first corpus")
    parser.add_argument("--models", nargs="+", default=["fast", "dgat"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        table, few = Path(scratch, "texts.csv"), Path(scratch, "few.csv")
        apart(generate, few, 100, 1)
        for rows in options.rows:
            apart(generate, table, rows, 0)
            built = measure("build", table, workdir=(workdir := Path(scratch, str(rows))))
            print(json.dumps({"rows": rows, **built, **apart(inspect, workdir)}), flush=True)
            for model in options.models:
                figures = measure("train", "--model", model, workdir=workdir)
                figures |= measure("classify", few, workdir=workdir)
                print(json.dumps({"rows": rows, "model": model, **figures}), flush=True)
        for rows in options.new:
            apart(generate, table, rows, 1)
            for model in options.models:
                arguments = table, "--model", model, "--output", Path(scratch, "out.csv")
                figures = measure("classify", *arguments, workdir=Path(scratch, str(options.rows[0])))
                print(json.dumps({"new_rows": rows, "model": model, **figures}), flush=True)


if __name__ == "__main__":
    main()
