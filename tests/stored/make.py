"""Write the work folders of a new format version, with their answers: `python tests/stored/make.py format-2`.

Run it once, when that version is released. The folders of earlier versions stay as they are.
"""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from answers import ODD_TEXTS, answers, model_names, sample

NARROW, FEW_HEADS = ["model.width=4"], ["model.heads=2", "model.width=2"]
SMALL = {
    "linear": [],
    "gcn": NARROW,
    "gat": FEW_HEADS,
    "tcc-gat": FEW_HEADS,
    "enode-gat": [*NARROW, "word2vec.dimensions=4"],
    "mdgat": NARROW,
    "hdgcn": NARROW,
    "d2gcn-hybrid": NARROW,
    "dgat-paper": [*FEW_HEADS, "word2vec.dimensions=4", "training.lstm_width=2"],
    "dgat": [],
}


def posts():
    """Chinese, with every word list, and an id and a text that hold a phone number."""
    rows = [row for row in sample("qingdao") if row["label"] in ("维修", "垃圾", "口罩") and len(row["text"]) < 19]
    table = [[row["id"], row["text"], row["label"] if number % 4 else ""] for number, row in enumerate(rows[:36])]
    table.append(["13900139000", "翠湖电梯坏了，请打13800138000", "维修"])
    lists = {"userdict.txt": "翠湖 n\n", "stopwords.txt": "小区\n", "synonyms.txt": "电梯,扶梯\n垃圾,废品\n"}
    return table, lists, [row["text"] for row in rows[36:76]], SMALL


def papers():
    """English, with links and several labels a row."""
    rows = [row for row in sample("papers") if row["label"]][::2]
    titles = [" ".join(row["text"].split()[:4]) for row in rows]
    labels = [row["label"] + "|survey" * (number % 3 == 0) for number, row in enumerate(rows)]
    table = [[row["id"], title, label] for row, title, label in zip(rows, titles, labels, strict=True)][::2]
    links = "".join(f"{first[0]},{second[0]}\n" for first, second in zip(table, table[1:], strict=False))
    return (
        table,
        {"links.csv": f"source,target\n{links}"},
        titles[1::2],
        {name: SMALL[name] for name in ("gcn", "dgat")},
    )


def record(folder, texts, ids):
    texts = [*ODD_TEXTS, *texts]
    links = [[ids[row % len(ids)]] if row % 2 else [] for row in range(len(texts))]
    models = {name: answers(folder, name, texts, links) for name in model_names(folder)}
    expected = json.dumps({"texts": texts, "links": links, "models": models}, ensure_ascii=False)
    (folder / "expected.json").write_text(expected, "utf-8")


def make(folder, table, files, texts, recipes):
    def run(*arguments):
        subprocess.run([sys.executable, "-m", "textgraph", *arguments, "--workdir", folder], check=True)

    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as corpus:
        with Path(corpus, "docs.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([["id", "text", "label"], *table])
        for name, contents in files.items():
            Path(corpus, name).write_text(contents, "utf-8")
        run("build", corpus)
    for name, changes in recipes.items():
        run("train", "--model", name, "--device", "cpu", *(f"--set={change}" for change in changes))
    record(folder, texts, [row[0] for row in reversed(table)])


if __name__ == "__main__":
    for corpus in posts, papers:
        make(Path(__file__).with_name(sys.argv[1]) / corpus.__name__, *corpus())
