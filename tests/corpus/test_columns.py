import pytest

from textgraph.core.errors import TextGraphError
from textgraph.corpus import Columns, open_rows, read_corpus


@pytest.fixture
def table(save):
    return lambda header: save("a.csv", header + "\n" + ",".join("abcdefgh"[: header.count(",") + 1]))


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("編號,內容,標題,類別", Columns(("標題", "內容"), ("類別",), "編號")),
        ("ＩＤ,ｔｅｘｔ,Label ", Columns(("ｔｅｘｔ",), ("Label ",), "ＩＤ")),
        ("序号,来信内容（必填）,答复内容,问题类别", Columns(("来信内容（必填）",), ("问题类别",))),
        ("user_id,Complaint Text,context,Category", Columns(("Complaint Text",), ("Category",))),
        ("title,abstract,label,category", Columns(("title", "abstract"), ("label",))),
        ("二级分类,内容,一级分类,一级部门", Columns(("内容",), ("一级分类", "二级分类"))),
        ("text,l1,l2,l3", Columns(("text",), ("l1", "l2", "l3"))),
        ("text,一级分类,二级分类,label", Columns(("text",), ("label",))),
        ("text,predicted,confidence,review,keywords,alternatives,predicted_label", Columns(("text",))),
    ],
)
def test_usual_names_are_found(table, header, expected):
    assert read_corpus(table(header)).columns == expected


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("内容,正文,日期", "--text-column.*'内容', '正文', '日期'"),
        ("内容,类别,标签", """--label-column "类别" or --label-column "标签".*'内容', '类别', '标签'"""),
        ("text,label1,label2", "--label-column"),
        ("text,text", "Rename"),
        ("id,review,keywords", "no text column among 'id', 'review', 'keywords'"),
    ],
)
def test_an_ambiguous_file_lists_its_columns(table, header, message):
    with pytest.raises(TextGraphError, match=message):
        read_corpus(table(header))


def test_an_ambiguous_label_does_not_block_classifying(table):
    assert open_rows(table("内容,类别,标签")).columns == Columns(("内容",))


def test_values_that_are_also_column_names_do_not_make_a_header(save):
    path = save("a.csv", "内容,渠道,性质\n电梯坏了,电话,其他\n垃圾没人收,留言,意见\n")
    assert read_corpus(path).texts == ["电梯坏了", "垃圾没人收"]


def test_options_settle_the_rest(table):
    corpus = read_corpus(table("Key,甲,乙,text,丙"), Columns(("乙", "甲"), ("丙",), "key"))
    assert (corpus.ids, corpus.texts, corpus.labels) == (["a"], ["c\nb"], [("e",)])
    with pytest.raises(TextGraphError, match="no column 'txet'.*'id', 'text'"):
        read_corpus(table("id,text"), Columns(("txet",)))


def test_remembered_names_are_used_only_where_present(table):
    remembered = Columns(("甲",), ("乙",), "丙", "Sheet1")
    assert open_rows(table("text,甲"), remembered=remembered).columns == Columns(("甲",))
    assert open_rows(table("id,text"), remembered=remembered).columns == Columns(("text",), (), "id")
    assert open_rows(table("text,甲"), Columns(("text",)), remembered).columns == Columns(("text",))


def test_labels_are_not_numbers_or_missing_values(inputs):
    labels = read_corpus(inputs / "labels.csv").labels
    assert set(labels) == {("1",), ("01",), ("噪音",), ("NA",), ("消防",), ()}
    assert labels.count(()) == 1


def test_spellings_of_one_label_are_merged(save):
    cells = ["Noise", "Noise", "ＮＯＩＳＥ", "noise | 1|Noise", "1.0｜01|", "#N/A"]
    corpus = read_corpus(save("a.csv", "text,label\n" + "".join(f"a,{cell}\n" for cell in cells)))
    assert corpus.labels == [("Noise",)] * 3 + [("Noise", "1"), ("1", "01"), ()]
    assert "label 'noise' is read as 'Noise'" in corpus.notes
