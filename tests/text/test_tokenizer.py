import pickle
import random
import re
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
import rjieba

from textgraph.core.errors import TextGraphError
from textgraph.storage.files import load, save
from textgraph.text import PUNCTUATION, STOP, Kind, Tokenizer, normalise

CHINESE = [
    "小区的电梯坏了三天,物业一直没有派人维修。",
    "南京市长江大桥附近的路灯不亮,请有关部门尽快处理!",
    "他来到了网易杭研大厦",
    "3号楼2单元楼道堆满杂物,存在消防隐患",
    "我们用python训练图注意力网络,准确率是90.5%",
]


def test_chinese_is_cut_as_jieba_cuts_it(rows_of):
    with warnings.catch_warnings(action="ignore"):
        import jieba
    assert rows_of(Tokenizer()(CHINESE)) == [jieba.lcut(text) for text in CHINESE]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("C++ or C#, 12.5% faster.", "c++ or c# , 12.5% faster ."),
        ("Café naïve Straße привет हिन्दी", "café naïve straße привет हिन्दी"),
        ("John’s mod_rewrite doesn't work", "john 's mod_rewrite doesn't work"),
        ("用iPhone15拍照#topic#", "用 iphone15 拍照 # topic #"),
        (" \n\t", ""),
    ],
)
def test_other_scripts(text, words, rows_of):
    assert rows_of(Tokenizer()([text])) == [words.split()]


def test_the_scanner_agrees_with_a_regular_expression(rows_of):
    token = re.compile(
        r"""[a-z]\#(?![a-z])
          | \w+ (?: (?: (?<=\d)\.\d | \u0301 ) \w* )*+ (?: (?<=[a-z])\+\+ | (?<=\d)% | (?<=n)'t(?![a-z]) )?
          | (?<=[a-z])'(?:s|re|ve|ll|d|m)(?![a-z])
          | \S""",
        re.VERBOSE,
    )
    rng = random.Random(0)
    texts = ["".join(rng.choices([*"cnts1٣é_ '.#%+\n\u0301", "ll", "++", "n't"], k=9)) for _ in range(3000)]
    assert rows_of(Tokenizer(masks_identifiers=False)(texts)) == [token.findall(normalise(text)) for text in texts]


def test_identifiers_are_masked_and_spaced_characters_closed_up(rows_of):
    texts = ["call 1 (2)3--4 5-6--7", "123456", "a@b.cn", "垃 圾 桶", "电梯 坏 了"]
    expected = [["call", "_number_"], ["123456"], ["_email_"], ["垃圾桶"], ["电梯", "坏", "了"]]
    assert rows_of(Tokenizer()(texts)) == expected


def test_no_character_is_lost(messy_texts, rows_of):
    for text, words in zip(messy_texts, rows_of(Tokenizer()(messy_texts)), strict=True):
        assert "".join(words) == "".join(normalise(text).split())


def test_kinds():
    tokens = Tokenizer(stopwords=["小區"])(["青岛的小区，电梯 the graph quickly 42"])
    expected = [Kind.NAME, STOP, STOP, PUNCTUATION, Kind.NOUN, STOP, Kind.ALPHABETIC, Kind.ADVERB, Kind.NUMBER]
    assert tokens.kinds.tolist() == expected


def test_an_english_stop_word_may_label_a_chinese_word():
    assert (Tokenizer()(["IT行业", "it", "行业"]).kinds == STOP).tolist() == [False, False, True, False]


def test_dictionary_entries_stay_whole(rows_of):
    entries = [("*ST星河", ""), ("翠湖", "ns"), ("翠湖雅苑", "n"), ("New York", "city"), ("AI", ""), (" ", "")]
    tokens = Tokenizer(userdict=entries)(["＊ＳＴ星河买下翠湖雅苑", "new  york said AI芯片 aim"])
    assert rows_of(tokens) == [["*st星河", "买下", "翠湖雅苑"], ["new york", "said", "ai", "芯片", "aim"]]
    assert tokens.kinds[[0, 2, 3]].tolist() == [Kind.TERM, Kind.NOUN, Kind.TERM]
    assert "翠湖雅苑" not in rjieba.cut("翠湖雅苑")


def test_copies_and_threads_agree(messy_texts, assert_same, tmp_path):
    tokenizer = Tokenizer(userdict=[("翠湖雅苑", "n")], stopwords=["电梯"])
    expected = tokenizer(messy_texts)
    save(tokenizer, tmp_path / "tokenizer")
    copies = [tokenizer, tokenizer, pickle.loads(pickle.dumps(tokenizer)), load(tmp_path / "tokenizer", Tokenizer)]
    with ThreadPoolExecutor(4) as pool:
        for tokens in pool.map(lambda copy: copy(messy_texts), copies):
            assert_same(tokens, expected)


def test_a_wrong_backend_is_answered_with_the_choices():
    with pytest.raises(TextGraphError, match="jeiba.*jieba or ltp"):
        Tokenizer("jeiba").check()


def test_english_loads_nothing_heavy():
    script = """
import sys
from textgraph.text import KeywordExtractor, Tokenizer
tokens = Tokenizer()(["café graphs"])
KeywordExtractor.fit(tokens).extract(tokens)
assert not {"rjieba", "opencc", "jieba", "ltp", "torch", "pandas", "sklearn"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
