"""The same twelve rows, laid out as public data sets and labelling tools do."""

import json

import pandas as pd
import pytest

from textgraph.core.errors import TextGraphError
from textgraph.corpus import Columns, open_rows, read_corpus

CLASSES = ["repair", "waste", "noise"]
PLACES = ["in block three", "by the east gate", "behind the school", "near the market"]
TEXTS = [f"{fault} {place}" for place in PLACES for fault in ("Broken lift", "Full bins", "Loud music")]
LABELS = CLASSES * 4
ROWS = [
    {"n": n, "text": text, "label": label, "code": n % 3, "flags": ",".join("01"[label == name] for name in CLASSES)}
    for n, (text, label) in enumerate(zip(TEXTS, LABELS, strict=True))
]
FRAME = pd.DataFrame({"text": TEXTS, "label": LABELS})
EXCEL_XML = '<?xml version="1.0"?><Workbook xmlns="{0}" xmlns:ss="{0}"><Worksheet ss:Name="S"><Table>'.format(
    "urn:schemas-microsoft-com:office:spreadsheet"
)
XML_ROW = '<Row><Cell ss:Index="2"><Data>{text}</Data></Cell><Cell><Data>{label}</Data></Cell></Row>'


def lines(template, header=""):
    return header + "".join(template.format(**row) + "\n" for row in ROWS)


def task(n, text, label, **_):
    return {"id": n, "data": {"text": text}, "annotations": [{"result": [{"value": {"choices": [label]}}]}]}


