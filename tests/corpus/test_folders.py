import re

import docx
import pytest

from textgraph.core.errors import TextGraphError
from textgraph.corpus import Columns, excerpt, open_rows, open_writer, read_corpus, read_links
from textgraph.corpus.row_keys import row_key

pytestmark = pytest.mark.filterwarnings("error")
DOCS = "id,text,label\n1,电梯坏了,维修\n2,垃圾没人收,\n3,路灯不亮,\n"


def labelled(folder, **options):
    corpus = read_corpus(folder, **options)
    return dict(zip(corpus.ids, corpus.labels, strict=True))


def test_subfolders_are_labels_and_clutter_is_skipped(save, tmp_path):
    save("维修/2024/a.txt", "三号楼的电梯又坏了，没有人来修", "gb18030")
    save("垃圾/b.md", "# 垃圾没人收")
    save("未标注/c.txt", "内容\n路灯不亮")
    for name in ["README.md", ".textgraph/x.txt", "__MACOSX/x.txt", "维修/~$a.docx", "stopwords.txt", "photo.jpg"]:
        save(name, "clutter")
    (tmp_path / "垃圾/loop").symlink_to(tmp_path)
    assert labelled(tmp_path) == {"维修/2024/a.txt": ("维修",), "垃圾/b.md": ("垃圾",), "未标注/c.txt": ()}
    assert "photo.jpg" in read_corpus(tmp_path).notes[-1]


def test_a_table_labels_documents_by_any_form_of_their_name(save, tmp_path, read_all):
    for name in ["2023/a.txt", "2023/b.txt", "2024/c.txt", "2024/d.txt"]:
        save(name, f"text of {name}")
    save("labels.csv", "文件名,类别\na.txt,x\nb,y\n2024\\c.txt,x\n")
    assert read_corpus(tmp_path).labels == read_all(tmp_path, "labels") == [("x",), ("y",), ("x",), ()]
    save("2024/a.txt", "a namesake")
    corpus = read_corpus(tmp_path)
    assert corpus.labels == [(), ("y",), (), ("x",), ()]
    assert re.search("several texts.*'a.txt' in .*labels.csv, row 2", corpus.notes[-1])


def test_a_long_pdf_is_read_whole_and_a_scan_is_named(save, save_pdf, tmp_path, read_all):
    save_pdf("long.pdf", [f"page {number}" for number in range(1, 501)])
    scan = save_pdf("a-scan.pdf", [""])
    save("links.csv", "source,target\nlong,a-scan\nlong,long\n")
    corpus = read_corpus(tmp_path)
    assert corpus.ids == ["long.pdf"] and corpus.texts[0].endswith("page 499\npage 500")
    assert corpus.links.tolist() == [[0, 0]]
    assert "a-scan.pdf has no text layer" in corpus.notes[0]
    assert read_all(tmp_path, "cells")[0] == ["a-scan.pdf", ""]
    with pytest.raises(TextGraphError, match="no text layer"):
        open_rows(scan)


def test_word_tables_count(tmp_path, read_all):
    document = docx.Document()
    document.add_paragraph("电梯").add_run("坏了")
    document.add_table(1, 1).cell(0, 0).text = "三号楼"
    document.add_paragraph("请维修")
    document.save(tmp_path / "a.docx")
    assert read_all(tmp_path / "a.docx", "cells") == [["a.docx", "电梯坏了\n三号楼\n请维修"]]


