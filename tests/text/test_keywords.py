import os
import subprocess
import sys

import numpy as np
import pytest

from textgraph.core.errors import TextGraphError
from textgraph.storage.files import load, save
from textgraph.text import KeywordExtractor, Tokenizer, normalise

tokenize = Tokenizer(userdict=[("*ST星河", ""), ("甲|乙", "")])
PARTS = "《 》 “ ” 热血世界 才子佳 郡 小区 润 和 不 满意 能 不能 5 号楼 h 股 味 塑料 - net 的 @ : 。 魅力之城"


def keywords(text, top=5):
    tokens = tokenize([text])
    return KeywordExtractor.fit(tokens).extract(tokens, top).phrases[0].split("|")


@pytest.mark.parametrize(
    ("text", "best"),
    [
        ("我们小区的垃圾分类做得不好，希望有人来指导垃圾分类。", "垃圾分类"),
        ("Neural networks are popular. We train neural networks on a laptop.", "neural networks"),
        ("What is COVID-19?", "covid-19"),
        ("It is state-of-the-art.", "state-of-the-art"),
        ("H股怎么了", "h股"),
        ("*ST星河怎么了", "*st星河"),
        ("甲|乙", "甲 乙"),
        ("猫", "猫"),
    ],
)
def test_best_phrase_of_a_text_alone(text, best):
    assert keywords(text)[0] == best


@pytest.mark.parametrize("text", ["", "  ", "！！！", "😀", "的 了", "of the", "2024"])
def test_no_content_gives_no_keywords(text):
    assert keywords(text) == [""]


@pytest.mark.parametrize("text", ["graph\nattention", "graph, attention", "垃圾 分类", "垃圾的分类"])
def test_a_break_ends_a_phrase(text):
    assert len(keywords(text)) == 2


def test_near_repeats_are_left_out():
    assert len(keywords("物业，物业费")) == len(keywords("network, neural networks")) == 1
    assert sorted(keywords("java, javascript")) == ["java", "javascript"]


def test_top_only_shortens_the_list():
    text = "电梯，路灯，噪音，油烟，停车，绿化，暖气"
    assert len(keywords(text, 10**12)) == 7
    assert keywords(text, 3) == keywords(text, 7)[:3]
    with pytest.raises(TextGraphError, match="at least 1"):
        keywords(text, 0)


def test_a_word_in_every_text_ranks_last():
    extractor = KeywordExtractor.fit(tokenize(["电梯，电梯"] * 200 + ["路灯"]))
    assert extractor.document_counts.tolist() == [200, 200]
    assert extractor.extract(tokenize(["电梯和路灯"])).phrases == ["路灯|电梯"]


def test_phrases_come_from_the_text_and_weights_from_its_words(messy_texts, rows_of):
    tokens = tokenize(messy_texts)
    found = KeywordExtractor.fit(tokens).extract(tokens, 3)
    assert found.weights.shape == (len(tokens), len(tokens.words))
    assert found.weights.dtype == np.float32
    assert ((found.weights.data > 0) & (found.weights.data <= 1)).all()
    for row, words in enumerate(rows_of(tokens)):
        phrases = found.phrases[row].split("|")
        assert len(set(phrases)) == len(phrases) <= 3
        assert all(phrase in " ".join(normalise(messy_texts[row]).split()) for phrase in phrases)
        assert {tokens.words[word] for word in found.weights[[row]].indices} <= set(words)


def test_a_row_does_not_depend_on_its_batch(messy_texts, tmp_path):
    def results(extractor, texts):
        tokens = tokenize(texts)
        found = extractor.extract(tokens)
        weights = [{tokens.words[word]: row[word] for word in row.nonzero()[0]} for row in found.weights.toarray()]
        return list(zip(found.phrases, weights, strict=True))

    fitted = KeywordExtractor.fit(tokenize(messy_texts[:50]))
    save(fitted, tmp_path / "keywords")
    loaded = load(tmp_path / "keywords", KeywordExtractor)
    assert results(fitted, messy_texts * 3) == [results(loaded, [text])[0] for text in messy_texts] * 3


def test_no_rule_reaches_into_the_next_row():
    parts = PARTS.split()
    rng = np.random.default_rng(0)
    texts = ["".join(rng.choice(parts, rng.integers(1, 4))) for _ in range(1500)]
    texts += ["《热血的世界", "》", "《", "热血的世界》"]
    tokenizer = Tokenizer().with_names(texts)
    extractor = KeywordExtractor.fit(tokenizer(texts))
    parted = extractor.extract(tokenizer([row for text in texts for row in (text, "1")])).phrases[::2]
    assert extractor.extract(tokenizer(texts)).phrases == parted


