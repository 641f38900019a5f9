import csv
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from textgraph.core.errors import TextGraphError
from textgraph.corpus import open_rows, open_writer, read_corpus

quick = settings(derandomize=True, database=None, deadline=None, max_examples=40)
awkward = st.sampled_from(
    [*",;|\t\"'\n\r =+-@<>&01.，𠮷😀\x1b", "\r\n", "_x000D_", "text", "电梯坏了", "NA", "<r>", "</r>"]
)
cells = st.lists(awkward | st.characters(codec="utf-8", categories=["L", "N", "P", "S", "Z"]), max_size=6).map("".join)
tables = st.lists(st.tuples(st.integers(0, 10**20).map(str), cells, cells).map(list), min_size=1, max_size=6)
HEADER = ["编号", "内容", "备注"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "jsonl"])
@quick
@given(rows=tables, batch_rows=st.integers(1, 7))
def test_what_is_written_is_read_back(folder, read_all, suffix, rows, batch_rows):
    path = folder / f"out.{suffix}"
    with open_writer(path, HEADER, []) as writer:
        writer.write(rows, [])
    assert read_all(path, "cells", batch_rows=batch_rows) == rows


@pytest.mark.parametrize(("suffix", "separator"), [("csv", ","), ("tsv", "\t")])
@settings(quick, max_examples=150)
@given(written=st.lists(st.text("'=+-@＝＋\t\r\n \"1a", max_size=5), min_size=3, max_size=3))
def test_no_cell_starts_a_formula_and_the_guard_is_undone(folder, read_all, suffix, separator, written):
    path, (name, theirs, ours) = folder / f"out.{suffix}", written
    with open_writer(path, ["id", "text", name], ["predicted"]) as writer:
        writer.write([["1", theirs, theirs]], [[ours]])
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, row = csv.reader(file, delimiter=separator, strict=True)
    for cell in header + row:
        starts_one = cell.startswith(("\t", "\r")) or cell.lstrip().startswith(tuple("=+-@＝＋"))
        assert not starts_one or not cell.strip("+-") or cell[1:].isdigit()
    assert open_rows(path).header[2] == name and read_all(path, "cells") == [["1", theirs, theirs, ours]]


@settings(quick, max_examples=150)
@given(
    rows=tables,
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    title=st.sampled_from([[], [["三月留言"], []], [["导出时间", "2024-03-01"]]]),
)
def test_every_dialect_gives_the_same_cells(folder, read_all, rows, separator, encoding, quoting, title):
    with (folder / "in.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator, quoting=quoting).writerows([*title, HEADER, *rows])
    assert read_all(folder / "in.csv", "cells") == rows


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["gbk.csv", "ids.csv", "excel-unicode.txt", "titled.xlsx", "legacy.xls"])
@quick
@given(start=st.floats(0, 1), removed=st.integers(0, 9), inserted=st.binary(max_size=9))
def test_damage_never_causes_a_traceback(folder, inputs, name, start, removed, inserted):
    content = (inputs / name).read_bytes()
    cut = int(start * len(content))
    (folder / name).write_bytes(content[:cut] + inserted + content[cut + removed :])
    with suppress(TextGraphError):
        read_corpus(folder / name)
    with suppress(TextGraphError):
        list(open_rows(folder / name))