def test_word_breaks_part_words_and_pinyin_guides_are_left_out(tmp_path, read_all):
    document = docx.Document()
    run = (
        f"<w:r {docx.oxml.ns.nsdecls('w')}><w:t>lift</w:t><w:cr/><w:t>pipe</w:t><w:ptab/><w:ruby>"
        "<w:rt><w:r><w:t>diàn</w:t></w:r></w:rt><w:rubyBase><w:r><w:t>电</w:t></w:r></w:rubyBase></w:ruby></w:r>"
    )
    document.add_paragraph()._p.append(docx.oxml.parse_xml(run))
    document.save(tmp_path / "a.docx")
    assert read_all(tmp_path / "a.docx") == ["lift\npipe\t电"]


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("text/html", "<style>p {}</style><p>电梯</p><p>水管</p>"),
        ("message/rfc822", 'Content-Type: text/html; charset="utf-8"\n\n<p>电梯<br>水管'),
        ("application/rtf", None),
    ],
)
def test_a_body_embedded_in_a_word_file_is_read_or_named(tmp_path, read_all, kind, content):
    document = docx.Document()
    document.add_paragraph("说明")
    part = docx.opc.part.Part(docx.opc.packuri.PackURI("/word/chunk.bin"), kind, (content or "").encode())
    link = document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.A_F_CHUNK)
    document.element.body.append(docx.oxml.parse_xml(f'<w:altChunk {docx.oxml.ns.nsdecls("w", "r")} r:id="{link}"/>'))
    document.save(tmp_path / "a.docx")
    assert read_all(tmp_path) == ["说明\n电梯\n水管" if content else ""]
    assert ("not read" in open_rows(tmp_path).notes[0]) == (content is None)


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("text\nfirst, line\nsecond", ["first, line", "second"]),
        ("Abstract\nWe study lifts.", ["Abstract\nWe study lifts."]),
        ("Title, author and date\nare all missing\nfrom it", ["Title, author and date\nare all missing\nfrom it"]),
    ],
)
def test_a_txt_file_is_a_table_only_under_a_header(save, read_all, content, texts):
    assert read_all(save("a.txt", content)) == texts


@pytest.mark.parametrize("name", ["a.csv", "z.xlsx", "z.jsonl"])
def test_a_filled_in_suggestion_adds_labels_whatever_its_name(save, tmp_path, name):
    long = "很长的留言" * 10_000
    save("docs.csv", f"群众反映,类别\n电梯坏了,维修\n{long},\n路灯不亮,\n路灯不亮,\n")
    columns = Columns(("群众反映",))
    before = read_corpus(tmp_path, columns)
    with open_writer(tmp_path / name, ["id", "text", "label"], ["predicted"]) as writer:
        writer.write([[before.ids[3], "路灯不亮 ", "照明"], [before.ids[1], excerpt(long), "其他"]], [["x", "x"]])
    after = read_corpus(tmp_path, columns)
    assert (after.ids, after.texts, after.columns) == (before.ids, before.texts, before.columns)
    assert after.labels == [("维修",), ("其他",), (), ("照明",)]


def test_made_up_ids_survive_sorting_and_new_rows(save):
    first = read_corpus(save("a.csv", "text\na\nb\n")).ids
    assert read_corpus(save("b.csv", "text\nc\nb\na\n")).ids[1:] == first[::-1]


@pytest.mark.parametrize(
    ("name", "content", "labels", "note"),
    [
        ("more.csv", "id,text,label\n1,另一条,垃圾\n", "维修,,,垃圾", "every text is kept.*'1' in .*more.csv, row 2"),
        ("more.csv", "id,label\n1,垃圾\n2,垃圾\n1,维修\n", ",垃圾,", "conflict.*more.csv, row 2: '垃圾'.*'维修'.*docs"),
        ("more.csv", "id,label\n9,垃圾\n2,垃圾\n", "维修,垃圾,", "no text has.*'9' in .*more.csv, row 2"),
        ("more.csv", "id,text,label\n7,a,x\n\n7,a,y\n", "维修,,,", "conflict.*'7' in .*more.csv, row 4"),
        ("more.csv", "id,text,label\n7,a,x\n7,b,y\n", "维修,,,x,y", "every text is kept.*'7' in .*more.csv, row 3"),
        ("links.csv", "source,target\n1,2\n3,\n2,9\n", "维修,,", "no text has.*'9' in .*links.csv, row 4"),
    ],
)
def test_disagreements_are_listed_and_teach_nothing(save, tmp_path, name, content, labels, note):
    save("docs.csv", DOCS)
    save(name, content)
    corpus = read_corpus(tmp_path)
    assert ",".join(map("|".join, corpus.labels)) == labels
    assert re.search(note, corpus.notes[-1])