def test_no_rows():
    found = KeywordExtractor.fit(tokenize([])).extract(tokenize([]))
    assert (found.phrases, found.weights.shape) == ([], (0, 0))


def test_the_tail_of_a_long_text_counts():
    text = "今天小区里一切正常，居民照常上班。" * 18_000 + "燃气泄漏，燃气泄漏！"
    assert "燃气泄漏" in keywords(text)


def test_the_hash_seed_changes_nothing():
    script = """
from textgraph.text import KeywordExtractor, Tokenizer
tokens = Tokenizer(userdict=[("ab", ""), ("abc", "")])(["電梯，路燈，噪音 abc, x1, x2, x3, x4, x5, x6"])
print(ascii([tokens, KeywordExtractor.fit(tokens).extract(tokens).phrases]))
"""
    command = [sys.executable, "-c", script]
    assert len({subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"}) == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The lift, see https://www.example.com/report?id=77&utm_source=app", {"lift"}),
        ('<p style="color:red"><span>电梯</span></p>&ldquo;噪音&rdquo;[泪]', {"电梯", "噪音"}),
        ("东 门 垃 圾 桶 满 了", {"东门", "垃圾桶"}),
        ("This is not a good hotel", {"not a good hotel"}),
        ("物业不负责，业主不满意", {"物业", "不负责", "业主", "不满意"}),
    ],
)
def test_markup_and_filler_go_and_negations_stay(text, expected):
    assert set(keywords(text)) == expected


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("投诉才子佳郡的物业", "才子佳郡"),
        ("文景领秀小区停水", "文景领秀小区"),
        ("5号楼的电梯", "5号楼"),
        ("半夜闻到塑料味", "塑料味"),
        ("《热血世界》开始内测", "热血世界"),
        ("邓华德参加发布会", "邓华德"),
        ("货车司机去哪里", "货车司机"),
        ("物业不作为", "不作为"),
        ("恒基凯旋门的物业", "恒基凯旋门"),
        ("长城物业的电话", "长城物业"),
        ("合丰安置小区停水", "合丰安置小区"),
        ("嘉顺苑便民超市的招牌", "嘉顺苑便民超市"),
        ("五一大道的路灯", "五一大道"),
        ("施工影响广厦新村小区", "广厦新村小区"),
        ("咨询住房公积金贷款的问题", "住房公积金贷款"),
    ],
)
def test_a_name_or_compound_seen_once_is_whole(text, whole):
    assert whole in keywords(text)


@pytest.mark.parametrize(
    ("text", "scrap"),
    [
        ("水管漏了，找人来修修", "找人来"),
        ("口罩每人限买五只", "人限买"),
        ("楼道一直没见消毒", "见消毒"),
        ("单元门把手人人都摸", "门把手人人"),
        ("消毒柜能不能放塑料奶瓶", "不能"),
        ("小孩不能在青岛读书", "不能在"),
        ("海德公元的电梯", "海德"),
    ],
)
def test_scraps_and_questions_are_no_phrases(text, scrap):
    assert not any(phrase.startswith(scrap) for phrase in keywords(text))


def test_a_word_within_a_choice_is_chosen_too_if_it_often_stands_alone():
    assert "物业" not in keywords("物业费，物业费，物业费，物业")
    assert {"物业", "物业费"} <= set(keywords("物业费，物业费，物业费，物业，物业，物业，物业，物业"))


def test_a_title_line_counts_for_more_than_the_body():
    assert keywords("路灯\n电梯", 1) == ["路灯"] and keywords("电梯\n路灯", 1) == ["电梯"]


def test_a_pair_that_the_corpus_repeats_is_a_phrase_but_one_texts_pairs_are_not_kept():
    texts = ["噪音扰民怎么办", "夜里噪音扰民"]
    assert KeywordExtractor.fit(tokenize(texts)).extract(tokenize(["又是噪音扰民"])).phrases == ["噪音扰民"]
    assert not len(KeywordExtractor.fit(tokenize(["，".join(texts)] * 3)).pairs)


def test_a_large_batch_is_read_in_parts_with_the_same_result(messy_texts):
    extractor = KeywordExtractor.fit(tokenize(messy_texts))
    tokens = tokenize(messy_texts * 150)
    assert len(tokens.ids) > 200_000
    assert extractor.extract(tokens).phrases == extractor.extract(tokenize(messy_texts)).phrases * 150
