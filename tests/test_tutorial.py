"""Run the tutorial's own commands, filling in the sheets where a person would."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import openpyxl
import pytest

from tests.toy_corpora import read_table

CHECKOUT = Path(__file__).parent.parent


def fill_in(path, column, truth, count):
    workbook = openpyxl.load_workbook(path)
    header, *rows = workbook.active.iter_rows()
    for row in rows[:count]:
        row[[cell.value for cell in header].index(column)].value = truth[row[0].value]
    workbook.save(path)


@pytest.mark.skipif(not shutil.which("curl"), reason="the tutorial's last step uses curl")
def test_the_tutorial(samples, tmp_path):
    shutil.copytree(samples, tmp_path / "corpora")
    shutil.copy(CHECKOUT / "new_topics.csv", tmp_path)
    truth = {row["id"]: row["label"] for row in read_table(samples / "qingdao/docs.csv")}
    with socket.create_server(("127.0.0.1", 0)) as probe:
        page = (CHECKOUT / "docs/tutorial.md").read_text("utf-8").replace("8000", str(probe.getsockname()[1]))
    *steps, serve, ask = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)).splitlines()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    shell = {"shell": True, "cwd": tmp_path, "env": os.environ | {"PATH": path, "no_proxy": "127.0.0.1"}}

    printed = ""
    for step in steps:
        result = subprocess.run(step, capture_output=True, encoding="utf-8", **shell)
        assert result.returncode == 0, result.stderr
        printed += result.stdout
        if "--output topics/" in step:
            fill_in(tmp_path / step.split()[-1], "corrected" if " classify " in step else "label", truth, 150)
    assert "Rows: 695 (0 labelled" in printed and printed.count("reused") == 3 and "Label: 垃圾" in printed
    assert "no way to measure itself" in printed and "previous" in printed and "On 100 rows checked" in printed
    assert openpyxl.load_workbook(tmp_path / "new-sorted.xlsx").active.max_row == 13

    server = subprocess.Popen(f"exec {serve}", stderr=subprocess.DEVNULL, **shell)
    try:
        for _ in range(300):
            if (answer := subprocess.run(ask, capture_output=True, **shell)).returncode == 0:
                break
            time.sleep(0.2)
    finally:
        server.terminate()
        server.wait()
    assert json.loads(answer.stdout)["results"][0]["predicted"] == "口罩"
