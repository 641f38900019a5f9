"""Time `textgraph keywords` beside jieba's TextRank, each as a whole process that reads FILE and writes a CSV.

python benchmarks/keywords.py FILE [--rows 20000] [--runs 3]

Where FILE has a `gold` column of keywords joined by "|", both are also scored against it.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import median

PEER = """
import csv, sys
import jieba.analyse
csv.field_size_limit(2**31 - 1)
with open(sys.argv[1], encoding="utf-8", newline="") as source, open(sys.argv[2], "w", encoding="utf-8") as output:
    writer = csv.writer(output)
    writer.writerow(["text", "keywords"])
    for row in csv.DictReader(source):
        writer.writerow([row["text"], "|".join(jieba.analyse.textrank(row["text"], topK=5))])
"""


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def f1(found: list[dict[str, str]], truth: list[dict[str, str]]) -> float:
    """Micro-averaged F1 of exact matches, in percent."""
    hits = total = 0
    for row, gold_row in zip(found, truth, strict=True):
        keywords, gold = (set(cell.lower().split("|")) - {""} for cell in (row["keywords"], gold_row["gold"]))
        hits, total = hits + len(keywords & gold), total + len(keywords) + len(gold)
    return round(200 * hits / total, 1)


def write_texts(path: Path, texts: list[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["text"], *([text] for text in texts)])


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stderr)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a UTF-8 CSV with a `text` column")
    parser.add_argument("--rows", type=int, help="repeat or cut the file to this many rows")
    parser.add_argument("--runs", type=int, default=1, help="report the median of this many runs")
    options = parser.parse_args()
    csv.field_size_limit(2**31 - 1)
    rows = read_rows(options.file)
    rows = list(islice(cycle(rows), options.rows or len(rows)))
    texts = [row["text"] for row in rows]

    with tempfile.TemporaryDirectory() as scratch:
        source, output = Path(scratch, "texts.csv"), str(Path(scratch, "out.csv"))
        textgraph = str(Path(sys.executable).with_name("textgraph"))
        commands = {
            "textgraph": [textgraph, "keywords", str(source), "--output", output],
            "jieba-textrank": [sys.executable, "-c", PEER, str(source), output],
        }
        write_texts(source, texts[:10])
        for command in commands.values():  # untimed: one compiles its kernels, the other caches its dictionary
            seconds(command)
        write_texts(source, texts)
        times, scores = {}, {}
        for name, command in commands.items():
            times[name] = median(seconds(command) for _ in range(options.runs))
            if "gold" in rows[0]:
                scores[name] = f1(read_rows(Path(output)), rows)

    report = {
        "rows": len(texts),
        "distinct_rows": len(set(texts)),  # textgraph learns names from each text once, so repeats favour it
        "seconds": {name: round(value, 2) for name, value in times.items()},
        "times_faster": round(times["jieba-textrank"] / times["textgraph"], 1),
        "f1_at_5": scores,
    }
    print(json.dumps(report))


if __name__ == "__main__":
    main()
