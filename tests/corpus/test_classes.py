import openpyxl
import pytest

from textgraph.core.errors import TextGraphError
from textgraph.core.labels import LabelSpace, RowLabels
from textgraph.corpus import read_corpus


def labelled(save, *labels):
    save("docs.csv", "text,label\n" + "".join(f"text number {row},{label}\n" for row, label in enumerate(labels)))


def cells(corpus):
    return RowLabels.of(corpus.labels, corpus.classes).cells()


def test_a_list_has_classes_with_no_rows_and_strays_are_kept_and_named(save, tmp_path):
    save("classes.csv", "类别,说明\nnoise,loud at night\nparking,\nrepair,\n")
    labelled(save, "Noise", "noize", "")
    corpus = read_corpus(tmp_path)
    space = RowLabels.of(corpus.labels, corpus.classes).space
    assert len(corpus.ids) == 3 and cells(corpus) == ["noise", "noize", ""]
    assert space.names == ["noise", "noize", "parking", "repair"] and space.listed
    assert space.descriptions == {"noise": "loud at night"}
    assert any("'noize' (rows: 1), nearest 'noise'" in note for note in corpus.notes)


@pytest.mark.parametrize("merged", [False, True])
def test_a_taxonomy_as_it_comes(save, tmp_path, merged):
    book = openpyxl.Workbook()
    for row in [
        ["一级分类", "二级分类", "三级分类", "说明"],
        ["城建", "道路", "路灯", "夜里路灯不亮的问题"],
        [None, None, "其他"],
        [None, "绿化"],
        ["环保", None, None, "污染和噪声的问题"],
        [None, "噪声", "其他"],
    ]:
        book.active.append(row)
    if merged:
        book.active.merge_cells("A2:A4")
    book.save(tmp_path / "附件1.xlsx")
    labelled(save, "路灯", "道路", "环保", "城建>绿化", "噪声 ＞ 其他", "其他")
    corpus = read_corpus(tmp_path)
    assert corpus.classes.names == ["城建 > 绿化", "城建 > 道路 > 其他", "城建 > 道路 > 路灯", "环保 > 噪声 > 其他"]
    assert cells(corpus) == ["城建 > 道路 > 路灯", "城建 > 道路", "环保", "城建 > 绿化", "环保 > 噪声 > 其他", "其他"]
    assert set(corpus.classes.descriptions) == {"城建 > 道路 > 路灯", "环保"}
    assert any("list lacks" in note and "(1): '其他'" in note for note in corpus.notes)


def test_texts_with_level_columns_are_no_list(save, tmp_path):
    save("docs.csv", "内容,一级分类,二级分类\n路灯不亮,城建,道路\n工地太吵,环保,噪声\n")
    corpus = read_corpus(tmp_path)
    assert corpus.classes is None and cells(corpus) == ["城建 > 道路", "环保 > 噪声"]


def test_aliases_rename_and_merge_and_a_parent_carries_its_children(save, tmp_path):
    save("tree.csv", "l1,l2\nold,x\nold,y\nb,z\nb,w\n")
    save("classes.csv", 'label,aliases\nnew,old\nz,"w, v"\n农业,农、林、牧\n')
    labelled(save, "old > x", "old", "Old>unlisted", "b > w", "v", "农、林、牧")
    corpus = read_corpus(tmp_path)
    assert corpus.classes.names == ["b > z", "new > x", "new > y", "农业"]
    assert cells(corpus) == ["new > x", "new", "new > unlisted", "b > z", "b > z", "农业"]
    assert corpus.classes.spell("old > y") == "new > y" and not corpus.classes.knows("林")


def test_an_old_name_and_its_new_one_do_not_conflict(save, tmp_path):
    save("classes.csv", "label,aliases\nnew,old\nother,\n")
    save("docs.csv", "id,text,label\n1,some words,old\n")
    save("more.csv", "id,label\n1,new\n")
    assert read_corpus(tmp_path).labels == [("new",)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("label,aliases\na,x\nb,x\n", "to both 'a' and 'b'"),
        ("label,aliases\na,b\nb,a\n", "back to itself"),
        ("noise\nparking\n", "header label"),
        ("label,description\na|b,both\n", "own row"),
    ],
)
def test_a_faulty_list_is_explained(save, tmp_path, content, message):
    save("classes.csv", content)
    labelled(save, "a")
    with pytest.raises(TextGraphError, match=message):
        read_corpus(tmp_path)


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        (["a>b", "a＞c"], ["a > b", "a > c"]),
        (["a > b", "A>B", "a > b", "A > c", "b"], ["a > b", "a > c", "b"]),
        (["age>60", "age>30", "x>y"], ["age>30", "age>60", "x>y"]),
    ],
)
def test_a_tight_mark_parts_levels_only_in_a_tree(labels, names):
    assert LabelSpace.of([(label,) for label in labels]).names == names
