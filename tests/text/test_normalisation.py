import pytest

from textgraph.text import normalise
from textgraph.text.characters import END_OF_TEXT, text_of
from textgraph.text.normalisation import normalise_batch


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("ＡＢＣ１２３，Ｘ！", "abc123,x!"),
        ("Cafe\u0301 ﬁle", "café file"),
        ("物\u200b业\ufeff\x00费\ud800", "物业费"),
        ("物業管理費太貴，電梯壞了", "物业管理费太贵,电梯坏了"),
        ("他看著窗戶裡的著名畫家", "他看着窗户里的著名画家"),
        ("衞生", "卫生"),
        ("居⺠反映⻋库⼤⻔⻓期损坏，⻘岛路⾯积⽔", "居民反映车库大门长期损坏,青岛路面积水"),
        ("住⼾的⾨", "住户的门"),
        ("電梯上昇", "电梯上升"),
        ("最後", "最后"),
        ("效果显著，著名的電梯", "效果显著,著名的电梯"),
    ],
)
def test_variants_get_one_spelling(typed, plain):
    assert normalise(typed) == plain


@pytest.mark.parametrize(
    "text", ["", "效果显著,怎么著名", "乾隆和哪吒", "一片狼藉", "菜薹与咖哩", "答覆", "乾照光电采用昇腾芯片", "𠮷野家"]
)
def test_simplified_text_is_left_alone(text):
    assert normalise(text) == text


def test_a_web_forms_white_space_is_white_space():
    assert normalise("电梯&nbsp;坏了<BR />漏水<br>a<b") == "电梯 坏了\n漏水\na<b"


def test_a_batch_is_its_texts_normalised_alone(messy_texts):
    texts = [*messy_texts, "ΑΣ", "İ", "\u1100\u1161", "a<br>b", *map(chr, range(0x10000))]
    assert text_of(normalise_batch(texts)).split(chr(END_OF_TEXT))[:-1] == list(map(normalise, texts))
