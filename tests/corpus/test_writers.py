import csv
import io
import json
import os
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from textgraph.core.errors import TextGraphError
from textgraph.corpus import check_output, limits, open_rows, open_writer

FORMATS = ["csv", "tsv", "xlsx", "jsonl"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX terminal or resource limits")


def write(path, header, cells, **added):
    with open_writer(path, header, list(added)) as writer:
        writer.write([], [[] for _ in added])
        writer.write(cells, list(added.values()))
    return path


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("name", ["ids.csv", "formulas.csv", "widths.csv", "no-evidence.csv", "titled.xlsx"])
def test_the_users_cells_come_back_exactly(inputs, tmp_path, read_all, name, suffix):
    header, cells = open_rows(inputs / name).header, read_all(inputs / name, "cells")
    output = write(tmp_path / f"out.{suffix}", header, cells, predicted=["01"] * len(cells))
    assert open_rows(output).header == [*header, "predicted"]
    assert read_all(output, "cells") == [[*row, "01"] for row in cells]


def test_csv_has_a_mark_and_keeps_a_namesake_column(tmp_path):
    path = write(tmp_path / "a.csv", ["text", "Score"], [["甲", "1"], ["乙", ""]], score=np.float32([0.9, np.nan]))
    assert path.read_bytes() == "\ufefftext,Score,score_2\r\n甲,1,0.9000\r\n乙,,\r\n".encode()


def test_only_real_formulas_are_guarded(tmp_path, read_all):
    safe = ["-1", "+1", "-0.5", "-1e-3", "-", "a-b", "'tis", "'-1"]
    risky = ["=1+1", "@物业", "-1+2", "+cmd|x", " =A1", "＝A1", "'=A1"]
    path = write(tmp_path / "a.csv", ["text"], [[cell] for cell in safe + risky])
    assert path.read_text("utf-8").splitlines()[1:] == safe + ["'" + cell for cell in risky]
    assert read_all(path) == safe + risky


@pytest.mark.parametrize(
    ("content", "kept"),
    [
        ("text,label\n电梯坏了,维修\n", True),
        ("内容,正文,类别,标签\n电梯坏了,没人修,维修,\n", True),
        ("三号楼的电梯又坏了\t0\n东门的垃圾没人收\t1\n楼道的灯不亮了\t0\n垃圾桶满了三天\t1\n", True),
        ("text,label\n" + "电梯坏了,维修\n" * 50 + '"open', True),
        ("text,label\n电梯坏了,\n", False),
        ("text,label,predicted\n电梯坏了,维修,维修\n", False),
        ("", False),
        (bytes(range(256)), False),
    ],
    ids=range(8),
)
def test_a_labelled_corpus_is_never_replaced(save, content, kept):
    path = save("docs.csv", content)
    before = path.read_bytes()
    with pytest.raises(TextGraphError, match="labelled") if kept else nullcontext():
        write(path, ["text"], [["new"]])
    assert (path.read_bytes() == before) == kept


def test_xlsx_holds_texts_as_text_and_scores_as_numbers(tmp_path):
    texts = ["=1+1", "{=A1}", "https://example.com", "000001", "<r>a & b</r>"]
    path = write(tmp_path / "a.xlsx", ["text"], [[text] for text in texts], predicted=texts, confidence=[0.5] * 5)
    rows = list(openpyxl.load_workbook(path).active.iter_rows(min_row=2))
    assert [[cell.value for cell in row] for row in rows] == [[text, text, 0.5] for text in texts]
    assert all([cell.data_type for cell in row] == ["s", "s", "n"] and not row[0].hyperlink for row in rows)


@pytest.mark.parametrize(
    ("cell", "count"), [("长" * 40_000, 1), ("😀" * 20_000, 1), ("a", limits.EXCEL_ROWS)], ids=["long", "emoji", "rows"]
)
def test_what_excel_cannot_hold_is_refused(tmp_path, cell, count):
    with pytest.raises(TextGraphError, match="holds only.*csv"):
        write(tmp_path / "a.xlsx", ["text"], [[cell]] * count)
    assert not list(tmp_path.iterdir())


def test_jsonl_has_numbers_and_loses_no_column(tmp_path):
    path = write(tmp_path / "a.jsonl", ["a", "a"], [["1", "2"]], confidence=[np.float32(0.9)])
    assert json.loads(path.read_text()) == {"a": "1", "a_2": "2", "confidence": 0.9}


@pytest.mark.parametrize(("name", "message"), [("a.xls", ".xlsx"), ("gone/a.csv", "does not exist"), ("", "folder")])
def test_a_bad_destination_is_refused_on_entry(tmp_path, name, message):
    with pytest.raises(TextGraphError, match=message), open_writer(tmp_path / name, ["text"], []):
        pytest.fail("should be refused on entry")


def test_output_cannot_replace_an_input_under_any_name(save, tmp_path):
    source = save("in/a.csv", "text\na\n")
    (tmp_path / "soft.csv").symlink_to(source)
    (tmp_path / "hard.csv").hardlink_to(source)
    for name in ["in/../in/a.csv", "soft.csv", "hard.csv"]:
        with pytest.raises(TextGraphError, match="would replace"), open_writer(tmp_path / name, ["text"], [], [source]):
            pass
    with pytest.raises(TextGraphError, match="input folder"):
        check_output(source, [source.parent])
    check_output(source.with_name("new.html"), [source.parent])


@posix_only
@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("rows", [20, 5000])  # fails on closing, or on the way
def test_a_full_disk_leaves_the_last_output(save, tmp_path, suffix, rows):
    script = """
import pathlib, resource, sys
from textgraph.corpus import open_writer
from textgraph.core.errors import TextGraphError
resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000) if "xlsx" in sys.argv[1] else (50, 50))
try:
    with open_writer(pathlib.Path(sys.argv[1]), ["text"], []) as writer:
        writer.write([["some text"]] * int(sys.argv[2]), [])
except TextGraphError as error:
    print(error)
"""
    path = save(f"out.{suffix}", "last")
    result = subprocess.run([sys.executable, "-B", "-c", script, path, str(rows)], capture_output=True, text=True)
    assert "Free some space" in result.stdout and not result.stderr
    assert path.read_text() == "last" and list(tmp_path.iterdir()) == [path]


def test_a_pipe_gets_plain_csv(capfdbinary):
    write(None, ["text"], [["甲,乙"], ["a\r=b"], ["=c"]], confidence=[0.5, -1, "@"])
    assert capfdbinary.readouterr().out == """text,confidence\n"甲,乙",0.5000\n"a\r=b",-1\n'=c,'@\n""".encode()


@posix_only
def test_a_terminal_gets_a_table_that_text_cannot_control():
    script = r"""
from textgraph.corpus import open_writer
with open_writer(None, ["[/x]"], []) as writer:
    writer.write([["[bold]a[/bold] :smile: \x1b[2J"]], [])
"""
    screen, terminal = os.openpty()
    subprocess.run([sys.executable, "-c", script], stdout=terminal, check=True)
    shown = os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
    assert "[/x]" in shown and "[bold]a[/bold] :smile:" in shown and "\x1b[2J" not in shown


@pytest.mark.parametrize("width", [1, 3])
@pytest.mark.parametrize(("suffix", "separator"), [("csv", ","), ("tsv", "\t")])
def test_cells_are_quoted_as_the_csv_module_quotes_them(tmp_path, suffix, separator, width):
    random, header = np.random.default_rng(width), list("abc"[:width])
    tails = ("".join(random.choice(list('字 ,"\n\r\t'), size)) for size in random.integers(3, size=600))
    cells = np.array([tail and f"x{tail}" for tail in tails], object).reshape(-1, width).tolist()
    expected = io.StringIO(newline="")
    for row in header, *cells:
        quoting = csv.QUOTE_ALL if separator == "\t" and "\t" in "".join(row) else csv.QUOTE_MINIMAL
        csv.writer(expected, delimiter=separator, quoting=quoting).writerow(row)
    assert write(tmp_path / f"out.{suffix}", header, cells).read_bytes().decode("utf-8-sig") == expected.getvalue()


def test_an_output_that_excel_holds_is_refused_at_once_or_kept_under_a_new_name(tmp_path, monkeypatch):
    def locked(*_, **__):
        raise PermissionError(13, "Permission denied")  # as Windows does

    (path := tmp_path / "out.csv").write_text("old")
    with pytest.raises(TextGraphError, match=r"saved as .*out \(2\).csv"), open_writer(path, ["text"], []) as writer:
        writer.write([["new"]], [])
        monkeypatch.setattr(Path, "replace", locked)
    assert (path.read_text(), (tmp_path / "out (2).csv").read_text("utf-8-sig").split()) == ("old", ["text", "new"])
    opening = Path.open
    monkeypatch.setattr(
        Path, "open", lambda self, mode="r", **more: (locked if "+" in mode else opening)(self, mode, **more)
    )
    with pytest.raises(TextGraphError, match="Close it"), open_writer(path, ["text"], []):
        pytest.fail("the work began")
