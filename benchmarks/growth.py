"""Time `discover`, `similar`, trees, link columns and the app's requests at their usual size, and at ten times that.

    python benchmarks/growth.py DOCS.csv [--rows 10000 100000]

DOCS.csv has `text` and `label`. Each made-up row joins the start of one text to the end of another of its class, and
has a date and a sender, who writes about five rows of one class. One row in ten is labelled. Flat classes are put
under parents, three to each, for the tree. Commands are whole processes, with `fast`; the app listens on 127.0.0.1.
The last line has the ratios of the last size's seconds to the first's.
"""

import argparse
import json
import re
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import httpx
from processes import TEXTGRAPH, apart, timed

ROWS_A_SENDER, ROWS_A_LABEL = 5, 10


def lay_out(docs: Path, rows: int, folder: Path) -> None:
    import numpy as np
    import pandas as pd

    real, random = pd.read_csv(docs, dtype=str, keep_default_na=False), np.random.default_rng(0)
    first = real.sample(rows, replace=True, random_state=0, ignore_index=True)
    pools = real.groupby("label").text.agg(list)
    ends = [pool[random.integers(len(pool))] for pool in map(pools.to_dict().get, first.label)]
    classes, hidden = pools.index.get_indexer(first.label), np.arange(rows) % ROWS_A_LABEL > 0
    senders = classes + len(pools) * random.integers(rows // ROWS_A_SENDER // len(pools) + 1, size=rows)
    table = pd.DataFrame({"id": [f"r{row}" for row in range(rows)]}).assign(
        text=[one[: len(one) // 2] + other[len(other) // 2 :] for one, other in zip(first.text, ends, strict=True)],
        date=np.datetime64("2024-01-01") + random.integers(365, size=rows),
        sender=[f"S{sender}" for sender in senders],
    )
    leaves = first.label.str.replace(" > ", " ")
    paths = first.label.where(first.label != leaves, [f"part {number // 3} > " for number in classes] + leaves)
    for name, labels in ("flat", leaves), ("tree", paths):
        (folder / name).mkdir(parents=True)
        table.assign(label=labels.mask(hidden, "")).to_csv(folder / name / "docs.csv", index=False)


def commands(folder: Path) -> dict[str, float]:
    flat, output = folder / "flat", ("--output", folder / "out.csv")
    train, classify = ("train", "--model", "fast"), ("classify", flat / "docs.csv", *output)
    steps = {
        "build": ("build", flat),
        "train": train,
        "classify": classify,
        "discover incidents": ("discover",),
        "discover themes": ("discover", "--level", "themes"),
        "similar": ("similar", "--id", "r1"),
        "tree: build again": ("build", folder / "tree"),
        "tree: train": train,
        "tree: classify": classify,
        "links: build": ("build", flat, "--link-column", "sender"),
        "links: train": train,
        "links: classify": classify,
    }
    return {name: timed(*TEXTGRAPH, *step, "--workdir", folder / "work")[0] for name, step in steps.items()}


def requests(corpus: Path) -> dict[str, float]:
    seconds: dict[str, float] = {}

    def ask(name: str, path: str, body: object = None, **parameters: str) -> dict:
        start = time.perf_counter()
        response = client.request("POST" if body else "GET", path, json=body, params=parameters)
        seconds[f"app: {name}"] = time.perf_counter() - start
        return response.raise_for_status().json()

    def wait(name: str) -> None:
        start = time.perf_counter()
        while (status := ask("status", "/status"))["busy"]:
            time.sleep(0.2)
        if status["fault"] or status["untrained"]:
            raise SystemExit(status["fault"] or status["untrained"])
        seconds[f"app: {name}"] = time.perf_counter() - start

    with subprocess.Popen([*TEXTGRAPH, "app", corpus, "--no-browser"], stderr=subprocess.PIPE, encoding="utf-8") as app:
        try:
            found = next(filter(None, map(re.compile(r"(http://127\.0\.0\.1:\d+)/#token=(\S+)").search, app.stderr)))
            headers = {"Authorization": f"Bearer {found[2]}"}
            client = httpx.Client(base_url=found[1], headers=headers, timeout=None, trust_env=False)
            wait("first round")
            for queue in "doubted", "flagged", "suggested":
                card = ask(f"next {queue}", "/next", {"queue": queue})["card"]
            ask("reasons", "/reasons", id=card["id"])
            name = ask("classes", "/classes")[0]["name"]
            example = ask("groups", "/groups", level="incidents")["groups"][0]["example"]
            ask("search groups", "/groups", level="incidents", search=card["text"][:2])
            ask("members", "/members", level="incidents", example=example)
            ask("summary", "/summary")
            ask("label", "/label", {"ids": [card["id"]], "labels": [name]})
            wait("round after a label")
        finally:
            app.send_signal(signal.SIGINT)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("docs", type=Path)
    parser.add_argument("--rows", nargs="+", type=int, default=[10_000, 100_000])
    options, results = parser.parse_args(), []
    for rows in options.rows:
        with tempfile.TemporaryDirectory() as scratch:
            apart(lay_out, options.docs, rows, folder := Path(scratch))
            results.append(commands(folder) | requests(folder / "flat"))
        print(json.dumps({"rows": rows} | {name: round(value, 3) for name, value in results[-1].items()}), flush=True)
    print(json.dumps({name: round(results[-1][name] / first, 1) for name, first in results[0].items()}))


if __name__ == "__main__":
    main()