@pytest.mark.parametrize(("name", "header"), [("more.csv", "id,label"), ("links.csv", "source,target")])
def test_a_table_with_no_known_id_is_an_error(save, tmp_path, name, header):
    save("docs.csv", DOCS)
    save(name, f"{header}\n8,7\n9,7\n")
    with pytest.raises(TextGraphError, match=f"{name}.*'8'"):
        read_corpus(tmp_path)


def test_ids_that_start_again_are_not_identities(inputs, save, tmp_path):
    for path in (inputs / "ids-restart").iterdir():
        save(path.name, path.read_bytes())
    before = read_corpus(tmp_path)
    keys = list(map(row_key, before.ids, before.texts, strict=True))
    assert len(set(before.texts)) == len(set(keys)) == 12 > len(set(before.ids)) and all(before.labels)
    save("links.csv", f"source,target\n0,5\n{keys[9]},5\n")
    save("again.csv", f"id,text,label\n{keys[9]},{before.texts[9]},维修\n")
    after = read_corpus(tmp_path)
    assert (after.ids, after.labels, after.links.tolist()) == (before.ids, before.labels, [[9, 5]])


@pytest.mark.parametrize(
    "classes",
    [
        {"train/pos/0_9.txt": "pos", "test/neg/0_2.txt": "neg", "train/unsup/1_0.txt": "", "imdbEr.txt": ""},
        {"20news-bydate-train/sci.med/5811": "sci.med", "20news-bydate-test/rec.autos/1029": "rec.autos"},
        {"语料/训练集/维修/a.txt": "维修", "语料/测试集/垃圾/b.txt": "垃圾"},
        {"train/a.txt": "train", "bus/b.txt": "bus"},
        {"train/a.txt": "", "test/b.txt": ""},
    ],
)
def test_train_and_test_folders_are_not_classes(save, tmp_path, classes):
    for name in classes:
        save(name, f"From: someone\nSubject: {name}\n\nHello, all")
    assert {name: "".join(labels) for name, labels in labelled(tmp_path).items()} == classes


def test_a_guessed_label_column_gives_way_to_named_ones(save, tmp_path):
    save("export.csv", "text,desk\n" + "".join(f"留言{row},{'东西'[row % 2]}\n" for row in range(6)))
    assert read_corpus(tmp_path).labels[:2] == [("东",), ("西",)]
    save("docs.csv", DOCS)
    save("classes.csv", "一级分类,二级分类\n维修,电梯\n维修,水管\n")
    corpus = read_corpus(tmp_path)
    assert set(corpus.labels) == {("维修",), ()} and corpus.columns.label == ()
    assert corpus.other_columns == {"desk": [*"东西东西东西", "", "", ""]}


def test_a_chosen_column_must_be_in_some_table(save, tmp_path):
    save("docs.csv", DOCS)
    with pytest.raises(TextGraphError, match="'lable'.*'id', 'text', 'label'"):
        read_corpus(tmp_path, Columns(label=("lable",)))


def test_links(save, tmp_path):
    save("docs.csv", DOCS)
    assert read_corpus(tmp_path).links.shape == (0, 2)
    path = save("links.csv", "weight;Target;Source\n5; 2 ;1\n\n5;1.0;3\n")
    assert read_links(path) == [("1", "2", 2), ("3", "1.0", 4)]
    assert read_corpus(tmp_path).links.tolist() == [[0, 1], [2, 0]]
    assert read_links(save("links.csv", "1,2\n2,3\n3,1\n")) == [("1", "2", 1), ("2", "3", 2), ("3", "1", 3)]


def test_word_lists(save, inputs, tmp_path):
    save("docs.csv", DOCS)
    save("userdict.txt", (inputs / "userdict.txt").read_bytes() + b"machine learning\nEdu Trust 20\nC++ nz \n")
    save("stopwords.txt", "的\r\n\r\n 了 \r\n", "utf-16")
    save("synonyms.txt", "电梯 升降机\nlift，goods lift、elevator\n孤单\n")
    corpus = read_corpus(tmp_path)
    entries = {"翠湖雅苑": "n", "*ST星河": "", "machine learning": "", "Edu Trust": "", "C++": "nz"}
    assert corpus.userdict == list(entries.items())
    assert corpus.stopwords == ["的", "了"]
    assert corpus.synonyms == [["电梯", "升降机"], ["lift", "goods lift", "elevator"]]
