"""Write the work folders of a new format version, with their answers: `python tests/stored/make.py format-2`.

Run it once, when that version is released. The folders of earlier versions stay as they are.
"""

import csv
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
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


def tree():
    """A tree of classes, one of which has no labels."""
    tops = {"维修": "物业", "垃圾": "物业", "口罩": "防疫", "办理": ""}
    rows = [row for row in sample("qingdao") if row["label"] in tops and len(row["text"]) < 22]
    paths = [tops[row["label"]] and f"{tops[row['label']]} > {row['label']}" for row in rows]
    table = [
        [row["id"], row["text"], path * (n % 3 > 0)] for n, (row, path) in enumerate(zip(rows, paths, strict=True))
    ]
    return table[:110], {}, [row["text"] for row in rows[110:150]], {"fast": [], "dgat": []}


def record(folder, texts, ids):
    texts = [*ODD_TEXTS, *texts]
    links = [[ids[row % len(ids)]] if row % 2 else [] for row in range(len(texts))]
    models = {name: answers(folder, name, texts, links) for name in model_names(folder)}
    expected = json.dumps({"texts": texts, "links": links, "models": models}, ensure_ascii=False)
    (folder / "expected.json").write_text(expected, "utf-8")


def write_table(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def make(folder, table, files, texts, recipes):
    def run(*arguments):
        subprocess.run([sys.executable, "-m", "textgraph", *arguments, "--workdir", folder], check=True)

    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as corpus:
        write_table(Path(corpus, "docs.csv"), [["id", "text", "label"], *table])
        for name, contents in files.items():
            Path(corpus, name).write_text(contents, "utf-8")
        run("build", corpus)
    for name, changes in recipes.items():
        # With so few labels, no row would pass at the usual precision, and no threshold would be recorded.
        run("train", "--model", name, "--device", "cpu", "--precision", "0.7", *(f"--set={each}" for each in changes))
    (folder / "textgraph-previous.safetensors").unlink()  # only a copy of one of the others
    record(folder, texts, [row[0] for row in reversed(table)])


def make_app_folder(folder):
    """Two exports that reuse their ids, in which columns were chosen and rows were labelled through the app."""
    rows = [row for row in sample("qingdao") if row["label"] in ("维修", "垃圾") and len(row["text"]) < 19]
    with tempfile.TemporaryDirectory() as scratch:
        (corpus := Path(scratch, "corpus")).mkdir()
        for name, some in ("week1.csv", rows[:12]), ("week2.csv", rows[12:20]):
            table = [[n, row["text"], row["label"] * (n % 2 and name == "week1.csv"), ""] for n, row in enumerate(some)]
            write_table(corpus / name, [["id", "text", "科室", "label"], *table])
        command = [sys.executable, "-m", "textgraph", "app", corpus, "--no-browser"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as app:
            url, token = re.search(r"(http\S+)/#token=(\S+)", app.stderr.readline() + app.stderr.readline()).groups()
            client = httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, trust_env=False)
            given = label_in_app(client, {row["text"]: row["label"] for row in rows})
            app.terminate()
        shutil.copytree(corpus, folder, ignore=shutil.ignore_patterns("*.lock", "*previous*"))
    (folder / ".given.json").write_text(json.dumps(given, ensure_ascii=False), "utf-8")


def label_in_app(client, truth):
    """Label every other text that the app offers, and return those labels by text."""

    def wait():
        time.sleep(2)
        while client.get("/status").json()["busy"]:
            time.sleep(0.2)

    client.post("/columns", json={"label_column": ["科室"]})
    wait()
    given, skipped = {}, []
    while card := client.post("/next", json={"queue": "suggested", "skipped": skipped}).json()["card"]:
        if len(skipped) < len(given):
            skipped.append(card["id"])
        else:
            given[card["text"]] = truth[card["text"]]
            client.post("/label", json={"ids": [card["id"]], "labels": [given[card["text"]]]})
    wait()
    return given


if __name__ == "__main__":
    version = Path(__file__).with_name(sys.argv[1])
    for corpus in posts, papers, tree:
        make(version / corpus.__name__, *corpus())
    make_app_folder(version / "app")
