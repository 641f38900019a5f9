import pandas as pd
import pytest

from textgraph.corpus import Columns, read_corpus


def labels_of(*cells):
    return ["|".join(row) for row in read_corpus(pd.DataFrame({"text": "a", "label": cells})).labels]


@pytest.mark.parametrize("name", ["labels-comma.csv", "labels-pylist.csv", "onehot-columns.csv", "multihot-list.jsonl"])
def test_every_form_gives_the_same_labels(inputs, read_all, name):
    repair, waste, noise = "012" if "multihot" in name else ["维修", "垃圾", "噪音"]
    expected = [{repair}, {waste}, {noise}] * 4 + [{repair, waste}, {waste, noise}, {repair, waste}]
    assert list(map(set, read_corpus(inputs / name).labels)) == expected
    assert list(map(set, read_all(inputs / name, "labels", batch_rows=2))) == expected


@pytest.mark.parametrize("mark", [",", ", ", "，", "、", "#", ";", "；", "\n"])
def test_a_separator_is_told_from_a_name_that_holds_it(mark):
    names = ["C#", "农、林、牧、渔业", "Food, drink", "C", "Java"]
    assert labels_of(*names) == names
    assert labels_of(*names, f"C#{mark}Java", f"C{mark}Java") == [*names, "C#|Java", "C|Java"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Health", "Health, safety"], None),
        (["Sport, indoor", "Sport, outdoor", "Music, indoor"], None),
        (["[其他]", "维修", "垃圾", "1,000"], None),
        (["a,b", "b,c", "c,a"], ["a|b", "b|c", "c|a"]),
        (["a", "b", "a,b", "a,rare"], ["a", "b", "a|b", "a|rare"]),
        (["a", "b", "a,b", "a,rare,rarer"], ["a", "b", "a|b", "a|rare|rarer"]),
        (["a", "b", "a,b", "c,d", "a,c,d"], ["a", "b", "a|b", "c,d", "a|c,d"]),
        (["0", "1", "2", "0,1", "1,2"], ["0", "1", "2", "0|1", "1|2"]),
        ([[0], [1], [0, 1]], ["0", "1", "0|1"]),
        (["[0. 1. 1.]", "[1. 0. 0.]", "[0. 0. 0.]", "[1, nan, 0]"], ["1|2", "0", "", ""]),
        (["0,1,1", "1,0,0"], ["1|2", "0"]),
        (["[2, 5]", "[ 7 11]", "[3]", "[]"], ["2|5", "7|11", "3", ""]),
        (["['a, b' \"it's\"]", '["\\u7ef4"]', "('a',)", "[a, b]"], ["a, b|it's", "维", "a", "a|b"]),
        (['{"choices": ["a", "b"]}', "a", '[{"taxonomy": [["a", "x"]]}]'], ["a|b", "a", "a > x"]),
        (['[[0, 5, "PLACE"]]'], [""]),
    ],
)
def test_the_column_decides(cells, expected):
    assert labels_of(*cells) == (expected or cells)


def test_another_table_is_evidence_too(save, tmp_path):
    save("a.csv", "text,label\nx,维修\ny,垃圾\n")
    save("b.csv", "text,label\nz,维修、垃圾\n")
    corpus = read_corpus(tmp_path)
    assert corpus.labels[-1] == ("维修", "垃圾") and "'、' separates labels" in corpus.notes[-1]


def test_several_label_columns_are_levels_or_one_hot(save):
    path = save("a.csv", "text,a,b,c,d,e\nx,维修,电梯,停运,1,1\ny,维修,,停运,0,1\nz,,电梯,,0,0\n")
    assert read_corpus(path, Columns(label=("a", "b", "c"))).labels == [("维修 > 电梯 > 停运",), ("维修",), ()]
    assert read_corpus(path, Columns(label=("d", "e"))).labels == [("d", "e"), ("e",), ()]
    assert read_corpus(path, Columns(label=("d",))).labels == [("1",), ("0",), ("0",)]
