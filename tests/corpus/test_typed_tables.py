import datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from textgraph.core.errors import TextGraphError
from textgraph.corpus import Columns, open_rows, read_corpus

pytestmark = pytest.mark.filterwarnings("error")


def test_a_titled_sheet(inputs):
    corpus = read_corpus(inputs / "titled.xlsx")
    assert corpus.ids == ["1", "2", "3", "4"]
    assert corpus.texts[0].split() == ["电梯停运", "三号楼电梯停了两天"]
    assert corpus.labels == [("维修",)] * 2 + [("垃圾",)] * 2
    assert corpus.columns == Columns(("留言主题", "留言详情"), ("一级分类",), "留言编号", "Sheet1")


def test_typed_cells_read_as_a_person_sees_them(save_workbook, read_all):
    row = ["x", 1.0, 0.00001, 2.02403150000012e17, datetime.date(2024, 3, 1), datetime.datetime(2024, 3, 1, 9, 30)]
    path = save_workbook("a.xlsx", data=[["text", *"abcdefg"], [*row, True, "#N/A"]])
    expected = ["x", "1", "0.00001", "202403150000012000", "2024-03-01", "2024-03-01 09:30:00", "TRUE", "#N/A"]
    assert read_all(path, "cells") == [expected]


def test_a_merged_label_covers_its_rows_in_an_offset_table(save_workbook, read_all):
    rows = [[], [], [None, "内容", "类别"], [None, "甲", "维修"], [None, "乙"], [None, "丙"]]
    path = save_workbook("a.xlsx", lambda workbook: workbook["data"].merge_cells("C4:C5"), data=rows)
    assert read_all(path, "labels") == [("维修",), ("维修",), ()]
    assert read_all(path, "numbers") == [4, 5, 6]


def test_sheets(save_workbook, read_all):
    one = save_workbook("one.xlsx", notes=[["Exported in March"]], blank=[], data=[["text"], ["a"]])
    assert read_all(one) == ["a"]
    two = save_workbook("two.xlsx", march=[["text"], ["a"]], april=[["text"], ["b"]])
    with pytest.raises(TextGraphError, match="'march', 'april'.*--sheet"):
        open_rows(two)
    with pytest.raises(TextGraphError, match="no sheet 'may'.*'march', 'april'"):
        open_rows(two, Columns(sheet="may"))
    assert read_all(two, columns=Columns(sheet="april")) == read_all(two, remembered=Columns(sheet="april")) == ["b"]


def test_a_workbook_is_known_by_its_content(inputs, save):
    assert len(read_corpus(save("a.csv", (inputs / "titled.xlsx").read_bytes())).ids) == 4


def test_json_lines_with_late_keys_and_typed_values(save, read_all):
    path = save("a.jsonl", '{"id": 202403150000012345, "text": "cut \\ud83d"}\n\n{"text": null, "label": ["a", 1]}')
    assert read_all(path, "cells") == [["202403150000012345", "cut \ufffd", ""], ["", "", "a|1"]]
    with pytest.raises(TextGraphError, match="a.jsonl, row 3"):
        open_rows(save("a.jsonl", '{"text": "a"}\n\n{"text": "b'))


def test_parquet(tmp_path, read_all):
    columns = {"id": [202403150000012345, None], "内容": ["甲", "乙"], "label": [1.0, float("nan")]}
    pq.write_table(pa.table(columns), tmp_path / "a.parquet", row_group_size=1)
    assert read_all(tmp_path / "a.parquet", "cells") == [["202403150000012345", "甲", "1"], ["", "乙", ""]]


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.docx", "a.pdf", "a.pages"])
def test_a_damaged_or_unknown_file_is_named(save, inputs, name):
    with pytest.raises(TextGraphError, match=name):
        open_rows(save(name, (inputs / "titled.xlsx").read_bytes()[:2000]))


@pytest.mark.parametrize("read", [open_rows, read_corpus])
def test_a_missing_file_is_named(tmp_path, read):
    with pytest.raises(TextGraphError, match="gone.txt does not exist"):
        read(tmp_path / "gone.txt")


def test_every_row_of_a_dataframe_comes_back_in_order(read_all):
    frame = pd.DataFrame(
        {
            "id": pd.array([7, None, 7, 8], dtype="Int64"),
            "text": ["电梯坏了", None, "电梯坏了", "垃圾没人收"],
            "label": [["a", "b"], pd.NA, ("a", "b"), np.array(["b"])],
            "when": [pd.Timestamp("2024-03-01"), pd.NaT, pd.NaT, pd.NaT],
        },
        index=[3, 3, 1, 0],
    )
    corpus = read_corpus(frame)
    assert corpus.texts == read_all(frame, batch_rows=3) == ["电梯坏了", "", "电梯坏了", "垃圾没人收"]
    assert corpus.labels == [("a", "b"), (), ("a", "b"), ("b",)]
    assert corpus.ids[::2] == ["7", "7"]
    assert corpus.other_columns == {"when": ["2024-03-01", "", "2024-03-01", ""]}
    assert read_all(pd.DataFrame({"text": [None, "a", np.nan]})) == ["", "a", ""]
