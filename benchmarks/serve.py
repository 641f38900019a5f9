"""Time a real `textgraph serve` on 127.0.0.1: latency for one text, and throughput for batches.

python benchmarks/serve.py WORKDIR TEXTS.csv [--requests 300]

WORKDIR holds a trained model, and TEXTS.csv has a `text` column. The clients share the server's machine.
"""

import argparse
import csv
import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path

import numpy as np

LONG_BYTES = 8_000_000


def client(port: int, path: str, bodies: list[bytes]) -> list[float]:
    """Each request's seconds, over one connection."""
    connection, seconds = HTTPConnection("127.0.0.1", port), []
    for body in bodies:
        start = time.perf_counter()
        connection.request("POST", path, body, {"Content-Type": "application/json"})
        response = connection.getresponse()
        answer = response.read()
        seconds.append(time.perf_counter() - start)
        if response.status != 200:
            raise SystemExit(f"{path} answered {response.status}: {answer.decode()}")
    connection.close()
    return seconds


def measure(port: int, texts: list[str], path: str, batch: int, clients: int, requests: int) -> dict[str, object]:
    supply = cycle(texts)
    queries = (
        {"text": next(supply)} if path == "/explain" else {"texts": list(islice(supply, batch))}
        for _ in range(requests)
    )
    bodies = [json.dumps(query, ensure_ascii=False).encode() for query in queries]
    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        seconds = np.concatenate(list(pool.map(lambda own: client(port, path, bodies[own::clients]), range(clients))))
    rate = requests * batch / (time.perf_counter() - start)
    median, slow = (1_000 * np.percentile(seconds, [50, 95])).round(1).tolist()
    setting = {"path": path, "batch": batch, "clients": clients}
    return setting | {"median_ms": median, "p95_ms": slow, "texts_per_second": round(rate)}


def beside_a_long_text(port: int, texts: list[str]) -> dict[str, object]:
    """How long one short text waits while an explanation of nearly 8 MB is under way."""
    sample = " ".join(texts).encode()
    long_text = (sample * (1 + LONG_BYTES // len(sample)))[:LONG_BYTES].decode(errors="ignore")
    long_body, short_body = (json.dumps({"text": text}, ensure_ascii=False).encode() for text in (long_text, texts[0]))
    seconds: list[float] = []
    with ThreadPoolExecutor(1) as pool:
        long = pool.submit(client, port, "/explain", [long_body])
        while not long.done():
            seconds += client(port, "/explain", [short_body])
            time.sleep(0.05)
    return {"long_seconds": round(long.result()[0], 1), "longest_wait_ms": round(1_000 * max(seconds))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workdir")
    parser.add_argument("texts", type=Path)
    parser.add_argument("--requests", type=int, default=300)
    options = parser.parse_args()
    with options.texts.open(encoding="utf-8-sig", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    many = options.requests
    cases = [("/classify", 1, 1, many), ("/explain", 1, 1, many), ("/classify", 1, 32, 4 * many)]
    cases += [("/classify", 100, 1, many // 3 + 1), ("/classify", 1_000, 1, many // 10 + 1)]
    command = [sys.executable, "-m", "textgraph", "serve", "--workdir", options.workdir, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            for line in server.stderr or ():
                if address := re.search(r"http://127\.0\.0\.1:(\d+)", line):
                    break
                print(line, end="", file=sys.stderr)
            else:
                raise SystemExit("The server did not start.")
            for case in cases:
                print(json.dumps(measure(int(address[1]), texts, *case)), flush=True)
            print(json.dumps(beside_a_long_text(int(address[1]), texts)))
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