LAYOUTS = {
    "tnews.json": lines('{{"label": "10{code}", "label_desc": "{label}", "sentence": "{text}", "keywords": ""}}'),
    "thucnews.txt": lines("{text}\t{label}"),
    "SMSSpamCollection": lines("{label}\t{text}"),
    "spam.csv": lines("{label},{text},,,", "v1,v2,,,\n"),
    "numbered.csv": lines("{n},{text},{label}"),
    "goemotions.tsv": lines("{text}\t{label}\tee{n}x"),
    "toxic.csv": lines("0a{n},{text},{flags}", "id,comment_text,repair,waste,noise\n"),
    "unfamiliar.csv": lines("{n},{text},{label},2024-03-01,电话", "序号,群众反映,归口,登记日,渠道\n"),
    "commented.tsv": lines("{text}\t{label}", "# Exported: 2024-03-01\n"),
    "details.csv": lines("{text},{label}", "Report,March\nBy,Desk 4\n\nstory,kind\n"),
    "grouped.csv": lines("{n},{text},{label}", "基本信息,,结果\nid,text,label\n"),
    "bilingual.csv": lines("{n},{text},{label}", "id,text,label\n编号,内容,类别\n"),
    "divided.csv": lines("{n},{text},{label},", "三月留言,,,\n,,,\n编号,内容,分类,\n,,大类,小类\n"),
    "pandas.csv": pd.DataFrame(zip(TEXTS, LABELS, strict=True)).to_csv(),
    "cooking.train": lines("__label__{label} {text}"),
    "fasttext-last.txt": lines("{text}\t__label__{label}"),
    "doccano.jsonl": lines('{{"id": {n}, "data": "{text}", "label": ["{label}"], "Comments": []}}'),
    "label-studio.json": json.dumps([task(**row) for row in ROWS]),
    "label-studio.csv": lines(
        "{n},{code},{label},{n},1.{n}5,{text}", "annotation_id,annotator,choice,id,lead_time,text\n"
    ),
    "wrapped.json": json.dumps({"total": 12, "rows": FRAME.to_dict("records")}, indent=1),
    **{f"{orient}.json": FRAME.to_json(orient=orient) for orient in ("columns", "index", "split", "table", "values")},
    "page.xls": "<table><tr><td colspan=2>March</td></tr></table>" + FRAME.to_html(),
    "2003.xls": lines(XML_ROW, EXCEL_XML + XML_ROW.format(text="内容", label="类别"))
    + "</Table></Worksheet></Workbook>",
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_usual_layout_needs_no_option(save, tmp_path, read_all, name):
    path = save(name, LAYOUTS[name])
    for corpus in read_corpus(path), read_corpus(tmp_path):
        assert (corpus.texts, corpus.labels) == (TEXTS, [(label,) for label in LABELS])
    assert read_all(path) == TEXTS


@pytest.mark.parametrize(
    "name",
    [
        "array.json",
        "lines.json",
        "label-review.csv",
        "html-table.xls",
        "headerless-text-label.txt",
        "two-row-header.xlsx",
    ],
)
def test_chinese_exports_need_no_option(inputs, name):
    corpus = read_corpus(inputs / name)
    assert corpus.texts == read_corpus(inputs / "labels-comma.csv").texts[:12]
    assert corpus.labels == corpus.labels[:3] * 4 and len(set(corpus.labels)) == 3


def test_a_headerless_title_joins_its_text(save):
    corpus = read_corpus(save("ag.csv", lines('"{code}","Case number {n}","{text}, and nobody has come for a week."')))
    assert corpus.columns == Columns(("column2", "column3"), ("column1",)) and len(corpus.texts) == 12


def test_a_title_does_not_hide_a_body_with_an_unfamiliar_name(save):
    assert read_corpus(save("a.csv", lines("Case {n},{text}", "title,story\n"))).columns.text == ("title", "story")


def test_a_label_that_is_also_a_column_name_is_no_header(save):
    assert read_corpus(save("a.csv", lines("{label},{text}").replace("repair", "complaint"))).texts == TEXTS


def test_a_long_file_sorted_by_class_keeps_its_labels(save):
    content = "".join(f"{label},Broken lift number {n}\n" for label in "10" for n in range(1500))
    assert read_corpus(save("a.csv", content)).labels == [("1",)] * 1500 + [("0",)] * 1500
    assert not any(read_corpus(save("a.csv", content.replace("0,", "1,"))).labels)


def test_repeated_texts_and_missing_labels_do_not_hide_a_table(save):
    assert read_corpus(save("a.csv", lines("{text} again,{label}") * 3)).labels == [(label,) for label in LABELS] * 3
    corpus = read_corpus(save("a.txt", lines("{text}\t{label}").replace("\trepair", "")))
    assert (corpus.texts, corpus.labels[:2]) == (TEXTS, [(), ("waste",)])


def test_a_last_row_of_totals_is_no_text(save):
    assert read_corpus(save("a.csv", lines("{text},{code}") + "合计,12\n")).texts == TEXTS


def test_votes_are_not_classes(save):
    votes = [0, 0, 1, 0, 2, 0, 1, 0, 57, 0, 0, 9]
    content = "text,x\n" + "".join(f"{text},{vote}\n" for text, vote in zip(TEXTS, votes, strict=True))
    assert read_corpus(save("a.csv", content)).columns.label == ()


def test_bare_sentences_are_one_column(save, read_all):
    texts = ["电梯坏了，没人来修", "The bins, again", "路灯不亮了好几天", "垃圾没人收，很臭"]
    assert read_all(save("a.csv", "\n".join(texts))) == texts


@pytest.mark.parametrize(
    ("template", "option", "columns"),
    [
        ("{label},{text},Reply to {text}", "--text-column", Columns(("column2",))),
    ],
)
def test_doubt_gives_an_option_that_works(save, template, option, columns):
    path = save("a.csv", lines(template))
    with pytest.raises(TextGraphError, match=f'{option} "column2" or {option} "column3"'):
        read_corpus(path)
    corpus = read_corpus(path, columns)
    assert (corpus.texts, corpus.labels) == (TEXTS, [(label,) for label in LABELS])


def test_a_doubt_about_unnamed_labels_stops_nothing(save):
    path = save("a.csv", lines("{text},{label},kind {code}"))
    corpus = read_corpus(path)
    assert not any(corpus.labels) and '--label-column "column2" or --label-column "column3"' in corpus.notes[-1]
    assert read_corpus(path, Columns(label=("column2",))).labels == [(label,) for label in LABELS]


def test_a_columns_place_is_not_remembered(save):
    trained = read_corpus(save("a.csv", lines("{text},{label}"))).columns
    assert open_rows(save("b.csv", lines("{n},{text}")), remembered=trained).columns.text == ("column2",)


def test_merged_cells_and_line_breaks_of_a_web_page(save, read_all):
    page = "<table><tr><th>类别<th>内容<tr><td rowspan=2>维修<td>电梯<br>\n  <b>坏</b>了<tr><td>a &amp; b</table>"
    assert read_all(save("a.xls", page, "gb18030"), "cells") == [["维修", "电梯\n坏了"], ["维修", "a & b"]]


def test_annotators_who_disagree_teach_nothing(save):
    first, second = task(1, "Broken lift", "repair"), task(1, "Broken lift", "waste")
    first["annotations"] += second["annotations"]
    corpus = read_corpus(save("a.json", json.dumps([first])))
    assert corpus.labels == [()] and "conflict" in corpus.notes[-1]
