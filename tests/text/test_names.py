import pickle
from dataclasses import replace

import numpy as np
import pytest

from textgraph.storage.files import load, save
from textgraph.text import STOP, KeywordExtractor, Kind, Tokenizer

ESTATE = ["魅力之城油烟扰民", "投诉魅力之城", "万科魅力之城停水"]
DISTRICT = ["A7县停水", "A7县的路灯", "投诉A7县", "A7县星沙堵车", "A7县楚绣城"]
ENGLISH = ["crystal reports crash", "export from crystal reports", "crystal reports, again"]


def learnt(texts):
    return Tokenizer().with_names(texts)


@pytest.mark.parametrize(
    ("corpus", "text", "words"),
    [
        (ESTATE, "我在魅力之城", ["我", "在", "魅力之城"]),
        (ESTATE, "魅力\n之城", ["魅力", "之", "城"]),
        (DISTRICT, "A7县星沙", ["a7县", "星沙"]),
        (ESTATE, "魅力之城楼板", ["魅力之城", "楼", "板"]),
        (ENGLISH, "crystal, reports", ["crystal", ",", "reports"]),
        (ENGLISH, "crystal reportsx", ["crystal", "reportsx"]),
        (ENGLISH, "Crystal  Reports fails", ["crystal reports", "fails"]),
    ],
)
def test_a_recurring_name_is_one_token_in_a_new_text(corpus, text, words, rows_of):
    assert rows_of(learnt(corpus)([text])) == [words]


def test_it_is_a_name_to_keywords_and_a_word_to_the_graph():
    tokens = learnt(ESTATE)(ESTATE)
    found, word = KeywordExtractor.fit(tokens).extract(tokens), tokens.words.index("魅力之城")
    assert (tokens.kinds[tokens.ids == word] == Kind.NAME).all()
    assert all("魅力之城" in phrases for phrases in found.phrases) and (found.shared[:, [word]].toarray() > 0).all()


def test_what_a_name_leaves_of_a_guess_is_a_word_of_its_own(rows_of):
    assert rows_of(Tokenizer()(["A7县均"])) == [["a7", "县均"]]
    tokens = learnt(DISTRICT)(["A7县均"])
    assert (rows_of(tokens), tokens.kinds[-1]) == ([["a7县", "均"]], STOP)


@pytest.mark.parametrize("texts", [[], ["，".join(ESTATE)], ["魅力之城"] * 5, ESTATE[:2], ["不 满意", "很不满意"] * 3])
def test_one_text_its_repeats_and_two_texts_teach_nothing(texts):
    assert not learnt(texts).names


def test_the_users_dictionary_comes_first(rows_of):
    tokenizer = Tokenizer(userdict=[("魅力", "")])
    assert rows_of(replace(tokenizer, names=learnt(ESTATE).names)(["魅力之城"]))[0][0] == "魅力"


def test_words_that_mostly_stand_apart_stay_apart():
    assert not learnt([*ENGLISH, *(f"crystal {n}, {n} reports" for n in range(5))]).names


def test_joining_loses_no_character_and_no_row_depends_on_another(messy_texts, rows_of, assert_same, tmp_path):
    rng = np.random.default_rng(0)
    texts = [text + rng.choice([*ESTATE, *DISTRICT, *ENGLISH]) + text[::-1] for text in messy_texts]
    plain, tokenizer = Tokenizer()(texts), learnt(texts)
    tokens = tokenizer(texts)
    assert len(tokens.ids) < len(plain.ids)
    assert ["".join(row).replace(" ", "") for row in rows_of(tokens)] == list(map("".join, rows_of(plain)))
    assert_same(pickle.loads(pickle.dumps(tokenizer))(texts), tokens)
    save(tokenizer, tmp_path / "tokenizer")
    loaded = load(tmp_path / "tokenizer", Tokenizer)
    assert_same(tokens.concatenate(loaded([text]) for text in texts), tokens)
    assert "魅力".encode() not in (tmp_path / "tokenizer").read_bytes()
