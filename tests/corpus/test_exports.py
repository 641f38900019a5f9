"""Exports whose columns, header or list of classes could be misread."""

import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

from textgraph import Project
from textgraph.core.errors import TextGraphError
from textgraph.corpus import Columns, open_rows, read_corpus

THREE = {"Lighting", "Rubbish", "Noise"}


def classes(corpus):
    return {label for labels in corpus.labels for label in labels}


@pytest.mark.parametrize(
    ("name", "rows", "expected"),
    [
        ("argilla-flat.jsonl", 24, THREE),
        ("paddle-mixed.csv", 24, {"设施", "设施 > 路灯", "设施 > 井盖", "环境 > 垃圾", "环境 > 噪音"}),
        ("split", 12, THREE),
        ("comma-class", 40, {"Parks", "Parks, benches", "Parks, trees", "Roads", "Roads, trees"}),
        ("two-row-header.csv", 12, {"维修", "垃圾", "噪音"}),
        ("first-row.csv", 31, {"维修", "照明", "环卫", "噪音"}),
        ("complaint.csv", 60, set()),
        ("toutiao.txt", 30, {"0", "1", "2"}),
        ("qualtrics.csv", 60, THREE),
        ("damaged", 6, set()),
    ],
)
def test_rows_and_classes_need_no_option(inputs, name, rows, expected):
    corpus = read_corpus(inputs / name)
    assert (len(corpus.texts), classes(corpus)) == (rows, expected)


def test_a_seldom_filled_tags_column_is_a_question_whose_answer_is_remembered(inputs, tmp_path):
    shutil.copy(inputs / "tags.csv", tmp_path)
    with pytest.raises(TextGraphError, match='--label-column "Product"'):
        read_corpus(tmp_path)
    assert not classes(read_corpus(tmp_path, Columns(label=("",))))
    Project(None).build(tmp_path, label_column="Product")
    assert classes(read_corpus(tmp_path)) == THREE


@pytest.mark.parametrize("name", ["label.suggestion", "pred_label", "LLM category", "推荐分类", "模型标签"])
def test_a_machines_column_is_never_taken_for_labels(save, name):
    rows = "".join(f"Broken lift number {row},{'ab'[row % 2]}\n" for row in range(20))
    assert not classes(read_corpus(save("a.csv", f"text,{name}\n{rows}")))


def test_only_submitted_responses_that_agree_are_labels(save):
    answers = [(["a", "a"], "submitted"), (["a", "b"], "submitted"), (["b"], "discarded"), ([["a", "b"]], "submitted")]
    records = [
        {"id": row, "status": "", "text": f"Lift {row}", "topic.responses": some, "topic.responses.status": [state] * 2}
        for row, (some, state) in enumerate(answers)
    ]
    assert read_corpus(save("a.jsonl", "\n".join(map(json.dumps, records)))).labels == [("a",), (), (), ("a", "b")]


def test_a_column_of_codes_gives_way_to_their_names(save):
    rows = "".join(f'{row}_!_10{row % 3}_!_news_{"abc"[row % 3]}_!_"路灯"又坏了，第{row}次\n' for row in range(12))
    corpus = read_corpus(save("a.txt", rows))
    assert (corpus.texts[0], classes(corpus)) == ('"路灯"又坏了，第0次', {"news_a", "news_b", "news_c"})


def test_the_levels_of_a_list_are_known_by_how_they_nest(inputs):
    names = read_corpus(inputs / "sectors").classes.names
    assert len(names) == 8 and "Services > Lighting > Lighting Supply" in names


def test_a_list_of_classes_is_known_whatever_its_name(save, tmp_path):
    save("texts.csv", "text\n电梯坏了\n垃圾没人收\n")
    listed = Path(shutil.copy(Path(__file__).parents[2] / "corpora" / "qingdao-classes.csv", tmp_path))
    corpus = read_corpus(tmp_path)
    assert (len(corpus.texts), len(corpus.classes)) == (2, 10)
    with pytest.raises(TextGraphError, match="is a list of classes"):
        read_corpus(listed)
    with pytest.raises(TextGraphError, match="Only .*qingdao-classes.csv has a column 'label'"):
        read_corpus(tmp_path, Columns(label=("label",)))
    assert len(read_corpus(tmp_path, Columns(("description",))).texts) == 12


def test_a_short_export_is_no_list_of_classes(save, tmp_path):
    save("week1.csv", "description,label\nBroken lift,repair\nNo light,repair\nFull bins,waste\n")
    save("week2.csv", "description,label\nLeaking roof,repair\nLoud music,noise\n")
    save("firms.csv", "name,description\nLifts Ltd,It mends lifts\nBins Ltd,It empties bins\n")
    corpus = read_corpus(tmp_path)
    assert (len(corpus.texts), corpus.classes) == (7, None)


def test_listed_names_stay_whole_among_several_labels(inputs, save, tmp_path):
    shutil.copy(inputs / "comma-class" / "classes.csv", tmp_path)
    save("a.csv", 'id,text,label\n1,Fallen tree,"Parks, trees, Roads"\n2,Litter,"Roads, Parks"\n3,No seat,Roads\n')
    save("corrections.csv", 'id,label\n3,"Parks, benches"\n')
    assert read_corpus(tmp_path).labels == [("Parks, trees", "Roads"), ("Roads", "Parks"), ("Parks, benches",)]


def test_header_rows_settle_where_the_texts_start(save, tmp_path):
    rows = "".join(f"The lift is broken again in block {row},{'ab'[row % 2]}\n" for row in range(8))
    path = save("a.csv", "Lift,repair\n" + rows)
    assert "--header-rows" in read_corpus(path).notes[1]
    assert [len(read_corpus(path, Columns(header_rows=above)).texts) for above in (0, 1, 2)] == [9, 8, 7]
    assert len(next(iter(open_rows(path, Columns(header_rows=0)))).texts) == 9
    save("b.csv", "text,label\nFull bins,a\n")
    Project(None).build(tmp_path, header_rows=0)
    assert Counter(text[:4] for text in read_corpus(tmp_path).texts) == {"The ": 8, "Lift": 1, "Full": 1}
